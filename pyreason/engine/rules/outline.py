"""Which predicates a program defines, and which depend on which."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Set
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate, chain

from pyreason.engine.rules.files import Rules, Source
from pyreason.engine.rules.scan import bare, without_comments
from pyreason.engine.rules.statements import Predicate, Statement
from pyreason.errors import LimitError, LogError


class Outline:
    def __init__(self, statements: list[Statement]) -> None:
        self.statements = statements
        self.defined = {predicate for statement in statements for predicate in statement.derives}
        self.read = {predicate for statement in statements for predicate in statement.reads}
        self.chosen = {predicate for each in statements if each.kind == "choice" for predicate in each.derives}
        self._inputs: dict[Predicate, set[Predicate]] = defaultdict(set)
        self._outputs: dict[Predicate, set[Predicate]] = defaultdict(set)
        for statement in statements:
            # The heads of one choice stand or fall together.
            inputs = statement.reads | (statement.derives if statement.kind == "choice" else set())
            for head in statement.derives:
                self._inputs[head] |= inputs
            for predicate in inputs:
                self._outputs[predicate] |= statement.derives

    def following(self, predicates: Iterable[Predicate], but: Collection[Predicate] = ()) -> set[Predicate]:
        """These predicates, and all that depend on them other than through `but`."""
        return _reached(predicates, self._outputs, but)

    def needed_for(self, predicates: Iterable[Predicate], but: Collection[Predicate] = ()) -> set[Predicate]:
        """These predicates, and all that they depend on other than through `but`."""
        return _reached(predicates, self._inputs, but)

    def is_recursive(self, statement: Statement) -> bool:
        return not statement.derives.isdisjoint(self.needed_for(statement.reads))


def _reached(
    start: Iterable[Predicate], edges: Mapping[Predicate, set[Predicate]], but: Collection[Predicate]
) -> set[Predicate]:
    reached = set()
    stack = list(start)
    while stack:
        predicate = stack.pop()
        if predicate not in reached and predicate not in but:
            reached.add(predicate)
            stack += edges.get(predicate, ())
    return reached


@lru_cache(maxsize=16)
def outline_of(rules: Rules) -> Outline:
    """Leaves out the header's constants, which come last."""
    starts = accumulate((len(source.text) + 1 for source in rules.sources), initial=0)
    return Outline(list(chain(*map(_statements_at, rules.sources, rules.first_lines, starts))))


@lru_cache(maxsize=256)
def _statements_at(source: Source, first_line: int, start: int) -> list[Statement]:
    """A source's statements, placed as if it began on this line and at this offset of `Rules.text`."""
    return [each.moved(first_line - 1, start) for each in source.statements] if start else source.statements


def statements_only_in(rules: Rules, other: Rules) -> list[Statement]:
    """Those of `rules` that `other` lacks, whatever their spacing and comments."""
    known = {bare(each.text) for each in outline_of(other).statements}
    return [each for each in outline_of(rules).statements if bare(each.text) not in known]


@lru_cache(maxsize=64)
def live_statements(
    rules: Rules, given: frozenset[Predicate], false: frozenset[Predicate] = frozenset()
) -> list[Statement]:
    """The statements that can fire if only the `given` predicates have facts, and the `false` ones no rules.

    clingo spends more on preparing a rule than on grounding a small one, and a sheet needs none of the rules of play.
    """
    statements = [each for source in rules.sources for each in source.statements if each.kind != "declaration"]
    statements = [each for each in statements if not false or false.isdisjoint(each.derives)]
    if any(each.fragile for each in statements):
        return statements
    waiting: dict[Predicate, list[Statement]] = defaultdict(list)
    possible = set(given)
    unseen = list(statements)
    while unseen:
        statement = unseen.pop()
        if missing := statement.needs - possible:
            waiting[min(missing)].append(statement)
        else:
            possible |= statement.derives
            unseen += (each for head in statement.derives for each in waiting.pop(head, ()))
    return [each for each in statements if each.needs <= possible]


def text_of_statements(statements: Iterable[Statement], rules: Rules) -> str:
    """A program of some of the statements of these rules, with the header's constants."""
    return "\n".join((*(each.text for each in statements), *rules.overrides, ""))


def without_rules_for(rules: Rules, predicates: Set[Predicate]) -> Rules:
    """Drop the plain rules that derive these predicates. That is sound if no other statement reads them."""
    statements = outline_of(rules).statements
    spans = [each.span for each in statements if each.kind == "rule" and each.derives <= predicates]
    return rules.without(spans) if spans else rules


def sliced(rules: Rules, wanted: Iterable[Predicate]) -> Rules:
    """The same answer sets as far as `wanted` goes, without the rules that only derive something else."""
    outline = outline_of(rules)
    # A rule on a loop through `not` can rule out answer sets, as a constraint does.
    binding = (each for each in outline.statements if each.kind != "rule" or outline.is_recursive(each))
    needed = outline.needed_for({*wanted}.union(*(each.reads | each.derives for each in binding)))
    return without_rules_for(rules, outline.defined - needed)


def runaway_hint(rules: Rules) -> str:
    """For rules that were stopped at a limit: a sentence on the likeliest cause."""
    with suppress(LimitError, LogError):
        for source in [each for each in rules.sources if not each.shipped] or rules.sources:
            for statement in source.statements:
                code = without_comments(statement.text)
                place = f". The likely cause is {source.name}, line {statement.line}: that rule"
                if grows_without_bound(statement, outline_of(rules)):
                    return f"{place} makes new terms out of its own results, with no bound"
                if ".." in code and re.search(r"\b\d{5}", code):
                    return f"{place} has a huge range"
    return ". A rule may derive new atoms without end, or combine too many"


def grows_without_bound(statement: Statement, outline: Outline) -> bool:
    """Whether a rule seems to compute new terms from its own results, at once or by way of the next state."""
    code = without_comments(statement.text).replace(":-", "")
    if ("becomes_true", 1) in statement.derives and ("true_now", 1) in outline.needed_for(statement.reads):
        head = without_comments(statement.text).partition(":-")[0]
        computed = re.search(r"[-+*]", head) and not re.search(r"[\\/]", head)
        grows: object = computed or re.search(r"\(\s*(\w+)\([^()]*\w+\(.*true_now\(\s*\1\(", code, re.DOTALL)
    else:
        nests = any(shape and shape[1] for head in statement.heads for shape in head.arguments)
        grows = outline.is_recursive(statement) and (nests or re.search(r"[-+*]", code))
    return bool(grows) and not re.search("[<>]", code)
