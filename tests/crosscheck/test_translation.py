"""Ground programs as CNF, against plain clingo; and DRAT proofs, against the tests' own checker."""

from pathlib import Path
from random import Random

import clingo
import pytest

from benchmarks.measure import program_of
from pyreason.crosscheck.judge import TRANSLATED
from pyreason.crosscheck.translation import Translation, UntranslatableError
from tests.crosscheck.proofs import clauses_in, refutes
from tests.support import EXAMPLES, ROOT

ATOMS = "abcde"
REACH = """
cell(X, Y) :- X = 1..3, Y = 1..3, X != Y.
{ holds(X, Y) } :- cell(X, Y).
reached(1). reached(Y) :- reached(X), holds(X, Y).
:- X = 1..3, not reached(X).
:- holds(1, 3).
"""


def random_program(chance):
    def some(most, form):
        return [form() for _ in range(chance.randint(1, most))]

    def literal():
        return chance.choice(["", "", "", "not ", "not not "]) + chance.choice(ATOMS)

    def total():
        terms = some(4, lambda: f"{chance.randint(-2, 4)},{chance.randrange(99)}: {literal()}")
        return f"#sum {{ {'; '.join(terms)} }} {chance.choice(['>=', '>=', '<=', '=', '!='])} {chance.randint(0, 4)}"

    def rule():
        heads = "; ".join(some(3, lambda: chance.choice(ATOMS)))
        head = chance.choice([heads, f"{{ {heads} }}", f"1 {{ {heads} }} 2", "", *chance.sample(ATOMS, 4)])
        return f"{head} :- {', '.join(some(2, lambda: total() if chance.random() < 0.25 else literal()))}."

    external = f"#external {chance.choice(ATOMS)}. [{chance.choice(['free', 'true', 'false'])}]"
    return "\n".join([f"{{ {chance.choice(ATOMS)} }}.", *some(7, rule), external * (chance.random() < 0.1)])


def answer_sets(text):
    control = clingo.Control(["0", "--warn=none", "--eq=0"])
    control.add(text)
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        return {frozenset(map(str, model.symbols(atoms=True))) for model in models}


def solutions(text):
    program = program_of(text)
    formula = Translation(program.rules, {(atom, ""): program.literal(atom) for atom in ATOMS})
    solver, found = formula.solver, set()
    for bits in range(2 ** len(ATOMS)):
        if solver.solve([each if bits >> each - 1 & 1 else -each for each in formula.cells.values()]):
            found.add(frozenset(atom for at, atom in enumerate(ATOMS) if bits >> at & 1))
    return found


@pytest.mark.parametrize("seeds", [range(200), pytest.param(range(200, 5000), marks=pytest.mark.slow)], ids=len)
def test_the_solutions_are_the_answer_sets(seeds):
    translated = 0
    for text in (random_program(Random(seed)) for seed in seeds):
        try:
            found = solutions(text)
        except UntranslatableError:
            continue
        translated += 1
        assert found == answer_sets(text), text
    assert translated > 0.7 * len(seeds)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{ c }. a :- b. b :- a. a :- c.", ["", "abc"]),
        ("{ e }. a :- 2 { b; c; e }. b :- a. c :- a. c :- e.", ["", "abce"]),
        ("{ c }. a; a; b :- c.", ["", "ac", "bc"]),
        ("a; b. a :- c. c :- a.", ["ac", "b"]),
    ],
)
def test_loops_and_disjunctions(text, expected):
    assert solutions(text) == set(map(frozenset, expected))


@pytest.mark.parametrize(
    ("rule", "cause"),
    [("a; b. a :- b. b :- a.", "a disjunction whose heads depend"), ("#edge (X, Y) : holds(X, Y).", "#edge")],
)
def test_what_cannot_be_translated_is_refused(cli, write, rule, cause):
    write("reach.lp", REACH + rule)
    run = cli("crosscheck", write("game.log", "game: reach.lp"))
    assert (run.status, cause in run.err) == (2, True)


@pytest.mark.parametrize(
    "log", [EXAMPLES / "werewolf.log", pytest.param(ROOT / "asp/examples/cave.log", marks=pytest.mark.slow)]
)
def test_a_game_without_a_cnf_is_translated_and_told_so(cli, log):
    found = cli("crosscheck", log, "--json").json
    assert (found["agree"], found["checked"] > 0, found["scope"]) == (True, True, [TRANSLATED])


def test_a_condition_is_not_lost_to_the_independent_cnf(cli, kripke):
    found = cli("crosscheck", "-", "--json", stdin=f"{Path(kripke).read_text()}given: holds(bob, plum)").json
    assert (found["agree"], found["scope"]) == (True, [TRANSLATED])


def test_a_contradiction_has_a_proof(cli, write):
    entries = "\n".join(f"{player} lacks 4-10" for player in "ABCD")
    log = write("game.log", f"game: generalized-clue\nplayers: A, B, C, D, E\nhands: 1\nhidden: 5\n{entries}")
    assert cli("crosscheck", log, "--proof", "proofs").status == 1
    clauses, proof = clauses_in("proofs/contradiction.cnf"), Path("proofs/contradiction.drat").read_text()
    assert refutes(proof, clauses)
    assert not refutes("0", clauses)
    assert not refutes(proof, clauses[:-28])  # without the entries


def test_each_proved_cell_has_a_proof(cli, write):
    write("reach.lp", REACH)
    assert cli("crosscheck", write("game.log", "game: reach.lp"), "--proof", "proofs").status == 0
    proofs = sorted(Path("proofs").glob("*.drat"))
    assert [path.stem for path in proofs] == ["1-1-2-yes", "2-1-3-no", "4-2-3-yes"]
    assert all(refutes(path.read_text(), clauses_in(path.with_suffix(".cnf"))) for path in proofs)


def test_each_random_position_gets_a_folder_of_proofs(cli, tmp_path):
    options = ("--game", "kripke-clue", "--positions", "contradiction", "--proof", tmp_path)
    assert cli("crosscheck", "--random", 1, *options).status == 0
    proof = tmp_path / "position-1-1" / "contradiction.drat"
    assert refutes(proof.read_text(), clauses_in(proof.with_suffix(".cnf")))


def test_a_game_whose_state_changes_is_translated(cli, write):
    rules = """
    cell(ball, 1..4).  1 { at_start(at(1..4)) } 1.  holds(ball, Cup) :- true_now(at(Cup)).
    move(shift; look(1..4)).
    answer(look(Cup), yes) :- asked(look(Cup)), true_now(at(Cup)).
    answer(look(Cup), no) :- asked(look(Cup)), not true_now(at(Cup)).
    becomes_false(at(Cup)) :- happened(shift, _), true_now(at(Cup)).
    becomes_true(at(Cup \\ 4 + 1)) :- happened(shift, _), true_now(at(Cup)).
    """
    write("cups.lp", rules)
    log = write("game.log", "game: cups.lp\nlook(1): no\nshift\nlook(3): no")
    assert cli("crosscheck", log, "--every-turn", "--json").json["agree"]
    assert cli("crosscheck", log, "--proof", "proofs").status == 0
    assert sorted(path.stem for path in Path("proofs").glob("*.drat")) == ["2-ball-2-no", "3-ball-3-no"]
