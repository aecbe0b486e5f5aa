"""Entries of the form `MOVE: ANSWER`, both ground terms."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from pyreason.engine.terms import Term, parse, show
from pyreason.errors import LogError
from pyreason.logs.words import plain, quoted
from pyreason.model.phrases import Phrases

_BEFORE_COLON = re.compile(r'(?:[^":]|"(?:[^"\\]|\\.)*"|")*+')
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_BETWEEN_SEMICOLONS = re.compile(rf"(?:{_STRING.pattern}|[^;；])+")
_CAPITALISED = re.compile(r"(?<![\w'])_*[A-Z][\w']*")


@dataclass(frozen=True)
class Turn:
    move: Term
    answer: Term | None = None
    """None when it was not seen."""

    def __str__(self) -> str:
        return show(self.move) if self.answer is None else f"{show(self.move)}: {show(self.answer)}"


def read_turn(text: str, phrases: Phrases | None = None) -> Turn:
    """Its move and its answer may each be a term, or one of the `phrases`."""
    with suppress(LogError):
        return _read(text, phrases or Phrases(()))  # as typed first, since a string may hold any mark
    return _read(plain(text), phrases or Phrases(()))


def _read(text: str, phrases: Phrases) -> Turn:
    text = text.strip().removesuffix(".")
    before = _BEFORE_COLON.match(text)
    assert before
    move, answer = before[0].strip(), text[before.end() + 1 :].strip()
    made = phrases.read("move", move, lambda: read_term(move, move, "a move, as in MOVE: ANSWER"))
    return Turn(made, _answer(answer, phrases) if answer else None)


def _answer(text: str, phrases: Phrases) -> Term | None:
    try:  # "1, 0" can only mean the tuple
        return phrases.read("answer", text, lambda: read_term(f"({text})", text, "an answer, as in MOVE: ANSWER"))
    except LogError:
        if text == "?":  # an answer that was missed, unless the rules word one so
            return None
        raise


def read_term(text: str, typed: str, what: str) -> Term:
    try:
        term = parse(text)
        parse(f"f({typed})")  # so that "1) , (2" is not completed by the parentheses around it
    except ValueError as error:
        cause = str(error)
        if capital := _CAPITALISED.search(_STRING.sub("", typed)):
            cause = f"letter case counts, and a name starts with a small letter: {quoted(capital[0].lower())}"
        raise LogError(f"expected {what}, found {quoted(typed)}; {cause}") from None
    return term


def split_terms(text: str) -> list[str]:
    """At each semicolon that is not in a string."""
    return [piece.strip() for piece in _BETWEEN_SEMICOLONS.findall(text) if piece.strip()]


def atoms_in(term: Term) -> Iterator[Term]:
    """Its numbers, strings and constants."""
    if isinstance(term, tuple):
        for argument in term[1:]:
            yield from atoms_in(argument)
    else:
        yield term
