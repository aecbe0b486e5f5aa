"""All that the rest of the program may ask of a game."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Knowledge
from pyreason.engine.reasoning import reason
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.scan import without_comments
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Term, name_term, text_of
from pyreason.errors import LogError
from pyreason.limits import MAX_PLAYERS
from pyreason.logs.header import Header
from pyreason.logs.words import quoted
from pyreason.model.entries import Turn

if TYPE_CHECKING:
    from pyreason.engine.rules.conditions import Condition
    from pyreason.model.added_moves import AddedMoves
    from pyreason.model.lexicon import Lexicon
    from pyreason.model.log import Log

Event = TypeVar("Event")
Part = TypeVar("Part", bound=Callable[..., Any])
Cell = tuple[Term, Term]
"""(place, item)."""


@dataclass(frozen=True)
class Given:
    """The event of a `given:` line, in any game. It is no move, and a game's own code is never handed one."""

    condition: "Condition"


class AddedMove(Turn):
    """The event of `MOVE: ANSWER`, for a move that a house rule adds to a built-in game, whose code never gets one."""


class Seats:
    """Who plays, by the header's `players:` and `me:`. No player may have one of the `reserved` names."""

    def __init__(self, header: Header, reserved: Collection[str] = ()) -> None:
        self.header = header
        self.names = header.seated
        self.me = header.me
        self.players = self.names.names
        """In seat order."""
        header.reserve(reserved, self.players)
        self.terms: dict[Term, str] = {}
        for name in self.players:
            term = name_term(name)
            if (other := self.terms.setdefault(term, name)) != name:
                cause = f"the rules would know two players, {quoted(other)} and {quoted(name)}, as {term}"
                raise header.fault("players", cause)

    def after(self, player: str) -> tuple[str, ...]:
        """The other players, from the one seated next."""
        seat = self.players.index(player)
        return self.players[seat + 1 :] + self.players[:seat]

    def check_count(self, game: str, rules: Program, lifted: bool = False) -> None:
        """Against the rules' `player_range/2`, whose upper end may be `lifted`."""
        ranges = (pair for pair in rules.facts("player_range", 2) if all(isinstance(end, int) for end in pair))
        least, most = next(ranges, (2, MAX_PLAYERS))
        count = len(self.players)
        if count < least or (count > most and not lifted):
            hint = "; put commas between the names" if count == 1 and " " in self.players[0] else ""
            raise self.header.fault(
                "players", f"{game} takes {least} to {most} players, but the header names {count}{hint}"
            )


def seat_facts(players: Iterable[str]) -> list[Term]:
    seats = enumerate(map(name_term, players), 1)
    return [fact for seat, player in seats for fact in (("player", player), ("seat", player, seat))]


class Game(ABC, Generic[Event]):
    """One game as a header sets it up. An `Event` is what one entry says, as a frozen value in the game's words."""

    rule_file: ClassVar[str] = ""
    """The top file of a built-in game, inside `asp/`."""
    added_files: ClassVar[tuple[str, ...]] = ()
    """Rule files that an earlier release did not have. A copy of `asp/` that lacks one is given the shipped file."""
    sample_headers: ClassVar[tuple[str, ...]] = ()
    """What `rules check` tries a house rule on, without `game:`. The usual one is first."""
    parts: ClassVar[Mapping[str, str]] = {}
    """Where this game keeps its own versions of general classes and functions, as "module:name". See `part`."""
    header_keys: ClassVar[tuple[str, ...]] = ()
    tabulate: ClassVar[bool] = False
    watched: ClassVar[tuple[tuple[str, int], ...]] = ()
    """Predicates, as (name, arity), whose odds the sheet keeps beside the cells'."""
    extra_grids: ClassVar[tuple[str, ...]] = ()
    """Predicates of (place, item) that the sheet's JSON gives in the form of `cells`, under their own names."""
    complete_alone: ClassVar[bool] = True
    """Whether its rules make sense without the files that are added to them, which are then house rules."""

    def __init__(self, name: str, header: Header, rules: Rules) -> None:
        """Subclasses read the header here, raising LogError for what is wrong with it."""
        self.name = name
        """As in a log's `game:` line."""
        self.built_in = bool(self.rule_file)
        self.header = header
        self.added_moves: AddedMoves | None = None
        if self.built_in and rules.extended:
            from pyreason.model.added_moves import added_moves

            self.added_moves = added_moves(rules, self.rule_file)
        self.rules = rules.plus(self.added_moves.evidence) if self.added_moves else rules
        self.written = rules
        """The rules as their author wrote them, without any that the reasoner adds."""
        self.place_names: dict[Term, str] = {}
        """In the order of the sheet. Cells come from `cell/2`; a term that is not named here prints as itself."""
        self.item_names: dict[Term, str] = {}

    @classmethod
    def part(cls, general: Part) -> Part:
        """This game's own version of a general class or function, or else the general one: `game.part(Wording)(log)`.

        The layer that defines `general` thus fixes the type, and a part is not imported until it is needed.
        """
        own = cls.parts.get(general.__name__)
        return resolve_name(own) if own else general

    def check_playable(self) -> None:
        """Raise LogError if this game has no moves to advise on or to play."""
        return

    def remade(self, header: Header | None = None, rules: Rules | None = None) -> Self:
        """The same game under another header, or other rules."""
        return type(self)(self.name, header or self.header, rules or self.written)

    def with_header_lines(self, *lines: str) -> Self:
        """The same game under a header that says more. A line replaces any that has its key."""
        return self.remade(self.header.plus(*lines))

    @cached_property
    def cited(self) -> Rules:
        """The written rules, as they stand at the start of `rules`: what an argument may cite."""
        return self.written

    @cached_property
    def setup(self) -> Setup:
        return Setup(self.rules, tuple(self.public_facts()), self.tabulate)

    def public_facts(self) -> list[Term]:
        """What the header tells everyone."""
        return []

    def private_facts(self) -> list[Term]:
        """What the header tells me alone, such as my hand."""
        return []

    @abstractmethod
    def read(self, text: str) -> Event:
        """One entry. Raises LogError, without a line number, for what is unknown, ambiguous or wrong in itself."""

    @abstractmethod
    def write(self, event: Event) -> str:
        """The line that reads back as this event."""

    @abstractmethod
    def facts(self, step: int, event: Event) -> list[Term]:
        """What was typed, as facts. Steps count the entries from 1."""

    def given_facts(self, given: Given, step: int | None) -> list[Term]:
        """Of a `given:` line that stands just before this step, or with None after the last."""
        return given.condition.required()

    def bounds(self, log: "Log") -> list[Term]:
        """Facts that follow from the whole log, and that spare the grounder work."""
        return []

    def ground(self, log: "Log") -> Program:
        return self.setup.ground(log.facts())

    def knowledge(self, log: "Log") -> Knowledge | None:
        predicates = (*self.watched, *((grid, 2) for grid in self.extra_grids))
        watch = [literal for predicate in predicates for literal in log.program.atoms(*predicate).values()]
        return reason(log.program, watch=watch, setup=self.setup)

    def check_sequence(self, earlier: Sequence[Event], event: Event) -> None:
        """Raise LogError if this event is wrong in itself after those. Most games police nothing."""
        return

    def condition(self, text: str, stated: bool = False) -> "Condition":
        """Raises LogError, without a line number, for one that is malformed or is not in this game's words."""
        from pyreason.engine.rules.conditions import read_condition  # most logs have none

        self.lexicon.check(condition := read_condition(text), stated)
        return condition

    def check_house_rules(self) -> None:
        """Raise RuleError for a misspelt house rule, which clingo would take as one that never applies."""
        if self.complete_alone and any(source.house for source in self.written.sources):
            self.lexicon.check_house_rules()

    @cached_property
    def lexicon(self) -> "Lexicon":
        from pyreason.model.lexicon import Lexicon

        return Lexicon(self.written, self)

    def owns(self, keyword: str, line: str) -> bool:
        """Whether a line that begins with a keyword is an entry after all: a move or a player may have that name."""
        if not (self.built_in or has_constant(self.written, keyword)):
            return False
        try:
            self.read(line)
        except LogError:
            return False
        return True

    def place_name(self, place: Term) -> str:
        return self.place_names.get(place) or text_of(place)

    def item_name(self, item: Term) -> str:
        return self.item_names.get(item) or text_of(item)

    def secret_name(self, terms: Sequence[Term]) -> str:
        """One possible solution, as JSON has it."""
        return ", ".join(map(self.item_name, terms))

    def secret_in_words(self, terms: Sequence[Term]) -> str:
        return self.secret_name(terms)

    @abstractmethod
    def find_cell(self, place: str, item: str, cells: Sequence[Cell]) -> Cell:
        """The cell that a user means, as in `why LOG PLACE ITEM`."""

    def cell_named(self, atom: Term, cells: Sequence[Cell]) -> Cell | None:
        """The cell that holds exactly when this atom does."""
        return next((cell for cell in cells if ("holds", *cell) == atom), None)

    def vocabulary(self) -> list[str]:
        """Names and phrases to complete at the prompt."""
        return [*self.place_names.values(), *self.item_names.values()]


def has_constant(rules: Rules, name: str) -> bool:
    """Whether it is an argument somewhere in the rules."""
    return name in rules.text and bool(re.search(rf"[(,;=]\s*{name}\s*[),;]", without_comments(rules.text)))
