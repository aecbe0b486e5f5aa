"""A log once it is read: a game and its entries."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic

from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Knowledge
from pyreason.engine.terms import Term
from pyreason.errors import LogError, located
from pyreason.limits import MAX_ENTRIES, check_size
from pyreason.logs.header import COMMON_KEYS, misspelt_key
from pyreason.logs.lines import BULLET, Line, keyword_of, numbered_lines, split_lines
from pyreason.model.game import AddedMove, Event, Game, Given


@dataclass(frozen=True)
class Entry(Generic[Event]):
    line: int
    text: str
    """As typed, without its comment."""
    event: Event

    @property
    def is_games_own(self) -> bool:
        """Whether the game's reader made its event, so that the game's code knows what it is."""
        return not isinstance(self.event, Given | AddedMove)


@dataclass(frozen=True, eq=False)
class Log:
    """Immutable, so each is grounded and counted at most once."""

    game: Game[Any]
    entries: tuple[Entry[Any], ...]
    source: str
    """The file, as errors name it."""
    last_line: int
    expectations: tuple[Line, ...] = ()
    """Its `expect` lines, which only `rules test` reads."""

    def add(self, text: str) -> "Log":
        """The log with one or more lines typed at its end."""
        lines = numbered_lines(text, self.source, self.last_line + 1)
        return self.add_lines(lines, self.last_line + max(1, len(split_lines(text))))

    def add_lines(self, lines: Sequence[Line], last_line: int) -> "Log":
        check_size(len(self.entries) + len(self.expectations) + len(lines), MAX_ENTRIES, "entries in a log")
        entries = list(self.entries)
        events = self.events()
        expectations = list(self.expectations)
        for line in lines:
            if self._keyword(line.text) == "expect":
                expectations.append(line)
                continue
            with located(line.number, self.source):
                try:
                    entry = Entry(line.number, line.text, self.read(line.text))
                except LogError as error:
                    raise self._as_header_line(line, first=not entries) or error from None
                if entry.is_games_own:
                    self.game.check_sequence(events, entry.event)
                    events.append(entry.event)
            entries.append(entry)
        return replace(self, entries=tuple(entries), last_line=last_line, expectations=tuple(expectations))

    def read(self, text: str) -> Any:
        """The event of one entry: the game's own, or one that any game may have."""
        if self._keyword(text) == "given":
            return self._given(keyword_of(text)[1])
        for _ in range(2):  # as typed first, since "- a" is a term too; a nested list has two bullets
            try:
                return self._move(text)
            except LogError:
                if not (bullet := BULLET.match(text)):
                    raise
                text = text[bullet.end() :].strip()
        return self._move(text)

    def _move(self, text: str) -> Any:
        try:
            return self.game.read(text)
        except LogError:
            if not ((added := self.game.added_moves) and added.begins(text)):
                raise
        turn = added.read(text, self.game.setup.catalogue(self.game.private_facts()))
        return AddedMove(turn.move, turn.answer)

    def _keyword(self, text: str) -> str:
        keyword = keyword_of(text)[0]
        return "" if keyword and self.game.owns(keyword, text) else keyword

    def _given(self, rest: str) -> Given:
        if not rest.startswith(":"):
            raise LogError('expected a colon, as in "given: CONDITION"')
        return Given(self.game.condition(rest[1:], stated=True))

    def _as_header_line(self, line: Line, first: bool) -> LogError | None:
        if keyword_of(line.text)[0] == "given" or (self.game.added_moves and self.game.added_moves.begins(line.text)):
            return None
        return misspelt_key(line, COMMON_KEYS + self.game.header_keys, anything=first and self.game.built_in)

    def add_events(self, events: Iterable[Any]) -> "Log":
        """For events that a program made, which need no reading."""
        added = [Entry(line, self.game.write(event), event) for line, event in enumerate(events, self.last_line + 1)]
        return replace(self, entries=(*self.entries, *added), last_line=self.last_line + len(added))

    def keeping(self, entries: Iterable[Entry[Any]]) -> "Log":
        """The same header with these entries."""
        return replace(self, entries=tuple(entries))

    def events(self) -> list[Any]:
        """The events that the game's own reader made."""
        return [entry.event for entry in self.entries if entry.is_games_own]

    @cached_property
    def moves(self) -> tuple[Entry[Any], ...]:
        """The entries that are steps of the game: all but the `given:` lines."""
        return tuple(entry for entry in self.entries if not isinstance(entry.event, Given))

    def entry(self, line: int) -> Entry[Any]:
        return next(entry for entry in self.entries if entry.line == line)

    def quote(self, lines: Iterable[int]) -> list[dict[str, Any]]:
        """The entries on these lines, as JSON has them."""
        return [{"line": line, "text": self.entry(line).text} for line in lines]

    def facts_by_line(self) -> dict[int, list[Term]]:
        facts = {}
        step = 1
        for entry in self.entries:
            if isinstance(entry.event, Given):
                facts[entry.line] = self.game.given_facts(entry.event, step if step <= len(self.moves) else None)
            else:
                facts[entry.line] = self._facts(step, entry.event)
                step += 1
        return facts

    def _facts(self, step: int, event: Any) -> list[Term]:
        if self.game.added_moves and isinstance(event, AddedMove):
            return self.game.added_moves.facts(step, event.move, event.answer)
        return self.game.facts(step, event)

    def facts(self) -> list[Term]:
        """The log's facts, other than the public ones, which are in the game's `setup`."""
        entries = (fact for facts in self.facts_by_line().values() for fact in facts)
        return [*self.game.private_facts(), *entries, *self.game.bounds(self)]

    @cached_property
    def program(self) -> Program:
        return self.game.ground(self)

    @cached_property
    def guarded_program(self) -> Program:
        """The program with each entry behind a guard, keyed by its line, so that any of them can be left out."""
        return self.game.setup.ground(self.game.private_facts(), self.facts_by_line())

    @cached_property
    def knowledge(self) -> Knowledge | None:
        """None when the entries contradict each other."""
        return self.game.knowledge(self)
