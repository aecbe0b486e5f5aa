"""Made-up games whose state changes, against plain clingo run on one state and one move at a time."""

import json
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from random import Random

import clingo
import pytest

import pyreason
from pyreason.games.matches import match_of
from pyreason.play.host import Seeds
from tests.support import CASES, needs_cases

PLAYERS = ("ann", "bob")
CORE = """
spot(0..3). cell(P, S) :- player(P), spot(S). holds(P, S) :- true_now(at(P, S)).
{ at_start(at(P, S)) : spot(S) } = 1 :- player(P).
other(P, Q) :- player(P), player(Q), P != Q.
mover(go(P, (S + D) \\ 4), P) :- true_now(at(P, S)), D = (1; 3), not blocked(P, (S + D) \\ 4).
mover(look(P, S), P) :- player(P), spot(S).
move(M) :- mover(M, _).
becomes_false(at(P, S)) :- happened(go(P, _), _), spot(S).
becomes_true(at(P, S)) :- happened(go(P, S), _).
answer(look(P, S), here) :- asked(look(P, S)), other(P, Q), true_now(at(Q, S)).
"""
OPTIONS = [
    ("#defined blocked/2.", "blocked(P, S) :- other(P, Q), true_now(at(Q, S)), S > 1.", "blocked(bob, 0)."),
    ("", "sees_at_start(P, S) :- true_now(at(P, S)).", "sees_at_start(P, high) :- true_now(at(P, S)), S > 1."),
    (
        "seen_as(go(P, S), go(P)) :- asked(go(P, S)).",
        "seen_as(go(P, S), go(P, S \\ 2)) :- player(P), spot(S)."
        " seen_as(bob, look(P, S), look(P)) :- asked(look(P, S)).",
        "seen_as(M, something) :- asked(M), true_now(at(ann, 0..1)).",
        "",
    ),
    (
        "answer(look(P, S), (far; near)) :- asked(look(P, S)), other(P, Q), not true_now(at(Q, S)).",
        "answer(look(P, S), off(T)) :- asked(look(P, S)), other(P, Q), true_now(at(Q, T)), T < S.",
        "chance(go(P, S), slip, 1 + S; go(P, S), firm, 2) :- asked(go(P, S))."
        " becomes_true(at(P, 0)) :- happened(go(P, 0), slip)."
        " becomes_true(mud) :- happened(_, slip). answer(look(P, S), muddy) :- asked(look(P, S)), true_now(mud).",
    ),
    ("", "heard(M, A, noise) :- answer(M, A), A != here.", "heard(bob, M, A, (0; 1)) :- answer(M, A)."),
    (
        "",
        "winning(M) :- answer(M, here), true_now(at(ann, 3)).",
        "game_over :- true_now(at(ann, S)), true_now(at(bob, S)).",
    ),
    ("", "weight(home, 3, 1) :- at_start(at(ann, 0)).", ":- at_start(at(ann, 1)), at_start(at(bob, 1))."),
    (
        "",
        "cell(box, 1..2). { holds(box, 1..2) } = 1. answer(look(P, 0), box(N)) :- asked(look(P, 0)), holds(box, N).",
        "at_start(tick(0)). becomes_false(tick(N)) :- true_now(tick(N))."
        " becomes_true(tick(N + 1)) :- true_now(tick(N))."
        " answer(look(P, 1), late) :- asked(look(P, 1)), true_now(tick(N)), N > 2.",
    ),
]
SEATING = "player(ann; bob). seat(ann, 1; bob, 2)."


def models(text):
    control = clingo.Control(["0", "--warn=none"])
    control.add(text + SEATING)
    control.ground([("base", [])])
    with control.solve(yield_=True) as found:
        for model in found:
            atoms = defaultdict(list)
            for symbol in model.symbols(atoms=True):
                atoms[symbol.name, len(symbol.arguments)].append(tuple(map(str, symbol.arguments)))
            yield atoms


@cache
def true_in(rules, state, facts=""):
    rules = rules.replace("{ at_start(at(P, S)) : spot(S) } = 1 :- player(P).", "").replace(
        "{ holds(box, 1..2) } = 1.", ""
    )
    return next(models(f"{rules} answer(M, A) :- asked(M), chance(M, A, _). {' '.join(state)} {facts}"))


def forms(true, names, me, of, whole, otherwise):
    own = [each[-1] for each in true[names[1]] if each[:-1] == (me, *of)]
    return own or [each[-1] for each in true[names[0]] if each[:-1] == of] or [otherwise]


def after(rules, belief, me, seen, heard):
    """A belief maps (the state, the last mover, whether someone has won) to its weight."""
    result = Counter()
    for (state, last, won), weight in belief.items():
        now = true_in(rules, state)
        order = PLAYERS[::-1] if last == "ann" else PLAYERS
        mover = next(player for player in order if any(who == player for _, who in now["mover", 2]))
        moves = [move for move, who in now["mover", 2] if who == mover and not won and not now["game_over", 0]]
        asked = {move: true_in(rules, state, f"asked({move}).") for move in moves}
        seeing = (("seen_as", 2), ("seen_as", 3))
        alike = [m for m in moves if seen in ([m] if mover == me else forms(asked[m], seeing, me, (m,), m, m))]
        for move in alike:
            true = asked[move]
            answers = {answer: int(n) for own, answer, n in true["chance", 3] if own == move}
            answers = answers or {answer: 1 for own, answer in true["answer", 2] if own == move} or {"done": 1}
            for answer, n in answers.items():
                unheard = None if "heard(M" in rules else answer
                sounds = forms(true, (("heard", 3), ("heard", 4)), me, (move, answer), answer, unheard)
                sounds = [answer] if mover == me else sounds
                share = Fraction(1) if heard is None else Fraction(sounds.count(heard), len(sounds))
                done = true_in(rules, state, f"asked({move}). happened({move}, {answer}).")
                gone, come = (
                    {f"true_now({fact})." for (fact,) in done[name, 1]} for name in ("becomes_false", "becomes_true")
                )
                key = frozenset(state - gone | come), mover, (move,) in done["winning", 1]
                result[key] += weight * share * n / sum(answers.values()) / len(alike)
    return +result


def odds_by_clingo(rules, text):
    header, entries = (part.splitlines() for part in text.split("\n\n"))
    header = dict(line.split(": ") for line in header)
    me, belief = header.get("me", "").lower(), Counter()
    for start in models(f"{rules} true_now(F) :- at_start(F)."):
        sees = {term for who, term in start["sees_at_start", 2] if who == me}
        if "I see" not in header or sees == set(header["I see"].split("; ")) - {"nothing"}:
            box = (f"holds(box,{n})." for place, n in start["holds", 2] if place == "box")
            state = frozenset([*(f"true_now({fact})." for (fact,) in start["at_start", 1]), *box])
            belief[state, None, False] = Fraction(3 if start["weight", 3] else 1)
    for seen, _, heard in (line.partition(": ") for line in entries):
        belief = after(rules, belief, me, seen, heard or None)
    cells = Counter()
    for (state, _, _), weight in belief.items():
        cells.update(dict.fromkeys(true_in(rules, state)["holds", 2], weight / belief.total()))
    return {cell: float(p) for cell, p in cells.items()}


def odds_on(sheet):
    assert "counter_overruled" not in sheet
    return {(cell["place"], cell["item"]): cell["p"] for cell in sheet["cells"] if cell["state"] != "no"}


@pytest.mark.parametrize("seed", [*range(8), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(8, 50))])
def test_a_sheet_is_what_clingo_gives_step_by_step(seed, write, monkeypatch):
    monkeypatch.setattr("pyreason.games.custom.game._LONG_LOG", 0 if seed % 2 else 100)
    draw = Random(seed)
    rules = CORE + "\n".join(draw.choice(options) for options in OPTIONS)
    host = match_of(write("game.lp", rules), "random,random", setup="players: Ann, Bob\n").host
    state = host.start(Seeds(seed, 1))
    for _ in range(5):
        if state.decision:
            kind = draw.choice(["go", "go", "look"])
            moves = list(state.decision.moves)
            state.apply(draw.choice([move for move in moves if move[0] == kind] or moves))
    for seat in (seed % 2, None):
        text = host.log_text(state, seat)
        expected, position = odds_by_clingo(rules, text), pyreason.loads(text)
        assert odds_on(position.sheet().to_dict()) == pytest.approx(expected)
        assert {tuple(map(str, atom[1:])) for atom in state.world()} <= expected.keys()
        if seat is not None:
            assert {cell: host.view(state.seats[seat]).odds(*cell) for cell in expected} == pytest.approx(expected)
        turn = position.turn().to_dict()
        assert not (turn["over"] and state.decision)
        assert not state.decision or turn["player"] == host.name(state.decision.player)
    # One entry is changed, which may leave no world.
    lines = text.splitlines()
    if len(lines) > 3:
        lines[draw.randrange(3, len(lines))] = draw.choice(["go(ann,2)", "go(bob)", "look(bob,1): here", "look(ann,0)"])
        expected, sheet = odds_by_clingo(rules, "\n".join(lines)), pyreason.loads("\n".join(lines)).sheet()
        assert (odds_on(sheet.to_dict()) if sheet.consistent else {}) == pytest.approx(expected)


def test_a_counter_leaves_a_long_log_linear(write):
    rules = """cell(coin, (heads; tails)). { holds(coin, (heads; tails)) } = 1. at_start(count(0)). move(wait).
    becomes_false(count(N)) :- happened(_, _), true_now(count(N)). becomes_true(count(N + 1)) :- true_now(count(N))."""
    write("a.lp", rules)
    short, long = (pyreason.load(write("a.log", "game: a.lp\n" + "wait\n" * count)) for count in (100, 400))
    assert len(long._log.program.rules) < 5 * len(short._log.program.rules)
    assert long.ask("true_now(count(400))").to_dict()["rows"][0]["state"] == "yes"


LIAR = """
cell(die, 1..3). { at_start(shows(1..3)) } = 1. holds(die, N) :- true_now(shows(N)).
{ liar } :- at_start(shows(1..2)).
move(look). answer(look, N) :- asked(look), holds(die, N), not liar. answer(look, 3) :- asked(look), liar.
"""


@pytest.mark.parametrize(
    ("entries", "odds"),
    [("", (1 / 3, 1 / 3, 1 / 3)), ("look: 3", (1 / 4, 1 / 4, 1 / 2)), ("look: 3\nlook: 3", (1 / 4, 1 / 4, 1 / 2))],
)
def test_a_choice_that_is_no_part_of_a_start_shares_its_weight_and_lasts(write, entries, odds):
    write("a.lp", LIAR)
    sheet = pyreason.load(write("a.log", f"game: a.lp\n{entries}\n")).sheet().to_dict()
    assert tuple(odds_on(sheet).values()) == pytest.approx(odds)


def test_a_seat_does_not_know_a_choice_that_is_no_part_of_a_start(write):
    rules = """cell(ship, 0..2). at_start(0). holds(ship, N) :- true_now(N). { wind(1..2) } = 1.
    move(drift). becomes_false(0) :- happened(drift, _). becomes_true(N) :- happened(drift, _), wind(N)."""
    state = match_of(write("game.lp", rules), "random").host.start(Seeds(0, 1))
    state.apply("drift")
    assert [state.seats[0].belief.odds(("ship", at)) for at in range(3)] == [0, 0.5, 0.5]


def test_too_many_starts_to_share_their_weights_are_refused(write, monkeypatch):
    monkeypatch.setattr("pyreason.play.forward.MOST_STATES", 4)
    write("a.lp", LIAR)
    with pytest.raises(pyreason.LimitError, match="Derive a detail/1"):
        pyreason.load(write("a.log", "game: a.lp\nlook\n")).sheet()


@pytest.mark.parametrize(
    "constraint",
    [
        ":- true_now(turned), holds(die, 1).",
        ":- happened(turn, done), holds(die, 1).",
        ":- asked(turn), holds(die, 1).",
        ":- logged(_, turn, _), holds(die, 1).",
    ],
)
def test_a_constraint_on_play_is_evidence_in_a_log_and_an_error_in_the_arena(write, constraint):
    rules = """cell(die, 1..3). { holds(die, 1..3) } = 1. weight(high, 3, 1) :- holds(die, 3).
    move(turn). becomes_true(turned) :- happened(turn, _). game_over :- true_now(turned)."""
    game = write("a.lp", rules + constraint)
    position = pyreason.load(write("a.log", "game: a.lp\nturn\n"))
    assert odds_on(position.sheet().to_dict()) == pytest.approx({("die", "2"): 0.25, ("die", "3"): 0.75})
    assert position.why("die", "1").to_dict()["lines"] == [2]
    with pytest.raises(pyreason.LogError, match="move/1 allows turn, but a constraint"):
        pyreason.simulate(game, ["random"], games=40, workers=1)


def test_a_seat_notes_that_a_move_got_no_answer_where_that_is_telling(write):
    rules = """cell(mole, 1..3). { at_start(in(1..3)) } = 1. holds(mole, N) :- true_now(in(N)).
    move(dig(1..3); wait). answer(dig(N), caught) :- asked(dig(N)), holds(mole, N)."""
    host = match_of(write("game.lp", rules), "random,random", setup="players: Ann, Bob\n").host
    state = host.start(Seeds(0, 1))
    empty = state.world()[0][2] % 3 + 1
    state.apply(("dig", empty))
    state.apply("wait")
    for seat in state.seats:
        assert host.log_text(state, seat.number).endswith(f"dig({empty}): done\nwait\n")
        assert ("mole", empty) not in seat.belief.possible


@pytest.mark.parametrize(
    "start", ["{ holds(die, 1..2) } = 1.", "{ at_start(1..2) } = 1. holds(die, N) :- true_now(N)."]
)
def test_done_is_an_answer_like_any_other_where_the_rules_give_it(write, start):
    rules = """cell(die, 1..2). move(try(1..2)). winning(try(3)) :- asked(try(3)). move(try(3)).
    answer(try(N), done) :- asked(try(N)), holds(die, N). answer(try(N), failed) :- asked(try(N)), not holds(die, N).
    heard(Move, Answer, mumble) :- answer(Move, Answer)."""
    host = match_of(write("game.lp", start + rules), "random,random", setup="players: Ann, Bob\n").host
    state = host.start(Seeds(0, 1))
    number = state.world()[0][2]
    state.apply(("try", number))
    for seat, heard, odds in [(0, "done", 1), (1, "mumble", 0.5)]:
        text = host.log_text(state, seat)
        assert text.endswith(f"try({number}): {heard}\n")
        assert odds_on(pyreason.loads(text).sheet().to_dict())["die", str(number)] == odds
        assert state.seats[seat].belief.odds(("die", number)) == odds


@needs_cases
@pytest.mark.parametrize("log", sorted((CASES / "state").glob("*.log")), ids=lambda log: log.stem)
def test_a_known_case(log):
    known = json.loads(log.with_suffix(".json").read_text())["p_by_cell"]
    expected = {(place, item): p for place, items in known.items() for item, p in items.items() if p}
    assert odds_on(pyreason.load(log).sheet().to_dict()) == pytest.approx(expected)


def test_the_moves_on_offer_tell_nothing_of_the_state_where_they_read_the_log_too(write):
    rules = """cell(die, 1..2). { at_start(1..2) } = 1. holds(die, N) :- true_now(N).
    move(wait). move(name(N)) :- true_now(N), logged(_, wait, _)."""
    state = match_of(write("game.lp", rules), "random").host.start(Seeds(0, 1))
    state.apply("wait")
    assert list(state.decision.moves) == ["wait"]
