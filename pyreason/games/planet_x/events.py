"""What an entry of a Planet X log says, and the terms that stand for it in `asp/planet_x/`.

Objects go by the names that the sheet prints, and sectors by their numbers. None stands for what was not seen.
An event's fields are its player if it has one, the arguments of its move, and last its answer.
"""

from dataclasses import dataclass
from typing import Any, Literal

from pyreason.engine.rules.history import UNSEEN
from pyreason.engine.terms import Function, Term, name_term, text_of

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
class SectorFact:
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


@dataclass(frozen=True)
class Pass:
    """No more theories in this phase, or no use of a last chance. A log may leave it out."""

    player: str


Action = Survey | Target | Research | Locate
"""What takes a turn."""
PlanetEvent = Title | SectorFact | Conference | Theory | Pass | Action
_KINDS: dict[str, Any] = {
    kind.__name__.lower().removeprefix("sector"): kind
    for kind in (Title, SectorFact, Conference, Theory, Survey, Target, Research, Locate, Band, Consecutive, Run)
}
_NAMES = {kind: name for name, kind in _KINDS.items()}
_WORDS = {UNSEEN: None, "right": True, "wrong": False, "yes": True, "no": False}


def object_name(term: Term) -> str:
    return text_of(term).replace("_", " ")


def term_of(value: Any) -> Term:
    """For a field of an event, such as a clue."""
    match value:
        case None | bool():
            return UNSEEN if value is None else "right" if value else "wrong"
        case int() | str():
            return name_term(str(value))
        case tuple():
            return "", *map(term_of, value)
        case Relation(quantifier, subject, position, other, distance):
            return quantifier, term_of(subject), position if distance is None else (position, distance), term_of(other)
    return _NAMES[type(value)], *map(term_of, vars(value).values())


def value_of(term: Term) -> Any:
    """The reverse of `term_of`."""
    match term:
        case ("", *objects):
            return tuple(map(value_of, objects))
        case (quantifier, subject, position, other):
            position, distance = position if isinstance(position, tuple) else (position, None)
            return Relation(quantifier, value_of(subject), position, value_of(other), distance)
        case (kind, *arguments):
            return _KINDS[kind](*map(value_of, arguments))
    return term if isinstance(term, int) else _WORDS.get(str(term), object_name(term))


def arguments_of(event: PlanetEvent) -> list[Any]:
    return [value for field, value in [*vars(event).items()][:-1] if field != "player"]


def move_term(event: PlanetEvent) -> Function:
    if isinstance(event, Pass):
        return "pass", name_term(event.player)
    return _NAMES[type(event)], *map(term_of, arguments_of(event))


def answer_term(event: PlanetEvent) -> Term:
    if isinstance(event, SectorFact):
        return "yes" if event.holds else "no"
    return UNSEEN if isinstance(event, Pass) else term_of([*vars(event).values()][-1])


def event_of(player: str, move: Term, answer: Term | None = None) -> Any:
    """The reverse of `move_term` and `answer_term`. None for a move of any other form."""
    if not (isinstance(move, tuple) and (kind := _KINDS.get(move[0]))):
        return None
    values = list(map(value_of, move[1:]))
    if "player" in kind.__match_args__:
        values.insert(0, player)
    if len(values) + 1 != len(kind.__match_args__):
        return None
    if kind in (Title, Conference, Research):  # topics and conferences are written in capitals
        values[-1] = values[-1].upper()
    return kind(*values, None if answer is None else value_of(answer))
