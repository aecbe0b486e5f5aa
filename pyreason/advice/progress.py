"""Which answer marks a move as wasted, in a game whose win is built up move by move.

The rules do not say, so it is found by trial: an answer is a waste if a player who sees the world can win without ever
getting it. The other moves have to be made sooner or later, so the way to a cheap win is to waste few.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from pyreason.advice.catalogue import Catalogue, Floats, Indices
from pyreason.advice.outlook import Outlook
from pyreason.advice.prices import legal_moves
from pyreason.engine.reasoning import reason
from pyreason.engine.rules.files import Rules
from pyreason.engine.rules.history import UNSEEN, with_answers
from pyreason.engine.rules.outline import sliced
from pyreason.engine.rules.vocabulary import ANSWER, COST, MOVE, PART, WINNING, WORLD
from pyreason.engine.setup import Setup
from pyreason.engine.terms import Term, sort_key
from pyreason.engine.worlds import Worlds

Answer = tuple[Term, ...]
"""Its parts."""

_ANSWERS_TRIED = 3
_MOST_STEPS = 100


@lru_cache(maxsize=8)
def wasted_answer(rules: Rules, facts: tuple[Term, ...]) -> Answer | None:
    setup = Setup(sliced(with_answers(rules, facts), {*WORLD, MOVE, COST, ANSWER, PART, WINNING}), facts)
    opening = setup.ground()
    if (knowledge := reason(opening)) is None:
        return None
    world = knowledge.columns(1)
    if not (moves := sorted(legal_moves(opening, world), key=sort_key)):
        return None
    answers = _played(setup, world, [], moves)[0]
    for waste, _ in Counter(answers).most_common(_ANSWERS_TRIED):
        others = [move for move, answer in zip(moves, answers, strict=True) if answer != waste]
        if len(others) <= _MOST_STEPS and _wins(setup, world, others, waste):
            return waste
    return None


def odds_of_progress(outlook: Outlook, moves: Indices, waste: Answer) -> Floats:
    forecast = outlook.forecast(moves)
    useful = [tuple(outlook.catalogue.answer(numbers)) != waste for numbers in forecast.answers]
    return forecast.by_move(forecast.odds * np.array(useful))


def _wins(setup: Setup, world: Worlds, moves: Sequence[Term], waste: Answer) -> bool:
    history: list[Term] = []
    for step, move in enumerate(moves, 1):
        (answer,), won = _played(setup, world, history, [move])
        if answer == waste or won:
            return answer != waste
        history.append(("logged", step, move, ("", *answer) if len(answer) > 1 else answer[0] if answer else UNSEEN))
    return False


def _played(setup: Setup, world: Worlds, history: list[Term], moves: Sequence[Term]) -> tuple[list[Answer], bool]:
    """The answer that each move would get next, and whether the first would win."""
    catalogue = Catalogue(setup.ground([*history, *(("asked", move) for move in moves)]), moves)
    forecast = catalogue.forecast(world, catalogue.evaluate(world), np.arange(len(moves)))
    answers = [tuple(catalogue.answer(forecast.answers[forecast.likeliest(at, 1)[0]])) for at in range(len(moves))]
    return answers, bool(catalogue.endings(world)[0].any())
