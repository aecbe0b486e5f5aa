"""A log's file, changed a line at a time. Every other line keeps its bytes.

The program may be killed in mid-write, the disk may be full, and another program may edit the file at any time.
"""

import codecs
import errno
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path
from typing import NamedTuple

from pyreason.errors import LogError
from pyreason.files import clear_drafts, locked, replacing
from pyreason.logs.decoding import decode, encoding_of, read_bytes
from pyreason.logs.lines import LINE_BREAK, split_comment

_ATTEMPTS = 5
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
        usual = next(filter(None, ends), os.linesep)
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


class _OvertakenError(Exception):
    """An editor, which takes no lock, wrote the file while this program was about to."""


class Store:
    """`document` is the file as last seen, with the changes that could not yet be saved."""

    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_file():
            raise LogError("is not a file that a log can be kept in", source=str(path))
        self.path = path
        clear_drafts(path)
        self._seen = self._read()
        self.document = Document.of(self._seen, str(path))
        self._written: bytes | None = None
        self.unsaved: list[Change] = []

    def _read(self) -> bytes:
        return read_bytes(self.path) if self.path.exists() else b""

    def refresh(self) -> bool:
        """Take in what another program has written. Returns whether there was anything."""
        data = self._read()
        if data == self._seen:
            return False
        if data == self._written:  # a save that was interrupted just as it ended
            self._seen, self._written, self.unsaved = data, None, []
            return False
        if not data:  # deleted, or an editor is in the middle of saving it: the next save puts it back
            self._seen = data
            return False
        document = Document.of(data, str(self.path))
        for change in self.unsaved:
            try:
                document = document.changed(change)
            except LogError:  # both changed one line; theirs stands, and mine is kept beside it
                if change.new is not None:
                    document = document.changed(Change(change.number + 1, None, f"# not saved: {change.new}"))
        self.document, self._seen = document, data
        return True

    def apply(self, changes: Sequence[Change]) -> None:
        self.document = reduce(Document.changed, changes, self.document)
        self.unsaved += changes

    @property
    def is_saved(self) -> bool:
        return not self.unsaved and bool(self._seen or not self.document.lines)

    def save(self) -> None:
        """On OSError the file is as it was, and the changes wait for the next call."""
        with locked(self.path):
            for _ in range(_ATTEMPTS):
                self.refresh()
                with suppress(_OvertakenError):
                    self._write(data := self.document.data())
                    self._seen, self._written, self.unsaved = data, None, []
                    return
        raise OSError(errno.EBUSY, "another program keeps writing it")

    def _write(self, data: bytes) -> None:
        if self.path.exists() and not os.access(self.path, os.W_OK):  # replacing it would get round that
            raise OSError(errno.EACCES, "it is read-only")
        with replacing(self.path, editing=True) as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())  # the slow part comes before the last look, not after it
            if self._read() != self._seen:
                raise _OvertakenError
            self._written = data
