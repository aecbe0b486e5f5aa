"""Features for the log-linear model: what later picks have in common, as the names of their atoms show it.

Evidence such as "Ann ended with the Tanner's card" has hundreds of causes, each too rare to learn by itself. By name
they are one: whoever swaps, swaps Ann with whoever was dealt that card. So a *subject* is a constant in which the picks
of a layer differ, and a pick's *family* is its atom without subjects. In a candidate a subject has two *traits*: the
opening atom that names it, and its *mark*, the family of an earlier pick that chose it.
"""

from collections.abc import Collection, Hashable, Iterator
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from pyreason.engine.counting.diagram import Choices
from pyreason.engine.counting.stages import Indices, Stages
from pyreason.engine.ground.program import Program
from pyreason.engine.terms import Term, parse

KINDS = SUBJECT, TRAIT, MARK, SUBJECT_AND_TRAIT, SUBJECT_AND_MARK, ITSELF = range(6)
"""Of feature: what a pick of some family names. The last is the very pick."""

_NO_TRAIT = 0  # a row of the traits that is always 0


class Items(NamedTuple):
    """Of one layer. An item says that a pick has a feature, which comes in a version for each value of a trait."""

    picks: Indices
    features: Indices
    traits: Indices


class PickFeatures:
    def __init__(self, program: Program, stages: Stages) -> None:
        names = {program.circuit.source(literal): name for name, literal in program.world_atoms.items()}
        layers = stages.layout.layers
        atoms = [[parse(names.get(variable, "unnamed")) for variable in layer.variables] for layer in layers]
        differing = {depth: _differing(atoms[depth]) for depth in stages.later}
        subjects = dict.fromkeys(each for own in differing.values() for each in own)
        self._subjects = {each: row for row, each in enumerate(subjects, _NO_TRAIT + 1)}

        patterns: dict[Term, int] = {}
        self._readings: dict[tuple[int, int], Choices] = {}
        """By (opening layer, trait): what each value of the layer makes it, or 0."""
        for depth in stages.opening:
            for value, atom in enumerate(atoms[depth]):
                for each in filter(subjects.__contains__, _constants(atom)):
                    blank = np.zeros(layers[depth].values, dtype=np.int16)
                    reading = self._readings.setdefault((depth, self._subjects[each]), blank)
                    reading[value] = patterns.setdefault(_without(atom, [each]), len(patterns) + 1)

        families: dict[Term, int] = {}
        numbers: dict[tuple[int, Hashable], int] = {}
        self._chosen: dict[int, Indices] = {}
        """By later layer: the marks that each pick sets, as [place in the atom, pick], padded with _NO_TRAIT."""
        self.families: dict[int, int] = {}
        """A number for each later layer, the same for those that are alike."""
        self.layers: dict[int, Items] = {}
        for depth, own in differing.items():
            items, marks = [], list[list[int]]()
            for pick, atom in enumerate(atoms[depth]):
                family = self.families[depth] = families.setdefault(_without(atom, subjects), len(families) + 1)
                named = [each for each in _constants(atom) if each in subjects]
                chosen = [each for each in named if each in own]
                marks.append([self._subjects[each] + len(subjects) for each in chosen])
                found = [*self._features(family, named, chosen), (ITSELF, atom, _NO_TRAIT)]
                items += [(pick, numbers.setdefault((kind, key), len(numbers)), trait) for kind, key, trait in found]
            marks += [[]] * (stages.later[depth].picks - len(marks))
            self._chosen[depth] = np.array(list(zip_longest(*marks, fillvalue=_NO_TRAIT)), dtype=np.intp)
            self.layers[depth] = Items(*np.array(items).T)
        self.kinds = np.array([kind for kind, _ in numbers], dtype=np.intp)
        """Of each feature."""
        self.traits, self.versions = 2 * len(subjects) + 1, max(len(patterns), len(families)) + 1

    def _features(self, family: int, named: list[Term], chosen: list[Term]) -> Iterator[tuple[int, Hashable, int]]:
        for each in chosen:
            trait = self._subjects[each]
            mark = trait + len(self._subjects)
            yield from ((SUBJECT, (family, each), _NO_TRAIT), (TRAIT, family, trait), (MARK, family, mark))
            yield from ((SUBJECT_AND_TRAIT, (family, other), trait) for other in named if other != each)
            yield from ((SUBJECT_AND_MARK, (family, other), mark) for other in chosen)

    def traits_in(self, choices: Choices) -> Choices:
        """[trait, candidate], with no marks yet. A subject that several opening atoms name shows only one of them."""
        traits = np.zeros((self.traits, choices.shape[1]), dtype=np.int16)
        for (depth, trait), reading in self._readings.items():
            np.maximum(traits[trait], reading.take(choices[depth]), out=traits[trait])
        return traits

    def mark(self, traits: Choices, at: Indices, depth: int, picks: Indices) -> None:
        for rows in self._chosen[depth]:
            traits[rows.take(picks), at] = self.families[depth]
        traits[_NO_TRAIT, at] = 0


def _constants(term: Term) -> list[Term]:
    if not isinstance(term, tuple):
        return [term]
    return list(dict.fromkeys(each for argument in term[1:] for each in _constants(argument)))


def _differing(atoms: list[Term]) -> list[Term]:
    named = [_constants(atom) for atom in atoms]
    shared = set(named[0]).intersection(*named)
    return list(dict.fromkeys(each for own in named for each in own if each not in shared))


def _without(term: Term, constants: Collection[Term]) -> Term:
    if isinstance(term, tuple):
        return (term[0], *(_without(argument, constants) for argument in term[1:]))
    return "_" if term in constants else term
