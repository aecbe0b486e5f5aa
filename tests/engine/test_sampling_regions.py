"""Regions that a sample misses are sampled by themselves, or else the error is not trusted."""

import numpy as np
import pytest

from benchmarks.measure import program_of
from benchmarks.sampling import regions_program
from pyreason.engine.counting.problem import Problem
from pyreason.engine.sampling import regions
from pyreason.engine.sampling.gibbs import GibbsSampler
from pyreason.engine.sampling.sample import between_chains
from pyreason.engine.sampling.staged import StagedSampler
from pyreason.engine.worlds import Worlds


def test_each_region_gets_its_share():
    program, odds = regions_program([22, 24], factor=3)
    knowledge = Problem(program, []).samplers.on_columns()
    stated = [tally.p for tally in knowledge.tally([program.world_atoms[name] for name in odds])]
    assert knowledge.error_trusted
    assert np.abs(np.array(stated) - list(odds.values())).max() < knowledge.error < 0.02


def test_a_region_that_is_left_out_makes_the_error_untrusted(monkeypatch):
    monkeypatch.setattr(regions, "_MOST_STRATA", 0)
    assert not Problem(regions_program([22, 24])[0], []).samplers.by_importance.error_trusted


def test_values_that_are_each_rare_and_together_common_were_not_missed(monkeypatch):
    monkeypatch.setattr(regions, "_RARE", 0.01)
    program = program_of("{ holds(a,1..200) }.")
    drawn = Worlds.from_truth(list(program.world_atoms), np.eye(200, dtype=bool)[:, 1:])
    atoms = list(program.world_atoms.values())
    assert regions.Region(program, [], atoms).rare_in(drawn).literals == atoms[:1]


def test_a_light_region_leaves_the_error_trusted():
    program = program_of("{ holds(1..30,1) }. weight(P,1,1000000) :- holds(P,1), P < 9.")
    knowledge = Problem(program, []).samplers.on_columns()
    assert knowledge.error_trusted
    assert knowledge.tally([program.literal(("holds", 1, 1))])[0].p < 1e-4


@pytest.mark.parametrize(("rule", "leaves"), [(":- holds(0,1), holds(1..20,1).", True), ("", False)])
def test_chains_leave_a_region_only_if_it_is_light(rule, leaves):
    program = program_of(f"{{ holds(0..20,1) }}. :- 15 {{ holds(1..20,1) }}. {rule}")
    region = regions.Region(program, [], [program.literal(("holds", 0, 1))])
    assert GibbsSampler(Problem(program, []).filter).leaves(region) == leaves


def test_chains_that_each_keep_their_own_value_have_not_mixed():
    visits = np.full(1000, 50.0)
    moving = np.random.default_rng(0).binomial(50, 0.05, (1, 1000))
    assert between_chains(moving, visits)[1]
    assert not between_chains(np.array([[50.0] * 50 + [0.0] * 950]), visits)[1]


def test_weight_that_only_the_early_draws_saw_is_noticed():
    program = program_of("{ holds(a,1..4) } = 1. weight(odds,I,1) :- holds(a,I).")
    sampler = StagedSampler(program, [], Problem(program, []).stages)
    sample = sampler.sample()
    narrowed = sample._replace(worlds=sample.worlds.where(~sample.worlds.column(("holds", "a", 2))))
    assert (sampler.lost_share(sample), sampler.lost_share(narrowed)) == pytest.approx((0, 0.2), abs=0.03)
