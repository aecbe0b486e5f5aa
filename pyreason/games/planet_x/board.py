"""The board that a header sets up, as the rule files describe it, and the words for what is on it."""

from operator import itemgetter

from pyreason.engine.ground.program import Program
from pyreason.engine.terms import text_of
from pyreason.errors import LogError
from pyreason.games.planet_x.events import EMPTY, PLANET_X, object_name

_SHEET_ORDER = ("asteroid", "comet", "dwarf planet", "gas cloud", EMPTY, PLANET_X)


def noun(name: str) -> str:
    return {EMPTY: "empty sector", PLANET_X: "Planet X"}.get(name, name)


def nouns(name: str) -> str:
    return noun(name) if name == PLANET_X else f"{noun(name)}s"


def a_noun(name: str) -> str:
    return noun(name) if name == PLANET_X else f"{'an' if name[0] in 'aeiou' else 'a'} {noun(name)}"


class PlanetBoard:
    def __init__(self, name: str, program: Program) -> None:
        def numbers(predicate: str) -> dict[str, int]:
            found = {object_name(term): number for term, number in program.facts(predicate, 2)}
            if not all(isinstance(number, int) for number in found.values()):
                raise LogError(f"the rules must give numbers in {predicate}/2")
            return {each: found[each] for each in (*_SHEET_ORDER, *sorted(found)) if each in found}

        self.name = name
        self.size = len(program.facts("sector", 1))
        self.sectors = range(1, self.size + 1)
        self.supply = numbers("supply")
        """How many there are of each object, in the order of the sheet."""
        if not (self.size and self.supply and set(program.facts("sector", 1)) == set(zip(self.sectors))):
            raise LogError(f"the rules must give the {name} board its sector/1, numbered from 1, and its supply/2")
        self.points = {each: points for each, points in numbers("points").items() if each in self.supply}
        """For a right theory, of the objects that a theory may name."""
        self.looks = {object_name(term): object_name(look) for term, look in program.facts("looks_like", 2)}
        """What each object appears to be, to a survey or a target."""
        self.topics = tuple(sorted(text_of(topic).upper() for (topic,) in program.facts("topic", 1)))
        times = sorted(numbers("conference_at").items(), key=itemgetter(1))
        self.conferences = {each.replace(" ", "_").upper(): time for each, time in times}
        """The time of each, earliest first."""

    def span(self, first: int, last: int) -> list[int]:
        """Clockwise, with both ends."""
        return [(first + step - 1) % self.size + 1 for step in range((last - first) % self.size + 1)]
