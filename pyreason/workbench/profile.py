"""A log to where its sheet's time goes: the rules that cost most to ground, and the way that its worlds are counted."""

import time
from dataclasses import dataclass
from typing import Any, NamedTuple

from pyreason.analysis.edits import Edit, rules_at
from pyreason.analysis.sheet import Sheet, sheet_of
from pyreason.engine.ground.grounding import RULE, fact_text
from pyreason.engine.ground.profiling import Cost, costs_by_line
from pyreason.engine.rules.tracing import originals
from pyreason.model.log import Log


class Expense(NamedTuple):
    rule: Edit
    cost: Cost

    def to_dict(self) -> dict[str, Any]:
        return self.rule.to_dict() | {"ground_rules": self.cost.rules, "seconds": self.cost.seconds}


@dataclass(frozen=True, eq=False)
class Profile:
    expenses: list[Expense]
    """The dearest first. A rule that never applies is left out."""
    grounding: float
    counting: float
    """In seconds, as is `grounding`."""
    sheet: Sheet | None

    def to_dict(self) -> dict[str, Any]:
        knowledge = self.sheet and self.sheet.knowledge
        return {
            "consistent": knowledge is not None,
            "ground_rules": sum(each.cost.rules for each in self.expenses),
            "seconds": {"grounding": self.grounding, "counting": self.counting},
            "rules": [each.to_dict() for each in self.expenses],
            "counting": knowledge
            and {
                "method": knowledge.method,
                "exact": knowledge.exact,
                "worlds": knowledge.worlds,
                "passed_over": [{"method": method, "reason": reason} for method, reason in knowledge.declined],
            },
        }


def profile(log: Log) -> Profile:
    start = time.perf_counter()
    _ = log.program
    grounded = time.perf_counter()
    if sheet := sheet_of(log):
        _ = sheet.cells
    counted = time.perf_counter()
    # Times under a hundredth of a second are mostly noise, so there the size decides.
    expenses = sorted(_expenses(log), key=lambda each: (-int(each.cost.seconds * 100), -each.cost.rules))
    return Profile(expenses, grounded - start, counted - grounded, sheet)


def _expenses(log: Log) -> list[Expense]:
    """What the reasoner adds for the entries counts towards the rule that it copies, or else as one."""
    game, rules = log.game, log.game.setup.rules
    text, cited = rules.text, {}
    for line, facts in log.facts_by_line().items():
        for fact in facts:
            if isinstance(fact, tuple) and fact[0] == RULE:
                cited[text.count("\n") + 1] = Edit(log.source, line, log.entry(line).text)
                text += f"{fact_text([fact])}\n"
    facts = [fact for fact in (*game.setup.facts, *log.facts()) if not (isinstance(fact, tuple) and fact[0] == RULE)]
    copied, totals = originals(rules), dict[Edit, Cost]()
    for line, cost in costs_by_line(text, fact_text(facts), rules.title).items():
        if (original := copied.get(line, line)) < game.cited.first_lines[-1]:
            (rule,) = rules_at(game.cited, frozenset([original]))
        else:
            rule = cited.get(line) or Edit("the reasoner's own rules", None, "")
        totals[rule] = cost.plus(totals.get(rule, Cost(0.0, 0)))
    return [Expense(rule, cost) for rule, cost in totals.items() if cost.rules or cost.seconds >= 0.01]
