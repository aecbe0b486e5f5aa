"""An adaptive proposal (population Monte Carlo): a mixture whose components each tilt every value of every layer.

The first component draws blindly. Every other is centred on a world: at first on those that clingo finds, and then on
the heaviest draws, which show what the mixture neglects.
"""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.counting.candidates import CLOSED, Candidates, Weighed
from pyreason.engine.counting.layers import Choices
from pyreason.engine.sampling.sampled import drawn_rows, normalised
from pyreason.engine.terms import Term, parse
from pyreason.engine.worlds import Floats, Indices, unpack

Singles = NDArray[np.float32]

_MOST_COMPONENTS = 100
_MOST_SWEPT = 30_000_000
_MOST_NEIGHBOURS = 100_000_000
_STUDIED = 2_048
_EM_STEPS = 10
_BLIND = 0.03  # the share of the draws that is kept for the first component
_EXPLORING = 0.3  # and the share that all components get alike
_BROKEN = 12.0  # what a broken constraint costs, as a logarithm
_STEEPEST = 2.0  # and the most that a change can gain
_STRAYS = 0.5
_SHARPER = 1.5
_TILTING_STEP = 0.4
_DOUBT = 4
# What was learnt may be too sure, so these shares of the picks take it half as seriously, and not at all.
_SOFT_PICKS = 0.2
_BLIND_PICKS = 0.08
_SWEEPS = 5
_STEP = 0.6
_MOST_SCORE = 30


class Mixture:
    """The diagram keeps the opening choices within their rows, and gives each component's total exactly.

    A later layer on which a component has no tilt is left to a model of the picks.
    """

    def __init__(self, candidates: Candidates, random: np.random.Generator) -> None:
        self._candidates = candidates
        self._random = random
        self._model = PickModel(candidates)
        self._sizes = candidates.layout.sizes.ravel()
        self._starts = self._sizes.cumsum() - self._sizes
        """The first row of each layer, in a table that has a row for each value of each layer."""
        self._edges = candidates.diagram.edges
        self._room = min(_MOST_COMPONENTS, _MOST_SWEPT // (1 + sum(edges.size for edges in self._edges)))
        self._studied = np.zeros((len(self._sizes), 0), dtype=np.int16)
        self._common = np.ones((self._sizes.sum(), 1), dtype=np.float32)
        """A tilt that is learnt for all components but the blind one."""
        self._use(self._common.copy())

    def _use(self, tilts: Singles) -> None:
        """`tilts` has a row for each value of each layer, and a column for each component."""
        self._all_tilts = tilts
        self._tilts = np.split(tilts, self._starts[1:])
        self._shares = np.full(tilts.shape[1], 1 / tilts.shape[1])
        self._log_totals = np.zeros(tilts.shape[1])
        self._modelled = {depth: np.ptp(self._tilts[depth], axis=0) == 0 for depth in self._candidates.later}
        for depth, (_, picks) in self._candidates.later.items():
            self._tilts[depth] = self._tilts[depth][:picks] / self._tilts[depth][:picks].sum(axis=0)
        self._below = [np.array([[0.0], [1.0]]).repeat(tilts.shape[1], axis=1)]
        """For each opening layer: the weight below each state, by [state, component], rescaled."""
        for depth, edges in reversed(list(enumerate(self._edges))):
            here = np.zeros((edges.shape[1], tilts.shape[1]))
            for targets, tilt in zip(edges, self._tilts[depth], strict=True):
                live = targets.nonzero()[0]
                here[live] += self._below[0][targets[live]] * tilt
            scale = here.max(axis=0)
            self._log_totals += np.log(scale)
            self._below.insert(0, here / scale)

    def draw(self, count: int) -> Weighed:
        return self.weigh(self._drawn(self._random.multinomial(count, self._shares)))

    def _drawn(self, counts: Indices) -> Choices:
        """`counts[i]` candidates from each component `i`."""
        components = np.arange(len(counts)).repeat(counts)
        opening = np.empty((len(self._edges), len(components)), dtype=np.int16)
        states = np.ones_like(components)
        for values, edges, below, tilts in zip(opening, self._edges, self._below[1:], self._tilts, strict=False):
            odds = below.take(edges.take(states, axis=1) * len(counts) + components) * tilts.repeat(counts, axis=1)
            values[:] = drawn_rows(odds, self._random)
            states = edges[values, states]
        traits = self._model.traits(opening)

        def pick(depth: int, at: Indices) -> Choices:
            own = components[at]
            odds = self._model.odds(depth, traits[:, at])
            return drawn_rows(np.where(self._modelled[depth][own], odds, self._tilts[depth][:, own]), self._random)

        return self._candidates.completed(opening, pick)

    def weigh(self, choices: Choices) -> Weighed:
        """Each weight is the world's own, over its chance of being drawn by the whole mixture."""
        found = self._candidates.weighed(choices, self._random, np.zeros(choices.shape[1]))
        chances, best = self._chances(found.choices)
        return found._replace(log_weights=found.log_weights - best - np.log(chances @ self._shares.astype(np.float32)))

    def _chances(self, choices: Choices) -> tuple[Singles, Singles]:
        """Each candidate's chance under each component, as a share of its best; and the logarithm of that best."""
        logs = np.tile(-self._log_totals.astype(np.float32), (choices.shape[1], 1))
        traits = self._model.traits(choices)
        for values, tilts in zip(choices[: len(self._edges)], self._tilts, strict=False):
            logs += np.log(tilts).take(values, axis=0)
        for depth, modelled in self._modelled.items():
            at = np.flatnonzero(choices[depth] != CLOSED)
            picks = choices[depth, at]
            by_model = np.log(self._model.odds(depth, traits[:, at])[picks, np.arange(len(at))])
            logs[at] += np.where(modelled, by_model[:, None], np.log(self._tilts[depth]).take(picks, axis=0))
        best = logs.max(axis=1)
        logs -= best[:, None]
        return np.exp(logs.clip(-60, out=logs), out=logs), best

    def surround(self, rare: Choices, heavy: Choices) -> None:
        """Add the first components to the blind one. That of a rare world keeps to its way of meeting constraints."""
        # A constraint that no blind draw breaks is kept by the way of drawing, and says nothing of where to draw.
        self._watched = self._candidates.tested(self._drawn(np.array([2 * _STUDIED])))[1].any(axis=1)
        self._use(np.hstack([self._all_tilts, self._tilts_around(rare, pooling=False), self._tilts_around(heavy)]))

    def fit(self, batch: Weighed) -> None:
        """Add components for the heaviest draws. Then fit the model, the common tilt and the shares to all."""
        drawn = batch.choices[:, self._random.choice(batch.worlds.size, _STUDIED, p=normalised(batch.log_weights))]
        self._studied = np.hstack([self._studied[:, ::2], drawn])
        self._model.fit(self._studied, 1 + self._studied.shape[1] / batch.worth)
        # Without later layers each component has its own way of meeting the constraints, and they share nothing.
        step = self._shortfalls(drawn, _DOUBT * _STUDIED / batch.worth) ** (_TILTING_STEP if self._modelled else 0)
        self._common *= step
        kept = self._all_tilts[:, 1 + np.argsort(-self._shares[1:], kind="stable")[: self._room]]
        self._use(np.hstack([np.ones_like(step), kept * step, self._tilts_around(batch.heaviest()) * self._common]))
        chances = self._chances(self._studied)[0]
        shares = self._shares
        for _ in range(_EM_STEPS):  # expectation maximisation
            shares *= 1 / (chances @ shares) @ chances / len(chances)
        shares[:] = shares * (1 - _BLIND - _EXPLORING) + _EXPLORING / len(shares)
        shares[0] += _BLIND

    def _shortfalls(self, wanted: Choices, doubt: float) -> Singles:
        """For each opening value, how many times as often these candidates have it as the mixture draws it."""
        own = self._drawn(self._random.multinomial(_STUDIED, self._shares))
        rows = ((each + self._starts[:, None])[: len(self._edges)] for each in (wanted, own))
        seen, expected = (np.bincount(each.ravel(), minlength=len(self._common)) + doubt for each in rows)
        return np.asarray(seen / expected, dtype=np.float32)[:, None]

    def _tilts_around(self, anchors: Choices, pooling: bool = True) -> Singles:
        """For each world, tilts by what it would weigh with one layer changed, as a Gibbs sampler would see it."""
        candidates = self._candidates
        sizes = self._sizes
        starts = self._starts
        depths = np.arange(len(sizes)).repeat(sizes)  # of each row of the tilts
        anchors = anchors[:, : min(self._room, _MOST_NEIGHBOURS // (len(depths) * len(sizes) or 1))]
        rows, columns = np.nonzero(anchors[depths] != CLOSED)
        neighbours = anchors[:, columns]
        neighbours[depths[rows], np.arange(len(rows))] = rows - starts[depths[rows]]
        neighbours = candidates.reopened(neighbours)
        worlds, broken = candidates.tested(neighbours)

        def gains(scores: Floats) -> Floats:
            table = np.zeros((len(depths), anchors.shape[1]))
            table[rows, columns] = scores
            own = np.take_along_axis(table, starts[:, None] + anchors.clip(0), axis=0)
            np.exp((table - own[depths]).clip(-40, _STEEPEST), out=table)
            return table

        tilts = gains(-_BROKEN * unpack(broken[self._watched], worlds.size).sum(axis=0))
        if pooling and candidates.later:
            # A constraint on later picks has too many causes for a component each, so the model meets it instead.
            usual = (tilts / np.add.reduceat(tilts, starts)[depths]).mean(axis=1, keepdims=True)
            tilts = np.where(depths[:, None] < len(self._edges), usual**_SHARPER, 1)
        weights = candidates.log_weights(worlds) if candidates.decisive else 0
        tilts = tilts * gains(candidates.log_picks(neighbours) + weights)
        tilts /= np.maximum.reduceat(tilts, starts)[depths]
        # What one change cannot reach, several may. So some draws stray from what seems needed.
        least = np.minimum.reduceat(tilts, starts)
        means = np.add.reduceat(tilts, starts) / sizes[:, None]
        floors = _STRAYS / (np.count_nonzero(least < 0.05, axis=0) + 2) * means
        return np.where(least[depths] > 0.5, 1, tilts + floors[depths]).astype(np.float32)


class PickModel:
    """A log-linear model of later picks, from what the names of their atoms have in common.

    Evidence such as "Ann ended with the Tanner's card" has hundreds of causes, each too rare to learn by itself. By
    name they are one: whoever swaps, swaps Ann with whoever was dealt that card. So a *subject* is a constant in which
    the picks of a layer differ, and its *trait* in a candidate is the opening atom that names it. A layer's *family* is
    its atom without subjects. Where names mean nothing, nothing is learnt, and the importance weights are still right.

    Each family, and each layer, has a parameter for every subject and for every trait. Those of a pick add up.
    """

    def __init__(self, candidates: Candidates) -> None:
        program = candidates.program
        layers = candidates.layout.layers if candidates.later else []
        names = {program.circuit.source(literal): name for name, literal in program.world_atoms.items() if layers}
        atoms = [[parse(names.get(variable, "unnamed")) for variable in layer.variables] for layer in layers]
        named = {depth: list(map(_constants, atoms[depth])) for depth in candidates.later}
        subjects = sorted(
            {each for own in named.values() for each in set.union(*own) - set.intersection(*own)}, key=str
        )
        self._names: dict[int, Singles] = {}
        """By later layer: whether a pick names a subject, as [pick, subject]."""
        self._owners: dict[int, list[int]] = {}
        owners: dict[Term, int] = {}
        traits: dict[Term, int] = {}
        self._subjects = len(subjects)
        for depth, later in candidates.later.items():
            picks = [*named[depth], set()][: later.picks]
            self._names[depth] = np.array([[each in own for each in subjects] for own in picks], dtype=np.float32)
            keys = (depth, _without(atoms[depth][0], subjects))
            self._owners[depth] = [owners.setdefault(key, len(owners)) for key in keys]
        self._traits = [np.full((len(subjects), layer.values), len(subjects)) for layer in layers[: -len(named)]]
        """By opening layer: the trait that a value gives a subject. Traits are numbered after the subjects."""
        for table, own in zip(self._traits, atoms, strict=False):
            for value, atom in enumerate(own):
                for each in sorted(_constants(atom).intersection(subjects), key=str):
                    table[subjects.index(each), value] += traits.setdefault(_without(atom, [each]), len(traits) + 1)
        self._logs = np.zeros((len(owners), len(subjects) + len(traits) + 1), dtype=np.float32)

    def traits(self, choices: Choices) -> Indices:
        """[subject, candidate]. A subject that several opening atoms name shows only one of them."""
        found = np.full((self._subjects, choices.shape[1]), self._subjects)
        for table, values in zip(self._traits, choices, strict=False):
            np.maximum(found, table.take(values, axis=1), out=found)
        return found

    def odds(self, depth: int, traits: Indices) -> Singles:
        """[pick, candidate]."""
        sharp = self._unscaled(depth, traits)
        soft = np.sqrt(sharp)
        odds: Singles = sharp * ((1 - _SOFT_PICKS - _BLIND_PICKS) / sharp.sum(axis=0))
        odds += soft * (_SOFT_PICKS / soft.sum(axis=0)) + _BLIND_PICKS / len(odds)
        return odds

    def _unscaled(self, depth: int, traits: Indices) -> Singles:
        logs = self._logs[self._owners[depth]].sum(axis=0)
        scores: Singles = self._names[depth] @ (logs.take(traits) + logs[: len(traits), None])
        np.exp(scores.clip(-_MOST_SCORE, _MOST_SCORE), out=scores)
        return scores

    def fit(self, choices: Choices, doubt: float) -> None:
        """Move towards these candidates by iterative scaling. What under `doubt` of them say counts for less."""
        all_traits = self.traits(choices)
        opened = {depth: np.flatnonzero(choices[depth] != CLOSED) for depth in self._names}
        for _ in range(_SWEEPS):
            seen, expected = np.full((2, *self._logs.shape), doubt)
            for depth, at in opened.items():
                traits = all_traits[:, at]
                names = self._names[depth].T
                odds = self._unscaled(depth, traits)
                for total, uses in ((seen, names[:, choices[depth, at]]), (expected, names @ odds / odds.sum(axis=0))):
                    counts = np.bincount(traits.ravel(), uses.ravel(), total.shape[1])
                    counts[: len(uses)] = uses.sum(axis=1)
                    total[self._owners[depth]] += counts
            self._logs += _STEP * np.log(seen / expected).clip(-2, 2)


def _constants(term: Term) -> set[Term]:
    return set().union(*map(_constants, term[1:])) if isinstance(term, tuple) else {term}


def _without(term: Term, constants: Collection[Term]) -> Term:
    if isinstance(term, tuple):
        return (term[0], *(_without(argument, constants) for argument in term[1:]))
    return "_" if term in constants else term
