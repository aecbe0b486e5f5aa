"""A saved terminal run of the C solver: each game rebuilt from the answers typed, with all that the solver claimed."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import cycle
from typing import NamedTuple

from pyreason.crosscheck.clue import CARDS, ROOMS, SUSPECTS, WEAPONS
from pyreason.crosscheck.csolver.lines import EXPECTED, Said, said_in, split_games
from pyreason.crosscheck.csolver.screen import screen_lines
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
    last_line = len(screen_lines(text.rstrip()))
    with located(source=source):
        runs = split_games(said_in(text, source, wrapped=wrapped))
        if runs and runs[0][0].kind != "seat":  # a terminal keeps only so many lines
            whole = [run[0].line for run in runs[1:] if any(said.sheet for said in run)]
            later = f"; the next game begins on line {whole[0]}, so cut off what is above it" if whole else ""
            raise LogError(f"the beginning of this game is missing, with its players and cards{later}", runs[0][0].line)
        games = [game for run in runs if (game := _GameReader(run, cut_short).read(source, options, last_line))]
        if not games:
            raise LogError("the transcript ends before a game is set up", last_line)
    return games


def _in_reach(room: str | None, roll: int) -> Iterable[str]:
    """A pawn goes either way round the ring of rooms."""
    steps = range(-roll, roll + 1)
    return dict.fromkeys(ROOMS[(ROOMS.index(room) + step) % len(ROOMS)] for step in steps) if room else ROOMS


class _StoppedError(Exception):
    """The user left the solver at a prompt, which is the only way to leave it."""


class _GameReader:
    def __init__(self, run: Sequence[Said], cut_short: bool) -> None:
        self.rest, self.cut_short, self.line = deque(run), cut_short, run[0].line
        self.names: list[str] = []
        self.eliminated: set[str] = set()
        self.room: str | None = None
        """Where my pawn is."""
        self.claims: list[tuple[Said, Log]] = []
        self.finished = False

    def read(self, source: str, options: RuleOptions, last_line: int) -> PlayedGame | None:
        try:
            header = self._header()
        except _StoppedError:
            return None
        self.log = read_lines(header, last_line, source, options=options)
        assert isinstance(self.log.game, Clue)
        self.table = self.log.game.table
        self.me = str(self.table.me)
        if len(self.table.players) != len(self.names):
            raise LogError(f'a name with "and" in it reads as two players: {quoted(self.names[-1])}', header[0].number)
        with suppress(_StoppedError):
            self._turns(self._player(self._typed("starts")))
        if self.rest:
            raise self._unexpected('"== Start of game =="')
        return PlayedGame(self.log, self.claims, self.finished)

    def _take(self, kind: str) -> Said | None:
        if not self.rest or self.rest[0].kind != kind:
            return None
        self.line = self.rest[0].line
        return self.rest.popleft()

    def _expect(self, kind: str) -> Said:
        if said := self._take(kind):
            return said
        if self.rest:
            raise self._unexpected(EXPECTED[kind])
        if self.cut_short:
            raise _StoppedError
        raise LogError(f"the transcript is cut short: {EXPECTED[kind]} should come next", self.line)

    def _unexpected(self, wanted: str) -> LogError:
        said = self.rest[0]
        return LogError(f"expected {wanted}, found {said.text if said.sheet else quoted(said.text)}{GAP}", said.line)

    def _answer_to(self, prompt: Said) -> str:
        if not prompt.typed:
            raise _StoppedError
        if not self.rest and not self.cut_short:  # the solver always has more to say
            raise LogError(f"the transcript is cut short after {quoted(prompt.text)}", prompt.line)
        return prompt.typed

    def _typed(self, kind: str) -> str:
        return self._answer_to(self._expect(kind))

    def _yes(self, prompt: Said) -> bool:
        letter = self._answer_to(prompt)[0].lower()
        if letter not in "yn":
            raise LogError(f"expected y or n, found {quoted(prompt.typed or '')}", prompt.line)
        return letter == "y"

    def _find(self, kind: str, text: str, names: Sequence[str]) -> int:
        for index, name in enumerate(names):
            if name.lower() == text.lower():
                return index
        with located(self.line):
            raise unknown(kind, text, names)

    def _card(self, text: str, cards: Sequence[str] = CARDS) -> str:
        return cards[self._find("card", text, cards)]

    def _player(self, text: str) -> str:
        return self.table.players[self._find("player", text, self.names)]

    def _triple(self, texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(self._card(text, cards) for text, cards in zip(texts, _CATEGORIES, strict=True))

    def _header(self) -> list[Line]:
        first, names = self.line, self.names
        while len(names) < _MOST_PLAYERS and (name := self._typed("seat"))[0] not in "xX":
            names.append(name)
        if len(names) < 2:
            raise LogError(f"a game needs at least two players{GAP}", self.line)
        # Some builds take two players, which Ultimate Detective does not.
        game = ["game: ultimate-detective"] if len(names) > 2 else ["game: clue", "answers: everyone"]
        seats = [" ".join(re.sub("[,;]", " ", name).split()) for name in names]  # these marks would end a name
        header = [Line(first, text) for text in (*game, f"players: {', '.join(seats)}")]
        share, spare = divmod(_DEALT, len(names))
        hands = [self._number("hand", "a number of cards") if spare else share for _ in names]
        header.append(Line(self.line, f"hands: {', '.join(map(str, hands))}"))
        me = self._find("player", self._typed("me"), names)
        header.append(Line(self.line, f"me: {seats[me]}"))
        pawn = self._card(self._typed("pawn"), SUSPECTS)
        header.append(Line(self.line, f"my pawn: {pawn}"))
        cards = [self._card(self._typed("card")) for _ in range(hands[me])]
        return [*header, Line(self.line, f"my cards: {', '.join(cards)}")]

    def _number(self, kind: str, what: str) -> int:
        typed = self._typed(kind)
        digits = typed.lstrip("+0")[:1]  # as C's atoi reads the numbers that the solver takes
        if not (digits.isascii() and digits.isdecimal()):
            raise LogError(f"expected {what}, found {quoted(typed)}", self.line)
        return int(digits)

    def _record(self, line: int, event: ClueEvent) -> None:
        earlier = [entry for entry in self.log.entries if entry.line != line]  # a suggestion grows with each answer
        check_size(len(earlier) + 1, MAX_ENTRIES, "entries in a log")
        self.log = self.log.keeping([*earlier, Entry(line, self.log.game.write(event), event)])

    def _claim(self, said: Said, *parts: str) -> None:
        self.claims.append((said._replace(parts=parts), self.log))

    def _sheet(self) -> None:
        said = self._expect("sheet")
        assert said.sheet
        said.sheet.check_players(self.names)
        self._claim(said)

    def _impossible(self) -> bool:
        if said := self._take("impossible"):
            self._claim(said)
            self.finished = True
        return self.finished

    def _turns(self, first: str) -> None:
        """Read the turns in seat order, so that a missing turn is not taken for a fault in the next sheet."""
        skipped = False
        for player in cycle((first, *self.table.after(first))):
            if not skipped or self.rest[0].kind == "sheet":  # some builds print one for a turn that is skipped
                self._sheet()
            skipped = player in self.eliminated
            if not self.rest:
                return
            if player == self.me:
                self._my_turn()
            elif not skipped:
                self._turn(player)
            if self.finished:
                return

    def _my_turn(self) -> None:
        me = self.me
        self._expect("my turn")
        if room := self._take("room"):
            self.room = self._card(self._answer_to(room), ROOMS)
            self._record(room.line, Location(me, self.room))
        rooms = _in_reach(self.room, self._number("roll", "a roll of the die"))
        guess = self._expect("my guess")
        cards = self._triple(guess.parts)
        self._claim(guess, *cards, *rooms)
        self._answers(guess.line, me, cards)
        while not self._impossible() and (key := self._take("my key")):
            asked, card = self._player(key.parts[0]), self._card(key.parts[1])
            self._claim(key, asked, card)
            reply = self._reply(asked, [card], hint_is_owed=False)
            self._record(key.line, CardQuestion(me, asked, (card,), reply))
        if self.finished:
            return
        if len(self.rest) > 1 and self.rest[1].kind == "envelope":
            self._sheet()
            known = self._expect("envelope")
            self._claim(known, *self._triple(known.parts))
            self._end()
        elif len(self.rest) > 1:
            self._claim(Said(self.rest[1].line, "envelope", ""))  # by its silence, it does not know the envelope

    def _turn(self, player: str) -> None:
        turn = self._expect("turn")
        if self._player(turn.parts[0]) != player:
            raise LogError(f"expected the turn of {player}, found {quoted(turn.text)}{GAP}", turn.line)
        line = self.rest[0].line if self.rest else self.line
        self._answers(line, player, self._triple(self._typed("guess") for _ in _CATEGORIES))
        if self._impossible():
            return
        while key := self._take("key"):
            name = self._answer_to(key)
            if name[0] not in "nN" and (asked := self._player(name)) != player:
                self._record(key.line, CardQuestion(player, asked))
        if not self._yes(self._expect("accuses")):
            return
        if self._yes(self._expect("correct")):
            self._sheet()
            self._end()
        else:
            line = self.rest[0].line if self.rest else self.line
            self._record(line, Accusation(player, self._triple(self._typed("accusation") for _ in _CATEGORIES), False))
            self.eliminated.add(player)
            self._impossible()

    def _end(self) -> None:
        self._expect("ended")
        self.finished = True

    def _reply(self, player: str, cards: Sequence[str], hint_is_owed: bool = True) -> Reply:
        prompt = self._expect("answer")
        name, hint = prompt.parts
        if self._player(name) != player:
            raise LogError(f"expected the answer of {player}, found {quoted(prompt.text)}", prompt.line)
        if hint or hint_is_owed:
            self._claim(prompt, player, hint, *cards)
        return Reply(player, "shows" if self._yes(prompt) else "passes")

    def _answers(self, line: int, asker: str, cards: tuple[str, ...]) -> None:
        """The solver asks in seat order, and reasons after each answer. Mine follows from my hand."""
        me = self.me
        if asker == me or self.table.my_pawn in cards:
            self.room = cards[-1]
        replies = {player: Reply(player, "unknown") for player in self.table.after(asker)}
        if me in replies:
            replies[me] = Reply(me, "passes" if set(cards).isdisjoint(self.table.my_cards or ()) else "shows")
        for player in [player for player in self.table.players if player not in (asker, me)] or [me]:
            if player != me:
                if self.rest and self.rest[0].kind == "impossible":
                    return
                replies[player] = self._reply(player, cards)
            self._record(line, Suggestion(asker, cards, tuple(replies.values())))
