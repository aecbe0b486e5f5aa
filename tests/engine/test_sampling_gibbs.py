"""The chains that may break rows, against exact counts."""

import numpy as np
import pytest

import pyreason
from benchmarks.clue_games import random_game
from benchmarks.measure import program_of
from pyreason.engine.counting.candidates import RejectionFilter
from pyreason.engine.counting.linear import linearise
from pyreason.engine.reasoning import reason
from pyreason.engine.sampling.gibbs import GibbsSampler
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.games.reading import read_log

PROGRAMS = {
    "no swap of two leads to another world": """{ holds(P,C) : P = (C; (C + 1) \\ 5) } = 1 :- C = 0..4.
        :- P = 0..4, #count { C : holds(P,C) } != 1. { holds(a,1..2) }. :- holds(0,0), holds(a,1).""",
    "sums and negations": """{ holds(a,1..12) }. :- not 20 <= #sum { I : holds(a,I) } <= 24.
        :- I = 1..11, holds(a,I), holds(a,I+1). :- not holds(a,3), not holds(a,7), holds(a,12).""",
    "a rule that only the circuit sees": """{ holds(1..3,C) } = 1 :- C = 1..7. :- P = 1..3, not 2 { holds(P,C) }.
        pair(P) :- holds(P,C), holds(P,C+1). :- not pair(1), not pair(2).""",
}


def sampled(program):
    return GibbsSampler(
        RejectionFilter(program, [], linearise(program.circuit, (), program.world_atoms.values()))
    ).sample()


def assert_within_its_error(program):
    exact, (worlds, error, trusted, _) = reason(program), sampled(program)
    assert exact.exact
    assert trusted
    odds = np.array([tally.p for tally in exact.tally(list(program.world_atoms.values()))])
    assert np.abs(worlds.odds(worlds.bits) - odds).max() < error < 0.02
    assert not worlds.bits[odds == 0].any()


@pytest.mark.parametrize("name", PROGRAMS)
def test_odds_are_within_the_stated_error(name):
    assert_within_its_error(program_of(PROGRAMS[name]))


@pytest.mark.parametrize("seed", range(3))
def test_so_are_those_of_a_game_with_many_open_answers(seed):
    game = random_game(seed, "generalized-clue", 4, 25, extra_header="hands: 5\nhidden: 3", spectator=True)
    assert_within_its_error(read_log(game.text()).program)


@pytest.mark.slow
def test_the_middle_of_the_largest_tournament_game_has_its_odds():
    game = random_game(3, "generalized-clue", 7, 180, extra_header="hands: 16\nhidden: 16", spectator=True)
    sheet = pyreason.loads(game.text(), time_limit=900).sheet().to_dict()
    assert sheet["error"] <= 0.02
    assert all(cell["p"] > 0 for cell in sheet["cells"] if cell["item"] in game.deal[cell["place"]])


def test_without_a_world_it_gives_up():
    with pytest.raises(OutOfBudgetError):
        sampled(program_of("{ holds(P,1..4) } = 1 :- P = 1..5. :- H = 1..4, 2 { holds(P,H) }."))
