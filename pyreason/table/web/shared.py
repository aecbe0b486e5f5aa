"""The game that every open page works on. A change names the version that it was made for, so none is made twice."""

import hashlib
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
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
_UNSAVED = "Not saved yet: {}. Trying again every second."


class StaleError(Exception):
    """The log is no longer as the page last saw it."""


class Shared(ABC):
    now: Snapshot

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._lock = RLock()
        self._made: dict[str, str] = {}
        """What was said of each change, by its id. A page that missed the reply sends the change again."""

    @abstractmethod
    def _look(self, state: Reply) -> None:
        """Save the game, bring `now` up to date, and add to `state` what else a page should know."""

    @abstractmethod
    def _change(self, kind: str, order: Order) -> str:
        """Returns what was done, in words."""

    @contextmanager
    def current(self, version: str | None = None) -> Iterator[Reply]:
        with self._lock, time_limit(self.seconds):
            state: Reply = {"new": False, "fault": None, "unsaved": "", "rules": {}, "last": "", "players": []}
            self._look(state)
            digest = hashlib.sha256(ascii((self.now[2:4], state["rules"], state.get("moves"))).encode()).hexdigest()[
                :16
            ]
            if version not in (None, digest):
                raise StaleError
            yield state | {"version": digest, "name": self.now.path.name, "lines": split_lines(self.now.text)}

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

    def __init__(self, session: Session, seconds: float) -> None:
        super().__init__(seconds)
        self._session = session
        self.now = Snapshot(session.path, session.options)
        self._broken: dict[Path, None] = {}
        """The rule files that a fault has been found in. They can be mended, even if the header does not name them."""

    def _look(self, state: Reply) -> None:
        session = self._session
        try:
            if session.refresh():  # Undo then takes back the last entry, whoever made it
                session.to_undo = []
                session.to_redo = []
            if cause := session.save():
                state["unsaved"] = f"{_UNSAVED.format(self.now.plain(cause))}\n{in_words(session.unsaved)}"
            state |= {"new": session.is_new, "rules": self._rule_texts()}
            if not state["new"]:
                log = session.log
                self.now = self.now._replace(rules=log.game.written.digest)
                players = log.game.header.get("players")
                state |= {"last": log.entries and log.entries[-1].text, "players": players and players.items()}
        except (LogError, LimitError) as error:
            state["fault"] = self.now.refusal(error)
            self._broken[Path(getattr(error, "source", None) or "")] = None
        self.now = self.now._replace(text=session.text)

    def _change(self, kind: str, order: Order) -> str:
        """It is saved by the look that follows, before anything is reasoned out."""
        session = self._session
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
        """The user's own, found without reading them. If none is a house rule, a file that does not exist yet too."""
        path = self.now.path
        added = self.now.options.rules
        lines = numbered_lines(self._session.text, "")
        fields = [field for line in lines[:200] if (field := as_field(line)) and field.key in ("game", "rules")]
        named = [*(path.parent / name for field in fields for name in (field.value, *field.items())), *self._broken]
        files = [*(file for file in named if is_inside(file, path.parent) and is_rule_file(file)), *added]
        if not (added or any(field.key == "rules" and field.value for field in fields)):
            stem = re.sub(r"[\W_]", "-", path.stem)
            files.append(next(filterfalse(lexists, (path.with_name(f"{stem}-rules-{n}.lp") for n in count(1)))))
        return {self.now.plain(str(file)): file for file in files}

    def _rule_texts(self) -> dict[str, str]:
        return {name: read_text(file) if file.exists() else "" for name, file in self._rule_files().items()}


class SharedSolo(Shared):
    """A game against the program."""

    def __init__(self, session: "SoloSession", seconds: float) -> None:
        super().__init__(seconds)
        self._session = session
        self.now = Snapshot(session.path, session.options)
        self._shown: object = None

    def _look(self, state: Reply) -> None:
        """The other seats move here, so that they also go on from a save that another session has written."""
        session = self._session
        try:
            session.refresh()
            session.go_on()
        except (LogError, LimitError) as error:
            state["fault"] = self.now.refusal(error)
        if cause := session.save():
            state["unsaved"] = _UNSAVED.format(self.now.plain(cause))
        if self._shown != (session.path, session.moves):
            self._shown = (session.path, [*session.moves])
            path = Path(session.game).with_name(session.path.name)
            self.now = Snapshot(path, session.options, "", session.text, session.turn())
        story = "" if session.state.decision else session.host.story(session.state)
        state |= {"solo": True, "moves": len(session.moves), "last": split_lines(self.now.text)[-1], "story": story}

    def _change(self, kind: str, order: Order) -> str:
        session = self._session
        before = split_lines(self.now.text)
        match kind, order.lines:
            case "add", [line]:
                session.play(line)
                return "\n".join(self.state()["lines"][len(before) :][-_MOST_TOLD:])
            case "undo", _:
                return session.undo()
            case "start", _:
                self._session = session.again()
                self._session.write(self._session.path)
                return f"The last game is kept in {session.path.name}."
        raise LogError("a game against the program cannot be changed in that way")
