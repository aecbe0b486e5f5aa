"""Counting arguments: some constraints need so many cells between them, and others leave room for no more.

Needs are matched to room as in Hall's theorem. A search for one more match that fails has visited a set of needs that
fills all the room within its reach.
"""

from collections.abc import Iterator, Sequence
from itertools import product

from pyreason.analysis.argument.constraints import Constraint
from pyreason.analysis.argument.deduction import CONTRADICTION, Deduction, Part, ProofState, cost_of


def counted(state: ProofState) -> list[Deduction]:
    """What counting adds to a state in which nothing more follows from one constraint alone."""
    needs, room = _parts(state)
    found: list[Deduction] = []
    state.theory.effort -= len(state.theory.counts) // 32
    for some_needs, some_room in product(_packings(needs, state), _packings(room, state)):
        state.theory.effort -= sum(len(part.cells) for part in some_needs) // 8
        found += _Matching(some_needs, some_room, state).deductions()
    return found


def _parts(state: ProofState) -> tuple[list[Part], list[Part]]:
    needs, room, known = [], [], state.known
    for constraint in state.theory.counts:
        literals, _, bound = constraint.threshold
        cells = tuple([abs(each) for each in literals if each not in known and -each not in known])
        missing = bound - sum([each in known for each in literals])
        if cells and literals[0] > 0 and missing > 0:
            needs.append(Part(constraint, cells, missing))
        elif cells and literals[-1] < 0 and missing >= 0:
            room.append(Part(constraint, cells, len(cells) - missing))
    return needs, room


def _packings(parts: Sequence[Part], state: ProofState) -> list[list[Part]]:
    """A few sets of parts that share no cell: the rules by place or by item, alone or around what entries say."""
    facts = state.theory.nodes.cells
    by_place, by_item, others = [], [], []
    for part in parts:
        assert part.constraint
        whole = [facts[abs(literal)] for literal in part.constraint.threshold.literals]
        if not part.constraint.lines and all(fact.place == whole[0].place for fact in whole):
            by_place.append(part)
        elif not part.constraint.lines and all(fact.item == whole[0].item for fact in whole):
            by_item.append(part)
        else:
            others.append(part)
    others.sort(key=lambda part: sum(not set(part.cells).isdisjoint(other.cells) for other in others[:50]))
    orders = [by_place, by_item, others + by_place, others + by_item, by_place[::-1]]
    packings = {frozenset(packing): packing for order in orders if (packing := _disjoint(order))}
    return list(packings.values())


def _disjoint(parts: Sequence[Part]) -> list[Part]:
    taken: set[int] = set()
    packing = []
    for part in parts:
        if taken.isdisjoint(part.cells):
            taken.update(part.cells)
            packing.append(part)
    return packing


class _Matching:
    def __init__(self, needs: Sequence[Part], room: Sequence[Part], state: ProofState) -> None:
        self._needs, self._room, self._known = needs, room, state.known
        self._need_of = {cell: index for index, part in enumerate(needs) for cell in part.cells}
        self._room_of = {cell: index for index, part in enumerate(room) for cell in part.cells}
        self._taken: set[int] = set()
        self._filling: list[list[int]] = [[] for _ in room]

    def deductions(self) -> Iterator[Deduction]:
        for need, part in enumerate(self._needs):
            for _ in range(part.amount):
                if not self._extend(need, needs := set[int](), room := set[int](), take=True):
                    yield from self._conclude(needs, room, overfull=True)
                    return
        tight: list[set[int]] = []
        for need in range(len(self._needs)):
            if not self._extend(need, needs := set[int](), room := set[int](), take=False) and needs not in tight:
                tight.append(needs)
                yield from self._conclude(needs, room, overfull=False)

    def _extend(self, need: int, needs: set[int], room: set[int], take: bool) -> bool:
        """Find one more cell for this need, moving others aside. `needs` and `room` gather what was visited."""
        needs.add(need)
        free = [(cell, self._room_of.get(cell)) for cell in self._needs[need].cells if cell not in self._taken]
        for cell, at in free:
            if at is None or len(self._filling[at]) < self._room[at].amount:
                return not take or self._take(cell, at, None)
        for cell, at in free:
            if at is not None and at not in room:
                room.add(at)
                for other in self._filling[at]:
                    if self._need_of[other] not in needs and self._extend(self._need_of[other], needs, room, take):
                        return not take or self._take(cell, at, other)
        return False

    def _take(self, cell: int, at: int | None, instead_of: int | None) -> bool:
        self._taken.add(cell)
        if at is not None:
            self._filling[at].append(cell)
            if instead_of is not None:
                self._filling[at].remove(instead_of)
                self._taken.remove(instead_of)
        return True

    def _conclude(self, visited: set[int], reached: set[int], overfull: bool) -> Iterator[Deduction]:
        needs = tuple(self._needs[index] for index in sorted(visited))
        wanted = {cell for part in needs for cell in part.cells}
        # Room for one that these needs fill by themselves is better told as that room than as a lone cell.
        reached |= {at for cell in wanted if (at := self._room_of.get(cell)) is not None and self._room[at].amount == 1}
        lone = sorted(cell for cell in wanted if self._room_of.get(cell) not in reached)
        room = (*(self._room[at] for at in sorted(reached)), *(Part(None, (cell,), 1) for cell in lone))
        left_out = [-cell for part in room for cell in part.cells if cell not in wanted]
        if literals := [CONTRADICTION] if overfull else lone + left_out:
            constraints = tuple(part.constraint for part in (*needs, *room) if part.constraint)
            premises = tuple(dict.fromkeys(self._premises(constraints)))
            cost = cost_of(premises) + 1 + len(needs) / 2
            for literal in literals:
                yield Deduction("count", literal, constraints, premises, cost, needs=needs, room=room)

    def _premises(self, constraints: Sequence[Constraint]) -> Iterator[Deduction]:
        """Cells that hold use up needs and room alike. Those that do not only narrow a need."""
        for constraint in constraints:
            for literal in constraint.threshold.literals:
                yield from (self._known[each] for each in {abs(literal), -literal} if each in self._known)
