"""What needs clingo's syntax tree. These functions run in the sandbox, and take and give plain values."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import Any, Literal

from clingo import SymbolType, ast
from clingo.ast import AST, ASTType

from pyreason.engine.rules.faults import clingo_errors
from pyreason.engine.rules.statements import Joins, Mention, Path, Places, Predicate, Statement, Written
from pyreason.engine.terms import Function, Term, parse

_PREFERENCES = (ASTType.Minimize, ASTType.Heuristic)
_KINDS: dict[ASTType, Literal["constant", "declaration", "fragile"]] = {
    ASTType.Definition: "constant",
    ASTType.Defined: "declaration",
    ASTType.External: "fragile",
}
_LARGE_NUMBER = 10_000


def statements(text: str, first_line: int) -> list[Statement]:
    return [_statement(node) for node in _parse("\n" * (first_line - 1) + text)]


def written(text: str) -> list[Written]:
    """Every start of the program waits for this, so it looks no deeper than it must."""
    data = text.encode()
    starts = list(accumulate((len(line) + 1 for line in data.split(b"\n")), initial=-1))
    found = []
    for node in _parse(text):
        (_, first, start), (_, last, end) = node.location
        place = first, data[starts[first - 1] + start : starts[last - 1] + end].decode()
        if fact := _fact(place[1]):
            found.append(Written(*place, "rule", frozenset([fact[0]])))
        elif (kind := node.ast_type) == ASTType.Rule:
            elements = _elements(node.head)
            gives, denied = _names(literal for literal, _ in elements)
            needs, others = _names(node.body)
            conditions = _names(literal for _, condition in elements for literal in condition)
            reads, fragile = needs.union(denied, others, *conditions), node.head.ast_type == ASTType.Disjunction
            found.append(Written(*place, "fragile" if fragile and any(conditions) else "rule", gives, reads, needs))
        else:
            found.append(Written(*place, _KINDS.get(kind, "other")))
    return found


def joins(text: str) -> list[Joins] | None:
    """None if some rule chooses, or has an atom that is pooled or classically negated."""
    found = []
    for rule in (node for node in _parse(text) if node.ast_type == ASTType.Rule):
        if rule.head.ast_type != ASTType.Literal or any(
            atom.symbol.ast_type != ASTType.Function for atom in _atoms(rule)
        ):
            return None
        heads, denied = _signed([rule.head])
        needed, others = _signed(rule.body)
        found.append(Joins(next(map(_places, heads), None), [*map(_places, needed)], [*map(_places, denied + others)]))
    return found


def with_step(text: str, chosen: dict[int, str], renamed: dict[Predicate, str], step: str) -> list[str]:
    """Copies of the `chosen` statements, each with one more atom in its body, which binds the variable `step`.

    In them, each of the `renamed` predicates has its new name, and `step` as a first argument.
    """
    nodes, transformer = _parse(text), _Stepper(renamed, step)
    copies = []
    for index, atom in chosen.items():
        rule = transformer(nodes[index])
        copies.append(str(rule.update(body=[*_parse(f":- {atom}.")[0].body, *rule.body])))
    return copies


def growth(text: str, recursive: Collection[int]) -> list[tuple[int, bool]]:
    """(statement, whether it feeds itself) for those that could ground without end, or nearly so."""
    found = []
    for index, node in enumerate(_parse(text)):
        parts = list(_descendants(node))
        kinds = {part.ast_type for part in parts}
        if index in recursive and (ASTType.BinaryOperation in kinds or _nests(node.head)):
            guards = (part.comparison for part in parts if part.ast_type == ASTType.Guard)
            if all(guard in (ast.ComparisonOperator.Equal, ast.ComparisonOperator.NotEqual) for guard in guards):
                found.append((index, True))
        elif kinds & {ASTType.Interval} and any(map(_is_large, parts)):
            found.append((index, False))
    return found


def _parse(text: str) -> list[AST]:
    nodes: list[AST] = []
    with clingo_errors() as logger:
        ast.parse_string(text, nodes.append, logger=logger)
    return [node for node in nodes if node.ast_type not in (ASTType.Program, ASTType.Comment)]


def _statement(node: AST) -> Statement:
    begin, end = node.location
    place, kind = (begin.line, begin.column, (end.line, end.column)), node.ast_type
    if fact := _fact(str(node)):
        shapes = tuple(map(_ground_shape, fact[1:]))
        return Statement("rule", *place, (Mention((fact[0], len(shapes)), begin.line, begin.column, shapes),))
    if kind == ASTType.Defined:
        return Statement("declaration", *place, (Mention((node.name, node.arity), begin.line, begin.column),))
    if kind == ASTType.External:
        return Statement("external", *place, _mentions([node.atom]), _mentions(node.body))
    if kind != ASTType.Rule:
        return Statement("preference" if kind in _PREFERENCES else "other", *place, (), _mentions([node]))
    head = node.head
    if head.ast_type == ASTType.Literal:
        if head.sign == ast.Sign.NoSign and head.atom.ast_type == ASTType.SymbolicAtom:
            return Statement("rule", *place, _mentions([head]), _mentions(node.body))
        return Statement("constraint", *place, (), _mentions([head, *node.body]))
    elements = _elements(head)
    conditions = [literal for _, condition in elements for literal in condition]
    heads = _mentions([literal for literal, _ in elements])
    return Statement("choice", *place, heads, _mentions([*conditions, *node.body]))


def _fact(statement: str) -> Function | None:
    """A puzzle may have thousands of plain facts, and their trees are slow to walk from Python."""
    with suppress(ValueError):
        if statement[0].islower() and ":" not in statement and isinstance(atom := parse(statement[:-1]), tuple):
            return atom
    return None


def _ground_shape(term: Term) -> Predicate | None:
    name, *arguments = term if isinstance(term, tuple) else (str(term),)
    return (name, len(arguments)) if not name or name.lstrip("_")[:1].islower() else None


def _elements(head: AST) -> list[tuple[AST, Sequence[AST]]]:
    """Each literal of a head, with its condition."""
    kind = head.ast_type
    if kind in (ASTType.Literal, ASTType.TheoryAtom):
        return [(head, ())]
    elements = [each.condition for each in head.elements] if kind == ASTType.HeadAggregate else head.elements
    return [(each.literal, each.condition) for each in elements]


def _signed(literals: Iterable[AST]) -> tuple[list[AST], list[AST]]:
    """(The symbols of those that are positive atoms, those of the atoms in all the others)."""
    plain, others = list[AST](), list[AST]()
    for literal in literals:
        if literal.ast_type == ASTType.Literal and (atom := literal.atom).ast_type == ASTType.SymbolicAtom:
            (others if literal.sign else plain).append(atom.symbol)
        else:
            others += [atom.symbol for atom in _atoms(literal)]
    return plain, others


def _names(literals: Iterable[AST]) -> list[frozenset[str]]:
    return [frozenset(map(_name, symbols)) for symbols in _signed(literals)]


def _places(symbol: AST) -> Places:
    return Places(symbol.name, dict(_variables(symbol, ())))


def _variables(term: AST, path: Path) -> Iterator[tuple[Path, str]]:
    if term.ast_type == ASTType.Variable and term.name != "_":
        yield path, term.name
    elif term.ast_type == ASTType.Function:
        for at, argument in enumerate(term.arguments):
            yield from _variables(argument, (*path, term.name, at))


def _name(symbol: AST) -> str:
    """Without its classical negation."""
    kind = symbol.ast_type
    if kind == ASTType.Function:
        return str(symbol.name)
    return _name(symbol.arguments[0] if kind == ASTType.Pool else symbol.argument)


def _mentions(nodes: Collection[AST]) -> tuple[Mention, ...]:
    return tuple(mention for node in nodes for atom in _atoms(node) for mention in _named(atom.symbol))


def _atoms(node: AST) -> Iterator[AST]:
    kind = node.ast_type
    if kind == ASTType.SymbolicAtom:
        yield node
    elif kind == ASTType.Literal:
        yield from _atoms(node.atom)
    elif kind not in (ASTType.Comparison, ASTType.Guard, ASTType.Variable, ASTType.SymbolicTerm):
        for child in _children(node):
            yield from _atoms(child)


def _named(symbol: AST, sign: str = "") -> Iterator[Mention]:
    if symbol.ast_type == ASTType.Pool:
        for each in symbol.arguments:
            yield from _named(each, sign)
    elif symbol.ast_type == ASTType.UnaryOperation:
        yield from _named(symbol.argument, "-")
    else:
        begin, arguments = symbol.location.begin, tuple(map(_shape, symbol.arguments))
        yield Mention((sign + symbol.name, len(arguments)), begin.line, begin.column, arguments)


def _shape(term: AST) -> Predicate | None:
    kind = term.ast_type
    if kind == ASTType.Function:
        return term.name, len(term.arguments)
    if kind == ASTType.SymbolicTerm and term.symbol.type == SymbolType.Function:
        return term.symbol.name, len(term.symbol.arguments)
    return None


def _children(node: AST) -> Iterator[AST]:
    for key in node.child_keys:
        child: Any = getattr(node, key)
        if child is not None:
            yield from [child] if isinstance(child, AST) else child


def _descendants(node: AST) -> Iterator[AST]:
    yield node
    for child in _children(node):
        yield from _descendants(child)


def _nests(head: AST) -> bool:
    named = (mention for atom in _atoms(head) for mention in _named(atom.symbol))
    return any(shape and shape[1] for mention in named for shape in mention.arguments)


def _is_large(node: AST) -> bool:
    is_number = node.ast_type == ASTType.SymbolicTerm and node.symbol.type == SymbolType.Number
    return is_number and abs(node.symbol.number) >= _LARGE_NUMBER


class _Stepper(ast.Transformer):
    def __init__(self, renamed: dict[Predicate, str], step: str) -> None:
        self._renamed, self._step = renamed, step

    def visit_SymbolicAtom(self, atom: AST) -> AST:  # noqa: N802 (clingo's name for it)
        return atom.update(symbol=self._stepped(atom.symbol))

    def _stepped(self, symbol: AST, sign: str = "") -> AST:
        if symbol.ast_type == ASTType.Pool:
            return symbol.update(arguments=[self._stepped(each, sign) for each in symbol.arguments])
        if symbol.ast_type == ASTType.UnaryOperation:
            return symbol.update(argument=self._stepped(symbol.argument, "-"))
        if name := self._renamed.get((sign + symbol.name, len(symbol.arguments))):
            return symbol.update(name=name, arguments=[ast.Variable(symbol.location, self._step), *symbol.arguments])
        return symbol
