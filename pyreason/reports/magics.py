"""Jupyter cells that hold a log or a rule file, and show its sheet. `%load_ext pyreason` adds them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from IPython.core.error import UsageError
from IPython.core.magic import Magics, cell_magic, magics_class
from IPython.core.magic_arguments import argument, magic_arguments, parse_argstring
from IPython.display import display

from pyreason.api import Position, loads
from pyreason.engine.rules.faults import RuleError
from pyreason.engine.rules.files import typed_rules
from pyreason.errors import LimitError, LogError
from pyreason.games.reading import own_game
from pyreason.limits import DEFAULT_SECONDS, time_limit
from pyreason.model.log import Log
from pyreason.reports import kit
from pyreason.reports.kernel import in_report
from pyreason.reports.kit import compare
from pyreason.views.terminal import printable
from pyreason.workbench.check import check_log
from pyreason.workbench.diff import edited
from pyreason.workbench.view import fault_lines

_NAME = argument("name", nargs="?", help="the variable that gets the position")


@magics_class
class Cells(Magics):
    @magic_arguments()
    @_NAME
    @argument("--on", metavar="POSITION", help="the cell has more entries for this position")
    @argument("--using", metavar="DICT", help="a variable with keywords for pyreason.loads, such as rules and asp")
    @cell_magic
    def log(self, line: str, cell: str) -> None:
        """The cell is a log."""
        given = parse_argstring(self.log, line)
        if given.on and given.using:
            raise UsageError("--using goes with a whole log; with --on, the position keeps its own rules")
        with _reading(cell):
            if given.on:
                position = self._variable(given.on, Position).add(cell)
            else:
                position = loads(cell, **(self._variable(given.using, dict) if given.using else {}))
            display(position.sheet())
        self._keep(given.name, position)

    @magic_arguments()
    @_NAME
    @argument("--on", metavar="POSITION", help="add the cell's rules to this position's, and show what changes")
    @argument("--remove", action="store_true", help="with --on: take them away instead")
    @cell_magic
    def rules(self, line: str, cell: str) -> None:
        """The cell is a whole game, a plain clingo program, or an edit."""
        given = parse_argstring(self.rules, line)
        if given.remove and not given.on:
            raise UsageError("--remove goes with --on POSITION")
        before = given.on and self._variable(given.on, Position)
        seconds = before._seconds if before else DEFAULT_SECONDS
        with _reading(cell), time_limit(seconds):
            if before:
                added, removed = ("", cell) if given.remove else (cell, "")
                position = _checked(edited(before._log, added, removed), seconds)
                compare(before, position)
            else:
                position = _checked(own_game("your game", typed_rules(cell, "your game")), seconds)
                display(position.sheet())
        self._keep(given.name, position)

    def _variable(self, name: str, kind: type) -> Any:
        assert self.shell
        value = self.shell.user_ns.get(name)
        if not isinstance(value, kind):
            raise UsageError(f"{name} is not a {kind.__name__}; run the cell that makes it")
        return value

    def _keep(self, name: str | None, position: Position) -> None:
        if name and self.shell:
            self.shell.user_ns[name] = position


def _checked(log: Log, seconds: float) -> Position:
    faults = check_log(log).faults
    if any(fault.fatal for fault in faults):
        raise RuleError(*faults)
    if faults:
        kit.lines(line.plain for line in fault_lines(faults))
    return Position(log, seconds)


@contextmanager
def _reading(cell: str) -> Iterator[None]:
    """An error still stops the notebook, but IPython shows its cause in place of a traceback."""
    if in_report():  # which hides the cells themselves
        kit.lines(cell.strip())
    try:
        yield
    except (LogError, LimitError) as error:
        lines = [line.plain for line in fault_lines(error.faults)] if isinstance(error, RuleError) else [str(error)]
        vars(error)["_render_traceback_"] = lambda: list(map(printable, lines))
        raise
