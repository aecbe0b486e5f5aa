"""Logs with `expect` lines to the expectations that fail, each with a world or a proof that shows it."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from pyreason.analysis.ask import odds_that
from pyreason.analysis.conflict import Conflict, conflict_of
from pyreason.analysis.sheet import Sheet, sheet_of
from pyreason.analysis.why import Explanation, explain_condition
from pyreason.analysis.worlds import Selection, example_of
from pyreason.engine.rules.conditions import Condition
from pyreason.errors import LimitError, LogError, located
from pyreason.limits import time_limit
from pyreason.logs.decoding import read_text
from pyreason.logs.lines import Line, keyword_of
from pyreason.logs.names import unknown
from pyreason.logs.words import plain, quoted
from pyreason.model.lexicon import SWAPPED, swapped
from pyreason.model.log import Log

_ODDS = re.compile(r"(\d{1,3}|(?=[.,]\d))(?:[.,](\d{1,15}))? ?%", re.ASCII)
_COUNT = re.compile(r"\d{1,3}(?:[,_ ]\d{3}){1,100}|\d{1,300}", re.ASCII)
_KINDS = ("yes", "no", "open", "worlds", "clash")
_CLASH = "clash"


class Expectation(NamedTuple):
    line: Line
    expected: str
    """One of yes, no, open and clash, or a figure such as "25%" or "12 worlds"."""
    condition: Condition | None = None


class Failure(NamedTuple):
    file: str
    expectation: Expectation
    got: str
    evidence: Selection | Explanation | Conflict | None

    def to_dict(self) -> dict[str, Any]:
        line, expected, _ = self.expectation
        found = {"file": self.file, "line": line.number, "expected": expected, "got": self.got, "text": line.text}
        if isinstance(self.evidence, Selection):
            return found | {"world": self.evidence.to_dict()["worlds"][0]}
        return found | ({"proof": self.evidence.to_dict()} if self.evidence else {})


@dataclass
class Verdicts:
    logs: int = 0
    checked: int = 0
    failures: list[Failure] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return {
            "ok": not self.failures,
            "checked": self.checked,
            "failures": [each.to_dict() for each in self.failures],
        }


def logs_in(paths: Sequence[str]) -> Iterator[str]:
    """A folder stands for the logs in it and below it that may expect something."""
    for path in paths:
        if path == "-" or not Path(path).is_dir():
            yield path
            continue
        found = sorted(each for each in Path(path).rglob("*") if each.suffix.lower() == ".log" and each.is_file())
        if not found:
            raise LogError(f"the folder {path} has no log, whose name would end in .log")
        yield from (str(each) for each in found if "expect" in read_text(each).lower())


def run_tests(files: Sequence[str], read: Callable[[str], Log], seconds: float) -> Verdicts:
    """Each expectation is a question of its own, and may take so many seconds."""
    outcome = Verdicts()
    for file in files:
        with time_limit(seconds):
            log = read(file)
            above = log.keeping(())
            expectations = [_read(line, above) for line in log.expectations]
        outcome.logs += bool(expectations)
        outcome.checked += len(expectations)
        for expectation in expectations:
            entries = [entry for entry in log.entries if entry.line < expectation.line.number]
            above = above if len(entries) == len(above.entries) else log.keeping(entries)
            with time_limit(seconds):
                if got := _mismatch(expectation, sheet_of(above)):
                    outcome.failures.append(Failure(log.source, expectation, got, _evidence(expectation, got, above)))
    if not outcome.checked:
        raise LogError('nothing was checked: no log has a line such as "expect yes: CONDITION"')
    return outcome


def _read(line: Line, log: Log) -> Expectation:
    head, colon, rest = keyword_of(line.text)[1].partition(":")
    kind = plain(head).lower().removesuffix(".").strip()
    with located(line.number, log.source):
        if odds := _ODDS.fullmatch(kind):
            kind = f"{int(odds[1] or 0)}{f'.{odds[2]}' if odds[2] else ''}%"
            if float(kind[:-1]) > 100:
                raise LogError(f"odds are 100% at most, not {kind}")
        elif not kind or (kind not in _KINDS and not colon):
            raise LogError('write "expect yes: CONDITION", or no, open or 25%; "expect worlds: N"; or "expect clash"')
        elif kind not in _KINDS:
            raise unknown("expectation", kind, (*_KINDS, "25%"))
        if kind == _CLASH:
            if rest.strip():
                raise LogError('"expect clash" is about the entries above it, and takes no condition')
            return Expectation(line, kind)
        if kind == "worlds":
            count = plain(rest).removesuffix(".")
            if not _COUNT.fullmatch(count):
                raise LogError(f"expected a number of worlds, found {quoted(count)}")
            return Expectation(line, _worlds(int(re.sub(r"\D", "", count))))
        condition = log.game.condition(rest, stated=True)
        if log.game.complete_alone and any(swapped(condition.mentions, log.program)):
            raise LogError(SWAPPED)
        return Expectation(line, kind, condition)


def _worlds(count: int) -> str:
    return f"{count} world{'s' * (count != 1)}"


def _mismatch(expectation: Expectation, sheet: Sheet | None) -> str | None:
    """What is found instead, if anything."""
    _, expected, condition = expectation
    if sheet is None:
        return None if expected in (_CLASH, _worlds(0)) else _CLASH
    if condition is None:
        count = sheet.knowledge.worlds
        got = "too many worlds to count" if count is None else _worlds(count)
        return None if got == expected else got
    (state, p), error = odds_that(sheet, condition)
    if not expected.endswith("%"):
        return None if state == expected else state
    digits = len(expected[:-1].partition(".")[2])
    margin = 0.5 / 10**digits + 100 * error * (state == "open") + 1e-12
    return None if abs(100 * p - float(expected[:-1])) <= margin else f"{100 * p:.{digits}f}%"


def _evidence(expectation: Expectation, got: str, log: Log) -> Selection | Explanation | Conflict | None:
    _, expected, condition = expectation
    with suppress(LimitError):  # the failure matters more than its evidence
        if (sheet := sheet_of(log)) is None:
            return conflict_of(log)
        if condition and got == "open":
            return example_of(sheet, condition, true=expected == "no")
        if condition:
            return explain_condition(sheet.log, condition)
        if expected in (_CLASH, _worlds(0)):
            return example_of(sheet)
    return None
