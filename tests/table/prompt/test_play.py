"""The prompt's commands and its saving, through a pipe."""

import codecs
import errno
import io
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document as Typed
from rich.console import Console

from benchmarks.clue_games import random_game
from pyreason.errors import LimitError, LogError
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.table.prompt import LogDialogue
from pyreason.table.session import LogReader, Session
from pyreason.table.terminal import PhraseCompleter, set_up
from pyreason.views.terminal import console
from tests.analysis.checks import CLUE
from tests.support import EXAMPLES, ROOT

COMMANDS = [name[3:].replace("_", " ") for name in dir(LogDialogue) if name.startswith("do_")]
START = f"# Friday\n{CLUE}\nBob has Rope  # I saw it\n"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "game.log").write_text(START)
    return tmp_path / "game.log"


class Prompt:
    def __init__(self, path, redraw=False):
        self.stream = io.StringIO()
        out = console(self.stream, width=200)
        self.commands = LogDialogue(Session(path, RuleOptions()), out, 60)
        self.commands.redraws = redraw

    def __call__(self, *lines):
        self.stream.truncate(0)
        for line in lines:
            self.commands.run(line)
        return self.stream.getvalue()


def test_an_answer_alone_completes_the_last_entry(path):
    prompt = Prompt(path, redraw=True)
    prompt("Cat suggests Plum, Dagger, Hall  # late", "Dan passes", "I show the Dagger")
    assert path.read_text() == START + "Cat suggests Plum, Dagger, Hall: Dan passes, I show the Dagger  # late\n"
    with pytest.raises(LogError, match="follows its suggestion"):
        prompt("Bob passes")  # he is not asked
    prompt("undo", "undo")
    assert path.read_text() == START + "Cat suggests Plum, Dagger, Hall  # late\n"
    with pytest.raises(LogError, match="an answer follows its suggestion"):
        Prompt(path)("Dan passes")  # from a pipe, nobody would see which entry it went to


def test_an_answer_alone_is_not_taken_for_a_move_of_a_users_game(tmp_path):
    shutil.copy(ROOT / "asp/examples/liars_dice.lp", tmp_path)
    header = "game: liars_dice.lp\nplayers: Ann, Bob\nme: Ann\nI see: 4\n"
    (path := tmp_path / "dice.log").write_text(header)
    Prompt(path, redraw=True)("Ann bids 1 x 4", "# bold", "Bob bids 2 x 4", "Ann calls", "2")
    assert path.read_text() == header + "Ann bids 1 x 4\n# bold\nBob bids 2 x 4\nAnn calls: 2\n"


def test_a_stray_card_is_never_added_to_the_last_entry(path):
    with pytest.raises(LogError, match='unknown player "hall"'):
        Prompt(path, redraw=True)("Hall")
    assert path.read_text() == START


def test_a_resumed_game_takes_new_entries(cli, path):
    for entry in ("Cat has Hall", "Dan has Study"):
        assert cli("play", path, stdin=entry).status == 0
    assert path.read_text() == START + "Cat has Hall\nDan has Study\n"
    assert "Dan holds Study." in cli("play", path, stdin="why Dan Study").out


@pytest.mark.parametrize("example", ["clue", "two-player", "planet-x", "werewolf"])
def test_a_whole_log_from_a_pipe(cli, tmp_path, example):
    text = (EXAMPLES / f"{example}.log").read_text()
    run = cli("play", tmp_path / "new.log", stdin=text.encode("utf-16") if example == "clue" else text)
    assert (run.status, run.out) == (0, cli("sheet", tmp_path / "new.log").out)
    assert (tmp_path / "new.log").read_text().split() == text.split()


def test_a_game_of_ones_own(cli, tmp_path):
    (tmp_path / "m.lp").write_text((ROOT / "asp/examples/mastermind.lp").read_text())
    run = cli("play", tmp_path / "m.log", stdin="game: m.lp\nguess(1,1,1,1): (0,0)\nguess(2,2,2,2): 0,0\nundo\nwhy 3 1")
    assert (run.status, "Peg 3 does not hold red." in run.out) == (0, True)
    assert (tmp_path / "m.log").read_text() == "game: m.lp\nguess(1,1,1,1): (0,0)\n"


def test_a_bad_line_is_named_and_the_rest_are_kept(cli, path):
    run = cli("play", path, stdin="Cat has Hall\nCat has Roap\nDan has Study")
    assert (run.status, run.err) == (2, run.err.splitlines()[0] + "\n")
    assert run.err.startswith('pyreason: <stdin>, line 2: unknown card "roap"')
    assert path.read_text() == START + "Cat has Hall\nDan has Study\n"


def test_what_cannot_be_played_is_left_alone(cli, path, tmp_path):
    path.write_text(START + "nonsense\n")
    for target in (path, tmp_path, tmp_path / "none" / "x.log", "-", tmp_path / "empty.log"):
        assert cli("play", target, stdin="Cat has Hall").status == 2
    assert (path.read_text(), list(tmp_path.iterdir())) == (START + "nonsense\n", [path])


def test_a_clash_is_kept_explained_and_fixed(cli, path):
    run = cli("play", path, stdin="Cat has Rope")
    assert (run.status, "cannot all be true" in run.out) == (1, True)
    prompt = Prompt(path, redraw=True)
    assert '"fix N"' in prompt("sheet")
    assert "Likeliest solutions" in prompt("fix 1")
    assert "# I saw it" in path.read_text()
    prompt("undo")
    assert path.read_text() == START + "Cat has Rope\n"


def test_edit_delete_undo_and_redo_keep_comments(path):
    prompt, texts = Prompt(path), [START]
    for line in ("Cat has Hall", "edit 8 Bob has Pipe", "delete 8", "# a note", "hands: 5, 4, 5, 4", "delete"):
        prompt(line)
        texts.append(path.read_text())
    assert texts[2] == START.replace("Rope", "Pipe") + "Cat has Hall\n"
    assert texts[-1] == f"# Friday\n{CLUE.replace('5, 5, 4', '5, 4, 5')}\n# I saw it\n# a note\n"
    for command, expected in (("undo", texts[-2::-1]), ("redo", texts[1:])):
        for text in expected:
            prompt(command)
            assert path.read_text() == text


def test_undo_goes_on_into_an_earlier_session(path):
    prompt = Prompt(path)
    prompt("undo")
    assert "Rope" not in path.read_text()
    prompt("redo")
    assert path.read_text() == START


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("edit 8 Bob has Roap", "the nearest is Rope"),
        ("edit 99 x", "there is no line 99"),
        ("delete 2", "a log begins with"),
        ("redo", "nothing to redo"),
        ("fix", "nothing to fix"),
        ("why Bob", "expected a place and an item"),
        ("advise roll", "expected a number"),
        ("hands: 1", "the hands add up to 4"),
        ("rename Bob", "the old name and the new one"),
        ("undo 3", "takes nothing after it"),
    ],
)
def test_a_refused_line_changes_nothing(path, line, cause):
    with pytest.raises(LogError, match=cause):
        Prompt(path)(line)
    assert path.read_text() == START


def test_a_bad_entry_comes_back_but_a_misspelt_command_does_not(path):
    prompt = Prompt(path)
    for line, draft in (
        ("Bob has Roap", "Bob has Roap"),
        ("what if Bob has Roap", "what if Bob has Roap"),
        ("sheat", ""),
    ):
        with pytest.raises(LogError, match="the nearest"):
            prompt(line)
        assert prompt.commands.draft == draft


def test_questions_change_nothing(path):
    prompt = Prompt(path)
    assert "Cat holds Billiard Room." in prompt("what if Cat has Billiard Room")
    assert "cannot all be true" in prompt("what-if Cat has Rope")
    assert "Cat does not hold Rope." in prompt("why rope, cat")
    assert prompt("advise top 2 rooms Hall, Dining Room").count("Ann suggests") == 2
    assert path.read_text() == START


def test_the_redraw_says_what_changed(path):
    prompt = Prompt(path, redraw=True)
    prompt("sheet")
    out = prompt("Cat has Hall")
    assert (out.count("*YES"), "Cat holds Hall. 3 cells ruled out." in out) == (1, True)


def test_a_player_may_have_the_name_of_a_command(cli, tmp_path):
    cli("play", tmp_path / "x.log", stdin="game: clue\nplayers: Edit, Why, Quit\nQuit has Rope\nEdit has Hall\nundo")
    assert (tmp_path / "x.log").read_text().endswith("Quit\nQuit has Rope\n")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_the_encoding_and_the_line_ends_stay(path, encoding, end):
    text = START.replace("Friday", "Café ‘late’").replace("\n", end).removesuffix(end)
    path.write_bytes(text.encode(encoding))
    Prompt(path)("Cat has Hall # déjà vu")
    assert path.read_bytes() == f"{text}{end}Cat has Hall # déjà vu{end}".encode(encoding)


def test_a_letter_that_windows_1252_lacks_is_not_lost(path):
    path.write_bytes(f"# Café\n{CLUE}".encode("cp1252"))
    Prompt(path)("# 明")
    assert path.read_bytes() == codecs.BOM_UTF8 + f"# Café\n{CLUE}# 明\n".encode()


def test_a_full_disk_keeps_the_last_good_save(cli, path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    prompt = Prompt(path)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert "NOT SAVED" in prompt("Cat has Hall")
        run = cli("play", path, stdin="Dan has Study")
    assert (run.status, "Not saved. Line 9 is now: Dan has Study" in run.err) == (2, True)
    assert (path.read_text(), list(path.parent.iterdir())) == (START, [path])
    path.write_text(START + "# made room\n")
    prompt("")
    assert path.read_text() == START + "# made room\nCat has Hall\n"


def test_another_programs_edit_is_kept(path):
    prompt = Prompt(path)
    prompt("Cat has Hall")
    path.write_text("# theirs\n" + path.read_text() + "Dan has Study\n")
    with pytest.raises(LogError, match="may have moved"):
        prompt("delete 8")
    prompt("undo", "Dan has Plum")
    assert path.read_text() == f"# theirs\n{START}Dan has Study\nDan has Plum\n"


def test_an_edit_in_the_middle_of_a_save_is_kept(path, monkeypatch):
    prompt, theirs = Prompt(path), ["Dan has Study\n"]
    monkeypatch.setattr(os, "fsync", lambda _: theirs and path.write_text(START + theirs.pop()))
    prompt("Cat has Hall")
    assert path.read_text() == START + "Dan has Study\nCat has Hall\n"


def test_a_file_that_another_program_broke_can_be_mended(path):
    prompt = Prompt(path)
    prompt("sheet")
    path.write_text(START + "oops\nCat has\n")
    with pytest.raises(LogError, match="line 9"):
        prompt("Cat has Hall")
    prompt("delete 9", "edit 9 Cat has Hall")
    assert path.read_text() == START + "Cat has Hall\n"


def test_a_file_that_became_a_document_is_not_overwritten(path):
    prompt = Prompt(path)
    path.write_bytes(rich_text := b"{\\rtf1 game: clue}")
    with pytest.raises(LogError, match="rich text"):
        prompt("Cat has Hall")
    prompt("quit")
    assert (prompt.commands.finished, path.read_bytes()) == (True, rich_text)


def test_an_edited_rule_file_is_read_again(path):
    (rules := path.with_name("house.lp")).write_text("")
    prompt = Prompt(path)
    prompt("rules: house.lp", "sheet")
    rules.write_text(":- not holds(cat, hall).")
    assert "Cat holds Hall." in prompt("sheet")


def test_a_deleted_file_comes_back(path):
    prompt = Prompt(path)
    path.unlink()
    prompt("help")
    assert path.read_text() == START


def test_a_link_stays_a_link(path):
    (link := path.with_name("link.log")).symlink_to(path)
    Prompt(link)("Cat has Hall")
    assert (link.is_symlink(), path.read_text()) == (True, START + "Cat has Hall\n")


WORDS = st.sampled_from(
    [*COMMANDS, "Cat", "has", "Hall", "8", "1", "0", "²", "#", ",", ":", "me:", "top", "\u2028", "\ud800"]
)


@settings(max_examples=60)
@given(st.lists(st.lists(WORDS | st.text(max_size=3), max_size=4).map(" ".join), max_size=5))
def test_no_line_breaks_the_prompt_or_the_file(tmp_path_factory, lines):
    (path := tmp_path_factory.mktemp("fuzz") / "game.log").write_text(START)
    prompt = Prompt(path)
    for line in lines:
        before = path.read_bytes()
        try:
            prompt(line)
        except (LogError, LimitError):
            assert path.read_bytes() == before
    assert read_log(path.read_text("utf-8")).events() == prompt.commands.session.log.events()


@pytest.mark.parametrize(
    ("answers", "header"),
    [
        (
            [
                "klue",
                "clue",
                "",
                "Ann, Bob",
                "ann",
                "2016",
                "hall",
                "3",
                "7, 8",
                "7",
                "orch, plum, rope, pipe, kit, stu, lib",
            ],
            "game: clue|players: Ann, Bob|me: Ann|edition: 2016|face up: Hall|face down: 3|hands: 7"
            "|my cards: Orchid, Plum, Rope, Pipe, Kitchen, Study, Library",
        ),
        (["generalized-clue", "A, B", "", "2", "3"], "game: generalized-clue|players: A, B|hidden: 2|hands: 3"),
        (["<", "clue", "Ann, Bob", "<", "Ann, Bob<", "planet-x", "", ""], "game: planet-x"),
        (
            ["missing_card.lp", "Ann, Bob", "Ann", "1; 99", "1; 2; 3"],
            "game: missing_card.lp|players: Ann, Bob|me: Ann|I see: 1; 2; 3",
        ),
        (["planet-x", "expert", ""], "game: planet-x|board: expert"),
        (
            ["werewolf", "A, B", "A, B, C", "", "Seer, 4 Villagers", "Seer, 5 Villagers"],
            "game: werewolf|players: A, B, C|roles: Seer, 5 Villagers",
        ),
    ],
)
def test_a_new_game_asks_again_for_what_was_wrong(answers, header, tmp_path, monkeypatch):
    typed = iter(answers)
    shutil.copy(ROOT / "asp/examples/missing_card.lp", tmp_path)
    monkeypatch.setattr("pyreason.table.terminal.ask_once", lambda *_, **__: next(typed))
    set_up(session := Session(tmp_path / "new.log", RuleOptions()), console(io.StringIO()), 60)
    assert ("|".join(session.text.strip().splitlines()), list(typed)) == (header, [])


@pytest.mark.parametrize(
    ("typed", "completed"),
    [("Ann suggests plum, billiard r", ["Billiard Room"]), ("un", ["unknown", "undo"]), ("Bob un", ["unknown"])],
)
def test_completion(typed, completed):
    completer = PhraseCompleter(read_log(CLUE).game.vocabulary(), COMMANDS)
    assert [each.text for each in completer.get_completions(Typed(typed), CompleteEvent())] == completed


def test_questions_about_conditions_and_worlds(path):
    prompt = Prompt(path)
    assert "bob" in prompt("ask holds(P, rope)")
    assert "Bob has Rope" in prompt("why holds(bob, W), card(W, weapon)")
    assert "2 deals drawn" in prompt("worlds 2")
    with pytest.raises(LogError, match="hods"):
        prompt("why hods(bob, rope)")


def test_expect_lines_are_kept(path):
    Prompt(path, redraw=True)("expect yes: holds(bob, rope)", "Cat has Plum", "undo")
    assert path.read_text() == START + "expect yes: holds(bob, rope)\n"


def test_a_skipped_turn_is_only_warned_of(path):
    prompt = Prompt(path, redraw=True)
    assert "skipped" not in prompt("Bob suggests Plum, Rope, Hall", "Cat suggests Plum, Rope, Hall", "Ann lacks Rope")
    assert "Was Dan's turn skipped?" in prompt("Ann suggests Plum, Rope, Hall")
    assert prompt.commands.offer()[1] == "Bob suggests "


def test_six_players_fit_80_by_24(path):
    game, stream = random_game(1, players=6, turns=3), io.StringIO()
    path.write_text(game.text(2))
    out = Console(file=stream, width=80, height=24, force_terminal=True, color_system=None)
    LogDialogue(Session(path, RuleOptions()), out, 60).run(game.entries[2])
    lines = stream.getvalue().splitlines()
    assert (len(lines), lines[0].split()[-2:], max(map(len, lines)) <= 80) == (23, ["Fay", "envelope"], True)


def test_a_users_game_for_several_from_a_pipe(cli, write):
    write("card.lp", (ROOT / "asp/examples/missing_card.lp").read_text())
    typed = "game: card.lp\nplayers: Ann, Bob\nI see: 1; 2; 3\nme: Ann\nAnn names 4: right\n"
    assert cli("play", "new.log", stdin=typed).status == 0
    assert Prompt(Path("new.log")).commands.offer()[0] == "The game is over: Ann won on line 5."


def test_a_player_is_renamed(path):
    assert Prompt(path)("rename bob, Robert") == "Bob is now called Robert.\n"
    assert path.read_text() == START.replace("Bob", "Robert")


@pytest.mark.parametrize("text", [START, CLUE, START.removesuffix("\n"), START.replace("\n", "\r\n")])
@pytest.mark.parametrize("more", ["", ", Pipe\n", "\n\n# late\nCat has Hall\n", "edition: 2016\n", "expect clash\n"])
def test_a_log_that_has_grown_reads_as_it_would_afresh(path, text, more):
    def outcome(reader):
        try:
            log = reader.read(text + more)
        except LogError as error:
            return str(error)
        return log.game.header.fields, log.entries, log.expectations, log.last_line

    reader = LogReader(path, RuleOptions())
    reader.read(text)
    assert outcome(reader) == outcome(LogReader(path, RuleOptions()))
