"""`pyreason solo` on games other than Planet X, and two sessions on one save."""

import io
import json
import re
import shutil
from unittest.mock import Mock

import pytest
from rich.console import Console

import pyreason
from pyreason.files import shipped
from pyreason.games.rule_files import RuleOptions
from pyreason.table.solo.prompt import SoloDialogue
from pyreason.table.solo.session import Save, SoloSession
from pyreason.table.web.shared import SharedSolo

GUESSING = """
{ holds(secret, 1..3) } = 1.
cell(secret, 1..3).
move(guess(1..3)).
answer(guess(N), right) :- asked(guess(N)), holds(secret, N).
answer(guess(N), wrong) :- asked(guess(N)), not holds(secret, N).
winning(guess(N)) :- asked(guess(N)), holds(secret, N).
"""
CLUE = ("--game", "clue", "--against", "random,random", "--code", 1)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "guess.lp").write_text(GUESSING)


def news(run):
    return [line.strip() for line in run.out.splitlines() if line.startswith("  ")]


def test_a_game_for_one_is_played_to_its_end_and_raced(cli):
    run = cli("solo", "--game", "guess.lp", "--against", "adviser", "--code", 5, stdin="guess(7)\n1\nguess 2\ng 3\n")
    assert run.out.count("Refused") == 1
    assert news(run)[0].startswith("guess(1)")
    assert [line.partition(":")[0] for line in news(run)] == [f"guess({n})" for n in range(1, len(news(run)) + 1)]
    assert news(run)[-1].endswith("right")
    assert re.search(rf"you won\.\nYou: {len(news(run))} moves?\.\nadviser: [123] moves?\.", run.out)


def test_the_page_tells_of_the_race_too(tmp_path):
    terms = Save(kind="pyreason solo", format=3, own_rules=False, code="5", game="guess.lp", against=["adviser"])
    session = SoloSession(terms, tmp_path / "game.json", RuleOptions(), "guess.lp")
    while session.state.decision:
        session.play(f"guess({session.state.rounds + 1})")
    assert re.search(r"You: [123] moves?\.\nadviser: [123] moves?\.$", SharedSolo(session, 30).state()["story"])


def test_a_puzzle_without_moves_is_refused_and_not_given_away(cli):
    run = cli("solo", "--game", shipped("asp") / "examples" / "logic_grid.lp", stdin="")
    assert (run.status, run.out, "no first move" in run.err) == (2, "", True)


def test_a_race_says_who_lost(cli, write):
    write("trap.lp", "cell(a, 1..2). { holds(a, 1..2) } = 1. move(jump). losing(jump) :- asked(jump).")
    run = cli("solo", "--game", "trap.lp", "--against", "random", stdin="jump\n")
    assert "You: lost after 1 move.\nrandom: lost after 1 move." in run.out
    assert "me plays" not in run.out


def test_the_save_holds_the_deal_and_finds_its_game_from_anywhere(cli, tmp_path, monkeypatch):
    shutil.copy(shipped("asp") / "examples" / "mastermind.lp", tmp_path)
    first = cli("solo", "game.json", "--game", "mastermind.lp", stdin="red red green green\n")
    save = json.loads((tmp_path / "game.json").read_text())
    (tmp_path / "game.json").write_text(json.dumps(save | {"code": "another"}))
    monkeypatch.chdir(tmp_path.parent)
    assert news(cli("solo", tmp_path / "game.json")) == news(first) != []


def test_clue_goes_on_as_if_unbroken_and_nobody_accuses_by_accident(cli, tmp_path):
    lines = ["plum rope study\n\n", "nonsense\n", "Ann suggests Hall, Pipe, Green\npass\n"]
    whole = cli("solo", "whole.json", *CLUE, stdin="".join(lines) + "log mine.log\n")
    for line in lines:
        cli("solo", "parts.json", *CLUE, stdin=line)
    assert (tmp_path / "whole.json").read_text() == (tmp_path / "parts.json").read_text()
    mine = [line.partition(":")[0] for line in news(whole) if line.startswith("Ann ")]
    assert mine[0] == "Ann suggests Plum, Rope, Study"
    assert not any("accuses" in line for line in mine)
    assert not re.search(r"(Bob|Cat) suggests .*(Bob|Cat) shows \w", whole.out)
    assert pyreason.load("mine.log").sheet().consistent


@pytest.mark.parametrize("typed", ["rope", "I show Rope", "Ann shows Rope"])
def test_the_card_to_show_is_offered_in_words(cli, typed):
    run = cli("solo", *CLUE[:-1], 3, stdin=f"\nplum rope study\n\n{typed}\n")
    assert "You may play: Ann shows Ballroom; Ann shows Rope" in " ".join(run.out.split())
    assert "Cat suggests Scarlett, Rope, Ballroom: Ann shows Rope" in news(run)


def test_a_roll_is_told_and_hints_keep_within_its_reach(cli):
    game = "--game", "ultimate-detective", "--against", "random,random", "--code", 3
    cli("solo", "game.json", *game, stdin="plum rope ballroom\n")
    out = " ".join(cli("solo", "game.json", stdin="plum rope hall\n\n\n\nplum rope hall\nadvise top 30\n").out.split())
    assert 'Refused: to accuse, begin with "accuse"' in out
    told, refused = re.findall(r"You can suggest in (.*?)\.", out)
    advised = set(re.findall(r"\d Ann suggests \w+, \w+, (\w+)", out))
    assert (told, "Hall" in told) == (refused, False)
    assert advised
    assert all(room in told for room in advised)


def test_a_wrong_accusation_can_be_made(cli):
    run = cli("solo", *CLUE, "--seat", 2, stdin="accuse plum rope kitchen\n")
    assert re.search(r"Bob accuses Plum, Rope, Kitchen: (wrong|right)", run.out)


@pytest.mark.parametrize(
    ("game", "against", "line"),
    [("werewolf", "baseline,baseline", "I claim Villager"), ("generalized-clue", "forcing", "Ann asks Bob about 1, 2")],
)
def test_moves_that_are_not_listed_are_saved_and_undone(cli, game, against, line):
    played = cli("solo", "game.json", "--game", game, "--against", against, "--code", 1, stdin=line)
    assert "Refused" not in played.out
    resumed = cli("solo", "game.json", stdin="undo\n")
    assert set(news(played)) >= set(news(resumed)) >= {news(played)[-1]}
    assert "Undone" in resumed.out
    assert len(news(cli("solo", "game.json"))) < len(news(played))


def test_a_night_of_werewolf_to_its_end(cli):
    lines = "I claim Villager\npass\npass\nI vote Bob\npass\nI vote Bob\n"
    run = cli("solo", "--game", "werewolf", "--against", "baseline,baseline", "--code", 2, stdin=lines)
    assert run.out.count("Refused: the rules do not allow that now") == 1
    assert re.search(r"(?s)Ann votes Bob.*The game is over", run.out)


def test_two_sessions_do_not_overwrite_each_others_moves(cli, tmp_path):
    shutil.copy(shipped("asp") / "examples" / "mastermind.lp", tmp_path)
    cli("solo", path := tmp_path / "game.json", "--game", "mastermind.lp", "--code", 1, stdin="guess(1,1,1,1)\n")

    def opened():
        return SoloSession(Save.of(text := path.read_text()), path, RuleOptions(), "mastermind.lp", text)

    def saved():
        return [move for _, _, (move,) in json.loads(path.read_text())["moves"]]

    first, second, third = opened(), opened(), opened()
    first.play("guess(2,2,2,2)")
    second.play("guess(3,3,3,3)")
    assert (first.save(), second.save()) == ("", "another program has written it")
    assert (second.refresh(), second.moves) == (True, first.moves)
    prompt = SoloDialogue(third, Console(file=(out := io.StringIO())), 60)
    prompt.run("guess(4,4,4,4)")
    prompt.run("guess(5,5,5,5)")
    assert "another session" in out.getvalue()
    assert saved() == ["guess(1,1,1,1)", "guess(2,2,2,2)", "guess(5,5,5,5)"]
    path.write_text("my notes")
    prompt.run("guess(6,6,6,6)")
    assert "NOT SAVED" in out.getvalue()
    assert '"save FILE"' in " ".join(out.getvalue().split())
    prompt.run("save other.json")
    assert (path.read_text(), len(json.loads((tmp_path / "other.json").read_text())["moves"])) == ("my notes", 4)


def test_an_interrupted_undo_loses_no_move(cli, tmp_path, monkeypatch):
    cli("solo", path := tmp_path / "game.json", *CLUE, stdin="plum rope study\n\n")
    session = SoloSession(Save.of(text := path.read_text()), path, RuleOptions(), "clue", text)
    monkeypatch.setattr(SoloSession, "apply", Mock(side_effect=KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        SoloDialogue(session, Console(file=io.StringIO()), 60).run("undo")
    assert (path.read_text(), session.moves) == (text, Save.of(text).moves)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [({"game": "../guess.lp"}, "outside the save's folder"), ({"deal": "?"}, "damaged"), ({"deal": "eA=="}, "damaged")],
)
def test_a_bad_save_is_refused(cli, tmp_path, edit, cause):
    cli("solo", "game.json", "--game", "guess.lp", stdin="save\n")
    (tmp_path / "game.json").write_text(json.dumps(json.loads((tmp_path / "game.json").read_text()) | edit))
    run = cli("solo", "game.json")
    assert (run.status, cause in run.err) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--game", "clue", "--level", "easy"], "--level does not go with clue"),
        (["--against", "random", "--level", "easy"], "--level does not go with --against"),
        (["--game", "clue"], "--against"),
        (["--game", "guess.lp", "--seat", 2], "no seat 2"),
    ],
)
def test_bad_options(cli, arguments, cause):
    run = cli("solo", *arguments)
    assert (run.status, cause in run.err) == (2, True)


def test_a_refusal_cites_its_rule_unless_that_would_tell_of_the_deal(cli, write):
    def refusals(body):
        rules = write("house.lp", f"forbidden(suggest(P, Cards)) :- proposed(suggest(P, Cards)), {body}.")
        weapons = "Axe", "Dagger", "Pipe", "Revolver", "Rope", "Wrench"
        typed = "".join(f"Ann suggests Plum, {each}\n" for each in weapons)
        game = "--game", "kripke-clue", "--against", "random,random", "--code", 2
        return re.findall("Refused: (.*)", cli("solo", *game, "--rules", rules, stdin=f"\n{typed}").out)

    assert refusals("names(Cards, plum)") == ["house.lp, line 1 forbids it"] * 6
    hidden = refusals("names(Cards, Card), card(Card, weapon), holds(envelope, Card)")
    assert hidden == ["the rules do not allow that now"] * 6


def test_the_house_rules_of_a_setup_are_those_beside_it(cli, write, tmp_path):
    (tmp_path / "club").mkdir()
    write("house.lp", "% Another file of the same name.")
    write("club/house.lp", "move(peek). answer(peek, Place) :- asked(peek), holds(Place, rope).")
    write("club/table.log", "game: clue\nrules: house.lp\nplayers: Ann, Bob, Cat")
    first = cli("solo", "game.json", *CLUE, "--setup", "club/table.log", stdin="\npeek\n")
    assert news(first)[-1].startswith("peek: ")
    assert news(cli("solo", "game.json"))[-1] == news(first)[-1]


def test_a_hint_says_which_card_to_show(cli):
    assert "Show Cat " in cli("solo", *CLUE[:-1], 3, stdin="\nplum rope study\n\nhint\n").out


def test_a_few_words_of_a_move_may_begin_like_a_command(cli, write):
    write("goal.lp", GUESSING.replace("guess(", "save("))
    assert news(cli("solo", "--game", "goal.lp", "--code", 5, stdin="save 2\n"))[0].startswith("save(2): ")


@pytest.mark.parametrize(
    ("entry", "advised"), [("", True), ("peek(pipe): bob", False), ("Ann accuses Plum, Rope, Hall: right", False)]
)
def test_an_added_move_is_advised_only_while_it_may_be_made(entry, advised):
    peek = "move(peek(C)) :- card(C, weapon). answer(peek(C), Place) :- asked(peek(C)), holds(Place, C)."
    position = pyreason.loads(f"game: clue\nplayers: Ann, Bob, Cat\nme: Ann\n{entry}", program=peek)
    assert ("peek(" in json.dumps(position.advise(top=1).to_dict())) == advised
