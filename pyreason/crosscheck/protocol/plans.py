"""The campaigns of the protocol: positions put to a solver, or written out as files with their right replies."""

import json
from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from pyreason.crosscheck.campaign import MOST_SAVED, Campaign, Trial, copy_rule_files, save
from pyreason.crosscheck.depth import ALL_DEPTHS, UNMEASURED
from pyreason.crosscheck.dimacs import export_dimacs
from pyreason.crosscheck.encoding import independent_cnf
from pyreason.crosscheck.findings import CONSISTENT, CONTRADICTION, Difference
from pyreason.crosscheck.ours import Ours
from pyreason.crosscheck.positions import Positions, cut_down
from pyreason.crosscheck.protocol.pipe import CRASH, HANG, NOISE, STALE, BreakdownError, SolverProcess, not_a_reply
from pyreason.crosscheck.protocol.reply import judge_reply, read_reply
from pyreason.crosscheck.protocol.request import request_for
from pyreason.errors import LogError
from pyreason.limits import time_limit
from pyreason.model.log import Log
from pyreason.views.terminal import plural

_REQUESTS, _EXCHANGE = ".jsonl", ".json"


@dataclass(frozen=True)
class SolverPositions(Positions):
    """One process serves them all, unless it breaks down. Faults are cut down in others, so as not to disturb it."""

    command: Sequence[str] = field(kw_only=True)

    theirs = "the solver"
    batch = 100

    def trials(self, numbers: range) -> Generator[Trial, None, None]:
        with self._started() as solver:
            for number in numbers:
                trial = self._put(number, None, solver, last=number == numbers[-1])
                trial.requests = solver.requests, len(solver.requests)
                yield trial
                if HANG in trial.symptoms:
                    return

    def trial(self, number: int) -> Trial:
        [trial] = self.trials(range(number, number + 1))
        return trial

    def gives_up(self, campaign: Campaign) -> bool:
        """After a hang, since each takes the whole time limit; or on a program that never gives a reply."""
        broken = sum(campaign.symptoms[each]["trials"] for each in (CRASH, NOISE, STALE) if each in campaign.symptoms)
        return HANG in campaign.symptoms or broken == len(campaign.rows) == MOST_SAVED

    def _started(self) -> closing[SolverProcess]:
        return closing(SolverProcess(self.command, self.seconds))

    def _put(
        self, number: int, lines: Sequence[str] | None, solver: SolverProcess, last: bool = False, prove: bool = False
    ) -> Trial:
        return self.tried(number, lines, partial(self._check, solver, last, prove))

    def _check(self, solver: SolverProcess, last: bool, prove: bool, log: Log, trial: Trial) -> None:
        with time_limit(self.seconds):
            request, ours = request_for(log, trial.number, trial.group, trial.log), Ours(log)
        trial.findings.proving = prove
        try:
            reply = solver.ask(json.dumps(request), trial.number)
            if last:
                solver.finish()
            with time_limit(self.seconds):
                _judge(ours, reply, trial)
        except BreakdownError as error:
            trial.symptoms[error.symptom], trial.last_output = 0, solver.last_errors
            if error.symptom == HANG:
                trial.findings.undecided = f"{error}; --time-limit raises it"
            else:
                trial.failure = str(error)
            solver.close()
        if prove or HANG in trial.symptoms:
            with time_limit(self.seconds):
                trial.attachments[_EXCHANGE] = _exchange(request, ours)

    def shrunk(self, trial: Trial, symptom: str) -> Trial:
        if symptom == HANG or not trial.symptoms:
            return trial
        if symptom not in (alone := self._after([], trial.number, trial.log)).symptoms:
            return _only(self._with_its_history(trial, symptom), symptom)
        with self._started() as shared:
            # Starting a solver may be slow, so one serves every attempt, unless that proves to mislead.
            for put in (
                partial(self._put, trial.number, solver=shared),
                partial(self._after, [], trial.number, prove=False),
            ):
                with suppress(TimeoutError):
                    lines = cut_down(trial.log, lambda lines, put=put: _shows(put(lines), symptom))  # type: ignore[misc]
                    if symptom in (short := self._after([], trial.number, lines)).symptoms:
                        return _only(short, symptom)
        return _only(alone, symptom)

    def _after(self, earlier: Sequence[str], number: int, lines: Sequence[str], prove: bool = True) -> Trial:
        """In a fresh process, which is first sent the earlier requests."""
        with self._started() as solver:
            with suppress(BreakdownError):
                for request in earlier:
                    solver.ask(request, json.loads(request)["id"])
            trial = self._put(number, lines, solver, last=True, prove=prove)
            if earlier:
                trial.attachments[_REQUESTS] = "".join(f"{request}\n" for request in solver.requests)
        return trial

    def _with_its_history(self, trial: Trial, symptom: str) -> Trial:
        """A fault that a fresh process does not have comes from earlier requests: the last 1, 2, 4, ... are tried."""
        requests, count = trial.requests
        earlier = requests[: count - 1]
        for length in sorted({min(2**power, len(earlier)) for power in range(len(earlier).bit_length() + 1)} - {0}):
            if symptom in (again := self._after(earlier[-length:], trial.number, trial.log)).symptoms:
                note = f"A fresh process has no such fault here. It comes after {plural(length, 'earlier request')}"
                again.findings.notes.append(f"{note}: pipe the {_REQUESTS} file into the solver to see it.")
                return again
        once = self.tried(trial.number, trial.log, partial(self._proved, trial))
        once.findings.notes.append("It did not happen again when the solver was sent the same requests.")
        return once

    def _proved(self, first: Trial, log: Log, trial: Trial) -> None:
        """From the reply that was given the first time."""
        trial.failure, trial.last_output, trial.symptoms = first.failure, first.last_output, first.symptoms
        with time_limit(self.seconds):
            if not first.failure:
                _judge(Ours(log), first.reply, trial)


def _shows(trial: Trial, symptom: str) -> bool:
    if HANG in trial.symptoms:
        raise TimeoutError
    return symptom in trial.symptoms


def _judge(ours: Ours, reply: dict[str, Any], trial: Trial) -> None:
    if reply.get("skip") and reply.keys() == {"id", "skip"}:
        trial.skipped = str(reply["skip"])[:200]
        return
    try:
        judge_reply(ours, read_reply(reply, ours.cells), trial.findings)
    except LogError as error:
        if error.source:  # the fault is in a rule file
            raise
        raise not_a_reply(error.cause) from None
    trial.reply, differences = reply, trial.findings.differences
    missed = [each for each in differences if each.kind == "missed" and each.place and each.item]
    for each in missed:
        each.depth = ours.depths.get((each.place or "", each.item or ""), UNMEASURED)
    # The deeper deductions of a position are often missed only for want of the shallowest.
    shallowest = min((each.depth or "" for each in missed), key=ALL_DEPTHS.index, default=None)
    trial.symptoms = Counter(_symptom(each) for each in differences if each.depth in (None, shallowest))


def _symptom(difference: Difference) -> str:
    if difference.kind == "internal":
        return "internal: a fault in pyreason"
    if difference.kind == "odds":
        return "odds: gives wrong odds" if difference.place else f"odds: gives a wrong {difference.about.split()[0]!r}"
    words = {CONTRADICTION: "finds a contradiction that is not there", CONSISTENT: "overlooks a contradiction"}
    words["open"] = f"leaves a proved cell open ({difference.depth})"
    return f"{difference.kind}: {words.get(str(difference.theirs), 'marks a cell that does not follow')}"


def _only(trial: Trial, symptom: str) -> Trial:
    findings = replace(
        trial.findings, differences=[each for each in trial.findings.differences if _symptom(each) == symptom]
    )
    return replace(trial, findings=findings, symptoms=Counter({symptom: len(findings.differences)}), files=[])


def _exchange(request: dict[str, Any], ours: Ours) -> str:
    """The request with its right reply."""
    reply = ours.sheet.to_dict() if ours.sheet else {"consistent": False}
    return json.dumps({"request": request, "reply": {"id": request["id"], **reply}}) + "\n"


@dataclass(frozen=True)
class Corpus(Positions):
    folder: Path = field(kw_only=True)

    def trials(self, numbers: range) -> Generator[Trial, None, None]:
        copy_rule_files(self.rule_files(), self.folder)
        return super().trials(numbers)

    def trial(self, number: int) -> Trial:
        return self.tried(number, None, self._write)

    def _write(self, log: Log, trial: Trial) -> None:
        with time_limit(self.seconds):
            trial.attachments[_EXCHANGE] = _exchange(request_for(log, trial.number, trial.group, trial.log), Ours(log))
            if not log.game.rules.extended and independent_cnf(log):  # which knows nothing of an edit to the rules
                trial.attachments[".cnf"] = export_dimacs(log)
        save(trial, self.folder, self.name(trial.number))
