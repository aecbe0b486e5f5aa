"""The board that a header sets up, as the rule files describe it, and the words for what is on it."""

from collections.abc import Mapping
from dataclasses import dataclass

from pyreason.engine.ground.program import Program
from pyreason.engine.terms import text_of
from pyreason.errors import LogError
from pyreason.games.planet_x.events import EMPTY, PLANET_X, object_name

_SHEET_ORDER = ("asteroid", "comet", "dwarf planet", "gas cloud", EMPTY, PLANET_X)


def noun(name: str) -> str:
    return {EMPTY: "empty sector", PLANET_X: "Planet X"}.get(name, name)


def nouns(name: str) -> str:
    return noun(name) + "s" * (name != PLANET_X)


def a_noun(name: str) -> str:
    return noun(name) if name == PLANET_X else f"{'an' if name[0] in 'aeiou' else 'a'} {noun(name)}"


@dataclass(frozen=True)
class PlanetBoard:
    name: str
    size: int
    supply: Mapping[str, int]
    """How many there are of each object, in the order of the sheet."""
    points: Mapping[str, int]
    """For a right theory, of the objects that a theory may name."""
    looks: Mapping[str, str]
    """What each object appears to be, to a survey or a target."""
    topics: tuple[str, ...]
    conferences: Mapping[str, int]
    """The time of each, earliest first."""

    @classmethod
    def of(cls, name: str, program: Program) -> "PlanetBoard":
        supply = {object_name(term): count for term, count in program.facts("supply", 2)}
        sectors = [sector for (sector,) in program.facts("sector", 1)]
        if not (sectors and supply and set(sectors) == set(range(1, len(sectors) + 1))):
            raise LogError(f"the rules must give the {name} board its sector/1, numbered from 1, and its supply/2")
        conferences = {text_of(term).upper(): time for term, time in program.facts("conference_at", 2)}
        points = {object_name(term): points for term, points in program.facts("points", 2)}
        if not all(isinstance(number, int) for table in (supply, conferences, points) for number in table.values()):
            raise LogError("the rules must give numbers in supply/2, conference_at/2 and points/2")
        order = [each for each in dict.fromkeys((*_SHEET_ORDER, *sorted(supply))) if each in supply]
        return cls(
            name,
            len(sectors),
            {each: supply[each] for each in order},
            {each: points[each] for each in order if each in points},
            {object_name(term): object_name(look) for term, look in program.facts("looks_like", 2)},
            tuple(sorted(text_of(topic).upper() for (topic,) in program.facts("topic", 1))),
            dict(sorted(conferences.items(), key=lambda conference: conference[1])),
        )

    @property
    def sectors(self) -> range:
        return range(1, self.size + 1)

    def span(self, first: int, last: int) -> list[int]:
        """Clockwise, with both ends."""
        return [(first + step - 1) % self.size + 1 for step in range((last - first) % self.size + 1)]
