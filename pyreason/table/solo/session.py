"""A game against the program, and its save. The terminal and the page both play through this."""

import base64
import hashlib
import re
import secrets
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Literal, TypeVar

import msgspec
import numpy as np

from pyreason.arena.entrants import blaming
from pyreason.engine.terms import Term, parse, show, text_of
from pyreason.engine.worlds import Worlds
from pyreason.errors import LogError, located
from pyreason.files import locked, write_whole
from pyreason.games.matches import match_of
from pyreason.games.registry import find_game, game_class
from pyreason.games.rule_files import RuleOptions
from pyreason.logs.decoding import read_text
from pyreason.logs.words import listing, quoted
from pyreason.model.log import Log
from pyreason.play.host import Host
from pyreason.play.referee import Decision
from pyreason.play.seeds import Seeds
from pyreason.play.state import IllegalMoveError, State

Shape = TypeVar("Shape")
FORMAT = 3
_PLAIN_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # none that is easily taken for another
_DECLINED = ""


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
    deal: str = ""
    """The world's atoms, so that the game outlasts a change of dealer. They are encoded, to spoil nothing."""
    level: str | None = None
    facts: int = 0
    release_1: bool = False
    moves: list[str]
    """Every player's, as terms. An empty one declines a decision."""
    fingerprint: str = ""
    """Of the answers so far, which tells whether the rules still give the same ones."""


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
        self.save, self.path, self._seen, self.me = save, path, seen, save.seat - 1
        name, seats = find_game(game or save.game), list(save.against)
        if not 0 <= self.me <= len(seats):
            raise LogError(f"there is no seat {save.seat}: the game has {len(seats) + 1}")
        seats.insert(self.me, Host.of(game_class(name)).usual_seats[-1])
        match = match_of(name, seats, setup="\n".join([*save.setup, "", ""]) if save.setup else None, options=options)
        self.host: Host = match.referee
        self._entrants = match.entrants
        self.me %= len(self.host.seats)  # in a game for one, the others race on the same deal afterwards
        self._replay(save.moves)
        if save.fingerprint not in ("", self._fingerprint()):
            raise LogError("its moves now get other answers: the code or the rules have changed since it was saved")
        self.stored = list(save.moves)

    @property
    def log(self) -> Log:
        """Mine."""
        return self.host.log_of(self.state.seats[self.me])

    @property
    def is_stored(self) -> bool:
        return bool(self._seen) and self.moves == self.stored

    def deal(self) -> State:
        seeds, save = Seeds(zlib.crc32(self.save.code.encode()), 1), self.save
        if not save.deal:
            atoms = self.host.referee.deals.columns(1, seeds.number("deal")).atoms_of(0)
            save.deal = base64.b64encode("\n".join(atoms).encode()).decode()
        try:
            atoms = base64.b64decode(save.deal, validate=True).decode().splitlines()
        except ValueError:
            raise LogError("the saved game is damaged: its deal cannot be read") from None
        world = Worlds.from_truth(atoms, np.ones((len(atoms), 1), dtype=np.bool_))
        return self.host.dealt(seeds.random("deal"), [Random() for _ in self.host.seats], world)

    def strategy(self, seat: int) -> object:
        return self._entrants[seat].make()

    def read(self, line: str, decision: Decision) -> Term:
        """A move as in a log, or enough of its words to tell it from the other legal ones."""
        log, refusal = self.log, None
        try:
            if steps := list(self.host.steps(log.add(line)))[len(list(self.host.steps(log))) :]:
                if steps[-1].answer is not None:
                    raise LogError("give the move alone, without an answer")
                return next((step.move for step in steps if step.move in decision.moves), steps[-1].move)
        except LogError as error:
            refusal = LogError(error.cause)
        typed = _words(line)
        lines = {move: self.host.line(move) for move in decision.moves}
        fitting = [move for move, text in lines.items() if typed and _are_among(typed, _words(text))]
        if len(fitting := [move for move in fitting if _words(lines[move]) == typed] or fitting) == 1:
            return fitting[0]
        if fitting:
            raise LogError(
                f"{quoted(line)} fits {len(fitting)} moves, such as {listing(quoted(lines[m]) for m in fitting[:2])}"
            )
        raise refusal or LogError(f"{quoted(line)} is no move")

    def play(self, line: str) -> None:
        """Raises LogError, and changes nothing, if the move is not mine to make."""
        decision = self.state.decision
        if decision is None or decision.seat != self.me:
            raise LogError("it is not your turn" if decision else "the game is over")
        try:
            self.apply(None if decision.optional and line.lower() == "pass" else self.read(line, decision))
        except IllegalMoveError as error:
            raise LogError("; ".join(map(text_of, error.reasons)) or "the rules do not allow that now") from None

    def apply(self, move: Term | None) -> None:
        """Make anyone's move, and then the referee's own. None declines."""
        decision, state = self.state.decision, self.state
        if decision is None or (move is None and not decision.optional):
            raise LogError("no such decision is due")
        self.reseed()
        state.decline() if move is None else state.apply(move)
        if decision.seat == self.me and not self._is_forced(decision):
            self._mine.append(len(self.moves))
        self.moves.append(_DECLINED if move is None else show(move))
        state.advance()

    def reseed(self) -> None:
        """Before each move, so that a game goes on the same way once it is resumed or a move is undone."""
        self.state.luck.seed(f"{self.save.code}/{len(self.moves)}")

    def go_on(self) -> None:
        """Until I have a choice to make, or the game is over."""
        while (decision := self.state.decision) and (decision.seat != self.me or self._is_forced(decision)):
            assert decision.seat is not None
            if decision.seat == self.me:
                self.apply(next(iter(decision.moves)))
                continue
            if decision.seat not in self._players:
                self._players[decision.seat] = (
                    self.strategy(decision.seat),
                    self.host.view(self.state.seats[decision.seat]),
                )
            self.state.seats[decision.seat].random.seed(f"{self.save.code}/{len(self.moves)}/{decision.seat}")
            try:
                with blaming(self._entrants):
                    self.apply(self.host.choose(*self._players[decision.seat], decision))
            except IllegalMoveError as error:
                raise LogError(f"{self.host.name(decision.player)}'s strategy {error.cause}") from None

    def _is_forced(self, decision: Decision) -> bool:
        """A turn is always mine to type, even with one move left."""
        asks = decision.optional or decision.word in (*self.host.unlisted, *self.host.turn_words)
        return len(decision.moves) == 1 and not asks

    def undo(self) -> str:
        """Takes back my last choice and all that followed it. Gives that choice."""
        if not self._mine:
            raise LogError("there is nothing to undo")
        *kept, undone = self.moves[: self._mine[-1] + 1]
        self._replay(kept)
        return self.host.line(parse(undone)) if undone else "pass"

    def race(self) -> list[tuple[str, State]]:
        """In a game for one: how each of the other strategies does on the same deal."""
        others = (each for seat, each in enumerate(self._entrants, 1) if seat != self.save.seat)
        with blaming(self._entrants):
            return [
                (each.label, self.host.play_on(self.deal(), [each.make()]))
                for each in others
                if len(self.host.seats) == 1
            ]

    def _replay(self, moves: Sequence[str]) -> None:
        self.state, self.moves, self._mine = self.deal(), list[str](), list[int]()
        self._players: dict[int, tuple[object, object]] = {}
        self.state.advance()
        for number, text in enumerate(moves, 1):
            try:
                self.apply(parse(text) if text else None)
            except ValueError as error:
                raise LogError(f"move {number} cannot be replayed: {getattr(error, 'cause', error)}") from None

    def _fingerprint(self) -> str:
        answers = [show(step.answer) for step in self.state.history if step.answer is not None]
        return hashlib.sha256(" ".join(answers).encode()).hexdigest()[:16]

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
    """In the same order."""
    rest = iter(words)
    return all(word in rest for word in typed)
