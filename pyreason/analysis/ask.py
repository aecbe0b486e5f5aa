"""A sheet and a condition to the condition's state and odds, for each set of values of its variables."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pyreason.analysis.sheet import Sheet
from pyreason.engine.counting.conditioning import Odds, odds_of
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.conditions import Condition
from pyreason.engine.solving.consequences import State
from pyreason.engine.terms import Term, show, sort_key
from pyreason.errors import LogError, located
from pyreason.model.log import Log

_MOST_ROWS_SUMMED = 20


class Verdict(NamedTuple):
    """The answer to a question that is put in a game's own words."""

    state: State
    p: float

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()


@dataclass(frozen=True, eq=False)
class Reply:
    condition: Condition
    rows: Sequence[tuple[tuple[Term, ...], Odds]]
    """(the values of the variables, the odds with those). With variables, only the values that are possible."""
    overall: Odds | None
    """That it holds for some values; None where there are too many for that to be quick."""
    error: float
    settled: bool
    """False where it hangs on choices that are no part of a world."""
    unknown_names: Sequence[str]

    def to_dict(self) -> dict[str, Any]:
        rows = [
            {"bindings": dict(zip(self.condition.variables, map(show, values), strict=True)), **odds._asdict()}
            for values, odds in self.rows
        ]
        exactness = {"exact": False, "error": self.error} if self.error else {"exact": True}
        return {"consistent": True, **exactness, "rows": rows, "any": self.overall and self.overall._asdict()}


def knows(log: Log, question: str) -> Verdict:
    """Who knows what, asked in words. A game that can tell has its own version of this."""
    raise LogError(f"questions about knowledge are for kripke-clue and other small decks, not {log.game.name}")


def condition_of(log: Log, text: str) -> Condition:
    """Of a condition that was not typed into the log."""
    with located(source="the condition"):
        if not isinstance(text, str):
            raise LogError(f"expected the body of a rule as text, not {text!r}")
        return log.game.condition(text)


def program_with(log: Log, facts: Sequence[Term]) -> Program:
    return log.game.setup.ground([*log.facts(), *facts])


def ask(sheet: Sheet, condition: Condition) -> Reply:
    by_row = condition.asked_by_row() if condition.variables else []
    program = program_with(sheet.log, condition.asked() + by_row)
    rows = sorted(condition.rows(program).items(), key=lambda row: [*map(sort_key, row[0])])
    overall = [condition.literal(program)] if len(rows) <= _MOST_ROWS_SUMMED else []
    odds, error, settled = odds_of([*(literal for _, literal in rows), *overall], program, sheet.knowledge)
    possible = [(values, each) for (values, _), each in zip(rows, odds, strict=False) if each.state != "no"]
    shown = possible if condition.variables else [((), odds[0])]
    unknown = sheet.log.game.lexicon.unknown_in(condition)
    return Reply(condition, shown, odds[-1] if overall else None, error, settled, unknown)


def odds_that(sheet: Sheet, condition: Condition) -> tuple[Odds, float]:
    """(that it holds for some values of its variables, the error of those odds)."""
    program = program_with(sheet.log, condition.asked())
    (odds,), error, _ = odds_of([condition.literal(program)], program, sheet.knowledge)
    return odds, error
