"""The public `Position`: a log, and the questions that can be put to it."""

from collections.abc import Callable, Iterable
from os import fspath
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pyreason.analysis.conflict import conflict_of
from pyreason.analysis.sheet import Sheet, sheet_of
from pyreason.api.loading import log_from_text
from pyreason.api.results import AskResult, Result, SheetResult
from pyreason.errors import LogError
from pyreason.games.rule_files import RuleOptions, StrPath
from pyreason.limits import DEFAULT_SECONDS, time_limit
from pyreason.logs.decoding import read_text
from pyreason.model.log import Log

if TYPE_CHECKING:
    from pyreason.views.render import Answer


class Entry(NamedTuple):
    line: int
    text: str
    """As typed, without its comment."""
    move: str
    """Without its answer, in the words that advice would use."""


class Position:
    """A game so far. It never changes: `add` returns a new one. Made by `load` and `loads`.

    Where its entries contradict each other, every question is answered with that contradiction.
    """

    def __init__(self, log: Log, seconds: float) -> None:
        self._log = log
        self._seconds = seconds

    def __repr__(self) -> str:
        return f"<Position: {self._log.game.name}, {len(self._log.entries)} entries>"

    @property
    def header(self) -> dict[str, str]:
        """The value of each of its keys, as typed. Of a key that is repeated, the last."""
        return {field.key: field.value for field in self._log.game.header.fields}

    @property
    def entries(self) -> tuple[Entry, ...]:
        write = self._log.game.write
        return tuple(
            Entry(each.line, each.text, (write(each.event) if each.is_games_own else each.text).partition(": ")[0])
            for each in self._log.entries
        )

    def upto(self, count: int) -> "Position":
        """The position after the first `count` entries."""
        return Position(self._log.keeping(self._log.entries[:count]), self._seconds)

    def program(self) -> str:
        """The rules and the entries as one program for plain clingo, as `pyreason export --to lp` writes it."""
        from pyreason.views.lp_text import lp_text

        return lp_text(self._log)

    def add(self, entry: str) -> "Position":
        """The position after one more line of the log, or several."""
        with time_limit(self._seconds):
            return Position(self._log.add(entry), self._seconds)

    def sheet(self) -> SheetResult:
        """What is certain, what is ruled out, and the odds of the rest."""
        with time_limit(self._seconds):
            return SheetResult(sheet_of(self._log) or conflict_of(self._log))

    def ask(self, condition: str) -> AskResult:
        """Whether the body of a rule holds, and its odds; with variables, for each set of values that is possible."""
        from pyreason.analysis.ask import ask, condition_of

        with time_limit(self._seconds):
            asked = condition_of(self._log, condition)
            sheet = sheet_of(self._log)
            return AskResult(ask(sheet, asked) if sheet else conflict_of(self._log))

    def why(self, place: str | int, item: str | int | None = None) -> Result:
        """The entries that prove a cell, and the argument in words. A `place` with no `item` is a condition."""
        from pyreason.analysis.ask import condition_of
        from pyreason.analysis.why import explain, explain_condition

        if item is not None:
            return self._result(lambda sheet: explain(sheet, str(place), str(item)))
        with time_limit(self._seconds):
            asked = condition_of(self._log, str(place))
            return self._result(lambda sheet: explain_condition(sheet, asked))

    def worlds(self, sample: int | None = None, seed: int = 0, all: bool = False) -> Result:
        """So many worlds (or one), drawn independently by their odds; or with `all`, each world once."""
        from pyreason.analysis.worlds import draw_worlds, every_world

        if all and sample is not None:
            raise LogError("ask for a sample or for all the worlds, not for both")
        count = 1 if sample is None else sample
        return self._result(every_world if all else lambda sheet: draw_worlds(sheet, count, seed))

    def knows(self, question: str) -> Result:
        """Who knows what, asked in words: "does Bob know that I know the weapon?"."""
        from pyreason.analysis.ask import knows

        return self._result(lambda _: self._log.game.part(knows)(self._log, question))

    def advise(
        self,
        rooms: Iterable[str] | str | None = None,
        roll: int | None = None,
        key: bool = False,
        top: int = 5,
        effort: int = 2,
    ) -> Result:
        """The best moves, best first. In a rule file's game, `effort` is how far to plan, from 0 to 5."""
        from pyreason.advice.added import advise
        from pyreason.advice.base import Request

        if isinstance(rooms, str):
            rooms = rooms.split(",")
        request = Request(None if rooms is None else tuple(rooms), roll, key, top, effort)
        return self._result(lambda sheet: advise(sheet, request))

    def _result(self, question: "Callable[[Sheet], Answer]") -> Result:
        with time_limit(self._seconds):
            sheet = sheet_of(self._log)
            return Result(question(sheet)) if sheet else self.sheet()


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
