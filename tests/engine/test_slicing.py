"""Leaving out dead rules must change nothing."""

import random

import pytest
from clingo import Control, ast

from benchmarks.measure import program_of
from pyreason.engine.ground.grounding import fact_text
from pyreason.engine.rules.files import Rules, Source, statements_in
from pyreason.engine.rules.outline import live_statements, text_of_statements
from pyreason.engine.rules.statements import predicate_of
from pyreason.games.reading import read_log
from tests.support import EXAMPLES


def parsed(text):
    rules = []
    ast.parse_string(text, rules.append)
    return [rule for rule in rules if rule.ast_type == ast.ASTType.Rule]


def live_rules(rules, facts):
    return text_of_statements(live_statements(rules, frozenset(map(predicate_of, facts))), rules)


def live(text):
    return live_rules(Rules((Source("rules.lp", text, shipped=False),)), ())


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.log")), ids=lambda path: path.stem)
def test_the_same_atoms_are_grounded(path):
    log = read_log(path.read_text("utf-8"), folder=EXAMPLES)
    facts = [*log.game.setup.facts, *log.facts()]
    texts = (log.game.rules.text, live_rules(log.game.rules, facts))
    whole, sliced = (program_of(text + fact_text(facts)) for text in texts)
    assert whole.literals.keys() == sliced.literals.keys()
    assert len(whole.circuit.required) == len(sliced.circuit.required)
    assert len(whole.circuit.variables) == len(sliced.circuit.variables)


def test_only_plain_positive_literals_kill_a_rule():
    text = 'a :- b. c :- not b. d :- b : e. f :- #count { X : b(X) } = 0. g("x. y") :- c, X = 1..2. h :- a.'
    assert [rule.head.atom.symbol.name for rule in parsed(live(text))] == ["c", "d", "f", "g"]


HEADS = (
    "",
    "a",
    "b(1; 2)",
    "-c",
    "a'",
    "{ a; d : b(_) }",
    "c | d",
    "#count { 1 : d }",
    'e(":-. %")',
    "not a",
    "n { c }",
)
LITERALS = (
    *(
        "a",
        "b(_)",
        "c",
        "-c",
        "d",
        "a'",
        "n",
        'e(":-. %")',
        "not a",
        "not not d",
        "b((1; 2))",
        "b(1; 1, 2)",
        "1 = 1..2",
        "#true",
    ),
    *("a : c, d; 1 < 2", "n { a; c }", "n{a}", "{ a; c; d } n", "#sum { 1 : a, c, d; 2 : b(1) } < 2", "1 = |1; n; 2|"),
    *("%* a, c. %* nested. *% d, *% not d", "% a, c.\n not c", "n = (n; a; 1)", "|n| = |-1|"),
)
OTHERS = ("#external d. [true]", "#external a : c. [free]", "#defined a/0.", ":~ a, c. [1@1]", "#edge (1, 1) : d.")


def test_random_statements_are_split_as_clingo_splits_them_and_keep_their_answer_sets():
    sliced_away = 0
    for seed in range(150):
        draw = random.Random(seed)
        bodies = (draw.choice(",;").join(draw.sample(LITERALS, draw.randint(1, 3))) for _ in range(6))
        written = ["#const n = 1.", *(f"{draw.choice(HEADS)} :- {body}." for body in bodies), draw.choice(OTHERS)]
        text = draw.choice(["", " ", "\n% a.\n"]).join(written)
        assert [each.text for each in statements_in(text)] == [each.strip() for each in written]
        sliced = live(text)
        assert answer_sets(sliced) == answer_sets(text), text
        sliced_away += len(parsed(text)) - len(parsed(sliced))
    assert sliced_away > 75


def answer_sets(text):
    control = Control(["0", "--warn=none", "--opt-mode=ignore"])
    control.add(text)
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        return {frozenset(model.symbols(atoms=True)) for model in models}
