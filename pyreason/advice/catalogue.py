"""The answers that moves can get, grounded once and then read off any set of worlds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pyreason.advice.base import SURE
from pyreason.engine.circuit import FALSE, TRUE
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.statements import Predicate
from pyreason.engine.rules.vocabulary import CHANCE, COST, MOVE, MOVER
from pyreason.engine.terms import Function, Term, parse, show
from pyreason.engine.worlds import Bits, Worlds, pack, popcount, unpack
from pyreason.play.referee import priced

Indices = NDArray[np.intp]
Floats = NDArray[np.float64]
Rows = tuple[Indices, Indices, Bits, Floats]
"""(move, answer, worlds, chance), in order of move and answer. No row is empty."""
AnswerAtom = tuple[int, Term | None, Term, int]
"""(the move's place, part, answer, literal)."""

_SILENCE = 0
"""The number of the answer that is never true: a world may leave a move, or a part of it, without any."""
_WORDS_AT_ONCE = 1 << 16
_MOST_OUTCOMES = 65_000


@dataclass(frozen=True, eq=False)
class Forecast:
    """How some moves may turn out. An outcome is a move with one answer to each of its parts.

    A row is the worlds in which an outcome has one and the same chance: 1, 1/2 where two answers are true, and so on.
    """

    worlds: Worlds
    moves: Indices
    """Of each outcome: the move's place among those that were asked for. Ascending, and every move has one."""
    answers: Indices
    """Of each outcome: the number of its answer to each part."""
    first_rows: Indices
    rows: Bits
    chances: Floats

    def by_outcome(self, amounts: NDArray[np.number]) -> Floats:
        """Add up an amount of each row (the last axis), weighed by the row's chance."""
        return np.add.reduceat(amounts * self.chances, self.first_rows, axis=-1)

    def by_move(self, amounts: NDArray[np.number]) -> Floats:
        """Add up an amount of each outcome."""
        return np.bincount(self.moves, amounts).astype(np.float64, copy=False)

    @cached_property
    def row_odds(self) -> Floats:
        odds: Floats = self._odds_with(self.worlds.everything()[None])[0]
        return odds

    @cached_property
    def odds(self) -> Floats:
        return self.by_outcome(self.row_odds)

    def likeliest(self, move: int, count: int) -> Indices:
        """Of one move's outcomes."""
        outcomes = np.flatnonzero(self.moves == move)
        return outcomes[descending(self.odds[outcomes])[:count]]

    def after(self, columns: Bits) -> Floats:
        """The odds of each column once an outcome is seen, as (column, outcome)."""
        return self.by_outcome(self._odds_with(columns)) / self.odds

    def _odds_with(self, columns: Bits) -> Floats:
        size, weights = self.worlds.size, self.worlds.weights
        odds = np.empty((len(columns), len(self.rows)))
        step = max(1, _WORDS_AT_ONCE // self.rows.shape[1])
        for start in range(0, len(self.rows), step):
            rows = self.rows[start : start + step]
            if weights is None:
                words = rows.T.copy()  # sums down the columns of a matrix are the fast ones
                for index, column in enumerate(columns):
                    counts = np.bitwise_count(words & column[:, None]).sum(axis=0, dtype=np.uint32)
                    odds[index, start : start + step] = counts / size
            else:
                shares = unpack(columns, size) * (weights / weights.sum())
                odds[:, start : start + step] = shares @ unpack(rows, size).T
        return odds


class Catalogue:
    """`program` was grounded with `asked/1` for each of `moves`. Making one costs far more than using it: keep it."""

    def __init__(self, program: Program, moves: Sequence[Term]) -> None:
        self.program, self.moves = program, list(moves)
        self.index = {move: index for index, move in enumerate(self.moves)}
        self._answers: list[Term | None] = [None]
        self._literals = [FALSE]
        parts: list[dict[Term | None, list[int]]] = [{} for _ in self.moves]
        for index, part, answer, literal in answer_atoms(program, self.moves):
            parts[index].setdefault(part, []).append(len(self._literals))
            self._answers.append(answer)
            self._literals.append(literal)
        most_parts = max(map(len, parts), default=0)
        most_answers = max((len(numbers) for move in parts for numbers in move.values()), default=0)
        self._numbers = np.full((max(1, most_parts), len(parts), 1 + most_answers), _SILENCE, dtype=np.intp)
        for index, move_parts in enumerate(parts):
            for place, numbers in enumerate(move_parts.values()):
                self._numbers[place, index, 1 : 1 + len(numbers)] = numbers
        self._chances: dict[int, list[tuple[Term, int, int]]] = {}
        """By move: (answer, weight, column) for each atom of `chance/3`."""
        for (move, answer, weight), literal in program.atoms(*CHANCE).items():
            if move in self.index and isinstance(weight, int) and weight > 0:
                self._chances.setdefault(self.index[move], []).append((answer, weight, len(self._literals)))
                self._literals.append(literal)
        self.secret = Evaluator(program, list(program.secret_atoms.values()))

    @cached_property
    def evaluate(self) -> Evaluator:
        """Worlds to a column for each answer, and then for each of their chances."""
        return Evaluator(self.program, self._literals)

    @cached_property
    def endings(self) -> Evaluator:
        """Worlds to a column for each move's `winning/1`, and then for each one's `losing/1`."""
        return Evaluator(self.program, ending_literals(self.program, self.moves))

    @property
    def parts(self) -> int:
        """The most parts that an answer has."""
        return len(self._numbers)

    @cached_property
    def breadth(self) -> int:
        """A bound on the outcomes of one move."""
        answers = np.maximum(np.count_nonzero(self._numbers, axis=2), 1)
        return int(min(answers.prod(axis=0, dtype=np.float64).max(initial=1), 2**30))

    @property
    def is_silent(self) -> bool:
        return len(self._answers) == 1

    def answer(self, numbers: Indices) -> list[Term]:
        """The parts of an outcome's answer."""
        return [answer for number in numbers if (answer := self._answers[number]) is not None]

    def alternatives(self, move: Term, answer: Term) -> list[int]:
        """The literals of all the answers to the part of a move that this one answers."""
        parts = self._numbers[:, self.index[move]] if move in self.index else ()
        numbers = next((numbers for numbers in parts if answer in self.answer(numbers)), ())
        return [self._literals[number] for number in numbers if number != _SILENCE]

    def twins(self, kinds: Indices, moves: Indices) -> tuple[Indices, Indices]:
        """One move of each group whose answers are of the same kinds, and the group of each move."""
        shapes = np.sort(kinds[self._numbers[:, moves]], axis=2).transpose(1, 0, 2)
        if self._chances:  # the same answers may have other odds, so such a move is in a group of its own
            shapes[:, 0, 0] = np.where(np.isin(moves, list(self._chances)), -1 - moves, shapes[:, 0, 0])
        groups = numbered(shapes)
        return moves[np.unique(groups, return_index=True)[1]], groups

    def outcomes(self, columns: Bits, size: int, moves: Indices) -> NDArray[np.uint16] | None:
        """By (move, world), a number for the answer; None if a world allows several, or the numbers run out."""
        slots = self._numbers.shape[2]
        if slots**self.parts > _MOST_OUTCOMES:
            return None
        outcomes = np.zeros((len(moves), size), dtype=np.uint16)
        for table in self._numbers:
            true = columns[table[moves]]
            if popcount(true).sum() > popcount(np.bitwise_or.reduce(true, axis=1)).sum():
                return None
            outcomes *= slots
            for digit in range(slots.bit_length()):
                plane = np.bitwise_or.reduce(true[:, np.arange(slots) >> digit & 1 > 0], axis=1)
                outcomes += unpack(plane, size) * np.uint16(1 << digit)
        if self.parts == 1:
            return outcomes
        occurs = np.zeros(slots**self.parts, dtype=np.bool_)  # most combinations of parts do not
        occurs[outcomes] = True
        numbers: NDArray[np.uint16] = (occurs.cumsum() - 1).astype(np.uint16)
        return numbers.take(outcomes)

    def forecast(self, worlds: Worlds, columns: Bits, moves: Indices, part: int | None = None) -> Forecast:
        """`columns` are what `evaluate` gave for these worlds. With `part`, as if only that part were heard."""
        tables = self._numbers if part is None else self._numbers[part : part + 1]
        owners, answers, rows, chances = _part_rows(columns, tables[0][moves], worlds.everything())
        if self._chances:
            owners, answers, rows, chances = self._weighed(worlds, columns, moves, (owners, answers, rows, chances))
        for table in tables[1:]:
            more_owners, more_answers, more_rows, more_chances = _part_rows(columns, table[moves], worlds.everything())
            left, right = _pairs(owners, more_owners)
            both = rows[left] & more_rows[right]
            kept = both.any(axis=1)
            left, right, rows = left[kept], right[kept], both[kept]
            owners, chances = owners[left], chances[left] * more_chances[right]
            answers = np.hstack([answers[left], more_answers[right]])
        if len(tables) > 1:
            order = np.lexsort((*answers.T[::-1], owners))
            owners, answers, rows, chances = owners[order], answers[order], rows[order], chances[order]
        differs = (owners[1:] != owners[:-1]) | (answers[1:] != answers[:-1]).any(axis=1)
        first = np.flatnonzero(np.concatenate([[True], differs]))
        return Forecast(worlds, owners[first], answers[first], first, rows, chances)

    def _weighed(self, worlds: Worlds, columns: Bits, moves: Indices, even: Rows) -> Rows:
        """Each row split by the chance that `chance/3` gives its answer, in the worlds where it gives the move any."""
        split = []
        for owner, answer, row, chance in zip(*even, strict=True):
            own, total = np.zeros((2, worlds.size))
            for stated, weight, column in self._chances.get(moves[owner], ()):
                amounts = weight * unpack(columns[column], worlds.size)
                total += amounts
                own += amounts * (stated == self._answers[answer[0]])
            shares = np.where(total > 0, own / np.maximum(total, 1), chance) * unpack(row, worlds.size)
            split += [(owner, answer, pack(shares == share), share) for share in np.unique(shares[shares > 0])]
        owners, answers, rows, chances = map(np.array, zip(*split, strict=True))
        return owners, answers, rows, chances


def ending_literals(program: Program, moves: Sequence[Term]) -> list[int]:
    named = [(name, program.named(name)) for name in ("winning", "losing")]
    return [atoms.get(f"{name}({show(move)})", FALSE) for name, atoms in named for move in moves]


def numbered(rows: NDArray[np.integer]) -> Indices:
    """A number for each row, the same for equal rows. Hashing is faster here than numpy's sort."""
    numbers: dict[bytes, int] = {}
    return np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in rows], dtype=np.intp)


def descending(scores: Floats) -> Indices:
    """Scores that differ only by rounding count as equal, so that every machine gives the same order."""
    return np.argsort(-np.round(scores, 9), kind="stable")


def answer_atoms(program: Program, moves: Sequence[Term]) -> Iterator[AnswerAtom]:
    """Finding the move by its text is far faster than parsing every atom."""
    starts = {f"answer({show(move)},": index for index, move in enumerate(moves)}
    lengths = sorted(set(map(len, starts)))
    for name, literal in program.named("answer").items():
        for length in lengths:
            if (index := starts.get(name[:length])) is not None:
                match parse(f"answer({name[length:]}"):
                    case (_, answer):
                        yield index, None, answer, literal
                    case (_, part, answer):
                        yield index, part, answer, literal
                break


def _part_rows(columns: Bits, numbers: Indices, everything: Bits) -> Rows:
    """For one part of each move, taking all its true answers as equally likely."""
    true = columns[numbers]
    true[:, 0] = everything & ~np.bitwise_or.reduce(true, axis=1)
    exactly = _exactly(true)
    owners, slots = np.nonzero(true.any(axis=2))
    rows = true[owners, slots]
    answers = numbers[owners, slots, None]
    if len(exactly) == 1:
        return owners, answers, rows, np.ones(len(rows))
    split = rows[:, None] & np.stack(exactly, axis=1)[owners]
    origins, rivals = np.nonzero(split.any(axis=2))
    return owners[origins], answers[origins], split[origins, rivals], 1 / (rivals + 1)


def _exactly(true: Bits) -> list[Bits]:
    """For each move, the worlds with exactly one true answer, then with two, and so on."""
    at_least = [true[:, 0].copy()]
    for slot in range(1, true.shape[1]):
        column = true[:, slot]
        further = at_least[-1] & column
        for count in range(len(at_least) - 1, 0, -1):
            at_least[count] |= at_least[count - 1] & column
        at_least[0] |= column
        if further.any():
            at_least.append(further)
    return [some & ~more for some, more in pairwise(at_least)] + at_least[-1:]


def _pairs(left: Indices, right: Indices) -> tuple[Indices, Indices]:
    """Every pair of places at which two ascending arrays are equal."""
    starts = np.searchsorted(right, left)
    counts = np.searchsorted(right, left, side="right") - starts
    lefts = np.repeat(np.arange(len(left)), counts)
    return lefts, np.arange(len(lefts)) + np.repeat(starts - (np.cumsum(counts) - counts), counts)


def legal_moves(program: Program, worlds: Worlds, player: Term | None = None) -> dict[Term, float]:
    """The moves that can be made in all of these worlds, with their mean costs. One with no mover is any `player`'s."""
    movers = {} if player is None else _odds_of(program, MOVER, worlds)
    others = {move for (move, _), p in movers.items() if p > 0 and movers.get((move, player), 0) < SURE}
    moves = (move for (move,), p in _odds_of(program, MOVE, worlds).items() if p > SURE and move not in others)
    return priced(moves, _odds_of(program, COST, worlds))


def _odds_of(program: Program, predicate: Predicate, worlds: Worlds) -> dict[Function, float]:
    atoms = program.atoms(*predicate)
    uncertain = {arguments: literal for arguments, literal in atoms.items() if literal != TRUE}
    odds = worlds.odds(Evaluator(program, list(uncertain.values()))(worlds)) if uncertain else np.zeros(0)
    return dict.fromkeys(atoms, 1.0) | dict(zip(uncertain, odds.tolist(), strict=True))
