"""What a line at the prompt does."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import count

from rich.console import Console, Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from pyreason.advice.base import Request
from pyreason.analysis.argument.claims import Fact
from pyreason.analysis.conflict import Conflict, conflict_of
from pyreason.analysis.sheet import Sheet, sheet_of
from pyreason.analysis.wording import wording_of
from pyreason.errors import LimitError, LogError
from pyreason.limits import time_limit
from pyreason.logs.lines import split_comment
from pyreason.logs.names import is_near, unknown
from pyreason.logs.words import quoted, whole_number
from pyreason.model.log import Log
from pyreason.table.session import Changes, Session
from pyreason.views.page import TurnNotice, page_of
from pyreason.views.render import render
from pyreason.views.sheet import changed_cells, render_sheet
from pyreason.views.terminal import percent, plural, say
from pyreason.views.why import labelled

HELP = {
    "why": ("PLACE ITEM", "the argument for a cell; or for a CONDITION"),
    "ask": ("CONDITION", "whether the body of a rule holds, and its odds"),
    "worlds": ("[N]", "a few whole worlds, drawn by their odds"),
    "advise": ("[OPTIONS]", "the best moves: key, roll N, top N, effort N, rooms A, B"),
    "what if": ("ENTRY", "the sheet after an entry that is not kept"),
    "undo": ("", "take back the last change"),
    "redo": ("", "make it again"),
    "edit": ("[LINE] [TEXT]", "change a line, by default the last entry"),
    "delete": ("[LINE]", "remove a line, by default the last entry"),
    "fix": ("[N]", "after a clash, make one of the corrections that were offered"),
    "rename": ("OLD, NEW", "give a player another name, in the whole log"),
    "log": ("", "the log, with its line numbers"),
    "sheet": ("", "the whole sheet, with the rule files read again"),
    "help": ("", "this list"),
    "quit": ("", "leave; so does Ctrl-D"),
}
_ALIASES = {
    "whatif": "what if",
    "what-if": "what if",
    "drop": "delete",
    "exit": "quit",
    "?": "help",
    "advice": "advise",
}
_WORLDS, _MOST_NAMED, _MOST_GAPS = 3, 6, 12
_GAP = re.compile(r"\s*,\s*|\s+(?:has|have|holds|lacks|is not|is|not)\s+|\s+", re.IGNORECASE)
_OPTION = re.compile(r"(?<!\S)(?:--)?(key|roll|top|effort|rooms)(?:[=:]|(?!\S))", re.IGNORECASE)
_COMMAND = re.compile(r"\s*(what\s+if|\S+)\s*(.*)", re.IGNORECASE | re.DOTALL)


class Commands:
    """With `redraw`, every change draws the sheet; without, nothing is reasoned out until it is asked for."""

    def __init__(self, session: Session, out: Console, errors: Console, seconds: float, redraw: bool) -> None:
        self.session, self._out, self._errors, self._seconds, self._redraw = session, out, errors, seconds, redraw
        self.finished = False
        self.draft = ""
        """What the next prompt should begin with."""
        self._drawn: Sheet | None = None
        self._conflict: Conflict | None = None
        self._lines_moved = False
        self._samples = count()

    def run(self, text: str) -> None:
        """Raises LogError or LimitError for a line that is refused."""
        self.draft = ""
        try:
            with time_limit(self._seconds):
                word = text.strip().lower()
                if _ALIASES.get(word, word) != "quit":  # which must work whatever the file holds
                    self._refresh()
                if found := self._command(text):
                    action: Callable[[str], None] = getattr(self, f"_{found[0].replace(' ', '_')}")
                    action(found[1])
                elif text.strip():
                    self._entry(text)
                elif self._redraw:
                    self.draw()
        finally:
            self.save()

    def _refresh(self) -> None:
        store = self.session.store
        self._lines_moved = store.refresh()
        if self._lines_moved:
            self._errors.print(say(f"{store.path} was changed by another program, and was read again."))

    def _command(self, text: str) -> tuple[str, str] | None:
        """A player may be called Edit, and a move of a user's game `fix(1)`."""
        if not (match := _COMMAND.match(text)):
            return None
        word = " ".join(match[1].lower().split())
        name = _ALIASES.get(word, word)
        if name not in HELP:
            return None
        with suppress(LogError):
            if match[2]:
                self.session.log.read(split_comment(text)[0])
                return None
        if match[2] and not HELP[name][0]:
            raise LogError(f'"{name}" takes nothing after it')
        return name, match[2].strip()

    def save(self) -> None:
        if cause := self.session.save():
            advice = "The file is as it was; the change is kept here, and saving is tried again after every line."
            self._errors.print(say(f"NOT SAVED: {self.session.store.path}: {cause}. {advice}", "bold red"))

    def turn(self) -> TurnNotice:
        """A fault in the rules of play takes nothing from the rest of the prompt."""
        with suppress(LogError, LimitError), time_limit(self._seconds):
            return page_of(self.session.log).turn()
        return TurnNotice()

    def draw(self, notes: Sequence[Text] = (), whole: bool = False) -> bool:
        """The sheet, or the clash that leaves none, and then the notes. Returns whether the entries fit."""
        with time_limit(self._seconds):
            sheet = sheet_of(self.session.log)
            if sheet is None:
                self._out.print(render(conflict := self._clash()))
                if self._redraw:
                    self._out.print(say(_repairs(conflict), "bold"), *notes, sep="\n")
                return False
            fit = self._out if self._redraw and self._out.is_terminal and not whole else None
            self._out.print(_redrawn(sheet, self._drawn, notes, fit))
            self._drawn = sheet
            return True

    def _clash(self) -> Conflict:
        if self._conflict is None or self._conflict.log is not self.session.log:
            self._conflict = conflict_of(self.session.log)
        return self._conflict

    def _changed(self, changes: Changes, tell: bool = True, before: Log | None = None) -> None:
        """Saved before anything is reasoned out, which may be slow or be interrupted."""
        self.session.save()  # if it fails, `run` tries again and says so
        notes = [say(change.in_words()) for change in changes if tell]
        if self._redraw and any(str(text or "").partition("#")[0].strip() for each in changes for text in each[1:3]):
            self.draw([*notes, *(_skipped_turn(before, self.session.log) if before else ())])
        elif notes:
            self._out.print(*notes, sep="\n")

    def _entry(self, text: str) -> None:
        before = self.session.log
        try:
            changes = self.session.add(text)
        except LogError:
            word = text.split()[0].lower()
            if len(text.split()) == 1 and is_near(word, HELP) and self.session.log.game.built_in:
                raise unknown("command", word, HELP) from None
            if self._redraw and (changes := self.session.answer(text)):
                self._changed(changes)
                return
            self.draft = text
            raise
        self._changed(changes, tell=not changes[0].at_end, before=before)

    def _numbered(self, rest: str) -> tuple[int, str]:
        if self._lines_moved:
            raise LogError('its lines may have moved, so nothing was changed; "log" shows them')
        number, _, text = re.sub(r"(?i)^line\s+(?=\d)", "", rest).partition(" ")
        if number.rstrip(":").isdecimal():
            return whole_number(number.rstrip(":"), "a line's number"), text.strip()
        if not (entries := self.session.log.entries):
            raise LogError("the log has no entry yet; give the number of a line")
        return entries[-1].line, rest

    def _edit(self, rest: str) -> None:
        number, text = self._numbered(rest)
        self.draft = f"edit {number} {text or self.session.line(number).strip()}"
        if text:
            changes = self.session.edit((number, text))
            self.draft = ""
            self._changed(changes)
        elif not self._redraw:
            raise LogError(f'expected the new text, as in "{self.draft}"')

    def _delete(self, rest: str) -> None:
        number, text = self._numbered(rest)
        if text:
            raise LogError('expected the number of one line, as in "delete 12"')
        self._changed(self.session.delete(number))

    def _rename(self, rest: str) -> None:
        self._changed(self.session.rename(*map(str.strip, rest.partition(",")[::2])))

    def _fix(self, rest: str) -> None:
        if self._lines_moved:
            raise LogError('the corrections may be others now, so nothing was changed; "sheet" shows them')
        if sheet_of(self.session.log):
            raise LogError("the entries do not clash, so there is nothing to fix")
        corrections, number = self._clash().corrections, whole_number(rest or "1", "the number of a correction")
        if not 1 <= number <= len(corrections):
            raise LogError(f"there is no correction {number}. {_repairs(self._clash())}")
        self._changed(self.session.edit(*corrections[number - 1].lines))

    def _undo(self, _: str) -> None:
        self._changed(self.session.undo())

    def _redo(self, _: str) -> None:
        self._changed(self.session.redo())

    def _answer(self, question: Callable[[Sheet], RenderableType]) -> None:
        if sheet := sheet_of(self.session.log):
            self._out.print(question(sheet))
        else:
            self.draw()

    def _why(self, rest: str) -> None:
        from pyreason.analysis.ask import condition_of
        from pyreason.analysis.why import explain, explain_condition

        def argued(sheet: Sheet) -> RenderableType:
            try:
                cell = cell_of(rest, sheet)
            except LogError as no_cell:
                try:
                    condition = condition_of(sheet.log, rest)
                except LogError as error:
                    raise error if re.search(r"\w\(", rest) else no_cell from None
                return render(explain_condition(sheet, condition))
            return render(explain(sheet, *cell))

        self._answer(argued)

    def _ask(self, rest: str) -> None:
        from pyreason.analysis.ask import ask, condition_of

        self.draft = f"ask {rest}"
        condition = condition_of(self.session.log, rest)
        self.draft = ""
        self._answer(lambda sheet: render(ask(sheet, condition)))

    def _worlds(self, rest: str) -> None:
        from pyreason.analysis.worlds import draw_worlds

        number = whole_number(rest, "a number of worlds") if rest else _WORLDS
        self._answer(lambda sheet: render(draw_worlds(sheet, number, next(self._samples))))

    def _advise(self, rest: str) -> None:
        from pyreason.advice.generic import advice_on

        self._answer(lambda sheet: render(advice_on(sheet, advice_request(rest))))

    def _what_if(self, rest: str) -> None:
        if not rest:
            raise LogError('expected an entry after "what if"')
        try:
            supposed: Log = self.session.log.add(rest)
        except LogError as error:
            self.draft = f"what if {rest}"
            raise self.session.unnumbered(error) from None
        after = sheet_of(supposed)
        self._answer(lambda sheet: _redrawn(after, sheet) if after else render(conflict_of(supposed)))
        self._out.print(say(f'That was only supposed: "{rest}" is not in the log.', "bold yellow"))

    def _log(self, _: str) -> None:
        self._out.print(
            labelled((str(number), say(line)) for number, line in enumerate(self.session.document.lines, 1))
        )

    def _sheet(self, _: str) -> None:
        self.session.read_again()
        self.draw(whole=True)

    def _help(self, _: str) -> None:
        self._out.print(*_help(), sep="\n")

    def _quit(self, _: str) -> None:
        self.finished = True


def _skipped_turn(before: Log, after: Log) -> Iterator[Text]:
    """Only a warning: people do miss turns, and a turn may pass with nothing to write down."""
    for event in after.events()[len(before.events()) :]:
        if player := page_of(before).skipped_by(event):
            yield say(f"Was {player}'s turn skipped?", "yellow")


def _repairs(conflict: Conflict) -> str:
    fix = '"fix N" makes correction N, ' * bool(conflict.corrections)
    return f'{fix}"undo" takes back the last change, and "edit LINE" or "delete LINE" changes any line.'


def _help() -> Iterator[RenderableType]:
    yield say('Type an entry, the answer to the last one, a header line such as "hands: 6", or a # comment.')
    yield say("Tab begins the next player's entry, and completes names. Ctrl-C clears the line.")
    table = Table.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for name, (arguments, meaning) in HELP.items():
        table.add_row(say(f"  {name} {arguments}"), say(meaning))
    yield table


def cell_of(text: str, sheet: Sheet) -> tuple[str, str]:
    """(place, item). Either may have spaces, so every gap is tried; the two may come in either order."""
    game, cells, text = sheet.log.game, list(sheet.cells), text.rstrip("? ")
    gaps = [*_GAP.finditer(text), *re.finditer(r"\s+", text)][:_MOST_GAPS]
    splits = [(text[: gap.start()], text[gap.end() :]) for gap in gaps]
    errors = []
    for pairs in (splits, [split[::-1] for split in splits]):
        found = {}
        for pair in pairs:
            try:
                found[game.find_cell(*pair, cells)] = pair
            except LogError as error:
                errors.append(error)
        if len(found) > 1:
            raise LogError(f"{quoted(text)} could mean {len(found)} cells; put a comma between the place and the item")
        if found:
            return found.popitem()[1]
    raise errors[0] if errors else LogError('expected a place and an item after "why"')


def advice_request(text: str) -> Request:
    """What follows `advise`, where nobody wants to type quotes or dashes."""
    before, *parts = _OPTION.split(text)
    options = {name.lower(): value.strip(" ,") for name, value in zip(parts[::2], parts[1::2], strict=True)}
    if stray := before.strip() or options.get("key"):
        raise LogError(f"expected key, roll N, top N, effort N or rooms A, B, found {quoted(stray)}")
    numbers = {
        name: whole_number(options[name], f'a number after "{name}"')
        for name in options.keys() & {"roll", "top", "effort"}
    }
    rooms = tuple(room.strip() for room in options["rooms"].split(",")) if "rooms" in options else None
    return Request(rooms, key="key" in options, **numbers)


def _redrawn(
    sheet: Sheet, before: Sheet | None, notes: Sequence[Text] = (), fit: Console | None = None
) -> RenderableType:
    """Given a terminal to `fit`, a sheet that would scroll gives way to the game's short one and one line of news."""
    before = before if before and before.log is not sheet.log else None
    news = [say(_news(sheet, before), "bold")] if before else []
    whole = Group(render_sheet(sheet, before), *news, *notes)
    if fit is None or len(fit.render_lines(whole, pad=False)) < fit.height:
        return whole
    changed = changed_cells(before, sheet) if before else set()
    if (short := page_of(sheet.log).short_sheet(sheet, changed, fit.width)) is None:
        return whole
    ((solution, p),) = sheet.solutions(1)
    if sheet.secrets.number != 1:
        news.append(say(f"Likeliest: {solution} ({percent(p)})."))
    line = Text(" ").join([*notes, *(news or [say(f"Solved: {solution}.", "bold")])])
    line.truncate(fit.width, overflow="ellipsis")
    return Group(short, line)


def _news(sheet: Sheet, before: Sheet) -> str:
    changed, wording = changed_cells(before, sheet), wording_of(sheet.log)
    cells = {
        state: [cell for cell, mark in sheet.cells.items() if cell in changed and mark.state == state]
        for state in ("yes", "no", "open")
    }
    news = []
    if proved := [Fact("holds", *cell, True) for cell in cells["yes"]]:
        news.append(wording.facts(proved) if len(proved) <= _MOST_NAMED else f"{len(proved)} cells proved")
    if cells["no"]:
        news.append(f"{plural(len(cells['no']), 'cell')} ruled out")
    if cells["open"]:
        news.append(f"{plural(len(cells['open']), 'cell')} open again")
    if sheet.secrets.number == 1:
        news.append(f"solved: {sheet.solutions(1)[0][0]}")
    return wording.sentences(*news or ["no cell has changed its state"])
