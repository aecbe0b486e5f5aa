"""The DIMACS protocol: a SAT solver that knows nothing of the games is run once for each question, on a CNF file."""

import os
import re
import shlex
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from pyreason.crosscheck.campaign import CampaignTrial, Part
from pyreason.crosscheck.cnf import Clause, Propagator, SatSolver
from pyreason.crosscheck.dimacs_check import wrong_model, wrong_verdict
from pyreason.crosscheck.dimacs_reader import DimacsFile, read_reply
from pyreason.crosscheck.encoding import cell_names, clause_lines, dimacs_text, encode, save_proof, supposing
from pyreason.crosscheck.judge import Judge
from pyreason.crosscheck.positions import Positions
from pyreason.crosscheck.process import GAVE_UP, HANG, NOISE, SolverProcess
from pyreason.engine.solving.solver import CnfSolver
from pyreason.errors import LogError
from pyreason.limits import time_limit
from pyreason.views.terminal import plural

_SUFFIXES = {"{cnf}": ".cnf", "{result}": ".result", "{proof}": ".drat"}
_STATUSES = {0: None, 10: True, 20: False}
_SYMPTOMS = {
    "unsound": "calls a satisfiable formula unsatisfiable",
    "missed": "calls an unsatisfiable formula satisfiable",
    "model": "gives a model that breaks a clause",
}
_NO_MODEL = "The solver gave no model, so only its verdicts were checked. If it writes one to a file, name {result}."


class _WrongReplyError(Exception):
    """The trial has recorded a difference, after which the solver's sheet means nothing."""


@dataclass(frozen=True, kw_only=True)
class DimacsProtocol(Positions):
    scratch: Path
    """A folder for the files of each question."""

    theirs = "the solver"

    def check(self, judge: Judge, trial: CampaignTrial) -> None:
        with suppress(_WrongReplyError):
            judge.sat_solver(_BackboneSearch(self, judge, trial))

    def shrunk(self, trial: CampaignTrial, fault: str, stem: Path) -> CampaignTrial:
        if trial.asked is None or not trial.symptoms:  # no reply was wrong, but the rule files and the CNF may differ
            return super().shrunk(trial, fault, stem)
        formula = encode(self.read(trial.number, trial.log))

        def attempt(clauses: list[Clause]) -> CampaignTrial:
            with self.blank(trial.number).recording() as again, time_limit(self.seconds), suppress(_WrongReplyError):
                _judge_reply(self.ask(dimacs_text(formula, clause_lines(clauses)), again), clauses, again)
            return again

        assumptions, start = trial.asked
        clauses = whole = _rotated(supposing(formula, assumptions), start)
        short, notes = trial, list[str]()
        if fault != HANG:
            # A fault that depends on a clause's place resists cutting, but often shows in a few clauses alone.
            samples = (whole[at : at + 3] for at in range(0, len(whole), len(whole) // 20 + 1))
            if failing := next((each for each in (*samples, whole) if fault in attempt(each).faults), None):
                clauses, notes = self.cut_down(failing, attempt, fault)
            if fault not in (short := attempt(clauses)).faults:
                short, clauses, notes = trial, whole, ["It did not happen again when the solver was sent the same CNF."]
        command = shlex.join(self._words(stem))
        short.findings.notes += [
            *notes,
            f"The CNF has {plural(len(clauses), 'clause')} of {len(whole):,}. Run: {command}",
        ]
        used = {abs(literal) for clause in clauses for literal in clause}
        names = [name for variable, name in enumerate(cell_names(formula), 1) if variable in used]
        comments = [f"run: {command}", *names]
        short.log, short.attachments[".cnf"] = trial.log, dimacs_text(formula, clause_lines(clauses), comments)
        return short

    def _words(self, stem: Path) -> list[str]:
        """The command, with the paths of the files in it."""
        words = self.command if any("{cnf}" in word for word in self.command) else [*self.command, "{cnf}"]
        return [re.sub("|".join(_SUFFIXES), lambda found: f"{stem}{_SUFFIXES[found[0]]}", word) for word in words]

    def ask(self, cnf: str, trial: CampaignTrial) -> DimacsFile:
        """Run the solver on this text. If it writes a proof, that is attached to the trial."""
        stem = self.scratch / f"question-{os.getpid()}"
        question, result, proof = map(stem.with_suffix, _SUFFIXES.values())
        for earlier in result, proof:
            earlier.unlink(missing_ok=True)
        question.write_bytes(cnf.encode())
        with closing(SolverProcess(self._words(stem), self.seconds)) as solver:
            output = solver.ask("")
            trial.attachments[".drat"] = proof.read_bytes() if proof.exists() else b""
            return self._reply(solver, result.read_text("latin-1") if result.exists() else output)

    def _reply(self, solver: SolverProcess, text: str) -> DimacsFile:
        if solver.status not in _STATUSES:
            raise solver.crash()
        try:
            reply = read_reply(text)
        except LogError as error:
            raise solver.breakdown(NOISE, f"printed what is not a reply: {error.cause}") from None
        by_status = _STATUSES[solver.status]
        if reply.satisfiable is None and not reply.gave_up:
            if by_status is None:
                raise solver.crash()
            reply.satisfiable = by_status
        if by_status not in (None, reply.satisfiable):
            raise solver.breakdown(NOISE, f"exited with status {solver.status}, which its reply contradicts")
        if reply.satisfiable is None and not self.standard.allow_missed:
            raise solver.breakdown(GAVE_UP, "answered UNKNOWN")
        return reply


def _rotated(clauses: list[Part], start: int) -> list[Part]:
    return clauses[start:] + clauses[:start]


def _judge_reply(reply: DimacsFile, clauses: Sequence[Clause], trial: CampaignTrial) -> None:
    """A model is checked against the clauses. Any other reply is checked by solving them with clingo."""
    models = reply.models.values() if reply.satisfiable else ()
    difference = next(filter(None, (wrong_model(model, clauses, "model") for model in models)), None)
    if reply.satisfiable is not None and (difference or not models):
        difference = wrong_verdict(reply.satisfiable, CnfSolver(clauses).model()) or difference
    if difference:
        trial.findings.differences.append(difference)
        trial.symptoms[f"{difference.kind}: {_SYMPTOMS[str(difference.kind)]}"] = 1
        raise _WrongReplyError


class _BackboneSearch(SatSolver):
    """It asks the solver under test, and judges each reply. A cell that unit propagation settles needs no call."""

    def __init__(self, plan: DimacsProtocol, judge: Judge, trial: CampaignTrial) -> None:
        self._plan, self._judge, self._trial = plan, judge, trial
        self._lines = clause_lines(judge.formula.clauses())
        self._chance, self._calls = plan.chance(trial.number), count()
        self._propagator = Propagator(judge.formula)
        super().__init__(judge.formula.clauses())

    def _learn(self, literal: int) -> None:
        if literal not in self._propagator.known:
            self._propagator.learn([literal])

    def _attempt(self, assumptions: Sequence[int]) -> bool:
        if any(-literal in self._propagator.known for literal in assumptions):
            return False
        plan, judge, trial, formula = self._plan, self._judge, self._trial, self._judge.formula
        lines = self._lines + clause_lines([each] for each in assumptions)
        # Many clauses follow from the others. To catch a solver that loses one, the order turns from call to call.
        start = (0, -1, self._chance.randrange(len(lines)))[next(self._calls) % 3]
        trial.asked = assumptions, start
        reply = plan.ask(dimacs_text(formula, _rotated(lines, start)), trial)
        supposed = {cell: literal > 0 for literal in assumptions for cell in formula.deal_in([abs(literal)])}
        if reply.models or reply.satisfiable != judge.possible(supposed):
            _judge_reply(reply, supposing(formula, assumptions), trial)
        proof = trial.attachments.pop(".drat")
        if reply.satisfiable is False:
            if plan.proofs:
                save_proof(formula, assumptions, proof, plan.proofs / plan.name(trial.number))
            return False
        if not reply.models:  # the search goes on from a model of our own, and a cell that was given up on stays open
            if reply.satisfiable:
                trial.findings.scope[_NO_MODEL] = None
            while super()._attempt(assumptions) is None and reply.satisfiable:
                pass
            return True
        self.model = set(next(iter(reply.models.values())))
        deal = {cell: variable in self.model for cell, variable in formula.cells.items()}
        if not trial.findings.differences and (difference := judge.whole_deal(deal)):
            difference.kind = "model"
            trial.findings.differences.append(difference)
        return True
