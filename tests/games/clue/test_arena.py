import gc
import shutil
from collections import Counter
from random import Random
from types import FunctionType, ModuleType, SimpleNamespace

import pytest

import pyreason
from pyreason.analysis.sheet import sheet_of
from pyreason.arena.frames import difference
from pyreason.games.clue.events import Accusation, CardQuestion, Reply, Suggestion
from pyreason.games.clue.strategies import envelopes_left
from pyreason.games.clue.view import Habits, View
from pyreason.games.matches import match_of
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.play.state import Seat, State
from tests.games.clue.played import hands, house, moves, winners
from tests.support import ROOT, plain_worlds

STUDY = ("random", "not-own", "one-own", "unknown", "one-unknown", "reasoning")
SMALL = "suspects: Plum, Green, White\nweapons: Rope, Pipe, Axe\n"
RING = SMALL + "rooms: A1, B2, C3, D4, E5, F6\nconst highest_roll: 2\n"


class Uniform(pyreason.Strategy):
    def move(self, view):
        return view.random.choice(view.suggestions)


class Checked(Uniform):
    """Holds its view against the sheet of its own log, read back from text."""

    def move(self, view):
        log = view.log()
        text = "\n".join([*(field.line.text for field in log.game.header.fields), *(e.text for e in log.entries)])
        marks = sheet_of(read_log(text)).cells.values()
        possible = {(mark.place, mark.item) for mark in marks if mark.state != "no"}
        assert {(place, card) for card in view.cards for place in view.places(card)} == possible
        assert [view.odds(mark.place, mark.item) for mark in marks] == pytest.approx([mark.p for mark in marks])
        return super().move(view)


TABLES = [
    pytest.param("kripke-clue", 3, None, id="kripke"),
    pytest.param("clue", 4, None, id="classic"),
    pytest.param("clue", 2, SMALL + "face up: Hall, Study\n", id="cards on the table"),
    pytest.param("ultimate-detective", 3, RING, id="ring"),
    pytest.param("master-detective", 3, SMALL + "rooms: Hall, Study, Gazebo\n", id="everyone shows"),
    pytest.param("ultimate-detective", 5, None, id="five on the ring", marks=pytest.mark.slow),
    pytest.param("master-detective", 6, None, id="too many moves to ground at once", marks=pytest.mark.slow),
]


@pytest.mark.parametrize(("game", "seats", "setup"), TABLES)
def test_a_player_knows_just_what_their_log_proves(game, seats, setup):
    played = match_of(game, [Checked, *["not-own"] * (seats - 1)], 1, setup=setup, seconds=600).play(1)
    for seat in (None, *range(seats)):
        log = read_log(played.log(seat))
        truth = "\n".join(f"{place} has {', '.join(cards)}" for place, cards in hands(played).items())
        assert log.add(truth).knowledge.worlds == 1
        if seat is not None and played.view(seat).me in winners(played):
            assert log.keeping(log.entries[:-1]).knowledge.secrets().number == 1


def test_kripke_ends_when_clingo_alone_says_that_someone_knows():
    match = match_of("kripke-clue", ["reasoning", "unknown", "not-own"], 2)
    for game in (1, 2, 3):
        played = match.play(game)
        logs = [read_log(played.log(seat)) for seat in range(3)]

        def knowing(entries, logs=logs):
            worlds = [plain_worlds(log.keeping(log.entries[:entries])) for log in logs]
            envelopes = [{frozenset(a for a in world if "envelope" in a) for world in each} for each in worlds]
            return [name for name, each in zip(("Ann", "Bob", "Cat"), envelopes, strict=True) if len(each) == 1]

        assert knowing(-2) == []
        assert knowing(-1)[:1] == winners(played)
        assert played.state.rounds == -(-len(moves(played)) // 3)


def test_a_view_leads_to_no_deal_and_no_other_view():
    checked = []

    class Prying(Uniform):
        def move(self, view):
            seen, waiting = {}, [view]
            while waiting:
                each = waiting.pop()
                if id(each) not in seen and not isinstance(each, type | ModuleType | FunctionType | str | int):
                    seen[id(each)] = each
                    waiting += gc.get_referents(each)
            assert [each for each in seen.values() if isinstance(each, View | Seat | State)] == [view, view.seat]
            checked.append(view.events[:])
            return super().move(view)

    match_of("kripke-clue", [Prying, "random", "random"], 1, setup=SMALL + "hands: 2, 1, 1\n").play(1)
    assert checked


def test_only_the_two_players_concerned_see_the_card():
    played = match_of("kripke-clue", ["random"] * 3, 1).play(1)
    seen = {
        (event.player, reply.card is not None)
        for event in played.view(0).events[:-1]
        for reply in event.replies
        if reply.kind == "shows"
    }
    assert seen == {("Ann", True), ("Cat", True), ("Bob", False)}


@pytest.mark.parametrize("name", STUDY)
def test_the_studys_strategies_keep_to_their_descriptions(name):
    match, fitted = match_of("kripke-clue", [name, "random", "random"], 1), Counter()
    for played in map(match.play, range(1, 40)):
        hand, cards = hands(played)["Ann"], moves(played)[0].cards
        own = len({*cards} & {*hand})  # at the first move, these are all that Ann knows
        if len({card in ("Green", "Mustard", "Plum", "Scarlett") for card in hand}) == 2:
            fitted[own] += 1
    assert fitted.total() > 15
    assert set(fitted) - {2} == {"random": {0, 1}, "not-own": {0}, "unknown": {0}}.get(name, {1})
    assert name == "random" or not fitted[2]


def test_both_ways_of_showing():
    view = SimpleNamespace(shown=[("Plum", "Bob"), ("Rope", "Cat")], random=Random(1))

    def shown(how, asker, cards):
        return {Habits(show=how).show(view, asker, cards) for _ in range(40)}

    assert shown("again", "Bob", ["Plum", "Rope"]) == {"Plum"}
    assert shown("again", "Bob", ["Green", "Rope"]) == {"Rope"}
    assert shown("again", "Bob", ["Green", "Axe"]) == {"Green", "Axe"}
    assert shown("random", "Bob", ["Plum", "Rope"]) == {"Plum", "Rope"}


def test_a_wrong_accuser_stops_moving_but_still_answers():
    class Rash(Uniform):
        def accuse(self, view):
            return next(cards for cards in view.accusations if set(cards) & set(view.hand))

    played = match_of("kripke-clue", [Rash, "unknown", "unknown"], 1).play(1)
    assert [move.right for move in moves(played, Accusation)] == [False, True]
    assert "Ann" not in {move.player for move in moves(played)[1:]}
    assert "Ann" in {reply.player for move in moves(played) for reply in move.replies}


def test_a_game_that_nobody_can_win_ends():
    rows = pyreason.simulate("kripke-clue", ["random:accuse=false"] * 3, 1)
    assert (rows["won"].sum(), rows["rounds"][0]) == (0, 100)


def test_rules_change_the_deal_and_its_odds():
    options = house(":- not holds(envelope, axe). weight(plum, 9, 1) :- holds(envelope, plum).")
    match = match_of("kripke-clue", ["unknown"] * 3, options=options)
    envelopes = Counter(hands(match.play(game))["envelope"] for game in range(1, 201))
    assert {weapon for _, weapon in envelopes} == {"Axe"}
    assert 130 < envelopes["Plum", "Axe"] < 170


def test_rules_that_allow_no_deal():
    with pytest.raises(pyreason.LogError, match="no world"):
        match_of("kripke-clue", ["unknown"] * 3, options=house(":- player(ann).")).play(1)


def test_rules_forbid_moves_by_the_deal():
    rule = "forbidden(suggest(P, Cards)) :- proposed(suggest(P, Cards)), names(Cards, Card), holds(P, Card)."
    played = match_of("kripke-clue", ["one-own"] * 3, options=house(rule)).play(1)
    assert not any(set(move.cards) & set(hands(played)[move.player]) for move in moves(played))


def test_rules_forbid_moves_by_the_log():
    rule = "forbidden(suggest(P, Cards)) :- proposed(suggest(P, Cards)), logged(_, suggest(_, Cards), _)."
    played = match_of("kripke-clue", ["random"] * 3, 1, options=house(rule)).play(1)
    named = [move.cards for move in moves(played)]
    assert len(set(named)) == len(named) > 10


def test_an_edited_copy_changes_what_is_overheard(tmp_path):
    answers = shutil.copytree(ROOT / "asp", tmp_path / "asp") / "clue" / "answers.lp"
    answers.write_text(answers.read_text().replace("yes(Player)) :- may_reach", "yes(Player)) :- #false, may_reach"))
    played = match_of("kripke-clue", ["random"] * 3, 1, options=RuleOptions(asp=tmp_path / "asp")).play(1)
    assert read_log(played.log(None)).events()[:-1] == moves(played)
    assert "shows " in played.log(None)


def test_a_strategy_is_told_its_keys_and_its_questions():
    told = []

    class Spender(Uniform):
        def ask(self, view):
            spent = [
                (each.player == view.me) - (each.asked == view.me) for each in view.events if hasattr(each, "asked")
            ]
            told.append((view.keys, 2 - sum(spent), len(view.questions)))
            return view.questions[0]

    match_of("ultimate-detective", [Spender, "random", "random"], 1, setup=RING + "const keys_each: 2\n").play(1)
    assert [keys for keys, _, _ in told[:2]] == [2, 1]
    assert all(keys == expected and questions == 2 * 12 for keys, expected, questions in told)


def test_the_first_seats_get_the_extra_cards_and_everyone_knows():
    played = match_of("clue", ["random"] * 3, setup=SMALL + "rooms: Hall, Study\n").play(1)
    assert [len(cards) for cards in hands(played).values()] == [2, 2, 1, 3]
    assert "hands: 2, 2, 1" in played.log(None)


def test_pawns_and_keys_move_as_the_game_says():
    match = match_of("ultimate-detective", ["random", "unknown", "random:keys=false"], 2, setup=RING)
    pawns, steps = {"Plum": "Ann", "Green": "Bob", "White": "Cat"}, Counter()
    for game in range(1, 9):
        rooms, keys = {}, dict.fromkeys(pawns.values(), 1)
        played = match.play(game)
        for step, public in zip(played.state.history[:-1], played.state.public, strict=False):
            move = played.host.entry(step.move, step.answer)
            if step.decision == "roll":
                roll = step.move[1]
                continue
            if isinstance(move, CardQuestion):
                keys[move.player] -= 1
                keys[move.asked] += 1
                assert keys[move.player] >= 0
                assert move.player != "Cat"
                assert played.host.entry(public.move, public.answer) == CardQuestion(move.player, move.asked)
                steps["key"] += 1
                continue
            room = int(move.cards[2][1])
            if move.player in rooms:
                steps[apart := min((room - rooms[move.player]) % 6, (rooms[move.player] - room) % 6)] += 1
                assert apart <= roll
            rooms[move.player] = rooms[pawns[move.cards[0]]] = room
    assert set(steps) == {0, 1, 2, "key"}


@pytest.mark.parametrize("seats", [3, pytest.param(4, marks=pytest.mark.slow)])
def test_five_triples_counts_envelopes_as_the_sheets_would(seats):
    compared = []

    class Comparing(Uniform):
        def move(self, view):
            if not compared:
                move = Suggestion(view.me, view.random.choice(view.suggestions))
                patterns = [()]
                for player in view.opponents:
                    patterns = [(*some, Reply(player, kind)) for some in patterns for kind in ("shows", "passes")]
                logs = [view.log().add_events([Suggestion(move.player, move.cards, each)]) for each in patterns]
                counts = [log.knowledge.secrets().number for log in logs if log.knowledge]
                for worlds in map(view.seat.belief.worlds, (2**17, 50)):
                    compared.append(envelopes_left(view, worlds, [move], (move,))[0] / (sum(counts) / len(counts)))
            return super().move(view)

    setup = RING if seats == 3 else None
    match_of("ultimate-detective", ["five-triples", Comparing, *["random"] * (seats - 2)], 1, setup=setup).play(1)
    assert compared == pytest.approx([1, 1])


REFERENCE = {
    "random": (0.384, 6.20),
    "not-own": (0.432, 5.90),
    "one-own": (0.254, 7.29),
    "unknown": (0.512, 5.21),
    "one-unknown": (0.420, 6.02),
    "reasoning": (0.501, 5.30),
}
"""(wins, rounds) from a separate simulation of the study's rules, 20,000 games each."""


@pytest.mark.slow
@pytest.mark.parametrize("name", REFERENCE)
def test_the_study_at_size(name):
    rows = pyreason.simulate("kripke-clue", [name, "random", "random"], 4000, 7, workers=1).query("seat == 1")
    for column, expected in zip(("won", "rounds"), REFERENCE[name], strict=True):
        assert rows[column].mean() == pytest.approx(expected, abs=3.5 * rows[column].sem())


@pytest.mark.slow
def test_the_adviser_beats_the_best_of_the_study():
    adviser, unknown = (
        pyreason.simulate("kripke-clue", [name, "random", "random"], 1500, 7, workers=1).query("seat == 1")
        for name in ("adviser", "unknown")
    )
    assert difference(adviser, unknown).low > 0


@pytest.mark.parametrize("strategy", [*STUDY, "five-triples", "adviser:depth=1", "discreet"])
def test_with_cards_face_down_players_gamble_and_the_game_ends(strategy):
    match = match_of("kripke-clue", [strategy] * 2, 1, setup="face down: 3\n")
    for number in range(1, 7):
        played = match.play(number)
        accusations = moves(played, Accusation)
        assert played.state.rounds < 100
        assert winners(played) or [each.right for each in accusations] == [False, False]
        assert len({each.cards for each in accusations}) == len(accusations), "nobody repeats a wrong accusation"
        assert all(pyreason.loads(played.log(seat)).sheet().consistent for seat in range(2))


def test_a_gamble_between_two_envelopes_is_even_and_the_second_player_learns_from_it():
    match = match_of("kripke-clue", ["unknown"] * 2, 1, setup="face down: 1\n")
    games = [match.play(number) for number in range(1, 201)]
    patient = [played for played in games if played.state.rounds <= 10]  # later, a player may gamble among more
    assert len(patient) > 150
    assert all(map(winners, patient))
    assert 80 < sum(moves(played, Accusation)[0].right for played in games) < 120
