"""The C solver's recommendations, against the method that it sets out to follow and against our own ranking.

Its method: of the reachable suggestions, take the five whose cards are in most of the possible envelopes, and of those
the one that leaves fewest envelopes, averaged evenly over the possible patterns of answers. Spend a key on the open
cell that leaves fewest, averaged over yes and no. It may break ties in any way.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain, filterfalse, islice, product

import numpy as np

from pyreason.advice.base import Request
from pyreason.advice.generic import advice_on
from pyreason.analysis.sheet import sheet_of
from pyreason.crosscheck.clue import CARDS, SUSPECTS, WEAPONS
from pyreason.crosscheck.csolver.lines import Said
from pyreason.crosscheck.findings import Difference
from pyreason.crosscheck.judge import Judge
from pyreason.engine.solving.solver import Solver
from pyreason.engine.worlds import Truth
from pyreason.games.clue.events import Suggestion
from pyreason.games.clue.game import table_of
from pyreason.games.clue.table import ENVELOPE
from pyreason.model.log import Log

_SHORTLIST = 5
_ALL_MOVES = 1_000
Move = tuple[str, ...]
"""The three cards of a suggestion, or the player and the card of a key."""


def check_advice(judge: Judge, said: Said) -> None:
    """After its move, a suggestion's parts have the rooms that are in reach."""
    move = said.parts[:3]
    rooms = said.parts[3:]
    table = table_of(judge.log)
    me = str(table.me)

    @cache
    def left(move: Move) -> float:
        questions = [[(player, card) for card in move] for player in table.after(me)] if rooms else [[move]]
        answers = _outcomes(judge, questions)[len(CARDS) :]
        return len(answers.T) / len(np.unique(answers.T, axis=0))

    if rooms:
        kind = "suggestion"
        words = "{}, {}, {}"
        text = judge.log.game.write(Suggestion(me, move))
        shortlist, why = _shortlist(judge, move, rooms, lambda other: left(other) < left(move))
    else:
        kind = "key"
        words = "ask {} about {}"
        text = f"{me} asks {move[0]} about {move[1]}"
        shortlist = [cell for cell in product(table.after(me), CARDS) if judge.state(cell) == "open"]
        why = None if move in shortlist else "The answer is known already."
    best = min(shortlist, key=left, default=("nobody", "anything"))
    if not why and left(best) < left(move):
        why = f"It leaves {left(move):.4g} envelopes on average, and the other {left(best):.4g}."
    ours = words.format(*best if why else move)
    judge.claim(Difference(f"which {kind} is best", ours, words.format(*move), kind="advice", line=said.line, note=why))
    rank = _rank(judge.log, text, rooms)
    judge.findings.advice.append(
        {"line": said.line, "kind": kind, "move": text, "by_its_method": not why, "rank": rank}
    )


def _shortlist(
    judge: Judge, move: Move, rooms: Sequence[str], is_better: Callable[[Move], bool]
) -> tuple[list[Move], str | None]:
    """The five suggestions, with ties broken in favour of the move, and why it cannot be among them."""
    envelopes = dict(zip(CARDS, _outcomes(judge, []).sum(axis=1).tolist(), strict=True))
    counts: dict[Move, int] = {
        cards: sum(envelopes[card] for card in cards) for cards in product(SUSPECTS, WEAPONS, rooms)
    }
    least = sorted(counts.values())[-_SHORTLIST]
    certain = [each for each in counts if counts[each] > least]
    tied = [each for each in counts if counts[each] == least]
    five = list(islice(chain(certain, filterfalse(is_better, tied), filter(is_better, tied)), _SHORTLIST))
    if move not in counts:
        return five, f"The roll reaches only {', '.join(rooms)}."
    rare = f"Its cards occur {counts[move]} times in the possible envelopes; five others', {least} or more."
    return five, rare if counts[move] < least else None


def _rank(log: Log, move: str, rooms: tuple[str, ...]) -> int | None:
    """Its place in our own advice, if it has one. A game for two has no keys."""
    sheet = sheet_of(log)
    if not sheet or not (rooms or log.game.name == "ultimate-detective"):
        return None
    advice = advice_on(sheet, Request(rooms=rooms or None, key=not rooms, top=_ALL_MOVES))
    scores = {each.move: each.score for each in advice.moves}
    return 1 + sum(score > scores[move] + 1e-9 for score in scores.values()) if move in scores else None


def _outcomes(judge: Judge, questions: Sequence[Sequence[Move]]) -> Truth:
    """A column for each possible envelope and pattern of answers; a row for each card, then for each question."""
    solver = Solver(judge.log.program, [judge.cells[ENVELOPE, card] for card in CARDS])
    solver.shown += [solver.define(1, [judge.cells[place, card] for place, card in cells]) for cells in questions]
    return solver.listing()
