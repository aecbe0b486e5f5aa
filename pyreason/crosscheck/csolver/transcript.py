"""A saved terminal run of the C solver: each game rebuilt from the answers typed, with all that the solver claimed."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import cycle

from pyreason.crosscheck.clue import CARDS, ROOMS, SUSPECTS, WEAPONS
from pyreason.crosscheck.csolver.lines import ENDINGS, EXPECTED, Said, said_in, split_games
from pyreason.crosscheck.csolver.screen import screen_lines
from pyreason.errors import LogError, located
from pyreason.games.clue.events import Accusation, CardQuestion, ClueEvent, Location, Reply, Suggestion
from pyreason.games.clue.game import table_of
from pyreason.games.reading import read_lines
from pyreason.games.rule_files import RuleOptions
from pyreason.limits import MAX_ENTRIES, check_size
from pyreason.logs.decoding import check_bytes
from pyreason.logs.lines import Line
from pyreason.logs.names import Names
from pyreason.logs.words import quoted
from pyreason.model.log import Entry, Log

GAP = "; is a part missing?"
_CATEGORIES = Names("suspect", SUSPECTS), Names("weapon", WEAPONS), Names("room", ROOMS)
_END = Said(0, "end", "")
_DEALT = len(CARDS) - len(_CATEGORIES)


def read_transcript(text: str, source: str, options: RuleOptions, *, cut_short: bool = False) -> "list[PlayedGame]":
    """There is at least one game. Only with `cut_short` may the text end where the solver was not waiting.

    The text is tried as it is, and then as the copy of a narrow screen. The error of the one that gets further is told.
    """
    check_bytes(len(text.encode(errors="replace")), source)
    last_line = len(screen_lines(text.rstrip()))
    errors = []
    for wrapped in False, True:
        try:
            runs = split_games(said_in(text, source, wrapped=wrapped))
            _check_whole(runs, cut_short)
            games = [PlayedGame(run, source, options, last_line) for run in runs]
            if set_up := [game for game in games if hasattr(game, "log")]:
                return set_up
            raise LogError("the transcript ends before a game is set up", last_line)
        except LogError as error:
            errors.append(error)
    with located(source=source):
        raise max(errors, key=lambda error: error.line or 0)


def _check_whole(runs: list[list[Said]], cut_short: bool) -> None:
    if runs and runs[0][0].kind != "seat":  # a terminal keeps only so many lines
        later = f"; the next game begins on line {runs[1][0].line}, so cut off what is above it" if runs[1:] else ""
        raise LogError(f"the beginning of this game is missing, with its players and cards{later}", runs[0][0].line)
    for *_, last in runs:
        ends_a_sheet = last.kind == "row" and last.parts[0] == CARDS[-1]
        if not (cut_short or ends_a_sheet or last.typed == "" or last.kind in ENDINGS):
            raise LogError(f"the transcript is cut short after {quoted(last.text)}", last.line)


class _StoppedError(Exception):
    """The game has come to a contradiction, or its transcript to an end."""


class PlayedGame:
    """It is read prompt by prompt, in the order of the solver's dialogue, so that a gap is not taken for a fault."""

    log: Log
    """A game whose transcript ends while it is being set up has none."""

    def __init__(self, run: list[Said], source: str, options: RuleOptions, last_line: int) -> None:
        self.claims: list[tuple[Said, Log]] = []
        """Each thing that the solver claimed, with its names spelt as in the log, and what had been typed by then."""
        self.rest = deque([*run, _END])
        self.said = run[0]
        """The last that was read."""
        self.eliminated: set[str] = set()
        self.room: str | None = None
        """Where my pawn is."""
        try:
            with suppress(_StoppedError):
                self._play(source, options, last_line)
            with suppress(_StoppedError):
                self._expect("start")
        except LogError as error:
            raise LogError(error.cause, error.line or self.said.line, error.source) from None

    def _take(self, kind: str) -> bool:
        if found := self.rest[0].kind == kind:
            self.said = self.rest.popleft()
        return found

    def _expect(self, kind: str) -> Said:
        if self._take(kind):
            return self.said
        found = self.rest[0]
        if found is _END:
            raise _StoppedError
        raise LogError(f"expected {EXPECTED[kind]}, found {quoted(found.text)}{GAP}", found.line)

    def _typed(self, kind: str | None = None) -> str:
        """The answer to the next prompt, which is of this kind, or else to the last one."""
        prompt = self._expect(kind) if kind else self.said
        if not prompt.typed:
            raise _StoppedError
        return prompt.typed

    def _all_typed(self, kind: str) -> Iterator[str]:
        while self._take(kind):
            yield self._typed()

    def _first(self, kind: str | None, pattern: str = "([yn])", what: str = "y or n") -> str:
        """The solver reads only the beginning of a number, or of a yes or no."""
        found = re.match(pattern, self._typed(kind).lower())
        if not found:
            raise LogError(f"expected {what} in {quoted(self.said.text)}")
        return found[1]

    def _claim(self, *parts: str) -> None:
        self.claims.append((self.said._replace(parts=parts), self.log))

    def _record(self, line: int, event: ClueEvent) -> None:
        earlier = [entry for entry in self.log.entries if entry.line != line]  # a suggestion grows with each answer
        check_size(len(earlier) + 1, MAX_ENTRIES, "entries in a log")
        self.log = self.log.keeping([*earlier, Entry(line, self.log.game.write(event), event)])
        if self._take("impossible"):
            self._claim()
            raise _StoppedError

    def _play(self, source: str, options: RuleOptions, last_line: int) -> None:
        header = [Line(self.said.line, text) for text in self._header()]
        self._expect("starts")
        self.log = read_lines(header, last_line, source, options=options)
        self.table = table_of(self.log)
        self.me = str(self.table.me)
        first = self.table.names.find(self._typed())
        self._sheet()
        for player in cycle((first, *self.table.after(first))):
            if player not in self.eliminated:
                if self._my_turn() if player == self.me else self._turn(player):
                    self._expect("ended")
                    return
            elif self.rest[0].kind in ("heading", "row"):  # some builds print one all the same
                self._sheet()

    def _header(self) -> Iterator[str]:
        """The reader of logs finds the names in it, and checks the numbers."""
        names = [name for name in self._all_typed("seat") if name[0] not in "xX"]
        if len(names) < 2 or re.search(r"(?i)(?:^| )(?:and|&) ", names[-1]):
            raise LogError('a game needs at least two players, and the last cannot have "and" in their name')
        # Some builds take two players, which Ultimate Detective does not.
        yield from ["game: ultimate-detective"] if len(names) > 2 else ["game: clue", "answers: everyone"]
        yield f"players: {', '.join(names)}"
        hands = list(self._all_typed("hand"))[-len(names) :]  # they are all typed again if they do not add up
        yield f"hands: {', '.join(hands) or _DEALT // len(names)}"
        yield f"me: {self._typed('me')}"
        yield f"my pawn: {self._typed('pawn')}"
        yield f"my cards: {', '.join([self._typed('card'), *self._all_typed('card')])}"

    def _sheet(self) -> None:
        if self._take("heading"):
            self._claim(*self.said.parts)
        for card in CARDS:
            if self._expect("row").parts[0] != card:
                raise LogError(f"expected the sheet's row for {card}{GAP}")
            self._claim(*self.said.parts)

    def _my_turn(self) -> bool:
        """Returns whether it ends the game."""
        self._expect("my turn")
        if self._take("room"):
            self.room = _CATEGORIES[-1].find(self._typed())
            self._record(self.said.line, Location(self.me, self.room))
        roll = int(self._first("roll", "[+0]*([1-9])", "a number"))
        # A pawn goes either way round the ring of rooms.
        steps = [ROOMS.index(self.room) + step for step in range(-roll, roll + 1)] if self.room else range(len(ROOMS))
        cards = _triple(self._expect("my guess").parts)
        self._claim(*cards, *dict.fromkeys(ROOMS[step % len(ROOMS)] for step in steps))
        self._answers(self.said.line, self.me, cards)
        while self._take("my key"):
            line = self.said.line
            asked = self.table.names.find(self.said.parts[0])
            card = Names("card", CARDS).find(self.said.parts[1])
            self._claim(asked, card)
            self._record(line, CardQuestion(self.me, asked, (card,), self._reply(asked, [card])))
        self._sheet()
        known = self._take("envelope")
        if known:
            self._claim(*_triple(self.said.parts))
        elif self.rest[0] is not _END:  # by its silence, it does not know the envelope
            self.claims.append((Said(self.rest[0].line, "envelope", ""), self.log))
        return known

    def _turn(self, player: str) -> bool:
        self._expect_of("turn", player)
        line, cards = self._typed_triple("guess")
        self._answers(line, player, cards)
        for typed in self._all_typed("key"):
            asked = player if typed[0] in "nN" else self.table.names.find(typed)
            if asked != player:
                self._record(self.said.line, CardQuestion(player, asked))
        accuses = self._first("accuses") == "y"
        right = accuses and self._first("correct") == "y"
        if accuses and not right:
            line, cards = self._typed_triple("accusation")
            self._record(line, Accusation(player, cards, False))
            self.eliminated.add(player)
        self._sheet()
        return right

    def _typed_triple(self, kind: str) -> tuple[int, tuple[str, ...]]:
        line = self.rest[0].line
        return line, _triple(self._typed(kind) for _ in _CATEGORIES)

    def _expect_of(self, kind: str, player: str) -> Said:
        said = self._expect(kind)
        if self.table.names.find(said.parts[0]) != player:
            raise LogError(f"expected the {kind} of {player}, found {quoted(said.text)}{GAP}", said.line)
        return said

    def _reply(self, player: str, cards: Sequence[str]) -> Reply:
        hint = self._expect_of("answer", player).parts[1]
        if hint or len(cards) > 1:  # at a key, no hint is owed
            self._claim(player, hint, *cards)
        return Reply(player, "shows" if self._first(None) == "y" else "passes")

    def _answers(self, line: int, asker: str, cards: tuple[str, ...]) -> None:
        """The solver asks in seat order, and reasons after each answer. Mine follows from my hand."""
        if asker == self.me or self.table.my_pawn in cards:
            self.room = cards[-1]
        mine = Reply(self.me, "shows" if set(cards) & set(self.table.my_cards or ()) else "passes")
        replies = {
            player: mine if player == self.me else Reply(player, "unknown") for player in self.table.after(asker)
        }
        for player in [player for player in self.table.players if player not in (asker, self.me)] or [self.me]:
            if player != self.me:
                replies[player] = self._reply(player, cards)
            self._record(line, Suggestion(asker, cards, tuple(replies.values())))


def _triple(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(Names.find, _CATEGORIES, texts))
