"""Entries of the form `MOVE: ANSWER`. Each side is a ground term, or the phrase that `wording/3` gives for one."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from pyreason.engine.ground.grounding import ground_text
from pyreason.engine.rules.faults import ClingoError
from pyreason.engine.rules.files import Rules
from pyreason.engine.terms import Function, Term, name_term, parse, show, sort_key, text_of
from pyreason.errors import LogError
from pyreason.logs.names import unknown
from pyreason.logs.words import plain, quoted

_MOVE_AND_ANSWER = re.compile(r'^((?:[^":]|"(?:[^"\\]|\\.)*"|")*+):?(.*)', re.DOTALL)
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_BETWEEN_SEMICOLONS = re.compile(rf"(?:{_STRING.pattern}|[^;；])+")
_CAPITALISED = re.compile(r"(?<![\w'])_*[A-Z][\w']*")
_ARITHMETIC = re.compile(r"(?:[0-9]{1,9}(?![0-9])|[-+*/\\() ])+")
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
    def __init__(self, facts: Iterable[Function] = (), names: Mapping[Term, str] = {}) -> None:
        """`facts` are the arguments of `wording/3`. Of a term's several texts, all are read and one is written.

        A text may be a tuple of pieces. A piece that is one of the players is written as their name in `names`.
        """
        self._texts: defaultdict[str, dict[Term, str]] = defaultdict(dict)
        self._alike: dict[tuple[Term, str], dict[str, Term]] = {}
        """For texts that differ only in letter case and spacing: the term of each."""
        for kind, term, worded in facts:
            pieces = worded[1:] if isinstance(worded, tuple) and not worded[0] else [worded]
            text = plain("".join(names.get(piece) or text_of(piece) for piece in pieces))
            self._texts[kind].setdefault(term, text)
            if kind in _BARRED:
                self._make_readable(kind, term, text)
        self.arguments: dict[str, list[dict[Term, str]]] = {}
        """By a move's name: for each of its arguments, the words of the terms that may stand there."""
        for term in sorted(self._texts["argument"], key=sort_key):
            match term:
                case ("", str(name), int(position), value) if 0 < position <= _MOST_ARGUMENTS:
                    words = self.arguments.setdefault(name, [])
                    words += ({} for _ in range(position - len(words)))
                    words[position - 1][value] = self._texts["argument"][term]

    def _make_readable(self, kind: str, term: Term, text: str) -> None:
        stated = f"the rules word the {kind} {show(term)} as {quoted(text)}"
        if not _loose(text) or set(text) & set(_BARRED[kind]):
            cause = f"it must not be empty, or have any of {' '.join(_BARRED[kind])}"
            raise LogError(f"{stated}, but a log could not hold that: {cause}")
        place = term[:3] if kind == "argument" and isinstance(term, tuple) else kind
        other = self._alike.setdefault((place, _loose(text)), {}).setdefault(text.rstrip("."), term)
        if other != term:
            raise LogError(f"{stated}, and {show(other)} too, so a log could not tell them apart")

    def say(self, kind: str, term: Term, otherwise: str | None = None) -> str:
        spelt = self.spelt(term) if kind == "move" else ""
        return self._texts[kind].get(term) or spelt or otherwise or show(term)

    def spelt(self, move: Term) -> str:
        """As the words of its arguments, if all have one. Single characters stand together, as in a word."""
        if not (isinstance(move, tuple) and len(self.arguments.get(move[0], [])) == len(move) - 1 > 0):
            return ""
        texts = [words.get(term, "") for words, term in zip(self.arguments[move[0]], move[1:], strict=True)]
        gap = "" if all(len(text) == 1 for text in texts) else " "
        return gap.join(texts) if all(texts) else ""

    def _read_spelt(self, text: str) -> Term | None:
        for name, words in self.arguments.items():
            terms = [{said.casefold(): term for term, said in own.items()} for own in words]
            groups = (f"({'|'.join(map(re.escape, sorted(own, key=len, reverse=True)))})" for own in terms)
            if all(terms) and (found := re.fullmatch("[ ,]*".join(groups), plain(text).casefold())):
                return (name, *map(dict.__getitem__, terms, found.groups()))
        return None

    def texts(self, kind: str) -> Collection[str]:
        return self._texts[kind].values()

    def read(self, kind: str, text: str) -> Term:
        """The move or the answer that is worded so, whatever the letter case and spacing; or else that term."""
        alike = self._alike.get((kind, _loose(text)), {})
        for spelling, term in alike.items():
            if spelling == text.rstrip(".") or set(alike.values()) == {term}:
                return term
        try:
            if kind == "answer":  # "1, 0" can only mean the tuple
                return read_term(f"({text})", text, "an answer, as in MOVE: ANSWER")
            return self._read_spelt(text) or read_term(text, text, "a move, as in MOVE: ANSWER")
        except LogError:
            if self._alike and kind == "answer" and text.isascii() and text.isalpha():  # "Miss" is the answer miss
                return name_term(text)
            if not self._texts[kind] or "(" in text or (kind == "answer" and text.isdecimal()):
                raise
            raise unknown(kind, text, self.texts(kind)) from None

    def read_turn(self, text: str) -> Turn:
        """Its move and its answer may each be a term or a phrase."""
        with suppress(LogError):
            return self._turn(text)  # as typed first, since a string may hold any mark
        return self._turn(plain(text))

    def _turn(self, text: str) -> Turn:
        move, answer = map(str.strip, _MOVE_AND_ANSWER.split(text.strip().removesuffix("."))[1:3])
        missed = not answer or (answer == "?" and ("answer", "?") not in self._alike)
        return Turn(self.read("move", move), None if missed else self.read("answer", answer))


read_turn = Phrases().read_turn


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


def read_constant(name: str, text: str, rules: Rules) -> Term:
    """The value that a user gives a `#const`: a term, or arithmetic on numbers."""
    try:
        return parse(text)
    except ValueError as error:
        if _ARITHMETIC.fullmatch(text):
            with suppress(ClingoError, ValueError):
                ((number,),) = ground_text(f"value({text}).", rules).facts("value", 1)
                return int(number)
        raise LogError(f"expected a number or another term as the value of {name}: {error}") from None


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


def _loose(text: str) -> str:
    return plain(text).casefold().replace(" ", "").rstrip(".")
