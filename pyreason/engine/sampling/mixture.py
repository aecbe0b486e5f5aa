"""A mixture proposal. Each component draws candidates with its own tilt on every value of every layer."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.counting.candidates import CLOSED, Candidates, Indices
from pyreason.engine.counting.diagram import Choices, Floats
from pyreason.engine.sampling.sampled import drawn_rows
from pyreason.engine.terms import Term, parse

Singles = NDArray[np.float32]

# What was learnt may be too sure, so these shares of the picks take it half as seriously, and not at all.
_SOFT, _BLIND = 0.2, 0.08
_SWEEPS, _STEP, _STEEPEST = 5, 0.6, 30


class Mixture:
    """`tilts` has a row for each value of each layer, and a column for each component.

    The diagram keeps the opening choices within their rows, and gives each component's total exactly. A later layer
    on which a component has no tilt is left to the `model`.
    """

    def __init__(self, candidates: Candidates, tilts: Singles, model: "PickModel") -> None:
        self._candidates, self._model = candidates, model
        self._tilts = np.split(tilts, np.cumsum([layer.values for layer in candidates.layout.layers]))[:-1]
        self._modelled = {}
        for depth, (_, picks) in candidates.later.items():
            self._modelled[depth] = np.ptp(self._tilts[depth], axis=0) == 0
            self._tilts[depth] = self._tilts[depth][:picks] / self._tilts[depth][:picks].sum(axis=0)
        self._below = [np.array([[0.0], [1.0]]).repeat(tilts.shape[1], axis=1)]
        """For each opening layer, from the bottom: the weight below each state, by [state, component], rescaled."""
        self._log_totals = np.zeros(tilts.shape[1])
        for depth, edges in zip(candidates.opening[::-1], candidates.diagram.edges[::-1], strict=True):
            here = np.zeros((edges.shape[1], tilts.shape[1]))
            for targets, tilt in zip(edges, self._tilts[depth], strict=True):
                live = targets.nonzero()[0]
                here[live] += self._below[-1][targets[live]] * tilt
            self._log_totals += np.log(scale := here.max(axis=0))
            self._below.append(here / scale)

    def draw(self, counts: Indices, random: np.random.Generator) -> Choices:
        """Draw `counts[i]` candidates from each component `i`."""
        candidates, components = self._candidates, np.arange(len(counts)).repeat(counts)
        opening = np.empty((len(candidates.opening), len(components)), dtype=np.int16)
        states, draws = np.ones(len(components), dtype=np.intp), np.arange(len(components))
        steps = zip(opening, candidates.opening, candidates.diagram.edges, self._below[-2::-1], strict=True)
        for values, depth, edges, below in steps:
            targets = edges.take(states, axis=1)
            odds = below.take(targets * len(counts) + components) * self._tilts[depth].repeat(counts, axis=1)
            values[:] = drawn_rows(odds, random)
            states = targets[values, draws]
        traits = self._model.traits(opening)

        def pick(depth: int, at: Indices) -> Choices:
            own, odds = components[at], self._model.odds(depth, traits[:, at])
            return drawn_rows(np.where(self._modelled[depth][own], odds, self._tilts[depth][:, own]), random)

        return candidates.completed(opening, pick)

    def chances(self, choices: Choices) -> tuple[Singles, Floats]:
        """Each candidate's chance under each component, as a share of its best; and the logarithm of that best."""
        logs = np.tile(-self._log_totals.astype(np.float32), (choices.shape[1], 1))
        traits = self._model.traits(choices[self._candidates.opening])
        for depth in self._candidates.opening:
            logs += np.log(self._tilts[depth]).take(choices[depth], axis=0)
        for depth, modelled in self._modelled.items():
            at = np.flatnonzero(choices[depth] != CLOSED)
            picks, odds = choices[depth, at], self._model.odds(depth, traits[:, at])
            by_model = np.log(odds[picks, np.arange(len(at))])
            logs[at] += np.where(modelled, by_model[:, None], np.log(self._tilts[depth]).take(picks, axis=0))
        logs -= (best := logs.max(axis=1))[:, None]
        return np.exp(logs.clip(-60, out=logs), out=logs), best.astype(np.float64)


class PickModel:
    """A log-linear model of later picks, from what the names of their atoms have in common.

    Evidence such as "Ann ended with the Tanner's card" has hundreds of causes, each too rare to learn by itself. By
    name they are one: whoever swaps, swaps Ann with whoever was dealt that card. So a *subject* is a constant in which
    the picks of a layer differ, and its *trait* in a candidate is the opening atom that names it. A layer's *family* is
    its atom without subjects. Where names mean nothing, nothing is learnt, and the importance weights are still right.

    Each family, and each layer, has a parameter for every subject and for every trait. Those of a pick add up.
    """

    def __init__(self, candidates: Candidates) -> None:
        program, layers = candidates.program, candidates.layout.layers
        names = {program.circuit.source(literal): name for name, literal in program.world_atoms.items()}
        atoms = [
            [parse(names.get(variable, "unnamed")) for variable in layer.variables]
            for layer in layers
            if candidates.later
        ]
        named = {depth: [_constants(atom) for atom in atoms[depth]] for depth in candidates.later}
        differing = (set().union(*own) - set.intersection(*own) for own in named.values())
        subjects = sorted(set().union(*differing), key=str)
        self._subjects = len(subjects)
        self._names: dict[int, Singles] = {}
        """By later layer: whether a pick names a subject, as [pick, subject]."""
        self._owners: dict[int, list[int]] = {}
        owners: dict[Term, int] = {}
        for depth, later in candidates.later.items():
            picks = [*named[depth], set()][: later.picks]
            self._names[depth] = np.array([[each in own for each in subjects] for own in picks], dtype=np.float32)
            keys = (depth, _without(atoms[depth][0], subjects))
            self._owners[depth] = [owners.setdefault(key, len(owners)) for key in keys]
        traits: dict[Term, int] = {}
        self._opening = candidates.opening if subjects else []
        self._traits = [np.full((len(subjects), layers[depth].values), len(subjects)) for depth in self._opening]
        """By opening layer: the trait that a value gives a subject. Traits are numbered after the subjects."""
        for depth, table in zip(self._opening, self._traits, strict=True):
            for value, atom in enumerate(atoms[depth]):
                for each in sorted(_constants(atom).intersection(subjects), key=str):
                    table[subjects.index(each), value] += traits.setdefault(_without(atom, [each]), len(traits) + 1)
        self._logs = np.zeros((len(owners), len(subjects) + len(traits) + 1), dtype=np.float32)

    def traits(self, opening: Choices) -> Indices:
        """[subject, candidate]. A subject that several opening atoms name shows only one of them."""
        found: Indices = np.zeros((self._subjects, opening.shape[1]), dtype=np.intp)
        for table, values in zip(self._traits, opening, strict=False):
            found = np.maximum(found, table.take(values, axis=1))
        return found

    def odds(self, depth: int, traits: Indices) -> Singles:
        """[pick, candidate]."""
        sharp = self._unscaled(depth, traits)
        soft = np.sqrt(sharp)
        odds: Singles = sharp * ((1 - _SOFT - _BLIND) / sharp.sum(axis=0)) + soft * (_SOFT / soft.sum(axis=0))
        return odds + _BLIND / len(odds)

    def _unscaled(self, depth: int, traits: Indices) -> Singles:
        logs = self._logs[self._owners[depth]].sum(axis=0)
        scores: Singles = self._names[depth] @ (logs.take(traits) + logs[: len(traits), None])
        np.exp(scores.clip(-_STEEPEST, _STEEPEST), out=scores)
        return scores

    def fit(self, choices: Choices, doubt: float) -> None:
        """Move towards these candidates by iterative scaling. What under `doubt` of them say counts for less."""
        all_traits = self.traits(choices[self._opening])
        opened = {depth: at for depth in self._names if len(at := np.flatnonzero(choices[depth] != CLOSED))}
        for _ in range(_SWEEPS):
            seen, expected = np.full((2, *self._logs.shape), doubt)
            for depth, at in opened.items():
                traits, names = all_traits[:, at], self._names[depth].T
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
