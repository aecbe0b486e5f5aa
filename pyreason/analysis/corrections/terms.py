"""Slips in an entry of the form `MOVE: ANSWER`: another answer that the move can get, or one argument of the move."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from typing import Any

from pyreason.analysis.corrections.base import Slip, instead, shared
from pyreason.engine.rules.history import TOLD
from pyreason.engine.rules.vocabulary import ANSWER, MOVE
from pyreason.engine.terms import Term, show
from pyreason.errors import LogError
from pyreason.model.log import Log

_ANSWER, _MOVE = 1.0, 0.5


def slips_in_terms(
    log: Log, event: Any, say: Callable[[str, Term], str] = lambda _, term: show(term)
) -> Iterator[Slip]:
    """Of an event that has a `move` and an `answer`. `say` words either, given which it is."""
    earlier = log.keeping(takewhile(lambda entry: entry.event is not event, log.entries))
    with suppress(LogError):
        program = log.game.setup.ground([*earlier.facts(), ("asked", event.move)])
        answers = [answer for move, answer in program.atoms(*ANSWER) if move == event.move]
        answers += dict.fromkeys(heard for *_, heard in program.atoms(*TOLD) if heard not in answers)
        for answer in (each for each in answers if event.answer not in (None, each)):
            rate = _ANSWER / len(answers) / _differences(answer, event.answer) ** 2
            change = instead(say("answer", answer), say("answer", event.answer))
            yield Slip(replace(event, answer=answer), f"the answer was {change}", rate)
        moves = [move for (move,) in program.atoms(*MOVE) if _differences(move, event.move) == 1]
        changes = {move: f"the move was {instead(say('move', move), say('move', event.move))}" for move in moves}
        yield from shared(_MOVE, ((replace(event, move=move), changes[move]) for move in moves))


def _differences(one: Term, other: Term) -> int:
    if isinstance(one, tuple) and isinstance(other, tuple) and len(one) == len(other):
        return sum(map(_differences, one, other))
    return int(one != other)
