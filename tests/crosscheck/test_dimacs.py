import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pysat.formula import CNF
from pysat.solvers import Minisat22

from pyreason.crosscheck.backbone import SatSolver
from pyreason.crosscheck.dimacs import export_dimacs, read_dimacs
from pyreason.crosscheck.dimacs_check import check_dimacs
from pyreason.engine.cnf import CnfSolver
from pyreason.errors import LogError
from pyreason.games.reading import read_log
from tests.crosscheck.proofs import fits
from tests.support import CASES, EXAMPLES, needs_cases

LOG = (EXAMPLES / "kripke-clue.log").read_text("utf-8")
SMALL = "c sat\nc backbone 1\nc backbone -2\np cnf 4 3\n1 0\n-1 -2 0\n2 3 4 0\n"


def check(text, log=None):
    return check_dimacs(read_dimacs(text, "a.cnf"), log and read_log(log)).to_dict()


@needs_cases
def test_the_c_solvers_export_is_confirmed(cli):
    run = cli("crosscheck", "--dimacs", CASES / "sat" / "cluedo_export.cnf", "--json")
    assert (run.status, run.json["agree"], run.json["checked"]) == (0, True, 1322)


@needs_cases
def test_the_c_solvers_export_encodes_its_game():
    text = (CASES / "sat" / "cluedo_export.cnf").read_text("utf-8")
    log = "game: ultimate-detective\nplayers: A, B, C, D, E, F\nme: A\nmy cards: Mustard, Candlestick, Kitchen\n"
    assert check(text, log + "A suggests Green, Revolver, Hall: C yes, D yes, E yes")["agree"]


@pytest.mark.parametrize("name", ["ultimate-detective", "planet-x"])
def test_an_export_is_read_by_others_and_checks_out(cli, name):
    path = EXAMPLES / f"{name}.log"
    text = export_dimacs(read_log(path.read_text("utf-8")))
    assert Minisat22(bootstrap_with=CNF(from_string=text)).solve()
    run = cli("crosscheck", path, "--dimacs", "-", "--json", stdin=text)
    assert (run.status, run.json["agree"]) == (0, True)
    assert run.json["checked"] > text.count("c backbone") > 0


def test_a_contradiction_is_exported_as_unsat():
    log = LOG + "Bob has Plum"
    text = export_dimacs(read_log(log))
    assert "c unsat\np cnf" in text
    assert check(text, log)["agree"]
    assert [each["theirs"] for each in check(text, LOG)["differences"]] == ["contradiction"]


def test_a_name_cannot_pass_for_a_claim():
    text = export_dimacs(read_log("game: kripke-clue\nplayers: 1c backbone 2, Zoë\x1b"))
    assert text.isascii()
    assert 2 not in read_dimacs(text, "").backbone


def test_a_false_literal_comes_with_a_solution_that_breaks_it():
    [difference] = check("c backbone 3\n" + SMALL)["differences"]
    assert (difference["kind"], difference["variable"], difference["line"]) == ("unsound", 3, 1)
    assert difference["model"] == [1, -2, -3, 4]


def test_a_missing_and_a_flipped_literal():
    [missing] = check(SMALL.replace("c backbone -2\n", ""))["differences"]
    assert (missing["kind"], missing["variable"], missing["ours"], missing["theirs"]) == ("missed", 2, "no", "open")
    [flipped] = check(SMALL.replace("backbone -2", "backbone 2"))["differences"]
    assert (flipped["kind"], flipped["ours"], flipped["theirs"]) == ("unsound", "no", "yes")


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("c unsat\np cnf 3 1\n0", []),
        ("c sat\np cnf 3 0", []),
        ("c sat\np cnf 999999999 1\n999999999 0", []),
        ("c unsat\np cnf 1 1\n1 0", ["unsound"]),
        ("c sat\np cnf 1 2\n1 0 -1 0", ["missed"]),
        ("c backbone 1\np cnf 1 2\n1 0 -1 0", ["missed"]),
        ("c backbone 2\np cnf 2 0", ["unsound"]),
    ],
)
def test_verdicts(text, kinds):
    assert [each["kind"] for each in check(text)["differences"]] == kinds


@pytest.mark.parametrize(
    "text",
    [
        SMALL.replace("\nc", "c").replace("\np", "p"),
        SMALL.replace("c backbone 1\n", "c backbone 1\nc backbone 1\nc a remark, c unsat\n"),
        SMALL.replace("\n", " \r\n\r\n").replace(" 0", "\t0"),
        SMALL.replace("0\n", "0 ").replace("2 3", "2\n3") + "\n%\n0\n",
    ],
)
def test_files_as_they_come(text):
    found = check(text)
    assert (found["agree"], found["checked"]) == (True, 2)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("p cnf 4 3\n", "", 4, "p cnf VARIABLES CLAUSES"),
        ("2 3 4 0\n", "", 6, "ends after 2 of the 3 clauses"),
        ("4 0\n", "4", 7, "closing 0"),
        ("4 0\n", "4 0\n1 0\n", 8, "more clauses than the 3"),
        ("3 4", "3 5", 7, "variable 5 is beyond"),
        ("3 4", "3 x", 7, 'found "x"'),
        ("backbone 1", "backbone 9", 2, "variable 9 is beyond"),
        ("backbone 1", "backbone 1x", 2, 'found "1x"'),
        ("backbone 1", "backbone", 2, "needs a literal"),
        ("c backbone 1", "c unsat", 2, "opposite of the one on line 1"),
        ("4 0\n", "4 0\np cnf 1 1\n", 8, 'second "p" line'),
        ("4 0\n", "4 0\nc unsat\np cnf 1 1\n0\n", 9, 'second "p" line'),
        ("4 0\n", "4 0\n%\n0\nc unsat\np cnf 1 1\n0\n", 11, 'second "p" line'),
    ],
)
def test_a_malformed_file_gets_its_line_and_cause(cli, old, new, line, cause):
    run = cli("crosscheck", "--dimacs", "-", stdin=SMALL.replace(old, new))
    assert run.status == 2
    assert f"line {line}: " in run.err
    assert cause in run.err


def test_a_file_that_claims_nothing_is_not_agreed(cli):
    run = cli("crosscheck", "--dimacs", "-", stdin="p cnf 1 1\n1 0\n")
    assert run.status == 2
    assert "nothing to check" in run.err


def test_another_games_file_differs_in_its_cells():
    found = check(export_dimacs(read_log(LOG + "Bob has Axe")), LOG)["differences"]
    assert {"place": "Bob", "item": "Axe", "ours": "open", "theirs": "yes"}.items() <= next(
        each for each in found if (each["place"], each["item"]) == ("Bob", "Axe")
    ).items()


def test_a_lost_or_added_clause_is_caught_though_no_cell_changes():
    header = "game: kripke-clue\nplayers: Ann, Bob, Cat\n"
    longer = header + "Ann suggests Plum, Rope: Bob shows"
    [lost] = check(export_dimacs(read_log(header)), longer)["differences"]
    assert (lost["kind"], lost["lines"]) == ("missed", [3])
    assert not {"Plum", "Rope"} & set(lost["their_deal"]["Bob"])
    [added] = check(export_dimacs(read_log(longer)), header)["differences"]
    assert added["kind"] == "unsound"
    assert fits(read_log(header), added["deal"])
    assert not fits(read_log(longer), added["deal"])


LITERALS = st.integers(-6, 6).filter(bool)


@settings(max_examples=60)
@given(st.lists(st.lists(LITERALS, max_size=3), max_size=12))
def test_both_solvers_find_the_backbone_of_any_cnf(clauses):
    worlds = [
        {variable if bits >> variable & 1 else -variable for variable in range(1, 7)} for bits in range(0, 128, 2)
    ]
    solutions = [world for world in worlds if all(world.intersection(clause) for clause in clauses)]
    backbone = set.intersection(*solutions) if solutions else None
    assert CnfSolver(clauses, range(1, 7)).backbone() == backbone
    solver = SatSolver(clauses)
    assert (solver.model() is None) == (backbone is None)
    if solutions:
        states = dict(solver.states(range(1, 7)))
        assert {each if states[each] == "yes" else -each for each in range(1, 7) if states[each] != "open"} == backbone


@settings(max_examples=150)
@given(st.data())
def test_a_damaged_file_is_checked_or_refused_by_line(data):
    pieces = re.findall(r"\S+|\s", SMALL)
    for _ in range(data.draw(st.integers(1, 3))):
        pieces[data.draw(st.integers(0, len(pieces) - 1))] = data.draw(st.sampled_from(pieces) | st.text(max_size=3))
    try:
        refusal = None
        check("".join(pieces))
    except LogError as error:
        refusal = error
    assert refusal is None or refusal.line or "nothing to check" in refusal.cause
