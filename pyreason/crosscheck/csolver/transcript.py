"""A saved terminal run of the C solver: each game rebuilt from the answers typed, with all that the solver claimed."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import cycle
from typing import NamedTuple, cast

from pyreason.crosscheck.clue import CARDS, ROOMS, SUSPECTS, WEAPONS
from pyreason.crosscheck.csolver.lines import ENDINGS, EXPECTED, Said, said_in, split_games
from pyreason.crosscheck.csolver.screen import PrintedSheet, screen_lines
from pyreason.errors import LogError, located
from pyreason.games.clue.events import Accusation, CardQuestion, ClueEvent, Location, Reply, Suggestion
from pyreason.games.clue.game import Clue
from pyreason.games.reading import read_lines
from pyreason.games.rule_files import RuleOptions
from pyreason.limits import MAX_ENTRIES, check_size
from pyreason.logs.decoding import check_bytes
from pyreason.logs.lines import Line
from pyreason.logs.names import unknown
from pyreason.logs.words import quoted
from pyreason.model.log import Entry, Log

GAP = "; is a part missing?"
_CATEGORIES = (SUSPECTS, WEAPONS, ROOMS)
_MOST_PLAYERS = 6
_DEALT = len(CARDS) - len(_CATEGORIES)


class PlayedGame(NamedTuple):
    log: Log
    claims: Sequence[tuple[Said, Log]]
    """Each thing that the solver claimed, with its names spelt as in the log, and what had been typed by then."""
    finished: bool


def read_transcript(text: str, source: str, options: RuleOptions, *, cut_short: bool = False) -> list[PlayedGame]:
    """There is at least one game. Only with `cut_short` may the text end where the solver was not waiting."""
    check_bytes(len(text.encode(errors="replace")), source)
    try:
        return _games(text, source, options, cut_short, wrapped=False)
    except LogError as as_it_is:
        try:
            return _games(text, source, options, cut_short, wrapped=True)
        except LogError as unwrapped:
            raise max(as_it_is, unwrapped, key=lambda error: error.line or 0) from None


def _games(text: str, source: str, options: RuleOptions, cut_short: bool, *, wrapped: bool) -> list[PlayedGame]:
    games = []
    last_line = len(screen_lines(text.rstrip()))
    with located(source=source):
        runs = split_games(said_in(text, source, wrapped=wrapped))
        if runs and runs[0][0].kind != "seat":  # a terminal keeps only so many lines
            whole = [run[0].line for run in runs[1:] if any(said.sheet for said in run)]
            later = f"; the next game begins on line {whole[0]}, so cut off what is above it" if whole else ""
            raise LogError(f"the beginning of this game is missing, with its players and cards{later}", runs[0][0].line)
        for run in runs:
            reader = _GameReader(run)
            last = run[-1]
            if not (cut_short or last.typed == "" or last.sheet or last.kind in ENDINGS):
                raise LogError(f"the transcript is cut short after {quoted(last.text)}", last.line)
            with suppress(_StoppedError):
                reader.read(source, options, last_line)
            if reader.rest:
                raise reader.unexpected("start")
            if hasattr(reader, "log"):
                games.append(PlayedGame(reader.log, reader.claims, last.kind in ENDINGS))
        if not games:
            raise LogError("the transcript ends before a game is set up", last_line)
    return games


class _StoppedError(Exception):
    """The game has come to a contradiction, or its transcript to an end."""


class _GameReader:
    """It follows the solver's dialogue prompt by prompt, so that a missing part is not taken for a fault."""

    log: Log

    def __init__(self, run: list[Said]) -> None:
        self.rest, self.said = deque(run), run[0]
        """What has not been read, and the last that has."""
        self.names: list[str] = []
        self.eliminated: set[str] = set()
        self.room: str | None = None
        """Where my pawn is."""
        self.claims: list[tuple[Said, Log]] = []

    def _take(self, kind: str) -> bool:
        if found := bool(self.rest) and self.rest[0].kind == kind:
            self.said = self.rest.popleft()
        return found

    def _expect(self, kind: str) -> Said:
        if not self._take(kind):
            raise self.unexpected(kind) if self.rest else _StoppedError
        return self.said

    def unexpected(self, kind: str) -> LogError:
        said = self.rest[0]
        return LogError(
            f"expected {EXPECTED[kind]}, found {'a sheet' if said.sheet else quoted(said.text)}{GAP}", said.line
        )

    def _typed(self, kind: str | None = None) -> str:
        """The answer to the next prompt, which is of this kind, or else to the last one."""
        prompt = self._expect(kind) if kind else self.said
        if not prompt.typed:
            raise _StoppedError
        return prompt.typed

    def _first(self, pattern: str, what: str, kind: str | None) -> str:
        """The solver reads only the beginning of a number, or of a yes or no."""
        if not (found := re.match(pattern, typed := self._typed(kind), re.IGNORECASE)):
            raise LogError(f"expected {what}, found {quoted(typed)}", self.said.line)
        return found[1].lower()

    def _yes(self, kind: str | None = None) -> bool:
        return self._first("([yn])", "y or n", kind) == "y"

    def _number(self, kind: str) -> int:
        return int(self._first("[+0]*([1-9])", "a number", kind))

    def _find(self, text: str, names: Sequence[str] = CARDS, kind: str = "card") -> str:
        for name in names:
            if name.lower() == text.lower():
                return name
        with located(self.said.line):
            raise unknown(kind, text, names)

    def _player(self, text: str) -> str:
        return self.table.players[self.names.index(self._find(text, self.names, "player"))]

    def _triple(self, texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self._find, texts, _CATEGORIES))

    def _claim(self, *parts: str) -> None:
        self.claims.append((self.said._replace(parts=parts), self.log))

    def _record(self, line: int, event: ClueEvent) -> None:
        earlier = [entry for entry in self.log.entries if entry.line != line]  # a suggestion grows with each answer
        check_size(len(earlier) + 1, MAX_ENTRIES, "entries in a log")
        self.log = self.log.keeping([*earlier, Entry(line, self.log.game.write(event), event)])
        if self._take("impossible"):
            self._claim()
            raise _StoppedError

    def read(self, source: str, options: RuleOptions, last_line: int) -> None:
        header = [Line(self.said.line, text) for text in self._header()]
        self.log = read_lines(header, last_line, source, options=options)
        self.table = cast(Clue, self.log.game).table
        self.me = str(self.table.me)
        if len(self.table.players) != len(self.names):
            raise LogError('a name with "and" in it reads as two players', header[0].number)
        first = self._player(self._typed("starts"))
        self._sheet()
        for player in cycle((first, *self.table.after(first))):
            if player not in self.eliminated:
                if self._my_turn() if player == self.me else self._turn(player):
                    self._expect("ended")
                    return
            elif self.rest and self.rest[0].sheet:  # some builds print one for a turn that is skipped
                self._sheet()

    def _header(self) -> Iterator[str]:
        names = self.names
        while len(names) < _MOST_PLAYERS and (name := self._typed("seat"))[0] not in "xX":
            names.append(name)
        if len(names) < 2:
            raise LogError(f"a game needs at least two players{GAP}", self.said.line)
        # Some builds take two players, which Ultimate Detective does not.
        yield from ["game: ultimate-detective"] if len(names) > 2 else ["game: clue", "answers: everyone"]
        seats = [" ".join(re.sub("[,;]", " ", name).split()) for name in names]  # these marks would end a name
        yield f"players: {', '.join(seats)}"
        share, spare = divmod(_DEALT, len(names))
        hands = [self._number("hand") if spare else share for _ in names]
        yield f"hands: {', '.join(map(str, hands))}"
        me = names.index(self._find(self._typed("me"), names, "player"))
        yield f"me: {seats[me]}"
        yield f"my pawn: {self._find(self._typed('pawn'), SUSPECTS)}"
        yield f"my cards: {', '.join([self._find(self._typed('card')) for _ in range(hands[me])])}"

    def _sheet(self) -> None:
        cast(PrintedSheet, self._expect("sheet").sheet).check_players(self.names)
        self._claim()

    def _my_turn(self) -> bool:
        """Returns whether it ends the game."""
        self._expect("my turn")
        if self._take("room"):
            self.room = self._find(self._typed(), ROOMS)
            self._record(self.said.line, Location(self.me, self.room))
        roll = self._number("roll")
        # A pawn goes either way round the ring of rooms.
        steps = [ROOMS.index(self.room) + step for step in range(-roll, roll + 1)] if self.room else range(len(ROOMS))
        cards = self._triple(self._expect("my guess").parts)
        self._claim(*cards, *dict.fromkeys(ROOMS[step % len(ROOMS)] for step in steps))
        self._answers(self.said.line, self.me, cards)
        while self._take("my key"):
            line = self.said.line
            asked = self._player(self.said.parts[0])
            card = self._find(self.said.parts[1])
            self._claim(asked, card)
            self._record(line, CardQuestion(self.me, asked, (card,), self._reply(asked, [card])))
        self._sheet()
        if known := self._take("envelope"):
            self._claim(*self._triple(self.said.parts))
        elif self.rest:  # by its silence, it does not know the envelope
            self.claims.append((Said(self.rest[0].line, "envelope", ""), self.log))
        return known

    def _turn(self, player: str) -> bool:
        self._expect_of("turn", player)
        line, cards = self._typed_triple("guess")
        self._answers(line, player, cards)
        while self._take("key"):
            if self._typed()[0] not in "nN" and (asked := self._player(self._typed())) != player:
                self._record(self.said.line, CardQuestion(player, asked))
        accuses = self._yes("accuses")
        right = accuses and self._yes("correct")
        if accuses and not right:
            line, cards = self._typed_triple("accusation")
            self._record(line, Accusation(player, cards, False))
            self.eliminated.add(player)
        self._sheet()
        return right

    def _typed_triple(self, kind: str) -> tuple[int, tuple[str, ...]]:
        line = self.rest[0].line if self.rest else 0
        return line, self._triple(self._typed(kind) for _ in _CATEGORIES)

    def _expect_of(self, kind: str, player: str) -> Said:
        said = self._expect(kind)
        if self._player(said.parts[0]) != player:
            raise LogError(f"expected the {kind} of {player}, found {quoted(said.text)}{GAP}", said.line)
        return said

    def _reply(self, player: str, cards: Sequence[str]) -> Reply:
        hint = self._expect_of("answer", player).parts[1]
        if hint or len(cards) > 1:  # at a key, no hint is owed
            self._claim(player, hint, *cards)
        return Reply(player, "shows" if self._yes() else "passes")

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
