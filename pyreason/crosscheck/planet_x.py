"""The Search for Planet X as CNF. Variable 6 x (sector - 1) + object + 1 says that the object is in the sector."""

from collections.abc import Sequence
from itertools import product

from pyreason.crosscheck.cnf import Clause, Formula, all_of, negated, none_of
from pyreason.games.planet_x import events
from pyreason.games.planet_x.events import EMPTY, PLANET_X, Band, Consecutive, Relation, Run

ASTEROID, COMET, DWARF, CLOUD = "asteroid", "comet", "dwarf planet", "gas cloud"
SUPPLIES = {
    "standard": {ASTEROID: 4, COMET: 2, DWARF: 1, CLOUD: 2, EMPTY: 2, PLANET_X: 1},
    "expert": {ASTEROID: 4, COMET: 2, DWARF: 4, CLOUD: 2, EMPTY: 5, PLANET_X: 1},
}
THEORIES = (ASTEROID, COMET, DWARF, CLOUD)
"""What a theory may name."""
COMET_SECTORS = (2, 3, 5, 7, 11, 13, 17)
_DWARF_SPAN = 6
_NEIGHBOURS = {
    "every asteroid is adjacent to another": Relation("every", ASTEROID, "adjacent", ASTEROID),
    "every gas cloud is adjacent to a truly empty sector": Relation("every", CLOUD, "adjacent", EMPTY),
    "no dwarf planet is adjacent to Planet X": Relation("no", DWARF, "adjacent", PLANET_X),
}


class SkyFormula(Formula):
    """A board's rules, to which entries can be added."""

    def __init__(self, board: str) -> None:
        self.supply = SUPPLIES[board]
        self.size = sum(self.supply.values())
        self.sectors = range(1, self.size + 1)
        super().__init__(product(map(str, self.sectors), self.supply))
        self.begin("each sector holds one object")
        for sector in self.sectors:
            self.count(self.at([sector], *self.supply), 1)
        for kind, count in self.supply.items():
            self.begin(f'the board has {count} of "{kind}"')
            self.count(self.at(self.sectors, kind), count)
        self.begin("comets are only in prime sectors")
        self.add(self._none_outside(COMET, COMET_SECTORS))
        for words, relation in _NEIGHBOURS.items():
            self.begin(words)
            self._relation(relation)
        if board == "expert":
            self.begin(f"the dwarf planets span exactly {_DWARF_SPAN} sectors")
            arcs = self._arcs(_DWARF_SPAN)
            self.any_case([all_of(self.at([arc[0], arc[-1]], DWARF)) + self._none_outside(DWARF, arc) for arc in arcs])

    def arc(self, first: int, length: int) -> list[int]:
        return [(first + step - 1) % self.size + 1 for step in range(min(length, self.size))]

    def _arcs(self, length: int) -> list[list[int]]:
        return [self.arc(first, length) for first in self.sectors]

    def state(self, event: events.PlanetEvent | events.Clue | None) -> None:
        match event:
            case events.SectorFact(sector, kind, holds) | events.Theory(_, sector, str(kind), bool(holds)):
                self.add((all_of if holds else none_of)(self.at([sector], kind)))
            case events.Theory(_, sector, None, True):
                self.add([self.at([sector], *THEORIES)])
            case events.Survey(_, kind, first, last, int(count)):
                self.count(self._appearing(kind, self.arc(first, (last - first) % self.size + 1)), count)
            case events.Target(_, int(sector), str(kind)):
                self.add([self._appearing(kind, [sector])])
            case events.Locate(_, int(sector), str(before), str(after), bool(right)):
                earlier, _, later = self.arc(sector - 1, 3)
                named = self.at([earlier], before) + self.at([sector], PLANET_X) + self.at([later], after)
                self.add(all_of(named) if right else [negated(named)])
            case events.Research() | events.Conference():
                self.state(event.clue)
            case Relation():
                self._relation(event)
            case Band(kind, size):
                self.any_case([self._none_outside(kind, arc) for arc in self._arcs(size)])
            case Consecutive(kind):
                self.state(Band(kind, self.supply.get(kind, 0)))
            case Run(kind, length):
                self.any_case([all_of(self.at(arc, kind)) for arc in self._arcs(length)])

    def _appearing(self, kind: str, sectors: Sequence[int]) -> list[int]:
        """Planet X appears empty. A sector holds one object, so at most one literal a sector is true."""
        return self.at(sectors, EMPTY, PLANET_X) if kind == EMPTY else self.at(sectors, kind)

    def _relation(self, relation: Relation) -> None:
        reach = relation.distance or 1
        steps = [self.size // 2] if relation.position == "opposite" else [*range(-reach, 0), *range(1, reach + 1)]
        partners = {
            subject: self.at({(sector + step - 1) % self.size + 1 for step in steps} - {sector}, relation.other)
            for sector, subject in enumerate(self.at(self.sectors, relation.subject), 1)
        }
        if relation.quantifier == "some":
            self.any_case([[[subject], others] for subject, others in partners.items()])
        elif relation.quantifier == "every":
            self.add([[-subject, *others] for subject, others in partners.items()])
        else:
            self.add([[-subject, -other] for subject, others in partners.items() for other in others])

    def _none_outside(self, kind: str, sectors: Sequence[int]) -> list[Clause]:
        return none_of(self.at((each for each in self.sectors if each not in sectors), kind))
