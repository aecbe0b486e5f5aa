"""The sentences of research and conferences, as the official app prints them."""

from collections.abc import Iterator
from typing import get_args

from pyreason.games.planet_x.board import PlanetBoard, a_noun, noun, nouns
from pyreason.games.planet_x.events import PLANET_X, Band, Clue, Consecutive, Position, Quantifier, Relation, Run

_OPENINGS: dict[Quantifier, str] = {"no": "No", "some": "At least one", "every": "Every"}


def write_clue(clue: Clue, board: PlanetBoard) -> str:
    match clue:
        case Band(subject, size):
            return f"All the {nouns(subject)} are in a band of {size} sectors or less."
        case Consecutive(subject):
            return f"All the {nouns(subject)} are in consecutive sectors."
        case Run(subject, length):
            return f"There are {length} {nouns(subject)} in consecutive sectors."
    where = {"adjacent": "adjacent to", "opposite": "directly opposite"}.get(clue.position)
    where = where or f"within {clue.distance} sector{'s' * (clue.distance != 1)} of"
    other = f"another {noun(clue.other)}" if clue.other == clue.subject else _named(clue.other, board)
    if board.supply[clue.subject] == 1 and clue.quantifier != "some":
        subject = _named(clue.subject, board)
        return f"{subject[0].upper()}{subject[1:]} is {'not ' if clue.quantifier == 'no' else ''}{where} {other}."
    return f"{_OPENINGS[clue.quantifier]} {noun(clue.subject)} is {where} {other}."


def _named(name: str, board: PlanetBoard) -> str:
    return f"the {noun(name)}" if board.supply[name] == 1 and name != PLANET_X else a_noun(name)


def clue_forms(subject: str, other: str, number: int) -> Iterator[Clue]:
    """A clue of each form, about these objects and with this number where it has one."""
    for quantifier in _OPENINGS:
        if (quantifier, subject) != ("some", PLANET_X):
            for position in get_args(Position):
                yield Relation(quantifier, subject, position, other, number if position == "within" else None)
    if subject != PLANET_X:
        yield from (Band(subject, number), Consecutive(subject), Run(subject, number))
