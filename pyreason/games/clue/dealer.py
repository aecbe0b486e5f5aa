"""Dealing by shuffling, for tables with more deals than can be listed, or even counted."""

from random import Random

import numpy as np

from pyreason.engine.ground.program import Program
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.terms import name_term, show
from pyreason.engine.worlds import Worlds
from pyreason.games.clue.table import ENVELOPE, TABLE, ClueTable

_MOST_SHUFFLES, _CONFLICTS = 200, 2_000


class Dealer:
    """Shuffles until the rules accept the result. A seed so gives the same deal under all rules that allow it.

    That is exact while the rules weigh no deal, and allow none that a shuffle cannot give, which clingo has to prove.
    """

    def __init__(self, program: Program, table: ClueTable) -> None:
        self._atoms, self._table, self._solver = program.world_atoms, table, Solver(program)
        self._names = {
            (place, card): show(("holds", name_term(place), name_term(card)))
            for place in table.places
            for card in table.deck.cards
        }
        self._places = [place for place, size in table.sizes.items() if place != ENVELOPE for _ in range(size)]
        plain = not program.weights and self._atoms.keys() == set(self._names.values())
        self._shuffles = _MOST_SHUFFLES * (plain and self._allows_only_shuffles(Solver(program)))

    def deal(self, luck: Random) -> Worlds | None:
        """None where shuffling will not do."""
        table = self._table
        piles = [[card for card in cards if card not in table.face_up] for cards in table.deck.categories.values()]
        for _ in range(self._shuffles):
            hidden = [card for pile in piles for card in luck.sample(pile, min(table.hidden or 1, len(pile)))]
            rest = [card for pile in piles for card in pile if card not in hidden]
            luck.shuffle(rest)
            dealt = zip(self._places, (*rest, *table.face_up), strict=False)  # the table comes last
            true = {self._names[cell] for cell in (*dealt, *((ENVELOPE, card) for card in hidden))}
            world = [literal if name in true else -literal for name, literal in self._atoms.items()]
            if self._solver.satisfiable(world, _CONFLICTS):
                return Worlds.from_truth(list(self._atoms), np.array([[each in true] for each in self._atoms]), False)
        return None

    def _allows_only_shuffles(self, solver: Solver) -> bool:
        table, cards = self._table, self._table.deck.cards
        counts = [([place], cards, size) for place, size in table.sizes.items()]
        counts += [([ENVELOPE], pile, table.hidden or 1) for pile in table.deck.categories.values()]
        counts += [(list(table.places), (card,), 1) for card in cards] + [
            ([TABLE], (card,), 1) for card in table.face_up
        ]
        misdeals = []
        for places, some, size in counts:
            cells = [self._atoms[self._names[place, card]] for place in places for card in some]
            misdeals += [solver.define(size + 1, cells), -solver.define(size, cells)]
        try:
            return not any(solver.satisfiable([each], _CONFLICTS) for each in misdeals)
        except OutOfBudgetError:
            return False
