"""A catalogue of many moves that is grounded for one, whichever it may be."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from pyreason.advice.catalogue import AnswerAtom, Catalogue, answer_atoms, ending_literals
from pyreason.engine.circuit import FALSE
from pyreason.engine.evaluation import UndeterminedError
from pyreason.engine.ground.program import Program
from pyreason.engine.lifting import OpenMove, PairEvaluator, lifted_program
from pyreason.engine.rules.lifted_syntax import THE_MOVE
from pyreason.engine.rules.vocabulary import ANSWER, GOALS, PART
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Term


class LiftedCatalogue(Catalogue):
    def __init__(self, program: Program, moves: Sequence[Term]) -> None:
        atoms, endings = list(answer_atoms(program, [THE_MOVE])), ending_literals(program, [THE_MOVE])
        move = OpenMove(program, moves, [*endings, *(literal for *_, literal in atoms)])
        self._atoms = [atom for atom in atoms if atom[-1] not in move.impossible]
        self.evaluate = PairEvaluator(move, [literal for *_, literal in self._atoms], plain=[FALSE])
        self.endings = PairEvaluator(move, endings)
        super().__init__(program, moves)

    @classmethod
    def of(cls, setup: Setup, facts: Sequence[Term], moves: Sequence[Term]) -> Catalogue | None:
        """None where each move has to be grounded. The rules have no `chance/3`."""
        with suppress(UndeterminedError):
            program = lifted_program(setup, facts, moves, frozenset({ANSWER, PART, *GOALS}))
            return cls(program, moves) if program else None
        return None

    def _answer_atoms(self) -> Iterator[AnswerAtom]:
        return ((index, *atom[1:]) for atom in self._atoms for index in range(len(self.moves)))
