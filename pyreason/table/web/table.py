"""The log that every open page works on. A change names the version that it was made for, so none is made twice."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count, filterfalse
from os.path import lexists
from pathlib import Path
from threading import RLock
from typing import Any

from pyreason.engine.rules.files import is_inside, is_rule_file
from pyreason.errors import LimitError, LogError
from pyreason.files import write_whole
from pyreason.limits import time_limit
from pyreason.logs.decoding import read_text
from pyreason.table.prompt.session import Changes, Session
from pyreason.table.web.answers import Snapshot


class StaleError(Exception):
    """The log is no longer as the page last saw it."""


class SharedLog:
    def __init__(self, session: Session, seconds: float) -> None:
        self.session, self._seconds, self._lock = session, seconds, RLock()
        self._rule_files: list[Path] = []
        self._stamps: list[int] = []
        self._rules = self._fault = self._unsaved = ""

    @contextmanager
    def _current(self, version: str | None = None) -> Iterator[None]:
        with self._lock, time_limit(self._seconds):
            self._refresh()
            if version not in (None, self._version):
                raise StaleError
            yield

    def _refresh(self) -> None:
        session, self._fault = self.session, ""
        try:
            if session.store.refresh():
                session.forget()
            self._save()
            if self._stamps != (stamps := [file.stat().st_mtime_ns for file in self._rule_files if file.is_file()]):
                self._stamps = stamps
                session.read_again()
            if not session.is_new:
                rules = session.log.game.written
                self._rules, self._rule_files = rules.digest, [Path(source.name) for source in rules.sources]
        except (LogError, LimitError) as error:
            self._fault = str(error)

    def _save(self) -> None:
        store, self._unsaved = self.session.store, ""
        try:
            if not store.is_saved:
                store.save()
        except (OSError, LogError, LimitError) as error:
            self._unsaved = (
                f"Not saved: {getattr(error, 'strerror', None) or error}. Saving is tried again every second."
            )

    @property
    def _version(self) -> str:
        return hashlib.sha256(f"{self._rules}{self.session.document.text}".encode(errors="replace")).hexdigest()[:16]

    def state(self) -> dict[str, Any]:
        with self._current():
            session = self.session
            return {
                "version": self._version,
                "name": session.store.path.name,
                "new": not self._fault and session.is_new,
                "lines": session.document.lines,
                "last": ""
                if self._fault or session.is_new or not session.log.entries
                else session.log.entries[-1].text,
                "fault": self._fault,
                "unsaved": self._unsaved,
            }

    def snapshot(self, version: str | None = None) -> Snapshot:
        with self._current(version):
            return Snapshot(self.session.store.path, self.session.options, self._rules, self.session.document.text)

    # Changes. Each is saved before anything is reasoned out.

    def _change(self, version: str, change: Callable[[], Changes]) -> Changes:
        with self._current(version):
            changes = change()
            self._save()
            return changes

    def _do(self, changes: Changes) -> Changes:
        self.session.do(changes)
        return changes

    def add(self, version: str, lines: Sequence[str]) -> Changes:
        """Several lines are one change, which one undo takes back."""

        def change() -> Changes:
            session = self.session
            if not any(map(str.strip, lines)):
                raise LogError("there is nothing to add")
            if session.is_new:
                session.start([*lines, ""])
                return []
            try:
                return self._do(session.adding(lines[0]) if len(lines) == 1 else session.appending(*lines))
            except LogError as error:
                is_new_line = error.source == str(session.store.path) and (error.line or 0) > len(
                    session.document.lines
                )
                raise LogError(error.cause) if is_new_line else error from None

        return self._change(version, change)

    def edit(self, version: str, lines: Sequence[tuple[int, str]]) -> Changes:
        return self._change(version, lambda: self._do([each for line in lines for each in self.session.editing(*line)]))

    def delete(self, version: str, number: int) -> Changes:
        return self._change(version, lambda: self._do(self.session.deleting(number)))

    def undo(self, version: str) -> Changes:
        return self._change(version, self.session.undo)

    def redo(self, version: str) -> Changes:
        return self._change(version, self.session.redo)

    # House rules

    def _house_files(self) -> dict[str, Path]:
        """Those that the header or `--rules` adds. With none, a file that is named after the log and does not exist."""
        session, path = self.session, self.session.store.path
        named = (
            name for field in session.log.game.header.starting_with("rules") for name in (field.value, *field.items())
        )
        inside = [file for name in named if is_inside(file := path.parent / name, path.parent) and is_rule_file(file)]
        stem = "".join(letter if letter.isalnum() else "-" for letter in path.stem)
        unused = filterfalse(lexists, (path.with_name(f"{stem}-rules-{number}.lp") for number in count(1)))
        return {str(file): file for file in [*inside, *session.options.rules] or [next(unused)]}

    def house_rules(self) -> dict[str, str]:
        with self._current():
            return {name: read_text(file) if file.exists() else "" for name, file in self._house_files().items()}

    def keep_rules(self, version: str, name: str, old: str, new: str) -> Changes:
        """The file is put back if the log does not read under it."""

        def change() -> Changes:
            if self.house_rules().get(name) != old:
                raise LogError(f"{name} has been changed by another program; copy your text, and reload the page")
            file = self._house_files()[name]
            before = file.read_bytes() if file.exists() else None
            write_whole(file, new)
            try:
                self.session.read(self.session.document)
                return self._do(self.session.adding(f"rules: {file.name}")) if before is None else []
            except (LogError, LimitError):
                with suppress(OSError):
                    file.unlink() if before is None else write_whole(file, before)
                raise

        return self._change(version, change)
