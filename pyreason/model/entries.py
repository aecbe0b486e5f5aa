"""Entries of the form `MOVE: ANSWER`. Each side is a ground term, or the phrase that `wording/3` gives for one."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from heapq import nlargest

from pyreason.engine.rules.vocabulary import WORDING_KINDS
from pyreason.engine.terms import Function, Term, name_term, parse, show, sort_key, text_of
from pyreason.errors import LogError
from pyreason.logs.names import unknown
from pyreason.logs.words import plain, quoted

_BEFORE_COLON = re.compile(r'(?:[^":]|"(?:[^"\\]|\\.)*"|")*+')
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_BETWEEN_SEMICOLONS = re.compile(rf"(?:{_STRING.pattern}|[^;；])+")
_CAPITALISED = re.compile(r"(?<![\w'])_*[A-Z][\w']*")
_BARRED = {"move": '#:"', "argument": '#:"', "answer": "#"}  # these would end the phrase in a log
_MOST_ARGUMENTS = 100


@dataclass(frozen=True)
class Turn:
    move: Term
    answer: Term | None = None
    """None when it was not seen."""

    def __str__(self) -> str:
        return show(self.move) if self.answer is None else f"{show(self.move)}: {show(self.answer)}"


class Phrases:
    def __init__(self, facts: Iterable[Function], file: str = "", names: Mapping[Term, str] | None = None) -> None:
        """`facts` are the arguments of `wording/3`. Of a term's several texts, all are read and one is written.

        A piece that is one of the players is written as their name in `names`.
        """
        self._texts: dict[str, dict[Term, str]] = {kind: {} for kind in WORDING_KINDS}
        self._terms: dict[str, dict[str, Term]] = {kind: {} for kind in WORDING_KINDS}
        self._loosely: dict[str, dict[str, set[Term]]] = {kind: {} for kind in WORDING_KINDS}
        for kind, term, text in facts:
            if kind in WORDING_KINDS:
                self._add(kind, term, _joined(text, names or {}), file)
        self.arguments: dict[str, list[dict[Term, str]]] = {}
        """By a move's name: for each of its arguments, the words of the terms that may stand there."""
        for term in sorted(self._texts["argument"], key=sort_key):
            match term:
                case ("", str(name), int(position), value) if 0 < position <= _MOST_ARGUMENTS:
                    words = self.arguments.setdefault(name, [])
                    words += ({} for _ in range(position - len(words)))
                    words[position - 1][value] = self._texts["argument"][term]

    def _add(self, kind: str, term: Term, text: str, file: str) -> None:
        if kind in _BARRED:
            stated = f"the rules word the {kind} {show(term)} as {quoted(text)}"
            if not _loose(text) or set(text) & set(_BARRED[kind]):
                cause = f"a log could not hold that: it must not be empty, or have any of {' '.join(_BARRED[kind])}"
                raise LogError(f"{stated}, but {cause}", source=file)
            place = show(term[:3]) if kind == "argument" and isinstance(term, tuple) else ""
            if (other := self._terms[kind].setdefault(place + text.rstrip("."), term)) != term:
                raise LogError(f"{stated}, and {show(other)} too, so a log could not tell them apart", source=file)
            self._loosely[kind].setdefault(_loose(text), set()).add(term)
        self._texts[kind].setdefault(term, text)

    def say(self, kind: str, term: Term, otherwise: str | None = None) -> str:
        return self._texts[kind].get(term) or (kind == "move" and self.spelt(term)) or otherwise or show(term)

    def spelt(self, move: Term) -> str:
        """As the words of its arguments, if all have one. Single characters stand together, as in a word."""
        if not (isinstance(move, tuple) and len(words := self.arguments.get(move[0], [])) == len(move) - 1):
            return ""
        texts = [own.get(term, "") for own, term in zip(words, move[1:], strict=True)]
        return ("" if all(len(text) == 1 for text in texts) else " ").join(texts) * all(texts)

    def _read_spelt(self, text: str) -> Term | None:
        for name, words in self.arguments.items():
            terms = [{said.casefold(): term for term, said in own.items()} for own in words]
            groups = (f"({'|'.join(map(re.escape, sorted(own, key=len, reverse=True)))})" for own in terms)
            if all(terms) and (found := re.fullmatch("[ ,]*".join(groups), plain(text).casefold())):
                return (name, *map(dict.__getitem__, terms, found.groups()))
        return None

    def texts(self, kind: str) -> Collection[str]:
        return self._texts[kind].values()

    def read(self, kind: str, text: str, as_term: Callable[[], Term]) -> Term:
        """The term that is worded so, whatever the letter case and spacing; or else the one that `as_term` reads."""
        if not (self._texts[kind] or self._texts["move"] or self.arguments):
            return as_term()
        if (term := self._terms[kind].get(text.rstrip("."))) is not None:
            return term
        if len(alike := self._loosely[kind].get(_loose(text), ())) == 1:
            return next(iter(alike))
        try:
            return (kind == "move" and self._read_spelt(text)) or as_term()
        except LogError:
            if kind == "answer" and text.isascii() and text.isalpha():  # in a log of words, "Miss" is the answer miss
                return name_term(text)
            if not self._texts[kind] or "(" in text or (kind == "answer" and text.isdecimal()):
                raise
            raise unknown(kind, text, likeliest(text, self.texts(kind))) from None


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


def _joined(text: Term, names: Mapping[Term, str]) -> str:
    """A tuple is its pieces, one after the other."""
    pieces = text[1:] if isinstance(text, tuple) and not text[0] else (text,)
    return plain("".join(names.get(piece) or text_of(piece) for piece in pieces))


def _loose(text: str) -> str:
    return plain(text).casefold().replace(" ", "").rstrip(".")


def likeliest(text: str, names: Collection[str]) -> list[str]:
    """A few hundred that are worth comparing closely, since a game may have a million moves."""
    return nlargest(200, names, key=lambda name: sum(map(str.__eq__, text, name)))
