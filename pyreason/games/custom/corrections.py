"""Slips in a game of the user's own: another answer that the move can get, or one argument of the move."""

from collections.abc import Iterator
from contextlib import suppress

from pyreason.analysis.corrections.base import Slip, Slips, instead, shared
from pyreason.engine.terms import Term, show
from pyreason.errors import LogError
from pyreason.games.custom.entries import Turn

_ANSWER, _MOVE = 1.0, 0.5


def _differences(one: Term, other: Term) -> int:
    if isinstance(one, tuple) and isinstance(other, tuple) and len(one) == len(other):
        return sum(map(_differences, one, other))
    return int(one != other)


class CustomSlips(Slips):
    def of_entry(self, event: Turn) -> Iterator[Slip]:
        log = self.log
        earlier = log.keeping(log.entries[: next(at for at, each in enumerate(log.entries) if each.event is event)])
        with suppress(LogError):
            program = log.game.setup.ground([*earlier.facts(), ("asked", event.move)])
            answers = [answer for move, answer in program.atoms("answer", 2) if move == event.move]
            for answer in (each for each in answers if event.answer is not None and each != event.answer):
                assert event.answer is not None
                rate = _ANSWER / len(answers) / _differences(answer, event.answer) ** 2
                yield Slip(
                    Turn(event.move, answer), f"the answer was {instead(show(answer), show(event.answer))}", rate
                )
            moves = [move for (move,) in program.atoms("move", 1) if _differences(move, event.move) == 1]
            change = {move: f"the move was {instead(show(move), show(event.move))}" for move in moves}
            yield from shared(_MOVE, ((Turn(move, event.answer), change[move]) for move in moves))
