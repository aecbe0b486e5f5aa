"""What an argument is made of: facts, the claims of entries and rules, and steps."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from pyreason.engine.ground.program import Program
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.outline import outline_of
from pyreason.engine.rules.scan import bare, without_comments
from pyreason.engine.rules.shown import OPTIMUM, SHOWN, as_typed
from pyreason.engine.rules.statements import predicate_of, signature
from pyreason.engine.rules.tracing import comment_on
from pyreason.engine.terms import Term, show
from pyreason.model.game import Game

Kind = Literal["follows", "count", "either", "suppose", "refuted", "cases", "search"]
ATOM = "atom"
"""The grid of a fact about an atom that the program chooses, and that is no cell. Its item is the atom."""
CONDITION = "condition"
"""The grid of a fact that says that a condition holds. Its place is the text, and its item the atom."""
_SHOW = re.compile(rf"^{SHOWN}\((.*?) ?\) :-")
_OBJECTIVE = re.compile(r":~[^\]]*\]|#m(?:in|ax)imi[sz]e[^}]*\}\s*\.")


class Fact(NamedTuple):
    """The statement that one cell holds, or that it does not."""

    grid: str
    """`holds`, one of the game's `extra_grids`, or a predicate such as `does/3`, whose item is then a tuple."""
    place: Term
    item: Term
    true: bool

    def opposite(self) -> "Fact":
        return Fact(self.grid, self.place, self.item, not self.true)

    @property
    def state(self) -> str:
        return "yes" if self.true else "no"

    @property
    def atom(self) -> Term:
        if self.grid in (ATOM, CONDITION):
            return self.item
        name, _, arity = self.grid.partition("/")
        return name, self.place, *(self.item[1:] if arity and isinstance(self.item, tuple) else (self.item,))

    def literal(self, program: Program) -> int:
        return program.literal(self.atom) * (1 if self.true else -1)

    def to_dict(self, game: Game[Any]) -> dict[str, Any]:
        if self.grid == CONDITION:
            return {"condition": self.place, "state": self.state}
        if self.grid == ATOM:
            place = as_typed(signature(predicate_of(self.item))).removeprefix("_past_")
            item = spelt(self.item)
        else:
            place = game.place_name(self.place)
            item = game.item_name(self.item)
        return {"grid": self.grid, "place": place, "item": item, "state": self.state}


def spelt(atom: Term) -> str:
    """An atom as the rules spell it. The reasoner's copy of it for one entry has the step as its first argument."""
    if isinstance(atom, tuple) and atom[0].startswith("_past_"):
        name = atom[0].removeprefix("_past_")
        step, *arguments = atom[1:]
        return f"{show((name, *arguments) if arguments else name)} at move {step}"
    return as_typed(show(atom))


class CitedRule(NamedTuple):
    """A rule of a user's game, or one that the user added to a built-in game, changed in it or removed from it."""

    file: str
    line: int | None
    """None for a removed rule, and where the whole file is meant."""
    text: str
    comment: str = ""
    """What stands just above the rule, or after it on its line."""

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else self.file


@lru_cache(maxsize=256)
def rules_at(rules: Rules, lines: frozenset[int]) -> tuple[CitedRule, ...]:
    """The rules that begin on these lines of `rules.text`."""
    if not lines:  # a large program is slow to outline
        return ()
    texts: dict[int, list[str]] = {line: [] for line in sorted(lines)}
    for statement in outline_of(rules).statements:
        if statement.line in lines:
            text = _SHOW.sub(r"#show \1 :", bare(statement.text, " ")).replace(" : .", ".")
            texts[statement.line].append(as_typed(text))
    cited = (CitedRule(*rules.place_of(line), " ".join(text), comment_on(rules, line)) for line, text in texts.items())
    return tuple(rule for each in cited for rule in (_objective(rules, each) if each.file == OPTIMUM else [each]))


def _objective(rules: Rules, bound: CitedRule) -> Iterator[CitedRule]:
    """The reasoner writes the bounds on the cost, so the user's whole objective is cited for one."""
    comment = bound.comment
    for found in _OBJECTIVE.finditer(without_comments(rules.text)):
        place = rules.locate(found.start(), "")
        yield CitedRule(str(place.file), place.line, as_typed(bare(rules.text[slice(*found.span())], " ")), comment)
        comment = ""


class Claim(NamedTuple):
    """What an entry or a rule demands: that at least `least` of these facts are so."""

    facts: tuple[Fact, ...] = ()
    least: int = 0
    """0 where it is no plain count. `facts` are then the cells that it speaks of."""
    lines: tuple[int, ...] = ()
    """Empty for what the rules and the header demand."""
    rules: tuple[CitedRule, ...] = ()
    """The user's own rules that it comes from. In a built-in game, those without which it would not be demanded."""
    exact: bool = False
    """The same source also demands that no more are so."""

    @property
    def floor(self) -> int:
        """N, if the claim is that at least N of these cells hold."""
        return self.least if all(fact.true for fact in self.facts) else 0

    @property
    def ceiling(self) -> int:
        """N, if the claim is that at most N of these cells hold."""
        return len(self.facts) - self.least if self.least and not any(fact.true for fact in self.facts) else 0

    @property
    def amount(self) -> int:
        return self.floor or self.ceiling

    @property
    def is_shipped(self) -> bool:
        """Whether it comes from the header and the rules of a built-in game alone."""
        return not (self.lines or self.rules)

    @property
    def grids(self) -> set[str]:
        return {fact.grid for fact in self.facts}

    @property
    def places(self) -> list[Term]:
        return list(dict.fromkeys(fact.place for fact in self.facts))

    @property
    def items(self) -> list[Term]:
        return list(dict.fromkeys(fact.item for fact in self.facts))

    def given(self, known: set[Fact]) -> "Claim":
        """What it still demands of its other facts."""
        rest = tuple(fact for fact in self.facts if known.isdisjoint([fact, fact.opposite()]))
        return Claim(rest, self.least - len(known.intersection(self.facts)))


def lines_of(claims: Iterable[Claim]) -> list[int]:
    return sorted({line for claim in claims for line in claim.lines})


def rules_of(claims: Iterable[Claim]) -> list[CitedRule]:
    return sorted(
        {rule for claim in claims for rule in claim.rules}, key=lambda rule: rule._replace(line=rule.line or 0)
    )


Premises = Mapping[Fact, int | str]
"""Each fact with the step that showed it, or with where the header gives it, such as "my cards"."""


@dataclass
class ArgumentStep:
    """It asserts that `conclusion` is so in every world where `supposing` is.

    That follows from the rules, the header, its `lines`, and what the steps that it `uses` assert.
    """

    kind: Kind
    claims: Sequence[Claim]
    """All that it takes from the entries, the header and the rules."""
    conclusion: Sequence[Fact]
    """All of these facts, or in a step of the kind `either`, one of them at least. With none, a contradiction."""
    uses: Sequence[int] = ()
    """Steps count from 1."""
    supposing: Sequence[Fact] = ()
    premises: Premises = field(default_factory=dict)
    known: set[Fact] = field(default_factory=set)
    """What the premises say of the claims' own cells."""
    text: str = ""

    @property
    def lines(self) -> list[int]:
        return lines_of(self.claims)

    @property
    def rules(self) -> list[CitedRule]:
        return rules_of(self.claims)

    def to_dict(self, game: Game[Any]) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "lines": self.lines,
            "uses": list(self.uses),
            "rules": [rule._asdict() for rule in self.rules],
            "supposing": [fact.to_dict(game) for fact in self.supposing],
            "conclusion": [fact.to_dict(game) for fact in self.conclusion] or None,
        }
