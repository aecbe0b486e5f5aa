"""Words for any game.

Nothing here decides what follows. Each sentence reports a claim or a fact that was found in the ground program, and a
game's own phrase is used only for a claim that the shipped rules make too.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import chain, groupby
from operator import attrgetter
from pathlib import PurePath
from textwrap import shorten
from typing import TypeVar

from pyreason.analysis.argument.claims import (
    ATOM,
    CONDITION,
    ArgumentStep,
    CitedRule,
    Claim,
    Fact,
    Premises,
    lines_of,
    rules_of,
    spelt,
)
from pyreason.analysis.sheet import cells_of
from pyreason.engine.circuit import FALSE
from pyreason.engine.ground.program import Program
from pyreason.engine.rules.statements import Predicate
from pyreason.engine.terms import Term, show
from pyreason.logs.words import listing
from pyreason.model.log import Log

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ATOM = re.compile(r"[\w']+(\(| is (true|false)| and |, | at move)")
_MOST_RESTATED = 12
_MOST_SPELT_OUT = 9
_MOST_QUOTED = 4
_LONGEST_QUOTE = 200
_LONGEST_COMMENT = 35  # words; a longer one is about more than this rule, and one of two words is a heading


def number(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def quantity(claim: Claim) -> str:
    """Its floor or its ceiling, such as "at least two"."""
    if claim.ceiling:
        return f"{'only' if claim.exact else 'at most'} {number(claim.ceiling)}"
    return f"{'exactly' if claim.exact else 'at least'} {number(claim.least)}"


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def numbered(noun: str, numbers: Iterable[int]) -> str:
    """Such as "line 7" or "steps 1 to 4 and 6"."""
    ordered = sorted(set(numbers))
    parts = []
    for _, pairs in groupby(enumerate(ordered), lambda pair: pair[1] - pair[0]):
        run = [str(each) for _, each in pairs]
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 3 else run
    return f"{noun}{'s' * (len(ordered) > 1)} {listing(parts)}" if parts else ""


def clauses(parts: Iterable[str], last: str = "and") -> str:
    """A list whose parts may hold lists of their own. Empty parts are left out."""
    *rest, final = list(filter(None, parts)) or [""]
    if rest and re.search(" and | or |,", "".join([*rest, final])):
        return f"{'; '.join(rest)}{';' if rest[1:] else ','} {last} {final}"
    return listing([*rest, final], last)


def _quoted(rule: CitedRule) -> str:
    words = rule.comment if 2 < len(rule.comment.split()) <= _LONGEST_COMMENT else rule.text
    return f'"{shorten(words, _LONGEST_QUOTE, placeholder=" ...")}" ({PurePath(rule.file).name}, line {rule.line})'


def _sources(premises: Premises, facts: Iterable[Fact]) -> str:
    sources = dict.fromkeys(premises[fact] for fact in facts)
    steps = numbered("step", (source for source in sources if isinstance(source, int)))
    return ", ".join(source for source in (*sources, steps) if source and isinstance(source, str))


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
        self.log = log
        self.game = log.game
        self._atom_grids = {ATOM} if log.game.complete_alone else {ATOM, "holds"}

    def spoken(self, program: Program) -> dict[Fact, int]:
        """All that this wording may say holds, in the order of the sheet, each with its literal."""
        cells = cells_of(self.game, program)
        grids = ("holds", *self.game.extra_grids)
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
        verb = "hold" if several else "holds"
        if true:
            return f"{verb} {self.items(items, last)}"
        if len(items) > 2:
            return f"{verb} none of {self.items(items)}"
        return f"{'do' if several else 'does'} not hold {self.items(items, last)}"

    def state(self, grid: str, places: Sequence[Term], items: Sequence[Term], true: bool, last: str = "and") -> str:
        """That each of these places has all of these items, or none of them. With "or", one of them has one."""
        if grid == CONDITION:
            return f'"{places[0]}" {"holds" if true else "does not hold"}'
        if grid in self._atom_grids:
            verb = "are" if items[1:] and last == "and" else "is"
            return f"{listing(map(spelt, items), last)} {verb} {'true' if true else 'false'}"
        several = len(places) > 1 and last == "and"
        return f"{self.places(places, last)} {self.predicate(grid, items, true, several, last if true else 'or')}"

    def facts(self, facts: Iterable[Fact], premises: Premises | None = None) -> str:
        """Places of which the same is so are named together. Facts that are `premises` come with their sources."""
        parts = []
        rows = grouped(facts, attrgetter("grid", "true", "place")).values()
        by_items = grouped(rows, lambda row: (row[0].grid, row[0].true, tuple(fact.item for fact in row)))
        for (grid, true, items), alike in by_items.items():
            said = self.state(grid, [row[0].place for row in alike], items, true)
            parts.append(f"{said} ({_sources(premises, chain(*alike))})" if premises else said)
        return clauses(parts)

    def statement(self, fact: Fact) -> str:
        return self.facts([fact])

    def alternatives(self, facts: Sequence[Fact]) -> str:
        cells = Claim(tuple(facts), 1)
        if cells.floor and len(cells.grids) == 1 and 1 in (len(cells.places), len(cells.items)):
            return self.state(facts[0].grid, cells.places, cells.items, True, "or")
        return clauses(map(self.statement, facts), "or")

    def premises(self, premises: Premises) -> str:
        denied = [fact for fact in premises if not fact.true and len(premises) > _MOST_RESTATED]
        rest = f"the other possibilities are ruled out ({_sources(premises, denied)})" if denied else ""
        return clauses([self.facts((fact for fact in premises if fact not in denied), premises), rest])

    # Claims

    def header(self, fact: Fact) -> str | None:
        """Where the shipped rules and the header give this fact, if it deserves no step."""
        return None

    def given(self, claim: Claim) -> str | None:
        """What to cite for a claim that needs no step, being one fact of the header or of the program."""
        if claim.lines or len(claim.facts) != 1:
            return None
        if not claim.rules:
            return self.header(claim.facts[0])
        return None if self.game.built_in or any(":" in rule.text for rule in claim.rules) else "given"

    def is_obvious(self, claim: Claim) -> bool:
        """Whether a listener applies this claim without being told, to rule out one thing by another."""
        return not claim.lines and claim.ceiling == 1 and claim.exact

    def rule(self, claim: Claim) -> str | None:
        """The game's own words for something that its shipped rules demand."""
        return None

    def entry(self, claims: Sequence[Claim]) -> str | None:
        """The game's own words for what one line demands under the shipped rules."""
        return None

    def content(self, claim: Claim) -> str:
        """A plain count, told by its cells alone."""
        facts = claim.facts
        grid = facts[0].grid
        places = claim.places
        items = claim.items
        if claim.least == len(facts):
            return self.facts(facts)
        if claim.least == 1 and not claim.amount:
            conditions = self.facts(fact.opposite() for fact in facts if not fact.true)
            return f"if {conditions}, then {self.alternatives([fact for fact in facts if fact.true])}"
        amount = quantity(claim)
        several = claim.amount != 1
        if claim.amount and claim.grids <= self._atom_grids:
            return f"{amount} of {listing(map(spelt, items))} {'are' if several else 'is'} true"
        if claim.amount and claim.grids == {grid} and len(items) == 1:
            return f"{amount} of {self.places(places)} {self.predicate(grid, items, True, several, 'or')}"
        if claim.amount and claim.grids == {"holds"} and len(places) == 1:
            return f"{self.places(places)} holds {amount} of {self.items(items)}"
        counted = (self.statement(fact.opposite() if claim.ceiling else fact) for fact in facts)
        return f"{amount} of these {'can' if claim.ceiling else 'must'} be so: {'; '.join(counted)}"

    def cited(self, claims: Sequence[Claim], quoted: Sequence[CitedRule] = ()) -> str:
        """Their entries and rules. Rules that are not `quoted` go as in "the rules (cave.lp, lines 14 and 21)"."""
        parts = [f'line {line} ("{self.log.entry(line).text}")' for line in lines_of(claims)]
        parts += (_quoted(rule) for rule in rules_of(claims) if rule in quoted)
        return listing(filter(None, [*parts, self._rules([rule for rule in rules_of(claims) if rule not in quoted])]))

    def _rules(self, rules: Sequence[CitedRule]) -> str:
        files = grouped(rules, lambda rule: PurePath(rule.file).name).items()
        places = (f"{file}, {numbered('line', (rule.line or 0 for rule in own))}" for file, own in files)
        where = "; ".join(map(str, rules) if self.game.built_in else places)
        return f"{'your' if self.game.built_in else 'the'} rule{'s' * (len(rules) > 1)} ({where})" if rules else ""

    def reasons(self, claims: Sequence[Claim], restate: bool = True) -> tuple[str, str]:
        """(the claims that can be said, with their sources; the sources of the others, as in "by line 7")."""
        said = []
        unsaid = []
        # A step that rests on no entry quotes its clues, but not the bounds of choices that it takes for granted.
        quoted = rules_of([claim for claim in claims if not claim.exact] or claims[:1])
        if self.game.built_in or lines_of(claims) or len(quoted) > _MOST_QUOTED:
            quoted = []
        for alike in grouped(claims, lambda claim: (claim.lines, self.game.built_in and claim.rules)).values():
            if own := self._own_words(alike):
                said += own
            elif restate and all(claim.least and claim.facts for claim in alike):
                said.append(f"by {self.cited(alike, quoted) or 'the rules'}, {clauses(map(self.content, alike))}")
            else:
                unsaid += alike
        return clauses(said), f"by {self.cited(unsaid, quoted) or 'the rules'}, " if unsaid else ""

    def _own_words(self, claims: Sequence[Claim]) -> list[str]:
        """The game's words for claims from one source. A rule about several places or items is said once."""
        if rules_of(claims) or not all(claim.facts for claim in claims):
            return []
        if lines := claims[0].lines:
            own = len(lines) == 1 and self.log.entry(lines[0]).is_games_own and self.entry(claims)
            return [f"{own} (line {lines[0]})"] if own else []
        subjects: dict[str, dict[str, None]] = {}
        for claim in claims:
            source = self.given(claim)
            if not (text := f"{self.facts(claim.facts)} ({source})" if source else self.rule(claim)):
                return []
            subject = next(filter(text.startswith, [self.places(claim.places), self.items(claim.items)]), "")
            subjects.setdefault(text.removeprefix(subject), {})[subject] = None
        return [f"{'each of ' if len(names) > 1 else ''}{listing(names)}{rest}" for rest, names in subjects.items()]

    # Steps

    @cached_property
    def _names(self) -> tuple[str, ...]:
        """The names that keep their small letter at the start of a sentence."""
        cells = self.log.program.atoms("cell", 2) if self.game.complete_alone else {}
        places = {self.game.place_name(place) for place, _ in cells}
        return tuple(name + gap for name in (*places, *self.game.item_names.values()) for gap in " ,")

    def sentences(self, *sentences: str) -> str:
        said = []
        for each in filter(None, sentences):
            is_name = each.startswith(self._names) or (not self.game.built_in and _ATOM.match(each))
            said.append(f"{each if is_name else each[0].upper() + each[1:]}.")
        return " ".join(said)

    def step(self, step: ArgumentStep) -> str:
        """Of any kind that closes no supposition."""
        match step.kind:
            case "suppose":
                return f"Suppose that {self.facts(step.conclusion)}."
            case "either":
                said = self._inference(step, self.reasons(step.claims), self.alternatives(step.conclusion))
                return f"{said} Take the {number(len(step.conclusion))} cases in turn."
            case "search":
                sources = filter(None, [numbered("line", step.lines), self._rules(step.rules) or "the rules"])
                tried = f"{'With that, try' if step.premises else 'Try'} every {self.world} against {listing(sources)}"
                facts = self.facts(step.conclusion)
                outcome = f"in all that fit, {facts}" if facts else "none fits, a contradiction"
                return self.sentences(self.premises(step.premises), f"{tried}: {outcome}")
            case "count" if len(step.claims) > 2 or not step.conclusion:  # or it is too small to be told as a count
                return self._count(step)
        return self.follows(step)

    def follows(self, step: ArgumentStep) -> str:
        # What a condition says is in its own words.
        claims = [claim for claim in step.claims if not (claim.is_shipped and CONDITION in claim.grids)]

        def needs_restating(claim: Claim) -> bool:
            is_the_conclusion = step.conclusion and not (step.premises or claim.facts[1:])
            is_short = len(claim.facts) <= _MOST_SPELT_OUT or 1 in (len(claim.places), len(claim.items))
            if self.game.built_in:
                says_more = claim.amount or not claim.lines
            else:  # the quoted rule or entry will do, unless the step is one plain count
                says_more = len(claims) == 1 and bool(claim.lines or (claim.exact and claim.facts[2:]))
            return bool(says_more and is_short and not is_the_conclusion)

        reasons = self.reasons(claims, all(map(needs_restating, claims)))
        return self._inference(step, reasons, self.facts(step.conclusion))

    def _inference(self, step: ArgumentStep, reasons: tuple[str, str], result: str) -> str:
        said, by = reasons
        premises = self.premises(step.premises)
        if premises and not (result or by):
            return self.sentences(said, f"but {premises}: a contradiction")
        if f"{result} (" in said and not (premises or by):
            return self.sentences(said)
        ending = result or "there is a contradiction"
        if not (said or premises):
            return self.sentences(f"{by or 'by the rules, '}{ending}")
        *first, last = filter(None, [said, premises])
        return self.sentences(*first, f"{last}, so {by}{ending}")

    def case(self, number: int, supposition: ArgumentStep) -> str:
        return f"Case {number}: suppose that {self.facts(supposition.conclusion)}."

    def closing(self, ends: Sequence[int], supposition: int | None, conclusion: Sequence[Fact]) -> str:
        failed = f"{'Both cases fail' if len(ends) == 2 else 'Every case fails'} ({numbered('step', ends)})"
        wrong = f"what step {supposition} supposed is wrong: {self.facts(conclusion)}."
        if not conclusion:
            return f"{failed}: a contradiction."
        return f"{failed}, so {wrong}" if ends[1:] else f"So {wrong}"

    def _count(self, step: ArgumentStep) -> str:
        needed = [each for each in step.claims if each.floor]
        limits = [each for each in step.claims if each.ceiling]
        needs, room = ([claim.given(step.known) for claim in side] for side in (needed, limits))
        limited = {fact.opposite() for claim in room for fact in claim.facts}
        lone = [fact for claim in needs for fact in claim.facts if fact not in limited]
        wanted = number(sum(claim.least for claim in needs)) + (f" different {self.unit}s" if self.unit else " in all")
        others = f"the only other way{'s are' if lone[1:] else ' is'} that {self.facts(lone)}" if lone else ""
        space = number(sum(claim.ceiling for claim in room) + len(lone))
        facts = self.facts(step.conclusion)
        return self.sentences(
            f"count: {self.reasons(needed)[0]}",
            self.premises(step.premises),
            f"that {'still ' if step.premises else ''}takes {wanted}",
            f"but {clauses([self.reasons(limits)[0], others])}, which leaves room for {space}",
            f"nothing is to spare, so {facts}" if facts else "that is too few: a contradiction",
        )

    def after(self, lines: Sequence[int], possible: Sequence[Term], certain: Sequence[Term]) -> str:
        """What the state may be just after the last of these lines."""
        *earlier, line = lines
        before = "the lines before it" if len(earlier) > _MOST_SPELT_OUT else numbered("line", earlier)
        parts = [self.state(ATOM, (), certain, True)] if certain else []
        if others := [fact for fact in possible if fact not in certain]:
            parts.append(f"{'besides that ' if certain else ''}only {listing(map(show, others), 'or')} can be true")
        source = f"After {self.cited([Claim(lines=(line,))])}{f', with {before}' if earlier else ''}"
        return f"{source}, {clauses(parts) or 'none of the facts that matter here is true'}."

    # Worlds

    def world_rows(self, facts: Sequence[Fact]) -> list[tuple[str, str]]:
        """A world, from the cells that hold in it: (place, what it has)."""
        rows = grouped(facts, attrgetter("place")).items()
        return [(self.place(place), ", ".join(self.item(each.item) for each in own)) for place, own in rows]


def wording_of(log: Log) -> Wording:
    return log.game.part(Wording)(log)
