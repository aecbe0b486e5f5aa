"""Where a log's game stands, and that a house rule changes the arena, the advice and the turn alike."""

import pytest

import pyreason
from pyreason.games.matches import match_of
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.play.host import Seeds
from pyreason.views.page import UnansweredError, page_of
from tests.games.werewolf import plain_night as plain
from tests.games.werewolf.test_arena import those_who, votes
from tests.games.werewolf.test_edited_day import SETUP, Chatty, speakers
from tests.support import EXAMPLES, ROOT

ROLES = ("Werewolf", "Werewolf", "Seer", "Robber", "Villager", "Villager")
HEADER = plain.header(ROLES, "me: Ann")
NIGHT = "Ann is dealt Seer|Ann looks at center 1, center 2: Robber, Werewolf"
CLAIMS = "Cat claims Villager|Ann claims Seer|Bob claims Villager"


def position(entries, rules=None, header=HEADER, **options):
    return pyreason.loads(header + entries.replace("|", "\n"), program=rules, **options)


def due(*log, **options):
    turn = position(*log, **options).turn().to_dict()
    return turn["player"], turn["decision"]


@pytest.mark.parametrize(
    ("entries", "player", "decision"),
    [
        ("", "Ann", "night"),
        ("Ann is dealt Seer", "Ann", "night"),
        ("Ann is dealt Villager", "Ann", "claim"),
        ("Ann is dealt Werewolf|Ann wakes with nobody", "Ann", "night"),
        ("Ann is dealt Werewolf|Ann wakes with Bob", "Ann", "claim"),
        ("Ann is dealt Robber|Ann robs nobody", "Ann", "claim"),
        ("Ann claims Seer", "Bob", "claim"),
        ("Cat claims Seer|" * 12 + "Cat accuses Bob", "Ann", "claim"),
        (f"{NIGHT}|Ann passes|Cat claims Villager", "Bob", "claim"),
        (f"{NIGHT}|{CLAIMS}|Ann accuses Bob", "Bob", "accuse"),
        (f"{NIGHT}|Cat votes Bob", "Ann", "vote"),
        (f"{NIGHT}|Cat votes Bob|Ann votes Cat|Ann votes Bob|Bob claims Villager", "Bob", "vote"),
    ],
)
def test_a_log_as_people_keep_it(entries, player, decision):
    assert due(entries) == (player, decision)


def test_a_doppelganger_has_two_turns_to_write_down():
    header = HEADER.replace("Robber", "Doppelganger")
    copied = "Ann is dealt Doppelganger|Ann copies Bob: Seer"
    assert [due(each, None, header)[1] for each in (copied, f"{copied}|Ann looks at Cat: Villager")] == [
        "night",
        "claim",
    ]


def test_a_spectator_has_no_night():
    assert due("", None, plain.header(ROLES)) == ("Ann", "claim")


def test_the_example(cli):
    assert cli("turn", EXAMPLES / "werewolf.log", "--json").json.items() >= {"player": "Ann", "moves": None}.items()


def test_the_result_is_given_where_the_log_tells_it():
    ballot = "Bob votes Cat|Cat votes Bob|Ann votes Bob"
    open_end = position(f"{NIGHT}|{ballot}").turn().to_dict()
    assert (open_end["over"], open_end["winners"]) == (True, [])
    assert "does not tell who has won" in repr(position(f"{NIGHT}|{ballot}").turn())
    told = position(f"{NIGHT}|{ballot}|Bob is dealt Werewolf|Cat claims Seer")
    assert (
        told.turn().to_dict().items() >= {"winners": ["Ann", "Cat"], "scores": {"Ann": 1, "Bob": 0, "Cat": 1}}.items()
    )
    assert told.advise().to_dict()["moves"] == []


def test_a_sample_of_nights_does_not_prove_a_winner():
    header = plain.header((*ROLES, "Troublemaker", "Insomniac"), "me: Ann", "villagers lie: 0%", "wolves lie: 0%")
    ballot = "|".join(f"{player} votes Bob" for player in ("Ann", "Cat", "Dan", "Eve"))
    believed = "Bob claims Werewolf|Cat claims Villager|Dan claims Villager|Eve claims Insomniac"
    ended = position(f"Ann is dealt Seer|{believed}|{ballot}|Bob votes Ann", None, header)
    assert ended.sheet().to_dict()["players"][0]["wins"] > 0.9999
    assert ended.turn().to_dict().items() >= {"over": True, "winners": [], "scores": {"Bob": 0}}.items()


def test_the_logs_of_simulated_games_end_as_the_games_did():
    match = match_of("werewolf", ["trapper", "random", "baseline"], 1, setup=SETUP)
    for game in map(match.play, range(1, 5)):
        nights = [line for seat in (1, 2) for line in game.log(seat).split("\n\n")[1].splitlines()]
        turn = pyreason.loads(game.log(0) + "\n".join(nights)).turn().to_dict()
        assert (turn["over"], turn["winners"]) == (True, those_who("won", game))


@pytest.mark.parametrize("deal", range(1, 4))
def test_a_seats_log_of_a_simulated_game_tells_each_of_its_decisions(deal):
    match = match_of("werewolf", ["baseline", "random", "baseline"], 1, setup=SETUP)
    state = match.host.start(Seeds(1, deal))

    def make(move):
        if (decision := state.decision).seat == 0:
            assert due("", None, match.host.log_text(state, 0)) == ("Ann", decision.word)
        state.apply(move)

    match.host.play_on(state, [each.make() for each in match.entrants], make=make)


class Rules:
    """One house rule, in each of the three places."""

    def __init__(self, text):
        self.text = text

    def games(self, strategy=Chatty, number=3):
        match = match_of("werewolf", [strategy] * 3, 1, setup=SETUP, options=RuleOptions(program=self.text))
        return [match.play(game) for game in range(1, number + 1)]

    def turn(self, entries):
        return position(f"{NIGHT}|{entries}", self.text).turn().to_dict()

    def advice(self, entries=""):
        return position(f"{NIGHT}|{entries}", self.text).advise().to_dict()

    def scores(self, entries=""):
        return {move["move"]: move["score"] for move in self.advice(entries)["moves"]}


def test_without_a_house_rule():
    rules = Rules("")
    assert rules.turn("Cat votes Bob")["moves"] == ["Ann votes Bob", "Ann votes Cat"]
    assert rules.scores() == pytest.approx({"Ann votes Bob": 1 / 3, "Ann votes Cat": 1 / 3})
    assert rules.advice()["claims"]


def test_forbidden():
    rules = Rules("forbidden(vote(ann, bob); claim(ann)).")
    assert all(votes(game)["Ann"] == "Cat" and speakers(game).count("Ann") == 1 for game in rules.games())
    assert rules.turn("Cat votes Bob")["moves"] == list(rules.scores()) == ["Ann votes Cat"]
    assert not rules.advice()["claims"]
    form = page_of(read_log(f"{HEADER}Cat votes Bob", options=RuleOptions(program=rules.text)))
    with pytest.raises(UnansweredError) as asked:
        form.entry()
    assert asked.value.step.choices == ["Cat"]


def test_may_name():
    rules = Rules("may_name(vote, Player, Player) :- player(Player).")
    assert any(player == target for game in rules.games("random", 9) for player, target in votes(game).items())
    assert "Ann votes Ann" in set(rules.turn("Cat votes Bob")["moves"]) & set(rules.scores())


def test_next_turn():
    rules = Rules("next_turn(cat) :- current_round(_, claim).")
    assert all(speakers(game)[:9] == ["Cat"] * 9 for game in rules.games())
    assert rules.turn("Cat claims Seer")["player"] == "Cat"
    assert not rules.advice()["claims"]


def test_the_rounds():
    rules = Rules("#const claim_rounds = 0. [override]")
    assert all(len(speakers(game)) == 3 for game in rules.games())
    assert rules.turn("")["moves"] == ["Ann accuses Bob", "Ann accuses Cat", "Ann passes"]
    assert rules.turn("Bob accuses Ann|Ann passes")["player"] == "Cat"
    assert not rules.advice()["claims"]


def test_winning():
    rules = Rules("winning(vote(ann, bob)) :- asked(vote(ann, bob)).")
    assert all((those_who("won", game), len(votes(game))) == (["Ann"], 1) for game in rules.games())
    assert rules.turn("Ann votes Bob").items() >= {"over": True, "winners": ["Ann"]}.items()
    assert rules.scores()["Ann votes Bob"] == 1


def test_losing():
    rules = Rules("losing(accuse(bob, cat); vote(ann, bob)) :- asked(_).")
    assert all(
        (list(votes(game)), those_who("won", game)) in [(["Ann", "Cat"], []), (["Ann", "Cat"], ["Cat"])]
        for game in rules.games()
    )
    assert rules.turn("Bob accuses Cat|Ann votes Cat")["player"] == "Cat"
    assert rules.scores()["Ann votes Bob"] == 0


def test_game_over():
    rules = Rules("game_over :- current_round(_, accuse).")
    assert not any(votes(game) for game in rules.games())
    assert rules.turn("|".join([CLAIMS] * 3))["over"]
    assert not rules.scores()


@pytest.mark.parametrize(
    "rule",
    [
        "final_score(Player, 5) :- votes(Player, bob), all_voted.",
        "wins(Player) :- votes(Player, bob), all_voted.",
    ],
)
def test_the_score_and_the_winners(rule):
    rules = Rules(rule)
    assert all("Ann" in those_who("won", game) for game in rules.games())
    assert rules.turn("Ann votes Bob|Bob votes Cat|Cat votes Ann")["winners"] == ["Ann"]
    assert rules.scores()["Ann votes Bob"] == 1


def test_falls():
    rules = Rules("falls(Player, 0) :- werewolf(Player), all_voted.")
    assert all(row["died"] for game in rules.games() for row in game.rows() if row["daybreak"] == "Werewolf")
    assert rules.turn("Ann votes Bob|Bob votes Cat|Cat votes Ann")["winners"] == ["Ann"]
    assert rules.scores() == pytest.approx({"Ann votes Bob": 1, "Ann votes Cat": 2 / 3})


PEEK = """
    mover(peek(Player), Player) :- current_round(1, claim), player(Player).
    answer(peek(Player), Card) :- asked(peek(Player)), holds(center_3, Card).
"""


class Peeker(Chatty):
    def move(self, view):
        return view.added_moves[0] if view.added_moves else super().move(view)


def test_a_move_that_a_house_rule_adds():
    rules = Rules(PEEK)
    for game in rules.games(Peeker):
        (mine,) = [line for line in game.log(0).splitlines() if line.startswith("peek(ann): ")]
        assert "peek(bob)" in game.log(0).splitlines()
        card = list(game.view(0).table.cards).index(mine.split()[-1].title())
        sheet = pyreason.loads(game.log(0), program=PEEK).sheet().to_dict()
        assert game.view(0).odds().daybreak[-1, card] == pytest.approx(1)
        assert game.view(0).odds().daybreak.ravel() == pytest.approx([cell["p"] for cell in sheet["cells"]], abs=1e-5)
    assert any("peek" in game.story() for game in rules.games("random"))
    assert rules.turn("peek(ann): werewolf")["player"] == "Bob"
    assert rules.scores("peek(ann): werewolf")["Ann votes Bob"] == 1


@pytest.mark.slow
@pytest.mark.parametrize("release", ["release_1", "release_2"])
def test_an_earlier_releases_rules_play_the_same_games(release):
    copy = ROOT / "tests" / "promises" / release / "asp"
    old, new = (
        match_of("werewolf", ["reasoner"] * 3, 1, setup=SETUP, options=RuleOptions(asp=asp)) for asp in (copy, None)
    )
    assert old.rows(range(1, 4)) == new.rows(range(1, 4))
    assert due(f"{NIGHT}|Cat votes Bob", asp=copy) == ("Ann", "vote")
