"""The quick differential run, the programs that once failed it, and what happens when a counter is wrong."""

from collections import Counter

import pytest

import pyreason
from benchmarks.measure import program_of
from pyreason.engine import circuit
from pyreason.engine.circuit import Construct
from pyreason.engine.reasoning import BACKENDS, BY_CLINGO, DIAGRAM, SAMPLING, Problem, first_to_count, reason
from pyreason.engine.solving.solver import Solver
from pyreason.engine.worlds import unpack
from tests.engine.differential.checks import (
    STATEMENTS,
    clue,
    conditions,
    counting,
    fault_of,
    plain,
    questions,
    run,
    sampling,
    werewolf,
)
from tests.support import EXAMPLES

QUICK = range(300)
ONCE_WRONG = [
    ["holds(a,I); holds(a,J) :- cell(a,I), cell(a,J)."],
    ["{ holds(a,1..2) }.", "#external p. [true]", "p :- holds(a,2).", ":- p, holds(a,1)."],
    ["{ holds(a,1..2) }.", ":- #sum { 2000000000,I : holds(a,I); 7,x : not holds(a,1) } < 2100000000."],
    ["holds(P,I) : cell(P,I) :- cell(P,_).", "{ holds(a,3); r; e(2) : holds(b,1) } = 1 :- holds(a,1)."],
    ["{ holds(P,I) } :- cell(P,I).", "q :- holds(a,Y); holds(b,Y); entered."],
    [
        "{ pick(P,1..4) } = 1 :- cell(P,_). holds(P,I) :- pick(P,I), I < 4. holds(P,1) :- pick(P,4).",
        "holds(b,2) :- not not #sum { -2,i : -p; -1,k : not e(1); -2,g : not not p } <= 1.",
        "e(1..2) :- holds(a,Y); holds(b,Y).",
    ],
    [
        "{ holds(a,1) }. r :- r; q. #external e(2). [free]",
        "q :- #sum { 2,k : e(2), not not e(2); -1,h : not r; -2,g : holds(a,1) } != 1.",
    ],
    [
        "{ holds(a,1..2) }. e(2) :- holds(a,2), not e(1). e(1) :- r, -p.",
        "r; e(2) : holds(a,1); e(2) : e(2) :- e(X), X > 0, entered.",
    ],
]


def test_every_exact_backend_agrees_with_clingo_on_every_construct():
    reached = Counter()
    assert list(run(counting, QUICK, reached)) == []
    assert {*Construct, *STATEMENTS} - reached.keys() <= {Construct.UNKNOWN, Construct.LARGE_SUM}
    assert {backend.name for backend in BACKENDS} - reached.keys() == {SAMPLING.name}


@pytest.mark.parametrize(
    ("check", "seeds", "expected"),
    [
        (questions, range(12), {"why yes", "why no", "why open", "advice"}),
        (conditions, range(12), {"ask and worlds"}),
        (plain, range(36), {"plain programs", "optimal answer sets"}),
        (clue, range(8), {"kripke-clue"}),
        (werewolf, range(3), {"werewolf"}),
    ],
)
def test_questions_and_house_rules_agree_with_clingo(check, seeds, expected):
    reached = Counter()
    assert list(run(check, seeds, reached)) == []
    assert expected <= reached.keys()


def test_the_sampler_agrees_with_clingo():
    reached = Counter()
    assert (
        fault_of(
            sampling, 0, ["{ holds(a,1..2) }.", "weight(x,1,2) :- holds(a,1). :- holds(a,1), not holds(a,2)."], reached
        )
        is None
    )
    assert reached.keys() == {SAMPLING.name}


@pytest.mark.parametrize("statements", ONCE_WRONG)
def test_what_once_differed(statements):
    assert [fault_of(counting, turn, statements, set()) for turn in range(3)] == [None] * 3


def test_an_atom_on_a_loop_does_not_support_itself():
    rules = """{ holds(a,1..3) }. { holds(b,1..3) } 1 :- holds(a,1). :- not q, not holds(b,3).
        e :- not not q. p :- q, e. q :- p. q :- holds(a,1)."""
    assert reason(program_of(rules)).worlds == 4 * 4  # holds(a,1), any of two more, and one of b's or none


def test_what_once_differed_for_the_solvers_last_atom():
    program = program_of("{ holds(a,1..2) }. :- not holds(a,2).")
    one, two = program.world_atoms.values()
    assert Solver(program, [one, two, -one, -two]).possible() == {one, two, -one}


@pytest.mark.parametrize("statement", ["#edge (1,2) : holds(a,1). #edge (2,1) : holds(a,2).", "-holds(a,1)."])
def test_what_once_differed_in_a_plain_program(statement):
    assert fault_of(plain, 0, ["{ holds(a,1..2) }.", statement], set()) is None


def test_a_disjunction_that_forbids_nothing_leaves_every_deal():
    rule = "suspected(P); suspected(Q) :- holds(P, rope), holds(Q, pipe)."
    found = pyreason.load(EXAMPLES / "clue.log", program=rule).sheet().to_dict()
    assert (found["worlds"], found["states_by"], "counter_overruled" in found) == (1428, "clingo", False)


def test_a_sum_past_clingos_numbers_is_a_message(cli, write, kripke):
    with pytest.raises(pyreason.LogError):  # nor does a counter answer in clingo's place
        reason(program_of(" ".join(ONCE_WRONG[2])))
    run = cli(
        "sheet",
        kripke,
        "--rules",
        write("a.lp", ":- #sum { 2000000000,C : holds(bob,C); 7 : holds(cat,plum) } < 2100000000."),
    )
    assert (run.status, "must add up to less than 2,147,483,648" in run.err) == (2, True)


@pytest.mark.parametrize("misread", [1, 2, 3], ids=["a false proof", "a false clash", "a missed proof"])
def test_clingo_overrules_a_counter_that_is_wrong(cli, write, monkeypatch, misread):
    monkeypatch.setattr("pyreason.engine.reasoning._FEW_WORLDS", 1)  # or clingo would list them

    def build_wrongly(*parts):
        built = circuit.build_circuit(*parts)
        if built.variables:
            first = min(built.variables)
            built.required = {1: [*built.required, first], 2: [first, -first], 3: []}[misread]
        return built

    monkeypatch.setattr("pyreason.engine.ground.program.build_circuit", build_wrongly)
    write("game.lp", "cell(a,1..3). { holds(a,1..3) }. :- holds(a,3). :- holds(a,1), holds(a,2).")
    log = write("game.log", "game: game.lp")
    found = cli("sheet", log, "--json").json
    assert (found["worlds"], found["counter_overruled"]) == (3, True)
    assert [cell["p"] for cell in found["cells"]] == pytest.approx([1 / 3, 1 / 3, 0])
    assert "differed from clingo" in " ".join(cli("sheet", log).out.split())


def test_counts_settle_what_clingo_cannot_within_its_budget(write):
    pigeons = "{ holds(P,1..11) } = 1 :- P = 1..10. :- H = 1..11, 2 { holds(1..10,H) }. cell(1..10,1..11)."
    write("game.lp", f"{pigeons} {{ holds(x,1) }}. cell(x,1). :- holds(x,1), holds(_,(10;11)).")
    found = pyreason.loads("game: game.lp").sheet().to_dict()
    assert (found["states_by"], found["cells"][-1]["state"]) == ("clingo and counting", "no")


def test_each_backend_says_why_it_declined():
    program = program_of("{ holds(a,1..3) }. #edge (1,2) : holds(a,1). #edge (2,1) : holds(a,2).")
    knowledge = first_to_count(Problem(program), [DIAGRAM, BY_CLINGO])
    assert (knowledge.method, knowledge.worlds) == ("listing by clingo", 6)
    assert dict(knowledge.declined)["a decision diagram"] == "the rules have #edge"


def test_independent_draws_follow_the_odds():
    program = program_of("{ holds(a,1..2) }. weight(x,3,1) :- holds(a,1).")
    for backend in (DIAGRAM, BY_CLINGO):
        drawn = first_to_count(Problem(program), [backend]).draw(8_000, seed=1)
        first = unpack(drawn.column(("holds", "a", 1)), drawn.size)
        assert first.mean() == pytest.approx(3 / 4, abs=0.02)
        assert (first[1:] & first[:-1]).mean() == pytest.approx(9 / 16, abs=0.025)
