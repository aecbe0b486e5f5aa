"""`pyreason rules list`, `copy` and `check`."""

import shutil
from pathlib import Path

import pytest

from pyreason.games.registry import GAMES
from tests.support import EXAMPLES, ROOT

ASP = ROOT / "asp"
COIN = "cell(coin, (heads; tails)).\n{ holds(coin, Side) : cell(coin, Side) } = 1.\n"


def edit(path, old, new):
    text = Path(path).read_text("utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), "utf-8")
    return text[: text.index(old)].count("\n") + 1


def test_the_list_has_every_file_with_a_summary(cli):
    files = cli("rules", "list", "--json").json["files"]
    assert {file["path"] for file in files} == {path.relative_to(ASP).as_posix() for path in ASP.rglob("*.lp")}
    assert {file["game"] for file in files} == {*GAMES, None}
    assert all(file["summary"] for file in files)
    assert "mastermind.lp" in cli("rules", "list").out


def test_a_copy_plays_as_the_original_and_an_edit_is_never_written_over(cli, kripke):
    assert cli("rules", "copy", "mine").status == cli("rules", "copy", "mine").status == 0
    assert cli("sheet", kripke, "--asp", "mine", "--json").json == cli("sheet", kripke, "--json").json
    edit("mine/clue/kripke.lp", "player_range", "% mine\nplayer_range")
    Path("mine/clue/deal.lp").unlink()
    again = cli("rules", "copy", "mine")
    assert (again.status, "clue/kripke.lp" in again.err) == (2, True)
    assert "% mine" in Path("mine/clue/kripke.lp").read_text("utf-8")
    assert not Path("mine/clue/deal.lp").exists()


def test_a_folder_that_is_no_copy_is_refused(cli, kripke):
    assert "has no clue/kripke.lp" in cli("sheet", kripke, "--asp", ".").err
    assert cli("rules", "check", ".").status == cli("rules", "copy", kripke).status == 2
    assert "is a log" in cli("rules", "check", kripke).err


@pytest.mark.slow
@pytest.mark.parametrize("path", [ASP, *sorted(EXAMPLES.glob("*.lp"))], ids=lambda path: path.name)
def test_nothing_shipped_raises_an_alarm(cli, path):
    assert cli("rules", "check", path, "--json").json["faults"] == []


@pytest.mark.slow
def test_no_shipped_file_raises_an_alarm_when_named_alone(cli):
    alarms = {path: cli("rules", "check", path, "--json").json["faults"] for path in ASP.rglob("*.lp")}
    assert len(alarms) > 30
    assert {path: faults for path, faults in alarms.items() if faults} == {}


@pytest.mark.parametrize(
    ("rules", "game"),
    [
        (":- holds(envelope, rope), holds(zed, plum).", "clue"),
        (":- holds(envelope, horseshoe).", "master-detective"),
        (":- player(P), not hand_size(P, 6).", "clue"),
        (":- holds(anna, rope).", "clue"),
        ("may_pass(P, Cards) :- player(P), put_to(P, Cards).", "clue"),
        ("#defined strict/0. :- strict.", "clue"),
        (":- holds(S, comet), adjacent(S, T), holds(T, comet).", "planet-x"),
        ("comet_sector(1; 4).", "planet-x"),
        (":- holds(center_1, seer).", "werewolf"),
    ],
)
def test_a_house_rule_is_tried_in_the_game_that_it_speaks_of(cli, write, rules, game):
    run = cli("rules", "check", write("house.lp", rules), "--json")
    assert (run.status, run.json["faults"]) == (0, [])
    assert run.json["checked_as"][0].startswith(f"a house rule for {game} ")


def test_a_house_rule_may_be_for_a_game_beside_it(cli, write):
    write("coin.lp", COIN + "bent.")
    found = cli("rules", "check", write("house.lp", ":- bent, holds(coin, heads)."), "--json").json
    assert found["ok"]
    assert "coin.lp" in found["checked_as"][0]


@pytest.mark.parametrize(
    ("rules", "severity", "place", "cause"),
    [
        (":- player(P), cards(P, weapon).", "error", (1, 15), "cards/2 is used but never defined"),
        (":- player(P), cards(P, weapon).", "error", (1, 15), "the nearest is card/2"),
        (":- holds(rope).", "error", (1, 4), "the nearest is holds/2"),
        (COIN + "secret(X) :- hold(coin, X).", "error", (3, 14), "the nearest is holds/2"),
        ("\n:- holds(envelope, C), card(C, weapon).", "error", (2, 1), "admit no world"),
        (COIN + ":- holds(coin, heads).\n:- cell(a, _).\n:- holds(coin, tails).", "error", (5, 1), "house.lp, line 3,"),
        ("cell(1..3, a). { holds(1..3, a) } = 5.", "error", (None, None), "admit no world"),
        (COIN + "holds(heads, coin) :- holds(coin, heads).", "error", (3, 1), "the place comes first"),
        ("holds(attic, rope).", "error", (1, 1), "holds(attic,rope) can be true but is not a cell"),
        ("{ holds(1..3, a) }.", "error", (None, None), "must define cell"),
        (":- holds(envelope, knife).", "error", (1, 20), "the rules know knife as dagger"),
        (":- holds(envelope, C), card(C, wepon).", "error", (1, 32), "the nearest is weapon"),
        (":- holds(envelope, banana).", "warning", (1, 20), "holds/2 never has banana there"),
        (COIN + ":- holds(coin, haeds).", "warning", (3, 16), "the nearest is heads"),
        ("passed(1, P) :- holds(P, rope), player(P).", "warning", (1, 1), "passed/2 is a helper of asp/clue/"),
        (":- holds(Ann, rope), holds(envelope, plum).", "warning", (1, 1), "capitals make Ann a variable"),
        ("forbiden(M) :- proposed(M).", "error", (1, 1), "the nearest is forbidden/1"),
        ("weight(x, 2) :- holds(ann, rope).", "error", (1, 1), "the nearest is weight/3"),
        (":- holds(ann, C), C + 1 > 2.", "warning", (1, 19), "undefined for some values"),
        (":~ holds(ann, C). [1, C]", "warning", (1, 1), "no effect"),
        (COIN + "move(look). answer(look, yes) :- holds(coin, heads).", "warning", (3, 1), "in some worlds"),
    ],
)
def test_each_kind_of_fault_is_found(cli, write, rules, severity, place, cause):
    run = cli("rules", "check", write("house.lp", rules), "--json")
    first = run.json["faults"][0]
    assert (first["severity"], first["file"], first["line"], first["column"]) == (severity, "house.lp", *place)
    assert cause in first["cause"]
    assert run.status == (2 if severity == "error" else 0)


def test_a_holds_atom_that_no_world_has_is_no_fault(cli, write):
    rules = COIN + "{ holds(coin, edge) }. :- holds(coin, edge)."
    assert cli("rules", "check", write("own.lp", rules)).status == 0


def test_all_faults_are_shown_under_their_lines_as_plain_text(cli, write):
    run = cli("rules", "check", write("house.lp", 'p("\x1b[31m[bold]", X).\n\tq(Y).'))
    assert '    p("\\x1b[31m[bold]", X).\n' + " " * 24 + "^\n" in run.err
    assert "house.lp, line 2, column 4: error: unsafe variable Y" in run.err
    assert run.out == "house.lp: 2 errors.\n"


def test_a_fault_in_a_copy_is_found_from_the_file_or_the_folder(cli, write, monkeypatch):
    cli("rules", "copy", "mine")
    line = edit("mine/planet_x/objects.lp", "not comet_sector(", "not comet_sectors(")
    (found,) = cli("rules", "check", "mine/planet_x/objects.lp", "--json").json["faults"]
    assert (found["line"], found["cause"].endswith("comet_sector/1")) == (line, True)
    assert cli("rules", "check", "mine", write("a.log", "game: planet-x"), "--json").json["faults"] == [found]
    monkeypatch.chdir("mine/planet_x")
    assert cli("rules", "check", "objects.lp", "--json").json["faults"][0]["cause"] == found["cause"]


@pytest.mark.slow
def test_with_a_log_its_players_are_known_and_a_clash_is_laid_to_the_rule(cli, write):
    log = EXAMPLES / "clue.log"
    assert "never has zed" in cli("rules", "check", write("a.lp", ":- holds(zed, rope)."), log).err
    house = write("b.lp", ":- holds(cat, scarlett).")
    for run in (cli("rules", "check", house, log), cli("sheet", log, "--rules", house)):
        assert run.status == 1
        assert "b.lp, line 1" in run.out


def test_a_games_fault_is_found_even_when_it_keeps_the_log_from_being_read(cli, write):
    write("own.lp", "peg(1). cell(P, a) :- pegs(P). { holds(P, a) } :- peg(P).")
    assert "the nearest is peg/1" in cli("rules", "check", "own.lp", write("own.log", "game: own.lp")).err


def test_an_edit_in_the_checkouts_own_asp_is_checked(cli, tmp_path, monkeypatch):
    asp = shutil.copytree(ROOT / "asp", tmp_path / "checkout" / "asp")
    monkeypatch.setattr("pyreason.engine.rules.files.shipped", lambda _: asp)
    text = (asp / "clue/deal.lp").read_text("utf-8")
    (asp / "clue/deal.lp").write_text(text + ":- holds(envelope, C), card(C, wepon).", "utf-8")
    faults = cli("rules", "check", asp / "clue/deal.lp", "--json").json["faults"]
    assert {(fault["line"], "wepon" in fault["cause"]) for fault in faults} == {(text.count("\n") + 1, True)}


PICK = "cell(1..2, a). { pick(X) : cell(X, _) } = 1. :- pick(X), banned(X). banned(3). #show pick/1."


def test_a_plain_program_is_not_checked_as_a_game(cli, write):
    program = write("pick.lp", PICK)
    assert cli("rules", "check", program, "--json").json["checked_as"] == ["a plain program"]
    clashing = write("pick.log", "game: pick.lp\nfact: banned(1)\ngiven: pick(1)")
    found = cli("rules", "check", program, clashing, "--json").json
    assert (found["faults"], found["conflict"]["conflict"]) == ([], [3])


@pytest.mark.parametrize(("fact", "predicate"), [("baned(1)", "baned/1"), ("banned(1, 2)", "banned/2")])
def test_a_fact_that_just_misses_is_a_warning(cli, write, fact, predicate):
    log = write("pick.log", f"game: pick.lp\nfact: remark(1)\nfact: {fact}")
    faults = cli("rules", "check", write("pick.lp", PICK), log, "--json").json["faults"]
    assert [(fault["line"], fault["cause"]) for fault in faults] == [
        (3, f"nothing reads {predicate}; the nearest is banned/1")
    ]


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (":- holds(revolver, envelope).", "the place comes first"),
        (":- player(P), holds(rope, P), holds(P, pipe).", "the place comes first"),
        ("move(peek(C)) :- card(C, weapon).", "gets no answer"),
        ("prefer(suggest(Cards), 1) :- legal(suggest(Cards)).", "no move has the form suggest/1"),
        ("prefer(suggest(Me, Cards), 1) :- legal(sugest(Me, Cards)).", "the nearest is suggest"),
        ("prefer(M, 1) :- legal(M), possible(envelop, rope).", "the nearest is envelope"),
        ("prefers(M, 1) :- legal(M).", "a strategy derives prefer(Move, Weight)"),
        ("prefer(M) :- legal(M).", "a strategy derives prefer(Move, Weight)"),
    ],
)
def test_a_slip_that_leaves_a_rule_idle_is_told(cli, write, rules, cause):
    (fault,) = cli("rules", "check", write("mine.lp", rules), "--json").json["faults"]
    assert cause in fault["cause"]


def test_a_player_may_have_the_name_of_a_card(cli, write):
    assert cli("rules", "check", write("mine.lp", ":- holds(scarlett, rope)."), "--json").json["faults"] == []
