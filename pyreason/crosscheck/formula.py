"""A position as CNF, in groups of clauses that each state one rule or one entry."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from pyreason.limits import check_time

Clause = list[int]
CellName = tuple[str, str]
"""(place, item), as the sheet prints them."""


class Group(NamedTuple):
    """Groups share no variable but the cells, so each can be tested against a deal on its own."""

    words: str
    line: int | None
    """Of an entry; None for a rule."""
    clauses: list[Clause]


class Formula:
    def __init__(self, cells: Mapping[CellName, int], reserved: int = 0, independent: bool = True) -> None:
        """Helper variables are numbered after the cells, and after `reserved`."""
        self.cells = cells
        self.independent = independent
        """Whether it is written apart from the rule files."""
        self.variables = max([reserved, *cells.values()])
        self.groups: list[Group] = []

    def clauses(self) -> Iterator[Clause]:
        return (clause for group in self.groups for clause in group.clauses)

    def begin(self, words: str, line: int | None = None) -> None:
        """The clauses that follow say this."""
        check_time("writing the CNF")
        self.groups.append(Group(words, line, []))

    def cell(self, place: str, item: str) -> int:
        """A card that only edited rule files know is nowhere."""
        if (place, item) in self.cells:
            return self.cells[place, item]
        [nowhere] = self.fresh(1)
        self.none_of([nowhere])
        return nowhere

    def any_of(self, literals: Iterable[int]) -> None:
        self.groups[-1].clauses.append(list(literals))

    def all_of(self, literals: Iterable[int]) -> None:
        self.groups[-1].clauses.extend([[literal] for literal in literals])

    def none_of(self, literals: Iterable[int]) -> None:
        self.all_of(-literal for literal in literals)

    def any_case(self, cases: Sequence[Sequence[Clause]]) -> None:
        """All the clauses of at least one case hold."""
        chosen = self.fresh(len(cases))
        self.any_of(chosen)
        for choice, case in zip(chosen, cases, strict=True):
            self.groups[-1].clauses.extend([-choice, *clause] for clause in case)

    def exactly(self, count: int, literals: Sequence[int]) -> None:
        if count == 1:
            self.any_of(literals)
            self.groups[-1].clauses.extend([-one, -other] for one, other in combinations(literals, 2))
        else:
            self.between(count, count, literals)

    def between(self, least: int, most: int, literals: Sequence[int]) -> None:
        self._at_most(most, literals)
        self._at_most(len(literals) - least, [-literal for literal in literals])

    def _at_most(self, most: int, literals: Sequence[int]) -> None:
        """Sinz's sequential counter (2005). `seen[j]` is true once more than j of the literals so far are."""
        if most < 0:
            self.any_of([])
        elif most == 0:
            self.none_of(literals)
        elif most < len(literals):
            clauses, before = self.groups[-1].clauses, range(0)
            for literal in literals:
                seen = self.fresh(min(len(before) + 1, most))
                clauses.append([-literal, seen[0]])
                clauses += [[-earlier, now] for earlier, now in zip(before, seen, strict=False)]
                clauses += [[-literal, -earlier, now] for earlier, now in zip(before, seen[1:], strict=False)]
                if len(before) == most:
                    clauses.append([-literal, -before[-1]])
                before = seen

    def fresh(self, count: int) -> range:
        self.variables += count
        return range(self.variables - count + 1, self.variables + 1)
