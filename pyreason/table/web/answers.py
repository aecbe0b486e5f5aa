"""All that the page asks about a log. Each question runs in a worker, on a `Snapshot`, and returns plain values."""

import os
import re
from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import Struct
from rich.console import RenderableType

from pyreason.advice.base import Request
from pyreason.advice.generic import advice_on
from pyreason.analysis.conflict import conflict_of
from pyreason.analysis.sheet import sheet_of
from pyreason.api import Position
from pyreason.errors import LogError
from pyreason.games.rule_files import RuleOptions
from pyreason.limits import DEFAULT_SECONDS
from pyreason.model.log import Log
from pyreason.table.dialogue import advice_options
from pyreason.table.new_game import NewGame
from pyreason.table.session import LogReader
from pyreason.views.answers import likely_answers
from pyreason.views.elements import Element, Layout
from pyreason.views.page import Page, UnansweredError, page_of
from pyreason.views.sheet import drawing_of
from pyreason.views.why import conflict_parts
from pyreason.workbench.diff import compare, edited
from pyreason.workbench.view import render_difference

if TYPE_CHECKING:
    from pyreason.table.solo.session import SoloTurn

Reply = dict[str, Any]
_FLAG = r"--(?=(?:asp|game|json|key|roll|rooms|rules|time-limit)\b)"
_FOR_A_TERMINAL = re.compile(rf'; [^;\n]*(?:{_FLAG}|"pyreason )[^;\n]*|{_FLAG}')
_reader = lru_cache(maxsize=1)(LogReader)  # each worker keeps its own


class Order(Struct, frozen=True):
    """What a page sends. Each question and each change reads the fields that concern it."""

    version: str
    id: str = ""
    supposed: Sequence[str] | None = None
    """Lines to read after the log's own, which are never saved."""
    picks: Sequence[str] = ()
    move: str = ""
    """One that only lacks its answer."""
    next: str = ""
    """The game that is being set up to follow this one: "same" or "other"."""
    lines: Sequence[str] = ()
    edits: Sequence[tuple[int, str]] = ()
    line: int = 0
    name: str = ""
    """Of a rule file, of a cell's atom, or of the moves to advise on."""
    old: str = ""
    new: str = ""
    width: int = 360


class Snapshot(NamedTuple):
    """All that a worker needs to know of the game."""

    path: Path
    options: RuleOptions
    text: str = ""
    solo: "SoloTurn | None" = None

    def plain(self, message: str) -> str:
        """Without what only someone at the server's terminal could use: its folders, flags and commands."""
        home = self.path.parent
        folders = {home, home.resolve(), self.options.asp or home, *(file.parent for file in self.options.rules)}
        for folder in sorted((str(each) for each in folders if each.name), key=len, reverse=True):
            message = re.sub(rf"(?<![\w/]){re.escape(folder + os.sep)}", "", message)
        return _FOR_A_TERMINAL.sub("", message.replace(f" in {home.resolve()}", " in the log's folder"))

    def refusal(self, error: Exception) -> Reply:
        reply = {"error": self.plain(getattr(error, "strerror", None) or str(error))}
        if isinstance(error, LogError):
            return reply | {"file": self.plain(error.source or ""), "line": error.line}
        return reply


class Answers:
    """Each public method is one of the page's questions."""

    def __init__(self, now: Snapshot, order: Order) -> None:
        if order.supposed is not None:  # the player then gives every answer, even in solo play
            now = now._replace(text="\n".join([now.text.removesuffix("\n"), *order.supposed, ""]), solo=None)
        self._now = now
        self._order = order

    @cached_property
    def _log(self) -> Log:
        return _reader(self._now.path, self._now.options).read(self._now.text)

    @cached_property
    def _page(self) -> Page:
        return page_of(self._log, self._order.picks)

    def _elements(self, *parts: RenderableType, moves: Collection[str] = ()) -> list[Element]:
        return Layout(self._now.plain, self._order.width, moves).elements(*parts)

    def set_up(self) -> Reply:
        """The next question about a new game, or its header. An answer that is refused is asked for again."""
        picks = [*self._order.picks]
        earlier = self._log.game.header.fields if self._order.next else ()
        game = NewGame(self._now.path, self._now.options, earlier if self._order.next == "same" else ())
        step, refusal = game.after(picks)
        if step is None:
            return {"lines": game.lines}
        typed = next((each.value for each in earlier if each.key == game.key == "players"), "")
        return step._asdict() | {"picks": picks, "typed": typed, "refused": self._now.plain(refusal)}

    def step(self) -> Reply:
        """What to ask after these choices, or the lines that they add up to."""
        page = self._page
        solo = self._now.solo
        move = self._order.move
        try:
            entry = solo.entry(page, move) if solo else page.entry_for(move)
        except UnansweredError as unanswered:
            turn = solo.notice if solo else page.turn()
            return unanswered.step._asdict() | {"hint": bool(page.hint), "turn": turn._asdict()}
        return {"lines": entry.split("\n")}

    def hint(self) -> Reply:
        self.step()
        return {"hint": self._page.hint() if self._page.hint else ""}

    def sheet(self) -> Reply:
        """Or the clash that leaves none, with its corrections."""
        if (sheet := sheet_of(self._log)) is None:
            return self._clash()
        drawing = drawing_of(sheet)
        summary = self._elements(*drawing.summary)
        if any(grid.is_board for grid in drawing.grids):  # which fills the view, and so comes first
            return {"summary": [], "sheet": self._elements(*drawing.body, moves=set(self._page.moves())) + summary}
        return {"summary": summary, "sheet": self._page.pictures(sheet) + self._elements(*drawing.body)}

    def _clash(self) -> Reply:
        """The corrections become buttons, which stand between the lines that clash and the argument."""
        conflict = conflict_of(self._log)
        told = self._elements(*conflict_parts(conflict))[: -2 if conflict.corrections else None]
        corrections = [each.to_dict() for each in conflict.corrections]
        return {"clash": told[:2], "corrections": corrections, "argument": told[2:]}

    def why(self) -> Reply:
        return {"elements": self._elements(Position(self._log, DEFAULT_SECONDS).why(self._order.name))}

    def advice(self) -> Reply:
        page = self._page
        options = page.advice_options()
        solo = self._now.solo
        if (sheet := sheet_of(self._log.add(solo.about) if solo and solo.about else self._log)) is None:
            raise LogError("the entries clash; the sheet says which, and offers corrections")
        chosen = advice_options(options.get(self._order.name, ""))
        advice = advice_on(sheet, Request(**(solo.within_reach(chosen) if solo else chosen)))
        moves = [
            move.to_dict() | {"likely": likely_answers(move), "due": self._is_due(move.move)}
            for move in advice.worded or advice.moves
        ]
        notes = [(self._now.plain(note), page.move_in(note, advice)) for note in advice.notes]
        return {"notes": notes, "moves": moves, "measure": advice.measure, "options": list(options)}

    def _is_due(self, move: str) -> bool:
        """A table may go on to a turn without logging what comes before it, but solo play may not."""
        solo = self._now.solo
        return self._page.is_due(move) and (not solo or solo.may_play(move))

    def rules(self) -> Reply:
        """What an edit of a rule file would change."""
        try:
            after = edited(self._log, add=self._order.new, remove=self._order.old)
        except LogError as error:
            error.source = self._order.name if error.source == "the added rules" else error.source
            raise
        return {"elements": self._elements(render_difference(compare(self._log, after)))}
