"""A saved terminal run of the C solver: each game rebuilt from the answers typed, with all that the solver claimed."""

from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import cycle

from pyreason.crosscheck.csolver.claims import Claim, Envelope, Guess, Hint, Impossible, Key, PlayedGame, Statement
from pyreason.crosscheck.csolver.lines import EXPECTED, Said, said_in, split_games
from pyreason.crosscheck.decks import CARDS, ROOMS, SUSPECTS, WEAPONS
from pyreason.errors import LogError, located
from pyreason.games.clue.events import Accusation, ClueEvent, Kind, Location, Question, Reply, Suggestion
from pyreason.games.clue.game import Clue
from pyreason.games.clue.table import Table
from pyreason.games.reading import read_lines
from pyreason.games.rule_files import RuleOptions
from pyreason.limits import MAX_ENTRIES, check_size
from pyreason.logs.decoding import check_bytes
from pyreason.logs.lines import Line
from pyreason.logs.names import unknown
from pyreason.logs.words import quoted
from pyreason.model.log import Entry

GAP = "; is a part missing?"
_CATEGORIES = (SUSPECTS, WEAPONS, ROOMS)
_MOST_PLAYERS = 6
_DEALT = len(CARDS) - len(_CATEGORIES)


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
    last_line = len(text.rstrip().split("\n" if "\n" in text else "\r"))
    with located(source=source):
        runs = split_games(said_in(text, source, wrapped=wrapped))
        if runs and runs[0][0].kind != "seat":  # a terminal keeps only so many lines
            whole = [run[0].line for run in runs[1:] if any(said.sheet for said in run)]
            later = f"; the next game begins on line {whole[0]}, so cut off what is above it" if whole else ""
            raise LogError(f"the beginning of this game is missing, with its players and cards{later}", runs[0][0].line)
        readers = (_GameReader(run, source, options, last_line, cut_short) for run in runs)
        games = [game for reader in readers if (game := reader.read())]
        if not games:
            raise LogError("the transcript ends before a game is set up", last_line)
    return games


def _in_reach(room: str | None, roll: int) -> tuple[str, ...]:
    """Either way round the ring of rooms."""
    steps = range(-roll, roll + 1)
    return (
        ROOMS
        if room is None
        else tuple(dict.fromkeys(ROOMS[(ROOMS.index(room) + step) % len(ROOMS)] for step in steps))
    )


class _StoppedError(Exception):
    """The user left the solver at a prompt, which is the only way to leave it."""


class _GameReader:
    def __init__(self, run: Sequence[Said], source: str, options: RuleOptions, last_line: int, cut_short: bool) -> None:
        self.rest = deque(run)
        self.source, self.options, self.last_line, self.cut_short = source, options, last_line, cut_short
        self.line = run[0].line
        self.names: list[str] = []
        self.eliminated: set[str] = set()
        self.room: str | None = None
        """Where my pawn is."""
        self.game: PlayedGame
        self.table: Table

    def read(self) -> PlayedGame | None:
        try:
            self._set_up()
        except _StoppedError:
            return None
        with suppress(_StoppedError):
            self._turns(self._player(self._typed("starts")))
        if self.rest:
            raise self._unexpected('"== Start of game =="')
        return self.game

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

    def _set_up(self) -> None:
        first, names = self.line, self.names
        while len(names) < _MOST_PLAYERS and (name := self._typed("seat"))[0] not in "xX":
            names.append(name)
        if len(names) < 2:
            raise LogError(f"a game needs at least two players{GAP}", self.line)
        header = [Line(first, "game: ultimate-detective")]
        if len(names) == 2:  # some builds take two players, which Ultimate Detective does not
            header = [Line(first, "game: clue"), Line(first, "answers: everyone")]
        # In a header these marks would end the name.
        seats = [" ".join(name.replace(",", " ").replace(";", " ").split()) for name in names]
        header.append(Line(first, f"players: {', '.join(seats)}"))
        hands = (
            [self._number("hand", "a number of cards") for _ in names]
            if _DEALT % len(names)
            else [_DEALT // len(names)] * len(names)
        )
        header.append(Line(self.line, f"hands: {', '.join(map(str, hands))}"))
        me = self._find("player", self._typed("me"), names)
        header.append(Line(self.line, f"me: {seats[me]}"))
        pawn = self._card(self._typed("pawn"), SUSPECTS)
        header.append(Line(self.line, f"my pawn: {pawn}"))
        cards = [self._card(self._typed("card")) for _ in range(hands[me])]
        header.append(Line(self.line, f"my cards: {', '.join(cards)}"))
        log = read_lines(header, self.last_line, self.source, options=self.options)
        assert isinstance(log.game, Clue)
        self.game, self.table = PlayedGame(log), log.game.table
        if len(self.table.players) != len(names):
            raise LogError(f'a name with "and" in it reads as two players: {quoted(names[-1])}', first)

    def _number(self, kind: str, what: str) -> int:
        typed = self._typed(kind)
        digits = typed.lstrip("+0")[:1]  # as C's atoi reads the numbers that the solver takes
        if not (digits.isascii() and digits.isdecimal()):
            raise LogError(f"expected {what}, found {quoted(typed)}", self.line)
        return int(digits)

    def _record(self, line: int, event: ClueEvent) -> None:
        game = self.game
        check_size(len(game.entries) + 1, MAX_ENTRIES, "entries in a log")
        # A suggestion is recorded again after each answer.
        earlier = game.entries[:-1] if game.entries and game.entries[-1].line == line else game.entries
        game.entries = (*earlier, Entry(line, game.header.game.write(event), event))

    def _claim(self, said: Statement, line: int | None = None) -> None:
        self.game.claims.append(Claim(line or self.line, self.game.entries, said))

    def _sheet(self) -> None:
        sheet = self._expect("sheet").sheet
        assert sheet is not None
        sheet.check_players(self.names)
        self._claim(sheet)

    def _impossible(self) -> bool:
        if self._take("impossible"):
            self._claim(Impossible())
            self.game.finished = True
        return self.game.finished

    def _turns(self, first: str) -> None:
        """In seat order, so that a turn that is missing is not taken for a fault in the next sheet."""
        skipped = False
        for player in cycle((first, *self.table.after(first))):
            if not skipped or self.rest[0].kind == "sheet":  # some builds print one for a turn that is skipped
                self._sheet()
            skipped = player in self.eliminated
            if not self.rest:
                return
            if player == self.table.me:
                self._my_turn()
            elif not skipped:
                self._turn(player)
            if self.game.finished:
                return

    def _my_turn(self) -> None:
        me = self.table.me or ""
        self._expect("my turn")
        if room := self._take("room"):
            self.room = self._card(self._answer_to(room), ROOMS)
            self._record(room.line, Location(me, self.room))
        rooms = _in_reach(self.room, self._number("roll", "a roll of the die"))
        guess = self._expect("my guess")
        cards = self._triple(guess.parts)
        self._claim(Guess(cards, rooms))
        self._answers(guess.line, me, cards)
        while not self._impossible() and (key := self._take("my key")):
            asked, card = self._player(key.parts[0]), self._card(key.parts[1])
            self._claim(Key(asked, card))
            prompt = self._answer_prompt(asked)
            if prompt.parts[1]:
                self._claim(Hint(asked, (card,), prompt.parts[1]))
            reply = Reply(asked, "shows" if self._yes(prompt) else "passes")
            self._record(key.line, Question(me, asked, (card,), reply))
        if self.game.finished:
            return
        if len(self.rest) > 1 and self.rest[1].kind == "envelope":
            self._sheet()
            self._claim(Envelope(self._triple(self._expect("envelope").parts)))
            self._end()
        elif len(self.rest) > 1:
            self._claim(Envelope(()), self.rest[1].line)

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
                self._record(key.line, Question(player, asked))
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
        self.game.finished = True

    def _answer_prompt(self, player: str) -> Said:
        prompt = self._expect("answer")
        if self._player(prompt.parts[0]) != player:
            raise LogError(f"expected the answer of {player}, found {quoted(prompt.text)}", prompt.line)
        return prompt

    def _answers(self, line: int, asker: str, cards: tuple[str, ...]) -> None:
        """The solver asks in seat order, and reasons after each answer. Mine follows from my hand."""
        me = self.table.me or ""
        if asker == me or self.table.my_pawn in cards:
            self.room = cards[-1]
        kinds: dict[str, Kind] = dict.fromkeys(self.table.after(asker), "unknown")
        if me in kinds:
            kinds[me] = "passes" if set(cards).isdisjoint(self.table.my_cards or ()) else "shows"
        for player in (player for player in self.table.players if player not in (asker, me)):
            if self.rest and self.rest[0].kind == "impossible":
                return
            prompt = self._answer_prompt(player)
            self._claim(Hint(player, cards, prompt.parts[1]))
            kinds[player] = "shows" if self._yes(prompt) else "passes"
            self._record(line, Suggestion(asker, cards, tuple(Reply(*pair) for pair in kinds.items())))
        if list(kinds) == [me]:
            self._record(line, Suggestion(asker, cards, (Reply(me, kinds[me]),)))
