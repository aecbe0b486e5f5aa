"""Counting arguments: some constraints need so many cells between them, and others leave room for no more.

Needs are matched to room as in Hall's theorem. A search for one more match that fails has visited a set of needs that
fills all the room within its reach.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from pyreason.analysis.argument.claims import Fact
from pyreason.analysis.argument.constraints import Constraint
from pyreason.analysis.argument.deduction import CONTRADICTION, Deduction, ProofState


@dataclass(eq=False, slots=True)
class _Part:
    """A constraint's cells that are still open, and how many more of them it needs, or has room for."""

    constraint: Constraint
    cells: set[int]
    amount: int


_Packing = dict[int, _Part]
"""Parts that share no cell, by their cells."""


def counted(state: ProofState) -> list[Deduction]:
    """What counting adds to a state in which nothing more follows from one constraint alone."""
    needs = []
    room = []
    known = state.known
    theory = state.theory
    for constraint in theory.counts:
        literals, _, bound = constraint.threshold
        if (missing := bound - len(known.keys() & literals)) > 0:
            cells = {abs(each) for each in literals if each not in known and -each not in known}
            if literals[0] > 0:
                needs.append(_Part(constraint, cells, missing))
            elif literals[-1] < 0:
                room.append(_Part(constraint, cells, len(cells) - missing))
    pairs = list(product(_packings(needs, theory.nodes.facts), _packings(room, theory.nodes.facts)))
    theory.effort -= len(theory.counts) // 32 + sum(len(some) for some, _ in pairs) // 8
    return [each for pair in pairs for each in _Matching(*pair, state).deductions()]


def _packings(parts: Sequence[_Part], facts: Mapping[int, Fact]) -> list[_Packing]:
    """Greedy ones, that prefer either entries or rules, and either the parts about one place or the others."""
    kinds = {part: (not part.constraint.lines, len({facts[cell].place for cell in part.cells}) > 1) for part in parts}
    packings: list[_Packing] = []
    for rules, across in product((False, True), repeat=2):
        packing: _Packing = {}
        for part in sorted(parts, key=lambda part: (kinds[part][0] != rules, kinds[part][1] != across)):
            if packing.keys().isdisjoint(part.cells):
                packing |= dict.fromkeys(part.cells, part)
        if packing and packing not in packings:
            packings.append(packing)
    return packings


class _Matching:
    """Each cell joins a need to a part of the room, or to none. Cells are taken along augmenting paths."""

    def __init__(self, needs: _Packing, room: _Packing, state: ProofState) -> None:
        self._needs = dict.fromkeys(needs.values())
        self._need_of = needs
        self._room_of = room
        self._state = state
        self._taken: set[int] = set()

    def deductions(self) -> Iterator[Deduction]:
        for need in (part for part in self._needs for _ in range(part.amount)):
            visited: set[_Part] = set()
            path = self._path(need, visited)
            if not path:
                yield from self._conclude(visited, overfull=True)
                return
            self._taken ^= path
        tight: list[set[_Part]] = []
        for need in self._needs:
            visited = set()
            if not self._path(need, visited) and visited not in tight:
                tight.append(visited)
                yield from self._conclude(visited, overfull=False)

    def _path(self, need: _Part, visited: set[_Part]) -> set[int]:
        """The cells to take and to give up, so that this need has one more. It adds the parts that it visits."""
        visited.add(need)
        free = need.cells - self._taken
        for cell in free:
            room = self._room_of.get(cell)
            if not room or len(room.cells & self._taken) < room.amount:
                return {cell}
        for cell in free:
            if (room := self._room_of[cell]) not in visited:
                visited.add(room)
                for other in room.cells & self._taken:
                    if self._need_of[other] not in visited and (path := self._path(self._need_of[other], visited)):
                        return path | {cell, other}
        return set()

    def _conclude(self, visited: set[_Part], overfull: bool) -> Iterator[Deduction]:
        needs = [part for part in self._needs if part in visited]
        wanted = {cell for part in needs for cell in part.cells}
        # Room for one that these needs fill by themselves is better told as that room than as a lone cell.
        reached = filter(None, map(self._room_of.get, sorted(wanted)))
        room = dict.fromkeys(part for part in reached if part in visited or part.amount == 1)
        filled = {cell for part in room for cell in part.cells}
        constraints = [part.constraint for part in (*needs, *room)]
        known = self._state.known
        # Cells that hold use up needs and room alike. Those that do not only narrow a need.
        read = (each for own in constraints for literal in own.threshold.literals for each in (abs(literal), -literal))
        literals = [CONTRADICTION] if overfull else [*(wanted - filled), *(-cell for cell in filled - wanted)]
        premises = list(filter(None, map(known.get, read))) if literals else []
        for literal in literals:
            yield self._state.deduce("count", literal, constraints, premises, 1 + len(needs) / 2)
