"""A log's file, changed a line at a time. Every other line keeps its bytes.

The program may be killed in mid-write, the disk may be full, and another program may edit the file at any time.
"""

import codecs
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path
from typing import NamedTuple

from pyreason.errors import LimitError, LogError
from pyreason.files import clear_drafts, locked, replacing
from pyreason.logs.decoding import decode, encoding_of, read_bytes
from pyreason.logs.lines import LINE_BREAK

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


@dataclass(frozen=True)
class Document:
    lines: Sequence[str]
    ends: Sequence[str]
    """The line break after each line. The last line may have none."""
    encoding: str
    mark: bytes
    """The byte order mark, if the file has one."""

    @classmethod
    def of(cls, data: bytes, source: str) -> "Document":
        parts = _ROWS.split(decode(data, source))
        parts = [*parts, ""] if parts[-1] else parts[:-1]  # a line and its end, in turns
        mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
        document = cls(parts[::2], parts[1::2], _MARKS.get(mark) or encoding_of(data), mark)
        # A file that two editors wrote in two encodings can only be kept in one.
        return document if document.data() == data else replace(document, encoding="utf-8")

    @property
    def text(self) -> str:
        return "".join(map(str.__add__, self.lines, self.ends))

    def data(self) -> bytes:
        """If the file's code page lacks a letter of the text, it becomes UTF-8, with a mark that Notepad knows."""
        text = self.text
        data = self.mark + text.encode(self.encoding, errors="replace")
        if not self.encoding.startswith("utf") and decode(data, "") != text:
            return codecs.BOM_UTF8 + text.encode(errors="replace")
        return data

    def changed(self, change: Change) -> "Document":
        """A line is found by its text, so a change still applies after another program has moved it."""
        lines = [*self.lines]
        ends = [*self.ends]
        usual = next(filter(None, self.ends), os.linesep)
        if change.old is None:
            at = len(lines) if change.at_end else change.number - 1
            lines.insert(at, change.new or "")
            ends.insert(at, usual)
            ends[:-1] = [end or usual for end in ends[:-1]]
        elif change.old not in lines:
            raise LogError(f"line {change.number} has since been changed by another program, and is left as it is")
        else:
            alike = (at for at, line in enumerate(lines) if line == change.old)
            at = min(alike, key=lambda at: abs(at + 1 - change.number))
            if change.new is None:
                del lines[at], ends[at]
            else:
                lines[at] = change.new
        return replace(self, lines=lines, ends=ends)


def contents(path: Path) -> bytes | None:
    return read_bytes(path) if path.exists() else None


class LogFile:
    """`document` is the file as last seen, with the changes that are still `unsaved`."""

    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_file():
            raise LogError("is not a file that a log can be kept in", source=str(path))
        clear_drafts(path)
        self.path = path
        self._seen = contents(path)
        self._writing = b""
        self.document = Document.of(self._seen or b"", str(path))
        self.unsaved: list[Change] = []

    def refresh(self) -> bool:
        """Take in what another program has written. Returns whether there was anything."""
        return self._take_in(contents(self.path))

    def _take_in(self, data: bytes | None) -> bool:
        """A file that is gone or empty is passed over: an editor may be saving it. If not, we save it again."""
        is_theirs = data not in (None, b"", self._seen, self._writing)
        if data and is_theirs:
            self.document = reduce(_merged, self.unsaved, Document.of(data, str(self.path)))
        elif data and data == self._writing:  # even if that save was interrupted just as it ended
            self.unsaved = []
        self._seen = data
        self._writing = b""
        return is_theirs

    @property
    def is_saved(self) -> bool:
        return not self.unsaved and bool(self._seen or not self.document.lines)

    def save(self) -> str:
        """Returns the cause of a failure, or "". The file is then as it was, and the changes wait for the next call."""
        try:
            if not self.is_saved:
                with locked(self.path):
                    self.refresh()
                    self._write(self.document.data())
        except (OSError, LogError, LimitError) as error:
            return str(getattr(error, "strerror", None) or error)
        return ""

    def _write(self, data: bytes) -> None:
        if self.path.exists() and not os.access(self.path, os.W_OK):  # replacing it would get round that
            raise LogError("it is read-only")
        with replacing(self.path, editing=True) as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())  # the slow part comes before the last look, not after it
            if contents(self.path) != self._seen:  # an editor takes no lock
                raise LogError("another program is writing it")
            self._writing = data
        self._take_in(data)


def _merged(theirs: Document, mine: Change) -> Document:
    """If both changed one line, theirs stands, and mine is kept beside it as a comment."""
    try:
        return theirs.changed(mine)
    except LogError:
        return theirs if mine.new is None else theirs.changed(Change(mine.number + 1, None, f"# not saved: {mine.new}"))
