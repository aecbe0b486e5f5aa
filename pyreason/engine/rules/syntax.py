"""What needs clingo's syntax tree. These functions run in the sandbox, and take and give plain values."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import Any

from clingo import SymbolType, ast
from clingo.ast import AST, ASTType

from pyreason.engine.rules.faults import clingo_errors
from pyreason.engine.rules.scan import without_comments
from pyreason.engine.rules.statements import Kind, Mention, Predicate, Span, Statement, predicate_of
from pyreason.engine.terms import parse

_KINDS: dict[ASTType, Kind] = {ASTType.Minimize: "preference", ASTType.Heuristic: "preference"}


def statements(text: str) -> list[Statement]:
    code = without_comments(text)  # all ASCII, so that clingo's columns count characters
    starts = list(accumulate((len(line) + 1 for line in f"\n{code}".split("\n")), initial=-2))
    return [_with_predicates(_statement(node, text, starts)) for node in _parse(code)]


def _with_predicates(statement: Statement) -> Statement:
    derives, reads = (frozenset(each.predicate for each in part) for part in (statement.heads, statement.body))
    return statement._replace(derives=frozenset() if statement.kind == "declaration" else derives, reads=reads)


def global_variables(rule: str) -> tuple[str, ...]:
    """The global variables of a rule's body, in the order of their first use."""
    variables = _find(ASTType.Variable, _parse(rule)[0].body, ASTType.ConditionalLiteral, ASTType.BodyAggregateElement)
    return tuple(dict.fromkeys(each.name for each in variables if each.name != "_"))


def weak_constraints(text: str, predicate: str) -> str:
    """A rule for `predicate(Priority, Weight, Terms)` in place of each weak constraint, `#minimize` and `#maximize`."""
    rules = []
    for node in _parse(text):
        if node.ast_type == ASTType.Minimize:
            terms = "".join(f"{term}," for term in node.terms)
            body = "; ".join(map(str, node.body))
            rules.append(f"{predicate}({node.priority}, {node.weight}, ({terms})) :- {body}.")
    return "\n".join(rules)


def _parse(text: str) -> list[AST]:
    nodes: list[AST] = []
    with clingo_errors() as logger:
        ast.parse_string(text, nodes.append, logger=logger)
    return [node for node in nodes if node.ast_type not in (ASTType.Program, ASTType.Comment)]


def _statement(node: AST, text: str, starts: Sequence[int]) -> Statement:
    """`starts` has the offset of column 0 on each line."""

    def span(part: AST) -> Span:
        begin, end = part.location
        return starts[begin.line] + begin.column, starts[end.line] + end.column

    def mentions(atoms: Iterable[AST]) -> tuple[Mention, ...]:
        return tuple(
            Mention((name, len(arguments)), *span(atom.symbol), tuple(map(_shape, arguments)))
            for atom in atoms
            for name, arguments in _alternatives(atom.symbol)
        )

    start, end = span(node)
    blank = Statement("rule", node.location.begin.line, start, text[start:end])
    kind = node.ast_type
    if fact := _fact(blank):
        return blank._replace(heads=(fact,))
    if kind == ASTType.Defined:
        declared = Mention((node.name if node.positive else f"-{node.name}", node.arity), start, end)
        return blank._replace(kind="declaration", heads=(declared,))
    if kind == ASTType.External:
        return blank._replace(
            kind="external", heads=mentions([node.atom]), body=mentions(_atoms(node.body)), fragile=True
        )
    if kind != ASTType.Rule:
        return blank._replace(kind=_KINDS.get(kind, "other"), body=mentions(_atoms([node])))
    elements = list(_find(ASTType.ConditionalLiteral, [node.head], ASTType.Literal))
    conditions = [literal for each in elements for literal in each.condition]
    derived, denied = _signed([each.literal for each in elements] or [node.head])
    needed, others = _signed(node.body)
    plain = mentions(needed)
    form = node.head.ast_type
    # A pool such as `p(1; 2, 3)` needs neither of its two predicates.
    needs = (one.predicate for one in plain if all(one[0] == other[0] or one.start != other.start for other in plain))
    return blank._replace(
        kind="choice" if form != ASTType.Literal else "rule" if derived else "constraint",
        heads=mentions(derived),
        body=plain + mentions(_atoms([*denied, *conditions, *others])),
        needs=frozenset(needs),
        fragile=form == ASTType.Disjunction and bool(conditions),
    )


def _fact(statement: Statement) -> Mention | None:
    """The atom of a plain fact. A puzzle may have thousands, and their trees are slow to walk from Python."""
    with suppress(ValueError):
        if statement.text[0].islower() and isinstance(atom := parse(text := statement.text[:-1]), tuple):
            shapes = (each if each[0][:1].islower() or not each[0] else None for each in map(predicate_of, atom[1:]))
            return Mention(predicate_of(atom), statement.start, statement.start + len(text), tuple(shapes))
    return None


def _signed(literals: Iterable[AST]) -> tuple[list[AST], list[AST]]:
    """The atoms of the literals that are positive atoms, and all the other literals."""
    plain = []
    others = []
    for literal in literals:
        if literal.ast_type == ASTType.Literal and not literal.sign and literal.atom.ast_type == ASTType.SymbolicAtom:
            plain.append(literal.atom)
        else:
            others.append(literal)
    return plain, others


def _atoms(nodes: Iterable[AST]) -> Iterator[AST]:
    return _find(ASTType.SymbolicAtom, nodes, ASTType.Comparison, ASTType.Guard)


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


def _find(wanted: ASTType, nodes: Iterable[AST], *skipping: ASTType) -> Iterator[AST]:
    """The outermost nodes of one type, in and below these."""
    for node in nodes:
        if (kind := node.ast_type) == wanted:
            yield node
        elif kind not in skipping:
            for key in node.child_keys:
                child: Any = getattr(node, key)
                yield from _find(wanted, [child] if isinstance(child, AST) else child or (), *skipping)
