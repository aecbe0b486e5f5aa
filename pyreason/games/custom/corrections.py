"""Slips in a game of the user's own: another answer that the move can get, or one argument of the move."""

from collections.abc import Iterator
from contextlib import suppress

from pyreason.analysis.corrections.base import Slip, Slips, instead, shared
from pyreason.engine.history import TOLD
from pyreason.engine.terms import Term
from pyreason.engine.vocabulary import ANSWER, MOVE
from pyreason.errors import LogError
from pyreason.games.custom.entries import Turn
from pyreason.games.custom.game import custom_game

_ANSWER, _MOVE = 1.0, 0.5


def _differences(one: Term, other: Term) -> int:
    if isinstance(one, tuple) and isinstance(other, tuple) and len(one) == len(other):
        return sum(map(_differences, one, other))
    return int(one != other)


class CustomSlips(Slips):
    def of_entry(self, event: Turn) -> Iterator[Slip]:
        log, say = self.log, custom_game(self.log).phrases.say
        earlier = log.keeping(log.entries[: next(at for at, each in enumerate(log.entries) if each.event is event)])
        with suppress(LogError):
            program = log.game.setup.ground([*earlier.facts(), ("asked", event.move)])
            answers = [answer for move, answer in program.atoms(*ANSWER) if move == event.move]
            answers += dict.fromkeys(heard for *_, heard in program.atoms(*TOLD) if heard not in answers)
            for answer in (each for each in answers if event.answer is not None and each != event.answer):
                assert event.answer is not None
                rate = _ANSWER / len(answers) / _differences(answer, event.answer) ** 2
                change = instead(say("answer", answer), say("answer", event.answer))
                yield Slip(Turn(event.move, answer), f"the answer was {change}", rate)
            moves = [move for (move,) in program.atoms(*MOVE) if _differences(move, event.move) == 1]
            changes = {move: f"the move was {instead(say('move', move), say('move', event.move))}" for move in moves}
            yield from shared(_MOVE, ((Turn(move, event.answer), changes[move]) for move in moves))
