"""The answers that moves can get, grounded once and then read off any set of worlds. Every adviser works from one."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, partial

import numpy as np

from pyreason.advice.base import SURE
from pyreason.engine.circuit import FALSE, TRUE
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.statements import Predicate
from pyreason.engine.rules.vocabulary import COST, MOVE, MOVER
from pyreason.engine.terms import Function, Term, parse, show, sort_key
from pyreason.engine.worlds import Bits, Worlds
from pyreason.play.referee import priced

AnswerAtom = tuple[int, Term | None, Term, int, int]
"""The move's place, the part, the answer, its weight and its literal."""
_KEPT_EVALUATORS = 1024


class Catalogue:
    """`program` was grounded with `asked/1` for each of `moves`. Making one costs far more than using it: keep it.

    Each atom of `answer/2`, `answer/3` or `chance/3` has a number. Number 0 is never true, and stands for silence,
    since a world may leave a move, or a part of it, without any answer.
    """

    def __init__(self, program: Program, moves: Sequence[Term]) -> None:
        self.program = program
        self.moves = list(moves)
        self.index = {move: index for index, move in enumerate(moves)}
        self.parts: list[dict[Term | None, list[int]]] = [{} for _ in moves]
        """For each move, the numbers of the answers to each of its parts."""
        self.literals = [FALSE]
        weights = [0]
        meanings = [0]
        terms: dict[Term | None, int] = {None: 0}
        for move, part, answer, weight, literal in self._atoms():
            self.parts[move].setdefault(part, [0]).append(len(self.literals))
            self.literals.append(literal)
            weights.append(weight)
            meanings.append(terms.setdefault(answer, len(terms)))
        self.terms = list(terms)
        """The different answers."""
        self.meanings = np.array(meanings)
        """For each number, its answer's place in `terms`."""
        self.weights = np.array(weights)
        """From `chance/3`; 0 for a plain answer."""
        widest = max((len(numbers) for parts in self.parts for numbers in parts.values()), default=1)
        self.numbers = np.zeros((max([1, *map(len, self.parts)]), len(moves), widest), dtype=np.intp)
        """The same as `parts`, by (part, move, slot), and padded with silence. The parts are in a log's order."""
        for move, parts in enumerate(self.parts):
            for place, part in enumerate(sorted(parts, key=lambda part: () if part is None else sort_key(part))):
                self.numbers[place, move, : len(parts[part])] = parts[part]
        self.breadth = np.count_nonzero(self.numbers, axis=2).clip(1).prod(axis=0, dtype=np.float64).max(initial=1)
        """A bound on the outcomes of one move."""
        self.secret = Evaluator(program, list(program.secret_atoms.values()))
        told = {abs(program.circuit.source(literal)) for literal in program.secret_atoms.values()}
        self.secret_is_world = all(abs(program.circuit.source(each)) in told for each in program.world_atoms.values())
        self._evaluator = lru_cache(_KEPT_EVALUATORS)(partial(Evaluator, program))

    def _atoms(self) -> Iterator[AnswerAtom]:
        for name in ("answer", "chance"):
            for move, rest, literal in atoms_about(self.program, name, self.moves):
                match parse(f"{name}(move{rest}"):
                    case ("answer", _, answer):
                        yield move, None, answer, 0, literal
                    case ("answer", _, part, answer):
                        yield move, part, answer, 0, literal
                    case ("chance", _, answer, int(weight)) if weight > 0:
                        yield move, None, answer, weight, literal

    @cached_property
    def evaluate(self) -> Evaluator:
        """Worlds to a column for each number."""
        return Evaluator(self.program, self.literals)

    @cached_property
    def endings(self) -> Evaluator:
        """Worlds to a column for each move's `winning/1`, and then for each one's `losing/1`."""
        return Evaluator(self.program, ending_literals(self.program, self.moves))

    def columns(self, literals: Iterable[int], worlds: Worlds) -> Bits:
        """Of a few of the program's literals."""
        return self._evaluator(tuple(literals))(worlds)

    def answers_to(self, move: Term) -> list[dict[Term | None, int]]:
        """For each part of a move's answer, the literal of each value. A move that is not listed has none."""
        parts = self.parts[self.index[move]].values() if move in self.index else ()
        plain = ([each for each in numbers[1:] if not self.weights[each]] for numbers in parts)
        return [{self.terms[self.meanings[each]]: self.literals[each] for each in numbers} for numbers in plain]


def atoms_about(program: Program, predicate: str, moves: Sequence[Term]) -> Iterator[tuple[int, str, int]]:
    """For each atom whose first argument is one of the moves: its place, the text that follows it, and the literal.

    To find the move by its text is far faster than to parse every atom.
    """
    starts = {f"{predicate}({show(move)}{mark}": index for index, move in enumerate(moves) for mark in ",)"}
    lengths = set(map(len, starts))
    for name, literal in program.named(predicate).items():
        for length in lengths:
            if length <= len(name) and name[:length] in starts:
                yield starts[name[:length]], name[length - 1 :], literal


def ending_literals(program: Program, moves: Sequence[Term]) -> list[int]:
    return [program.named(name).get(show((name, move)), FALSE) for name in ("winning", "losing") for move in moves]


def legal_moves(program: Program, worlds: Worlds, player: Term | None = None) -> dict[Term, float]:
    """The moves that can be made in all of these worlds, with their mean costs. One with no mover is any `player`'s."""

    def odds(predicate: Predicate) -> dict[Function, float]:
        atoms = program.atoms(*predicate)
        uncertain = {arguments: literal for arguments, literal in atoms.items() if literal != TRUE}
        found = worlds.odds(Evaluator(program, list(uncertain.values()))(worlds)).tolist() if uncertain else []
        return dict.fromkeys(atoms, 1.0) | dict(zip(uncertain, found, strict=True))

    movers = {} if player is None else odds(MOVER)
    others = {move for (move, _), p in movers.items() if p > 0 and movers.get((move, player), 0) < SURE}
    return priced((move for (move,), p in odds(MOVE).items() if p > SURE and move not in others), odds(COST))
