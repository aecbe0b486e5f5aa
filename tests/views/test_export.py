import csv
import io
import json
import re
import subprocess
import sys

import clingo
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pyreason
from pyreason.analysis.sheet import sheet_of
from pyreason.api import log_from_file
from pyreason.engine.terms import show
from pyreason.games.rule_files import RuleOptions
from pyreason.logs.words import percent
from pyreason.views.export import csv_text
from tests.support import EXAMPLES, ROOT

CLUE, KRIPKE = EXAMPLES / "clue.log", EXAMPLES / "kripke-clue.log"
LOGS = [
    *(EXAMPLES / f"{name}.log" for name in ("clue", "two-player", "ultimate-detective", "generalized-clue")),
    *(EXAMPLES / f"{name}.log" for name in ("kripke-clue", "planet-x", "werewolf")),
    *(ROOT / "asp" / "examples" / f"{name}.log" for name in ("mastermind", "hot_and_cold")),
]
CLASH = KRIPKE.read_text() + "Bob has Axe\nBob lacks Axe\n"
ODD_NAMES = ["<script>alert(1)</script>", "=1+1", "a). b(", "*% x %*"]
ODD = f"game: clue\nplayers: {', '.join(ODD_NAMES)}\nhands: 5, 5, 4, 4\n=1+1 has Rope\n*% x %* has Hall\n"


def solved(program, *options):
    """(the last model, the number of models), from clingo alone. An undefined atom fails."""
    complaints = []
    control = clingo.Control(["0", "--warn=no-global-variable", *options], lambda _, text: complaints.append(text))
    control.add(program)
    control.ground([("base", [])])
    with control.solve(yield_=True) as handle:
        models = [set(map(str, model.symbols(shown=True))) for model in handle]
    assert not complaints
    return models[-1] if models else None, len(models)


@pytest.mark.parametrize("path", LOGS, ids=lambda path: path.stem)
def test_the_program_has_the_consequences_of_the_sheet(cli, path):
    program = cli("export", path, "--to", "lp").out
    cells = sheet_of(log_from_file(str(path), RuleOptions())).cells
    states = {show(("holds", *cell)): mark.state for cell, mark in cells.items()}
    assert solved(program, "--enum-mode=cautious")[0] & states.keys() == {a for a in states if states[a] == "yes"}
    assert solved(program, "--enum-mode=brave")[0] & states.keys() == {a for a in states if states[a] != "no"}


def test_the_program_carries_a_house_rule_and_counts_the_same_worlds(cli, tmp_path):
    rule = tmp_path / "house.lp"
    rule.write_text(":- player(P), not holds(P, C) : card(C, suspect).\n{ idle }.\n% no line break at the end")
    program = cli("export", KRIPKE, "--to", "lp", "--rules", rule).out
    worlds = cli("sheet", KRIPKE, "--json", "--rules", rule).json["worlds"]
    assert solved(program, "--project")[1] == worlds < cli("sheet", KRIPKE, "--json").json["worlds"]
    assert str(tmp_path) not in program


def test_the_program_runs_in_clingos_own_command(cli, tmp_path):
    assert cli("export", KRIPKE, "--to", "LP", "--out", tmp_path / "game.lp").out == ""
    command = [sys.executable, "-m", "clingo", "game.lp", "0", "--project", "--quiet"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert re.search(rf"Models +: {cli('sheet', KRIPKE, '--json').json['worlds']}\n", result.stdout)


@pytest.mark.parametrize(
    "rules",
    [
        "{ h(a,1..3) }. { h(b,1..3) } 1 :- h(a,1). :- not q, not h(b,3)."
        " e :- not not q. p :- q, e. q :- p. q :- h(a,1).",
        "{ a; b; c }. #maximize { 2 : a; 2 : b }. :- a, b. #show a/0. #show b/0.",
        "cell(1..3, x). { holds(1..3, x); other }. :~ holds(1, x). [1] #project other/0.",
    ],
)
def test_the_commands_in_the_program_agree_with_the_sheet(cli, write, rules):
    program, sheet = cli("export", write("a.lp", rules), "--to", "lp").out, cli("sheet", "a.lp", "--json").json
    cautious, brave, count = (re.findall(r"--(?!quiet)\S+", line) for line in program.split("\n")[1:4])
    states = [cell["state"] for cell in sheet["cells"]]
    assert len(solved(program, *cautious)[0]) == states.count("yes")
    assert len(solved(program, *brave)[0]) == len(states) - states.count("no")
    assert solved(program, *count)[1] == sheet["worlds"]


def test_names_stay_text_in_the_program(cli):
    program = cli("export", "-", "--to", "lp", stdin=ODD).out
    assert solved(program, "--enum-mode=cautious")[0] == {'holds("=1+1",rope)', 'holds("*% x %*",hall)'}


def test_csv_has_every_cell_of_the_json(cli):
    rows = list(csv.DictReader(io.StringIO(cli("export", CLUE, "--to", "csv").out)))
    assert [row | {"p": float(row["p"])} for row in rows] == cli("sheet", CLUE, "--json").json["cells"]


def test_a_name_is_no_formula(cli):
    rows = csv.DictReader(io.StringIO(cli("export", "-", "--to", "csv", stdin=ODD).out))
    assert {row["place"] for row in rows} == {*ODD_NAMES, "'=1+1", "envelope"} - {"=1+1"}


@given(st.text() | st.text("=+-@\t\r\n \",'a", max_size=5), st.integers())
def test_any_text_is_one_harmless_field(text, number):
    header, (field, written) = csv.reader(io.StringIO(csv_text([["a", "b"], [text, number]]), newline=""))
    assert not field.lstrip().startswith(("=", "+", "-", "@"))
    assert "\t" not in field
    assert "\r" not in field
    assert (header, written) == (["a", "b"], str(number))


def test_the_page_escapes_names_and_links_to_nothing(cli):
    page = cli("export", "-", "--to", "html", stdin=ODD).out
    assert "<script>alert" not in page
    assert "&lt;script&gt;alert(1)&lt;/script&gt;" in page
    assert not re.search(r'(src|href)="(?!data:)', page)
    spec = json.loads(re.search(r'<script type="application/json">(.*?)</script>', page)[1])
    assert json.dumps(ODD_NAMES[0]) in json.dumps(spec)


def test_dimacs_is_a_cnf(cli):
    assert re.search(r"^p cnf \d+ \d+$", cli("export", CLUE, "--to", "dimacs").out, re.MULTILINE)


@pytest.mark.parametrize("form", ["csv", "html"])
def test_a_contradiction_leaves_the_old_file(cli, tmp_path, form):
    (out := tmp_path / "sheet").write_text("old")
    run = cli("export", "-", "--to", form, "--out", out, stdin=CLASH)
    assert (run.status, run.out, out.read_text()) == (1, "", "old")
    assert "Bob lacks Axe" in run.err


def test_a_contradiction_is_a_program_without_answer_sets(cli):
    assert solved(cli("export", "-", "--to", "lp", stdin=CLASH).out) == (None, 0)


@pytest.mark.parametrize(
    ("out", "cause"),
    [("game.log", "will not replace"), ("house.lp", "will not replace"), (".", "a folder"), ("no/x", "no such")],
)
def test_a_bad_target_is_refused(cli, tmp_path, monkeypatch, out, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.log").write_text(KRIPKE.read_text())
    (tmp_path / "house.lp").write_text("idle.")
    run = cli("export", "game.log", "--to", "lp", "--rules", "house.lp", "--out", out)
    assert run.status == 2
    assert cause in run.err
    assert (tmp_path / "game.log").read_text() == KRIPKE.read_text()


def test_a_sheet_shows_in_jupyter_without_a_network():
    bundle = pyreason.load(CLUE).sheet()._repr_mimebundle_()
    assert '"url"' not in json.dumps(bundle["application/vnd.vegalite.v5+json"])
    picture = bundle["image/svg+xml"]
    assert picture.count(">YES<") == sum(
        cell["state"] == "yes" for cell in pyreason.load(CLUE).sheet().to_dict()["cells"]
    )
    assert picture.index(">Mustard<") < picture.index(">Candlestick<") < picture.index(">Kitchen<")


@pytest.mark.parametrize(
    ("p", "decimals", "text"),
    [(0.625 + 1e-15, 0, "62%"), (0.625 - 1e-15, 0, "62%"), (1e-12, 0, "<1%"), (0.99, 0, "99%"), (0.9995, 1, ">99.9%")],
)
def test_open_odds_in_words(p, decimals, text):
    assert percent(p, decimals) == text
