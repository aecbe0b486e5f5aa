"""All that the page asks about a log. Each question runs in a worker, on a `Snapshot`, and returns plain values."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from pyreason.advice.generic import advice_on
from pyreason.analysis.ask import condition_of
from pyreason.analysis.conflict import conflict_of
from pyreason.analysis.sheet import Sheet, sheet_of
from pyreason.analysis.why import explain, explain_condition
from pyreason.engine.terms import show
from pyreason.errors import LogError
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.model.log import Entry, Log
from pyreason.table.new_game import NewGame
from pyreason.table.prompt.commands import advice_request
from pyreason.views.page import Element, Form, Page, Step, TurnNotice, element, page_of, square, squares, typed_answer
from pyreason.views.render import render
from pyreason.views.sheet import LEGEND, Grid
from pyreason.views.terminal import as_text, percent
from pyreason.views.why import render_conflict
from pyreason.workbench.diff import compare, edited
from pyreason.workbench.view import render_difference

_STYLES = ("bold", "dim", "red", "green", "yellow")
_SIGNS = {"yes": "✓", "no": "–"}
_COLUMN, _ROW_HEADING = 39, 76  # in pixels
Reply = dict[str, Any]
_FLAG = r"--(?=(?:asp|game|json|key|roll|rooms|rules|time-limit)\b)"
_FOR_A_TERMINAL = re.compile(rf'; [^;\n]*(?:{_FLAG}|"pyreason )[^;\n]*|^--json.*|{_FLAG}')


@dataclass
class Layout:
    """Turns what a terminal would be shown into elements of a page, so that the two use the same words.

    A grid needs the `sheet` that it is of, and the `width` that it has, in pixels.
    """

    plain: Callable[[str], str]
    """Rewords a message for someone who has no terminal."""
    sheet: Sheet | None = None
    width: int = 360

    def elements(self, part: RenderableType) -> Iterator[Element]:
        """A blank line is an `hr`."""
        if isinstance(part, Group):
            yield from (each for inner in part.renderables for each in self.elements(inner))
        elif isinstance(part, Padding):
            yield element("div", *self.elements(part.renderable), class_=f"indent-{min(part.left // 2, 4)}")
        elif isinstance(part, Table):
            yield self._table(part)
        elif isinstance(part, Grid):
            yield from self._grid(part)
        elif isinstance(part, Text | str):
            yield from self._paragraphs(Text(part) if isinstance(part, str) else part)
        else:
            yield element("pre", as_text(part))

    def _table(self, table: Table) -> Element:
        def cells(tag: str, parts: Sequence[RenderableType]) -> Iterator[Element]:
            for column, part in zip(table.columns, parts, strict=True):
                inner = (each for each in self.elements(part) if each.tag != "hr")
                yield element(tag if part else "td", *inner, class_="label" if column.no_wrap else None)

        rows = [
            element("tr", *cells("td", row)) for row in zip(*(column.cells for column in table.columns), strict=True)
        ]
        heads = [element("tr", *cells("th", [column.header for column in table.columns]))] * table.show_header
        return element("table", *heads, *rows, role=None if heads else "presentation", class_="plain")

    def _grid(self, grid: Grid) -> Iterator[Element]:
        """Columns that do not fit go on to another table, so that nothing scrolls sideways."""
        assert self.sheet
        others = self.sheet.log.game.extra_grids if grid.cells is not self.sheet.cells else ()
        predicate = next((name for name in others if self.sheet.grid(name) == grid.cells), "holds")
        rows: dict[str, dict[str, Element]] = {}
        for cell, mark in grid.cells.items():
            row, column = (mark.place, mark.item) if grid.rows_are_places else (mark.item, mark.place)
            label, queried = _SIGNS.get(mark.state) or percent(mark.p), cell in grid.queried and mark.state == "open"
            rows.setdefault(row, {})[column] = square(
                (predicate, *cell), mark, label, ", may explain a yes" * queried, class_="queried" * queried
            )
        columns = list(dict.fromkeys(column for row in rows.values() for column in row))
        tables = ceil(len(columns) / max(1, (self.width - _ROW_HEADING) // _COLUMN))
        for table in range(tables):
            shown = columns[len(columns) * table // tables : len(columns) * (table + 1) // tables]
            lines = ((name, map(row.get, shown)) for name, row in rows.items())
            yield squares("grid", shown, lines, grid.section_ends)

    def _paragraphs(self, text: Text) -> Iterator[Element]:
        if not text.plain:
            yield element("hr")
        elif not text.plain.startswith(LEGEND):  # the page has signs of its own
            styles = " ".join(style for style in _STYLES if style in str(text.style).split())
            yield element("p", self.plain(text.plain.strip("\n")), class_=styles or None)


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


class SoloTurn(NamedTuple):
    """Where a game against the program stands. Its referee knows more than the log can tell."""

    notice: TurnNotice
    moves: Sequence[str] | None = ()
    """Mine. None where they are too many to list."""
    choices: Sequence[str] = ()
    """The word for the decision, and then the ways to decline it."""
    about: str = ""
    """The move that I am to answer."""

    def form(self, page: Page, move: str) -> Form[str]:
        """The program gives the answer. A move that was tapped elsewhere takes a second tap."""
        if move:
            yield Step("Play it?", ["Play"], so_far=move)
        elif not self.choices[1:] or (move := (yield Step("What will you do?", self.choices))) == self.choices[0]:
            if self.moves is None:
                return page.log.game.write((yield from page.move(str(self.notice.player))))
            move = yield from page.listed(self.moves, self.about)
        return move


class Snapshot(NamedTuple):
    path: Path
    options: RuleOptions
    rules: str
    """The digest of its rule files."""
    text: str
    solo: SoloTurn | None = None

    def supposing(self, lines: Sequence[str] | None) -> "Snapshot":
        """In a what-if, the player gives every answer, even in solo play."""
        if lines is None:
            return self
        return self._replace(text="\n".join([self.text.removesuffix("\n"), *lines, ""]), solo=None)

    def plain(self, message: str) -> str:
        """Without what only someone at the server's terminal could use: its folders, flags and commands."""
        home, options = self.path.parent, self.options
        folders = {home, home.resolve(), options.asp or home, *(file.parent for file in options.rules)}
        for folder in sorted((str(each) for each in folders if each.name), key=len, reverse=True):
            message = re.sub(rf"(?<![\w/]){re.escape(folder + os.sep)}", "", message)
        return _FOR_A_TERMINAL.sub("", message.replace(f" in {home.resolve()}", " in the log's folder"))

    def refusal(self, error: Exception) -> Reply:
        file, line = getattr(error, "source", None) or "", getattr(error, "line", None)
        cause = getattr(error, "strerror", None) or str(error)
        return {"error": self.plain(cause), "file": self.plain(file), "line": line}


_last: list[tuple[Snapshot, Log]] = []
_page_of = lru_cache(maxsize=1)(page_of)  # each tap replays the form, but need not find the turn again


def _log(snapshot: Snapshot) -> Log:
    """The last one is kept with all that was reasoned out about it, and entries at its end need no second reading."""
    path, options, _, text = snapshot[:4]
    match _last:
        case [(kept, log)] if kept[:4] == snapshot[:4]:
            return log
        case [(kept, log)] if (
            kept[:3] == snapshot[:3] and log.entries and kept.text.endswith("\n") and text.startswith(kept.text)
        ):
            log = log.add(text.removeprefix(kept.text))
        case _:
            log = read_log(text, str(path), path.parent, options)
    _last[:] = [(snapshot, log)]
    return log


def _elements(snapshot: Snapshot, part: RenderableType) -> list[Element]:
    return list(Layout(snapshot.plain).elements(part))


def _sheet(snapshot: Snapshot) -> Sheet:
    if (sheet := sheet_of(_log(snapshot))) is None:
        raise LogError("the entries clash; the sheet says which, and offers corrections")
    return sheet


# Entry


def set_up(snapshot: Snapshot, order: Order) -> Reply:
    """The next question about a new game, or its header. An answer that is refused is asked for again."""
    earlier = _log(snapshot).game.header.fields if order.next else ()
    game, picks = NewGame(snapshot.path, snapshot.options, earlier if order.next == "same" else ()), [*order.picks]
    question, refusal = game.after(picks)
    if question is None:
        return {"lines": game.lines()}
    same = (each.value for each in earlier if each.key == question.key == "players")
    told = {"question": question.text, "so_far": "; ".join(game.lines()), "picks": picks, "typed": next(same, "")}
    return question._asdict() | told | {"refused": snapshot.plain(refusal)}


def step(snapshot: Snapshot, order: Order) -> Reply:
    """What to ask after these choices, or the lines that they add up to."""
    if isinstance(reached := _replay(snapshot, order), str):
        return {"lines": reached.split("\n")}
    turn = snapshot.solo.notice if snapshot.solo else _page_of(_log(snapshot)).turn()
    return reached._asdict() | {"hint": bool(reached.hint), "turn": turn._asdict()}


def hint(snapshot: Snapshot, order: Order) -> Reply:
    reached = _replay(snapshot, order)
    return {"hint": reached.hint() if isinstance(reached, Step) and reached.hint else ""}


def _replay(snapshot: Snapshot, order: Order) -> Step | str:
    page, move = _page_of(_log(snapshot)), order.move
    form = snapshot.solo.form(page, move) if snapshot.solo else _answer_to(page, move) if move else page.entry()
    try:
        reached = next(form)
        for pick in order.picks:
            if (offered := (*reached.choices, *reached.others)) and pick not in offered:
                raise LogError("that choice is no longer offered")
            reached = form.send(pick)
    except StopIteration as end:
        return str(end.value)
    return reached


def _answer_to(page: Page, move: str) -> Form[str]:
    return page.answer(event) if Entry(0, move, event := page.log.read(move)).is_games_own else typed_answer(move)


# Questions


def sheet(snapshot: Snapshot, order: Order) -> Reply:
    """Or the clash that leaves none, with its corrections."""
    if (found := sheet_of(log := _log(snapshot))) is None:
        conflict = conflict_of(log)
        corrections = [each.to_dict() for each in conflict.corrections]
        told = _elements(snapshot, render_conflict(conflict))[: -2 if corrections else None]  # those two list them
        return {"clash": told[:2], "corrections": corrections, "argument": told[2:]}
    layout, parts = Layout(snapshot.plain, found, order.width), list(_page_of(log).sheet(found))
    pictures = [part for part in parts if isinstance(part, Element)]
    elements = [each for part in parts if not isinstance(part, Element) for each in layout.elements(part)]
    end = next((at for at, each in enumerate(elements) if each.tag == "hr"), -1)
    return {"summary": elements[: max(0, end)], "sheet": [*pictures, *elements[end + 1 :]]}


def why(snapshot: Snapshot, order: Order) -> Reply:
    found = _sheet(snapshot)
    mark = next((mark for cell, mark in found.cells.items() if show(("holds", *cell)) == order.name), None)
    explanation = (
        explain(found, mark.place, mark.item) if mark else explain_condition(found, condition_of(found.log, order.name))
    )
    return {"elements": _elements(snapshot, render(explanation))}


def advice(snapshot: Snapshot, order: Order) -> Reply:
    page = _page_of(_log(snapshot))
    options = page.advice_options()
    given = advice_on(_sheet(snapshot), advice_request(options.get(order.name, "")))
    moves = [
        move.to_dict()
        | {
            "likely": "; ".join(f"{said} ({'certain' if p > 1 - 1e-12 else percent(p)})" for said, p in move.answers),
            "due": page.is_due(move.move),
        }
        for move in given.worded or given.moves
    ]
    notes = [(snapshot.plain(note), page.moves_in_notes(given).get(note)) for note in given.notes]
    return {"notes": notes, "moves": moves, "measure": given.measure, "options": list(options)}


def rules(snapshot: Snapshot, order: Order) -> Reply:
    """What an edit of a rule file would change."""
    log = _log(snapshot)
    try:
        after = edited(log, add=order.new, remove=order.old)
    except LogError as error:
        raise LogError(error.cause, error.line, order.name) if error.source == "the added rules" else error from None
    return {"elements": _elements(snapshot, render_difference(compare(log, after)))}
