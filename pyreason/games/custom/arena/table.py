"""One game of a rule file, from the deal to the result: for several players, or for one who plays alone."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random

import numpy as np

from pyreason.arena.loop import Decision, IllegalChoiceError, Row
from pyreason.engine.rules.statements import Predicate
from pyreason.engine.rules.vocabulary import (
    FINAL_SCORE,
    HOLDS,
    LOGGED,
    MOVE,
    MOVER,
    NEXT_TURN,
    SECRET,
    SEES_AT_START,
    WINNING,
)
from pyreason.engine.terms import Function, Term, show, sort_key
from pyreason.engine.worlds import Bits
from pyreason.errors import LogError
from pyreason.games.custom.arena.belief import Belief
from pyreason.games.custom.arena.reply import Reply
from pyreason.games.custom.arena.rulebook import Deal, Offer, Reading, Rulebook, alike
from pyreason.games.custom.arena.strategies import View
from pyreason.games.custom.turns import in_turn
from pyreason.model.entries import Turn
from pyreason.model.log import Log

MOST_MOVES = 100
"""Then a seat has failed. Where a win is built up move by move, as in clearing a field, it has one more a cell."""


@dataclass(eq=False)
class Seat:
    player: Term | None
    """None for one who plays alone."""
    belief: Belief
    luck: Random
    moves: int = 0
    cost: float = 0.0
    out: bool = False
    solved: bool = False
    secret: tuple[Reading, Bits] | None = None
    """The worlds of the listing whose secret is the true one, and the reading that they were found in."""


class Table:
    """A `State`."""

    def __init__(
        self, book: Rulebook, deal: Deal, names: Sequence[str], lucks: Sequence[Random], chance: Random
    ) -> None:
        self.players, self.world = names, deal.world
        self._book, self._game, self._deal, self._chance = book, book.game, deal, chance
        self._everything = book.listing.everything() if book.listing else None
        players: list[Term | None] = [*self._game.seating.players] or [None]
        self.seats = [
            Seat(player, self._first_belief(player), luck) for player, luck in zip(players, lucks, strict=True)
        ]
        self.turns: list[tuple[Seat, Turn]] = []
        """With their true answers."""
        self._overheard: list[Turn] = []
        following = self._game.outline.following([LOGGED])
        ends_itself = {MOVE, MOVER} & following or NEXT_TURN in self._game.used
        self._by_knowing = WINNING not in self._game.used and not (FINAL_SCORE in self._game.used and ends_itself)
        self._by_scoring = self._by_knowing and FINAL_SCORE in self._game.used and not self._scores()
        """Nothing else would end such a game, so it is over when its scores appear."""
        cells = len(book.opening.program.named("cell")) if WINNING in following & self._game.used else 0
        self._most_moves = MOST_MOVES + cells
        self._next = self._next_to_move()

    def _first_belief(self, player: Term | None) -> Belief:
        book, fitting, seen = self._book, self._everything, []
        if player is None:
            return Belief(book.opening, book.listing, fitting)
        if SEES_AT_START in self._game.used:
            reading = book.start(self._deal, book.opening)
            seen = [of for of in reading.true_in(self._deal)[SEES_AT_START] if of[0] == player]
            fitting = self._alike(
                reading, SEES_AT_START, [of for of in reading.atoms[SEES_AT_START] if of[0] == player]
            )
        game = self._game.seen_by(player, sorted((term for _, term in seen), key=sort_key))
        return Belief(Log(game, (), book.opening.source, game.header.fields[-1].line.number), book.listing, fitting)

    def _alike(self, reading: Reading, predicate: Predicate, atoms: Sequence[Function]) -> Bits | None:
        """The worlds of the listing that agree with the true one on these atoms."""
        if self._everything is None or not reading.is_listed:
            return None
        true = set(reading.true_in(self._deal)[predicate])
        columns = np.array([self._everything, *(reading.column(predicate, of) for of in atoms)])
        return alike(columns, [True, *(of in true for of in atoms)])

    def decision(self) -> Decision | None:
        return self._next and Decision(self.seats.index(self._next[0]))

    def view(self, seat: int) -> View:
        own = self.seats[seat]
        offer = self._next[2] if self._next and self._next[0] is own else self._offer(own)[1]
        return View(own.belief, dict(offer.costs), own.luck)

    def apply(self, choice: object) -> None:
        assert self._next
        seat, offered, offer = self._next
        name = self._legal(choice, offer)
        move, book = offer.terms[name], self._book
        seat.moves += 1
        seat.cost += offered.cost_in(self._deal, move, offer.costs[name])
        reading = book.reply(self._deal, seat.belief.log, self._history(), ("asked", move), *book.listeners)
        reply = Reply(move, reading, self._deal, self._chance)
        whole = reply.whole(self._everything)
        if whole[0] is None and not (self._game.used or self._game.seating.players):
            raise LogError(f"in one world the rules give no answer to {show(move)}", source=self._game.name)
        for other in self.seats:
            answer, fitting = (
                whole if other is seat or not book.listeners else reply.heard_by(other.player, self._everything)
            )
            other.belief = other.belief.after(Turn(move, answer), fitting)
        self._overheard.append(Turn(move, reply.heard_by(None, None)[0] if book.listeners else whole[0]))
        self.turns.append((seat, Turn(move, whole[0])))
        seat.solved, seat.out = reply.wins, reply.loses and not reply.wins
        self._next = None if reply.wins else self._next_to_move()

    def _legal(self, choice: object, offer: Offer) -> str:
        if isinstance(choice, str):
            if choice in offer.terms:
                return choice
            with suppress(LogError):
                if (name := show(self._game.read(choice).move)) in offer.terms:
                    return name
        raise IllegalChoiceError(f"plays {choice!r}, which is not in view.moves")

    def _history(self) -> Iterator[Turn]:
        return (turn for _, turn in self.turns)

    def _next_to_move(self) -> tuple[Seat, Reading, Offer] | None:
        if self._by_scoring:
            if self._scores():
                return None
        elif self._by_knowing:
            for seat in self.seats:
                seat.solved = not seat.out and self._knows(seat)
            if any(seat.solved for seat in self.seats):
                return None
        for seat in self._waiting():
            reading, offer = self._offer(seat)
            if offer.terms:
                return (seat, reading, offer) if seat.moves < self._most_moves else None
        return None

    def _waiting(self) -> list[Seat]:
        seats = {seat.player: seat for seat in self.seats if seat.player is not None}
        if not seats:
            return [seat for seat in self.seats if not seat.out]
        called: list[Term] = []
        if NEXT_TURN in self._game.outline.defined:
            true = self._book.turn(self._deal, self._book.opening, self._history()).true_in(self._deal)
            called = [player for (player,) in true[NEXT_TURN] if player in seats]
        last, out = self.turns[-1][0].player if self.turns else None, [player for player in seats if seats[player].out]
        return [seats[player] for player in in_turn(list(seats), last, out, called, NEXT_TURN in self._game.used)]

    def _offer(self, seat: Seat) -> tuple[Reading, Offer]:
        reading = self._book.moves(self._deal, seat.belief.log)
        return reading, reading.offer(seat.belief, seat.player, self._book.weighted)

    def _knows(self, seat: Seat) -> bool:
        """Whether every world that fits the seat's log has the same secret."""
        fitting = seat.belief.fitting
        if fitting is not None and (reading := self._book.secret(self._deal, seat.belief.log)).is_listed:
            if seat.secret is None or seat.secret[0] is not reading:
                predicate = SECRET if reading.atoms[SECRET] else HOLDS
                same = self._alike(reading, predicate, list(reading.atoms[predicate]))
                assert same is not None
                seat.secret = reading, same
            return not (fitting & ~seat.secret[1]).any()
        return seat.belief.sheet.secrets.number == 1

    def _scores(self) -> dict[Term | None, int]:
        scores: dict[Term | None, int] = {}
        true = self._book.scores(self._deal, self._book.opening, self._history()).true_in(self._deal)
        for player, score in (of for of in true[FINAL_SCORE] if of[0] in self._game.seating.players):
            if not isinstance(score, int) or scores.setdefault(player, score) != score:
                cause = f"the rules derive {show(('final_score', player, score))}, but a player has one score, a number"
                raise LogError(cause, source=self._game.name)
        return scores

    def rows(self) -> list[Row]:
        """Of those who come to know the secret at once, the lowest seat wins. A round is a move of each player."""
        scores = self._scores() if FINAL_SCORE in self._game.used else {}
        first, best = next((seat for seat in self.seats if seat.solved), None), max(scores.values(), default=None)
        rounds = max(seat.moves for seat in self.seats)
        return [
            {"won": scores.get(seat.player) == best if scores else seat is first, "rounds": rounds}
            | {"cost": seat.cost, "solved": seat.solved}
            | ({"score": scores.get(seat.player)} if FINAL_SCORE in self._game.used else {})
            for seat in self.seats
        ]

    def log(self, seat: int | None) -> str:
        log = self._book.opening.add_events(self._overheard) if seat is None else self.seats[seat].belief.log
        header, entries = (field.line.text for field in log.game.header.fields), (entry.text for entry in log.entries)
        return "\n".join([*header, "", *entries, ""])

    def story(self) -> str:
        lines = [f"{self.players[self.seats.index(seat)]} plays {self._game.write(turn)}" for seat, turn in self.turns]
        for name, seat, row in zip(self.players, self.seats, self.rows(), strict=True):
            ending = "wins" if row["won"] else "is out" if seat.out else "does not win"
            lines.append(
                f"{name} {ending}" + (f", with a score of {row['score']}." if row.get("score") is not None else ".")
            )
        return "\n".join([" ".join(self.world.atoms_of(0)), "", *lines, ""])
