"""A program that is grounded in layers has the whole one's worlds."""

import random

import pytest

import pyreason
from benchmarks.clue_games import random_game
from pyreason.analysis.sheet import Sheet, sheet_of
from pyreason.engine.ground.grounding import fact_text
from pyreason.engine.knowledge import list_worlds
from pyreason.engine.reasoning import reason
from pyreason.engine.rules.files import Rules, Source
from pyreason.engine.setup import Setup, layered
from pyreason.games.reading import read_log
from tests.engine.differential.oracle import Oracle


@pytest.mark.parametrize(("game", "players"), [("clue", 4), ("kripke-clue", 3), ("ultimate-detective", 3)])
def test_a_sheet_is_that_of_the_whole_program(game, players):
    played = random_game(players, game, players, 12, slips=0.5, state_hands=game != "clue")
    for count in (0, 3, 12):
        log = read_log(played.text(count))
        assert log.program.bottom
        layers, whole = sheet_of(log).cells, Sheet(log, reason(log.game.setup.ground(log.facts()))).cells
        assert {cell: mark.worlds for cell, mark in layers.items()} == {
            cell: mark.worlds for cell, mark in whole.items()
        }


def test_a_house_rule_that_relates_two_entries_is_heeded(kripke):
    rule = ":- logged(S, check(P, _), has), logged(T, check(Q, _), has), S < T, holds(P, pipe), holds(Q, wrench)."
    position = pyreason.load(kripke, program=rule).add("Bob has Plum").add("Cat has Dagger")
    assert position.sheet().to_dict()["worlds"] == 48 - 8


def random_rules(chance):
    """About `said(Step, Item)` and `asked(Step, f(Item))`."""

    def atom(names):
        step, item = chance.choice("SSSSSST"), chance.choice("IIIJ")
        name = chance.choice(names)
        return {"asked": f"asked({step},f({item}))", "q": f"q({item})", "r": f"r({step})"}.get(
            name, f"{name}({step},{item})"
        )

    def rule(head):
        body = [atom(["said", "asked", "p", "q", "r"]) for _ in range(chance.randint(0, 1))]
        tests = [f"not {atom('pqr')}", f"{atom('pq')} : item(J)", f"2 {{ {atom(['p', 'said'])} }}", "S > 1", "1 = 1"]
        body += [chance.choice(["holds(a,I)", "not holds(a,I)"]), chance.choice(tests)]
        return f"{head} :- said(S,I); {'; '.join(body)}; item(J); step(T)."

    heads = ["p(S,I)", "p(S,J)", "q(I)", "r(S)", "r(S + 1)"]
    rules = [*map(rule, chance.sample(heads, 2)), rule("")]
    return "\n".join(["item(x;y;z). step(1..3). { holds(a,I) } :- item(I).", *rules])


def test_random_rules_have_the_same_worlds_in_layers():
    for seed in range(40):
        chance = random.Random(seed)
        text = random_rules(chance)
        setup, facts = Setup(Rules((Source("rules.lp", text, shipped=False),)), ()), []
        for step in (1, 2, 3):
            facts += [("said", step, chance.choice("xyz")), ("asked", step, ("f", chance.choice("xyz")))]
        program = layered(setup, facts)
        assert program.bottom
        worlds, expected = list_worlds(program), Oracle(text + fact_text(facts)).worlds
        assert {frozenset(worlds.atoms_of(each)) for each in range(worlds.size)} == expected, text
        assert getattr(reason(program), "worlds", 0) == len(expected), text
