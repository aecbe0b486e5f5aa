"""Which entries of a log a fact or a contradiction needs, and the argument from those."""

from collections.abc import Sequence
from contextlib import suppress

from pyreason.analysis.argument.case import Case
from pyreason.analysis.argument.claims import ATOM, ArgumentStep, Claim, Fact
from pyreason.analysis.excerpts import Excerpts
from pyreason.analysis.wording import numbered, wording_of
from pyreason.engine.rules.statements import predicate_of
from pyreason.engine.rules.tracing import STATE, switches
from pyreason.engine.solving.cores import Prover
from pyreason.engine.solving.solver import Solver
from pyreason.engine.terms import sort_key
from pyreason.errors import LimitError

_OPENING = 200  # entries: these usually settle a game, and are few enough to seek the shortest argument among
_STRETCH = 600
_SHORT = 15  # steps
_MOST_OTHERS = 3


class Evidence:
    """The log must prove the goal of its `excerpts`."""

    def __init__(self, excerpts: Excerpts) -> None:
        self.excerpts = excerpts
        self._suspects = self._narrowed()
        program = excerpts.guarded(self._suspects)
        self._prover, self._denial = Prover(program), excerpts.denial(program)
        # Clues are reasoned on by clingo, which is worth doing only for the few entries that are needed.
        self._whole = (
            Case(excerpts, program) if excerpts.log.game.built_in and len(self._suspects) <= _OPENING else None
        )
        plain = self._plain = self._whole.plain_lines() if self._whole else None
        self.lines = self._prover.irreducible(self._suspects if plain is None else plain, self._denial)
        """Entries that prove the goal, and no longer do with any one left out."""

    def _narrowed(self) -> Sequence[int]:
        """Guards make a long log several times slower to ground, so look first for a stretch that is enough."""
        lines = self.excerpts.lines
        if len(lines) > _OPENING + _STRETCH:
            for end in (_OPENING, *range(len(lines), _OPENING, -_STRETCH)):
                if self.excerpts.prove(some := [*lines[:_OPENING], *lines[max(_OPENING, end - _STRETCH) : end]]):
                    return some
        return lines

    def culprits(self) -> list[int]:
        """The entries whose removal alone ends the clash. Each is in every clash, so only `lines` are tried."""
        suspects, excerpts = set(self._suspects), self.excerpts
        found = [line for line in self.lines if self._prover.fits(suspects - {line}, self._denial)]
        return [
            line for line in found if len(suspects) == len(excerpts.lines) or not excerpts.prove(excerpts.without(line))
        ]

    def steps(self, lines: Sequence[int]) -> Sequence[ArgumentStep]:
        if lines and self._prover.program.atoms(STATE, 2):
            return self._forwards(lines)
        if self._whole and lines in (self._plain, self._suspects):  # no need to ground those lines again
            return self._whole.steps()
        return Case(
            self.excerpts, self._prover.program if lines == self._suspects else self.excerpts.guarded(lines)
        ).steps()

    def _forwards(self, lines: Sequence[int]) -> list[ArgumentStep]:
        """Where state changes: what each line leaves possible, of the kinds of fact that the goal is about."""
        log, goal, program = self.excerpts.log, self.excerpts.goal, self._prover.program
        wording, states = wording_of(log), program.atoms(STATE, 2)
        read = program.circuit.below([self.excerpts.literal(program)] if goal else program.atoms("holds", 2).values())
        kinds = {predicate_of(fact) for (step, fact), each in states.items() if step > len(log.moves) and each in read}
        states = {key: states[key] for key in sorted(states, key=sort_key) if predicate_of(key[1]) in kinds}
        solver, steps = Solver(program, states.values()), list[ArgumentStep]()
        for so_far in (tuple(lines[: at + 1]) for at in range(len(lines))):
            guards = (each if line in so_far else -each for line, each in program.guards.items())
            if found := solver.consequences([*switches(program), *guards]):
                now = 1 + sum(move.line <= so_far[-1] for move in log.moves)
                facts = {fact: each for (step, fact), each in states.items() if step == now}
                possible, certain = ([fact for fact in facts if facts[fact] in true] for true in found)
                settled = (fact for fact in facts if fact in certain or fact not in possible)
                conclusion = tuple(Fact(ATOM, "", (STATE, now, fact), fact in certain) for fact in settled)
                text = wording.after(so_far, possible, certain)
                steps.append(ArgumentStep("follows", text, (Claim((), None, so_far),), (), (), conclusion))
        since = ", whatever the later moves were" * any(move.line > lines[-1] for move in log.moves)
        ending = f"so now {wording.statement(goal)}{since}" if goal else f"but then line {lines[-1]} cannot be so"
        text = wording.sentences(f"{ending} ({numbered('line', lines) if len(lines) <= _SHORT else 'all these lines'})")
        uses = (len(steps),) if steps else ()
        return [
            *steps,
            ArgumentStep("follows", text, (Claim((), None, tuple(lines)),), uses, (), (goal,) if goal else None),
        ]

    def plainest(self) -> tuple[Sequence[int], Sequence[ArgumentStep]]:
        """(lines, steps). Several irreducible sets may prove one fact, and some make a far shorter argument.

        Each other set does without one of the first lines, and leans to late entries, which say more outright.
        """
        proofs = {tuple(self.lines): self.steps(self.lines)}
        with suppress(LimitError):  # those found so far will do
            for line in self.lines if len(self._suspects) <= _OPENING // 2 else ():
                if len(proofs) > _MOST_OTHERS or min(map(_burden, proofs.values())) <= (False, _SHORT):
                    break
                if not self._prover.fits(rest := self.excerpts.without(line)[::-1], self._denial):
                    lines = sorted(self._prover.irreducible(rest, self._denial))
                    proofs[tuple(lines)] = proofs.get(tuple(lines)) or self.steps(lines)
        return min(proofs.items(), key=lambda proof: _burden(proof[1]))


def _burden(steps: Sequence[ArgumentStep]) -> tuple[bool, int]:
    """A sort key: a shorter argument is better, and any that is spelt out is better than one with a search step."""
    return (True, 0) if any(step.kind == "search" for step in steps) else (False, len(steps))
