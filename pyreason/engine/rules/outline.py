"""Which predicates a program defines, and which depend on which."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from contextvars import Context
from functools import lru_cache

from pyreason.engine.ground import sandbox
from pyreason.engine.rules.files import Rules, Source
from pyreason.engine.rules.statements import Predicate, Statement
from pyreason.errors import LimitError, LogError
from pyreason.limits import check_time, time_limit

_SECONDS_FOR_A_HINT = 3


class Outline:
    def __init__(self, statements: list[Statement]) -> None:
        self.statements = statements
        self.defined = {predicate for statement in statements for predicate in statement.derives}
        self.read = {predicate for statement in statements for predicate in statement.reads}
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
        """These, and all that depend on them other than through `but`."""
        return _reached(predicates, self._outputs, but)

    def needed_for(self, predicates: Iterable[Predicate], but: Collection[Predicate] = ()) -> set[Predicate]:
        """These, and all that they depend on other than through `but`."""
        return _reached(predicates, self._inputs, but)


def _reached(
    start: Iterable[Predicate], edges: Mapping[Predicate, set[Predicate]], but: Collection[Predicate]
) -> set[Predicate]:
    reached, stack = set(), list(start)
    while stack:
        predicate = stack.pop()
        if predicate not in reached and predicate not in but:
            reached.add(predicate)
            stack += edges.get(predicate, ())
    return reached


@lru_cache(maxsize=16)
def outline_of(rules: Rules) -> Outline:
    """Leaves out the header's constants, which come last."""
    files = zip(rules.sources, rules.first_lines, strict=False)
    return Outline([statement for source, line in files for statement in _statements(source, line)])


@lru_cache(maxsize=256)
def _statements(source: Source, first_line: int) -> list[Statement]:
    from pyreason.engine.rules import syntax  # clingo.ast, which the sheet of a built-in game never needs

    return sandbox.run(f"reading {source.name}", syntax.statements, source.text, first_line)


def without_rules_for(rules: Rules, predicates: Set[Predicate]) -> Rules:
    """Without the plain rules that derive these, which is sound if no other statement reads them."""
    statements = outline_of(rules).statements
    spans = [each.span for each in statements if each.kind == "rule" and each.derives <= predicates]
    return rules.without(spans) if spans else rules


def sliced(rules: Rules, wanted: Iterable[Predicate]) -> Rules:
    """The same answer sets as far as `wanted` goes, without the rules that only derive something else."""
    outline = outline_of(rules)
    needed = outline.needed_for({*wanted}.union(*(each.reads | each.derives for each in _binding(outline))))
    return without_rules_for(rules, outline.defined - needed)


def given_the_world(
    rules: Rules, wanted: Collection[Predicate], world: Set[Predicate], changing: Set[Predicate]
) -> tuple[Rules, set[Predicate]]:
    """(the plain rules that `wanted` needs, the predicates that they read of one answer set, to be given as facts).

    No choice or constraint may read what is `changing`.
    """
    outline = outline_of(rules)
    open_ended = {*world}.union(*(each.derives for each in _binding(outline)))
    uncertain = outline.following(open_ended) - changing
    needed = outline.needed_for(wanted, but=uncertain)
    dropped = [each for each in outline.statements if each.kind != "other" and each.derives.isdisjoint(needed)]
    read = {*wanted}.union(*(each.reads for each in outline.statements if each.derives & needed))
    return rules.without(each.span for each in dropped), read & uncertain


def _binding(outline: Outline) -> Iterator[Statement]:
    """Those that may make or rule out answer sets: a rule on a loop through `not` can, as a constraint does."""
    for each in outline.statements:
        if each.kind != "rule" or not each.derives.isdisjoint(outline.needed_for(each.reads)):
            yield each


def runaway_hint(rules: Rules) -> str:
    """For rules that were stopped at a limit: a sentence on the likeliest cause."""
    with suppress(LimitError, LogError):
        if hint := Context().run(_suspect, rules):  # the question's own clock may have run out
            return f". {hint}"
    return ". A rule may derive new atoms without end, or combine too many"


def _suspect(rules: Rules) -> str | None:
    from pyreason.engine.rules import syntax

    with time_limit(_SECONDS_FOR_A_HINT):
        outline, recursive = outline_of(rules), set()
        for index, statement in enumerate(outline.statements):
            check_time()
            if statement.reads and statement.derives & outline.needed_for(statement.reads):
                recursive.add(index)
        suspects = sandbox.run("reading the rules", syntax.growth, rules.text, recursive)
    users = {source.name for source in rules.sources if not source.shipped} or {each.name for each in rules.sources}
    for index, feeds_itself in suspects:
        statement = outline.statements[index]
        place = rules.listing.fault("", statement.line, statement.column)
        if place.file in users:
            cause = "makes new terms out of its own results, with no bound" if feeds_itself else "has a huge range"
            return f"The likely cause is {place.file}, line {place.line}: that rule {cause}"
    return None
