"""A log's file, which may be killed in mid-write, run out of disk, or be edited by another program at any time."""

import errno
import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from pyreason.errors import LogError
from pyreason.files import cache_folder, clear_drafts, replacing
from pyreason.logs.decoding import read_bytes
from pyreason.table.prompt.document import Change, Document

_ATTEMPTS = 5
_SECONDS_TO_WAIT = 20


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Against our own other processes. The lock lies in the cache, so that nothing is left beside a log."""
    with ExitStack() as stack:
        with suppress(OSError, RuntimeError):  # with no lock to be had, the last look in `_write` guards the file
            name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()
            stack.enter_context(FileLock(cache_folder() / "locks" / name, timeout=_SECONDS_TO_WAIT))
        yield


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
        for change in changes:
            self.document = self.document.changed(change)
            self.unsaved.append(change)

    @property
    def is_saved(self) -> bool:
        return not self.unsaved and bool(self._seen or not self.document.lines)

    def save(self) -> None:
        """On OSError the file is as it was, and the changes wait for the next call."""
        with _locked(self.path):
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
