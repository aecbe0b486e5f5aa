"""Sampled odds against exact ones."""

import numpy as np
import pytest

import pyreason
from benchmarks.clue_games import random_game
from benchmarks.measure import program_of
from benchmarks.sampling import guided, regions_program, unguided
from pyreason.engine.reasoning import Problem, reason
from pyreason.engine.sampling import importance
from pyreason.engine.sampling.guide import Guide
from pyreason.engine.sampling.sampled import Sampled
from pyreason.games.reading import read_log

PROGRAMS = {
    "no swap of two leads to another world": """{ holds(P,C) : P = (C; (C + 1) \\ 5) } = 1 :- C = 0..4.
        :- P = 0..4, #count { C : holds(P,C) } != 1. { holds(a,1..2) }. :- holds(0,0), holds(a,1).""",
    "sums and negations": """{ holds(a,1..12) }. :- not 20 <= #sum { I : holds(a,I) } <= 24.
        :- I = 1..11, holds(a,I), holds(a,I+1). :- not holds(a,3), not holds(a,7), holds(a,12).""",
    "a rule that only the circuit sees": """{ holds(1..3,C) } = 1 :- C = 1..7. :- P = 1..3, not 2 { holds(P,C) }.
        pair(P) :- holds(P,C), holds(P,C+1). :- not pair(1), not pair(2).""",
    "weights": """{ holds(P,1..6) } = 1 :- P = 1..6. :- I = 1..6, #count { P : holds(P,I) } != 1.
        weight(P,3,1) :- holds(P,P). weight(pair,1,20) :- holds(1,I), holds(2,I+1).
        :- holds(3,I), holds(4,J), I > J.""",
}
LOOP = """{ holds(a,1..8) }. start(I) :- holds(a,I), not holds(a,J) : J = 1..I-1.
    reach(I) :- start(I). reach(I) :- reach(J), holds(a,I), |I - J| = 1..2. :- holds(a,I), not reach(I)."""
QUEENS = ":- holds(R,C), holds(S,D), R < S, |C - D| = (0; S - R)."
TWINS = "{ at(S,1..6) } = 1 :- S = 1..3. holds(a,I) :- at(_,I)."


def sampled(sampler, program):
    return sampler(Problem(program).candidates, 0)


def odds_of(knowledge, names=None):
    atoms = knowledge.program.world_atoms
    return np.array([tally.p for tally in knowledge.tally([atoms[name] for name in names or atoms])])


def assert_within_its_error(sampler, program):
    odds, knowledge = odds_of(reason(program, exact=True)), sampled(sampler, program)
    assert np.abs(odds_of(knowledge) - odds).max() < knowledge.error < 0.02
    assert not knowledge.sample.bits[odds == 0].any()


@pytest.mark.parametrize("sampler", [unguided, guided])
@pytest.mark.parametrize("name", PROGRAMS)
def test_odds_are_within_the_stated_error(sampler, name):
    assert_within_its_error(sampler, program_of(PROGRAMS[name]))


@pytest.mark.parametrize("rules", [LOOP, TWINS], ids=["a positive loop", "helpers that repeat a world"])
def test_programs_that_the_rows_do_not_describe(rules):
    assert_within_its_error(unguided, program_of(rules))


@pytest.mark.parametrize("seed", range(2))
def test_a_game_with_many_open_answers(seed):
    game = random_game(seed, "generalized-clue", 4, 25, extra_header="hands: 5\nhidden: 3", spectator=True)
    assert_within_its_error(guided, read_log(game.text()).program)


@pytest.mark.slow
def test_the_middle_of_the_largest_tournament_game_has_its_odds():
    game = random_game(3, "generalized-clue", 7, 180, extra_header="hands: 16\nhidden: 16", spectator=True)
    sheet = pyreason.loads(game.text(), time_limit=900).sheet().to_dict()
    assert sheet["error"] <= 0.02
    assert all(cell["p"] > 0 for cell in sheet["cells"] if cell["item"] in game.deal[cell["place"]])


def test_a_guide_draws_nothing_where_there_is_no_world():
    program = program_of("{ holds(P,1..4) } = 1 :- P = 1..5. :- H = 1..4, 2 { holds(P,H) }.")
    candidates = Problem(program).candidates
    assert Guide(candidates, candidates.layout, np.random.default_rng(0)).draw(100).worlds.size == 0


@pytest.mark.slow
def test_sixteen_queens_are_estimated_and_sampled():
    problem = Problem(program_of("{ holds(R,1..16) } = 1 :- R = 1..16. " + QUEENS))
    odds = odds_of(knowledge := problem.sample()).reshape(16, 16)
    assert problem.sampler.about == pytest.approx(14_772_512, rel=0.4)
    assert np.abs(odds - odds.T).max() < knowledge.error < 0.025


def test_a_sample_proves_nothing():
    program = program_of("{ holds(a,1..3) }. :- holds(a,2). :- not holds(a,3).")
    one_sided = reason(program, [program.literal(("holds", "a", 1))]).columns(10)
    tallies = Sampled(program, one_sided, 0.1).tally(list(program.world_atoms.values()))
    assert [tally.state for tally in tallies] == ["open", "no", "yes"]
    assert 0 < tallies[0].p < 1


def test_each_region_gets_its_share():
    program, odds = regions_program([22, 24], factor=3)
    knowledge = sampled(unguided, program)
    assert np.abs(odds_of(knowledge, odds) - list(odds.values())).max() < knowledge.error < 0.02


def test_regions_that_only_clingo_can_test_get_their_share(write):
    rules = """{ a }. { x(1..24) } :- a. { y(3..24) } :- not a. #edge (1,2) : x(1). #edge (2,1) : y(3)."""
    sheet = pyreason.load(write("lopsided.lp", rules)).sheet().to_dict()
    assert abs(next(cell["p"] for cell in sheet["cells"] if cell["item"] == "a") - 0.8) < sheet["error"] < 0.02


def test_a_guide_gives_each_region_its_share():
    program, odds = regions_program([30, 32], form="clauses")
    knowledge = sampled(guided, program)
    assert np.abs(odds_of(knowledge, odds) - list(odds.values())).max() < knowledge.error < 0.02


def test_a_guide_that_counts_one_constraint_many_times_notices_the_region_that_it_shuns():
    """Both regions have as many worlds, but belief propagation takes the 60 limits on the second for independent."""
    rules = """{ holds(0,0..1) } = 1. { holds(1..2,0) }. { holds(3..62,0) }. :- holds(0,0), holds(1,0).
        :- I = 3..62, #sum { 2,a : holds(0,1); 2,b : holds(2,0); 1,c : holds(I,0) } > 3."""
    knowledge = sampled(guided, program_of(rules))
    assert abs(odds_of(knowledge, ["holds(0,1)"])[0] - 0.5) < knowledge.error < 0.02


def test_a_mixture_with_too_many_regions_to_cover_states_no_error(monkeypatch):
    monkeypatch.setattr(importance, "MOST_REGIONS", 0)
    assert sampled(unguided, regions_program([22, 24])[0]).error == 1


def test_nor_one_that_only_comes_back_to_the_worlds_that_it_was_given():
    tours = """{ holds(P,1..14) } = 1 :- P = 1..14. seen(I) :- on(P), holds(P,I). :- I = 1..14, not seen(I).
        on(1). on(I) :- seen(I). :- I = 1..14, 2 { holds(P,I) : on(P) }."""
    knowledge = sampled(unguided, program_of(tours))
    odds = odds_of(knowledge)
    assert np.abs(odds[odds > 0] - 1 / 13).max() < knowledge.error


def test_a_light_region_leaves_the_error_trusted():
    program = program_of("{ holds(1..30,1) }. weight(P,1,1000000) :- holds(P,1), P < 9.")
    knowledge = sampled(unguided, program)
    assert knowledge.error < 0.02
    assert knowledge.tally([program.literal(("holds", 1, 1))])[0].p < 1e-4


@pytest.mark.slow
def test_hidden_choices_that_are_too_many_to_weigh():
    rules = "{ works(D,1..24) } :- D = 1..60. :- D = 1..60, { works(D,H) } < 2. holds(busy,H) :- works(_,H)."
    knowledge = reason(program_of(rules))
    assert np.abs(odds_of(knowledge) - 0.5).max() < knowledge.error < 0.02


def test_a_loop_through_negation_is_cut_at_an_atom_that_clingo_knows():
    rules = """{ holds(a,1..3) }. holds(b,1) :- holds(a,1), not off. holds(b,1) :- holds(a,2), not off.
        off :- not holds(b,1), holds(a,3). off :- not holds(b,1), holds(a,1). weight(b,9,1) :- holds(b,1)."""
    assert_within_its_error(unguided, program_of(rules))


@pytest.mark.filterwarnings("error")
def test_a_sample_without_one_world_is_no_cause_for_a_warning(monkeypatch):
    monkeypatch.setattr(importance, "_BATCH", 64)
    rules = "{ holds(1..40,1) }. #edge (1,1) : holds(I,1), I > 2."  # only clingo can tell that few draws are worlds
    knowledge = sampled(unguided, program_of(rules))
    assert knowledge.error == 1
    tallies = knowledge.tally([knowledge.program.literal(("holds", place, 1)) for place in (2, 3)])
    assert [tally.state for tally in tallies] == ["open", "no"]
