"""The public `Position`: a log, and the questions that can be put to it."""

from collections.abc import Iterable
from os import fspath
from pathlib import Path

from pyreason.analysis.conflict import conflict_of
from pyreason.analysis.sheet import sheet_of
from pyreason.games.log import Log
from pyreason.games.rule_files import RuleOptions, StrPath
from pyreason.limits import DEFAULT_SECONDS, time_limit
from pyreason.loading import log_from_text
from pyreason.logs.decoding import read_text
from pyreason.results import Result, SheetResult


class Position:
    """A game so far. It never changes: `add` returns a new one. Made by `load` and `loads`."""

    def __init__(self, log: Log, seconds: float) -> None:
        self._log = log
        self._seconds = seconds

    def __repr__(self) -> str:
        return f"<Position: {self._log.game.name}, {len(self._log.entries)} entries>"

    def add(self, entry: str) -> "Position":
        """The position after one more line of the log, or several."""
        return Position(self._log.add(entry), self._seconds)

    def sheet(self) -> SheetResult:
        """What is certain, what is ruled out, and the odds of the rest."""
        with time_limit(self._seconds):
            return SheetResult(sheet_of(self._log) or conflict_of(self._log))

    def why(self, place: str | int, item: str | int) -> Result:
        """The entries that prove a cell, and the argument in words. On a contradiction, what `sheet` gives."""
        from pyreason.analysis.why import explain

        with time_limit(self._seconds):
            sheet = sheet_of(self._log)
            return Result(explain(sheet, str(place), str(item))) if sheet else self.sheet()

    def advise(
        self, rooms: Iterable[str] | str | None = None, roll: int | None = None, key: bool = False, top: int = 5
    ) -> Result:
        """The best moves, best first. On a contradiction, what `sheet` gives."""
        from pyreason.advice.base import Request, advise

        if isinstance(rooms, str):
            rooms = rooms.split(",")
        request = Request(None if rooms is None else tuple(rooms), roll, key, top)
        with time_limit(self._seconds):
            sheet = sheet_of(self._log)
            return Result(advise(sheet, request)) if sheet else self.sheet()


def load(
    path: StrPath,
    rules: Iterable[StrPath] | StrPath | None = None,
    asp: StrPath | None = None,
    *,
    program: str | None = None,
    time_limit: float = DEFAULT_SECONDS,
) -> Position:
    """Read a log. The files in `rules`, and the text in `program`, are added to the game's own rules.

    `asp` is an edited copy of the shipped rule files. `time_limit` is the seconds that each question may take.
    """
    file = Path(path)
    return _position(read_text(file), fspath(path), file.parent, RuleOptions.of(rules, asp, program), time_limit)


def loads(
    text: str,
    rules: Iterable[StrPath] | StrPath | None = None,
    asp: StrPath | None = None,
    *,
    program: str | None = None,
    time_limit: float = DEFAULT_SECONDS,
) -> Position:
    """Like `load`, from the text of a log."""
    return _position(text, "<log>", None, RuleOptions.of(rules, asp, program), time_limit)


def _position(text: str, source: str, folder: Path | None, options: RuleOptions, seconds: float) -> Position:
    with time_limit(seconds):
        return Position(log_from_text(text, source, folder, options), seconds)
