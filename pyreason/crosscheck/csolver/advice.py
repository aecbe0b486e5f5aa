"""The C solver's recommendations, against the method that it sets out to follow and against our own ranking.

Its method: of the reachable suggestions, take the five whose cards are in most of the possible envelopes, and of those
the one that leaves fewest envelopes, averaged evenly over the possible patterns of answers. Spend a key on the open
cell that leaves fewest, averaged over yes and no. It may break ties in any way.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import chain, filterfalse, islice, product

import numpy as np
from numpy.typing import NDArray

from pyreason.advice.base import Request
from pyreason.advice.generic import advice_on
from pyreason.analysis.sheet import sheet_of
from pyreason.crosscheck.clue import CARDS, SUSPECTS, WEAPONS
from pyreason.crosscheck.csolver.lines import Said
from pyreason.crosscheck.findings import Difference, Row
from pyreason.crosscheck.judge import Judge
from pyreason.engine.solving.solver import Solver
from pyreason.games.clue.events import CardQuestion, Suggestion
from pyreason.games.clue.table import ENVELOPE, ClueTable
from pyreason.model.log import Log

_SHORTLIST = 5
_ALL_MOVES = 1_000
Move = tuple[str, ...]
"""The three cards of a suggestion, or the player and the card of a key."""


def check_advice(judge: Judge, said: Said, table: ClueTable) -> None:
    """After its move, a suggestion's parts have the rooms that are in reach."""
    move = said.parts[:3]
    rooms = said.parts[3:]
    me = str(table.me)
    game = judge.log.game

    @cache
    def left(move: Move) -> Fraction:
        questions = [[(player, card) for card in move] for player in table.after(me)] if rooms else [[move]]
        answers = _outcomes(judge, questions)[len(CARDS) :]
        return Fraction(answers.shape[1], np.unique(answers, axis=1).shape[1])

    if rooms:
        kind = "suggestion"
        text = game.write(Suggestion(me, move))
        words = "{}, {}, {}"
        shortlist, why = _shortlist(judge, move, rooms, lambda other: left(other) < left(move))
    else:
        kind = "key"
        text = game.write(CardQuestion(me, move[0], move[1:]))
        words = "ask {} about {}"
        shortlist = [cell for cell in product(table.after(me), CARDS) if judge.state(cell) == "open"]
        why = None if move in shortlist else "The answer is known already."
    best = min(shortlist, key=left, default=("nobody", "anything"))
    if not why and left(best) < left(move):
        why = f"It leaves {float(left(move)):.4g} envelopes on average, and the other {float(left(best)):.4g}."
    ours = words.format(*best if why else move)
    theirs = words.format(*move)
    judge.claim(Difference(f"which {kind} is best", ours, theirs, kind="advice", line=said.line, note=why))
    row = {"line": said.line, "kind": kind, "move": text, "by_its_method": not why}
    judge.findings.advice.append(row | _rank(judge.log, text, rooms))


def _shortlist(
    judge: Judge, move: Move, rooms: Sequence[str], is_better: Callable[[Move], bool]
) -> tuple[list[Move], str | None]:
    """The five suggestions, with ties broken in favour of the move, and why it cannot be among them."""
    envelopes = dict(zip(CARDS, _outcomes(judge, []).sum(axis=1).tolist(), strict=True))
    counts = Counter[Move](
        {cards: sum(envelopes[card] for card in cards) for cards in product(SUSPECTS, WEAPONS, rooms)}
    )
    least = sorted(counts.values())[-_SHORTLIST]
    certain = [each for each in counts if counts[each] > least]
    tied = [each for each in counts if counts[each] == least]
    five = list(islice(chain(certain, filterfalse(is_better, tied), filter(is_better, tied)), _SHORTLIST))
    if move not in counts:
        return five, f"The roll reaches only {', '.join(rooms)}."
    rare = f"Its cards occur {counts[move]} times in the possible envelopes; five others', {least} or more."
    return five, rare if counts[move] < least else None


def _rank(log: Log, move: str, rooms: tuple[str, ...]) -> Row:
    """Its place in our own advice. A game for two has no keys."""
    scores = {}
    if (rooms or log.game.name == "ultimate-detective") and (sheet := sheet_of(log)):
        advice = advice_on(sheet, Request(rooms=rooms or None, key=not rooms, top=_ALL_MOVES))
        scores = {each.move: each.score for each in advice.moves}
    rank = 1 + sum(score > scores[move] + 1e-9 for score in scores.values()) if move in scores else None
    best = next(iter(scores), "")
    return {"rank": rank, "score": scores.get(move), "our_move": best or None, "our_score": scores.get(best)}


def _outcomes(judge: Judge, questions: Sequence[Sequence[Move]]) -> NDArray[np.bool_]:
    """A column for each possible envelope and pattern of answers; a row for each card, then for each question."""
    solver = Solver(judge.log.program, [judge.cells[ENVELOPE, card] for card in CARDS])
    solver.shown += [solver.define(1, [judge.cells[place, card] for place, card in cells]) for cells in questions]
    return solver.listing()
