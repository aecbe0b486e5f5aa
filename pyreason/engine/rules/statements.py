"""A statement of a program as plain data: which predicates it derives, and which it reads."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from pyreason.engine.terms import Term

Predicate = tuple[str, int]
"""(name, arity)."""
Span = tuple[int, int]
"""(start, end), as offsets into a text."""
Kind = Literal["rule", "choice", "constraint", "external", "declaration", "preference", "other"]


def signature(predicate: Predicate) -> str:
    return f"{predicate[0]}/{predicate[1]}"


def predicate_of(atom: Term) -> Predicate:
    return (atom[0], len(atom) - 1) if isinstance(atom, tuple) else (str(atom), 0)


class Mention(NamedTuple):
    """An atom in a statement."""

    predicate: Predicate
    start: int
    end: int
    arguments: tuple[Predicate | None, ...] = ()
    """The name and arity of each argument that is a constant or a function."""

    def moved(self, characters: int) -> "Mention":
        return self._replace(start=self.start + characters, end=self.end + characters)


class Statement(NamedTuple):
    """One rule or directive. In an outline its place is in `Rules.text`, and in a source it is in that file."""

    kind: Kind
    line: int
    start: int
    text: str
    heads: tuple[Mention, ...] = ()
    body: tuple[Mention, ...] = ()
    derives: frozenset[Predicate] = frozenset()
    """The predicates of its heads, unless it only declares them."""
    reads: frozenset[Predicate] = frozenset()
    needs: frozenset[Predicate] = frozenset()
    """The plain positive literals of its body, without which it cannot fire."""
    fragile: bool = False
    """What clingo makes of an `#external`, or of a disjunction with conditions, can hang on a rule that never fires."""

    @property
    def span(self) -> Span:
        return self.start, self.start + len(self.text)

    def moved(self, lines: int, characters: int) -> "Statement":
        heads, body = (tuple(each.moved(characters) for each in part) for part in (self.heads, self.body))
        return self._replace(line=self.line + lines, start=self.start + characters, heads=heads, body=body)


def heads_of(statements: Iterable[Statement], *predicates: Predicate) -> list[Mention]:
    """The atoms of these predicates that the statements derive."""
    return [head for each in statements if each.derives for head in each.heads if head.predicate in predicates]


def spliced(text: str, edits: Mapping[Span, str]) -> str:
    """Replace parts of a text, which must not overlap. An empty span is an insertion."""
    pieces = []
    at = 0
    for (start, end), new in sorted(edits.items()):
        pieces += [text[at:start], new]
        at = end
    return "".join(pieces) + text[at:]
