"""Choices that hang on earlier ones: listed as clingo lists them, and sampled to the stated error."""

import numpy as np
import pytest

from benchmarks.measure import program_of
from benchmarks.werewolf import TEN, day
from pyreason.engine.knowledge import list_worlds, weigh
from pyreason.engine.reasoning import Problem
from pyreason.engine.sampling.importance import Sampler
from pyreason.games.reading import read_log

DEAL = "{ holds(P,1..N) } = 1 :- P = 1..N, size(N). :- I = 1..N, size(N), #count { P : holds(P,I) } != 1."
# One choice that must be made, one that may be, and one that waits for both.
STAGED = """{ detail(pick(1..4)) } = 1 :- holds(1,I), holds(2,J), I < J. :- 2 { detail(pick(1..4)) }.
    { detail(extra(1..2)) } 1 :- holds(3,1). :- 2 { detail(extra(1..2)) }.
    { detail(last(1..3)) } = 1 :- detail(pick(P)), holds(P,2), not detail(extra(1)). :- 2 { detail(last(1..3)) }.
    :- detail(last(P)), holds(P,3)."""
NEEDLES = """weight(a,900,1) :- holds(1,1), holds(2,5), detail(pick(3)).
    weight(b,2000,1) :- holds(3,1), holds(4,2), holds(5,7).
    weight(c,1,20) :- holds(6,I), I < 4. weight(d,60,1) :- detail(last(2)), holds(7,4).
    :- not holds(6,3), not holds(7,6)."""

# Any two of these causes can hold, but a limit that no pair of atoms shows keeps the three apart.
CROWDED = """:- 3 { holds(4,4); holds(5,5); holds(6,6) }.
    weight(a,60,1) :- holds(4,4), holds(1,2). weight(b,60,1) :- holds(5,5), holds(2,3).
    weight(c,60,1) :- holds(6,6), holds(7,1)."""
NEEDLE_NIGHT = f"""game: werewolf
players: Ann, Bob, Cat, Dan, Eve, Fay, Gus, Hal, Ivy, Jon
roles: {TEN}
Cat is dealt Robber
Cat robs Gus: Doppelganger
Ivy is dealt Seer
Ivy looks at Gus: Doppelganger
Ann is dealt Hunter
Bob is dealt Troublemaker
Bob swaps Dan, Hal
Dan is dealt Minion
Dan wakes with Jon
Gus claims Insomniac: Gus is Insomniac
Dan claims Mason: Eve
Bob claims Werewolf: Gus
Fay claims Hunter
Eve claims Troublemaker: Gus, Jon
Cat claims Robber: Fay is Hunter
Ann claims Mason: nobody
Hal claims Drunk: center 2
Jon claims Robber: Cat is Insomniac
Ivy claims Drunk: center 1"""


def as_set(worlds):
    return {frozenset(worlds.atoms_of(world)) for world in range(worlds.size)}


def assert_sample_is_near(program, seeds=1):
    """As promised: under 1 cell in 100 is outside the stated error."""
    candidates = Problem(program).candidates
    exact = weigh(candidates.all_worlds(10**7), program)
    samples = [Sampler(candidates, seed).sample() for seed in range(seeds)]
    misses = np.abs([(exact.odds(exact.bits) - each.sample.odds(each.sample.bits)) / each.error for each in samples])
    assert (misses > 1).mean() < 0.01
    assert misses.max() < 1.5
    assert all(each.error < 0.02 for each in samples)


def test_listing_matches_clingo():
    program = program_of(f"size(4). {DEAL} {STAGED}")
    candidates = Problem(program).candidates
    worlds = candidates.all_worlds(10**6)
    assert sorted(later.picks for later in candidates.later.values()) == [3, 3, 4]
    assert as_set(worlds) == as_set(list_worlds(program))
    assert worlds.size == len(as_set(worlds)) > 50


def test_weights_on_rare_sets_of_atoms():
    assert_sample_is_near(program_of(f"size(7). {DEAL} {STAGED} {NEEDLES}"), seeds=3)


def test_weights_that_matter_only_together_and_pull_against_the_tilts():
    """Alone, b is not worth its three atoms, and a's usual cause rules it out. With b, a comes free."""
    rules = """weight(a,300,1) :- holds(1,1), holds(2,2).  weight(a,300,1) :- holds(1,1), b.
        b :- holds(2,3), holds(3,7), holds(4,2), detail(pick(4)).  weight(b,60,1) :- b."""
    assert_sample_is_near(program_of(f"size(7). {DEAL} {STAGED} {rules}"))


@pytest.mark.parametrize(
    "rules",
    [
        f"size(7). {DEAL} weight(a,500,1) :- holds(1,2), holds(2,3), holds(3,4).",
        f"size(7). {DEAL} {STAGED}",
        f"size(7). {DEAL} {STAGED} {CROWDED}",
        f"size(7). {DEAL} {STAGED} :- not rare. rare :- detail(last(P)), holds(P,6), detail(extra(2)).",
    ],
    ids=["no later choices", "no weights", "causes that cannot all hold", "a rare constraint"],
)
def test_programs_of_other_shapes(rules):
    assert_sample_is_near(program_of(rules))


@pytest.mark.slow
@pytest.mark.parametrize("game", [1, 2, 3])
def test_werewolf_with_a_doppelganger_and_every_claim(game):
    roles = "2 Werewolves, Doppelganger, Seer, Robber, Troublemaker, Insomniac, 2 Masons"
    assert_sample_is_near(read_log(day(roles, 6, game, 0)).program)


@pytest.mark.slow
def test_a_deal_that_is_heavy_only_with_two_picks_of_the_doppelganger():
    """Gus was dealt the Tanner in 4.5% of the weight, which a quarter of all samples once missed."""
    assert_sample_is_near(read_log(NEEDLE_NIGHT).program, seeds=8)
