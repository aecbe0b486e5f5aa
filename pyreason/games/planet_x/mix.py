"""The clues that a game may hold, in the publisher's mix. Games are made from it, and research is valued by it."""

from collections.abc import Iterator
from itertools import permutations

from pyreason.games.planet_x.board import PlanetBoard
from pyreason.games.planet_x.events import EMPTY, PLANET_X, Band, Clue, Consecutive, Quantifier, Relation, Run

_TWO_OBJECTS = 2 / 3  # the share of titles with two objects is our own choice; the other shares are the publisher's
SHARES = {
    "no": _TWO_OBJECTS * 0.40,
    "some": _TWO_OBJECTS * 0.39,
    "every": _TWO_OBJECTS * 0.20,
    "band or run": (1 - _TWO_OBJECTS) * 0.75,
    "own kind or empty": (1 - _TWO_OBJECTS) * 0.25,
}
_QUANTIFIERS: tuple[Quantifier, ...] = ("no", "some", "every")
_RUN = 3


def title_of(clue: Clue) -> tuple[str, ...]:
    if isinstance(clue, Relation) and clue.other not in (clue.subject, EMPTY):
        return clue.subject, clue.other
    return (clue.subject,)


def kind_of(clue: Clue) -> str:
    """Its key in `SHARES`."""
    if not isinstance(clue, Relation):
        return "band or run"
    return clue.quantifier if len(title_of(clue)) == 2 else "own kind or empty"


def research_clues(board: PlanetBoard) -> Iterator[Clue]:
    """True or not. Topics are about the objects that a theory may name."""
    objects = list(board.points)
    for subject, other in permutations(objects, 2):
        yield from _relations(subject, other, board)
    for subject in objects:
        if EMPTY in board.supply:
            yield from _relations(subject, EMPTY, board)
        if (count := board.supply[subject]) > 1:
            yield from _relations(subject, subject, board)
            yield Consecutive(subject)
            yield from (Band(subject, size) for size in range(count + 1, 2 * board.size // 3 + 1))
        if subject == "dwarf planet" and count > _RUN:
            yield Run(subject, _RUN)


def conference_clues(board: PlanetBoard) -> Iterator[Clue]:
    if PLANET_X in board.supply:
        clues = (clue for other in board.supply if other != PLANET_X for clue in _relations(PLANET_X, other, board))
        yield from (clue for clue in clues if clue.quantifier == "no" or clue.position == "within")


def _relations(subject: str, other: str, board: PlanetBoard) -> Iterator[Relation]:
    for quantifier in _QUANTIFIERS:
        if quantifier == "some" and board.supply[subject] == 1:
            continue
        yield Relation(quantifier, subject, "adjacent", other)
        yield Relation(quantifier, subject, "opposite", other)
        if quantifier != "some":
            yield from (Relation(quantifier, subject, "within", other, n) for n in range(2, board.size // 3 + 1))
