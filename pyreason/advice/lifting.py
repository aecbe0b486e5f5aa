"""A catalogue of thousands of moves, from one small grounding in which the move is an input as the world is.

Rules usually spell a move out as facts, such as `puts(Guess, Place, Digit)`, and then judge those facts against the
world. Only the spelling is grounded for every move. The judging is grounded once with the facts left open, and its
circuit is run on every pair of a move and a world.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from pyreason.advice.catalogue import AnswerAtom, Catalogue, atoms_about, ending_literals
from pyreason.engine.circuit import TRUE, Circuit, Gate
from pyreason.engine.evaluation import Evaluator, Plan, UndeterminedError
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.files import made_rules
from pyreason.engine.rules.outline import outline_of, sliced, without_rules_for
from pyreason.engine.rules.statements import Predicate, Statement
from pyreason.engine.rules.vocabulary import ANSWER, ASKED, CHANCE, GOALS, PART, SECRET, WORLD
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Term
from pyreason.engine.worlds import Bits, Truth, Worlds, at_least
from pyreason.play.listing import truth_of

FEWEST_MOVES = 1_000
_MOST_GATES = 1_500
_WORDS_AT_ONCE = 1 << 12
_ANY_MOVE = "_any_move"
_RESULTS = {ANSWER, PART, CHANCE, *GOALS}
_FIRST_VARIABLE = re.compile(r"[^(]*\(\s*([A-Z]\w*)\s*[,)][^;]*")


def lifted(setup: Setup, moves: Sequence[Term], history: Sequence[Term]) -> Catalogue | None:
    """None if the rules do not have that form, or if the circuit would be too large to gain by it."""
    outline = outline_of(setup.rules)
    of_moves = outline.following([ASKED, *_RESULTS])
    spelling = of_moves - outline.following(outline.chosen)
    judging = [each for each in outline.statements if (each.reads | each.derives) & of_moves - spelling]
    if of_moves & {*WORLD, SECRET} or not all(_judges_any_move(each, of_moves) for each in judging):
        return None
    if any(map(outline.is_recursive, judging)):  # without the facts of a move, a recursion might never end
        return None
    spelt = Setup(sliced(setup.rules, spelling), setup.facts).ground([*history, *(("asked", move) for move in moves)])
    facts: dict[str, int] = defaultdict(int)
    for name in sorted({name for name, _ in spelling & _RESULTS.union(*(each.reads for each in judging))}):
        for move, rest, literal in atoms_about(spelt, name, moves):
            if literal != TRUE:
                return None
            facts[f"{name}({_ANY_MOVE}{rest}"] |= 1 << move
    if not facts:
        return None
    choices = [f"{{ {fact} }}." for fact in facts]
    # A rule that joins many open facts could ground to millions, so a few are tried first.
    for step in (len(facts) // 10 + 1, len(facts) // 30 + 1, 1):
        rules = without_rules_for(setup.rules, spelling).plus(made_rules("the facts of any move", choices[::step]))
        program = Setup(rules, setup.facts).ground(history)
        if len(program.circuit.gates) > _MOST_GATES:
            return None
    with suppress(UndeterminedError):
        return _LiftedCatalogue(program, moves, {program.literals[fact]: true for fact, true in facts.items()})
    return None


def _judges_any_move(statement: Statement, of_moves: set[Predicate]) -> bool:
    """Whether it is a plain rule in which one variable begins every atom about a move, and has no other use."""
    mentions = (each for each in (*statement.heads, *statement.body) if each.predicate in of_moves)
    atoms = [statement.text[each.start - statement.start : each.end - statement.start] for each in mentions]
    variable, *others = {found and found[1] for found in map(_FIRST_VARIABLE.fullmatch, atoms)}
    uses = re.findall(r"\w+", statement.text).count(variable)
    return statement.kind == "rule" and not others and uses == len(atoms)


class _LiftedCatalogue(Catalogue):
    """Each number of the one open move stands for a run of numbers, one for each of `moves`."""

    def __init__(self, program: Program, moves: Sequence[Term], facts: Mapping[int, int]) -> None:
        """`facts` has, for the literal of each open fact, the column of the moves of which it is true."""
        program.circuit = _simplified(program.circuit, facts, (1 << len(moves)) - 1)
        super().__init__(program, [_ANY_MOVE])
        self.moves = list(moves)
        self.index = {move: index for index, move in enumerate(moves)}
        self.numbers = self.numbers * len(moves) + np.arange(len(moves))[:, None] * (self.numbers > 0)
        self.meanings = self.meanings.repeat(len(moves))
        self.weights = self.weights.repeat(len(moves))
        truths = {literal: truth_of(column, len(moves)) for literal, column in facts.items()}
        self.evaluate = _PairEvaluator(program, self.literals, truths)
        self.endings = _PairEvaluator(program, ending_literals(program, [_ANY_MOVE]), truths)

    def _atoms(self) -> Iterator[AnswerAtom]:
        circuit = self.program.circuit
        return (atom for atom in super()._atoms() if atom[-1] in circuit.gates or atom[-1] in circuit.variables)


def _simplified(circuit: Circuit, facts: Mapping[int, int], all_moves: int) -> Circuit:
    """Merge equal gates, and drop those that no move can make true, such as five digits in common for a guess of four.

    As a grounder does, it takes every negation and every atom of the world to be possible.
    """
    simpler = replace(circuit, gates={})
    possible = dict(facts)
    firsts: dict[Gate, int] = {}
    for atom in filter(circuit.gates.__contains__, circuit.inputs_first(circuit.gates)):
        bound, inputs, weights = circuit.gates[atom]
        columns = [possible.get(each, all_moves) for each in inputs]
        possible[atom] = at_least(bound, weights or [1] * len(inputs), all_moves, columns)
        if possible[atom]:
            gate = bound, tuple(map(simpler.source, inputs)), weights
            first = firsts.setdefault(gate, atom)
            simpler.gates[atom] = gate if first == atom else (1, (first,), None)
    return simpler


class _PairEvaluator(Evaluator):
    """Gives, for each literal, a column for each move. Raises UndeterminedError unless the world settles them."""

    def __init__(self, program: Program, literals: Sequence[int], facts: Mapping[int, Truth]) -> None:
        super().__init__(program, [])
        self._plan = Plan(program.circuit, [*program.world_atoms.values(), *facts], literals)
        self._facts = np.array([*facts.values()], dtype=np.uint64)

    def __call__(self, worlds: Worlds) -> Bits:
        _, atoms = self._prepared(worlds)
        everything = worlds.everything()
        words = len(everything)
        found = []
        for facts in np.array_split(self._facts, self._facts.shape[1] * words // _WORDS_AT_ONCE + 1, axis=1):
            moves = facts.shape[1]
            given = np.vstack([np.tile(atoms, moves), np.kron(facts, everything)])
            found.append(self._plan(given, np.tile(everything, moves)))
        return np.hstack(found).reshape(-1, words)
