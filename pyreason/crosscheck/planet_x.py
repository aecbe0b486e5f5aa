"""The Search for Planet X as CNF. Variable 6 x (sector - 1) + object + 1 says that the object is in the sector."""

from collections.abc import Sequence

from pyreason.crosscheck.formula import Clause, Formula
from pyreason.games.planet_x import events
from pyreason.games.planet_x.events import EMPTY, PLANET_X, Band, Consecutive, Relation, Run
from pyreason.model.log import Log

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


def encode(log: Log) -> Formula:
    sky = Sky(log.game.header.choice("board", list(SUPPLIES), "standard"))
    for entry in log.entries:
        sky.formula.begin(entry.text, entry.line)
        sky.state(entry.event)
    return sky.formula


class Sky:
    """A board's rules as a formula, to which entries can be added."""

    def __init__(self, board: str) -> None:
        self.supply = SUPPLIES[board]
        self.size = sum(self.supply.values())
        self.sectors = range(1, self.size + 1)
        cells = [(str(sector), kind) for sector in self.sectors for kind in self.supply]
        self.formula = formula = Formula({cell: variable for variable, cell in enumerate(cells, 1)})
        formula.begin("each sector holds one object")
        for sector in self.sectors:
            formula.exactly(1, [self.at(sector, kind) for kind in self.supply])
        for kind, count in self.supply.items():
            formula.begin(f'the board has {count} of "{kind}"')
            formula.exactly(count, [self.at(sector, kind) for sector in self.sectors])
        formula.begin("comets are only in prime sectors")
        formula.none_of(self.at(sector, COMET) for sector in self.sectors if sector not in COMET_SECTORS)
        for words, relation in _NEIGHBOURS.items():
            formula.begin(words)
            self._relation(relation)
        if board == "expert":
            formula.begin(f"the dwarf planets span exactly {_DWARF_SPAN} sectors")
            formula.any_case([self._spanning(self.arc(first, _DWARF_SPAN)) for first in self.sectors])

    def at(self, sector: int, kind: str) -> int:
        return self.formula.cell(str(sector), kind)

    def arc(self, first: int, length: int) -> list[int]:
        return [(first + step - 1) % self.size + 1 for step in range(min(length, self.size))]

    def state(self, event: events.PlanetEvent) -> None:
        formula = self.formula
        match event:
            case events.Fact(sector, kind, holds) | events.Theory(_, sector, str(kind), bool(holds)):
                (formula.all_of if holds else formula.none_of)([self.at(sector, kind)])
            case events.Theory(_, sector, None, True):
                formula.any_of(self.at(sector, kind) for kind in THEORIES)
            case events.Survey(_, kind, first, last, int(count)):
                formula.exactly(count, self._appearing(kind, self.arc(first, (last - first) % self.size + 1)))
            case events.Target(_, int(sector), str(kind)):
                formula.any_of(self._appearing(kind, [sector]))
            case events.Locate(_, int(sector), str(before), str(after), bool(right)):
                named = list(map(self.at, self.arc(sector - 1, 3), (before, PLANET_X, after)))
                if right:
                    formula.all_of(named)
                else:
                    formula.any_of(-cell for cell in named)
            case events.Research(clue=clue) | events.Conference(clue=clue) if clue is not None:
                self._clue(clue)

    def _appearing(self, kind: str, sectors: Sequence[int]) -> list[int]:
        """Planet X appears empty. A sector holds one object, so at most one literal a sector is true."""
        return [
            self.at(sector, each) for sector in sectors for each in ((EMPTY, PLANET_X) if kind == EMPTY else [kind])
        ]

    def _clue(self, clue: events.Clue) -> None:
        match clue:
            case Relation():
                self._relation(clue)
            case Band(kind, size):
                self.formula.any_case([self._none_outside(kind, self.arc(first, size)) for first in self.sectors])
            case Consecutive(kind):
                self._clue(Band(kind, self.supply.get(kind, 0)))
            case Run(kind, length):
                runs = (self.arc(first, length) for first in self.sectors)
                self.formula.any_case([[[self.at(sector, kind)] for sector in run] for run in runs])

    def _relation(self, relation: Relation) -> None:
        distances = {
            "adjacent": [1],
            "opposite": [self.size // 2],
            "within": range(1, (relation.distance or 0) + 1),
        }[relation.position]
        pairs = [
            (
                self.at(sector, relation.subject),
                [self.at(other, relation.other) for other in self.sectors if self._apart(sector, other) in distances],
            )
            for sector in self.sectors
        ]
        if relation.quantifier == "some":
            self.formula.any_case([[[subject], partners] for subject, partners in pairs])
            return
        for subject, partners in pairs:
            if relation.quantifier == "every":
                self.formula.any_of([-subject, *partners])
            else:
                for partner in partners:
                    self.formula.any_of([-subject, -partner])

    def _apart(self, one: int, other: int) -> int:
        return min((one - other) % self.size, (other - one) % self.size)

    def _none_outside(self, kind: str, arc: Sequence[int]) -> list[Clause]:
        return [[-self.at(sector, kind)] for sector in self.sectors if sector not in arc]

    def _spanning(self, arc: Sequence[int]) -> list[Clause]:
        return [[self.at(arc[0], DWARF)], [self.at(arc[-1], DWARF)], *self._none_outside(DWARF, arc)]
