"""Roles that a user adds, and rules that a user edits, in every command."""

import shutil

import pytest

import pyreason
from pyreason.analysis.sheet import sheet_of
from pyreason.games.matches import match_of
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from tests.games.werewolf import plain_night as plain
from tests.games.werewolf.test_rules import by_name
from tests.support import ROOT

MORE = """
    role(witch, "Witch"). team(witch, village). wakes(witch, 65).
    option(witch, Player, both(look(Center), swap(Center, Target))) :- player(Player), player(Target), center(Center).
    role(mystic_wolf, "Mystic Wolf"). team(mystic_wolf, werewolves). counts_as(mystic_wolf, werewolf).
    wakes(mystic_wolf, 25). meets(mystic_wolf, werewolf).
    option(mystic_wolf, Player, look(Other)) :- other(Player, Other).
"""
ROLES = ("Witch", "Mystic Wolf", "Werewolf", "Seer", "Villager", "Villager")
WITCH = ("me: Ann", "Ann is dealt Witch", "Ann looks at center 2: Mystic Wolf", "Ann swaps center 2, Bob")


@pytest.fixture
def more(tmp_path):
    (tmp_path / "more.lp").write_text(MORE)
    return tmp_path / "more.lp"


def edited(tmp_path, name, old, new):
    copy = shutil.copytree(ROOT / "asp", tmp_path / "asp")
    text = (copy / "werewolf" / name).read_text()
    assert old in text
    (copy / "werewolf" / name).write_text(text.replace(old, new))
    return copy


def test_one_action_may_move_four_cards(write):
    juggler = 'role(juggler, "Juggler"). team(juggler, village). wakes(juggler, 65).'
    rules = write("juggler.lp", f"{juggler} option(juggler, ann, both(swap(ann, bob), swap(center_1, center_2))).")
    roles = ("Juggler", "Werewolf", "Minion", "Seer", "Tanner", "Villager")
    sheet = sheet_of(read_log(plain.header(roles, "Ann is dealt Juggler"), options=RuleOptions.of(rules, None)))
    assert (sheet.knowledge.worlds, by_name(sheet)["Bob", "Juggler"].state) == (120, "yes")


def test_new_roles_on_the_sheet(more):
    options = RuleOptions.of(more, None)
    sheet = sheet_of(read_log(plain.header(ROLES, *WITCH, "Cat claims Witch: center 1 is Seer, Ann"), options=options))
    assert by_name(sheet)["Bob", "Mystic Wolf"].state == "yes"
    assert all("bob" in terms for terms, _ in sheet.secrets.likeliest)
    sheet = sheet_of(read_log(plain.header(ROLES, "Ann is dealt Werewolf", "Ann wakes with Cat"), options=options))
    assert by_name(sheet, "dealt")["Cat", "Mystic Wolf"].state == "yes"
    with pytest.raises(pyreason.LogError, match="the Witch, who looks at one center card and swaps"):
        read_log(plain.header(ROLES, "Ann is dealt Witch", "Ann robs Bob"), options=options)


def test_new_roles_in_why_and_advice(more):
    position = pyreason.loads(plain.header(ROLES, *WITCH), rules=[more])
    assert "which moved that card to Bob" in position.why("Bob", "Mystic Wolf").to_dict()["steps"][-1]
    advice = position.advise().to_dict()
    assert (advice["moves"][0]["move"], advice["moves"][0]["score"]) == ("Ann votes Bob", 1)
    assert advice["claims"][0]["claim"] == "Ann claims Witch: center 2 is Mystic Wolf, Bob"


def assert_arena_has_the_sheets_odds(roles, seats, options, header=""):
    match = match_of("werewolf", seats, 1, setup=f"roles: {', '.join(roles)}\n{header}", options=options)
    games = [match.play(number) for number in range(1, 5)]
    for game in games:
        sheet = sheet_of(read_log(game.log(0), options=options))
        expected = [mark.p for mark in sheet.cells.values()]
        assert game.view(0).odds().daybreak.ravel() == pytest.approx(expected, abs=1e-5)
    return games


@pytest.mark.slow
def test_new_roles_in_the_arena(more):
    games = assert_arena_has_the_sheets_odds(ROLES, ["reasoner", "model", "bluffer"], RuleOptions.of(more, None))
    assert any("swaps" in game.story() for game in games)


class Fickle(pyreason.Strategy):
    def move(self, view):
        if view.stage == "claim":
            return view.random.choice(view.bluffs)
        return f"{view.me} {view.stage}s {view.others[0]}"


@pytest.mark.slow
def test_the_rules_say_which_claim_stands_in_the_arena(tmp_path):
    asp = edited(tmp_path, "lying/standing.lp", "#max { Step", "#min { Step")
    lying = asp / "werewolf" / "lying" / "standing.lp"
    lying.write_text(lying.read_text().replace("#inf", "#sup"))
    roles = ("Werewolf", "Seer", "Robber", "Mason", "Mason", "Villager")
    for game in assert_arena_has_the_sheets_odds(roles, [Fickle] * 3, RuleOptions.of(None, asp)):
        assert list(game.view(0).claims.values()) == list(game.view(0).heard[:3])


def test_a_night_that_edited_rules_allow_is_not_refused(tmp_path):
    asp = edited(tmp_path, "night.lp", ", not barred(Player, Role)", "")
    night = ("Ann is dealt Werewolf", "Ann wakes with Bob", "Ann looks at center 1: Seer")
    text = plain.header(("Werewolf", "Werewolf", "Seer", "Robber", "Villager", "Villager"), *night)
    with pytest.raises(pyreason.LogError, match="only when alone"):
        read_log(text)
    assert by_name(sheet_of(read_log(text, options=RuleOptions.of(None, asp))))["center 1", "Seer"].state == "yes"
    with pytest.raises(pyreason.LogError, match="who looks at one center card"):
        read_log(text + "Ann robs Cat", options=RuleOptions.of(None, asp))
