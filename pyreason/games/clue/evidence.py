"""What an answer proves, as a small formula over the cells. It is read off the ground rules, once for all logs."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, reduce
from operator import or_
from typing import TypeAlias

from pyreason.engine.circuit import FALSE, NEVER, TRUE
from pyreason.engine.ground.program import Program
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Function, Term

Formula: TypeAlias = "int | tuple[int, tuple[Formula, ...]]"
"""A literal of the header's program, or (bound, parts): true when at least `bound` of its parts are."""

ANY_LIST = "_list"
"""Stands for the cards of a move, in a grounding that leaves them open."""


class AnswerFormulas:
    """Of one header, under rules that see a move's cards only through `names/2`, and answer by the deal alone."""

    def __init__(self, setup: Setup, header: Program, cards: Iterable[Term]) -> None:
        self._header, self._numbers = header, {card: number for number, card in enumerate(cards)}
        self._last = max(map(int, re.findall(r"\d+", header.rules)))
        self._open = cache(lambda move: _OpenMove(setup, header, move, self._numbers))
        self.of = lru_cache(maxsize=1 << 15)(self._of)

    def _of(self, move: Function, heard: Term) -> Formula:
        """What holds in the deals in which this move gets an answer that is this, or that others hear as this."""
        grounded, named = self._open((*move[:-1], ANY_LIST)), sum(1 << self._numbers[card] for card in move[-1][1:])
        parts = heard[1:] if isinstance(heard, tuple) and not heard[0] else (heard,)
        ways = [[grounded.given(literal, named) for literal in grounded.sounding[part]] for part in parts]
        return _at_least(len(ways), [_at_least(1, each) for each in ways])

    def program(self, formulas: Iterable[Formula]) -> Program:
        """The header's, in which all these are required."""
        rules: list[str] = []

        def define(bound: int, parts: Sequence[int]) -> int:
            rules.append(
                f"1 0 1 {self._last + len(rules) + 1} 1 {bound} {len(parts)} {' 1 '.join(map(str, parts))} 1\n"
            )
            return self._last + len(rules)

        required = [f"1 0 0 0 1 {-folded(formula, define)}\n" for formula in formulas]
        return Program("".join(["asp 1 0 0\n", *rules, *required, "0\n"]), self._header)


def folded(formula: Formula, gate: Callable[[int, list[int]], int], leaf: Callable[[int], int] = int) -> int:
    """Worked out from its literals up, with `gate(bound, parts)` for each count."""
    if isinstance(formula, int):
        return leaf(formula)
    return gate(formula[0], [folded(part, gate, leaf) for part in formula[1]])


class _OpenMove:
    """One grounding of a move, in which it is left open which cards it names."""

    def __init__(self, setup: Setup, header: Program, move: Term, numbers: dict[Term, int]) -> None:
        program = setup.ground([("asked", move)], {at: [("names", ANY_LIST, card)] for card, at in numbers.items()})
        self._gates, self._named = program.circuit.gates, {guard: at for at, guard in program.guards.items()}
        self._in_header = {TRUE: TRUE} | {own: header.world_atoms[name] for name, own in program.world_atoms.items()}
        self.sounding: dict[Term, list[int]] = defaultdict(list)
        """The literals of the answers that are this, or are heard so."""
        for predicate in (("answer", 2), ("answer", 3), ("heard", 3)):
            for of, literal in program.atoms(*predicate).items():
                self.sounding[of[-1]] += [literal] * (predicate[0] == "answer" or of[-1] != of[-2])
        self._kept, self._cards_under = cache(self._filled_in), cache(self._find_cards_under)

    def given(self, literal: int, named: int) -> Formula:
        """The literal's definition, with the cards filled in. Most hang on one card, and so have just two forms."""
        cards = self._cards_under(abs(literal))
        return (self._filled_in if cards & (cards - 1) else self._kept)(literal, named & cards)

    def _filled_in(self, literal: int, named: int) -> Formula:
        atom = abs(literal)
        if atom in self._named:
            formula: Formula = TRUE if named else FALSE
        elif atom in self._in_header:
            formula = self._in_header[atom]
        else:
            bound, inputs, weights = self._gates.get(atom, NEVER)
            parts = []
            for each, weight in zip(inputs, weights or [1] * len(inputs), strict=True):
                parts += [self.given(each, named)] * weight
            formula = _at_least(bound, parts)
        return formula if literal > 0 else _negated(formula)

    def _find_cards_under(self, atom: int) -> int:
        if atom in self._named:
            return 1 << self._named[atom]
        inputs = () if atom in self._in_header else self._gates.get(atom, NEVER)[1]
        return reduce(or_, (self._cards_under(abs(each)) for each in inputs), 0)


def _at_least(bound: int, parts: list[Formula]) -> Formula:
    bound -= parts.count(TRUE)
    rest = [part for part in parts if part != TRUE and part != FALSE]
    if not 0 < bound <= len(rest):
        return TRUE if bound <= 0 else FALSE
    return rest[0] if len(rest) == 1 else (bound, tuple(rest))


def _negated(formula: Formula) -> Formula:
    if isinstance(formula, int):
        return -formula
    bound, parts = formula
    return (len(parts) - bound + 1, tuple(map(_negated, parts)))
