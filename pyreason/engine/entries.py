"""What an entry of a log proves, as a small formula over the header's atoms, with no grounding of its own.

By the splitting set theorem (Lifschitz and Turner), the rules that read the entries can be grounded on top of the
header's program. That is done once, for an entry in which every fact that it might have is left open. The facts of a
real entry then reduce that circuit to a few literals and clauses, by partial evaluation.
"""

from collections import ChainMap, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, lru_cache, reduce
from itertools import repeat
from operator import or_
from typing import TypeAlias

from pyreason.engine.circuit import FALSE, NEVER, TRUE, Gate
from pyreason.engine.ground.grounding import ground_text
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.outline import Outline, text_of_statements
from pyreason.engine.rules.statements import Predicate, Statement
from pyreason.engine.terms import Function, Term, show

Formula: TypeAlias = "int | tuple[int, tuple[Formula, ...]]"
"""A literal of the header's program, or (bound, parts): true when at least `bound` of its parts are."""

ANY_LIST = "_entry_list"
"""Stands for a tuple, such as the cards of a move, whose members other facts spell out."""
_MOST_KEPT = 1 << 14


def rules_reading(outline: Outline, opened: Collection[Predicate]) -> list[Statement]:
    """The statements that name these predicates, or any that follow from them."""
    names = {name for name, _ in outline.following(opened)}
    return [
        each for each in outline.statements if any(name.lstrip("-") in names for name, _ in each.reads | each.derives)
    ]


class OpenEntry:
    """Right only if the statements never relate two entries, look at a step or into a tuple, choose, or sum.

    `shown` is a predicate of theirs whose first argument is the step, and whose facts `program` is to keep.
    """

    def __init__(
        self, header: Program, rules: Rules, statements: list[Statement], facts: Iterable[Term], shown: Predicate
    ) -> None:
        read = {name for each in statements for name, _ in each.reads}
        borrowed = tuple(pair for pair in header.literals.items() if pair[0].partition("(")[0] in read)
        constants = [each for source in rules.sources for each in source.statements if each.text.startswith("#const")]
        self._header = header
        self._shown = shown
        self._top = _top(text_of_statements(constants + statements, rules), rules, borrowed, tuple(facts), shown)
        self.is_respelt = FALSE in self._top.opened
        """Whether a `#const` has replaced a word of the open facts, which then cannot be found."""

    def formulas(self, facts: Iterable[Term]) -> list[Formula]:
        """What must hold for an entry, given as step 1. Raises KeyError for a fact that was not left open."""
        return self._top.reduced(tuple(facts))[0]

    def program(self, entries: Iterable[Iterable[Term]]) -> Program:
        """The header's, with all that these entries prove. Of their own atoms it names only the `shown` facts."""
        reduced = [self._top.reduced(tuple(facts)) for facts in entries]
        shown = {(step, *of): TRUE for step, (_, own) in enumerate(reduced, 1) for of in own}
        gates: dict[int, Gate] = {}

        def define(bound: int, parts: list[int]) -> int:
            gates[atom := self._header.last_atom + len(gates) + 1] = bound, tuple(parts), None
            return atom

        formulas = dict.fromkeys(each for own, _ in reduced for each in own)
        program = self._header.constrained(gates, [folded(each, define) for each in formulas])
        program.by_predicate = ChainMap(program.by_predicate, {self._shown: shown})
        return program


class _Top:
    """The open entry's circuit. A set of its facts is an integer, with a bit for each."""

    def __init__(
        self, text: str, rules: Rules, borrowed: Sequence[tuple[str, int]], facts: Sequence[Term], shown: Predicate
    ) -> None:
        self._bits = {fact: 1 << at for at, fact in enumerate(facts)}
        atoms = [f"{name}." if literal == TRUE else f"{{ {name} }}." for name, literal in borrowed]
        top = ground_text("\n".join([text, *atoms, *(f"{{ {show(fact)} }}." for fact in facts)]), rules, lasting=True)
        self._circuit = top.circuit
        self._borrowed = {top.literals[name]: literal for name, literal in borrowed} | {TRUE: TRUE}
        self.opened = {top.literal(fact): bit for fact, bit in self._bits.items()}
        self._rules: dict[int, list[tuple[int, int, Function | None]]] = defaultdict(list)
        """Each constraint, and each shown atom with its arguments, under the last of the facts that it needs."""
        shown_atoms = ((literal, of[1:]) for of, literal in top.atoms(*shown).items())
        for literal, of in (*zip(top.circuit.required, repeat(None)), *shown_atoms):
            self._rules[(needs := self._needs(literal)).bit_length()].append((needs, literal, of))
        self._node = cache(self._make_node)
        self.reduced = lru_cache(_MOST_KEPT)(self._reduced)

    def _reduced(self, entry: tuple[Term, ...]) -> tuple[list[Formula], list[Function]]:
        """An entry's formulas, and the other arguments of its shown facts."""
        bits = [self._bits.get(fact) or self._bits[_without_tuples(fact)] for fact in entry]
        facts = reduce(or_, bits, 0)
        formulas = list[Formula]()
        shown = []
        for bit in (0, *bits):
            for needs, literal, of in self._rules[bit.bit_length()]:
                if needs & facts == needs:
                    formula = (node := self._node(literal))[facts & node.reads]
                    if of is None and formula != TRUE:
                        formulas += _conjuncts(formula)
                    elif of is not None and formula == TRUE:
                        shown.append(of)
        return formulas, shown

    def _needs(self, literal: int) -> int:
        """Facts without any of which this literal is as it would be in an empty entry: those of a conjunction."""
        bound, inputs, _ = self._circuit.gates.get(abs(literal), NEVER)
        if bound != len(inputs):
            return 0
        return reduce(or_, [self.opened.get(each) or self._needs(each) for each in inputs if each > 0], 0)

    def _make_node(self, literal: int) -> "_Node":
        atom = abs(literal)
        sign = 1 if literal > 0 else -1
        if atom in self._borrowed:
            return _Node(0, {0: sign * self._borrowed[atom]})
        if bit := self.opened.get(atom):
            return _Node(bit, {0: sign * FALSE, bit: sign * TRUE})
        bound, literals, _ = self._circuit.gates.get(atom, NEVER)
        inputs = [self._node(sign * each) for each in literals]
        if bound == 1 == len(inputs):
            return inputs[0]
        reads = reduce(or_, [each.reads for each in inputs], 0)
        return _Node(reads, {}, self._needs(atom), bound if sign > 0 else len(inputs) - bound + 1, inputs)


_top = lru_cache(maxsize=64)(_Top)  # headers that differ only in the sizes of the hands share one


class _Node(dict[int, Formula]):
    """A literal's formula under each setting of the open facts that it reads, worked out when first asked for."""

    def __init__(
        self, reads: int, known: dict[int, Formula], needs: int = 0, bound: int = 0, inputs: Sequence["_Node"] = ()
    ) -> None:
        super().__init__(known)
        self.reads = reads
        self.needs = needs
        self._bound = bound
        self._inputs = inputs

    def __missing__(self, facts: int) -> Formula:
        bound = self._bound
        spare = len(self._inputs) - self._bound
        parts = []
        for each in self._inputs:
            if bound <= 0 or spare < 0:
                break
            part = each[facts & each.reads if facts & each.needs == each.needs else 0]
            if part == TRUE:
                bound -= 1
            elif part == FALSE:
                spare -= 1
            else:
                parts.append(part)
        if len(self) > _MOST_KEPT:
            self.clear()
        self[facts] = TRUE if bound <= 0 else FALSE if spare < 0 else (bound, tuple(parts)) if parts[1:] else parts[0]
        return self[facts]


def folded(formula: Formula, gate: Callable[[int, list[int]], int], leaf: Callable[[int], int] = int) -> int:
    """A formula's value, from its literals up, with `gate(bound, parts)` for each count."""
    if isinstance(formula, int):
        return leaf(formula)
    return gate(formula[0], [folded(part, gate, leaf) for part in formula[1]])


def _conjuncts(formula: Formula) -> Sequence[Formula]:
    return formula[1] if isinstance(formula, tuple) and formula[0] == len(formula[1]) else (formula,)


def _without_tuples(term: Term) -> Term:
    if not isinstance(term, tuple):
        return term
    return (term[0], *map(_without_tuples, term[1:])) if term[0] else ANY_LIST
