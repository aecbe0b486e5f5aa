"""Sequential Monte Carlo, twisted by belief propagation, for rows whose diagram would be too large.

The diagram is the product of the rows' automata, and here they stay apart. Belief propagation estimates the weight of
the futures of each of their states, and a draw picks each value by the product of the estimates that it leads to. A
poor estimate costs draws, but causes no bias.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from pyreason.engine.counting.candidates import Candidates, Weighed
from pyreason.engine.counting.diagram import SMALL
from pyreason.engine.counting.layers import Choices, Layout, with_gates
from pyreason.engine.counting.product import DEAD, automata
from pyreason.engine.sampling.sampled import drawn_rows, effective, normalised
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.worlds import Floats, Indices, spread

_ROUNDS = 4
_TINY = 1e-300
_TRUST = 0.85  # an exponent: rows that overlap make belief propagation too sure
_LEAST_EFFECTIVE = 0.6
_HOPELESS = -1e5  # the logarithm of the dead state's weight
_MOST_READINGS = 10_000  # of a layer by an automaton


def guides(candidates: Candidates, random: np.random.Generator) -> Iterator["Guide"]:
    """One that begins with the layers in many short rows, and ends with free ones. Then one in the diagram's order."""
    is_narrow = candidates.diagram.layout.rows == candidates.layout.rows
    if candidates.later or (is_narrow and not candidates.thorough):  # then it is not rows that most draws fail
        return
    system = candidates.system
    layers = candidates.layout.layers
    strain: Counter[int] = Counter()
    for row in candidates.layout.rows:
        strain.update(dict.fromkeys(map(abs, row.literals), 10**6 // len(row.literals) ** 2))
    hardest = sorted(layers, key=lambda layer: -sum(map(strain.__getitem__, layer.variables)) / layer.values)
    with suppress(OutOfBudgetError):
        for order in (hardest, layers):
            yield Guide(candidates, with_gates(order, system.rows, system), random)


class _Step(NamedTuple):
    """The automata that read one layer. Their states are numbered through all steps: 0 is dead, and 1 accepts."""

    readers: list[int]
    states: slice
    owners: Indices
    """The reader of each state."""
    targets: Indices
    """By [state, value]."""


class Guide:
    """Raises OutOfBudgetError if the automata are too large, and NoWorldError if one accepts nothing."""

    def __init__(self, candidates: Candidates, layout: Layout, random: np.random.Generator) -> None:
        self._candidates = candidates
        self._random = random
        self._depths = [layout.places[layer.variables[0]][0] for layer in candidates.layout.layers]
        machines = automata(layout, 5 * SMALL)
        if sum(map(len, machines)) > _MOST_READINGS:
            raise OutOfBudgetError
        size = 2
        self._starts = np.ones(len(machines), dtype=np.intp)
        self._steps: list[_Step] = []
        for depth, layer in reversed(list(enumerate(layout.layers))):
            tables = {reader: machine[depth] for reader, machine in enumerate(machines) if depth in machine}
            targets = [np.zeros((0, layer.values), dtype=np.intp)]
            owners: list[int] = []
            for owner, (reader, table) in enumerate(tables.items()):
                targets.append(np.where(table == DEAD, 0, table + self._starts[reader]))
                self._starts[reader] = size + len(owners)
                owners += [owner] * len(table)
            states = slice(size, size + len(owners))
            size = states.stop
            self._steps.insert(0, _Step(list(tables), states, np.array(owners, dtype=np.intp), np.vstack(targets)))
        logs = _TRUST * np.log(self._futures(size) + _TINY)
        logs[0] = _HOPELESS
        self._log_start = logs[self._starts].sum()
        self._gains = [(logs[step.targets] - logs[step.states, None]).astype(np.float32) for step in self._steps]

    def _futures(self, size: int) -> Floats:
        """Each state's chance to be accepted, if each later value is drawn by what the other automata make of it."""
        above = np.ones(size)
        below = np.minimum(np.arange(size), 1.0)
        cavities = [
            np.ones((len(readers), targets.shape[1])) / targets.shape[1] for readers, *_, targets in self._steps
        ]

        def updated(depth: int) -> Any:
            _, states, owners, targets = self._steps[depth]
            messages = np.full_like(cavities[depth], _TINY)
            np.add.at(messages, owners, above[states, None] * below[targets])
            logs = np.log(messages / messages.sum(axis=1, keepdims=True) + 1e-6)
            others = logs.sum(axis=0) - logs
            cavities[depth] = (cavities[depth] + np.exp(others - np.logaddexp.reduce(others, 1, keepdims=True))) / 2
            return cavities[depth][owners]

        for _ in range(_ROUNDS):
            above[:] = 0
            above[self._starts] = 1
            for depth, (_, states, _, targets) in enumerate(self._steps):
                np.add.at(above, targets, above[states, None] * updated(depth))
            for depth, (_, states, _, targets) in reversed(list(enumerate(self._steps))):
                below[states] = (below[targets] * updated(depth)).sum(axis=1)
        return below

    def draw(self, count: int) -> Weighed:
        """Draws with one ancestor are much alike, so one of them stands for all, and has their whole weight."""
        choices, logs, ancestors = self._walk(count, {})
        order = np.argsort(-logs - self._random.gumbel(size=count))
        kept = order[np.unique(ancestors[order], return_index=True)[1]]
        totals = np.full(count, -np.inf)
        np.logaddexp.at(totals, ancestors, logs)
        kept = kept[logs[kept] > _HOPELESS / 2]
        return self._candidates.weighed(choices.take(kept, axis=1), self._random, totals[ancestors[kept]])

    def weigh(self, choices: Choices) -> Weighed:
        """Each weight is the world's own, over its chance of being drawn without resampling."""
        logs = self._walk(choices.shape[1], dict(zip(self._depths, choices, strict=True)))[1]
        return self._candidates.weighed(choices, self._random, logs)

    def _walk(self, count: int, given: dict[int, Choices]) -> tuple[Choices, Floats, Indices]:
        """Draw the layers that are not given. Returns the draws, their log weights, and their first ancestors."""
        at = self._starts.astype(np.int32)[:, None].repeat(count, axis=1)
        ancestors = np.arange(count)
        choices = np.zeros((len(self._steps), count), dtype=np.int16)
        logs = np.full(count, self._log_start)
        for depth, ((readers, states, _, targets), gains) in enumerate(zip(self._steps, self._gains, strict=True)):
            if not given and effective(logs) < _LEAST_EFFECTIVE * count:  # systematic resampling
                copies = spread(normalised(logs), count, self._random.random())
                at = at.take(copies, axis=1)
                choices = choices.take(copies, axis=1)
                ancestors = ancestors[copies]
                logs[:] = np.logaddexp.reduce(logs) - np.log(count)
            here = at[readers] - states.start  # a dead draw goes on anywhere, with its weight of nothing
            scores = np.zeros((count, gains.shape[1]), dtype=np.float32)
            for own in here:
                scores += gains.take(own, axis=0, mode="clip")
            scores = scores.T.copy()
            best = scores.max(axis=0)
            odds = np.exp(scores - best)
            choices[depth] = given.get(depth, drawn_rows(odds, self._random))
            logs += best + np.log(odds[-1])  # `drawn_rows` has left their total there
            at[readers] = targets.take(here * len(odds) + choices[depth], mode="clip")
        return choices[self._depths], logs, ancestors
