"""Adaptive importance sampling from a mixture (population Monte Carlo).

The first component draws blindly, and where that is good enough it stays the only one. Every other is centred on a
world: at first on those that clingo finds, and then on the heaviest draws, which show what the mixture neglects.
"""

from dataclasses import replace
from itertools import islice
from math import log, sqrt

import numpy as np

from pyreason.engine.counting.candidates import CLOSED, Candidates, Weighed
from pyreason.engine.counting.diagram import Choices, Floats
from pyreason.engine.sampling.mixture import Mixture, PickModel, Singles
from pyreason.engine.sampling.modes import MOST_REGIONS, WorldFinder
from pyreason.engine.sampling.sampled import FEWEST, GOOD_ERROR, KEPT, Sampled, effective, normalised
from pyreason.engine.worlds import Worlds, unpack

_BATCH, _MOST_BATCHES, _MOST_BATCHES_BY_CLINGO = 1 << 14, 22, 8
_MOST_VALUES_DRAWN, _MOST_SWEPT, _MOST_NEIGHBOURS = 60_000_000, 30_000_000, 100_000_000
_WANTED = 1.25 * (1.5 / GOOD_ERROR) ** 2  # effective draws
_HEAVIEST_SHARE = 0.004
_NEW, _MOST_KEPT = 16, 100  # components
_LEVELLED, _STUDIED, _EM_STEPS = 10, 2_048, 10
_BLIND, _EXPLORING = 0.03, 0.3  # shares of the draws: for the first component, and for all alike
_BROKEN, _STEEPEST = 12.0, 3.0  # what a broken constraint costs, and the most that a change can gain, as logarithms
_STRAYS, _SHARPER = 0.5, 1.5
_HELD_OUT, _SURPRISING = 20, 300


class ImportanceSampler:
    def __init__(self, candidates: Candidates, seed: int = 0) -> None:
        self._candidates, self._random = candidates, np.random.default_rng(seed)
        self._sizes = np.array([layer.values for layer in candidates.layout.layers], dtype=np.intp)
        self._size = min(_BATCH, _MOST_VALUES_DRAWN // _MOST_BATCHES_BY_CLINGO // (len(self._sizes) or 1))
        self._model = PickModel(candidates)
        self._use(np.ones((self._sizes.sum(), 1), np.float32))
        self._blind = self._mixture.draw(np.array([self._size // 4]), self._random)
        self._first, self._studied = self._weighed(self._blind), self._blind[:, :0]

    @property
    def about(self) -> float:
        """Roughly how many worlds there are; 0 where no blind draw was one."""
        logs = self._first.log_weights - self._candidates.weigher.log_weights(self._first.worlds)
        return float(np.exp(logs.clip(max=600)).sum() / self._blind.shape[1])

    def sample(self) -> Sampled:
        candidates, first = self._candidates, self._first
        # Blind draws that all weigh about the same are a fair sample, from which no region can hide.
        is_fair = not (candidates.program.weights or candidates.later) and effective(first.log_weights) > FEWEST / 10
        finder = None if is_fair else WorldFinder(candidates, self._random)
        anchors, trusted = self._start(finder) if finder else (first.worlds, True)
        witnesses = [first.worlds, anchors]
        most = _MOST_BATCHES if candidates.decisive else _MOST_BATCHES_BY_CLINGO
        most = min(most, _MOST_VALUES_DRAWN // (self._size * len(self._sizes) or 1))
        batches: list[Weighed] = []
        for done in range(most):
            choices = self._mixture.draw(self._random.multinomial(self._size, self._shares), self._random)
            batches.append(batch := self._weighed(choices))
            worth = effective(logs := np.concatenate([each.log_weights for each in batches]))
            # One heavy draw can sway an atom by more than the number of effective draws shows.
            worth = min(worth, _WANTED * _HEAVIEST_SHARE / normalised(logs).max(initial=1e-9))
            is_early = done < 2 and not is_fair
            if worth >= _WANTED and not is_early:
                break
            is_slow = worth / len(batches) * (most - done) / 2 < _WANTED
            is_poor = worth < FEWEST * len(batches) / 2
            if (
                finder
                and len(batch.at)
                and (is_early or (is_slow and done < most // 2) or (is_poor and done < most - 3))
            ):
                self._fit(choices[:, batch.at], batch.log_weights)
                witnesses, batches = witnesses + [batch.worlds] * is_early, []
        if finder and not candidates.later:
            # Components that hug their own worlds agree with each other. Fresh worlds show whether they miss the rest.
            fresh = self._weighed(self._completed(finder.scattered(_HELD_OUT))).log_weights
            mean = np.logaddexp.reduce(logs, initial=-np.inf) - log(self._size * len(batches))
            trusted &= len(fresh[fresh > mean + log(_SURPRISING)]) < _HELD_OUT / 10
        if finder and (worth < FEWEST / 10 or not trusted):  # clingo's worlds are biased, but at least they differ
            sample, error = candidates.tested(self._completed(finder.scattered(5 * _HELD_OUT)))[0], 1.0
        else:
            sample, error = self._resampled(Worlds.joined([each.worlds for each in batches]), logs)
        return Sampled(candidates.program, candidates.assumptions, sample, error, Worlds.joined(witnesses))

    def _resampled(self, worlds: Worlds, logs: Floats) -> tuple[Worlds, float]:
        """An equally weighted sample, and its error by the delta method.

        The error exceeds that of an even coin where the heavy draws differ from the rest.
        """
        kept = replace(worlds, weights=normalised(logs)).draw(KEPT, self._random)
        heavy = replace(worlds, weights=normalised(2 * logs)).draw(_STUDIED, self._random)
        odds, among_heavy, worth = kept.odds(kept.bits), heavy.odds(heavy.bits), effective(logs)
        variance = (among_heavy * (1 - odds) ** 2 + (1 - among_heavy) * odds**2).max(initial=0.25)
        return kept, 3 * sqrt(variance / worth + 0.25 / KEPT) if worth >= FEWEST else 1

    def _use(self, tilts: Singles) -> None:
        self._tilts, self._mixture = tilts, Mixture(self._candidates, tilts, self._model)
        self._shares = np.full(tilts.shape[1], 1 / tilts.shape[1])

    def _weighed(self, choices: Choices) -> Weighed:
        """Each weight is the world's own, over its chance of being drawn by the whole mixture."""
        at, worlds, logs = self._candidates.weighed(choices, self._random)
        chances, best = self._mixture.chances(choices[:, at])
        return Weighed(at, worlds, logs - best - np.log(chances @ self._shares.astype(np.float32)))

    def _start(self, finder: WorldFinder) -> tuple[Worlds, bool]:
        """Returns clingo's worlds, and whether they show every side of a cell that the blind draws did not."""
        candidates, first = self._candidates, self._first
        # A constraint that no blind draw breaks is kept by the way of drawing, and says nothing of where to draw.
        self._watched = candidates.tested(self._blind)[1].any(axis=1)
        modes = self._completed(finder.modes())
        seen = Worlds.joined([first.worlds, candidates.tested(modes)[0]])
        shares = dict(zip(candidates.program.world_atoms.values(), seen.odds(seen.bits).tolist(), strict=True))
        cells = [atom for atom in candidates.program.atoms("holds", 2).values() if shares[atom] in (0, 1)]
        # With later layers the cells follow from the picks, and a rare one shows no region of its own.
        missing = [] if candidates.later else [-atom if shares[atom] else atom for atom in cells]
        rare = list(islice(finder.covering(missing), MOST_REGIONS))
        heaviest = self._blind[:, first.at[np.argsort(-first.log_weights)[:_NEW]]]
        anchors = self._completed(np.column_stack([*rare, modes, heaviest]))
        self._use(np.hstack([self._tilts, self._tilts_around(anchors)]))
        return candidates.tested(anchors)[0], len(rare) < MOST_REGIONS

    def _completed(self, choices: Choices) -> Choices:
        """Open just the later layers that these choices call for. A layer that is newly opened picks nothing."""
        picks = choices % self._sizes[:, None].astype(np.int16)
        return self._candidates.completed(choices[self._candidates.opening], lambda depth, at: picks[depth, at])

    def _tilts_around(self, anchors: Choices) -> Singles:
        """For each world, tilts by what it would weigh with one layer changed, as a Gibbs sampler would see it."""
        candidates, sizes = self._candidates, self._sizes
        depths, starts = np.arange(len(sizes)).repeat(sizes), sizes.cumsum() - sizes  # a row of the tilts is a value
        anchors = anchors[:, : min(self._room, _MOST_NEIGHBOURS // (len(depths) * len(sizes) or 1))]
        rows, columns = np.nonzero(anchors[depths] != CLOSED)
        neighbours = anchors[:, columns]
        neighbours[depths[rows], np.arange(len(rows))] = rows - starts[depths[rows]]
        worlds, broken = candidates.tested(neighbours := self._completed(neighbours))

        def gains(scores: Floats) -> Floats:
            table = np.zeros((len(depths), anchors.shape[1]))
            table[rows, columns] = scores
            own = np.take_along_axis(table, starts[:, None] + anchors.clip(0), axis=0)
            np.exp((table - own[depths]).clip(-40, _STEEPEST), out=table)
            return table

        tilts = gains(-_BROKEN * unpack(broken[self._watched], worlds.size).sum(axis=0))
        if candidates.later:
            # A constraint on later picks has too many causes for a component each, so the model meets it instead.
            usual = (tilts / np.add.reduceat(tilts, starts)[depths]).mean(axis=1, keepdims=True)
            tilts = np.where(np.isin(depths, candidates.opening)[:, None], usual**_SHARPER, 1)
        weights = candidates.weigher.log_weights(worlds) if candidates.decisive else 0
        tilts = tilts * gains(candidates.log_picks(neighbours) + weights)
        tilts /= np.maximum.reduceat(tilts, starts)[depths]
        # What one change cannot reach, several may. So some draws stray from what seems needed.
        least = np.minimum.reduceat(tilts, starts)
        floors = (
            _STRAYS / (np.count_nonzero(least < 0.05, axis=0) + 2) * np.add.reduceat(tilts, starts) / sizes[:, None]
        )
        return np.where(least[depths] > 0.5, 1, tilts + floors[depths]).astype(np.float32)

    @property
    def _room(self) -> int:
        """How many components the mixture may have, given the size of the diagram."""
        return min(_MOST_KEPT, _MOST_SWEPT // (1 + sum(edges.size for edges in self._candidates.diagram.edges)))

    def _fit(self, choices: Choices, log_weights: Floats) -> None:
        """Add components for the heaviest draws. Then fit the model, and the shares by EM, to the weighted draws."""
        heaviest = np.argsort(-log_weights, kind="stable")[:_NEW]
        # A few draws must not decide everything, so the heaviest are all cut down to one weight.
        log_weights = np.minimum(log_weights, log_weights[heaviest[:_LEVELLED][-1]])
        drawn = self._random.choice(len(log_weights), _STUDIED, p=normalised(log_weights))
        self._studied = np.hstack([self._studied[:, ::2], choices[:, drawn]])
        self._model.fit(self._studied, 1 + self._studied.shape[1] / effective(log_weights))
        kept = np.union1d(0, np.argsort(-self._shares, kind="stable")[: self._room])
        self._use(np.hstack([self._tilts[:, kept], self._tilts_around(choices[:, heaviest])]))
        chances, shares = self._mixture.chances(self._studied)[0], self._shares
        for _ in range(_EM_STEPS):
            shares *= 1 / (chances @ shares) @ chances / len(chances)
        shares[:] = shares * (1 - _BLIND - _EXPLORING) + _EXPLORING / len(shares)
        shares[0] += _BLIND
