"""A proposal for sequential importance sampling: it draws layer by layer, and looks ahead through each automaton.

Belief propagation tells every automaton how the others lean, so that their separate look-aheads, multiplied, come
close to the true odds. It need not converge or be right: importance weights correct for whatever it gets wrong.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.counting.automata import Automaton
from pyreason.engine.counting.diagram import Choices, Floats
from pyreason.engine.counting.layers import Layout
from pyreason.limits import check_time

# Left alone, messages that run in loops grow sure of one world, and the sample then looks precise while it misses the
# others. So each round keeps less than the whole of a message (the two powers sum to 0.9), and none rules a value out.
_NEW, _OLD = 0.5, 0.4
_LEAST_MESSAGE = 0.01
_LEAST_TILT = 1e-4


class Proposal:
    def __init__(self, layout: Layout, machines: Sequence[Automaton]) -> None:
        self._machines = machines
        self.tilts = [np.ones(layer.values) for layer in layout.layers]
        """How strongly to favour each value of each layer."""
        self._messages = [[np.ones(table.shape[1]) for table in machine.tables] for machine in machines]
        self._beliefs = [tilt.copy() for tilt in self.tilts]
        self._outlooks: list[list[Floats]] = [[] for _ in machines]
        self.cost = sum(table.shape[1] for machine in machines for table in machine.tables) + sum(map(len, self.tilts))
        """Of one draw, in array elements touched."""
        self.settle(8)

    def tilt(self, factors: Sequence[Floats]) -> None:
        for tilt, belief, factor in zip(self.tilts, self._beliefs, factors, strict=True):
            tilt *= factor
            tilt /= tilt.max()
            np.maximum(tilt, _LEAST_TILT, out=tilt)
            belief *= factor
        self.settle(3)

    def settle(self, rounds: int) -> None:
        for _ in range(rounds):
            check_time("sampling")
            for index, machine in enumerate(self._machines):
                self._outlooks[index] = self._pass_messages(machine, self._messages[index])

    def _pass_messages(self, machine: Automaton, messages: list[Floats]) -> list[Floats]:
        """Returns the automaton's outlook at each of its layers: how good the future is, by [state, value]."""
        leanings = [self._beliefs[depth] / message for depth, message in zip(machine.depths, messages, strict=True)]
        outlooks, future = [], np.array([1.0, 0.0])  # the last item is where index DEAD lands
        for table, leaning in zip(reversed(machine.tables), reversed(leanings), strict=True):
            outlooks.append(future[table])
            future = outlooks[-1] @ leaning
            future = np.append(np.maximum(future / future.max(), 1e-200), 0.0)
        outlooks.reverse()
        past: NDArray[Any] = np.ones(1)
        for step, (depth, table) in enumerate(zip(machine.depths, machine.tables, strict=True)):
            message = past @ outlooks[step]
            messages[step] = np.maximum(message / message.max(), _LEAST_MESSAGE) ** _NEW * messages[step] ** _OLD
            belief = leanings[step] * messages[step]
            self._beliefs[depth] = np.maximum(belief / belief.max(), 1e-100)
            past = np.bincount(table.ravel() + 1, np.outer(past, leanings[step]).ravel())[1:]
            past = np.maximum(past / past.max(), 1e-100)
        return outlooks

    def draw(self, count: int, random: np.random.Generator) -> tuple[Choices, Floats]:
        """The draws that met no dead end, and the logarithm of each one's chance."""
        readers: list[list[tuple[int, NDArray[np.intp], NDArray[np.float32]]]] = [[] for _ in self.tilts]
        for index, machine in enumerate(self._machines):
            for depth, table, outlook in zip(machine.depths, machine.tables, self._outlooks[index], strict=True):
                relative = np.maximum(outlook / outlook.max(axis=1, keepdims=True), _LEAST_MESSAGE) * (table >= 0)
                readers[depth].append((index, np.maximum(table, 0).ravel(), relative.T.astype(np.float32, order="C")))
        states = [np.zeros(count, dtype=np.intp)] * len(self._machines)
        choices = np.zeros((len(self.tilts), count), dtype=np.int16)
        log_chances, alive, draws = np.zeros(count), np.ones(count, dtype=np.bool_), np.arange(count)
        for tilt, reading, values in zip(self.tilts, readers, choices, strict=True):
            check_time("sampling")
            precision = np.float32 if len(reading) < 8 else np.float64  # many small factors would underflow
            odds: NDArray[Any] = tilt.astype(precision).repeat(count).reshape(-1, count)
            for index, _, factors in reading:
                odds *= factors.take(states[index], axis=1) if factors.shape[1] > 1 else factors
            total = odds.sum(axis=0, dtype=np.float64)
            point = random.random(count) * total
            for share in odds[:-1]:
                point -= share
                values += point >= 0
            chosen = odds.take(values.astype(np.intp) * count + draws)
            alive &= chosen > 0
            log_chances += np.log(np.where(alive, chosen, 1) / np.where(alive, total, 1))
            for index, table, _ in reading:
                states[index] = table.take(states[index] * len(tilt) + values)
        return choices[:, alive], log_chances[alive]
