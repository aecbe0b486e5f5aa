import bz2
import gzip
import lzma
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pysat.formula import CNF
from pysat.solvers import Minisat22

from pyreason.crosscheck.cnf import SatSolver, backbone
from pyreason.crosscheck.dimacs_check import check_dimacs, read_map
from pyreason.crosscheck.dimacs_reader import read_dimacs
from pyreason.crosscheck.encoding import encode, export_dimacs
from pyreason.crosscheck.findings import Findings
from pyreason.engine.solving.solver import CnfSolver
from pyreason.errors import LogError
from pyreason.games.reading import read_log
from tests.crosscheck.proofs import fits
from tests.support import CASES, EXAMPLES, needs_cases

LOG = (EXAMPLES / "kripke-clue.log").read_text("utf-8")
SMALL = "c sat\nc backbone 1\nc backbone -2\np cnf 4 3\n1 0\n-1 -2 0\n2 3 4 0\n"


def check(text, log=None):
    check_dimacs([read_dimacs(text, "a.cnf")], findings := Findings("the file"), log and read_log(log), None)
    return findings.to_dict()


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
        ("c unsat\np cnf 3 1\nc 100%\n0", []),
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
        SMALL.replace(
            "c backbone 1\n",
            "c backbone 1\nc backbone 1\nc made by a SAT solver, from sat/uf20-sat.cnf\nc mixed sat? no\n",
        ),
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
        ("2 3 4 0\n", "", 4, "gives 3 clauses, but the file has 2"),
        ("4 0\n", "4", 7, "closing 0"),
        ("4 0\n", "4 0\n1 0\n", 4, "gives 3 clauses, but the file has 4"),
        ("4 0\n", "4 0\n%\n0\n-1 0", 4, "gives 3 clauses, but the file has 4"),
        ("3 4", "3 5", 7, "variable 5 is beyond"),
        ("3 4", "3 x", 7, 'found "x"'),
        ("backbone 1", "backbone 9", 2, "variable 9 is beyond"),
        ("backbone 1", "backbone 1x", 2, 'found "1x"'),
        ("backbone 1", "backbone", 2, "expected a literal"),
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


def test_a_file_that_claims_nothing_is_solved_but_not_agreed_with(cli):
    run = cli("crosscheck", "--dimacs", "-", stdin="p cnf 1 2\n1 0\n-1 0\n")
    assert (run.status, "are unsatisfiable" in run.out, "Agree" in run.out) == (0, True, False)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("s SATISFIABLE", "s UNSATISFIABLE"),
        ("SAT", "UNSAT"),
        ("SAT\n1 -2 3 -4 0", "SAT\n1 -2 -3 -4 0"),
        ("SAT\r1 -2\r3 -4 0\r%\r0\r", "SAT\r1 -2\r-3 -4 0\r%\r0\r"),
        ("sat\n1 -2\n3 -4", "sat\n1 2\n3 4"),
        ("c Expected result: SAT", "c Expected result: UNSAT"),
        ("c NOTE: Satisfiable", "c NOTE: Not satisfiable"),
        ("c satisfiable = true", "c satisfiable: no"),
        ("c This formula is satisfiable.", "c status=unsat"),
        ("v 1 -2\nv 3 -4 0\nv 1 -2 -3 4 0", "v 1 -2 3 4 0\nv 1 -2\nv -3 -4 0"),
        ("c model: 1 3", "c model: 1"),
        ("v 1 -2 3 0", "v 1 -2 3 4 -4 0"),
        ("b 1\nb -2\nb 0", "b 0"),
        ("c Backbones: 1, -2", "c Backbone literals = 1, -2, 3"),
        ("%\n0\nc backbone 1 -2", "%\n0\nc backbone 1 -2 4"),
        ("% sat", "% unsat"),
    ],
)
def test_a_claim_is_read_in_any_spelling(right, wrong):
    clauses = SMALL[SMALL.index("p cnf") :]
    assert (check(clauses + right)["agree"], check(clauses + right)["checked"] > 0) == (True, True)
    assert not check(clauses + wrong)["agree"]


@pytest.mark.parametrize(
    "line",
    [
        *("c a remark, c unsat", "c found to be UNSAT in 2 s", "c backbone size: 2", "c 3 solutions", "c models: 3"),
        *("c forced: 1 -2", "c result: 20", "c s exact arb int 3", "s OPTIMUM FOUND", "v 1 0 2", "v 9"),
    ],
)
def test_what_looks_like_a_claim_and_cannot_be_checked_is_refused(line):
    with pytest.raises(LogError) as refusal:
        check(SMALL + line)
    assert refusal.value.line == 8 + line.count("\n")


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_a_packed_file_is_unpacked_within_the_limit(cli, monkeypatch, pack):
    packed = pack((SMALL + "\n" * 1000).encode())
    assert cli("crosscheck", "--dimacs", "-", "--json", stdin=packed).json == check(SMALL)
    assert "cannot be unpacked" in cli("crosscheck", "--dimacs", "-", stdin=packed[:-9]).err
    monkeypatch.setattr("pyreason.crosscheck.dimacs_reader.MAX_BYTES", 500)
    assert cli("crosscheck", "--dimacs", "-", stdin=packed).status == 3


def test_several_files_and_folders_are_checked_together(cli, write):
    Path(write("a.cnf", SMALL)).with_name("more").mkdir()
    for name, text in {"b.cnf": "p cnf 1 1\n1 0\n", "b.cnf.out": "SAT\n-1 0\n", "notes.txt": "no CNF"}.items():
        write(f"more/{name}", text)
    run = cli("crosscheck", "--dimacs", "a.cnf", "more", "--json")
    assert (run.status, run.json["checked"]) == (1, 4)
    assert [(each["file"], each["line"]) for each in run.json["differences"]] == [(str(Path("more/b.cnf")), 2)]
    assert cli("crosscheck", "--dimacs", "more/b.cnf", write("b.txt", "SAT\n1 0\n")).status == 0
    printed = "c found 'p cnf 1 1' header\nc 1 model\ns SATISFIABLE\nb -1\n"
    assert "Line 4, unsound" in cli("crosscheck", "--dimacs", "more/b.cnf", write("b.txt", printed)).out
    assert cli("crosscheck", "--dimacs", "a.cnf", "--junit", "a.cnf").status == 2
    assert Path("a.cnf").read_text() == SMALL


def test_the_log_may_come_after_the_file(cli, write):
    run = cli("crosscheck", "--dimacs", write("a.cnf", export_dimacs(read_log(LOG))), write("game.txt", LOG))
    assert (run.status, "give 44 of the 44 cells" in run.out) == (0, True)


def renumbered(log):
    """Its clauses with the variables in reverse, and the variable of each cell."""
    formula = encode(read_log(log))
    last = formula.variables + 1
    clauses = [
        " ".join(str(last - each if each > 0 else -last - each) for each in clause) for clause in formula.clauses
    ]
    return "".join([f"p cnf {last} {len(clauses)}\n", *(f"{clause} 0\n" for clause in clauses)]), {
        last - variable: cell for cell, variable in formula.cells.items()
    }


@pytest.mark.parametrize("form", ["c cell {} {}: {}", "c {} = holds({},{})", "{},{},{}"])
def test_another_numbering_is_compared_through_its_map(cli, kripke, write, form):
    cnf, cells = renumbered(Path(kripke).read_text())
    names = "".join(form.format(variable, *cell) + "\n" for variable, cell in cells.items())
    given = [] if form[0] == "c" else ["--map", write("map.csv", f"variable,place,item\n{names}")]
    file = write("a.cnf", cnf if given else names + cnf)
    assert cli("crosscheck", kripke, "--dimacs", file, *given, "--json").json["checked"] == 44
    write(kripke, Path(kripke).read_text() + "Bob suggests Plum, Pipe: Cat shows")
    assert [
        each["kind"] for each in cli("crosscheck", kripke, "--dimacs", file, *given, "--json").json["differences"]
    ] == ["missed"]


@pytest.mark.parametrize("log", [LOG, "game: kripke-clue\nplayers: Ann, Bob, Cat"], ids=["player", "spectator"])
def test_another_numbering_without_a_map_is_not_called_unsound(log):
    with pytest.raises(LogError, match="numbering of the cells does not match"):
        check(renumbered(log)[0], log)


def test_our_numbering_needs_no_map():
    bare = re.sub("(?m)^c .*", "", export_dimacs(read_log(LOG + "Bob has Axe")))
    assert check(bare, LOG + "Bob has Axe")["agree"]
    assert {each["kind"] for each in check(bare, LOG)["differences"]} == {"unsound"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 Ann: Plum\n2 Ann: Plumb", "line 2: "),
        ("1 Ann: Plum\n1 Ann: Rope", "named before"),
        ("99 Ann: Plum", "not among the 4"),
        ('{"1": ["Ann", "Plum"], "2": 3}', "with one cell"),
        ("variable, cell", "names no variable"),
        ("n/a,Ann,Plum\n2,Ann,Rope", "line 1: "),
    ],
)
def test_a_faulty_map_is_refused(cli, kripke, write, text, cause):
    run = cli("crosscheck", kripke, "--dimacs", write("a.cnf", SMALL), "--map", write("map.txt", text))
    assert (run.status, cause in run.err, "map.txt" in run.err) == (2, True, True)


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


@settings(max_examples=100)
@given(st.lists(st.sampled_from([*'123 \n,:{}[]"', "Ann", "Plum", "Rope", "cell", "\0"]), max_size=14).map("".join))
def test_any_map_is_read_or_refused_by_line(text):
    cells, refusal = [("Ann", "Plum"), ("Ann", "Rope")], None
    try:
        numbering = read_map(cells, read_dimacs(SMALL, ""), (text, "map.txt"))
    except LogError as error:
        refusal = error
    assert refusal.line if refusal else all(item in text for _, item in numbering.values())


LITERALS = st.integers(-6, 6).filter(bool)


@settings(max_examples=60)
@given(st.lists(st.lists(LITERALS, max_size=3), max_size=12))
def test_both_solvers_find_the_backbone_of_any_cnf(clauses):
    worlds = [
        {variable if bits >> variable & 1 else -variable for variable in range(1, 7)} for bits in range(0, 128, 2)
    ]
    solutions = [world for world in worlds if all(world.intersection(clause) for clause in clauses)]
    forced = set.intersection(*solutions) if solutions else None
    assert CnfSolver(clauses, range(1, 7)).backbone() == forced == backbone(SatSolver(clauses).solve, range(1, 7))


@pytest.mark.slow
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
    assert refusal is None or refusal.line
