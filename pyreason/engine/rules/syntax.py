"""What needs clingo's syntax tree. These functions run in the sandbox, and take and give plain values."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import Any

from clingo import SymbolType, ast
from clingo.ast import AST, ASTType

from pyreason.engine.rules.faults import clingo_errors
from pyreason.engine.rules.statements import Kind, Mention, Predicate, Statement, predicate_of
from pyreason.engine.terms import Function, Term, parse

_KINDS: dict[ASTType, Kind] = {ASTType.Minimize: "preference", ASTType.Heuristic: "preference"}


def statements(text: str) -> list[Statement]:
    data = text.encode()
    starts = list(accumulate((len(line) + 1 for line in data.split(b"\n")), initial=-1))
    found = []
    for node in _parse(text):
        (_, line, column), (_, last, end) = node.location
        typed = data[starts[line - 1] + column : starts[last - 1] + end].decode()
        found.append(_filled(Statement("rule", line, column, (last, end), typed), node))
    return found


def global_variables(rule: str) -> tuple[str, ...]:
    """The global variables of a rule's body, in the order of their first use."""
    local = ASTType.ConditionalLiteral, ASTType.BodyAggregateElement
    variables = _find(ASTType.Variable, _parse(rule)[0].body, skipping=local)
    return tuple(dict.fromkeys(each.name for each in variables if each.name != "_"))


def weak_constraints(text: str, predicate: str) -> str:
    """A rule for `predicate(Priority, Weight, Terms)` in place of each weak constraint, `#minimize` and `#maximize`."""
    rules = []
    for node in _parse(text):
        if node.ast_type == ASTType.Minimize:
            terms, body = "".join(f"{term}," for term in node.terms), "; ".join(map(str, node.body))
            rules.append(f"{predicate}({node.priority}, {node.weight}, ({terms})) :- {body}.")
    return "\n".join(rules)


def _parse(text: str) -> list[AST]:
    nodes: list[AST] = []
    with clingo_errors() as logger:
        ast.parse_string(text, nodes.append, logger=logger)
    return [node for node in nodes if node.ast_type not in (ASTType.Program, ASTType.Comment)]


def _filled(blank: Statement, node: AST) -> Statement:
    """The statement with its kind and its atoms filled in from the syntax tree."""
    place = blank.line, blank.column, blank.end[1] - 1
    if fact := _fact(blank.text):
        return blank._replace(heads=(Mention(predicate_of(fact), *place, tuple(map(_ground_shape, fact[1:]))),))
    if (kind := node.ast_type) == ASTType.Defined:
        return blank._replace(
            kind="declaration", heads=(Mention(("-" * (not node.positive) + node.name, node.arity), *place),)
        )
    if kind == ASTType.External:
        heads, body = _mentions([node.atom.symbol]), _mentions(_symbols(node.body))
        return blank._replace(kind="external", heads=heads, body=body, fragile=True)
    if kind != ASTType.Rule:
        return blank._replace(kind=_KINDS.get(kind, "other"), body=_mentions(_symbols([node])))
    head, conditions = node.head, list[AST]()
    if (form := head.ast_type) == ASTType.Literal:
        literals = [head]
    else:
        elements = [each.condition for each in head.elements] if form == ASTType.HeadAggregate else head.elements
        literals = [each.literal for each in elements]
        conditions = [literal for each in elements for literal in each.condition]
    (derived, denied), (needed, others) = _signed(literals), _signed(node.body)
    plain = _mentions(needed)
    return blank._replace(
        kind="choice" if form != ASTType.Literal else "rule" if derived else "constraint",
        heads=_mentions(derived),
        body=plain + _mentions([*denied, *_symbols(conditions), *others]),
        needs=_needs(plain),
        fragile=form == ASTType.Disjunction and bool(conditions),
    )


def _needs(mentions: Sequence[Mention]) -> frozenset[Predicate]:
    """The predicates without which a rule cannot fire. A pool such as `p(1; 2, 3)` needs neither of its two."""
    return frozenset(
        one.predicate for one in mentions if all(one[0] == other[0] or one[1:3] != other[1:3] for other in mentions)
    )


def _fact(statement: str) -> Function | None:
    """A puzzle may have thousands of plain facts, and their trees are slow to walk from Python."""
    with suppress(ValueError):
        if statement[0].islower() and ":" not in statement and isinstance(atom := parse(statement[:-1]), tuple):
            return atom
    return None


def _ground_shape(term: Term) -> Predicate | None:
    name, arity = predicate_of(term)
    return (name, arity) if not name or name.lstrip("_")[:1].islower() else None


def _signed(literals: Iterable[AST]) -> tuple[list[AST], list[AST]]:
    """The symbols of the literals that are positive atoms, and the symbols of the atoms in all other literals."""
    plain, others = list[AST](), list[AST]()
    for literal in literals:
        if literal.ast_type == ASTType.Literal and (atom := literal.atom).ast_type == ASTType.SymbolicAtom:
            (others if literal.sign else plain).append(atom.symbol)
        else:
            others += _symbols([literal])
    return plain, others


def _symbols(nodes: Iterable[AST]) -> list[AST]:
    """The symbols of all the atoms in these nodes."""
    return [atom.symbol for atom in _find(ASTType.SymbolicAtom, nodes, skipping=(ASTType.Comparison, ASTType.Guard))]


def _mentions(symbols: Iterable[AST]) -> tuple[Mention, ...]:
    found = []
    for symbol in symbols:
        begin, end = symbol.location
        for name, arguments in _alternatives(symbol):
            shapes = tuple(map(_shape, arguments))
            found.append(Mention((name, len(shapes)), begin.line, begin.column, end.column, shapes))
    return tuple(found)


def _alternatives(symbol: AST, sign: str = "") -> list[tuple[str, Sequence[AST]]]:
    """The name and the arguments of an atom, or of each atom of a pool."""
    if (kind := symbol.ast_type) == ASTType.Pool:
        return [found for each in symbol.arguments for found in _alternatives(each, sign)]
    if kind == ASTType.UnaryOperation:
        return _alternatives(symbol.argument, "-")
    return [(sign + symbol.name, symbol.arguments)]


def _shape(term: AST) -> Predicate | None:
    if (kind := term.ast_type) == ASTType.Function:
        return term.name, len(term.arguments)
    if kind == ASTType.SymbolicTerm and (symbol := term.symbol).type == SymbolType.Function:
        return symbol.name, len(symbol.arguments)
    return None


def _find(wanted: ASTType, nodes: Iterable[AST], skipping: Sequence[ASTType] = ()) -> Iterator[AST]:
    """The outermost nodes of one type, in and below these."""
    for node in nodes:
        if (kind := node.ast_type) == wanted:
            yield node
        elif kind not in skipping:
            for key in node.child_keys:
                child: Any = getattr(node, key)
                yield from _find(wanted, [child] if isinstance(child, AST) else child or (), skipping)
