"""What an entry of a Planet X log says, as typed.

Objects go by the names that the sheet prints, and sectors by their numbers. None stands for what was not seen.
"""

from dataclasses import dataclass, replace
from typing import Literal

EMPTY = "empty"
"""Truly empty, except as what a survey counts or a target shows: there Planet X appears empty too."""
PLANET_X = "planet x"
ALONE = "me"
"""The player's name in a log that names none."""

Quantifier = Literal["no", "some", "every"]
Position = Literal["adjacent", "opposite", "within"]


@dataclass(frozen=True)
class Relation:
    """`No comet is adjacent to an asteroid`. `Planet X is ...` is "every", and `Planet X is not ...` is "no"."""

    quantifier: Quantifier
    subject: str
    position: Position
    other: str
    """Always in another sector than the subject."""
    distance: int | None = None
    """For "within": at most this many sectors away, either way round."""


@dataclass(frozen=True)
class Band:
    """`All the asteroids are in a band of 6 sectors or less`."""

    subject: str
    size: int


@dataclass(frozen=True)
class Consecutive:
    """`All the asteroids are in consecutive sectors`."""

    subject: str


@dataclass(frozen=True)
class Run:
    """`There are 3 dwarf planets in consecutive sectors`: at least that many."""

    subject: str
    length: int


Clue = Relation | Band | Consecutive | Run


@dataclass(frozen=True)
class Title:
    """`topic A: comets, asteroids`. It proves nothing."""

    topic: str
    objects: tuple[str, ...]


@dataclass(frozen=True)
class Fact:
    """`sector 3 is not a comet`, or with `holds`, `sector 3 is a comet`."""

    sector: int
    object: str
    holds: bool = False


@dataclass(frozen=True)
class Conference:
    name: str
    """X1 or X2."""
    clue: Clue | None = None


@dataclass(frozen=True)
class Survey:
    player: str
    object: str
    first: int
    last: int
    """Clockwise from `first`, so it may be the smaller."""
    count: int | None = None


@dataclass(frozen=True)
class Target:
    player: str
    sector: int | None
    object: str | None = None


@dataclass(frozen=True)
class Research:
    player: str
    topic: str
    clue: Clue | None = None


@dataclass(frozen=True)
class Theory:
    """Placed, or with `right`, reviewed."""

    player: str
    sector: int
    object: str | None = None
    right: bool | None = None


@dataclass(frozen=True)
class Locate:
    """The sector and its neighbours are all known, or all None."""

    player: str
    sector: int | None = None
    before: str | None = None
    """In the sector numbered one less."""
    after: str | None = None
    right: bool | None = None


Action = Survey | Target | Research | Locate
"""What takes a turn."""
PlanetEvent = Title | Fact | Conference | Theory | Action


def overheard(event: Action | Theory | Conference, concealed: bool, heard: bool) -> list[PlanetEvent]:
    """The entry in someone else's log, if any. They miss what a `concealed` move names, and an answer not `heard`."""
    match event:
        case Conference():
            return [event] if heard else []
        case Theory(right=None):
            return [replace(event, object=None) if concealed else event]
        case Theory():
            return [event] if heard else []
        case Survey():
            return [event if heard else replace(event, count=None)]
        case Research():
            return [event if heard else replace(event, clue=None)]
        case Target():
            return [Target(event.player, None) if concealed else event if heard else replace(event, object=None)]
        case Locate():
            return [replace(Locate(event.player) if concealed else event, right=event.right if heard else None)]
