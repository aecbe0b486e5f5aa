"""The answers to many moves from one small circuit, in which the move is an input as the world is.

The rules are grounded with the choice of a move left open. What depends on the move alone is worked out for all moves
at once, and the few gates that depend on both are then run on every pair of a move and a world.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from pyreason.engine.circuit import NEVER, Circuit
from pyreason.engine.evaluation import Evaluator, Plan, UndeterminedError
from pyreason.engine.ground import sandbox
from pyreason.engine.ground.program import Program
from pyreason.engine.rules import syntax
from pyreason.engine.rules.files import Rules, made_rules
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.statements import Predicate
from pyreason.engine.rules.syntax import THE_MOVE
from pyreason.engine.rules.vocabulary import ASKED, SECRET, WORLD
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Term, parse, show
from pyreason.engine.worlds import Bits, Worlds, pack, unpack

_CANDIDATE = "_candidate"
_OPEN_CHOICE = f"#defined {_CANDIDATE}/1. {{ asked(Move) }} :- {_CANDIDATE}(Move). {THE_MOVE}({THE_MOVE})."
_TRIAL_MOVES, _MOST_GROWTH = 6, 2
_MOST_GATES = 6_000
_WORDS_AT_ONCE = 1 << 12
_BY_MOVE, _BY_WORLD = 1, 2


def lifted_program(
    setup: Setup, facts: Sequence[Term], moves: Sequence[Term], wanted: frozenset[Predicate]
) -> Program | None:
    """A program whose `wanted` predicates are about `THE_MOVE`, or None if the rules cannot be rewritten so."""
    if (rules := _lifted_rules(setup.rules, wanted)) is None:
        return None

    def ground(some: Sequence[Term]) -> Program:
        return Setup(rules, setup.facts).ground([*facts, *((_CANDIDATE, move) for move in some)])

    # What were facts about a move are now open, and a rule that joins many of them could ground to millions.
    few = moves[:: len(moves) // _TRIAL_MOVES + 1]
    plain = setup.ground([*facts, *(("asked", move) for move in few)])
    return ground(moves) if len(ground(few).rules) <= _MOST_GROWTH * len(plain.rules) + 100_000 else None


@lru_cache(maxsize=8)
def _lifted_rules(rules: Rules, wanted: frozenset[Predicate]) -> Rules | None:
    outline = outline_of(rules)
    asking = outline.following([ASKED])
    stated = (each for each in outline.statements if each.kind != "declaration")
    changed = [each for each in stated if (each.reads | each.derives) & asking]
    # A recursion that facts about the move would have ended might ground for ever without them.
    if any(each.kind != "rule" or outline.is_recursive(each) for each in changed):
        return None
    if asking & {*WORLD, SECRET} or ASKED in outline.defined:
        return None
    spans = [each.span for each in changed]
    others = [each.span for each in outline.statements if each.span not in spans]
    text = "\n".join(source.text for source in rules.without(others).sources)
    found = sandbox.run(f"reading {rules.title}", syntax.lifted, text, asking)
    if found is None or any((predicate, 0) not in found[1] for predicate in wanted & outline.defined):
        return None
    return rules.without(spans).plus(made_rules("the rules for any move", [found[0], _OPEN_CHOICE]))


class OpenMove:
    """The circuit below some literals, cut where it ceases to depend on the move alone.

    Raises UndeterminedError unless the gates past that cut are few enough to run on every pair of a move and a world.
    """

    def __init__(self, program: Program, moves: Sequence[Term], literals: Sequence[int]) -> None:
        circuit, named = program.circuit, program.named("asked")
        asked = [named[f"asked({show(move)})"] for move in moves]
        kinds = _dependence(circuit, literals, set(asked))
        paired = [atom for atom, kind in kinds.items() if kind != _BY_MOVE]
        inputs = {abs(each) for atom in paired for each in circuit.gates.get(atom, NEVER)[1]} | set(map(abs, literals))
        self.features = sorted(atom for atom in inputs if kinds[atom] == _BY_MOVE)
        if sum(kinds[atom] > 0 for atom in paired) > _MOST_GATES or len(self.features) >= len(moves):
            raise UndeterminedError
        each_alone = np.array([pack(np.arange(len(moves)) == at) for at in range(len(moves))])
        values = Plan(circuit, asked, self.features).run(each_alone, np.bitwise_or.reduce(each_alone))
        self.truth = unpack(values, len(moves))
        """By (feature, move)."""
        self.impossible = self._impossible(circuit, paired)
        gates = {atom: gate for atom, gate in circuit.gates.items() if atom not in self.impossible}
        self.program, self.circuit = program, replace(circuit, gates=gates)

    def _impossible(self, circuit: Circuit, atoms: Sequence[int]) -> set[int]:
        """The atoms that are false for every move and world. The grounder cannot see that only one move is asked."""
        anyhow = np.ones(self.truth.shape[1], dtype=np.bool_)
        possible = {
            sign * atom: row ^ (sign < 0)
            for atom, row in zip(self.features, self.truth, strict=True)
            for sign in (1, -1)
        }
        for atom in atoms:
            bound, inputs, weights = circuit.gates.get(atom, NEVER)
            most, least = np.zeros((2, len(anyhow)), dtype=np.int64)
            for literal, weight in zip(inputs, weights or (1,) * len(inputs), strict=True):
                most += weight * possible[literal]
                least += weight * ~possible[-literal]
            possible[atom], possible[-atom] = (
                (anyhow, anyhow) if atom in circuit.variables else (most >= bound, least < bound)
            )
        return {atom for atom in atoms if not possible[atom].any()}


class PairEvaluator(Evaluator):
    """Gives a column for each of `literals` and each move, literal by literal, after those of the `plain` ones."""

    def __init__(self, move: OpenMove, literals: Sequence[int], plain: Sequence[int] = ()) -> None:
        super().__init__(move.program, plain)
        circuit, below = move.circuit, move.circuit.below(literals)
        atoms = {name: each for name, each in move.program.world_atoms.items() if abs(circuit.source(each)) in below}
        self._inputs, self._moves, self._outputs = list(map(parse, atoms)), move.truth.shape[1], len(literals)
        self._features = move.truth * ~np.uint64(0)
        self._plan = Plan(circuit, [*atoms.values(), *move.features], literals)

    def __call__(self, worlds: Worlds) -> Bits:
        everything = worlds.everything()
        words, step = len(everything), max(1, _WORDS_AT_ONCE // len(everything))
        atoms = np.array([worlds.column(atom) for atom in self._inputs], dtype=np.uint64).reshape(-1, words)
        result = np.empty((self._outputs, self._moves, words), dtype=np.uint64)
        for start in range(0, self._moves, step):
            features = self._features[:, start : start + step]
            count = features.shape[1]
            given = np.vstack([np.tile(atoms, count), features.repeat(words, axis=1)])
            found = self._plan.run(given, np.tile(everything, count))
            result[:, start : start + step] = found.reshape(self._outputs, count, words)
        return np.vstack([super().__call__(worlds), result.reshape(-1, words)])


def _dependence(circuit: Circuit, literals: Sequence[int], asked: Collection[int]) -> dict[int, int]:
    """For each atom below the literals, whether it depends on the move, on the world, on both or on neither.

    An atom comes after its inputs.
    """
    kinds: dict[int, int] = {}
    for atom in circuit.inputs_first(literals):
        kinds[atom] = _BY_MOVE if atom in asked else _BY_WORLD if atom in circuit.variables else 0
        for each in circuit.gates.get(atom, NEVER)[1]:
            kinds[atom] |= kinds[abs(each)]
    return kinds
