"""A line as words, with the differences that do not matter folded away."""

import re
import unicodedata
from collections.abc import Iterable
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


def percent(p: float, decimals: int = 0) -> str:
    """The odds of something that is still open, which are never shown as "0%" or "100%"."""
    least = 0.01 / 10**decimals
    p = round(p, 9)  # equal odds may differ in their last bits, and 62.5% must not be both 62% and 63%
    mark = "<" if p < least else ">" if p > 1 - least else ""
    return f"{mark}{min(max(p, least), 1 - least):.{decimals}%}"
