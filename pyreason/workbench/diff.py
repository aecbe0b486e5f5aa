"""An edit of the rules, and what it changes on a log's sheet."""

from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any, NamedTuple

from pyreason.analysis.conflict import Conflict, conflict_of
from pyreason.analysis.sheet import Mark, Sheet, sheet_of
from pyreason.engine.rules.faults import RuleError
from pyreason.engine.rules.files import Rules, typed_rules
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.scan import bare
from pyreason.engine.rules.statements import Span
from pyreason.engine.terms import parse
from pyreason.logs.lines import Line
from pyreason.model.log import Log
from pyreason.workbench.witness import Witness, world_outside

_ROUNDING = 1e-9


class Change(NamedTuple):
    """A side is None where its rules have no such cell."""

    place: str
    item: str
    before: Mark | None
    after: Mark | None

    @property
    def of_state(self) -> bool:
        return not (self.before and self.after and self.before.state == self.after.state)

    @property
    def shift(self) -> float:
        return (self.after.p if self.after else 0) - (self.before.p if self.before else 0)

    def to_dict(self) -> dict[str, Any]:
        sides = {"before": self.before, "after": self.after}
        marks = {side: mark and {"state": mark.state, "p": mark.p} for side, mark in sides.items()}
        return {"place": self.place, "item": self.item, **marks}


class Example(NamedTuple):
    """A world that only one side has."""

    items: dict[str, list[str]] | None
    """By place, in the game's words; None if no such world was found."""
    details: list[str]
    certain: bool

    def to_dict(self) -> dict[str, Any] | None:
        if self.items is None:
            return None
        cells = [{"place": place, "item": item} for place, items in self.items.items() for item in items]
        return {"cells": cells, "details": self.details}


@dataclass(frozen=True, eq=False)
class Difference:
    before: Sheet | Conflict
    after: Sheet | Conflict
    removed: Example
    added: Example

    @cached_property
    def changes(self) -> list[Change]:
        """Changes of state first, in the sheet's order; then of odds alone, largest first. Sampling noise is none."""
        if not (isinstance(self.before, Sheet) and isinstance(self.after, Sheet)):
            return []
        noise = self.before.knowledge.error + self.after.knowledge.error + _ROUNDING
        old, new = self.before.cells, self.after.cells
        pairs = [Change(mark.place, mark.item, old.get(cell), new.get(cell)) for cell, mark in (old | new).items()]
        changes = [change for change in pairs if change.of_state or abs(change.shift) > noise]
        return sorted(changes, key=lambda change: -2 if change.of_state else -round(abs(change.shift), 9))

    def to_dict(self) -> dict[str, Any]:
        return {
            "before": _summary(self.before),
            "after": _summary(self.after),
            "changes": [change.to_dict() for change in self.changes],
            "removed": self.removed.to_dict(),
            "added": self.added.to_dict(),
            "certain": self.removed.certain and self.added.certain,
        }


def edited(log: Log, add: str = "", remove: str = "") -> Log:
    """The same log with rules added, and others removed. Those are spelt as in their files, but for spacing."""
    rules = log.game.written
    if remove.strip():
        unwanted = typed_rules(remove, "the rules to remove")
        rules, hidden = rules.without(_spans_of(unwanted, rules)), set(map(bare, unwanted.shows))
        sources = (
            replace(of, shows=tuple(each for each in of.shows if bare(each) not in hidden)) for of in rules.sources
        )
        rules = replace(rules, sources=tuple(sources))
    if add.strip():
        rules = rules.with_house_rules(typed_rules(add, "the added rules"))
    game = log.game.remade(rules=rules)
    game.check_house_rules()
    lines = [Line(entry.line, entry.text) for entry in log.entries]
    return Log(game, (), log.source, log.last_line).add_lines(lines, log.last_line)


def _spans_of(unwanted: Rules, rules: Rules) -> list[Span]:
    texts = {each: bare(each.text) for each in outline_of(rules).statements}
    wanted = {bare(each.text): each for each in outline_of(unwanted).statements}
    for text, statement in wanted.items():
        if text not in texts.values():
            spelt = {bare(each.text, " "): each for each in texts}
            (close,) = get_close_matches(bare(statement.text, " "), spelt, n=1, cutoff=0)
            where = rules.fault(spelt[close], "")._replace(column=None).where
            raise RuleError(unwanted.fault(statement, f"no rule is spelt so; the nearest is in {where}: {close}"))
    return [each.span for each, text in texts.items() if text in wanted]


def compare(before: Log, after: Log, seed: int = 0) -> Difference:
    """Of one log under two sets of rules."""
    old, new = (sheet_of(log) or conflict_of(log) for log in (before, after))
    return Difference(old, new, _example(old, after, seed), _example(new, before, seed))


def _example(side: Sheet | Conflict, other: Log, seed: int) -> Example:
    if isinstance(side, Conflict):
        return Example(None, [], True)
    if other.knowledge is None:  # known already, and it may have been hard to prove
        found = Witness(side.knowledge.columns(1, seed).atoms_of(0))
    else:
        found = world_outside(side.knowledge, other.program, seed)
    if found.atoms is None:
        return Example(None, [], found.certain)
    true = set(map(parse, found.atoms))
    items: dict[str, list[str]] = {}
    for cell, mark in side.cells.items():
        if ("holds", *cell) in true:
            items.setdefault(mark.place, []).append(mark.item)
    return Example(items, [atom for atom in found.atoms if atom.startswith("detail(")], True)


def _summary(side: Sheet | Conflict) -> dict[str, Any]:
    if isinstance(side, Conflict):
        return side.to_dict()
    knowledge = side.knowledge
    return {"consistent": True, "worlds": knowledge.worlds, "exact": knowledge.exact, "secrets": side.secrets.number}
