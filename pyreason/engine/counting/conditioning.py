"""A log's knowledge, and literals of another grounding of that log, to each literal's state and odds.

Few worlds are tested as columns. Of many, a conjunction's odds come from the chain rule, with one count for each
distinct beginning; a gate too wide for any count is split on one of its inputs (Shannon expansion).
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from operator import neg
from typing import NamedTuple

from pyreason.engine.circuit import NEVER, TRUE
from pyreason.engine.counting.counted import Counted
from pyreason.engine.evaluation import Evaluator
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Knowledge, Listed, odds_in
from pyreason.engine.reasoning import reason
from pyreason.engine.solving.consequences import State, states
from pyreason.engine.solving.cores import Prover
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.worlds import Worlds, popcount

_FEW_WORLDS, _MOST_WORLDS = 20_000, 2_000_000
_SAMPLE = 100_000
_CONFLICTS = 2_000
_BITS_AT_ONCE = 1 << 28


class Odds(NamedTuple):
    state: State
    p: float
    """0 or 1 only when proved."""


class Findings(NamedTuple):
    odds: list[Odds]
    error: float
    """0 where the worlds were counted; otherwise three standard errors."""
    settled: bool
    """False where a literal hangs on choices that are no part of a world. Its odds are then that it can be true."""


_YES, _NO = Odds("yes", 1.0), Odds("no", 0.0)


def odds_of(literals: Sequence[int], program: Program, known: Knowledge) -> Findings:
    """`program` has the same worlds as `known`. States are clingo's; a count settles what is too hard for it."""
    proved = states(program, literals, conflicts=_CONFLICTS) or {}
    unproved = [literal for literal in dict.fromkeys(literals) if proved.get(literal, "open") == "open"]
    counted, error, settled = _counted(unproved, program, known) if unproved else ([], 0.0, True)
    found, prover = dict(zip(unproved, counted, strict=True)), cache(lambda: Prover(program))

    def final(literal: int) -> Odds:
        if literal not in found:
            return _YES if proved[literal] == "yes" else _NO
        state, p = found[literal]
        if state == "open" or (literal not in proved and settled and not error):
            return found[literal]
        is_open = literal in proved or prover().satisfiable([-literal if state == "yes" else literal])
        return _open(abs(p - bool(error) / (2 * _SAMPLE))) if is_open else found[literal]

    return Findings(list(map(final, literals)), error or known.error, settled)


def _counted(literals: Sequence[int], program: Program, known: Knowledge) -> Findings:
    """A state here tells only whether the literal can be true in all the worlds that were seen, or in none."""
    if known.worlds is None:
        return _on_columns(literals, program, known.columns(_SAMPLE), known.error)
    if known.worlds > _FEW_WORLDS and not isinstance(known, Listed):
        with suppress(OutOfBudgetError):
            if Evaluator(program, literals).direct:
                return Findings(_Conditioner(program).odds(literals), 0.0, True)
            if not program.weights:
                left = (reason(program, [literal], exact=True) for literal in literals)
                counts = [each.worlds or 0 if each else 0 for each in left]
                return Findings([_share(count, known.worlds, count / known.worlds) for count in counts], 0.0, False)
        if known.worlds > _MOST_WORLDS:
            return _on_columns(literals, program, known.columns(_SAMPLE), 1.5 / _SAMPLE**0.5)
    return _on_columns(literals, program, known.columns(known.worlds), 0.0)


def _open(p: float) -> Odds:
    return Odds("open", odds_in("open", p))


def _share(count: int, worlds: int, p: float) -> Odds:
    return _NO if not count else _YES if count == worlds else _open(p)


def _on_columns(literals: Sequence[int], program: Program, worlds: Worlds, error: float) -> Findings:
    found, settled, step = [], True, max(1, _BITS_AT_ONCE // worlds.size)
    for start in range(0, len(literals), step):
        evaluator = Evaluator(program, literals[start : start + step])
        columns = evaluator(worlds)
        settled = settled and evaluator.settled_in(worlds)
        pairs = zip(popcount(columns).tolist(), worlds.odds(columns).tolist(), strict=True)
        found += [_share(count, worlds.size, p) for count, p in pairs]
    return Findings(found, error, settled)


class _Conditioner:
    def __init__(self, program: Program) -> None:
        self._program, self._circuit = program, program.circuit
        self._of_world = {abs(self._circuit.source(literal)) for literal in program.world_atoms.values()} | {TRUE}
        self._known = lru_cache(maxsize=8)(self._knowledge)

    def _knowledge(self, given: tuple[int, ...]) -> Knowledge:
        """Count the worlds that have these literals; there must be some. An atom only narrows the last diagram."""
        if given and abs(given[-1]) in self._of_world and isinstance(before := self._known(given[:-1]), Counted):
            return before.given(given[-1])
        knowledge = reason(self._program, given, [*self._of_world, *map(neg, self._of_world)], exact=True)
        assert knowledge
        return knowledge

    def odds(self, literals: Sequence[int]) -> list[Odds]:
        conjunctions = [tuple(sorted(set(self._conjuncts(literal)), key=self._order)) for literal in literals]
        found = self._chained((), set(conjunctions))
        return [found[conjunction] for conjunction in conjunctions]

    def _conjuncts(self, literal: int) -> Iterable[int]:
        stack = [literal]
        while stack:
            literal = self._circuit.source(stack.pop())
            bound, inputs, weights = self._circuit.gates.get(abs(literal), NEVER)
            is_gate = abs(literal) not in self._of_world and abs(literal) not in self._circuit.variables
            if is_gate and weights is None and bound == (len(inputs) if literal > 0 else 1):
                stack += inputs if literal > 0 else [-each for each in inputs]
            elif literal != TRUE:
                yield literal

    def _order(self, literal: int) -> tuple[bool, int]:
        """Atoms of the world first: assuming one makes the count smaller, where a gate makes it larger."""
        return abs(literal) not in self._of_world, abs(literal)

    def _chained(self, given: tuple[int, ...], conjunctions: set[tuple[int, ...]]) -> dict[tuple[int, ...], Odds]:
        rests = defaultdict(set)
        for conjunction in filter(None, conjunctions):
            rests[conjunction[0]].add(conjunction[1:])
        found: dict[tuple[int, ...], Odds] = {(): _YES}
        for first, odds in self._each(given, sorted(rests)).items():
            if odds == _NO:
                found |= {(first, *rest): _NO for rest in rests[first]}
                continue
            for rest, then in self._chained((*given, first), rests[first]).items():
                found[first, *rest] = then if odds == _YES or then == _NO else _open(odds.p * then.p)
        return found

    def _each(self, given: tuple[int, ...], literals: Sequence[int]) -> dict[int, Odds]:
        """The odds of each literal by itself, among the worlds that fit `given`. There must be some."""
        if not literals:
            return {}
        atoms = [literal for literal in literals if abs(literal) in self._of_world]
        knowledge = self._known(given)
        found = {atom: Odds(*tally[:2]) for atom, tally in zip(atoms, knowledge.tally(atoms), strict=True)}
        return {
            literal: found.get(literal) or self._gate(given, literal, knowledge.worlds or 0) for literal in literals
        }

    def _gate(self, given: tuple[int, ...], gate: int, worlds: int) -> Odds:
        """Denying an "or" leaves only small constraints, so without weights the worlds that lack it are counted."""
        try:
            if self._program.weights:
                knowledge = reason(self._program, given, [gate], exact=True)
                assert knowledge
                return Odds(*knowledge.tally([gate])[0][:2])
            lacking = reason(self._program, [*given, -gate], exact=True)
        except OutOfBudgetError:
            return self._split(given, gate)
        count = worlds - (lacking.worlds or 0 if lacking else 0)
        return _share(count, worlds, count / worlds)

    def _split(self, given: tuple[int, ...], gate: int) -> Odds:
        inputs = self._each(given, sorted(self._circuit.below([gate]) & self._of_world))
        atom = min(inputs, key=lambda each: abs(inputs[each].p - 0.5))
        if inputs[atom].state != "open":
            raise OutOfBudgetError
        true, false = (self._each((*given, side), [gate])[gate] for side in (atom, -atom))
        p = inputs[atom].p
        return true if true == false and true.state != "open" else _open(p * true.p + (1 - p) * false.p)
