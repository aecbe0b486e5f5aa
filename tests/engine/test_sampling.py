"""Sampled odds against exact ones."""

import numpy as np
import pytest

from benchmarks.clue_games import random_game
from benchmarks.measure import program_of
from pyreason.engine.counting.candidates import RejectionFilter
from pyreason.engine.counting.linear import linearise
from pyreason.engine.reasoning import reason
from pyreason.engine.sampling.block_gibbs import block_gibbs_sample
from pyreason.engine.sampling.importance import ImportanceSampler
from pyreason.engine.sampling.sample import Sample
from pyreason.engine.sampling.sampled import Sampled
from pyreason.games.reading import read_log

WEIGHTED = """{ holds(P,1..6) } = 1 :- P = 1..6. :- I = 1..6, #count { P : holds(P,I) } != 1.
    weight(P,9,1) :- holds(P,P). weight(pair,1,20) :- holds(1,I), holds(2,I+1). :- holds(3,I), holds(4,J), I > J."""
LOOP = """{ holds(a,1..8) }. start(I) :- holds(a,I), not holds(a,J) : J = 1..I-1.
    reach(I) :- start(I). reach(I) :- reach(J), holds(a,I), |I - J| = 1..2. :- holds(a,I), not reach(I)."""
TWINS = "{ at(S,1..6) } = 1 :- S = 1..3. holds(a,I) :- at(_,I)."


def worst_error(program, sample):
    exact = [tally.p for tally in reason(program).tally(list(program.world_atoms.values()))]
    return np.abs(sample.worlds.odds(sample.worlds.bits) - exact).max()


def importance_sample(program):
    system = linearise(program.circuit, (), program.world_atoms.values())
    return ImportanceSampler(program, [], RejectionFilter(program, [], system)).sample()


@pytest.mark.parametrize(("seed", "players", "turns"), [(1, 5, 35), (21, 6, 10), (22, 6, 28), (23, 3, 20), (24, 4, 0)])
def test_clue_positions_tight_and_loose(seed, players, turns):
    program = read_log(random_game(seed, "clue", players, turns, spectator=True).text()).program
    sample = importance_sample(program)
    assert worst_error(program, sample) <= sample.error < 0.02


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules", [WEIGHTED, LOOP, TWINS], ids=["weights", "positive loop", "helpers that repeat a world"]
)
def test_programs_that_a_proposal_cannot_follow(rules):
    program = program_of(rules)
    sample = importance_sample(program)
    assert worst_error(program, sample) <= sample.error < 0.02


@pytest.mark.slow
@pytest.mark.parametrize("rules", [WEIGHTED, LOOP, TWINS])
def test_the_chain_states_its_error(rules):
    program = program_of(rules)
    sample = block_gibbs_sample(program, [])
    assert worst_error(program, sample) <= sample.error < 0.1


def test_a_sample_proves_nothing():
    program = program_of("{ holds(a,1..3) }. :- holds(a,2). :- not holds(a,3).")
    first = program.literal(("holds", "a", 1))
    one_sided = reason(program, [first]).columns(10)
    tallies = Sampled(program, [], Sample(one_sided, 0.0)).tally(list(program.world_atoms.values()))
    assert [tally.state for tally in tallies] == ["open", "no", "yes"]
    assert 0 < tallies[0].p < 1
