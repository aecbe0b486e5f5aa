"""The game that every open page works on. A change names the version that it was made for, so none is made twice."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, filterfalse
from os.path import lexists
from pathlib import Path
from threading import RLock
from typing import Any

from pyreason.engine.rules.files import is_inside, is_rule_file
from pyreason.engine.rules.statements import predicate_of
from pyreason.errors import LimitError, LogError
from pyreason.limits import time_limit
from pyreason.logs.decoding import read_text
from pyreason.logs.header import as_field
from pyreason.logs.lines import numbered_lines, split_lines
from pyreason.play.turn import result_in_words
from pyreason.table.session import Changes, RuleEdit, Session, contents
from pyreason.table.solo.session import SoloSession
from pyreason.table.web.answers import Order, Snapshot, SoloTurn
from pyreason.views.page import TurnNotice

_MOST_TOLD = 4
_USUAL_STATE: dict[str, Any] = {"new": False, "fault": None, "unsaved": "", "rules": {}, "last": "", "players": []}


class StaleError(Exception):
    """The log is no longer as the page last saw it."""


class Shared(ABC):
    now: Snapshot

    def __init__(self, seconds: float) -> None:
        self.seconds, self._lock = seconds, RLock()
        self._made: dict[str, str] = {}
        """What was said of each change, by its id. A page that missed the reply sends the change again."""

    @abstractmethod
    def _look(self) -> dict[str, Any]:
        """Bring `now` up to date, and return what else a page should know."""

    @abstractmethod
    def _change(self, kind: str, order: Order) -> str:
        """Returns what was done, in words."""

    @contextmanager
    def _current(self, version: str | None = None) -> Iterator[dict[str, Any]]:
        with self._lock, time_limit(self.seconds):
            state, now = self._look(), self.now
            digest = hashlib.sha256(ascii((now[2:4], state["rules"], state.get("moves"))).encode()).hexdigest()[:16]
            if version not in (None, digest):
                raise StaleError
            yield state | {"version": digest, "name": now.path.name, "lines": split_lines(now.text)}

    def state(self) -> dict[str, Any]:
        with self._current() as state:
            return state

    def snapshot(self, order: Order) -> Snapshot:
        with self._current(order.version):
            return self.now.supposing(order.supposed)

    def change(self, kind: str, order: Order) -> dict[str, Any]:
        with self._lock:
            if not (order.id and order.id in self._made):
                with self._current(order.version):
                    self._made[order.id] = self._change(kind, order)
            return {"told": self._made[order.id], "state": self.state()}


class SharedLog(Shared):
    """A game at a real table, which is kept in a log."""

    def __init__(self, session: Session, seconds: float) -> None:
        super().__init__(seconds)
        self._session, self.now = session, Snapshot(session.store.path, session.options, "", "")
        self._sources: list[Path] = []
        self._stamps: list[int] = []
        self._broken: dict[Path, None] = {}
        """The rule files that a fault has been found in. They can be mended, even if the header does not name them."""

    def _look(self) -> dict[str, Any]:
        session, state = self._session, dict(_USUAL_STATE)
        try:
            if session.store.refresh():
                session.forget()
            if cause := session.save():
                waiting = _in_words(session.store.unsaved)
                state["unsaved"] = f"Not saved yet: {self.now.plain(cause)}. Trying again every second.\n{waiting}"
            if self._stamps != (stamps := [file.stat().st_mtime_ns for file in self._sources if file.is_file()]):
                self._stamps = stamps
                session.read_again()
            state |= {"new": session.is_new, "rules": self._rule_texts()}
            if not state["new"]:
                log = session.log
                self._sources = [Path(source.name) for source in log.game.written.sources]
                self.now, players = self.now._replace(rules=log.game.written.digest), log.game.header.get("players")
                state |= {"last": log.entries and log.entries[-1].text, "players": players and players.items()}
        except (LogError, LimitError) as error:
            state["fault"] = self.now.refusal(error)
            self._broken[Path(getattr(error, "source", None) or "")] = None
        self.now = self.now._replace(text=session.document.text)
        return state

    def _change(self, kind: str, order: Order) -> str:
        """It is saved by the look that follows, before anything is reasoned out."""
        session = self._session
        match kind:
            case "add" if any(map(str.strip, order.lines)):
                return _in_words(session.add(*order.lines))
            case "start":
                kept = session.start([*order.lines, ""])
                return f"The last game is kept in {kept.name}." if kept else ""
            case "edit":
                return _in_words(session.edit(*order.edits))
            case "delete":
                return _in_words(session.delete(order.line))
            case "rename":
                return _in_words(session.rename(order.old, order.new.strip()))
            case "undo" | "redo":
                return _in_words(getattr(session, kind)())
            case "rules" if self._rule_texts().get(order.name) == order.old:
                file = self._rule_files()[order.name]
                return _in_words(session.keep_rules(RuleEdit(file, contents(file), order.new.encode())))
            case "rules":
                raise LogError(f"{order.name} has been changed by another program")
        raise LogError("there is nothing to add")

    def _rule_files(self) -> dict[str, Path]:
        """The user's own, found without reading them. If none is a house rule, a file that does not exist yet too."""
        path, lines = self.now.path, numbered_lines(self._session.document.text, "")
        fields = [field for line in lines[:200] if (field := as_field(line)) and field.key in ("game", "rules")]
        named = [*(path.parent / name for field in fields for name in (field.value, *field.items())), *self._broken]
        files = [*(file for file in named if is_inside(file, path.parent) and is_rule_file(file))]
        files += self.now.options.rules
        if not (self.now.options.rules or any(field.key == "rules" and field.value for field in fields)):
            stem = "".join(letter if letter.isalnum() else "-" for letter in path.stem)
            files.append(next(filterfalse(lexists, (path.with_name(f"{stem}-rules-{n}.lp") for n in count(1)))))
        return {self.now.plain(str(file)): file for file in files}

    def _rule_texts(self) -> dict[str, str]:
        return {name: read_text(file) if file.exists() else "" for name, file in self._rule_files().items()}


class SharedSolo(Shared):
    """A game against the program."""

    def __init__(self, session: SoloSession, seconds: float) -> None:
        super().__init__(seconds)
        self._session = session
        self._show()

    def _look(self) -> dict[str, Any]:
        """The other seats move here, so that they also go on from a save that another session has written."""
        session, state = self._session, dict(_USUAL_STATE, solo=True)
        try:
            session.refresh()
            session.go_on()
            if not session.is_stored:
                session.store()
        except (LogError, LimitError) as error:
            state["fault"] = self.now.refusal(error)
        except OSError as error:
            state["unsaved"] = f"Not saved yet: {error.strerror}. Trying again every second."
        if self._shown != session.moves:
            self._show()
        return state | {"moves": len(session.moves), "last": split_lines(self.now.text)[-1], "story": self._story}

    def _show(self) -> None:
        session, host, state = self._session, self._session.host, self._session.state
        self._shown, self._story = list(session.moves), "" if state.decision else host.story(state)
        if decision := state.decision:
            word = host.decision_name(decision.word, decision.moves).replace("_", " ")
            passes = [host.line(move) for move in decision.moves if predicate_of(move)[0] == "pass"]
            moves = [line for line in map(host.line, decision.moves) if line not in passes] or passes
            turn = SoloTurn(
                TurnNotice(f"Your turn: {word}.", host.players[session.me]),
                None if decision.word in host.unlisted else moves,
                [word.capitalize(), *passes, *["Pass"] * decision.optional],
                host.line(decision.about) if decision.about else "",
            )
        else:
            winners = [name for name, row in zip(host.players, host.rows(state), strict=True) if row["won"]]
            scores = {host.name(player): score for player, score in state.result()[0].items()}
            turn = SoloTurn(TurnNotice.ending(result_in_words(winners, host.players), scores))
        text = host.log_text(state, session.me)
        self.now = Snapshot(session.folder / session.path.name, session.options, "", text, turn)

    def _change(self, kind: str, order: Order) -> str:
        session, before = self._session, split_lines(self.now.text)
        match kind, order.lines:
            case "add", [line]:
                session.play(line)
                self._look()
                return "\n".join(split_lines(self.now.text)[len(before) :][-_MOST_TOLD:])
            case "undo", _:
                return f"Undone: {session.undo()}"
            case "start", _:
                self._session = session.again()
                self._show()
                return f"The last game is kept in {session.path.name}."
        raise LogError("a game against the program cannot be changed in that way")


def _in_words(changes: Changes) -> str:
    return "\n".join(each.in_words() for each in changes) if len(changes) <= _MOST_TOLD else f"{len(changes)} changes."
