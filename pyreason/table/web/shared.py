"""The game that every open page works on. A change names the version that it was made for, so none is made twice."""

import hashlib
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count, filterfalse
from os.path import lexists
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING

from pyreason.engine.rules.files import is_inside, is_rule_file
from pyreason.errors import LimitError, LogError
from pyreason.limits import time_limit
from pyreason.logs.decoding import read_text
from pyreason.logs.header import as_field
from pyreason.logs.lines import numbered_lines, split_lines
from pyreason.table.session import Session, in_words
from pyreason.table.web.answers import Order, Reply, Snapshot

if TYPE_CHECKING:
    from pyreason.table.solo.session import SoloSession

_MOST_TOLD = 4
_MOST_HEADER_LINES = 200


class StaleError(Exception):
    """The log is no longer as the page last saw it."""


class Shared(ABC):
    def __init__(self, session: "Session | SoloSession", seconds: float) -> None:
        self.session = session
        self.seconds = seconds
        self.now = Snapshot(session.path, session.options)
        self._lock = RLock()
        self._made: dict[str, str] = {}
        """What was said of each change, by its id. A page that missed the reply sends the change again."""

    @abstractmethod
    def _look(self, state: Reply) -> None:
        """Bring the game and `now` up to date, and add to `state` what else a page should know."""

    @abstractmethod
    def _change(self, kind: str, order: Order) -> str:
        """Returns what was done, in words. The change is saved by the look that follows it."""

    @contextmanager
    def current(self, version: str | None = None) -> Iterator[Reply]:
        """Keeps other threads out, and gives what a page should show. Raises StaleError for an old `version`."""
        with self._lock, time_limit(self.seconds):
            state: Reply = {"new": False, "fault": None, "rules": {}, "last": "", "players": []}
            try:
                self._look(state)
            except (LogError, LimitError) as error:
                state["fault"] = self.now.refusal(error)
            identity = ascii((self.now.text, state["rules"], state.get("edition")))
            state["version"] = hashlib.sha256(identity.encode()).hexdigest()[:16]
            state["unsaved"] = self._save()
            if version not in (None, state["version"]):
                raise StaleError
            yield state | {"name": self.now.path.name, "lines": split_lines(self.now.text)}

    def _save(self) -> str:
        cause = self.session.save()
        return f"Not saved yet: {self.now.plain(cause)}. Trying again every second." if cause else ""

    def state(self) -> Reply:
        with self.current() as state:
            return state

    def change(self, kind: str, order: Order) -> Reply:
        with self._lock:
            if not (order.id and order.id in self._made):
                with self.current(order.version):
                    self._made[order.id] = self._change(kind, order)
            return {"told": self._made[order.id], "state": self.state()}


class SharedLog(Shared):
    """A game at a real table, which is kept in a log."""

    session: Session
    _broken: Sequence[Path] = ()
    """The rule files that a fault has been found in. They can be mended, even if the header does not name them."""

    def _look(self, state: Reply) -> None:
        session = self.session
        if session.refresh():  # Undo then takes back the last entry, whoever made it
            session.to_undo.clear()
            session.to_redo.clear()
        self.now = self.now._replace(text=session.text)
        state |= {"new": session.is_new, "rules": self._rule_texts()}
        if state["new"]:
            return
        try:
            log = session.log
        except LogError as error:
            self._broken = list({*self._broken, Path(error.source or "")})
            raise
        players = log.game.header.get("players")
        state["players"] = players.items() if players else []
        state["last"] = log.entries[-1].text if log.entries else ""
        state["edition"] = log.game.written.digest

    def _save(self) -> str:
        warning = super()._save()
        return f"{warning}\n{in_words(self.session.unsaved)}" if warning else ""

    def _change(self, kind: str, order: Order) -> str:
        session = self.session
        match kind:
            case "add" if any(map(str.strip, order.lines)):
                return session.add(*order.lines)
            case "start":
                return session.start([*order.lines, ""])
            case "edit":
                return session.edit(*order.edits)
            case "delete":
                return session.delete(order.line)
            case "rename":
                return session.rename(order.old, order.new)
            case "undo":
                return session.undo()
            case "redo":
                return session.redo()
            case "rules" if self._rule_texts().get(order.name) == order.old:
                return session.keep_rules(self._rule_files()[order.name], order.new)
            case "rules":
                raise LogError(f"{order.name} has been changed by another program")
        raise LogError("there is nothing to add")

    def _rule_files(self) -> dict[str, Path]:
        """The user's own rule files, found without reading them. With no house rule yet, a new file is offered too."""
        path = self.now.path
        added = self.now.options.rules
        fields = [field for field in map(as_field, numbered_lines(self.now.text, "")[:_MOST_HEADER_LINES]) if field]
        naming = [field for field in fields if field.key in ("game", "rules") and field.value]
        named = [path.parent / name for field in naming for name in (field.value, *field.items())]
        files = [file for file in (*named, *self._broken) if is_inside(file, path.parent) and is_rule_file(file)]
        if not (added or any(field.key == "rules" for field in naming)):
            stem = re.sub(r"[\W_]", "-", path.stem)
            files.append(next(filterfalse(lexists, (path.with_name(f"{stem}-rules-{n}.lp") for n in count(1)))))
        return {self.now.plain(str(file)): file for file in (*files, *added)}

    def _rule_texts(self) -> dict[str, str]:
        return {name: read_text(file) if file.exists() else "" for name, file in self._rule_files().items()}


class SharedSolo(Shared):
    """A game against the program."""

    session: "SoloSession"

    def _look(self, state: Reply) -> None:
        """The other seats move here, so that they also go on from a save that another session has written."""
        session = self.session
        try:
            session.refresh()
            session.go_on()
        finally:
            path = Path(session.game).with_name(session.path.name)
            self.now = Snapshot(path, session.options, session.text, session.turn())
            state |= {"solo": True, "edition": len(session.moves), "last": split_lines(self.now.text)[-1]}
        ending = () if session.state.decision else (session.host.story(session.state), *session.race())
        state["story"] = "\n".join(ending)

    def _change(self, kind: str, order: Order) -> str:
        session = self.session
        before = split_lines(self.now.text)
        match kind, order.lines:
            case "add", [line]:
                session.play(line)
                news = self.state()["lines"][len(before) :]
                if len(news) > _MOST_TOLD:  # the first has the answer to my move
                    news = [news[0], "…", *news[2 - _MOST_TOLD :]]
                return "\n".join(news)
            case "undo", _:
                return session.undo()
            case "start", _:
                self.session = session.again()
                self.session.write(self.session.path)
                return f"The last game is kept in {session.path.name}."
        raise LogError("a game against the program cannot be changed in that way")
