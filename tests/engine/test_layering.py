"""A program that is grounded in layers has the whole one's worlds, however the position was reached."""

import random
from collections import Counter

import pytest

import pyreason
from benchmarks.clue_games import random_game
from pyreason.analysis.sheet import Sheet, sheet_of
from pyreason.engine.ground import layering
from pyreason.engine.ground.grounding import fact_text
from pyreason.engine.knowledge import list_worlds
from pyreason.engine.reasoning import reason
from pyreason.engine.rules.files import Rules, Source
from pyreason.engine.setup import Setup
from tests.engine.differential.oracle import Oracle


@pytest.fixture
def alone(monkeypatch):
    """Counts the entries that were grounded alone (True), and those that could not be."""
    verdicts, decide = Counter(), layering.are_independent

    def counting(*arguments):
        verdicts[verdict := decide(*arguments)] += 1
        return verdict

    monkeypatch.setattr(layering, "are_independent", counting)
    return verdicts


@pytest.mark.parametrize(("game", "players"), [("clue", 4), ("kripke-clue", 3), ("ultimate-detective", 3)])
def test_a_sheet_does_not_depend_on_how_it_was_reached(game, players, alone):
    played = random_game(players, game, players, 12, slips=0.5, state_hands=game != "clue")
    position, sheets = pyreason.loads(played.text(0)), []
    for entry in played.entries:
        position = position.add(entry)
        sheets.append(position.sheet().to_dict())
    assert alone[True] >= 6
    for count in (3, 8, 12):
        layering._recent.clear()
        fresh = pyreason.loads(played.text(count))
        assert fresh.sheet().to_dict() == sheets[count - 1]
        assert sheet_of(fresh._log).cells == Sheet(fresh._log, fresh._log.knowledge).cells


def test_a_house_rule_that_relates_two_entries_is_heeded(kripke, alone):
    rule = ":- logged(S, check(P, _), has), logged(T, check(Q, _), has), S < T, holds(P, pipe), holds(Q, wrench)."
    first = pyreason.load(kripke, program=rule).add("Bob has Plum")
    first.sheet()
    second = first.add("Cat has Dagger")
    assert second.sheet().to_dict()["worlds"] == second._log.knowledge.worlds == 48 - 8
    assert alone == {False: 1}


def random_rules(chance):
    """About `said(Step, Item)` and `asked(Step, f(Item))`. Some relate two steps, and some only seem to."""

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


def test_an_entry_is_grounded_alone_only_where_that_changes_nothing(alone):
    for seed in range(90):
        chance = random.Random(seed)
        text = random_rules(chance)
        setup, facts = Setup(Rules((Source("rules.lp", text, shipped=False),)), ()), []
        for step in (1, 2, 3):
            entry = [("said", step, chance.choice("xyz")), ("asked", step, ("f", chance.choice("xyz")))]
            program = layering.layered(setup, facts, entry)
            facts += entry
        worlds, expected = list_worlds(program), Oracle(text + fact_text(facts)).worlds
        assert {frozenset(worlds.atoms_of(each)) for each in range(worlds.size)} == expected, text
        assert getattr(reason(program), "worlds", 0) == len(expected), text
    assert min(alone[True], alone[False]) > 30
