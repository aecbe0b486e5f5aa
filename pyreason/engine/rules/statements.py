"""A rule as plain data: which predicates it derives, and which it reads."""

from typing import Literal, NamedTuple

Predicate = tuple[str, int]
"""(name, arity)."""
Span = tuple[int, int, int, int]
"""(line, column, end line, end column), with columns in bytes as clingo counts them."""


def signature(predicate: Predicate) -> str:
    return f"{predicate[0]}/{predicate[1]}"


class Mention(NamedTuple):
    predicate: Predicate
    line: int
    column: int
    arguments: tuple[Predicate | None, ...] = ()
    """The name and arity of each argument that is a constant or a function."""


class Written(NamedTuple):
    """A statement of one file, with what a quick look shows. Predicates go by their names alone."""

    line: int
    text: str
    kind: Literal["rule", "constant", "declaration", "fragile", "other"] = "rule"
    """What clingo makes of an `#external`, or of a disjunction with conditions, can hang on a rule that never fires."""
    gives: frozenset[str] = frozenset()
    reads: frozenset[str] = frozenset()
    needs: frozenset[str] = frozenset()
    """The plain positive literals of its body, without which it cannot fire."""


Path = tuple[str | int, ...]
"""A place inside an atom, as the name and the argument's number at each level."""


class Places(NamedTuple):
    """Where an atom has variables."""

    predicate: str
    variables: dict[Path, str]


class Joins(NamedTuple):
    """A normal rule, or a constraint."""

    head: Places | None
    needed: list[Places]
    """The plain positive literals of its body."""
    others: list[Places]


class Statement(NamedTuple):
    """Lines and columns are those of `Rules.text`."""

    kind: Literal["rule", "choice", "constraint", "external", "declaration", "preference", "other"]
    line: int
    column: int
    end: tuple[int, int]
    heads: tuple[Mention, ...] = ()
    body: tuple[Mention, ...] = ()

    @property
    def span(self) -> Span:
        return self.line, self.column, *self.end

    @property
    def derives(self) -> set[Predicate]:
        return set() if self.kind == "declaration" else {mention.predicate for mention in self.heads}

    @property
    def reads(self) -> set[Predicate]:
        return {mention.predicate for mention in self.body}
