"""Which entries of a log a fact or a contradiction needs, and the argument from those."""

from collections.abc import Sequence

from pyreason.analysis.argument.case import Case
from pyreason.analysis.argument.claims import Fact, Step
from pyreason.analysis.edits import Edits
from pyreason.analysis.excerpts import Excerpts
from pyreason.engine.ground.program import Program
from pyreason.engine.solving.cores import Prover
from pyreason.model.log import Log

_OPENING = 200  # entries: these usually settle a game, and are few enough to seek the shortest argument among
_STRETCH = 600


class Evidence:
    """For a `goal` that the log proves, or with None, for its contradiction."""

    def __init__(self, log: Log, goal: Fact | None) -> None:
        self._goal = goal
        self.excerpts, self.edits = Excerpts(log), Edits(log.game)
        self._suspects = self._narrowed()
        program = self.excerpts.guarded(self._suspects)
        self._prover = Prover(program)
        self._whole = self._case(program) if len(self._suspects) <= _OPENING else None
        plain = self._plain = self._whole.plain_lines() if self._whole else None
        denial = self._denial = self.excerpts.denial(goal, program)
        self.lines = self._prover.irreducible(self._suspects if plain is None else plain, denial)
        """Enough, and no longer so with any one left out."""

    def _narrowed(self) -> Sequence[int]:
        """Guards make a long log several times slower to ground, so look first for a stretch that is enough."""
        lines = self.excerpts.lines
        if len(lines) > _OPENING + _STRETCH:
            for end in (_OPENING, *range(len(lines), _OPENING, -_STRETCH)):
                some = [*lines[:_OPENING], *lines[max(_OPENING, end - _STRETCH) : end]]
                prover = self.excerpts.prover(some)
                if not prover.satisfiable([-self._goal.literal(prover.program)] if self._goal else []):
                    return some
        return lines

    def culprits(self) -> list[int]:
        """A culprit is in every clash, so it is in this one."""
        suspects, excerpts = set(self._suspects), self.excerpts
        found = [line for line in self.lines if self._prover.fits(suspects - {line}, self._denial)]
        return [line for line in found if len(suspects) == len(excerpts.lines) or excerpts.fit(excerpts.without(line))]

    def steps(self) -> Sequence[Step]:
        if self._whole and self.lines in (self._plain, self._suspects):  # no need to ground those lines again
            return self._whole.steps()
        return self._case(self.excerpts.guarded(self.lines)).steps()

    def _case(self, program: Program) -> Case:
        return Case(self.excerpts, program, self._goal, self.edits)
