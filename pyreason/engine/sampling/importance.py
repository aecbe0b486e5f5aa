"""Importance sampling: draw candidates from a proposal, keep those that are worlds, and weigh each by its chance.

Blind draws come first. Where few of them pass, a guide may do better. Where neither does, or the weights are uneven, a
mixture adapts to the worlds that clingo finds and to its own heaviest draws.
"""

from dataclasses import replace
from functools import cached_property
from math import log, sqrt

import numpy as np

from pyreason.engine.counting.candidates import Candidates, Weighed
from pyreason.engine.sampling.guide import Guide, guides
from pyreason.engine.sampling.mixture import Mixture
from pyreason.engine.sampling.modes import MOST_REGIONS, WorldFinder
from pyreason.engine.sampling.sampled import KEPT, Sampled, effective, normalised
from pyreason.engine.worlds import Worlds
from pyreason.progress import progress

_BATCH = 1 << 14
_MOST_BATCHES = 22
_MOST_BATCHES_BY_CLINGO = 8
_MOST_VALUES_DRAWN = 60_000_000
_WANTED = 8_700  # effective draws, for an error of about 0.017
_FEWEST = 400  # with fewer, a few draws have all the weight, and say little about those that were not made
_HEAVIEST_SHARE = 0.004
_MODES = 50
_HELD_OUT = 20
_STUDIED = 2_048
_SURPRISING = 300


class Sampler:
    def __init__(self, candidates: Candidates, seed: int = 0) -> None:
        self._candidates = candidates
        self._random = np.random.default_rng(seed)
        batches = _MOST_BATCHES if candidates.decisive else _MOST_BATCHES_BY_CLINGO
        draws = min(_BATCH * batches, _MOST_VALUES_DRAWN // (len(candidates.layout.layers) or 1))
        self._size = min(_BATCH, draws // _MOST_BATCHES_BY_CLINGO)
        self._batches = draws // self._size
        trial = self._size // 4
        self._mixture = Mixture(candidates, self._random)
        self.guide: Guide | None = None
        self._first = self._mixture.draw(trial)
        others = guides(candidates, self._random)
        while self._first.worth < trial / 8 and (guide := next(others, None)):
            if (guided := guide.draw(trial)).worth > 1.5 * self._first.worth + 2:
                self.guide = guide
                self._first = guided
        self._witnesses = [self._first.worlds]
        logs = self._first.log_weights - candidates.log_weights(self._first.worlds)
        self.about = float(np.exp(logs.clip(max=600)).sum() / trial)
        """Roughly how many worlds there are; 0 where no draw was one."""

    def sample(self) -> Sampled:
        if self.guide:
            guided = self._guided(self.guide)
            return guided if guided.error_trusted else min(guided, self._adapted(), key=lambda each: each.error)
        # Blind draws that all weigh about the same are a fair sample, from which no region can hide.
        is_even = not (self._candidates.program.weights or self._candidates.later)
        if is_even and self._first.worth > _FEWEST / 10:
            return self._sampled(self._drawn(self._mixture))
        return self._adapted()

    def _guided(self, guide: Guide) -> Sampled:
        drawn = self._drawn(guide)
        # Resampling lets a guide reach worlds that it is unlikely to draw, so its own worlds set the standard.
        own = guide.weigh(drawn.choices[:, :: 1 + drawn.worlds.size // _STUDIED])
        return self._sampled(drawn, self._misses_nothing(guide, drawn, own.log_weights.max()))

    def _adapted(self) -> Sampled:
        candidates = self._candidates
        finder = self._finder
        modes = finder.modes(_MODES)
        shown = candidates.tested(modes)[0]
        # A blind draw seldom has the picks that make its opening heavy, so with later layers it shows nothing.
        rare = finder.rare(shown if candidates.later else Worlds.joined([shown, self._first.worlds]))
        self._mixture.surround(rare, np.hstack([modes, self._first.heaviest()]))
        self._witnesses += [shown, candidates.tested(rare)[0]]
        drawn = self._drawn(self._mixture, adapting=True)
        if drawn.worth >= _FEWEST / 10:
            mean = np.logaddexp.reduce(drawn.log_weights) - log(self._draws)
            if candidates.later or (rare.shape[1] < MOST_REGIONS and self._misses_nothing(self._mixture, drawn, mean)):
                return self._sampled(drawn)
        scattered = finder.modes(2 * _MODES)  # they are biased, but at least they differ
        return self._sampled(Weighed(scattered, candidates.tested(scattered)[0], np.zeros(2 * _MODES)), trusted=False)

    @cached_property
    def _finder(self) -> WorldFinder:
        return WorldFinder(self._candidates, self._random)

    def _misses_nothing(self, proposal: Guide | Mixture, drawn: Weighed, usual: float) -> bool:
        """Whether clingo's worlds would weigh about as much as is usual, had they been drawn.

        One of them may be an outlier, unless it has a cell that no draw had.
        """
        rare = self._finder.rare(drawn.worlds)
        scattered = self._finder.modes(_HELD_OUT)
        weights = proposal.weigh(np.hstack([rare, rare, scattered])).log_weights
        return bool(np.count_nonzero(weights > usual + log(_SURPRISING)) < 2)

    def _drawn(self, proposal: Guide | Mixture, adapting: bool = False) -> Weighed:
        """Draw until the sample is worth enough. A mixture that is fitted anew starts its sample again."""
        batches: list[Weighed] = []
        with progress("Sampling", self._batches) as advance:
            for done in range(self._batches):
                advance(done)
                batch = proposal.draw(self._size)
                batches.append(batch)
                logs = np.concatenate([each.log_weights for each in batches])
                # One heavy draw can sway an atom by more than the number of effective draws shows.
                worth = min(effective(logs), _WANTED * _HEAVIEST_SHARE / normalised(logs).max(initial=1e-9))
                rate = worth / len(batches)
                left = self._batches - done
                is_slow = (rate * left < 2 * _WANTED and done < left) or (rate < _FEWEST / 2 and left > 3)
                if adapting and batch.worlds.size and (done < 2 or (is_slow and worth < _WANTED)):
                    self._mixture.fit(batch)
                    if done < 2:
                        self._witnesses.append(batch.worlds)
                    batches.clear()
                elif worth >= _WANTED:
                    break
        self._draws = self._size * len(batches)
        choices, worlds, _ = zip(*batches, strict=True)
        return Weighed(np.hstack(choices), Worlds.joined(worlds), logs)

    def _sampled(self, drawn: Weighed, trusted: bool = True) -> Sampled:
        """An equally weighted sample, with its error by the delta method.

        The error exceeds that of an even coin where the heavy draws differ from the rest.
        """
        kept = replace(drawn.worlds, weights=normalised(drawn.log_weights)).draw(KEPT, self._random)
        heavy = replace(drawn.worlds, weights=normalised(2 * drawn.log_weights)).draw(_STUDIED, self._random)
        odds = kept.odds(kept.bits)
        among_heavy = heavy.odds(heavy.bits)
        variance = (among_heavy * (1 - odds) ** 2 + (1 - among_heavy) * odds**2).max(initial=0.25)
        error = 3 * sqrt(variance / drawn.worth + 0.25 / KEPT) if trusted and drawn.worth >= _FEWEST else 1
        return Sampled(self._candidates.program, kept, error, *self._witnesses)
