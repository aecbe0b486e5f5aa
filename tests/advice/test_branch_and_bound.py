"""The planner, against a search that tries everything."""

from functools import cache

import numpy as np
import pytest

from pyreason.advice.planning import LOST, WON, Splits, plans


def random_splits(seed):
    random = np.random.default_rng(seed)
    worlds, moves, by_knowing = random.integers(3, 10), random.integers(3, 8), bool(seed % 2)
    outcomes = random.integers(2, random.integers(4, 7), (worlds, moves + worlds * (not by_knowing)))
    if seed % 3 == 0:
        outcomes[random.random(outcomes.shape) < 0.2] = LOST
    if not by_knowing:
        outcomes[np.arange(worlds), moves + np.arange(worlds)] = WON
    weights = random.integers(1, 5, worlds) if seed % 5 == 0 else np.ones(worlds)
    costs = random.integers(1, 4, outcomes.shape[1]) if seed % 7 < 3 else np.ones(outcomes.shape[1])
    secrets = np.arange(worlds) // (2 if by_knowing and seed % 4 == 1 else 1)
    return Splits(outcomes.astype(np.uint16), weights * 1.0, secrets, costs * 1.0, by_knowing)


def best_by_brute_force(splits):
    """(the odds of not winning, the mean cost)."""

    @cache
    def best(worlds):
        if splits.by_knowing and len({splits.secrets[world] for world in worlds}) == 1:
            return 0, 0
        mass, values = sum(splits.weights[world] for world in worlds), []
        for outcomes, cost in zip(splits.outcomes.T, splits.costs, strict=True):
            parts = {each: tuple(w for w in worlds if outcomes[w] == each) for each in outcomes[list(worlds)]}
            if len(parts) > 1 or WON in parts:
                later = [best(part) for each, part in parts.items() if each > LOST]
                lost = sum(splits.weights[world] for world in parts.get(LOST, ()))
                values.append((lost + sum(each[0] for each in later), cost * mass + sum(each[1] for each in later)))
        return min(values, default=(mass, 0))

    return np.array(best(tuple(range(len(splits.weights))))) / splits.weights.sum()


@pytest.mark.parametrize("seed", range(120))
def test_few_worlds_are_searched_exactly(seed):
    splits = random_splits(seed)
    lost, cost = best_by_brute_force(splits)
    if found := plans(splits, effort=2):
        assert found[0][1:] == (pytest.approx(lost), pytest.approx(cost), True)
        assert plans(splits, effort=2, survival=True)[0].lost == pytest.approx(lost)
    else:
        assert (lost, cost) == (1, 0)


def test_a_plan_too_long_for_the_budget_is_given_up():
    one_by_one = np.where(np.eye(300), WON, LOST + 1).astype(np.uint16)
    assert plans(Splits(one_by_one, np.ones(300), np.arange(300), np.ones(300), by_knowing=False), effort=1) == []
