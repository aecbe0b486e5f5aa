"""A statement of a program as plain data: which predicates it derives, and which it reads."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from pyreason.engine.terms import Term

Predicate = tuple[str, int]
"""(name, arity)."""
Span = tuple[int, int, int, int]
"""(line, column, end line, end column), with columns in bytes as clingo counts them."""
Kind = Literal["rule", "choice", "constraint", "external", "declaration", "preference", "other"]


def signature(predicate: Predicate) -> str:
    return f"{predicate[0]}/{predicate[1]}"


def predicate_of(atom: Term) -> Predicate:
    return (atom[0], len(atom) - 1) if isinstance(atom, tuple) else (str(atom), 0)


class Mention(NamedTuple):
    """An atom in a statement."""

    predicate: Predicate
    line: int
    column: int
    end: int
    """The column after it."""
    arguments: tuple[Predicate | None, ...] = ()
    """The name and arity of each argument that is a constant or a function."""


class Statement(NamedTuple):
    """One rule or directive. In an outline its lines are those of `Rules.text`, and in a source those of its file."""

    kind: Kind
    line: int
    column: int
    end: tuple[int, int]
    text: str
    heads: tuple[Mention, ...] = ()
    body: tuple[Mention, ...] = ()
    needs: frozenset[Predicate] = frozenset()
    """The plain positive literals of its body, without which it cannot fire."""
    fragile: bool = False
    """What clingo makes of an `#external`, or of a disjunction with conditions, can hang on a rule that never fires."""

    @property
    def span(self) -> Span:
        return self.line, self.column, *self.end

    @property
    def derives(self) -> set[Predicate]:
        return set() if self.kind == "declaration" else {mention.predicate for mention in self.heads}

    @property
    def reads(self) -> set[Predicate]:
        return {mention.predicate for mention in self.body}

    def moved(self, lines: int) -> "Statement":
        """The same statement, so many lines further down."""
        heads, body = (
            tuple(each._replace(line=each.line + lines) for each in part) for part in (self.heads, self.body)
        )
        return self._replace(line=self.line + lines, end=(self.end[0] + lines, self.end[1]), heads=heads, body=body)


def heads_of(statements: Iterable[Statement], *predicates: Predicate) -> list[Mention]:
    """The atoms of these predicates that the statements derive."""
    return [head for each in statements if each.derives for head in each.heads if head.predicate in predicates]
