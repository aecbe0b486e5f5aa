"""Words for any game.

Nothing here decides what follows. Each sentence reports a claim or a fact that was found in the ground program, and a
game's own phrase is used only for a claim that the shipped rules make too.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import groupby
from pathlib import PurePath
from typing import TypeVar

from pyreason.analysis.argument.claims import (
    CONDITION,
    SUPPOSED,
    Claim,
    Fact,
    Premise,
    Share,
    edits_of,
    lines_of,
    rules_of,
)
from pyreason.analysis.sheet import cells_of
from pyreason.engine.terms import Term
from pyreason.logs.words import listing
from pyreason.model.log import Log

Conclusion = Sequence[Fact] | None
"""None is a contradiction."""
Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

_NUMBERS = ("none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_MOST_RESTATED = 12
_MOST_SPELT_OUT = 8


def number(count: int) -> str:
    return _NUMBERS[count] if 0 <= count < len(_NUMBERS) else str(count)


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def numbered(noun: str, numbers: Iterable[int]) -> str:
    """ "line 7", "steps 1 to 4 and 6"."""
    ordered, parts = sorted(set(numbers)), []
    for _, pairs in groupby(enumerate(ordered), lambda pair: pair[1] - pair[0]):
        run = [str(each) for _, each in pairs]
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 3 else run
    return f"{noun}{'s' * (len(ordered) > 1)} {listing(parts)}"


def clauses(parts: Sequence[str], last: str = "and") -> str:
    """A list whose parts may hold lists of their own."""
    if len(parts) > 1 and any(" and " in part or " or " in part or "," in part for part in parts):
        return f"{'; '.join(parts[:-1])}{';' if len(parts) > 2 else ','} {last} {parts[-1]}"
    return listing(parts, last)


def _entries(lines: Sequence[int]) -> list[str]:
    typed = [line for line in lines if line != SUPPOSED]
    return ["the supposition"] * (SUPPOSED in lines) + [numbered("line", typed)] * bool(typed)


def _cited(claims: Iterable[Claim]) -> list[str]:
    """ "the rules (cave.lp, lines 14 and 21)", where the claims were traced to any."""
    rules = rules_of(claims)
    by_file = grouped(rules, lambda rule: PurePath(rule.file).name).items()
    places = "; ".join(f"{file}, {numbered('line', (rule.line or 0 for rule in own))}" for file, own in by_file)
    return [f"the rule{'s' * (len(rules) > 1)} ({places})"] * bool(rules)


def _sources(premises: Iterable[Premise]) -> str:
    sources = dict.fromkeys(premise.source for premise in premises)
    steps = [source for source in sources if isinstance(source, int)]
    return ", ".join(
        [source for source in sources if isinstance(source, str)] + [numbered("step", steps)] * bool(steps)
    )


class Wording:
    world = "world"
    also_speaks_of: tuple[str, ...] = ()
    """Predicates beside the sheet's grids, such as "does/3", whose atoms this wording can put into words."""
    removing = "Removing"
    """What is done to a culprit's line."""

    def __init__(self, log: Log) -> None:
        self.log, self.game = log, log.game

    # Facts

    def place(self, place: Term) -> str:
        return self.game.place_name(place)

    def items(self, items: Sequence[Term], last: str = "and") -> str:
        return listing(map(self.game.item_name, items), last)

    def state(self, grid: str, places: Sequence[Term], items: Sequence[Term], true: bool) -> str:
        """That each of these places has all of these items, or none of them."""
        subject, several = listing(map(self.place, places)), len(places) > 1
        if true:
            return f"{subject} {'hold' if several else 'holds'} {self.items(items)}"
        if len(items) > 2:
            return f"{subject} {'hold' if several else 'holds'} none of {self.items(items)}"
        return f"{subject} {'do' if several else 'does'} not hold {self.items(items, 'or')}"

    def facts(self, facts: Sequence[Fact]) -> str:
        by_place = grouped(facts, lambda fact: (fact.grid, fact.true, fact.place))
        alike = grouped(by_place, lambda key: (*key[:2], tuple(fact.item for fact in by_place[key])))
        parts = [self.state(grid, [key[2] for key in keys], items, true) for (grid, true, items), keys in alike.items()]
        return clauses(parts)

    def statement(self, fact: Fact) -> str:
        """Of a cell, or of a condition."""
        if fact.grid == CONDITION:
            return f'"{fact.place}" {"holds" if fact.true else "does not hold"}'
        return self.facts([fact])

    def some(self, cells: Sequence[Fact], amount: str) -> str:
        """That so many of these facts are so: `amount` is such as "at least two"."""
        places, items = (list(grouped(cells, key)) for key in (lambda cell: cell.place, lambda cell: cell.item))
        if all(cell.true and cell.grid == "holds" for cell in cells):
            if len(places) == 1:
                return f"{self.place(places[0])} holds {amount} of {self.items(items)}"
            if len(items) == 1:
                return f"{self.items(items)} is in {amount} of {listing(map(self.place, places))}"
        return f"{amount} of these must be so: {'; '.join(self.facts([cell]) for cell in cells)}"

    def alternatives(self, facts: Sequence[Fact]) -> str:
        if len(grouped(facts, lambda fact: fact._replace(item=0))) == 1 and facts[0].true and facts[0].grid == "holds":
            return f"{self.place(facts[0].place)} holds {self.items([fact.item for fact in facts], 'or')}"
        return clauses([self.facts([fact]) for fact in facts], "or")

    def header(self, fact: Fact) -> str | None:
        """What to cite for a fact that needs no entry and no other fact; None if it deserves a step."""
        return None

    # Claims

    def is_obvious(self, claim: Claim) -> bool:
        """Whether a listener applies this claim without being told, to rule out one thing by another."""
        return not claim.lines and not claim.edits and claim.ceiling == 1 and len(claim.places) == 1

    def rule(self, claim: Claim) -> str | None:
        """The game's own words for something that its shipped rules demand."""
        return None

    def entry(self, claims: Sequence[Claim]) -> str | None:
        """The game's own words for what one line demands under the shipped rules."""
        return None

    def content(self, claim: Claim) -> str | None:
        """A claim told by its cells alone."""
        scattered = len(claim.facts) > _MOST_SPELT_OUT and len(claim.places) > 1 and len(claim.items) > 1
        if not claim.least or not claim.facts or scattered:
            return None
        if claim.least == len(claim.facts):
            return self.facts(claim.facts)
        if claim.floor:
            return self.some(claim.facts, f"{'exactly' if claim.exact else 'at least'} {number(claim.floor)}")
        if claim.ceiling:
            cells = [fact.opposite() for fact in claim.facts]
            return self.some(cells, f"{'exactly' if claim.exact else 'at most'} {number(claim.ceiling)}")
        if claim.least > 1:
            return self.some(claim.facts, f"at least {number(claim.least)}")
        conditions = [fact.opposite() for fact in claim.facts if not fact.true]
        return f"if {self.facts(conditions)}, then {self.alternatives([fact for fact in claim.facts if fact.true])}"

    def claims(self, claims: Sequence[Claim], restate: bool = True) -> str:
        """With their sources. Without `restate`, the conclusion is about to say what they come to."""
        parts, taken, unsaid = [], [], []
        for (lines, edits), alike in grouped(claims, lambda claim: (claim.lines, claim.edits)).items():
            said = [text for claim in alike if restate and (text := self.content(claim))]
            source = [self.quote(lines)] if lines else []
            if edits:
                source.append(f"your rule{'s' * (len(edits) > 1)} ({'; '.join(map(str, edits))})")
            elif len(lines) == 1 and self.log.entry(lines[0]).is_games_own and (own := self.entry(alike)):
                parts.append(f"{own} ({listing([*_entries(lines), *_cited(alike)])})")
                continue
            elif not lines and all(owns := [self.rule(claim) for claim in alike]):
                parts += dict.fromkeys(filter(None, owns))
                continue
            if said:
                parts.append(f"by {listing(source + _cited(alike) or ['the rules'])}, {clauses(said)}")
            else:
                taken += source or ["the rules"] * (not rules_of(alike))
                unsaid += alike
        taken += _cited(unsaid)
        if taken and not parts:
            return f"take {listing(taken)}"
        return clauses(parts + [f"{listing(taken)} must be met"] * bool(taken))

    def quote(self, lines: Sequence[int]) -> str:
        typed = (f'line {line} ("{self.log.entry(line).text}")' for line in lines if line != SUPPOSED)
        return listing([*_entries([SUPPOSED] * (SUPPOSED in lines)), *typed])

    def premises(self, premises: Sequence[Premise]) -> str:
        if len(premises) > _MOST_RESTATED:
            held = [premise for premise in premises if premise.fact.true]
            if len(held) < len(premises):
                rest = f"the other possibilities are ruled out ({_sources(p for p in premises if not p.fact.true)})"
                return clauses([self.premises(held), rest] if held else [rest])
        by_place = grouped(premises, lambda premise: premise.fact._replace(item=0))
        alike = grouped(by_place.values(), lambda group: tuple(each.fact._replace(place=0) for each in group))
        groups = [[premise for group in groups for premise in group] for groups in alike.values()]
        return clauses([f"{self.facts([each.fact for each in group])} ({_sources(group)})" for group in groups])

    # Steps

    @cached_property
    def _names(self) -> tuple[str, ...]:
        """How a sentence begins if it must keep its small letter."""
        cells = cells_of(self.game, self.log.program)
        names = {name for place, item in cells for name in (self.game.place_name(place), self.game.item_name(item))}
        return tuple(f"{name}{gap}" for name in names for gap in " ,")

    def sentences(self, *sentences: str) -> str:
        capitalised = (
            each if each.startswith(self._names) else each[0].upper() + each[1:] for each in sentences if each
        )
        return " ".join(f"{each}." for each in capitalised)

    def follows(self, claims: Sequence[Claim], premises: Sequence[Premise], conclusion: Conclusion) -> str:
        bare = conclusion is not None and not premises and all(len(claim.facts) == 1 for claim in claims)
        return self._inference(self.claims(claims, restate=not bare), premises, conclusion and self.facts(conclusion))

    def _inference(self, reason: str, premises: Sequence[Premise], result: str | Sequence[Fact] | None) -> str:
        if reason.startswith("take ") and not premises:
            return self.sentences(f"by {reason.removeprefix('take ')}, {result or 'there is a contradiction'}")
        if not result:
            return self.sentences(reason, f"but {self.premises(premises)}: a contradiction" if premises else "")
        if not premises:
            return self.sentences(reason if f"{result} (" in reason else f"{reason}, so {result}")
        return self.sentences(reason, f"{self.premises(premises)}, so {result}")

    def either(self, claims: Sequence[Claim], premises: Sequence[Premise], cases: Sequence[Fact]) -> str:
        said = self._inference(self.claims(claims), premises, self.alternatives(cases))
        return f"{said} Take the {number(len(cases))} cases in turn."

    def suppose(self, fact: Fact, case: int | None) -> str:
        return f"{f'Case {case}: suppose' if case else 'Suppose'} that {self.statement(fact)}."

    def closing(self, ends: Sequence[int], supposition: int | None, conclusion: Conclusion) -> str:
        failed = f"{'both cases fail' if len(ends) == 2 else 'every case fails'} ({numbered('step', ends)})"
        if conclusion is None:
            return self.sentences(f"{failed}: a contradiction")
        wrong = f"what step {supposition} supposed is wrong: {self.facts(conclusion)}"
        return self.sentences(f"{failed}, so {wrong}" if len(ends) > 1 else f"so {wrong}")

    def search(self, claims: Sequence[Claim], premises: Sequence[Premise], conclusion: Conclusion) -> str:
        sources = _entries(lines_of(claims))
        sources += [*_cited(claims), *(f"your rule ({edit})" for edit in edits_of(claims))] or ["the rules"]
        tried = f"{'with that, ' * bool(premises)}try every {self.world} against {listing(sources)}"
        outcome = f"in all that fit, {self.facts(conclusion)}" if conclusion else "none fits, a contradiction"
        return self.sentences(self.premises(premises) if premises else "", f"{tried}: {outcome}")

    def elimination(self, claim: Claim, left: Sequence[int | None], goal: Fact | None) -> str:
        """`left` are the worlds before each line, or None where they are too many to list."""
        rules = listing([*_cited([claim]), *(f"your rule ({edit})" for edit in claim.edits)]) or "the rules"
        if goal and not claim.lines:
            return self.sentences(f"by the header and {rules} alone, {self.facts([goal])}")
        if not any(left):
            return self.search([claim], (), (goal,) if goal else None)
        where = f" in which {self.facts([goal.opposite()])}" if goal else ""
        start = next(at for at, count in enumerate(left) if count)
        fitting = " and ".join([*_entries(claim.lines[:start]), rules])
        after = [*(f"{count:,}" if count else "many" for count in left[start + 1 :]), "none"]
        struck = [
            f"{_entries([line])[0]} leaves {count}" for line, count in zip(claim.lines[start:], after, strict=True)
        ]
        return self.sentences(
            f"no short argument was found, so strike out {self.world}s",
            f"under {fitting}, the {self.world}s{where} number {left[start]:,}",
            listing(struck),
            f"so {self.facts([goal])}" if goal else "",
        )

    def count(
        self, needs: Sequence[Share], room: Sequence[Share], premises: Sequence[Premise], conclusion: Conclusion
    ) -> str:
        claims = [share.claim for share in room if share.claim]
        needed = [share.claim for share in needs if share.claim]
        if len(needs) == len(room) == 1 and conclusion:  # too small a count to be told as one
            return self.follows(
                needed + [claim for claim in claims if not self.is_obvious(claim)], premises, conclusion
            )
        wanted = self.claims(needed)
        plain = not any(share.claim and share.claim.edits for share in (*needs, *room))
        tally = (plain and self.tally(needs, room)) or self._tally(needs, room)
        overfull = conclusion is None
        ending = (
            "that is too few: a contradiction"
            if overfull
            else f"nothing is to spare, so {self.facts(conclusion or ())}"
        )
        return self.sentences(f"count: {wanted}", self.premises(premises) if premises else "", tally, ending)

    def tally(self, needs: Sequence[Share], room: Sequence[Share]) -> str | None:
        """The game's own words for how many the needs come to, and how many there is room for."""
        return None

    def _tally(self, needs: Sequence[Share], room: Sequence[Share]) -> str:
        wanted = clauses([self.some(share.cells, f"at least {number(share.amount)}") for share in needs])
        limits = [self.claims(claims)] if (claims := [share.claim for share in room if share.claim]) else []
        if lone := [share.cells[0] for share in room if not share.claim]:
            limits.append(f"the only other way{'s are' if len(lone) > 1 else ' is'} that {self.facts(lone)}")
        return f"so {wanted}: {number(total(needs))} in all. But {clauses(limits)}: room for {number(total(room))}"

    # Worlds

    def world_rows(self, facts: Sequence[Fact]) -> list[tuple[str, str]]:
        """A world, from the cells that hold in it: (place, what it has)."""
        rows = grouped(facts, lambda fact: (fact.grid, fact.place))
        return [
            (
                self.game.place_name(place) + f" ({grid})" * (grid != "holds"),
                ", ".join(self.game.item_name(each.item) for each in held),
            )
            for (grid, place), held in rows.items()
        ]


def total(shares: Iterable[Share]) -> int:
    return sum(share.amount for share in shares)
