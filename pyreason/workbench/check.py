"""All the faults of a rule file."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pyreason.analysis.conflict import Conflict, conflict_of
from pyreason.engine.rules.faults import Fault, RuleError, faults_of, in_order
from pyreason.engine.rules.files import user_rules
from pyreason.engine.rules.vocabulary import ME, PLAYER
from pyreason.engine.solving.cores import Prover
from pyreason.errors import LogError
from pyreason.games.plain.game import PlainGame
from pyreason.games.rule_files import RuleOptions
from pyreason.model.log import Log
from pyreason.workbench.lint import lint
from pyreason.workbench.subjects import Subject, copy_around, is_whole_game, subjects_of
from pyreason.workbench.trial import Trial


@dataclass
class Findings:
    name: str
    checked_as: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    conflict: Conflict | None = None
    """Where the rules are sound, but do not fit the entries of the log that they were checked with."""

    @property
    def sound(self) -> bool:
        return not any(fault.fatal for fault in self.faults)

    def to_dict(self) -> dict[str, Any]:
        return {
            "ok": self.sound and not self.conflict,
            "checked_as": self.checked_as,
            "faults": [fault.to_dict() for fault in self.faults],
            "conflict": self.conflict and self.conflict.to_dict(),
        }

    def examine(self, read: Callable[[], Subject]) -> None:
        try:
            subject = read()
            self.checked_as += [] if subject.title in self.checked_as else [subject.title]
            for fault in _faults(subject, Path(self.name)):
                self.faults.append(fault)
        except LogError as error:
            self.faults += faults_of(error, self.name)
        self.faults = in_order(self.faults)


def check_file(path: Path, asp: Path | None = None) -> Findings:
    """`path` may be a copy of `asp/`, too. A house rule is tried in `asp`, if that is given."""
    findings = Findings(str(path))
    for read in subjects_of(path, asp):
        findings.examine(read)
    return findings


def check_with_log(path: Path, read: Callable[[RuleOptions], Log], asp: Path | None = None) -> Findings:
    copy = path if path.is_dir() else copy_around(path)
    try:
        log = read(RuleOptions(asp=copy) if copy else RuleOptions((path,), asp))
    except RuleError as error:
        return Findings(str(path), faults=in_order(error.faults))
    except LogError:
        # A whole game's faults may be what keeps its log from being read.
        if not copy and is_whole_game(user_rules(path)) and not (alone := check_file(path)).sound:
            return alone
        raise
    return replace(check_log(log), name=str(path))


def check_log(log: Log) -> Findings:
    """The rules that a log is read under."""
    findings = Findings(log.game.rules.title)
    plain = isinstance(log.game, PlainGame)
    subject = Subject(f"part of the rules of {log.source}", log.game.written, (lambda: log,), plain=plain)
    findings.examine(lambda: subject)
    if findings.sound and not Prover(log.program).satisfiable(()):
        findings.conflict = conflict_of(log)
    return findings


def _faults(subject: Subject, named: Path) -> Iterator[Fault]:
    logs, refusals = [], []
    for table in subject.tables:
        try:
            logs.append(table())
        except LogError as error:
            refusals.append(error)
    facts = [fact for log in logs for fact in (*log.game.setup.facts, *log.facts())]
    given = {(fact[0], len(fact) - 1) if isinstance(fact, tuple) else (str(fact), 0) for fact in facts}
    seen = list(lint(subject.rules, given | {ME} if PLAYER in given else given))
    yield from seen
    if any(fault.fatal for fault in seen):
        return  # whatever else is wrong may only follow from these
    if not logs:
        if not subject.guessed or isinstance(refusals[0], RuleError):
            raise refusals[0]
        cause = f"not tried on a table, as no sample header fits ({refusals[0].cause}); name a LOG to check with"
        yield Fault(cause, subject.rules.title, fatal=False)
        return
    if subject.plain:  # it has no moves or players to try
        if not Prover(logs[0].keeping(()).program).satisfiable(()):
            yield Fault('the program has no answer set; "pyreason sheet" says why', subject.rules.title)
        return
    trials = (Trial(log, subject.rules, subject.guessed, named) for log in logs)
    first = next(trials)
    yield from first.faults()
    if not (first.has_world() or any(trial.has_world() for trial in trials)):
        yield from first.no_world()
