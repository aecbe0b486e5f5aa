"""A strategy that reasons about what the others know, on the Kripke model."""

import numpy as np

from pyreason.advice.catalogue import Floats, descending
from pyreason.advice.outlook import Outlook, surprise
from pyreason.games.clue.advice.moves import catalogue_of, suggestions
from pyreason.games.clue.arena.common import Cards
from pyreason.games.clue.arena.kripke_model import KripkeModel, Truth, start
from pyreason.games.clue.arena.player import ClueStrategy, check_number
from pyreason.games.clue.arena.rulebook import MOST_SHARED_WORLDS
from pyreason.games.clue.arena.view import View
from pyreason.games.clue.events import Suggestion


class Discreet(ClueStrategy):
    """The bits that a suggestion tells me about the envelope, less `weight` times those that it tells the others."""

    def __init__(self, weight: float = 0.5, show: str = "again", keys: bool = True, accuse: bool = True) -> None:
        super().__init__(show, keys, accuse)
        self._weight = check_number("weight", weight)
        self._model: KripkeModel | None = None
        self._entries_read = 0

    def move(self, view: View) -> Cards:
        moves = suggestions(view.rulebook.table, view.me)
        legal = view.legal_numbers()
        view.random.shuffle(legal)
        worlds = view.belief.worlds(MOST_SHARED_WORLDS, 0)
        scores = Outlook(catalogue_of(view.rulebook.game.setup, moves), worlds).information(legal)
        if self._weight:
            model = self._updated(view)
            # Whoever answers alone learns nothing by it.
            for listener in view.opponents[view.rulebook.table.answering == "next" :]:
                scores -= self._weight * told(model, listener, [moves[number] for number in legal])
        return moves[legal[int(descending(scores)[0])]].cards

    def _updated(self, view: View) -> KripkeModel:
        model = self._model or start(view.rulebook)
        model = model.seeing(view.belief.in_shared_table()[model.deals])
        for event in view.events[self._entries_read :]:
            model = model.after(event, view.me)
        self._model, self._entries_read = model, len(view.events)
        return model


def told(model: KripkeModel, listener: str, moves: list[Suggestion]) -> Floats:
    """The bits about the envelope that I expect the listener to gain from overhearing each move.

    I do not know what the listener knows, so this averages over all that they might. Where everyone answers, each
    player's answer is weighed by itself.
    """
    cells, envelopes = model.cells[listener], model.envelopes
    worlds = np.flatnonzero(np.isin(cells, cells[model.actual]))
    keys = cells[worlds] * (envelopes.max() + 1) + envelopes[worlds]
    order = np.argsort(keys, kind="stable")
    worlds = worlds[order]
    groups = np.flatnonzero(np.diff(keys[order], prepend=-1))
    first_groups = np.flatnonzero(np.diff(cells[worlds[groups]], prepend=-1))
    odds, mine = model.odds[worlds], np.flatnonzero(model.actual[worlds])
    my_cells = np.searchsorted(groups[first_groups], mine, side="right") - 1

    def doubt(heard: Truth) -> float:
        """My odds that this is heard, times the listener's entropy if it is."""
        joint = np.add.reduceat(odds * heard, groups)
        total = np.add.reduceat(joint, first_groups)
        entropy = (np.add.reduceat(surprise(joint), first_groups) - surprise(total)) / np.maximum(total, 1e-300)
        return float((odds[mine] * heard[mine]) @ entropy[my_cells] / odds[mine].sum())

    listened = model.take(worlds)
    before, bits = doubt(np.ones(len(worlds), dtype=np.bool_)), np.zeros(len(moves))
    for index, move in enumerate(moves):
        for part in model.rulebook.ruling(move, list).parts:
            if facts := dict.fromkeys(heard.fact for answer in part if (heard := answer.heard_by(listener))):
                bits[index] += before - sum(doubt(listened.truth(fact)) for fact in facts)
    return bits
