"""A log to where its sheet's time goes: the rules that cost most to ground, and the way that its worlds are counted."""

import re
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from pyreason.analysis.edits import Edit, rules_at
from pyreason.analysis.sheet import Sheet, sheet_of
from pyreason.engine.ground import sandbox
from pyreason.engine.ground.grounder import MARK, ground_each
from pyreason.engine.ground.grounding import RULE, fact_text
from pyreason.engine.rules.files import statements_in
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.scan import bare, refuse_directives, without_comments
from pyreason.engine.rules.statements import Statement, predicate_of
from pyreason.engine.rules.tracing import originals
from pyreason.model.log import Log

_REASONERS = Edit("the reasoner's own rules", None, "")


class Expense(NamedTuple):
    rule: Edit
    rules: int
    """Ground ones, facts included."""
    seconds: float

    def to_dict(self) -> dict[str, Any]:
        return self.rule.to_dict() | {"ground_rules": self.rules, "seconds": self.seconds}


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
            "ground_rules": sum(each.rules for each in self.expenses),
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
    expenses = sorted(_expenses(log), key=lambda each: (-int(each.seconds * 100), -each.rules))
    return Profile(expenses, grounded - start, counted - grounded, sheet)


def _expenses(log: Log) -> list[Expense]:
    """The whole is grounded first. Then a copy of each rule is grounded on top, alone, and is timed and measured.

    What the reasoner adds for the entries counts towards the rule that it copies, or else as one rule.
    """
    game, rules, copied = log.game, log.game.setup.rules, originals(log.game.setup.rules)
    copies: list[tuple[Edit, str]] = []
    for statement in (each for each in outline_of(rules).statements if each.kind in ("rule", "choice", "constraint")):
        line = copied.get(statement.line, statement.line)
        cited = rules_at(game.cited, frozenset([line]))[0] if line < game.cited.first_lines[-1] else _REASONERS
        copies.append((cited, _with_new_head(statement, len(copies))))
    for line, facts in log.facts_by_line().items():
        for statement in statements_in(fact_text(fact for fact in facts if predicate_of(fact)[0] == RULE)):
            copies.append((Edit(log.source, line, log.entry(line).text), _with_new_head(statement, len(copies))))
    refuse_directives(text := rules.text + fact_text([*game.setup.facts, *log.facts()]), rules.title)
    with sandbox.worker() as worker:
        texts = [copy for _, copy in copies]
        timings = worker.run(f"profiling {rules.title}", ground_each, text, texts, worker.scratch.path)
        parts = re.split(f"^{MARK}$", worker.scratch.take(), flags=re.MULTILINE)[1:]
    counts, seconds = Counter[Edit](), defaultdict[Edit, float](float)
    for (rule, _), taken, part in zip(copies, timings, parts, strict=True):
        counts[rule] += part.count("\n1 ")
        seconds[rule] += taken
    return [Expense(rule, count, seconds[rule]) for rule, count in counts.items() if count or seconds[rule] >= 0.01]


def _with_new_head(statement: Statement, number: int) -> str:
    """A fact that is derived a second time would leave no trace."""
    text = bare(statement.text, " ")
    neck = without_comments(text).find(":-")  # or else the full stop
    return f"_entry_copy{number}({text[:neck]}){text[neck:]}" if statement.kind == "rule" else text
