"""Words for any game.

Nothing here decides what follows. Each sentence reports a claim or a fact that was found in the ground program, and a
game's own phrase is used only for a claim that the shipped rules make too.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from pathlib import PurePath
from textwrap import shorten
from typing import Any, TypeVar

from pyreason.analysis.argument.claims import (
    ATOM,
    CONDITION,
    CitedRule,
    Claim,
    Fact,
    Premise,
    Share,
    lines_of,
    rules_of,
    spelt,
)
from pyreason.analysis.sheet import cells_of
from pyreason.engine.circuit import FALSE
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.shown import as_typed
from pyreason.engine.rules.statements import Predicate
from pyreason.engine.rules.tracing import undecided
from pyreason.engine.terms import Term, show
from pyreason.logs.words import listing
from pyreason.model.log import Log

Conclusion = Sequence[Fact] | None
"""None is a contradiction."""
Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

_NUMBERS = ("none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_MOST_RESTATED = 12
_MOST_SPELT_OUT = 9
_MOST_QUOTED = 4
_LONGEST_QUOTE = 200
_LONGEST_COMMENT = 35  # words; a longer one is about more than this rule, and one of two words is a heading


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


def _quoted(rule: CitedRule) -> str:
    words = rule.comment if 2 < len(rule.comment.split()) <= _LONGEST_COMMENT else rule.text
    return f'"{shorten(words, _LONGEST_QUOTE, placeholder=" ...")}" ({PurePath(rule.file).name}, line {rule.line})'


def _distinct(facts: Iterable[Fact], field: str) -> list[Any]:
    return list(grouped(facts, attrgetter(field)))


def _sources(premises: Iterable[Premise]) -> str:
    sources = dict.fromkeys(premise.source for premise in premises)
    steps = [source for source in sources if isinstance(source, int)]
    return ", ".join(
        [source for source in sources if isinstance(source, str)] + [numbered("step", steps)] * bool(steps)
    )


class Wording:
    """The words for a plain program, whose cells are atoms. A game overrides what it can say better."""

    world = "answer set"
    also_speaks_of: tuple[Predicate, ...] = ()
    """Predicates beside the sheet's grids, such as does/3, whose atoms this wording can put into words."""
    unit = ""
    """The thing of which each true cell uses up a different one, such as "card", for counting arguments."""
    removing = "Removing"
    """What is done to a culprit's line."""

    def __init__(self, log: Log) -> None:
        self.log, self.game = log, log.game
        self._atom_grids = (ATOM,) if log.game.complete_alone else (ATOM, "holds")

    def spoken(self, program: Program) -> dict[Fact, int]:
        """All that this wording may say holds, in the order of the sheet, each with its literal."""
        cells, grids = cells_of(self.game, program), ("holds", *self.game.extra_grids)
        facts = {Fact(grid, *cell, True): program.atoms(grid, 2).get(cell, FALSE) for grid in grids for cell in cells}
        for name, arity in self.also_speaks_of:
            atoms = program.atoms(name, arity).items()
            facts |= {Fact(f"{name}/{arity}", place, ("", *rest), True): literal for (place, *rest), literal in atoms}
        return facts

    # Facts

    def say(self, kind: str, term: Term) -> str:
        """A "move" or an "answer" that is logged as a term."""
        return show(term)

    def place(self, place: Term) -> str:
        return self.game.place_name(place)

    def places(self, places: Sequence[Term], last: str = "and") -> str:
        return listing(map(self.place, places), last)

    def item(self, item: Term) -> str:
        return self.game.item_name(item)

    def items(self, items: Sequence[Term], last: str = "and") -> str:
        return listing(map(self.item, items), last)

    def predicate(self, grid: str, items: Sequence[Term], true: bool, several: bool, last: str) -> str:
        """What is said of one place or of `several`: "holds Rope", "do not hold Rope or Pipe"."""
        if true or len(items) > 2:
            return f"hold{'s' * (not several)} {self.items(items, last) if true else f'none of {self.items(items)}'}"
        return f"{'do' if several else 'does'} not hold {self.items(items, last)}"

    def state(self, grid: str, places: Sequence[Term], items: Sequence[Term], true: bool, last: str = "and") -> str:
        """That each of these places has all of these items, or none of them. With "or", one of them has one."""
        if grid in self._atom_grids:
            verb = "are" if len(items) > 1 and last == "and" else "is"
            return f"{listing(map(spelt, items), last)} {verb} {'true' if true else 'false'}"
        several = len(places) > 1 and last == "and"
        return f"{self.places(places, last)} {self.predicate(grid, items, true, several, last if true else 'or')}"

    def facts(self, facts: Sequence[Fact]) -> str:
        by_place = grouped((fact for fact in facts if fact.grid != CONDITION), attrgetter("grid", "true", "place"))
        alike = grouped(by_place, lambda key: (*key[:2], tuple(fact.item for fact in by_place[key])))
        parts = [self.state(grid, [key[2] for key in keys], items, true) for (grid, true, items), keys in alike.items()]
        conditions = (fact for fact in facts if fact.grid == CONDITION)
        return clauses(parts + [f'"{fact.place}" {"holds" if fact.true else "does not hold"}' for fact in conditions])

    def statement(self, fact: Fact) -> str:
        return self.facts([fact])

    def some(self, cells: Sequence[Fact], amount: str) -> str:
        """That so many of these facts are so: `amount` is such as "at least two"."""
        grid, places, items = cells[0].grid, _distinct(cells, "place"), _distinct(cells, "item")
        several = not amount.endswith("one")
        if all(cell.grid in self._atom_grids for cell in cells):
            atoms = (f"{'not ' * (not cell.true)}{spelt(cell.item)}" for cell in cells)
            return f"{amount} of {listing(atoms)} {'are' if several else 'is'} true"
        if set(cells) == {Fact(grid, place, item, True) for place in places for item in items}:
            if len(places) > 1:
                return f"{amount} of {self.places(places)} {self.predicate(grid, items, True, several, 'or')}"
            if grid == "holds":
                return f"{self.places(places)} holds {amount} of {self.items(items)}"
        return f"{amount} of these must be so: {'; '.join(map(self.statement, cells))}"

    def alternatives(self, facts: Sequence[Fact]) -> str:
        grid, places, items = facts[0].grid, _distinct(facts, "place"), _distinct(facts, "item")
        if all(fact.true and fact.grid == grid != CONDITION for fact in facts) and 1 in (len(places), len(items)):
            return self.state(grid, places, items, True, "or")
        return clauses(list(map(self.statement, facts)), "or")

    def header(self, fact: Fact) -> str | None:
        """What to cite for a fact that needs no entry and no other fact; None if it deserves a step."""
        return None

    # Claims

    def given(self, claim: Claim) -> str | None:
        """What to cite for a claim of one fact that needs no entry; None if it deserves a step."""
        if not claim.rules:
            return self.header(claim.facts[0])
        return None if self.game.built_in or any(":" in rule.text for rule in claim.rules) else "given"

    def cited(self, rules: Sequence[CitedRule], quoted: Sequence[CitedRule] = ()) -> list[str]:
        """Cite the `quoted` rules by their text or comment, and others as in "the rules (cave.lp, lines 14 and 21)"."""
        if self.game.built_in:
            return [f"your rule{'s' * (len(rules) > 1)} ({'; '.join(map(str, rules))})"] * bool(rules)
        rest = [rule for rule in rules if rule not in quoted]
        by_file = grouped(rest, lambda rule: PurePath(rule.file).name).items()
        places = "; ".join(f"{file}, {numbered('line', (rule.line or 0 for rule in own))}" for file, own in by_file)
        return [_quoted(rule) for rule in rules if rule in quoted] + [
            f"the rule{'s' * (len(rest) > 1)} ({places})"
        ] * bool(rest)

    def is_obvious(self, claim: Claim) -> bool:
        """Whether a listener applies this claim without being told, to rule out one thing by another."""
        return not claim.lines and claim.ceiling == 1 and claim.exact

    def rule(self, claim: Claim) -> str | None:
        """The game's own words for something that its shipped rules demand."""
        return None

    def entry(self, claims: Sequence[Claim]) -> str | None:
        """The game's own words for what one line demands under the shipped rules."""
        return None

    def content(self, claim: Claim) -> str | None:
        """A claim told by its cells alone."""
        if (
            not claim.least
            or not claim.facts
            or (len(claim.facts) > _MOST_SPELT_OUT and len(claim.places) > 1 < len(claim.items))
        ):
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
        """Say the claims, and cite their sources. Without `restate`, the conclusion will say what they demand."""
        parts, taken, unsaid = [], [], []
        # A step that rests on no entry quotes the rules of its first claim, which is its clue.
        quoted = claims[0].rules if claims and not lines_of(claims) and len(claims[0].rules) <= _MOST_QUOTED else ()
        for (lines, edited), alike in grouped(
            claims, lambda claim: (claim.lines, self.game.built_in and claim.rules)
        ).items():
            if not edited and (own := self._own_words(alike)):
                parts += own
                continue
            source = [f'line {line} ("{self.log.entry(line).text}")' for line in lines]
            if said := [text for claim in alike if restate and (text := self.content(claim))]:
                parts.append(
                    f"by {listing(source + self.cited(rules_of(alike), quoted) or ['the rules'])}, {clauses(said)}"
                )
            else:
                taken += source or ["the rules"] * (not rules_of(alike))
                unsaid += alike
        taken += self.cited(rules_of(unsaid), quoted)
        if taken and not parts:
            return f"take {listing(taken)}"
        return clauses(parts + [f"{listing(taken)} must be met"] * bool(taken))

    def _own_words(self, claims: Sequence[Claim]) -> list[str]:
        """The game's words for claims from one source. A rule about several places or items is said once."""
        if lines := claims[0].lines:
            own = len(lines) == 1 and self.log.entry(lines[0]).is_games_own and self.entry(claims)
            return [f"{own} (line {lines[0]})"] if own else []
        subjects: dict[str, dict[str, None]] = {}
        for claim in claims:
            if not (text := self.rule(claim)):
                return []
            names = (self.places(claim.places), self.items(claim.items))
            subject = next((name for name in names if text.startswith(f"{name} ")), "")
            subjects.setdefault(text.removeprefix(subject), {})[subject] = None
        return [f"{'each of ' * (len(names) > 1)}{listing(names)}{rest}" for rest, names in subjects.items()]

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
        """The names and atoms that keep their small letter at the start of a sentence."""
        cells = self.log.program.atoms("cell", 2) if self.game.complete_alone else {}
        names = {name for place, item in cells for name in (self.game.place_name(place), self.game.item_name(item))}
        predicates = () if self.game.built_in else map(as_typed, undecided(self.log.program))
        atoms = (name + gap for name in predicates for gap in ("(", " is ", " and ", ", ", " at "))
        return (*atoms, *(name + gap for name in names for gap in " ,"))

    def sentences(self, *sentences: str) -> str:
        capitalised = (
            each if each.startswith(self._names) else each[0].upper() + each[1:] for each in sentences if each
        )
        return " ".join(f"{each}." for each in capitalised)

    def follows(self, claims: Sequence[Claim], premises: Sequence[Premise], conclusion: Conclusion) -> str:
        bare = conclusion is not None and not premises and all(len(claim.facts) == 1 for claim in claims)
        # What a condition says is in its own words, and a quoted rule needs no restating unless it is a count.
        told = [claim for claim in claims if claim.lines or claim.rules or CONDITION not in claim.grids]
        quoted = (
            not self.game.built_in
            and bool(rules_of(told))
            and (len(told) > 1 or not (told[0].lines or (told[0].exact and told[0].facts[2:])))
        )
        return self._inference(self.claims(told, not (bare or quoted)), premises, conclusion and self.facts(conclusion))

    def _inference(self, reason: str, premises: Sequence[Premise], result: str | Sequence[Fact] | None) -> str:
        if not premises and (not reason or reason.startswith("take ")):
            source = reason.removeprefix("take ") or "the header and the rules"
            return self.sentences(f"by {source}, {result or 'there is a contradiction'}")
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

    def after(self, lines: Sequence[int], possible: Sequence[Term], certain: Sequence[Term]) -> str:
        """What the state may be just after the last of these lines."""
        *earlier, line = lines
        before = "the lines before it" if len(earlier) > _MOST_SPELT_OUT else numbered("line", earlier)
        parts = [self.state(ATOM, (), certain, True)] * bool(certain)
        if others := [fact for fact in possible if fact not in certain]:
            parts.append(f"{'besides that ' * bool(certain)}only {listing(map(show, others), 'or')} can be true")
        source = f'after line {line} ("{self.log.entry(line).text}"){f", with {before}" * bool(earlier)}'
        return self.sentences(f"{source}, {clauses(parts) or 'none of the facts that matter here is true'}")

    def search(self, claims: Sequence[Claim], premises: Sequence[Premise], conclusion: Conclusion) -> str:
        lines = lines_of(claims)
        sources = [numbered("line", lines)] * bool(lines) + (self.cited(rules_of(claims)) or ["the rules"])
        tried = f"{'with that, ' * bool(premises)}try every {self.world} against {listing(sources)}"
        outcome = f"in all that fit, {self.facts(conclusion)}" if conclusion else "none fits, a contradiction"
        return self.sentences(self.premises(premises), f"{tried}: {outcome}")

    def count(
        self, needs: Sequence[Share], room: Sequence[Share], premises: Sequence[Premise], conclusion: Conclusion
    ) -> str:
        needed, limits = ([share.claim for share in side if share.claim] for side in (needs, room))
        if len(needs) == len(room) == 1 and conclusion:  # too small a count to be told as one
            return self.follows(
                needed + [claim for claim in limits if not self.is_obvious(claim)], premises, conclusion
            )
        wanted, space = (number(sum(share.amount for share in side)) for side in (needs, room))
        wanted += f" different {self.unit}s" if self.unit else " in all"
        if self.unit and len(limits) == len(room) and all(map(self.is_obvious, limits)) and (units := self.units(room)):
            tally = f"that takes {wanted}, and only {space} can serve: {units}"
        else:
            each = (
                self.some(cells, f"at least {number(amount)}") if amount > 1 else self.alternatives(cells)
                for _, cells, amount in needs
            )
            but = [self.claims(limits)] if limits else []
            if lone := [share.cells[0] for share in room if not share.claim]:
                but.append(f"the only other way{'s are' if len(lone) > 1 else ' is'} that {self.facts(lone)}")
            tally = f"so {clauses(list(each))}: {wanted}. But {clauses(but)}, which leaves room for {space}"
        ending = (
            f"nothing is to spare, so {self.facts(conclusion)}" if conclusion else "that is too few: a contradiction"
        )
        return self.sentences(f"count: {self.claims(needed)}", self.premises(premises), tally, ending)

    def units(self, room: Sequence[Share]) -> str | None:
        """The cards or the like that are left, if each share is one of them."""
        return self.items([share.cells[0].item for share in room])

    # Worlds

    def world_rows(self, facts: Sequence[Fact]) -> list[tuple[str, str]]:
        """A world, from the cells that hold in it: (place, what it has)."""
        rows = grouped(facts, attrgetter("place")).items()
        return [(self.row_name(place), ", ".join(self.item(each.item) for each in own)) for place, own in rows]

    def row_name(self, place: Term) -> str:
        return self.game.place_name(place)


def wording_of(log: Log) -> Wording:
    return log.game.part(Wording)(log)
