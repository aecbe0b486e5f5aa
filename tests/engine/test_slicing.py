"""Leaving out dead rules must change nothing."""

import pytest
from clingo import ast

from pyreason.engine.grounding import fact_text, ground_here
from pyreason.engine.program import Program
from pyreason.engine.rules import shipped_rules
from pyreason.engine.slicing import _statements, live_rules, predicates_of
from pyreason.games.reading import read_log
from pyreason.games.registry import GAMES
from tests.support import EXAMPLES


def parsed(text):
    rules = []
    ast.parse_string(text, rules.append)
    return [rule for rule in rules if rule.ast_type == ast.ASTType.Rule]


def positive_body(rule):
    literals = (each for each in rule.body if each.ast_type == ast.ASTType.Literal and each.sign == ast.Sign.NoSign)
    atoms = (literal.atom for literal in literals if literal.atom.ast_type == ast.ASTType.SymbolicAtom)
    return {str(atom).lstrip("(").partition("(")[0] for atom in atoms}


@pytest.mark.parametrize("game", GAMES)
def test_patterns_read_the_shipped_rules_as_clingo_does(game):
    text = shipped_rules(GAMES[game].rule_file).text
    statements = [statement for statement in _statements(text) if not statement.text.lstrip().startswith("#")]
    rules = parsed(text)
    assert len(rules) > 10
    assert [str(rule) for statement in statements for rule in parsed(statement.text)] == list(map(str, rules))
    for statement, rule in zip(statements, rules, strict=True):
        assert statement.needs <= positive_body(rule), statement.text


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.log")), ids=lambda path: path.stem)
def test_the_same_atoms_are_grounded(path):
    log = read_log(path.read_text("utf-8"), folder=EXAMPLES)
    facts = [*log.game.setup.facts, *log.facts()]
    texts = (log.game.rules.text, live_rules(log.game.rules.text, predicates_of(facts)))
    whole, sliced = (Program(ground_here(text + fact_text(facts))) for text in texts)
    assert whole.literals.keys() == sliced.literals.keys()
    assert len(whole.circuit.required) == len(sliced.circuit.required)
    assert len(whole.circuit.variables) == len(sliced.circuit.variables)


def test_only_plain_positive_literals_kill_a_rule():
    text = 'a :- b. c :- not b. d :- b : e. f :- #count { X : b(X) } = 0. g("x. y") :- c, X = 1..2. h :- a.'
    assert [rule.head.atom.symbol.name for rule in parsed(live_rules(text, frozenset()))] == ["c", "d", "f", "g"]
