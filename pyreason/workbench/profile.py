"""A log to where its sheet's time goes: the rules that cost most to ground, and the way that its worlds are counted."""

import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from pyreason.analysis.argument.claims import CitedRule, rules_at
from pyreason.analysis.sheet import Sheet, sheet_of
from pyreason.engine.ground.grounder import MARK
from pyreason.engine.ground.grounding import RULE, fact_text, timed_aspif
from pyreason.engine.rules.files import statements_in
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.scan import bare, without_comments
from pyreason.engine.rules.statements import Statement, predicate_of
from pyreason.engine.rules.tracing import originals
from pyreason.limits import check_size
from pyreason.model.log import Log

_MOST_RULES = 3_000  # each is a step of grounding, and clingo looks at all the others in every step
_REASONERS = CitedRule("the reasoner's own rules", None, "")


class Expense(NamedTuple):
    rule: CitedRule
    rules: int
    """Ground ones, facts included."""
    seconds: float


@dataclass(frozen=True, eq=False)
class Profile:
    expenses: list[Expense]
    """The dearest first. A rule that never applies is left out."""
    grounding: float
    counting: float
    """In seconds, as is `grounding`."""
    sheet: Sheet | None

    @property
    def ground_rules(self) -> int:
        return sum(each.rules for each in self.expenses)

    def to_dict(self) -> dict[str, Any]:
        knowledge = self.sheet and self.sheet.knowledge
        return {
            "consistent": knowledge is not None,
            "ground_rules": self.ground_rules,
            "seconds": {"grounding": self.grounding, "counting": self.counting},
            "rules": [rule._asdict() | {"ground_rules": count, "seconds": time} for rule, count, time in self.expenses],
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
    """The whole is grounded first. Then a copy of each rule is grounded on top, alone, and is timed and measured."""
    rules = log.game.setup.rules
    copies = defaultdict[CitedRule, list[str]](list)
    for number, (rule, statement) in enumerate(_statements(log)):
        copies[rule].append(_with_new_head(statement, number))
    check_size(len(copies), _MOST_RULES, "rules that can be profiled")
    text = rules.text + fact_text([*log.game.setup.facts, *log.facts()])
    aspif, timings = timed_aspif(text, rules, list(map("\n".join, copies.values())))
    parts = aspif.rpartition("\n1 ")[0].split(f"\n{MARK}")[1:]  # without the fact that closes the numbering
    expenses = map(Expense, copies, (part.count("\n1 ") for part in parts), timings)
    return [each for each in expenses if each.rules or each.seconds >= 0.01]


def _statements(log: Log) -> Iterator[tuple[CitedRule, Statement]]:
    """Each statement with the rule that it is charged to. A copy made for the entries is charged to its original."""
    rules = log.game.setup.rules
    cited = log.game.cited
    statements = [each for each in outline_of(rules).statements if each.kind in ("rule", "choice", "constraint")]
    copied = originals(rules)
    lines = sorted({each.line for each in statements if each.line < cited.first_lines[-1]})
    by_line = dict(zip(lines, rules_at(cited, frozenset(lines)), strict=True))
    for each in statements:
        rule = by_line.get(copied.get(each.line, each.line), _REASONERS)
        is_data = len(lines) > _MOST_RULES and each.kind == "rule" and not each.body
        yield CitedRule(rule.file, None, "its facts") if is_data else rule, each
    for line, facts in log.facts_by_line().items():
        for each in statements_in(fact_text(fact for fact in facts if predicate_of(fact)[0] == RULE)):
            yield CitedRule(log.source, line, log.entry(line).text), each


def _with_new_head(statement: Statement, number: int) -> str:
    """A fact that is derived a second time would leave no trace."""
    text = bare(statement.text, " ")
    neck = without_comments(text).find(":-")  # or else the full stop
    return f"_entry_copy{number}({text[:neck]}){text[neck:]}" if statement.kind == "rule" else text
