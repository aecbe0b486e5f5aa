"""A game against the program, and its save. The terminal and the page both play through this."""

import hashlib
import re
import secrets
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from random import Random
from types import SimpleNamespace
from typing import Literal, Self, TypeVar, cast

import msgspec
import numpy as np

from pyreason.arena.entrants import blaming
from pyreason.engine.terms import Term, parse, show, text_of
from pyreason.engine.worlds import Worlds
from pyreason.errors import LogError, located
from pyreason.files import locked, write_whole
from pyreason.games.matches import match_of
from pyreason.games.registry import GAMES, find_game, game_class
from pyreason.games.rule_files import RuleOptions
from pyreason.logs.decoding import read_text
from pyreason.logs.words import quoted
from pyreason.model.log import Log
from pyreason.play.host import Host, Seeds
from pyreason.play.referee import Decision
from pyreason.play.state import IllegalMoveError, State
from pyreason.play.translation import Speech

Shape = TypeVar("Shape")
FORMAT = 3
_PLAIN_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # none that is easily taken for another
Move = tuple[int, str, list[str]]
"""The seat from 1, the decision, and as terms the move and any words of a `Speech`. With no terms it declines."""


class Stamp(msgspec.Struct, kw_only=True):
    """What a save of any format begins with."""

    kind: Literal["pyreason solo"]
    format: int
    own_rules: bool


class Save(Stamp, kw_only=True):
    game: str
    code: str
    """It seeds all luck."""
    against: list[str] = []
    seat: int = 1
    setup: list[str] = []
    """The lines of the header."""
    deal: bytes = b""
    """The world's atoms, so that the game outlasts a change of dealer. In base64 they spoil nothing."""
    level: str | None = None
    facts: int = 0
    release_1: bool = False
    moves: list[Move]
    fingerprint: str = ""
    """Of the deal and the answers so far, which tells whether the rules still give the same ones."""


def decoded(text: str, shape: type[Shape]) -> Shape:
    try:
        return msgspec.json.decode(text, type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        raise LogError(f"this is not a saved solo game, or it is damaged: {error}") from None


def new_code() -> str:
    return "".join(secrets.choice(_PLAIN_LETTERS) for _ in range(4))


class SoloSession:
    """`play` and `undo` change the game, `go_on` lets the others move, and `store` saves it."""

    def __init__(self, save: Save, path: Path, options: RuleOptions, game: str = "", seen: str = "") -> None:
        """`game` is where a user's game is found, and `seen` is the text of the file if the save was read from it."""
        self._players: list[object]
        self.save, self.path, self.options, self._seen = save, path, options, seen
        name, seats = find_game(game or save.game), list(save.against)
        self._name, self.folder = name, Path(name).parent
        if not 1 <= save.seat <= len(seats) + 1:
            raise LogError(f"there is no seat {save.seat}: the game has {len(seats) + 1}")
        kind = Host.of(game_class(name))
        if not seats and (name in GAMES or kind.default_header(name, 1)):
            raise LogError(f"name a strategy for each other seat, as in --against {','.join(kind.usual_seats)}")
        seats.insert(save.seat - 1, kind.usual_seats[-1])  # mine, which is never asked
        match = match_of(name, seats, setup="\n".join([*save.setup, ""]) or None, options=options)
        self.host, self._entrants = match.host, match.entrants
        self.me = (save.seat - 1) % len(self.host.seats)  # in a game for one, the others race on the deal afterwards
        self._replay(save.moves)
        if save.fingerprint not in ("", self._fingerprint()):
            raise LogError(
                "its moves now get other answers: it is damaged, or the rules have changed since it was saved"
            )
        self.stored = list(save.moves)

    @property
    def log(self) -> Log:
        """Mine."""
        return self.host.log_of(self.state.seats[self.me])

    @property
    def is_stored(self) -> bool:
        return bool(self._seen) and self.moves == self.stored

    def deal(self) -> State:
        """A game with a dealer of its own must keep its deals from release to release. Any other's is saved."""
        seeds, host, save = Seeds(zlib.crc32(self.save.code.encode()), 1), self.host, self.save
        if type(host).start is not Host.start:
            return host.start(seeds)
        if not save.deal:
            drawn = host.world(seeds.random("world")) or host.referee.deals.columns(1, seeds.number("world"))
            save.deal = "\n".join(drawn.atoms_of(0)).encode()
        atoms = save.deal.decode(errors="replace").splitlines()
        world = Worlds.from_truth(atoms, np.ones((len(atoms), 1), dtype=np.bool_))
        return host.dealt(seeds.random("deal"), [Random() for _ in host.seats], world)

    def strategy(self, seat: int) -> object:
        return self._entrants[seat].make()

    def read(self, line: str, decision: Decision) -> Term:
        """A move as in a log, or enough of its words to tell it from the other legal ones."""
        host, log, refusal = self.host, self.log, LogError(f"{quoted(line)} is no move")
        try:
            entry = log.add(line).entries[-1]
            step = host.step_of(entry.event) or [*host.steps(log.keeping([entry]))][-1]
            if step.answer is not None and not (
                entry.is_games_own and host.game.write(entry.event) == host.line(step.move)
            ):
                if decision.word in host.unlisted and step.move in decision.moves:
                    return Speech(step.move, step.answer)
                raise LogError("give the move alone, without an answer")
            if isinstance(step.move, tuple):  # a single word or number may be short for a move
                return step.move
        except IndexError:
            pass
        except LogError as error:
            refusal = LogError(error.cause)
        typed, lines = _words(line), {move: host.line(move) for move in decision.moves}
        fitting = [move for move in lines if typed == _words(lines[move])]
        if not decision.optional or decision.word.partition("_")[0] in line.lower():  # nobody accuses by accident
            fitting = fitting or [move for move in lines if _are_among(typed, _words(lines[move]))]
        if fitting[1:]:
            raise LogError(f"{quoted(line)} fits {len(fitting)} moves, such as {quoted(lines[fitting[0]])}")
        if not fitting:
            raise refusal
        return fitting[0]

    def play(self, line: str) -> None:
        """Raises LogError, and changes nothing, for a move that I may not make.

        A decision that I may decline is passed over by "pass", or by a move for the one that follows it.
        """
        decision, before = self.state.decision, list(self.moves)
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
        if decision.optional and decision.word.partition("_")[0] not in line.lower():
            self.apply(None)
            try:
                return self.play(line)
            except LogError as error:
                cause = cause if self.state.decision is None or self.state.decision.seat != self.me else error.cause
                self._replay(before)
                self._reach(self.me + 1, decision.word)
        raise LogError(cause)

    def apply(self, move: Term | None) -> None:
        """Make anyone's move, and then the referee's own. None declines."""
        decision, state = self.state.decision, self.state
        if decision is None or decision.seat is None or (move is None and not decision.optional):
            raise LogError("no such decision is due")
        state.decline() if move is None else state.apply(move)
        if decision.seat == self.me and not self._is_forced(decision):
            self._mine.append(len(self.moves))
        if move is not None or decision.seat == self.me:
            terms = move if isinstance(move, Speech) else [] if move is None else [move]
            self.moves.append((decision.seat + 1, decision.word, [show(term) for term in terms]))
        state.advance()

    def go_on(self) -> None:
        """Until I have a choice to make, or the game is over."""
        state, seats = self.state, self.state.seats
        self._players = self._players or [
            None if seat.number == self.me else self.strategy(seat.number) for seat in seats
        ]
        # The loop plays through this session, which notes each move.
        table = SimpleNamespace(
            **vars(state), advance=state.advance, apply=self.apply, decline=partial(self.apply, None)
        )
        while True:
            for seat in seats:  # so that a game goes on the same way once it is resumed or a move is undone
                seat.random.seed(f"{self.save.code}/{len(self.moves)}/{seat.number}")
            with blaming(self._entrants):
                self.host.play_on(cast(State, table), self._players, self._views)
            if not (state.decision and self._is_forced(state.decision)):
                return
            self.apply(next(iter(state.decision.moves)))

    def _is_forced(self, decision: Decision) -> bool:
        """A turn is always mine to type, even with one move left."""
        asks = decision.optional or decision.word in (*self.host.unlisted, *self.host.turn_words)
        return len(decision.moves) == 1 and (not asks or ("pass", decision.player) in decision.moves)

    def undo(self) -> str:
        """Takes back my last choice and all that followed it. Gives that choice."""
        if not self._mine:
            raise LogError("there is nothing to undo")
        *kept, (seat, word, undone) = self.moves[: self._mine[-1] + 1]
        self._replay(kept)
        self._reach(seat, word)
        return self.host.line(parse(undone[0])) if undone else "pass"

    def again(self) -> Self:
        """The same seats with another deal, in a new save beside this one."""
        code, path = self.save.code[0] + new_code(), self.path  # in Planet X, the first letter is the board
        stem = path.stem.removesuffix(f"-{self.save.code}")
        save = msgspec.structs.replace(self.save, code=code, deal=b"", moves=[], fingerprint="")
        again = type(self)(save, path.with_stem(f"{stem}-{code}"), self.options, self._name)
        return self.again() if again.path.exists() else again

    def race(self) -> list[tuple[str, State]]:
        """In a game for one: how each of the other strategies does on the same deal."""
        others = [
            each for seat, each in enumerate(self._entrants, 1) if seat != self.save.seat and not self.host.seats[1:]
        ]
        with blaming(others):
            return [(each.label, self.host.play_on(self.deal(), [each.make()])) for each in others]

    def _replay(self, moves: Sequence[Move]) -> None:
        self.state, self.moves, self._mine = self.deal(), list[Move](), list[int]()
        self._players = []
        self._views: list[object] = [self.host.view(seat) for seat in self.state.seats]
        for own, view in zip(self.state.seats, self._views, strict=True):
            own.view = view
        self.state.advance()
        for number, (seat, word, texts) in enumerate(moves, 1):
            try:
                self._reach(seat, word)
                terms = [parse(text) for text in texts]
                self.apply(Speech(*terms[:2]) if terms[1:] else next(iter(terms), None))
            except ValueError as error:
                raise LogError(f"move {number} cannot be replayed: {getattr(error, 'cause', error)}") from None

    def _reach(self, seat: int, word: str) -> None:
        """A save does not hold the decisions that the others declined."""
        while not (decision := self.state.advance()) or (decision.seat, decision.word) != (seat - 1, word):
            if not (decision and decision.optional):
                raise LogError(f"seat {seat} is not due to {word}")
            self.state.decline()

    def _fingerprint(self) -> str:
        answers = [show(step.answer) for step in self.state.history if step.answer is not None]
        return hashlib.sha256(self.save.deal + " ".join(answers).encode()).hexdigest()[:16]

    def refresh(self) -> bool:
        """Take in the moves that another session has saved, in place of any that were not. True if there were any."""
        text = read_text(self.path) if self.path.is_file() else ""
        if text in ("", self._seen):
            return False
        theirs = None
        with suppress(LogError):
            theirs = decoded(text, Save)
        if (
            not theirs
            or msgspec.structs.replace(theirs, moves=self.save.moves, fingerprint=self.save.fingerprint) != self.save
        ):
            raise LogError(f'{self.path} now holds something else; "save FILE" keeps this game in another file')
        with located(source=str(self.path)):
            self._replay(theirs.moves)
        self._seen, self.stored = text, theirs.moves
        return True

    def store(self, path: Path | None = None) -> bool:
        """Save, from now on at `path` if it is given. False if another session was first: its moves then stand."""
        with locked(path or self.path):
            if not path and self.refresh():
                return False
            save = msgspec.structs.replace(self.save, moves=self.moves, fingerprint=self._fingerprint())
            text = msgspec.json.format(msgspec.json.encode(save), indent=1).decode() + "\n"
            write_whole(path or self.path, text, editing=True)
        self.path, self._seen, self.stored = path or self.path, text, list(self.moves)
        return True


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def _are_among(typed: Sequence[str], words: Sequence[str]) -> bool:
    """In the same order. A word may be cut short, but not a number."""
    rest = iter(words)
    return bool(typed) and all(
        any(word == own or (own.isalpha() and word.startswith(own)) for word in rest) for own in typed
    )
