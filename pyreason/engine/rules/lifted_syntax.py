"""Rules about asked moves go in, and out come the same rules about whichever one move is asked. Runs in the sandbox.

An argument that can only hold the asked move says nothing once there is just one, so it becomes a constant. The rules
that use it are then grounded once, instead of once for each move.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress

import clingo
from clingo import ast
from clingo.ast import AST, ASTType

from pyreason.engine.rules.statements import Predicate
from pyreason.engine.rules.syntax import _find, _parse, _signed

THE_MOVE = "_the_move"
_ASKED = ("asked", 1)

Place = tuple[Predicate, int]
"""An argument of a predicate, by its number."""


class _OtherMoveError(Exception):
    """A rule asks about a move that need not be the asked one."""


def lifted(text: str, asking: Collection[Predicate]) -> tuple[str, set[Place]] | None:
    """(The new rules, the places that hold `THE_MOVE`). `text` has the plain rules that derive `asking`."""
    rules = [rule for node in _parse(text) for rule in node.unpool()]
    if any(atom.symbol.ast_type != ASTType.Function for atom in _find(ASTType.SymbolicAtom, rules)):
        return None
    places = {(predicate, at) for predicate in asking for at in range(predicate[1])}
    while doubtful := places.intersection(place for rule in rules for place in _unbound_places(rule, places)):
        places -= doubtful
    with suppress(_OtherMoveError):
        return "\n".join(str(_rewritten(rule, places)) for rule in rules), places
    return None


def _arguments(symbol: AST) -> Iterator[tuple[Place, AST]]:
    predicate = symbol.name, len(symbol.arguments)
    return (((predicate, at), term) for at, term in enumerate(symbol.arguments))


def _moves_in(rule: AST, places: set[Place]) -> dict[str, AST]:
    """The terms that its body binds to the asked move."""
    return {
        str(term): term
        for symbol in _signed(rule.body)[0]
        for place, term in _arguments(symbol)
        if place in places and not [*_find(ASTType.Interval, [term])]
    }


def _unbound_places(rule: AST, places: set[Place]) -> Iterator[Place]:
    moves = _moves_in(rule, places)
    return (place for place, term in _arguments(rule.head.atom.symbol) if str(term) not in moves)


def _rewritten(rule: AST, places: set[Place]) -> AST:
    moves, location = _moves_in(rule, places), rule.location
    rule = _Lifter(places, moves)(rule)
    names = {node.name for node in _find(ASTType.Variable, [rule])} - {"_"}
    # A term stays tied to the move if the rule looks inside it, or uses it in some other way.
    tied = [term for term in moves.values() if term.ast_type != ASTType.Variable or term.name in names]
    ties = (ast.SymbolicAtom(ast.Function(location, _ASKED[0], [term], False)) for term in tied)
    return rule.update(body=[*(ast.Literal(location, ast.Sign.NoSign, atom) for atom in ties), *rule.body])


class _Lifter(ast.Transformer):
    def __init__(self, places: set[Place], moves: Collection[str]) -> None:
        self._places, self._moves = places, {*moves, "_"}

    def visit_SymbolicAtom(self, atom: AST) -> AST:  # noqa: N802
        symbol, arguments = atom.symbol, list(atom.symbol.arguments)
        for place, term in _arguments(symbol):
            if place in self._places:
                if str(term) not in self._moves:
                    raise _OtherMoveError
                arguments[place[1]] = ast.SymbolicTerm(term.location, clingo.Function(THE_MOVE))
        name = THE_MOVE if (symbol.name, len(arguments)) == _ASKED else symbol.name
        return atom.update(symbol=symbol.update(name=name, arguments=arguments))
