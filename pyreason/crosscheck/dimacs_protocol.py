"""The DIMACS protocol: a SAT solver that knows nothing of the games is run once for each question, on a CNF file."""

import re
import shlex
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from pyreason.crosscheck.campaign import recording
from pyreason.crosscheck.cnf import Clause, Literals, all_of, negated
from pyreason.crosscheck.dimacs_check import A_SOLUTION, wrong_model, wrong_verdict
from pyreason.crosscheck.dimacs_reader import DimacsFile, read_reply
from pyreason.crosscheck.encoding import dimacs_text, save_proof
from pyreason.crosscheck.findings import Attempt, Difference
from pyreason.crosscheck.judge import Judge
from pyreason.crosscheck.positions import Check, Positions
from pyreason.crosscheck.process import GAVE_UP, HANG, NOISE, SolverProcess
from pyreason.engine.solving.solver import CnfSolver
from pyreason.errors import LogError
from pyreason.files import temporary_folder
from pyreason.limits import time_limit

_SUFFIXES = {"{cnf}": ".cnf", "{result}": ".result", "{proof}": ".drat"}
_STATUSES = {0: None, 10: True, 20: False}
_NO_MODEL = "The solver gave no model, so only its verdicts were checked. If it writes one to a file, name {result}."


class _WrongReplyError(Exception):
    """The trial has recorded a difference, after which the solver's sheet means nothing."""


class DimacsProtocol(Positions):
    theirs = "the solver"

    @contextmanager
    def session(self, last: int = 0) -> Iterator[Check]:
        with temporary_folder() as scratch:
            yield partial(self._search, scratch)

    def _search(self, scratch: Path, judge: Judge, trial: Attempt) -> None:
        """Find the backbone by asking the solver.

        Once it has refuted something, a cell that unit propagation settles needs no call. It is asked all the same
        where its share of the deductions is counted, or its proofs are kept.
        """
        formula = judge.formula
        proved: list[int] = []
        chance = self.chance(trial.number)
        known = formula.propagator.implied(proved)
        asks_all = self.standard.allow_missed or self.proof

        def solve(supposed: list[int]) -> Literals | None:
            if proved and not asks_all and not known.isdisjoint(negated(supposed)):
                return None
            clauses = formula.clauses + all_of(supposed)
            # Many clauses follow from the others. To catch a solver that loses one, the order turns from call to call.
            start = chance.choice([0, -1, chance.randrange(len(clauses))])
            trial.asked = formula.variables, clauses[start:] + clauses[:start]
            reply = self._ask(scratch, trial, *trial.asked)
            case = {cell: literal > 0 for literal in supposed for cell in formula.deal_in([abs(literal)])}
            if reply.models or reply.satisfiable != judge.possible(case):
                _judge_reply(reply, clauses, trial)
            trial.asked = None
            proof = trial.attachments.pop(".drat")
            if reply.satisfiable is False:
                if self.proof and not judge.proving:
                    save_proof(formula, supposed, proof, self.proof / trial.name)
                proved.extend(negated(supposed))
                known.update(formula.propagator.implied(proved))
                return None
            if not reply.models:  # the search goes on from a model of our own; a cell that was given up on stays open
                if reply.satisfiable:
                    trial.scope.add(_NO_MODEL)
                return formula.solver.solve(supposed if reply.satisfiable else []) or set()
            model = set(reply.models.popitem()[1])
            if not judge.differences:
                judge.whole_deal({cell: variable in model for cell, variable in formula.cells.items()}, "model")
            return model

        with suppress(_WrongReplyError):
            judge.sat_solver(solve)

    def shrunk(self, trial: Attempt, symptom: str) -> Attempt:
        if not trial.asked:  # no reply was wrong, but the rule files and the CNF may differ
            return super().shrunk(trial, symptom)
        variables, whole = trial.asked
        short = trial
        fewest = whole
        notes: list[str] = []

        def fails(clauses: list[Clause]) -> bool:
            nonlocal short, fewest
            with recording(self.blank(trial.number)) as again, time_limit(self.time_limit), suppress(_WrongReplyError):
                _judge_reply(self._ask(scratch, again, variables, clauses), clauses, again)
            if symptom in again.symptoms:
                short = again
                fewest = clauses
            return short is again

        # A fault that depends on a clause's place resists cutting, but often shows in a few clauses alone.
        samples = [whole[at : at + 3] for at in range(0, len(whole), len(whole) // 20 + 1)]
        if symptom != HANG:
            with temporary_folder() as scratch:
                if failing := next(filter(fails, [*samples, whole]), None):
                    self.cut_down(failing, fails, notes)
                else:
                    notes.append("It did not happen again when the solver was sent the same CNF.")
        command = shlex.join(self._words(self.out / trial.name))
        short.notes += [*notes, f"The CNF has {len(fewest):,} of its {len(whole):,} clauses. Run: {command}"]
        short.log = trial.log
        short.attachments[".cnf"] = dimacs_text(variables, fewest, [f"run: {command}"])
        return short

    def _words(self, stem: Path) -> list[str]:
        """The command, with the paths of the files in it."""
        words = self.solver if "{cnf}" in "".join(self.solver) else [*self.solver, "{cnf}"]
        return [re.sub("|".join(_SUFFIXES), lambda found: f"{stem}{_SUFFIXES[found[0]]}", word) for word in words]

    def _ask(self, scratch: Path, trial: Attempt, variables: int, clauses: list[Clause]) -> DimacsFile:
        """Run the solver on these clauses. If it writes a proof, that is attached to the trial."""
        question, result, proof = (scratch / f"question{suffix}" for suffix in _SUFFIXES.values())
        for earlier in result, proof:
            earlier.unlink(missing_ok=True)
        question.write_bytes(dimacs_text(variables, clauses).encode())
        with closing(SolverProcess(self._words(scratch / "question"), self.time_limit)) as solver:
            output = solver.ask("")
            status = solver.process.poll()
            trial.attachments[".drat"] = proof.read_bytes() if proof.exists() else b""
            if status not in _STATUSES:
                raise solver.crash()
            try:
                reply = read_reply(result.read_text("latin-1") if result.exists() else output)
            except LogError as error:
                raise solver.breakdown(NOISE, f"printed what is not a reply: {error.cause}") from None
            if reply.satisfiable is None and not reply.gave_up:
                if not status:
                    raise solver.crash()
                reply.satisfiable = _STATUSES[status]
            if status and reply.satisfiable != _STATUSES[status]:
                raise solver.breakdown(NOISE, f"exited with status {status}, which its reply contradicts")
            if reply.satisfiable is None and not self.standard.allow_missed:
                raise solver.breakdown(GAVE_UP, "answered UNKNOWN")
            return reply


def _judge_reply(reply: DimacsFile, clauses: list[Clause], trial: Attempt) -> None:
    """A model is checked against the clauses. Any other reply is checked by solving them with clingo."""
    faults = filter(None, (wrong_model(model, clauses) for model in reply.models.values()))
    wrong = [Difference(A_SOLUTION, "no", "yes", kind="model", note=fault) for fault in faults]
    if reply.satisfiable is not None and (wrong or not (reply.models and reply.satisfiable)):
        wrong = wrong_verdict(reply.satisfiable, CnfSolver(clauses).model()) or wrong
    if wrong:
        trial.differences += wrong
        raise _WrongReplyError
