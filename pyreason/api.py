"""The public interface: a `Position`, the results of its questions, and `simulate`.

The command line uses it too, so each question imports what it needs when it is asked.
"""

import re
import sys
from collections.abc import Callable, Iterable
from numbers import Integral
from os import fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from pyreason.analysis.conflict import Conflict, conflict_of
from pyreason.analysis.sheet import Sheet, sheet_of
from pyreason.engine.rules.files import names_rule_file
from pyreason.engine.terms import sort_key
from pyreason.errors import LogError
from pyreason.games.reading import read_log, read_program
from pyreason.games.rule_files import RuleOptions, StrPath
from pyreason.limits import DEFAULT_SECONDS, MAX_LOG_BYTES, MAX_SECRETS, check_whole, time_limit
from pyreason.logs.decoding import decode, read_text
from pyreason.model.log import Log

if TYPE_CHECKING:
    import altair
    import pandas
    from rich.console import RenderableType

    from pyreason.arena.entrants import Seat
    from pyreason.views.render import Answer

STANDARD_INPUT = "-"
RuleFiles = Iterable[StrPath] | StrPath | None
_GAME_LINE = re.compile(r"^\ufeff?[ \t]*game\s*:(?!-)", re.IGNORECASE | re.MULTILINE)


class Result:
    """It prints as the command would. Some of its reasoning is left until then, and has the same time limit."""

    def __init__(self, answer: "Answer", seconds: float) -> None:
        self._answer = answer
        self._seconds = seconds

    @property
    def consistent(self) -> bool:
        return not isinstance(self._answer, Conflict)

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        with time_limit(self._seconds):
            return self._answer.to_dict()

    def __rich__(self) -> "RenderableType":
        from pyreason.views.render import render

        return render(self._answer)

    def __repr__(self) -> str:
        from pyreason.views.terminal import as_text

        with time_limit(self._seconds):
            return as_text(self)


def _frame(rows: Iterable[Any], *columns: str) -> "pandas.DataFrame":
    import pandas

    return pandas.DataFrame(list(rows), columns=list(columns))


class AskResult(Result):
    def to_frame(self) -> "pandas.DataFrame":
        """A column for each variable, then state and p. It has no rows on a contradiction."""
        from pyreason.analysis.ask import Reply

        variables = self._answer.condition.variables if isinstance(self._answer, Reply) else ()
        rows = ((*row["bindings"].values(), row["state"], row["p"]) for row in self.to_dict().get("rows", ()))
        return _frame(rows, *variables, "state", "p")


class SheetResult(Result):
    def to_frame(self) -> "pandas.DataFrame":
        """A row for each cell: place, item, state, p. It has no rows on a contradiction."""
        return _frame(self.to_dict().get("cells", ()), "place", "item", "state", "p")

    def solutions(self) -> "pandas.DataFrame":
        """A row for each thing that the secret may be, likeliest first and at most 10,000: solution, p."""
        found = self._answer.solutions(MAX_SECRETS, as_data=True) if isinstance(self._answer, Sheet) else ()
        return _frame(found, "solution", "p")

    def pieces(self) -> "pandas.DataFrame":
        """A row for each atom of the secret, such as a card in the envelope: piece, state, p."""
        rows = []
        if isinstance(sheet := self._answer, Sheet):
            game = sheet.log.game
            atoms = sheet.log.program.secret_atoms
            terms = [term for term in dict.fromkeys([*game.item_names, *sorted(atoms, key=sort_key)]) if term in atoms]
            with time_limit(self._seconds):
                tallies = sheet.knowledge.tally([atoms[term] for term in terms])
            rows = [(game.secret_name([term]), *tally[:2]) for term, tally in zip(terms, tallies, strict=True)]
        return _frame(rows, "piece", "state", "p")

    def to_chart(self) -> "altair.TopLevelMixin":
        """An Altair chart of the odds."""
        from pyreason.views.charts import sheet_chart

        if not isinstance(self._answer, Sheet):
            raise ValueError(f"there is no sheet to draw.\n{self!r}")
        return sheet_chart(self._answer)

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, Any]:
        from pyreason.views.charts import chart_bundle

        return (chart_bundle(self.to_chart()) if self.consistent else {}) | {"text/plain": repr(self)}


AnyResult = TypeVar("AnyResult", bound=Result)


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
        from pyreason.views.export import lp_text

        return lp_text(self._log)

    def add(self, entry: str) -> "Position":
        """The position after one more line of the log, or several."""
        with time_limit(self._seconds):
            return Position(self._log.add(entry), self._seconds)

    def sheet(self) -> SheetResult:
        """What is certain, what is ruled out, and the odds of the rest."""
        return self._result(_settled, SheetResult)

    def ask(self, condition: str) -> AskResult:
        """Whether the body of a rule holds, and its odds; with variables, for each set of values that is possible."""
        from pyreason.analysis.ask import ask, condition_of

        with time_limit(self._seconds):
            asked = condition_of(self._log, condition)  # a bad one is an error even where the log clashes
            return self._result(lambda sheet: ask(sheet, asked), AskResult)

    def why(self, place: str | int, item: str | int | None = None) -> Result:
        """The entries that prove a cell, and the argument in words. A `place` with no `item` is a condition."""
        from pyreason.analysis.ask import condition_of
        from pyreason.analysis.why import explain, explain_condition

        with time_limit(self._seconds):
            if item is None:
                return Result(explain_condition(self._log, condition_of(self._log, str(place))), self._seconds)
            return Result(explain(self._log, str(place), str(item)), self._seconds)

    def worlds(self, sample: int | None = None, seed: int = 0, all: bool = False) -> Result:
        """So many worlds (or one), drawn independently by their odds; or with `all`, each world once."""
        from pyreason.analysis.worlds import draw_worlds, every_world

        if all and sample is not None:
            raise LogError("ask for a sample or for all the worlds, not for both")
        count = 1 if sample is None else sample
        return self._result(every_world if all else lambda sheet: draw_worlds(sheet, count, seed), Result)

    def turn(self) -> Result:
        """Where the game stands: whether it is over, who decides what, my legal moves, the scores and the winners."""
        from pyreason.play.turn import turn_of

        with time_limit(self._seconds):
            self._log.game.check_playable()
            return Result(turn_of(self._log) or conflict_of(self._log), self._seconds)

    def knows(self, question: str) -> Result:
        """Who knows what, asked in words: "does Bob know that I know the weapon?"."""
        from pyreason.analysis.ask import knows

        return self._result(lambda _: self._log.game.part(knows)(self._log, question), Result)

    def advise(
        self,
        rooms: Iterable[str] | str | None = None,
        roll: int | None = None,
        key: bool = False,
        top: int = 5,
        effort: int = 2,
    ) -> Result:
        """The best moves, best first. In a rule file's game, `effort` is how far to plan, from 0 to 5."""
        from pyreason.advice.base import Request
        from pyreason.advice.generic import advice_on

        if isinstance(rooms, str):
            rooms = rooms.split(",")
        request = Request(None if rooms is None else tuple(rooms), roll, key, top, effort)
        return self._result(lambda sheet: advice_on(sheet, request), Result)

    def _result(self, question: "Callable[[Sheet], Answer]", kind: type[AnyResult]) -> AnyResult:
        with time_limit(self._seconds):
            sheet = sheet_of(self._log)
            return kind(question(sheet) if sheet else conflict_of(self._log), self._seconds)


def _settled(sheet: Sheet) -> Sheet:
    sheet.settle()
    return sheet


def load(
    path: StrPath,
    rules: RuleFiles = None,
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
    rules: RuleFiles = None,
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


def simulate(
    game: StrPath,
    seats: "Iterable[Seat] | str",
    games: int = 1000,
    seed: int = 0,
    *,
    setup: StrPath | None = None,
    rules: RuleFiles = None,
    asp: StrPath | None = None,
    program: str | None = None,
    rotate: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    time_limit: float = DEFAULT_SECONDS,
) -> "pandas.DataFrame":
    """Play games between strategies. A row a seat and game: game, deal, seat, entrant, strategy, won, rounds, ...

    A seat is a strategy's name, `NAME:KEY=VALUE`, `FILE.py:CLASS`, or a subclass of `Strategy`. `setup` is a log whose
    header gives the table. With `rotate`, each deal is played once for every seat. The rows depend on neither
    `workers` nor `scheduler`, the address of a Dask cluster. `time_limit` is the seconds that one game may take.
    """
    from pyreason.arena.frames import frame_of
    from pyreason.arena.workers import playing
    from pyreason.games.matches import match_of

    check_whole("games", games)
    if workers is not None:
        check_whole("workers", workers)
    if not isinstance(seed, Integral):
        raise LogError(f"the seed must be a whole number, not {seed!r}")
    options = RuleOptions.of(rules, asp, program)
    match = match_of(fspath(game), seats, int(seed), setup=setup, options=options, rotate=rotate, seconds=time_limit)
    with playing([match.series(int(games))], workers, scheduler) as batches:
        return frame_of(row for _, rows in batches for row in rows)


def text_of_file(name: str) -> tuple[str, str, Path | None]:
    """(the text, what errors call it, the folder that its header's paths start from)."""
    if name == STANDARD_INPUT:
        return decode(sys.stdin.buffer.read(MAX_LOG_BYTES + 1) if sys.stdin else b"", "<stdin>"), "<stdin>", None
    return read_text(Path(name)), name, Path(name).parent


def log_from_text(text: str, source: str, folder: Path | None, options: RuleOptions) -> Log:
    """A transcript of the C solver stands for its last game, and keeps its own line numbers.

    A rule file stands for a log that names it, and says no more.
    """
    if folder and names_rule_file(source) and not _GAME_LINE.search(text):
        return read_program(Path(source), options)
    if is_transcript(text):
        from pyreason.crosscheck.csolver.transcript import read_transcript

        return read_transcript(text, source, options)[-1].log
    return read_log(text, source, folder, options)


def is_transcript(text: str) -> bool:
    if "?>" not in text:  # every prompt ends so; an ordinary log is spared the imports
        return False
    from pyreason.crosscheck.csolver.lines import has_prompts

    return has_prompts(text)


def log_from_file(name: str, options: RuleOptions) -> Log:
    return log_from_text(*text_of_file(name), options)
