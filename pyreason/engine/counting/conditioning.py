"""A log's knowledge, and literals of another grounding of that log, to each literal's state and odds.

Few worlds are tested as columns. Of many, a conjunction's odds come from the chain rule, with one count for each
distinct beginning; a gate too wide for any count is split on one of its inputs (Shannon expansion).
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache
from operator import neg
from typing import Any, NamedTuple

from pyreason.engine.circuit import NEVER, TRUE
from pyreason.engine.counting.counted import Counted
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Knowledge, Listed, counted_state, odds_in
from pyreason.engine.reasoning import reason
from pyreason.engine.solving.consequences import State, states
from pyreason.engine.solving.cores import Prover
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.worlds import popcount

_FEW_WORLDS = 20_000
_MOST_WORLDS = 2_000_000
_SAMPLE = 100_000
_BITS_AT_ONCE = 1 << 28


class Odds(NamedTuple):
    state: State
    p: float
    """0 or 1 only when proved."""


class Estimates(NamedTuple):
    odds: list[Odds]
    error: float
    """0 where the worlds were counted; otherwise three standard errors."""
    settled: bool
    """False where a literal hangs on choices that are no part of a world. Its odds are then that it can be true."""


def odds_of(literals: Sequence[int], program: Program, known: Knowledge) -> Estimates:
    """`program` has the same worlds as `known`. States are clingo's; a count settles what is too hard for it."""
    proved = states(program, literals) or {}
    prover = cache(lambda: Prover(program))
    found = {literal: Odds(state, odds_in(state, 0)) for literal, state in proved.items()}
    unproved = [literal for literal in dict.fromkeys(literals) if proved.get(literal, "open") == "open"]
    shares, error, settled = _shares(unproved, program, known) if unproved else ([], known.error, True)
    margin = 0.5 / _SAMPLE if error else 0  # what no draw had may still be as likely as half a draw
    for literal, share in zip(unproved, shares, strict=True):
        state = proved.get(literal) or counted_state(share, 1)
        is_doubtful = state != "open" and (error or not settled)
        if is_doubtful and prover().satisfiable([-literal if share else literal]):
            state = "open"
        found[literal] = Odds(state, odds_in(state, min(max(float(share), margin), 1 - margin)))
    return Estimates([found[literal] for literal in literals], error, settled)


def _shares(literals: Sequence[int], program: Program, known: Knowledge) -> tuple[Sequence[Any], float, bool]:
    """Like `Estimates`, but a share of 0 or 1 says only that the literal can be true in no world seen, or in all."""
    size = known.worlds or _SAMPLE
    error = known.error
    if known.worlds and size > _FEW_WORLDS and not isinstance(known, Listed):
        with suppress(OutOfBudgetError):
            if Evaluator(program, literals).direct:
                return _Conditioner(program).shares(literals), 0.0, True
            if not program.weights:
                return [Fraction(_worlds(program, [literal]), size) for literal in literals], 0.0, False
        if size > _MOST_WORLDS:
            size = _SAMPLE
            error = 1.5 / _SAMPLE**0.5
    worlds = known.columns(size)
    shares = []
    settled = True
    step = 1 + _BITS_AT_ONCE // size
    for start in range(0, len(literals), step):
        evaluator = Evaluator(program, literals[start : start + step])
        columns = evaluator(worlds)
        settled = settled and evaluator.settled_in(worlds)
        for count, p in zip(popcount(columns).tolist(), worlds.odds(columns).tolist(), strict=True):
            shares.append(odds_in(counted_state(count, worlds.size), p))
    return shares, error, settled


def _worlds(program: Program, given: Sequence[int]) -> int:
    knowledge = reason(program, given, exact=True)
    return (knowledge.worlds or 0) if knowledge else 0


class _Conditioner:
    """Shares are fractions, so that no rounding makes one 0 or 1."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._circuit = program.circuit
        self._of_world = {abs(self._circuit.source(literal)) for literal in program.world_atoms.values()} | {TRUE}
        self._known = lru_cache(maxsize=8)(self._knowledge)
        self._share = cache(self._conditional)

    def shares(self, literals: Sequence[int]) -> list[Fraction]:
        """Atoms of the world are assumed first: one makes the count smaller, where a gate makes it larger."""
        conjuncts = (set(self._conjuncts(literal)) for literal in literals)
        ordered = [tuple(sorted(own, key=lambda each: (abs(each) not in self._of_world, each))) for own in conjuncts]
        found = {each: self._chain_rule(each) for each in sorted(ordered)}  # those that begin alike share a count
        return [found[each] for each in ordered]

    def _conjuncts(self, literal: int) -> Iterator[int]:
        stack = [literal]
        while stack:
            literal = self._circuit.source(stack.pop())
            bound, inputs, weights = self._circuit.gates.get(abs(literal), NEVER)
            is_gate = abs(literal) not in self._of_world and abs(literal) not in self._circuit.variables
            if is_gate and weights is None and bound == (len(inputs) if literal > 0 else 1):
                stack += inputs if literal > 0 else map(neg, inputs)
            elif literal != TRUE:
                yield literal

    def _chain_rule(self, conjunction: tuple[int, ...]) -> Fraction:
        share = Fraction(1)
        for at, literal in enumerate(conjunction):
            share = share and share * self._share(conjunction[:at], literal)
        return share

    def _knowledge(self, given: tuple[int, ...]) -> Knowledge:
        """Count the worlds that have these literals; there must be some. An atom only narrows the last diagram."""
        if given and abs(given[-1]) in self._of_world and isinstance(before := self._known(given[:-1]), Counted):
            return before.given(given[-1])
        knowledge = reason(self._program, given, [*self._of_world, *map(neg, self._of_world)], exact=True)
        assert knowledge
        return knowledge

    def _conditional(self, given: tuple[int, ...], literal: int) -> Fraction:
        """The share of the worlds that fit `given` in which a literal holds."""
        known: Knowledge | None = self._known(given)
        try:
            if abs(literal) not in self._of_world:
                if not self._program.weights:  # denying an "or" leaves only small constraints
                    return 1 - Fraction(_worlds(self._program, [*given, -literal]), self._known(given).worlds)
                known = reason(self._program, given, [literal], exact=True)
        except OutOfBudgetError:
            inputs = sorted(self._circuit.below([literal]) & self._of_world)
            atom = min(inputs, key=lambda each: abs(self._share(given, each) - 0.5))
            if (share := self._share(given, atom)) in (0, 1):
                raise
            return share * self._share((*given, atom), literal) + (1 - share) * self._share((*given, -atom), literal)
        assert known
        return Fraction(known.tally([literal])[0].p)
