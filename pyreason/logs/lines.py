"""Text to numbered lines, without their comments."""

import re
from typing import NamedTuple

from pyreason.errors import LimitError
from pyreason.limits import MAX_LINE_CHARACTERS

LINE_BREAK = re.compile("\r\r\n|\r\n|[\n\r\x0b\x85\u2028\u2029]")
_INVISIBLE_EDGES = " \t\f\ufeff\u200b\u200e\u200f\u2060\x1a"
BULLET = re.compile(r"\s*(?:\d{1,4}[.)]|[-*•◦·–—])\s")
"""What a notes app puts before a line."""
_KEYWORD = re.compile(r"[^\w#]*+(?:\d{1,4}[.)]\s+)?(given|expect|fact)(?=\s*[:：]|\s+[^\s(]|\s*$)", re.IGNORECASE)
_COLON = re.compile("[:：]")
_UNTIL_COMMENT = re.compile(r'(?:[^#"“]+|["“](?:[^"”\\]|\\.)*["”]|["“]|#(?:count|sum|min|max)\b)*+')


class Line(NamedTuple):
    number: int
    text: str
    """As typed, without its comment."""


def split_lines(text: str) -> list[str]:
    """Every line, blank ones too, as an editor would number them."""
    lines = LINE_BREAK.split(text)
    return lines if lines[-1] else lines[:-1]


def keyword_of(text: str) -> tuple[str, str]:
    """("given", "expect" or "fact", all that follows it) for a line that begins so, after any bullet; or ("", text)."""
    found = _KEYWORD.match(text)
    return (found[1].lower(), _COLON.sub(":", text[found.end() :].strip(), count=1)) if found else ("", text)


def split_comment(text: str) -> tuple[str, str]:
    """(what the line says, its comment from the `#` on). In a piece of a rule, strings and aggregates have `#` too."""
    if "#" not in text:
        return text, ""
    said = _UNTIL_COMMENT.match(text) if keyword_of(text)[0] else None
    end = said.end() if said else text.index("#")
    return text[:end], text[end:]


def numbered_lines(text: str, source: str, first: int = 1) -> list[Line]:
    """The lines that say something."""
    lines = []
    for number, raw in enumerate(split_lines(text), first):
        if len(raw) > MAX_LINE_CHARACTERS:
            raise LimitError(f"{source}, line {number}: over the limit of {MAX_LINE_CHARACTERS:,} characters a line")
        if content := split_comment(raw)[0].strip().strip(_INVISIBLE_EDGES).strip():
            lines.append(Line(number, content))
    return lines
