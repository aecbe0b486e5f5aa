"""A line as words, with the differences that do not matter folded away."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache

from pyreason.errors import LogError

Words = tuple[str, ...]

_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛′`´", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("、،", ",")
    | {"。": "."}
    | dict.fromkeys("\ufeff\u200b\u200e\u200f\u2060\u00ad", "")
)
# A dot between digits is a decimal point. Any other ends an abbreviation or a sentence.
_WORD = re.compile(r"[,;:/&()→-]|(?:[^\s,;:/&()→.\"-]|(?<=\d)\.(?=\d))+")
_LOOSE_MARK = re.compile(r" ([/-]) |(?<=\() | (?=[,;:)])")
SEPARATORS = frozenset({",", ";", "and", "&"})
ANSWER_MARKS = frozenset({":", "-", "=", ">", "→"})


def plain(text: str) -> str:
    """Straight quotes, one kind of dash and of space, and composed accents. Letter case is kept."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_PLAIN))
    return " ".join(text.split())


@lru_cache(maxsize=4096)
def words(text: str) -> Words:
    found = (word.strip("'").rstrip("!?") or word for word in _WORD.findall(plain(text).casefold()))
    return tuple(word for word in found if word != "'")


def whole_number(text: str, what: str) -> int:
    """`what` completes "expected ...", as in "a number of cards"."""
    digits = " ".join(words(text))
    if not (digits.isdecimal() and len(digits) <= 9):
        raise LogError(f"expected {what}, found {quoted(text)}")
    return int(digits)


def joined(parts: Iterable[str]) -> str:
    """Words as text again, for an error message."""
    return _LOOSE_MARK.sub(r"\1", " ".join(parts))


def quoted(text: str) -> str:
    return f'"{text[:60]}..."' if len(text) > 63 else f'"{text}"'


def listing(names: Iterable[str], last: str = "and") -> str:
    """ "a", "a and b", "a, b and c"."""
    *rest, final = list(names) or [""]
    return f"{', '.join(rest)} {last} {final}" if rest else final


@lru_cache(maxsize=512)
def _by_first_word(phrases: tuple[str, ...]) -> dict[str, list[tuple[str, Words]]]:
    found: dict[str, list[tuple[str, Words]]] = {}
    for phrase in filter(words, phrases):
        found.setdefault(words(phrase)[0], []).append((phrase, words(phrase)))
    return found


class Cursor:
    """Walks through the words of one line. `take` methods move on only when they match."""

    def __init__(self, text: str) -> None:
        self.words = words(text)
        self.at = 0

    @property
    def done(self) -> bool:
        return self.at >= len(self.words)

    def peek(self) -> str:
        """The next word, or "" at the end."""
        return self.words[self.at] if self.at < len(self.words) else ""

    def take(self, *phrases: str) -> str | None:
        """The first of these phrases that comes next. Put longer ones first."""
        for phrase, wanted in _by_first_word(phrases).get(self.peek(), ()):
            if self.words[self.at : self.at + len(wanted)] == wanted:
                self.at += len(wanted)
                return phrase
        return None

    def comes(self, *phrases: str) -> bool:
        start = self.at
        found, self.at = self.take(*phrases), start
        return found is not None

    @contextmanager
    def looking_ahead(self) -> Iterator[None]:
        """Whatever is taken inside is put back."""
        start = self.at
        try:
            yield
        finally:
            self.at = start

    def at_answer(self) -> bool:
        """Whether anything is left but a lone "?" or "unknown", which it passes: that answer was not seen."""
        if self.words[self.at :] in (("?",), ("unknown",)):
            self.at += 1
        return not self.done

    def skip(self, skipped: frozenset[str] = SEPARATORS) -> None:
        while self.peek() in skipped:
            self.at += 1

    def take_number(self, what: str) -> int:
        number = whole_number(self.peek() or "nothing", what)
        self.at += 1
        return number

    def phrase(self) -> str:
        """The words up to the next mark, for an error message."""
        rest = self.words[self.at :]
        end = next((at for at, word in enumerate(rest) if at and word in ",;:"), len(rest))
        return joined(rest[:end])

    def expected(self, what: str) -> LogError:
        return LogError(f"expected {what}, found {'the end of the line' if self.done else quoted(self.phrase())}")

    def finish(self) -> None:
        self.skip()
        if not self.done:
            raise self.expected("the end of the line")
