"""The prompt at a real table: entries, the commands that change the log, and the sheet that is drawn after each."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from rich.console import RenderableType

from pyreason.analysis.argument.claims import Fact
from pyreason.analysis.conflict import conflict_of
from pyreason.analysis.sheet import Sheet, sheet_of
from pyreason.analysis.wording import wording_of
from pyreason.errors import LimitError, LogError
from pyreason.limits import time_limit
from pyreason.logs.words import percent, whole_number
from pyreason.model.game import Cell
from pyreason.table.dialogue import Dialogue
from pyreason.table.document import Change
from pyreason.table.session import Session
from pyreason.views.page import page_of
from pyreason.views.render import render
from pyreason.views.sheet import STATES, drawing_of
from pyreason.views.terminal import plural, say, stacked
from pyreason.views.why import labelled

_MOST_NAMED = 6
_REPAIRS = '"undo" takes back the last change, and "edit LINE" or "delete LINE" changes any line.'
_conflict_of = lru_cache(maxsize=1)(conflict_of)  # "fix" need not search for the corrections again


class LogDialogue(Dialogue):
    session: Session
    advice = """\
Type an entry, the answer to the last one, a header line such as "hands: 6", or a # comment.
Tab begins the next player's entry, and completes names. Ctrl-C clears the line."""
    overtaken = "was changed by another program, and was read again."
    redraws = True
    """Whether every change draws the sheet. If not, nothing is reasoned out until it is asked for."""
    _drawn: Sheet | None = None

    def prompt(self) -> str:
        return str(len(self.session.document.lines) + 1)

    def offer(self) -> tuple[str, str]:
        """A fault in the rules of play takes nothing from the rest of the prompt."""
        with suppress(LogError, LimitError), time_limit(self.seconds):
            page = page_of(self.session.log)
            words, over, scores = page.turn()
            return f"{words} {scores}".strip(), page.opening() if page.due and not over else ""
        return "", ""

    def enter(self, text: str) -> None:
        if not text.strip():
            self._changed("")
            return
        before = page_of(self.session.log)
        try:
            told = self.session.answer(text) if self.redraws and before.is_answer(text) else ""
            told = told or self.session.add(text)
        except LogError:
            told = self.session.answer(text) if self.redraws else ""
            if not told:
                self.draft = text
                raise
        self.session.save()
        if told == Change(len(self.session.document.lines), None, text.strip()).in_words():
            told = ""  # it went to the end as it was typed
        # This is only a warning: people do miss turns, and a turn may pass with nothing to write down.
        new_events = self.session.log.events()[len(before.log.events()) :]
        if self.redraws and any(map(before.skips_a_turn, new_events)):
            told = f"Was {before.due}'s turn skipped?"
        self._changed(told)

    def _changed(self, told: str) -> None:
        """The log is saved before anything is reasoned out, which may be slow or be interrupted."""
        self.session.save()  # if it fails, `run` tries again and says so
        if self.redraws:
            self.draw(told, short=self.out.is_terminal)
        else:
            self.say(told)

    def draw(self, note: str = "", short: bool = False) -> bool:
        """The sheet, or the clash that leaves none, and then the note. Returns whether the entries fit."""
        if sheet := sheet_of(self.session.log):
            self.say(self._redrawn(sheet, self._drawn, note, short))
            self._drawn = sheet
        else:
            conflict = _conflict_of(self.session.log)
            repairs = f'"fix N" makes correction N, {_REPAIRS}' if conflict.corrections else _REPAIRS
            self.say(render(conflict), say(repairs, "bold") if self.redraws else None, note)
        return bool(sheet)

    def _redrawn(self, sheet: Sheet, before: Sheet | None, note: str = "", short: bool = False) -> RenderableType:
        """With `short`, a sheet that would scroll may give way to its grid and one line of news."""
        earlier = (before or sheet).cells
        changed = {cell for cell, mark in sheet.cells.items() if earlier.get(cell, mark).state != mark.state}
        drawing = drawing_of(sheet, changed)
        news = _news(sheet, changed) if before and before.log is not sheet.log else ""
        whole = stacked(drawing, *filter(None, (say(news, "bold"), say(note, "yellow"))))
        grids = [replace(grid, compact=True) for grid in drawing.grids if grid.section_ends]
        if not (short and grids) or len(self.out.render_lines(whole, pad=False)) < self.out.height:
            return whole
        best = (f"Likeliest: {name} ({percent(p)})." if p < 1 else f"Solved: {name}." for name, p in sheet.solutions(1))
        line = say("  ".join(filter(None, [*note.splitlines(), news, *best])), "bold")
        line.truncate(self.out.width, overflow="ellipsis")
        return stacked(*grids, line)

    def _numbered(self, rest: str) -> tuple[int, str]:
        """The line that a command names, or else the last entry's, and the text that follows."""
        if self._was_overtaken:
            raise LogError('its lines may have moved, so nothing was changed; "log" shows them')
        if match := re.fullmatch(r"(?i)(?:line\s+)?(\d+):*(?:\s+(.*))?", rest):
            return whole_number(match[1], "a line's number"), match[2] or ""
        if not (entries := self.session.log.entries):
            raise LogError("the log has no entry yet; give the number of a line")
        return entries[-1].line, rest

    def do_edit(self, rest: str) -> None:
        """[LINE] [TEXT]: change a line, by default the last entry"""
        number, text = self._numbered(rest)
        self.draft = f"edit {number} {text or self.session.line(number).strip()}"
        if text:
            told = self.session.edit((number, text))
            self.draft = ""
            self._changed(told)
        elif not self.redraws:
            raise LogError(f'expected the new text, as in "{self.draft}"')

    def do_delete(self, rest: str) -> None:
        """[LINE]: remove a line, by default the last entry"""
        number, text = self._numbered(rest)
        if text:
            raise LogError('expected the number of one line, as in "delete 12"')
        self._changed(self.session.delete(number))

    def do_rename(self, rest: str) -> None:
        """OLD, NEW: give a player another name, in the whole log"""
        old, comma, new = rest.partition(",")
        if not comma:
            raise LogError('expected the old name and the new one, as in "rename Bob, Robert"')
        self._changed(self.session.rename(old, new))

    def do_fix(self, rest: str) -> None:
        """[N]: after a clash, make one of the corrections that were offered"""
        if self._was_overtaken:
            raise LogError('the corrections may be others now, so nothing was changed; "sheet" shows them')
        if sheet_of(self.session.log):
            raise LogError("the entries do not clash, so there is nothing to fix")
        corrections = _conflict_of(self.session.log).corrections
        number = whole_number(rest or "1", "the number of a correction")
        if not 1 <= number <= len(corrections):
            raise LogError(f"there is no correction {number}. {_REPAIRS}")
        self._changed(self.session.edit(*corrections[number - 1].lines))

    def do_undo(self) -> None:
        """take back the last change"""
        self._changed(self.session.undo())

    def do_redo(self) -> None:
        """make again the change that was undone"""
        self._changed(self.session.redo())

    def do_what_if(self, rest: str) -> None:
        """ENTRY: the sheet after an entry that is not kept"""
        if not rest:
            raise LogError('expected an entry after "what if"')
        try:
            supposed = self.session.log.add(rest)
        except LogError as error:
            raise self.session.unnumbered(error) from None
        sheet = sheet_of(supposed)
        self.say(self._redrawn(sheet, sheet_of(self.session.log)) if sheet else render(conflict_of(supposed)))
        self.say(say(f'That was only supposed: "{rest}" is not in the log.', "bold yellow"))

    def do_log(self) -> RenderableType:
        """the log, with its line numbers"""
        return labelled((str(number), line) for number, line in enumerate(self.session.document.lines, 1))

    def do_sheet(self) -> None:
        """the whole sheet"""
        self.draw()


def _news(sheet: Sheet, changed: Collection[Cell]) -> str:
    """The cells that were just proved, by name if they are few, and how many others have changed."""
    wording = wording_of(sheet.log)
    news = []
    for state, words in (STATES | {"open": "open again"}).items():
        cells = [cell for cell, mark in sheet.cells.items() if cell in changed and mark.state == state]
        if state == "yes" and 0 < len(cells) <= _MOST_NAMED:
            news.append(wording.facts([Fact("holds", *cell, True) for cell in cells]))
        elif cells:
            news.append(f"{plural(len(cells), 'cell')} {words}")
    return wording.sentences(*news or ["no cell has changed its state"])
