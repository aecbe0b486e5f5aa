"""The sentences of research and conferences, read and written as the official app prints them."""

import difflib
from collections.abc import Iterator
from contextlib import suppress

from pyreason.errors import LogError
from pyreason.games.planet_x.board import PlanetBoard, a_noun, noun, nouns, take_count
from pyreason.games.planet_x.events import EMPTY, PLANET_X, Band, Clue, Consecutive, Position, Quantifier, Relation, Run
from pyreason.logs.words import Cursor, joined, quoted

_QUANTIFIERS: dict[str, Quantifier] = {
    "no": "no",
    "none of": "no",
    "at least one of": "some",
    "at least one": "some",
    "at least 1": "some",
    "some": "some",
    "every": "every",
    "each": "every",
    "all of": "every",
    "all": "every",
    "both": "every",
}
_OPENINGS = {"no": "No", "some": "At least one", "every": "Every"}
_POSITIONS: tuple[Position, ...] = ("adjacent", "opposite", "within")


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
        return f"{subject[0].upper()}{subject[1:]} is {'not ' * (clue.quantifier == 'no')}{where} {other}."
    return f"{_OPENINGS[clue.quantifier]} {noun(clue.subject)} is {where} {other}."


def _named(name: str, board: PlanetBoard) -> str:
    return f"the {noun(name)}" if board.supply[name] == 1 and name != PLANET_X else a_noun(name)


def read_clue(cursor: Cursor, board: PlanetBoard) -> Clue:
    """The rest of the line."""
    start = cursor.at
    try:
        clue = _clue(cursor, board)
        cursor.finish()
    except LogError as error:
        typed = cursor.words[start:]
        forms = "".join(f"\n  {form}" for form in _nearest_forms(typed, board))
        cause = f"cannot read the clue {quoted(joined(typed))}: {error.cause}. The nearest forms are:{forms}"
        raise LogError(cause) from None
    return clue


def _clue(cursor: Cursor, board: PlanetBoard) -> Clue:
    if cursor.take("there are"):
        cursor.take("at least")
        length = _size(cursor, board)
        subject = board.take_object(cursor)
        _expect(cursor, "in consecutive sectors")
        return Run(subject, length)
    opening = cursor.take(*_QUANTIFIERS)
    quantifier = _QUANTIFIERS[opening] if opening else None
    definite = cursor.peek() == "the"
    subject = board.take_object(cursor)
    negated = bool(cursor.take("is not", "isn't", "are not"))
    if not negated:
        _expect(cursor, "is", "are")
    if cursor.peek() == "in" and not negated and (quantifier == "every" or (definite and not quantifier)):
        return _grouping(cursor, subject, board)
    if quantifier is None and board.supply[subject] != 1:
        cause = f"the {board.name} board has {board.supply[subject]} {nouns(subject)}"
        raise LogError(f'{cause}, so it must begin with "No", "At least one" or "Every"')
    if quantifier and negated:
        raise LogError(f'"not" cannot follow "{opening}"')
    position, distance = _position(cursor, board)
    another = cursor.take("another", "the other", "any other", "at least one other")
    cursor.take("any", "at least one")
    other = board.take_object(cursor)
    if another and other != subject:
        raise LogError(f'"{another}" needs the same object on both sides')
    return Relation(quantifier or ("no" if negated else "every"), subject, position, other, distance)


def _grouping(cursor: Cursor, subject: str, board: PlanetBoard) -> Clue:
    if cursor.take("in consecutive sectors"):
        return Consecutive(subject)
    _expect(cursor, "in a band of")
    at_most = cursor.take("at most")
    size = _size(cursor, board)
    if at_most:
        cursor.take("sectors")
    else:
        # "A band of 6 sectors" alone could mean exactly 6, as it does in the rule for dwarf planets.
        _expect(cursor, "sectors or less", "sectors or fewer", "or less sectors", "or fewer sectors", "or less")
    return Band(subject, size)


def _position(cursor: Cursor, board: PlanetBoard) -> tuple[Position, int | None]:
    if cursor.take("adjacent to", "next to", "adjacent"):
        return "adjacent", None
    if cursor.take("directly opposite", "opposite"):
        cursor.take("to", "of", "from")
        return "opposite", None
    if not cursor.take("within"):
        raise cursor.expected('"adjacent to", "directly opposite" or "within"')
    distance = _size(cursor, board)
    _expect(cursor, "sectors of", "sector of", "of")
    return "within", distance


def _size(cursor: Cursor, board: PlanetBoard) -> int:
    size = take_count(cursor, "a number")
    if size not in board.sectors:
        raise LogError(f"its number must be from 1 to {board.size}")
    return size


def _expect(cursor: Cursor, *phrases: str) -> None:
    if not cursor.take(*phrases):
        raise cursor.expected(f'"{phrases[0]}"')


def _nearest_forms(typed: tuple[str, ...], board: PlanetBoard) -> list[str]:
    """Sentences that can be read, with the objects and the number that were typed."""
    text = " ".join(typed)[:120]
    numbers = (int(word) for word in typed if word.isdecimal() and len(word) < 3 and int(word) in board.sectors)
    named = list(_objects_in(typed[:30], board))
    subject, other, *_ = (*named, *(name for name in (*board.supply, EMPTY, EMPTY) if name not in named), *named)
    sentences = [write_clue(clue, board) for clue in clue_forms(subject, other, next(numbers, 3))]
    return sorted(sentences, key=lambda sentence: -difflib.SequenceMatcher(None, text, sentence.lower()).ratio())[:3]


def _objects_in(typed: tuple[str, ...], board: PlanetBoard) -> Iterator[str]:
    by_first_word = {name.split()[0]: name for name in board.supply if name != PLANET_X} | {"x": PLANET_X}
    for word in typed:
        with suppress(IndexError):
            name = by_first_word[difflib.get_close_matches(word[:20], by_first_word, 1, cutoff=0.75)[0]]
            if name in board.supply:
                yield name


def clue_forms(subject: str, other: str, number: int) -> Iterator[Clue]:
    """A clue of each form, about these objects and with this number where it has one."""
    for quantifier in dict.fromkeys(_QUANTIFIERS.values()):
        for position in _POSITIONS if (quantifier, subject) != ("some", PLANET_X) else ():
            yield Relation(quantifier, subject, position, other, number if position == "within" else None)
    if subject != PLANET_X:
        yield from (Band(subject, number), Consecutive(subject), Run(subject, number))
