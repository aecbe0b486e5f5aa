"""The workbench notebook's kit: edit rules in a cell, and see the sheets before and after."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import fspath
from textwrap import dedent

import pandas as pd

from pyreason.analysis.conflict import Conflict
from pyreason.analysis.sheet import Sheet
from pyreason.engine.faults import Fault, RuleError, faults_of
from pyreason.engine.rules import typed_rules
from pyreason.errors import LimitError, LogError
from pyreason.games.log import Log
from pyreason.games.reading import own_game
from pyreason.games.rule_files import RuleOptions, StrPath
from pyreason.limits import time_limit
from pyreason.loading import log_from_text, text_of_file
from pyreason.logs.lines import split_lines
from pyreason.reports import kit
from pyreason.reports.kernel import in_report
from pyreason.views.charts.difference import side_by_side
from pyreason.views.render import render
from pyreason.views.rules import NO_CHANGE, example_parts, fault_lines, headline
from pyreason.views.terminal import as_text, plural, printable
from pyreason.workbench.check import check_log
from pyreason.workbench.diff import Difference, compare
from pyreason.workbench.editing import edited

_WIDTH = 88
_COLUMNS = ["game", "place", "item", "state_before", "p_before", "state_after", "p_after"]


@dataclass
class Workbench:
    """`asp` is the copy that the built-in games are read from before any edit."""

    seed: int = 1
    asp: StrPath | None = None
    _rows: list[list[object]] = field(default_factory=list)

    def open(self, log: StrPath, rules: Iterable[StrPath] = ()) -> Log:
        """Show a log, from its path or its text, and read it with these rule files added."""
        options = RuleOptions.of(rules, self.asp)
        typed = isinstance(log, str) and ("\n" in log or log.startswith("game:"))
        text, source, folder = (_typed(str(log)), "<log>", None) if typed else text_of_file(fspath(log))
        if in_report() or not typed:  # in Jupyter, what was typed stands just above
            kit.lines(split_lines(text))
        with _told_briefly(), time_limit():
            return log_from_text(text, source, folder, options)

    def own_game(self, rules: str, entries: str = "") -> Log:
        """Show a whole game and its entries, and read them."""
        rules, entries = _typed(rules), _typed(entries)
        if in_report():
            kit.lines(f"{rules}\n\n{entries}".strip())
        with _told_briefly(), time_limit():
            log = own_game("your game", typed_rules(rules, "your game"))
            if not (findings := check_log(log)).sound:
                raise RuleError(*findings.faults)
            _show_faults(findings.faults)
            return log.add(entries)

    def edit(self, log: Log, add: str = "", remove: str = "") -> str:
        """Show the sheet before and after, or the edit's faults. Gives what it did, in a sentence."""
        add, remove = _typed(add), _typed(remove)
        with _told_briefly(), time_limit():
            try:
                after = edited(log, add, remove)
                faults = check_log(after).faults
            except LogError as error:
                faults = faults_of(error, "the edit")
            _show_faults(faults)
            if any(fault.fatal for fault in faults):
                return "The edit has errors."
            kit.lines(f"{sign} {line}" for sign, text in (("-", remove), ("+", add)) for line in text.splitlines())
            difference = compare(log, after, self.seed)
            self._show(log, difference)
            return headline(difference)

    def _show(self, log: Log, difference: Difference) -> None:
        before, after, changes = difference.before, difference.after, difference.changes
        if isinstance(before, Sheet) and isinstance(after, Sheet):
            states = sum(change.of_state for change in changes)
            note = f"{plural(states, 'cell')} changed state (framed). The odds of {len(changes) - states:,} more moved."
            kit.figure(side_by_side(before, after, changes), headline(difference), note if changes else NO_CHANGE)
        else:
            kit.say(f"**{headline(difference)}**")
            kit.lines(as_text(render(after), _WIDTH))
        if not isinstance(after, Conflict):
            kit.lines("\n".join(as_text(part, _WIDTH) for part in example_parts(difference)).strip())
        for place, item, *marks in changes:
            sides = (value for mark in marks for value in ((mark.state, mark.p) if mark else (None, None)))
            self._rows.append([log.game.name, place, item, *sides])

    def changes(self) -> pd.DataFrame:
        """Every cell that an edit so far has changed."""
        return pd.DataFrame(self._rows, columns=_COLUMNS)


def _show_faults(faults: Sequence[Fault]) -> None:
    if faults:
        kit.lines(line.plain for line in fault_lines(faults))


@contextmanager
def _told_briefly() -> Iterator[None]:
    """The error still stops the notebook, but IPython shows its cause in place of a traceback."""
    try:
        yield
    except (LogError, LimitError) as error:
        lines = [line.plain for line in fault_lines(error.faults)] if isinstance(error, RuleError) else [str(error)]
        vars(error)["_render_traceback_"] = lambda: list(map(printable, lines))
        raise


def _typed(text: str) -> str:
    return dedent(text).strip("\n")
