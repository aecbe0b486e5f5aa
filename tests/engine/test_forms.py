"""Every form of the engine against plain clingo, on programs that are no game at all."""

import math
import sys
from collections import Counter

import numpy as np
import pytest

import pyreason
from benchmarks.measure import program_of
from pyreason.engine import evaluation
from pyreason.engine.circuit import TRUE
from pyreason.engine.counting import diagram, product
from pyreason.engine.counting.counted import Counted
from pyreason.engine.counting.layers import by_blocks
from pyreason.engine.counting.linear import linearise
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.reasoning import BY_CLINGO, Problem, checked, first_to_count, reason
from pyreason.engine.solving import consequences
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.worlds import unpack
from tests.engine.programs import odds_of, random_program, weighted_worlds


@pytest.mark.slow
@pytest.mark.parametrize("first", [0, 100])
def test_random_programs_give_clingos_worlds(first):
    forms = Counter()
    for seed in range(first, first + 100):
        text = random_program(seed)
        program, worlds = program_of(text), weighted_worlds(text)
        knowledge = reason(program)
        forms[type(knowledge).__name__] += 1
        if not worlds:
            assert knowledge is None, text
            continue
        assert knowledge.worlds == len(worlds), text
        odds, atoms = odds_of(worlds), program.world_atoms
        brave = Solver(program, [sign * each for each in atoms.values() for sign in (1, -1)]).possible()
        for (name, literal), tally in zip(atoms.items(), knowledge.tally(list(atoms.values())), strict=True):
            assert tally.worlds == sum(name in world for world in worlds), text
            assert tally.p == pytest.approx(odds[name]), text
            assert tally.state == ("yes" if -literal not in brave else "open" if literal in brave else "no"), text
        listed = knowledge.columns(10_000)
        assert {frozenset(listed.atoms_of(index)) for index in range(listed.size)} == worlds.keys(), text
        secrets = Counter()
        for weight, secret in worlds.values():
            secrets[secret] += weight
        found = knowledge.secrets()
        expected = np.sort(list(secrets.values()))[::-1] / secrets.total()
        assert found.number == len(secrets), text
        assert np.allclose([secret.p for secret in found.likeliest], expected), text
    assert forms["Counted"] > 30
    assert forms["Listed"] > 5


@pytest.mark.slow
def test_secrets_are_counted_exactly_where_they_cannot_be_weighed(monkeypatch):
    def too_wide(*_):
        raise OutOfBudgetError

    monkeypatch.setattr("pyreason.engine.counting.counted._Projection.likeliest", too_wide)
    monkeypatch.setattr("pyreason.engine.knowledge.SECRET_SAMPLES", 2)
    monkeypatch.setattr(Counted, "_most_listed", 0)
    monkeypatch.setattr("pyreason.engine.counting.counted._SECRETS_A_SWEEP", 5)
    beyond_the_sample = 0
    for seed in range(150):
        text = random_program(seed)
        if isinstance(knowledge := reason(program_of(text)), Counted):
            found = knowledge.secrets()
            assert (found.number, found.exact) == (len({secret for _, secret in weighted_worlds(text).values()}), False)
            beyond_the_sample += found.number > 2
    assert beyond_the_sample > 20


@pytest.mark.parametrize("weights", ["", "weight(I,I,3) :- holds(a,I)."])
def test_the_likeliest_of_too_many_secrets_are_the_true_ones(weights, monkeypatch):
    text = f"""{{ holds((a;b),1..7) }}. :- holds(a,I), holds(b,I). :- not 2 {{ holds(b,1..4) }}.
        secret(I) :- holds(a,I). {weights}"""
    secrets = Counter()
    for weight, secret in weighted_worlds(text).values():
        secrets[secret] += weight
    monkeypatch.setattr("pyreason.engine.counting.counted.MAX_SECRETS", 40)
    monkeypatch.setattr("pyreason.engine.knowledge.MAX_SECRETS", 40)
    monkeypatch.setattr("pyreason.engine.counting.counted._BEAM", 30)
    found = reason(program_of(text)).secrets()
    assert (found.number, found.exact) == (None, True)
    odds = [p for _, p in found.likeliest]
    assert odds == pytest.approx([weight / secrets.total() for _, weight in secrets.most_common(len(odds))])
    named = [frozenset(f"secret({term})" for term in terms) for terms, _ in found.likeliest]
    assert odds == pytest.approx([secrets[secret] / secrets.total() for secret in named])


def test_each_of_very_many_worlds_has_the_same_odds():
    found = reason(program_of("{ holds(a,1..40) }.")).secrets()
    assert (found.number, found.exact, {p for _, p in found.likeliest}) == (None, True, {2**-40})


def test_more_worlds_than_a_float_can_hold():
    knowledge = reason(program_of("{ holds(a,1..1100) }. :- holds(a,1), holds(a,2)."))
    drawn = knowledge.draw(4_000)
    assert knowledge.worlds == 3 * 2**1098
    assert drawn.odds(drawn.bits)[[0, -1]] == pytest.approx([1 / 3, 1 / 2], abs=0.03)


def test_a_count_of_more_digits_than_python_usually_prints(cli, write):
    program = write("many.lp", "{ x(1..2200) }.")
    sys.set_int_max_str_digits(640)  # the least that it can be, so that a small program passes it
    assert cli("sheet", program, "--json").json["worlds"] == 2**2200
    assert "about 10^662 " in cli("sheet", program).out


def test_a_thousand_hidden_choices():
    rules = "{ works(D,1..10) } :- D = 1..110. :- D = 1..110, { works(D,H) } < 2. holds(busy,H) :- works(_,H)."
    assert reason(program_of(rules)).worlds == 2**10 - 11


def test_few_worlds_need_no_circuit(write, monkeypatch):
    monkeypatch.delattr("pyreason.engine.ground.program.build_circuit")
    queens = "{ q(R,1..8) } = 1 :- R = 1..8. :- q(R,C), q(S,D), R < S, |C - D| = (0; S - R)."
    assert pyreason.load(write("queens.lp", queens)).sheet().to_dict()["worlds"] == 92


def test_marking_gives_the_same_edges_as_sorting(monkeypatch):
    program = program_of("{ holds(1..5,C) } = 1 :- C = 1..11. :- P = 1..5, not 1 { holds(P,C) } 3.")
    layout, built = by_blocks(linearise(program.circuit, program.world_atoms.values())), []
    for wide in (10**9, 20):
        monkeypatch.setattr(product, "_WIDE", wide)
        built.append([edges.tolist() for edges in product.product_edges(layout, 10**7)])
    assert built[0] == built[1]


@pytest.mark.parametrize("size", [40, 60, 90, 130])
def test_counts_stay_exact_past_floats_and_machine_words(size):
    program = program_of(f"{{ holds(a,1..{size}) }} = {size // 2}.")
    knowledge = reason(program)
    assert knowledge.worlds == math.comb(size, size // 2)
    assert {tally.worlds for tally in knowledge.tally(list(program.world_atoms.values()))} == {knowledge.worlds // 2}
    sample = knowledge.columns(4_000)
    assert (unpack(sample.bits, sample.size).sum(axis=0) == size // 2).all()
    assert np.abs(sample.odds(sample.bits) - 0.5).max() < 0.04


def test_a_state_may_need_more_than_a_machine_word():
    # Seventy clauses stay open together, yet the first choice leaves them only two states.
    rules = "{ holds(a,0..70) }. :- I = 1..70, not holds(a,0), not holds(a,I)."
    program = program_of(rules)
    system = linearise(program.circuit, program.world_atoms.values())
    layout = by_blocks(system)
    first = program.literal(("holds", "a", 0))
    layout.layers.sort(key=lambda layer: first not in layer.variables)
    assert diagram.build(layout, 10**6).mass(TRUE) == 2**70 + 1


def test_helper_choices_cost_no_exactness():
    rules = "{ holds(P,1..30) } = 15 :- P = (a;b). { lucky(a;b) } = 1. { noise(1..20) }. :- lucky(P), not holds(P,1)."
    knowledge = reason(program_of(rules))
    assert isinstance(knowledge, Counted)
    assert knowledge.worlds == math.comb(30, 15) ** 2 - math.comb(29, 15) ** 2


def test_a_long_chain_of_derivations_is_counted():
    chain = "{ holds(a,0..1) }. on(0) :- holds(a,0). on(N + 1) :- on(N), holds(a,1), N < 1500. :- on(1500)."
    assert reason(program_of(chain)).worlds == 3


def test_a_path_through_a_recursion_is_followed_in_one_pass(monkeypatch):
    program = program_of("""cell(0, 1..3). { holds(0, 1..3) }. reached(0) :- holds(0, 1).
    link(N, N + 1) :- N = 0..99, holds(0, 2). link(N + 1, N) :- N = 0..99, holds(0, 3).
    reached(To) :- reached(From), link(From, To).""")
    given = [program.literal(("holds", 0, number)) for number in (1, 2, 3)]
    passes = []
    compiled = evaluation._compiled
    monkeypatch.setattr(evaluation, "_compiled", lambda code: lambda *of: passes.append(of) or compiled(code)(*of))
    plan = evaluation.Plan(program.circuit, given, [program.literal(("reached", 100))])
    assert plan.run(0b11111111, 0b10101010, 0b11001100, 0b11110000) == [0b10001000]
    assert len(passes) == 2  # the second finds no change


def test_odds_are_never_certain_without_proof():
    program = program_of("{ holds(a,1) }. weight(x,0,1) :- holds(a,1).")
    (tally,) = reason(program).tally(list(program.world_atoms.values()))
    assert tally.state == "open"
    assert 0 < tally.p < 1e-12


def test_columns_give_the_atoms_that_clingo_derives():
    rules = """{ holds(a,1..7) }. heavy(N) :- N = 0..30, #sum { I : holds(a,I) } >= N.
        reach(1) :- holds(a,1). reach(I) :- reach(J), holds(a,I), |I - J| = 1."""
    program = program_of(rules)
    worlds = reason(program).columns(1_000)
    held = np.array([unpack(worlds.column(("holds", "a", item)), worlds.size) for item in range(1, 8)])
    heavy = Evaluator(program, [program.literal(("heavy", bound)) for bound in range(31)])
    assert heavy.direct
    assert (unpack(heavy(worlds), 128) == (np.arange(1, 8) @ held >= np.arange(31)[:, None])).all()
    reach = Evaluator(program, [program.literal(("reach", item)) for item in range(1, 8)])
    assert reach.direct
    assert (unpack(reach(worlds), 128) == np.logical_and.accumulate(held)).all()


def test_a_search_out_of_budget_gives_no_answer():
    pigeons = "{ holds(P,1..9) } = 1 :- P = 1..10. :- holds(P,H), holds(Q,H), P < Q."
    solver = Solver(program_of(pigeons))
    for question in (solver.satisfiable, solver.possible, solver.listing):
        with pytest.raises(OutOfBudgetError):
            question(conflicts=50)


def test_a_search_for_states_that_is_cut_short_proves_nothing(monkeypatch, capfd):
    program = program_of("{ holds(a,1..9) }. :- holds(a,9).")
    atoms = list(program.world_atoms.values())
    assert list(consequences.states(program, atoms).values()) == ["open"] * 8 + ["no"]
    monkeypatch.setattr(consequences, "_MOST_WORK", 3 * len(atoms))
    assert set(consequences.states(program, atoms).values()) == {"open"}
    assert not capfd.readouterr().err


def test_a_program_without_an_answer_set_is_refuted_once_and_before_its_atoms_are_read(monkeypatch):
    program = program_of("{ holds(a,1..3000) }. :- holds(a,1). :- not holds(a,1).")
    monkeypatch.delattr("pyreason.engine.ground.program.parse")
    monkeypatch.delattr(consequences, "states")
    assert checked(program, lambda: first_to_count(Problem(program), [BY_CLINGO]), count_first=True) is None
