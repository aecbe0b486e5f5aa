"""A game against the program, and its save. The prompt and the page both play through this."""

import hashlib
import re
import secrets
import zlib
from collections.abc import Sequence
from copy import copy
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any, Literal, NamedTuple, Self

import msgspec
import numpy as np
from msgspec.structs import replace

from pyreason.arena.entrants import blaming
from pyreason.engine.rules.statements import predicate_of
from pyreason.engine.terms import Term, parse, show, text_of
from pyreason.engine.worlds import Worlds
from pyreason.errors import LogError, located
from pyreason.files import locked, write_whole
from pyreason.games.matches import match_of
from pyreason.games.registry import GAMES, game_class
from pyreason.games.rule_files import RuleOptions
from pyreason.logs.decoding import read_text
from pyreason.logs.words import listing, quoted
from pyreason.model.log import Log
from pyreason.play.host import Host, Seeds
from pyreason.play.state import IllegalMoveError, State
from pyreason.play.translation import Decision, Speech
from pyreason.play.turn import result_in_words
from pyreason.views.page import Page, TurnNotice
from pyreason.views.terminal import plural, scores_in_words

FORMAT = 3
_PLAIN_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # none that is easily taken for another
_I_BEFORE_A_VERB = re.compile(r"^I (?=[a-z]{3})", re.IGNORECASE)  # a line has my name there
Move = tuple[int, str, list[str]]
"""The seat from 1, the decision, and as terms the move and any words of a `Speech`. With no terms it declines."""


class Save(msgspec.Struct, kw_only=True):
    """The fields without a default are in the saves of every format."""

    kind: Literal["pyreason solo"]
    format: int
    own_rules: bool
    code: str
    """It seeds all luck."""
    game: str = "planet-x"
    against: list[str] = []
    seat: int = 1
    setup: list[str] = []
    """The lines of the header."""
    deal: bytes = b""
    """The world's atoms, so that the game outlasts a change of dealer. In base64 they spoil nothing."""
    level: Literal["easy", "publisher", "hard", "master"] | None = None
    facts: int = 0
    release_1: bool = False
    moves: list[Move] = []
    fingerprint: str = ""
    """Of the deal and the answers so far, which tells whether the rules still give the same ones."""

    @classmethod
    def of(cls, text: str) -> Self:
        try:
            return msgspec.json.decode(text, type=cls)
        except (msgspec.DecodeError, RecursionError) as error:
            raise LogError(f"this is not a saved solo game, or it is damaged: {error}") from None

    def seated(self, mine: str, others: Sequence[str]) -> list[str]:
        """Something of mine and of each other player's, in seat order."""
        if not 1 <= self.seat <= len(others) + 1:
            raise LogError(f"there is no seat {self.seat}: the game has {len(others) + 1}")
        return [*others[: self.seat - 1], mine, *others[self.seat - 1 :]]


def new_code() -> str:
    return "".join(secrets.choice(_PLAIN_LETTERS) for _ in range(4))


class SoloTurn(NamedTuple):
    """Where the game stands, in words. It comes from the referee, who knows more than my log can tell."""

    notice: TurnNotice
    player: str = ""
    word: str = ""
    """What is due, such as "suggest"."""
    moves: Sequence[str] = ()
    passes: Sequence[str] = ()
    """Those of the moves that do nothing."""
    optional: bool = False
    unlisted: bool = False
    """Whether there are more moves than could be listed."""
    about: str = ""
    """The move that I am to answer."""
    rooms: Sequence[str] = ()
    """Those that my roll and the rules leave me, unless that is all."""

    def within_reach(self, options: dict[str, Any]) -> dict[str, Any]:
        """Options for advice. My log does not hold the roll, so the adviser has to be told the rooms."""
        return options if options.keys() & {"key", "roll", "rooms"} else options | {"rooms": self.rooms or None}

    def may_play(self, move: str) -> bool:
        """Whether an advised move can belong to my decision, or to the one that follows if I may decline this."""
        return move in self.moves or self.optional or (self.unlisted and not self.moves)

    def entry(self, page: Page, move: str) -> str:
        """The form for my move, whose answer the program gives. A `move` that was tapped elsewhere is confirmed."""
        if move:
            return page.choose("Play it?", {"Play": move}, move)
        passes = ["Pass"] if self.optional else self.passes
        choice = page.one_of("What will you do?", [self.word.capitalize(), *passes]) if passes else ""
        if choice in passes:
            return choice
        if self.unlisted:
            return page.game.write(page.move(self.player))
        return page.listed([line for line in self.moves if line not in self.passes] or self.moves, self.about)


class SoloSession:
    """`play` and `undo` change the game, `go_on` lets the others move, and `save` writes it."""

    state: State
    moves: list[Move]
    _choices: list[int]
    """Where in `moves` I had a choice."""
    _players: list[object]

    def __init__(self, terms: Save, path: Path, options: RuleOptions, game: str, seen: str = "") -> None:
        """`game` is where a user's game is found, and `seen` is the text of the file if the save was read from it."""
        self.terms = terms
        self.path = path
        self.options = options
        self.game = game
        self._seen = seen
        kind = Host.of(game_class(game))
        seats = terms.seated(kind.usual_seats[-1], terms.against)  # the strategy in my seat is never asked
        if not terms.against and (game in GAMES or kind.default_header(game, 1)):
            raise LogError(f"name a strategy for each other seat, as in --against {','.join(kind.usual_seats)}")
        match = match_of(game, seats, setup="\n".join([*terms.setup, ""]) or None, options=options)
        self.host = match.host
        self._entrants = match.entrants
        self.me = (terms.seat - 1) % len(self.host.seats)  # in a game for one, the others race on the deal afterwards
        self._replay(terms.moves)
        if not (self.state.decision or self.state.history):
            raise LogError("its rules allow no first move, so there is nothing to play", source=game)
        if terms.fingerprint not in ("", self._fingerprint()):
            raise LogError("its moves now get other answers: it is damaged, or the rules have changed since")
        self._saved_moves = terms.moves

    @property
    def log(self) -> Log:
        """Mine."""
        return self.host.log_of(self.state.seats[self.me])

    @property
    def text(self) -> str:
        return self.host.log_text(self.state, self.me)

    def turn(self) -> SoloTurn:
        host = self.host
        state = self.state
        if not (decision := state.decision):
            winners = [name for name, row in zip(host.players, host.rows(state), strict=True) if row["won"]]
            scores = {host.name(player): score for player, score in state.result()[0].items()}
            return SoloTurn(TurnNotice(result_in_words(winners, host.players), True, scores_in_words(scores)))
        word = host.decision_name(decision.word, decision.moves).replace("_", " ")
        passes = [host.line(move) for move in decision.moves if predicate_of(move)[0] == "pass"]
        rooms = host.rooms_in_reach(decision)
        due = f"Your turn: you may {word}." if decision.optional else f"Your turn: {word}."
        return SoloTurn(
            TurnNotice(f"{due} {reach_in_words(rooms)}".strip()),
            host.players[self.me],
            word,
            [*map(host.line, decision.moves)],
            passes,
            decision.optional,
            decision.word in host.unlisted,
            host.line(decision.about) if decision.about else "",
            rooms,
        )

    # Playing

    def deal(self) -> State:
        """A game with a dealer of its own must keep its deals from release to release. Any other's is saved."""
        seeds = Seeds(zlib.crc32(self.terms.code.encode()), 1)
        host = self.host
        terms = self.terms
        if type(host).start is not Host.start:
            return host.start(seeds)
        if not terms.deal:
            drawn = host.world(seeds.random("world")) or host.referee.deals.columns(1, seeds.number("world"))
            terms.deal = "\n".join(drawn.atoms_of(0)).encode()
        atoms = terms.deal.decode(errors="replace").splitlines()
        world = Worlds.from_truth(atoms, np.ones((len(atoms), 1), dtype=np.bool_))
        return host.dealt(seeds.random("deal"), [Random() for _ in host.seats], world)

    def strategy(self, seat: int) -> object:
        return self._entrants[seat].make()

    def read(self, line: str, decision: Decision) -> Term:
        """A move as in a log, or enough of its words to tell it from the other legal ones."""
        try:
            return self._read_as_entry(line, decision)
        except LogError as error:
            fitting = self.fitting(line, decision, _is_meant(decision, line))
            if not fitting:
                raise LogError(f"that fits no legal move (read as an entry: {error.cause})") from None
        if len(fitting) > 1:
            raise LogError(f"{quoted(line)} fits {len(fitting)} moves, such as {quoted(self.host.line(fitting[0]))}")
        return fitting[0]

    def fitting(self, typed: str, decision: Decision, partly: bool) -> list[Term]:
        """The moves whose line has just the typed words, or failing that, if `partly`, has them among others."""
        lines = {move: self.host.line(move) for move in decision.moves}
        words = _words(typed)
        exact = [move for move, line in lines.items() if words == _words(line)]
        some = _words(_I_BEFORE_A_VERB.sub("", typed))
        return exact or [move for move, line in lines.items() if partly and _are_among(some, _words(line))]

    def _read_as_entry(self, line: str, decision: Decision) -> Term:
        host = self.host
        log = self.log
        for entry in log.add(line).moves[len(log.moves) :]:
            step = host.step_of(entry.event)
            is_bare = entry.is_games_own and host.game.write(entry.event) == host.line(step.move)
            if step.answer is not None and not is_bare:
                if decision.word in host.unlisted and step.move in decision.moves:
                    return Speech(step.move, step.answer)
                raise LogError("give the move alone, without an answer")
            if isinstance(step.move, tuple):  # a single word or number may be short for a move
                return step.move
        raise LogError(f"{quoted(line)} is no move")

    def play(self, line: str) -> None:
        """Raises LogError, and changes nothing, for a move that I may not make.

        A decision that I may decline is passed over by "pass", or by a move for the one that follows it.
        """
        decision = self.state.decision
        if decision is None or decision.seat != self.me:
            raise LogError("it is not your turn" if decision else "the game is over")
        if decision.optional and line.lower() in ("", "pass"):
            return self.apply(None)
        try:
            return self.apply(self.read(line, decision))
        except IllegalMoveError as error:
            cause = "; ".join(map(text_of, error.reasons)) or "the rules do not allow that now"
        except LogError as error:
            cause = error.cause
        if rooms := self.host.rooms_in_reach(decision):
            cause += f". {reach_in_words(rooms)}"
        if not _is_meant(decision, line):
            word = decision.word.partition("_")[0]
            if self.fitting(line, decision, partly=True):
                cause = f'to {word}, begin with "{word}"; Enter or "pass" declines'
            self.apply(None)
            try:
                return self.play(line)
            except LogError as error:
                following = self.state.decision
                if following and following.seat == self.me and _is_meant(following, line):
                    cause = error.cause
                self.undo()
        raise LogError(cause)

    def apply(self, move: Term | None) -> None:
        """Make anyone's move, and then the referee's own. None declines."""
        state = self.state
        decision = state.decision
        if decision is None or decision.seat is None or (move is None and not decision.optional):
            raise LogError("no such decision is due")
        is_mine = decision.seat == self.me
        if move is None:
            state.decline()
            terms = []
        else:
            state.apply(move)
            terms = [*map(show, move)] if isinstance(move, Speech) else [show(move)]
        if is_mine and not self._is_forced(decision):
            self._choices.append(len(self.moves))
        if is_mine or terms:
            self.moves.append((decision.seat + 1, decision.word, terms))
        state.advance()

    def go_on(self) -> None:
        """Let the others move, until I have a choice to make or the game is over."""
        state = self.state
        seats = state.seats
        self._players = self._players or [None if at == self.me else self.strategy(at) for at in range(len(seats))]
        while True:
            for seat in seats:  # so that a game goes on the same way once it is resumed or a move is undone
                seat.random.seed(f"{self.terms.code}/{len(self.moves)}/{seat.number}")
            try:
                with blaming(self._entrants):
                    self.host.play_on(state, self._players, [seat.view for seat in seats], self.apply)
            except KeyboardInterrupt:  # which may have come in the middle of a move
                self._replay(self.moves)
                raise
            if not (state.decision and self._is_forced(state.decision)):
                return
            self.apply(next(iter(state.decision.moves)))

    def _is_forced(self, decision: Decision) -> bool:
        """Whether my only move may be made for me. A turn is always mine to type, unless I can only pass."""
        asks = decision.optional or decision.word in (*self.host.unlisted, *self.host.turn_words)
        return len(decision.moves) == 1 and (not asks or ("pass", decision.player) in decision.moves)

    def undo(self) -> str:
        """Take back my last choice and all that followed it."""
        if not self._choices:
            raise LogError("there is nothing to undo")
        *kept, (seat, word, undone) = self.moves[: self._choices[-1] + 1]
        self._replay(kept)
        self._reach(seat, word)
        return f"Undone: {self.host.line(parse(undone[0])) if undone else 'pass'}"

    def again(self) -> Self:
        """The same seats with another deal, in a new save beside this one."""
        code = self.terms.code[0] + new_code()  # in Planet X, the first letter is the board
        path = self.path.with_stem(f"{self.path.stem.removesuffix(f'-{self.terms.code}')}-{code}")
        terms = replace(self.terms, code=code, deal=b"", moves=[], fingerprint="")
        return self.again() if path.exists() else type(self)(terms, path, self.options, self.game)

    def race(self) -> list[str]:
        """In a game for one: how I did, and how each of the other strategies does on the same deal."""
        games = [("You", self.state), *self._rivals] if len(self.host.seats) == 1 else []
        return [f"{who}: {'' if own.result()[1] else 'lost after '}{plural(own.rounds, 'move')}." for who, own in games]

    @cached_property
    def _rivals(self) -> list[tuple[str, State]]:
        others = [each for seat, each in enumerate(self._entrants, 1) if seat != self.terms.seat]
        with blaming(others):
            return [(each.label, self.host.play_on(self.deal(), [each.make()])) for each in others]

    def _replay(self, moves: Sequence[Move]) -> None:
        """It works on a copy, so that a failure or an interruption leaves no half of a game to be saved."""
        fresh = copy(self)
        fresh.state = self.deal()
        fresh.moves = []
        fresh._choices = []
        fresh._players = []
        for own in fresh.state.seats:
            own.view = self.host.view(own)
        fresh.state.advance()
        for number, (seat, word, texts) in enumerate(moves, 1):
            try:
                fresh._reach(seat, word)
                terms = [*map(parse, texts)]
                fresh.apply(Speech(*terms[:2]) if len(terms) > 1 else next(iter(terms), None))
            except ValueError as error:
                raise LogError(f"move {number} cannot be replayed: {getattr(error, 'cause', error)}") from None
        vars(self).update(vars(fresh))

    def _reach(self, seat: int, word: str) -> None:
        """A save does not hold the decisions that the others declined."""
        while not (decision := self.state.advance()) or (decision.seat, decision.word) != (seat - 1, word):
            if not (decision and decision.optional):
                raise LogError(f"seat {seat} is not due to {word}")
            self.state.decline()

    # Saving

    def _fingerprint(self) -> str:
        answers = [show(step.answer) for step in self.state.history if step.answer is not None]
        return hashlib.sha256(self.terms.deal + " ".join(answers).encode()).hexdigest()[:16]

    @property
    def is_saved(self) -> bool:
        return self.moves == self._saved_moves

    def _changed_text(self) -> str:
        text = read_text(self.path) if self.path.is_file() else ""
        return "" if text == self._seen else text

    def refresh(self) -> bool:
        """Take in the moves that another session has saved, in place of any that were not. True if there were any."""
        try:
            text = self._changed_text()
            theirs = Save.of(text)
        except LogError:  # it is unchanged, or else no save at all, which `save` then reports
            return False
        if replace(theirs, moves=self.terms.moves, fingerprint=self.terms.fingerprint) != self.terms:
            return False
        with located(source=str(self.path)):
            self._replay(theirs.moves)
        self._seen = text
        self._saved_moves = theirs.moves
        return True

    def save(self) -> str:
        """Returns the cause of a failure, or an empty string."""
        try:
            if not self.is_saved:
                with locked(self.path):
                    if self._changed_text():
                        return "another program has written it"
                    self.write(self.path)
        except (OSError, LogError) as error:
            return str(getattr(error, "strerror", None) or error)
        return ""

    def write(self, path: Path) -> None:
        """The game is saved there from now on."""
        save = replace(self.terms, moves=self.moves, fingerprint=self._fingerprint())
        text = msgspec.json.format(msgspec.json.encode(save), indent=1).decode() + "\n"
        write_whole(path, text, editing=True)
        self.path = path
        self._seen = text
        self._saved_moves = [*self.moves]


def reach_in_words(rooms: Sequence[str]) -> str:
    return f"You can suggest in {listing(rooms, 'or')}." if rooms else ""


def _is_meant(decision: Decision, line: str) -> bool:
    """A decision that may be declined must be named, so that nobody accuses by accident."""
    return not decision.optional or decision.word.partition("_")[0] in line.lower()


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def _are_among(typed: Sequence[str], words: Sequence[str]) -> bool:
    """In the same order. A word may be cut short, but not a number."""
    rest = iter(words)
    found = (any(word == own or (own.isalpha() and word.startswith(own)) for word in rest) for own in typed)
    return bool(typed) and all(found)
