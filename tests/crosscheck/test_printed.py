"""The C solver's sheets and transcripts."""

import re
import subprocess
import sys
from operator import itemgetter
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyreason
from pyreason.analysis.sheet import sheet_of
from pyreason.crosscheck.clue import CARDS
from pyreason.crosscheck.csolver.lines import said_in
from pyreason.crosscheck.csolver.screen import screen_rows
from pyreason.crosscheck.csolver.transcript import read_transcript
from pyreason.errors import LogError
from pyreason.games.rule_files import RuleOptions
from tests.crosscheck.proofs import assert_proved
from tests.support import CASES, EXAMPLES, needs_cases

gist = itemgetter("place", "item", "ours", "theirs", "kind")
PATH = EXAMPLES / "solver-transcript.txt"
TRANSCRIPT = PATH.read_text("utf-8")
LINES = TRANSCRIPT.splitlines(keepends=True)
THREE_TURNS = "".join(LINES[:144])
SHEET = "".join(LINES[117:144])
PLAIN = re.sub(r"\x1b\[[0-9;]*m", "", SHEET)


def games(text):
    return read_transcript(text, "run.txt", RuleOptions())


def edited(changes, end=None):
    """The transcript with text replaced on some lines: {line: (old, new)}."""
    lines = LINES[:end]
    for line, (old, new) in changes.items():
        assert old in lines[line - 1]
        lines[line - 1] = lines[line - 1].replace(old, new)
    return "".join(lines)


@pytest.fixture
def check_sheet(cli, tmp_path):
    (tmp_path / "run.txt").write_text(THREE_TURNS, "utf-8")
    return lambda text, *more: cli("crosscheck", tmp_path / "run.txt", "--sheet", "-", *more, stdin=text)


@needs_cases
def test_the_readme_sheet_misses_one_deduction(cli):
    folder = CASES / "sat"
    run = cli("crosscheck", folder / "readme-sheet.log", "--sheet", folder / "readme-sheet.txt", "--json")
    assert (run.status, run.json["checked"]) == (1, 63)
    assert list(map(gist, run.json["differences"])) == [("Ann", "Rope", "no", "open", "missed")]


@needs_cases
@pytest.mark.parametrize("name", ["game-3p", "game-4p"])
def test_real_transcripts_agree_and_read_as_their_logs(cli, name):
    path = CASES / "sat" / f"{name}.txt"
    assert cli("crosscheck", path).status == 0
    assert pyreason.load(path).sheet().to_dict() == pyreason.load(path.with_suffix(".log")).sheet().to_dict()


@pytest.mark.parametrize(
    ("text", "checked"),
    [
        (SHEET, 84),
        (SHEET.replace("\x1b", "^["), 84),
        (SHEET.replace("\x1b", ""), 84),
        (SHEET.encode("utf-16"), 84),
        (PLAIN, 63),
        ("Is this right?\n\n```\n" + PLAIN + "```\nThanks | Ann |\n", 63),
        (PLAIN.replace("\n", "\r\n> "), 63),
        (PLAIN.replace("\n", "\n\n").replace(" ", "\xa0"), 63),
        (re.sub("[─═┌┐└┘├┤┬┴┼]", "-", PLAIN).replace("│", "|"), 63),
        (PLAIN.encode().decode("cp437"), 63),
        (PLAIN.split("\n", 3)[3], 63),
        (THREE_TURNS, 84),
        ("".join(LINES[95:144]), 84),
    ],
    ids=range(13),
)
def test_a_sheet_as_it_is_pasted(check_sheet, text, checked):
    found = check_sheet(text, "--json").json
    assert (found["agree"], found["checked"]) == (True, checked)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Rope          │ X  X    ", "Rope          │ X  Y    ", ("Bob", "Rope", "no", "yes", "unsound")),
        ("Rope          │ X  X    ", "Rope          │ X       ", ("Bob", "Rope", "no", "open", "missed")),
        ("Rope          │ X  X    ", "Rope          │ X  ?    ", ("Bob", "Rope", "no", "open", "missed")),
        ("Rope          │ X  X    ", "Rope          │ X  X  X ", ("Cat", "Rope", "open", "no", "unsound")),
        ("Rope          │ X  X    ", "Rope          │ X  X  ? ", None),
    ],
)
def test_a_planted_mark_is_caught_and_proved(check_sheet, old, new, expected):
    assert old in PLAIN
    found = check_sheet(PLAIN.replace(old, new), "--json").json["differences"]
    assert list(map(gist, found)) == ([expected] if expected else [])
    for difference in found:
        assert_proved(games(THREE_TURNS)[0].log, difference)


def test_the_envelope_is_read_from_the_colours(check_sheet):
    run = check_sheet(SHEET.replace(" Rope", " \x1b[38;5;40mRope"))
    assert run.status == 1
    assert "unsound: envelope holds Rope? The sheet says yes; clingo leaves it open." in run.out


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("no sheet", "line 1: this does not end with a whole sheet"),
        (PLAIN + PLAIN[: PLAIN.index("│ Rope")], "line 41: this does not end with a whole sheet"),
        (PLAIN[PLAIN.index("│ Rope") :], "line 12: this does not end with a whole sheet"),
        (PLAIN.replace("Rope", "Roap"), 'line 15: "│ Roap          │ X  X    │" looks like a deduction'),
        (re.sub(" +", " ", PLAIN), 'line 4: "│ Mustard │ X X X │" looks like a deduction'),
        (PLAIN.replace("│ Y ", "│ Z "), "rows have Y, X, ? or a blank, with all spaces kept"),
        (PLAIN.replace("A  B  C", "B  A  C"), "line 2: the columns should be headed A B C"),
        (PLAIN.replace(" │\n", "    │\n"), "line 4: this row has columns for 4 players"),
    ],
    ids=range(8),
)
def test_a_sheet_that_cannot_be_read(check_sheet, text, message):
    run = check_sheet(text)
    assert run.status == 2
    assert message in run.err


def test_a_transcript_is_a_log_with_its_own_lines(cli):
    assert [(entry.line, entry.text) for entry in games(THREE_TURNS)[0].log.entries] == [
        (43, "Cat suggests White, Rope, Library: Ann yes, Bob no"),
        (77, "Ann is in Ballroom"),
        (79, "Ann suggests Mustard, Dagger, Kitchen: Bob yes, Cat no"),
        (82, "Ann asks Bob about Mustard: no"),
        (112, "Bob suggests Scarlett, Wrench, Conservatory: Cat yes, Ann no"),
    ]
    assert cli("why", PATH, "Bob", "Rope", "--json").json["lines"] == [43]
    assert pyreason.load(PATH).add("Bob has Pipe")._log.entries[-1].line == len(LINES) + 1
    assert cli("sheet", PATH, "--json").json["solutions"] == [{"solution": "Mustard, Rope, Conservatory", "p": 1}]


def test_a_log_may_quote_a_prompt():
    assert pyreason.loads("game: clue\nplayers: Ann, Bob\n# Who starts?> Ann").sheet().consistent


def test_an_ordinary_log_loads_nothing_of_this():
    script = "import sys, pyreason; pyreason.load(sys.argv[1]); sys.exit('pyreason.crosscheck' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script, EXAMPLES / "clue.log"]).returncode == 0


RETYPED = {
    2: (
        "Ann",
        "Nora\nNot possible.\nPlayer at position 1?> x\nAt least 2 players are required.\nPlayer at position 1?> Ann",
    ),
    3: ("Bob", "ann\nName already entered.\nPlayer at position 2?> Bob"),
    9: ("Study", "green\nCard already entered.\nYour card 2?> STUDY"),
    43: ("White", "Whyte\nInvalid input.\nSuspect guess?> \nInvalid input.\nSuspect guess?> white"),
    44: ("Rope", "Pipe\b\x1b[K\b\x1b[K\b\x1b[K\b\x1b[KRpe\b\b\x1b[1@o\x07"),
    45: ("Library", "Room guess?> Library"),
    46: ("> n", "> maybe\nInvalid input.\nAnswer of Bob (y/n)?> \nAnswer of Bob (y/n)?> Nope"),
}


@pytest.mark.parametrize(
    "text",
    [
        edited(RETYPED, 144),
        "Script started\n$ ./Cluedo\n" + THREE_TURNS + "== Turn of Cat ==\nSuspect guess?> ^C\n$ exit\nwhat?> ",
        re.sub(r"(?m)^(.*\?> .*)\n", "\x1b[?2004h\\1\r\n\x1b[?2004l\r", THREE_TURNS),
        THREE_TURNS.replace("\n", "\r"),
        THREE_TURNS.replace("You should", "Plum Rope Hall\n0.5 (min: 0.5)\nYou should"),
        THREE_TURNS + "== Start of game ==\nPlayer at position 1?> ",
        THREE_TURNS.split("\n", 1)[1],
        re.sub("(?m)^", "> ", THREE_TURNS),
    ],
    ids=range(8),
)
def test_a_transcript_as_it_is_typed_and_saved(text):
    [game], [clean] = games(text), games(THREE_TURNS)
    assert game.log.events() == clean.log.events()
    assert game.log.game.table.my_cards == clean.log.game.table.my_cards
    assert len(game.claims) == len(clean.claims)


@pytest.mark.parametrize("width", [40, 50, 60, 70])
def test_a_copy_of_a_narrow_screen(width):
    lines = re.sub(r"\x1b\[[0-9;]*m", "", TRANSCRIPT).splitlines()
    [game] = games("\n".join(line[at : at + width].rstrip() for line in lines for at in range(0, len(line), width)))
    [clean] = games(TRANSCRIPT)
    assert game.log.events() == clean.log.events()
    assert (len(game.claims), game.claims[-1][0].parts) == (len(clean.claims), clean.claims[-1][0].parts)


@pytest.mark.parametrize(
    ("columns", "typed"),
    [
        (50, "junk\r\x1b[C\x1b[KCat"),
        (53, "junk" + "\b \b" * 4 + "Cat"),
        *((55, f"nonsense{up}\r\x1b[51C\x1b[K\r\n\r\x1b[K{up}\x1b[51CCat") for up in ("\x1bM", "\x1b[A")),
    ],
)
def test_an_answer_that_is_corrected_past_the_edge_of_a_terminal(columns, typed):
    text = edited({4: ("Cat", typed)}, 144)
    [game] = games(f'Script started on 2020-01-01 [TERM="xterm" COLUMNS="{columns}" LINES="30"]\n{text}')
    assert game.log.game.table.players == ("Ann", "Bob", "Cat")
    assert game.claims[-1][0].line == games(edited({}, 144))[0].claims[-1][0].line + 1 + typed.count("\n")


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*"\x1b[?;13KP@ADJ]a李\u0301\b\r\t\x07\x9b", "\x1b[", "\x1b[1"])).map("".join))
def test_any_control_codes_leave_a_line_of_text(line):
    assert all(row.text.isprintable() for row in screen_rows(f"{line}\n", ""))


@pytest.mark.parametrize(
    ("text", "option"), [(SHEET, "--sheet"), ("c sat\np cnf 1 1\n1 0\n", "--dimacs")], ids=range(2)
)
def test_a_file_that_is_no_log_is_told_its_option(cli, text, option):
    run = cli("crosscheck", "-", stdin=text)
    assert (run.status, option in run.err) == (2, True)


def test_hand_sizes_that_are_typed_again():
    names = ["Ann", "Bob", "Smith, J", "Zoë"]
    lines = [f"Player at position {seat}?> {name}" for seat, name in enumerate([*names, "x"], 1)]
    lines += [f"Number of cards of {name}?> 5" for name in names] + ["Not exactly 18 cards assigned to players."]
    lines += [f"Number of cards of {name}?> {size}" for name, size in zip(names, "4554", strict=True)]
    lines += ["Which player are you?> ann", "Which character are you?> Plum"]
    lines += [f"Your card 1?> {card}" for card in ("Plum", "Rope", "Hall", "Pipe")] + ["Who starts?> "]
    table = games("\n".join(lines))[0].log.game.table
    assert (table.players, table.hands) == (("Ann", "Bob", "Smith J", "Zoë"), (4, 5, 5, 4))


def test_two_players_are_read_as_clue_in_which_everyone_answers():
    lines = [f"Player at position {seat}?> {name}" for seat, name in enumerate(["Ann", "Bob", "x"], 1)]
    lines += ["Which player are you?> Ann", "Which character are you?> Plum"]
    lines += [f"Your card 1?> {card}" for card in CARDS[1:6] + CARDS[7:11]] + ["Who starts?> "]
    assert pyreason.loads("\n".join(lines)).sheet().to_dict()["worlds"] == 2 * 9


def test_each_of_several_games_is_checked(cli):
    text = edited({183: ("to be no", "to be yes")}) + "\n" + THREE_TURNS
    run = cli("crosscheck", "-", "--json", stdin=text)
    assert [(each["line"], each["ours"], each["theirs"]) for each in run.json["differences"]] == [(183, "no", "yes")]
    assert run.json["notes"] == ["Games: 2. Sheets: 19."]
    assert len(pyreason.loads(text)._log.entries) == 5


@pytest.mark.parametrize(
    ("changes", "end", "expected"),
    [
        ({183: (" (known to be no)", "")}, 210, {"line": 183, "kind": "missed", "place": "Cat", "lines": [79]}),
        ({46: ("Bob", "Bob (known to be no)")}, 75, {"line": 46, "kind": "unsound", "ours": "open"}),
        ({518: ("Rope", "Pipe")}, None, {"line": 518, "kind": "unsound", "place": "envelope", "item": "Pipe"}),
        ({518: (LINES[517], "== Turn of Bob ==\nSuspect guess?> ")}, 518, {"line": 518, "kind": "missed"}),
        ({46: ("> n", "> n\nThis is not possible, due to...")}, 46, {"line": 47, "theirs": "contradiction"}),
        ({183: ("> n", "> y")}, 210, {"kind": "missed", "ours": "contradiction", "lines": [79, 181]}),
    ],
    ids=["no hint", "false hint", "wrong envelope", "no envelope", "false contradiction", "missed contradiction"],
)
def test_each_kind_of_deduction_is_checked(cli, changes, end, expected):
    run = cli("crosscheck", "-", "--json", stdin=edited(changes, end))
    [difference] = run.json["differences"]
    assert run.status == 1
    assert expected.items() <= difference.items()
    assert "deal" in difference if difference["kind"] == "unsound" else difference["lines"]


def test_a_contradiction_that_the_solver_finds_is_agreement(cli):
    text = edited({183: ("> n", "> y\nThis is not possible, due to...")}, 183)
    assert cli("crosscheck", "-", stdin=text).status == 0
    assert cli("sheet", "-", "--json", stdin=text).json["conflict"] == [79, 181]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("".join(LINES[:9]), 'line 9: the transcript is cut short after "Your card 2?> Study"'),
        ("".join(LINES[:8]) + "Your card 2?> ", "line 9: the transcript ends before a game is set up"),
        ("".join(LINES[:60]), "line 60: the transcript is cut short"),
        ("".join(LINES[:44]) + "Room guess?> Lib", "line 45: the transcript is cut short"),
        ("".join(LINES[:76]), 'line 76: the transcript is cut short after "== Your turn =="'),
        ("".join(LINES[41:]), "line 1: the beginning of this game is missing"),
        ("".join(LINES[20:144]) + THREE_TURNS, "the next game begins on line 126"),
        ("".join(LINES[:79] + LINES[80:]), "line 80: expected the answer of Bob"),
        ("".join(LINES[:41] + LINES[48:]), "line 43: expected the next turn, found"),
        ("".join(LINES[:19] + LINES[20:]), "line 20: expected the sheet's row for"),
        ("".join(LINES[:110] + LINES[144:]), "line 111: expected the turn of Bob"),
        (edited({3: ("Bob", "")}), 'line 3: "Player at position 2?>" has no answer'),
        (edited({44: ("Rope", "Roap")}), 'line 44: unknown weapon "Roap"'),
    ],
    ids=range(13),
)
def test_a_broken_transcript_gets_its_line_and_cause(cli, text, message):
    run = cli("crosscheck", "-", stdin=text)
    assert run.status == 2
    assert message in run.err


@settings(max_examples=80)
@given(st.data())
def test_damaged_output_is_read_or_refused_by_line(data):
    lines = LINES[:117]
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.sampled_from([*range(18), *range(40, 50), *range(74, 84), *range(110, 117)]))
        kept = lines[at][: data.draw(st.integers(0, 30))]
        lines[at] = data.draw(
            st.sampled_from(["", *LINES[:15], *LINES[41:48]])
            | st.text(max_size=6).map(lambda text, kept=kept: f"{kept}{text}\n")
        )
    text = "".join(lines + LINES[117:144])
    for read in (games, lambda text: list(said_in(text, ""))):
        try:
            line = read(text) and 1
        except LogError as error:
            line = error.line
        assert 1 <= line <= text.count("\n") + 1


@pytest.mark.parametrize(
    ("changes", "line"),
    [
        ({79: ("You should", "The envelope is Plum, Rope, Hall\nYou should")}, 79),
        ({79: ("You should", "Bob must hold the Rope\nYou should")}, 79),
        ({79: ("You should", "Rope  Y X X\nYou should")}, 79),
        ({82: ("Use your key: Ask Bob", "Use a key: Ask Bob")}, 82),
        ({83: ("Bob", "Cat")}, 83),
        ({46: ("Answer", "Answer of Bob (known to be yes) (y/n)?> eh\nInvalid input.\nAnswer")}, 46),
    ],
)
def test_what_looks_like_a_deduction_is_not_passed_over(changes, line):
    with pytest.raises(LogError) as refusal:
        games(edited(changes, 144))
    assert refusal.value.line == line


def test_a_hint_at_a_key_is_checked(cli):
    found = cli("crosscheck", "-", "--json", stdin=edited({83: ("Bob", "Bob (known to be yes)")}, 144)).json
    assert [(each["kind"], each["line"]) for each in found["differences"]] == [("unsound", 83)]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (PLAIN + "Envelope is known, make accusation: Green with Rope in the Hall", 1),
        (PLAIN.replace("│ Y ", "│ X ") + PLAIN, 1),
        (PLAIN[PLAIN.index("│ Rope") :].replace("│ Y ", "│ X ") + PLAIN, 1),
        (PLAIN + "This is not possible, due to information you entered.", 2),
        (PLAIN + "Answer of Bob (known to be yes) (y/n)?> ", 2),
        (PLAIN + "│ Poison        │ Y  X  X │", 2),
        (PLAIN.replace(" │\n", " │ Y │\n"), 2),
    ],
    ids=range(7),
)
def test_the_claims_beside_a_sheet_are_checked_or_refused(check_sheet, text, status):
    assert check_sheet(text).status == status


def envelopes_left(log, *outcomes):
    sheets = [sheet_of(log.add(outcome)) for outcome in outcomes]
    return fmean(sheet.secrets.number for sheet in sheets if sheet)


def test_advice_is_held_to_the_solvers_own_method(cli):
    def advice(card):
        text = edited({82: ("Mustard", card)}, 83).rpartition("?>")[0] + "?> "
        return cli("crosscheck", "-", "--advice", "--json", stdin=text).json["differences"]

    assert "--advice checks them" in cli("crosscheck", "-", stdin=edited({}, 110)).out
    assert "1 of 1 suggestion.\nOur adviser puts " in cli("crosscheck", "-", "--advice", stdin=edited({}, 110)).out
    [key] = advice("Hall")
    assert advice("Mustard") == []
    [game] = games(edited({}, 110))
    log = game.log.keeping(entry for entry in game.log.entries if entry.line < 82)
    ours, theirs = (
        envelopes_left(log, *(f"{player} {verb} {card}" for verb in ("has", "lacks")))
        for player, card in (key[side].removeprefix("ask ").split(" about ") for side in ("ours", "theirs"))
    )
    assert (key["kind"], key["line"], ours < theirs) == ("advice", 82, True)
    assert key["note"] == f"It leaves {theirs:g} envelopes on average, and the other {ours:g}."


@pytest.mark.slow
@pytest.mark.parametrize(("old", "new", "why"), [("Kitchen", "Hall", "reaches only"), ("Mustard", "Green", "occur")])
def test_a_wrong_suggestion_is_found(cli, old, new, why):
    text = edited({79: (old, new)}, 80).rpartition("?>")[0] + "?> "
    found = cli("crosscheck", "-", "--advice", "--json", stdin=text).json
    [difference], [row] = found["differences"], found["advice"]
    assert (difference["line"], why in difference["note"], row["by_its_method"]) == (79, True, False)
    best = "{} with {} in the {}".format(*difference["ours"].split(", "))
    right = cli("crosscheck", "-", "--advice", "--json", stdin=re.sub("(?<=should guess: ).*", best, text)).json
    assert (right["agree"], right["advice"][0]["rank"] >= 1) == (True, True)
