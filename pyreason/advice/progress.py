"""Which answer marks a move as wasted, in a game whose win is built up move by move.

The rules do not say, so it is found by trial: an answer is a waste if a player who sees the world can win without ever
getting it. The other moves have to be made sooner or later, so the way to a cheap win is to waste few.
"""

from collections import Counter
from functools import lru_cache
from random import Random

import numpy as np

from pyreason.advice.catalogue import Floats, Indices
from pyreason.advice.outlook import Outlook
from pyreason.engine.terms import Term
from pyreason.play.referee import Referee
from pyreason.play.state import State

_ANSWERS_TRIED = 3
_MOST_STEPS = 100


@lru_cache(maxsize=8)
def wasted_answer(referee: Referee) -> tuple[Term, ...] | None:
    """As its parts."""
    (bits, _), answers = referee.deal(Random(0)), {}
    opening = State(referee, bits, Random(0)).decision
    for move in opening.moves if opening else ():
        ruling = referee.ruling(move, bits, others=opening.moves if opening else ())
        answers[move] = tuple(part.answers[0] for part in ruling.options[bits & ruling.options.reads])
    for waste, _ in Counter(answers.values()).most_common(_ANSWERS_TRIED):
        state, others = State(referee, bits, Random(0)), [move for move in answers if answers[move] != waste]
        for move in others[:_MOST_STEPS]:
            if state.decision and move in state.decision.moves:
                state.apply(move)
        if state.result()[1] and all(step.answer not in (*waste, ("", *waste)) for step in state.history):
            return waste
    return None


def odds_of_progress(outlook: Outlook, moves: Indices, waste: tuple[Term, ...]) -> Floats:
    forecast = outlook.forecast(moves)
    useful = [tuple(outlook.catalogue.answer(numbers)) != waste for numbers in forecast.answers]
    return forecast.by_move(forecast.odds * np.array(useful))
