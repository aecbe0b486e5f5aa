"""The C solver's recommendations, against the method that it sets out to follow and against our own ranking.

Its method: of the reachable suggestions, take the five whose cards are in most of the possible envelopes, and of those
the one that leaves fewest envelopes, averaged evenly over the possible patterns of answers. Spend a key on the open
cell that leaves fewest, averaged over yes and no. It may break ties in any way.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import islice, product

import numpy as np
from numpy.typing import NDArray

from pyreason.advice.base import Request
from pyreason.advice.generic import advice_on
from pyreason.crosscheck.clue import CARDS, SUSPECTS, WEAPONS
from pyreason.crosscheck.cnf import CellName
from pyreason.crosscheck.csolver.lines import Said
from pyreason.crosscheck.findings import Difference
from pyreason.crosscheck.judge import Judge
from pyreason.engine.solving.solver import Solver
from pyreason.games.clue.events import CardQuestion, Suggestion
from pyreason.games.clue.game import Clue
from pyreason.games.clue.table import ENVELOPE

_SHORTLIST = 5
_ALL_MOVES = 1_000
Fault = tuple[str, str]
"""What the method recommends, and why the solver's choice cannot be its result."""


def check_advice(judge: Judge, said: Said) -> None:
    """The parts of a guess are its cards and the rooms in reach. Those of a key are a player and a card."""
    game, findings, line = judge.log.game, judge.findings, said.line
    assert isinstance(game, Clue)
    me = str(game.table.me)
    if said.kind == "my guess":
        cards, rooms = said.parts[:3], said.parts[3:]
        kind, theirs, fault = "suggestion", ", ".join(cards), _fault_in_guess(judge, cards, rooms, game.table.after(me))
        move, request = game.write(Suggestion(me, cards)), Request(rooms=rooms, top=_ALL_MOVES)
    else:
        key = player, card = said.parts[0], said.parts[1]
        kind, theirs, fault = "key", _asking(key), _fault_in_key(judge, key, game.table.after(me))
        move, request = game.write(CardQuestion(me, player, (card,))), Request(key=True, top=_ALL_MOVES)
    findings.checked += 1
    if fault:
        findings.add(Difference(f"which {kind} is best", fault[0], theirs, kind="advice", line=line, note=fault[1]))
    has_keys = game.name == "ultimate-detective"
    ranked = advice_on(judge.sheet, request).moves if judge.sheet and (has_keys or not request.key) else []
    score = next((each.score for each in ranked if each.move == move), None)
    rank = None if score is None else 1 + sum(each.score > score + 1e-9 for each in ranked)
    best = {"our_move": ranked[0].move, "our_score": ranked[0].score} if ranked else {}
    row = {"line": line, "kind": kind, "move": move, "by_its_method": not fault, "rank": rank, "score": score}
    findings.advice.append(row | best)


def _asking(cell: CellName) -> str:
    return "ask {} about {}".format(*cell)


def _outcomes(judge: Judge, questions: Sequence[Sequence[CellName]]) -> NDArray[np.bool_]:
    """A column for each possible envelope and pattern of answers; a row for each card, then for each question."""
    solver = Solver(judge.log.program, [judge.cells[ENVELOPE, card] for card in CARDS])
    solver.shown += [solver.define(1, [judge.cells[cell] for cell in cells]) for cells in questions]
    return solver.listing()


def _envelopes_left(judge: Judge, questions: Sequence[Sequence[CellName]]) -> Fraction:
    answers = _outcomes(judge, questions)[len(CARDS) :]
    return Fraction(answers.shape[1], np.unique(answers, axis=1).shape[1])


def _fault_in_guess(judge: Judge, guess: tuple[str, ...], rooms: Sequence[str], others: Sequence[str]) -> Fault | None:
    @cache
    def left(cards: tuple[str, ...]) -> Fraction:
        return _envelopes_left(judge, [[(player, card) for card in cards] for player in others])

    envelopes_with = dict(zip(CARDS, _outcomes(judge, []).sum(axis=1).tolist(), strict=True))
    counts: dict[tuple[str, ...], int] = {
        cards: sum(map(envelopes_with.__getitem__, cards)) for cards in product(SUSPECTS, WEAPONS, rooms)
    }
    shortlist = sorted(counts, key=lambda cards: -counts[cards])[:_SHORTLIST]
    least = counts[shortlist[-1]]
    if guess not in counts:
        why = f"The roll reaches only {', '.join(rooms)}."
    elif counts[guess] < least:
        why = f"Its cards occur {counts[guess]} times in the possible envelopes; five others', {least} or more."
    else:
        certain = [cards for cards in shortlist if counts[cards] > least]
        no_better = (cards for cards in counts if counts[cards] == least and left(cards) >= left(guess))
        places = _SHORTLIST - len(certain)
        if all(left(cards) >= left(guess) for cards in certain) and len(list(islice(no_better, places))) == places:
            return None
        better = min(map(left, shortlist))
        why = f"It leaves {float(left(guess)):.2f} envelopes on average, and the other {float(better):.2f}."
    best: tuple[str, ...] = min(shortlist, key=left)
    return ", ".join(best), why


def _fault_in_key(judge: Judge, key: CellName, others: Sequence[str]) -> Fault | None:
    cells = [cell for cell in product(others, CARDS) if judge.states.get(cell) == "open"]
    left = {cell: _envelopes_left(judge, [[cell]]) for cell in cells}
    if not left:
        return "nothing", "No cell is open."
    best = min(left, key=left.__getitem__)
    if key not in left:
        return _asking(best), "The answer is known already."
    if left[key] > left[best]:
        why = f"It leaves {float(left[key]):g} envelopes on average, and the other {float(left[best]):g}."
        return _asking(best), why
    return None
