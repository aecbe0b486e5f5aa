"""The text of a log, changed a line at a time. Every other line keeps its bytes."""

import codecs
import re
from dataclasses import dataclass, replace
from os import linesep
from typing import NamedTuple

from pyreason.errors import LogError
from pyreason.logs.decoding import decode, encoding_of
from pyreason.logs.lines import LINE_BREAK, split_comment

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_ROWS = re.compile(f"({LINE_BREAK.pattern})")


class Change(NamedTuple):
    """Line `number` goes from `old` to `new`, where None is no line at all."""

    number: int
    old: str | None
    new: str | None
    at_end: bool = False
    """A new line goes to the end, wherever that is by now."""

    def in_words(self) -> str:
        if self.new is None:
            return f"Removed line {self.number}: {self.old}"
        return f"Line {self.number} is now: {self.new}"

    def undone(self) -> "Change":
        return self._replace(old=self.new, new=self.old)


def comment_of(line: str) -> str:
    """With the space before it."""
    said, comment = split_comment(line)
    return comment and said[len(said.rstrip()) :] + comment


@dataclass(frozen=True)
class Document:
    lines: tuple[str, ...] = ()
    ends: tuple[str, ...] = ()
    """Of each line. The last may have none."""
    encoding: str = "utf-8"
    mark: bytes = b""

    @classmethod
    def of(cls, data: bytes, source: str) -> "Document":
        parts = _ROWS.split(decode(data, source))
        parts = [*parts, ""] if parts[-1] else parts[:-1]
        mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
        document = cls(tuple(parts[::2]), tuple(parts[1::2]), _MARKS.get(mark) or encoding_of(data), mark)
        # A file that two editors wrote in two encodings can only be kept in one.
        return document if document.data() == data else replace(document, encoding="utf-8")

    @property
    def text(self) -> str:
        return "".join(map(str.__add__, self.lines, self.ends))

    def data(self) -> bytes:
        """A code page gives way to UTF-8, marked so that Notepad knows it, if a line would not read back."""
        text = self.text
        data = self.mark + text.encode(self.encoding, errors="replace")
        if not self.encoding.startswith("utf") and decode(data, "") != text:
            return codecs.BOM_UTF8 + text.encode(errors="replace")
        return data

    def changed(self, change: Change) -> "Document":
        """A line is found by its text, so a change still applies after another program has moved it."""
        lines, ends = list(self.lines), list(self.ends)
        usual = next(filter(None, ends), linesep)
        if change.old is None:
            assert change.new is not None
            at = len(lines) if change.at_end else min(change.number - 1, len(lines))
            if at == len(lines) and ends:
                ends[-1] = ends[-1] or usual
            lines.insert(at, change.new)
            ends.insert(at, usual)
        elif change.new is None:
            del lines[at := self._find(change)], ends[at]
        else:
            lines[self._find(change)] = change.new
        return replace(self, lines=tuple(lines), ends=tuple(ends))

    def _find(self, change: Change) -> int:
        alike = [at for at, line in enumerate(self.lines) if line == change.old]
        if not alike:
            raise LogError(f"line {change.number} has since been changed by another program, and is left as it is")
        return min(alike, key=lambda at: abs(at + 1 - change.number))
