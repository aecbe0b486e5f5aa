"""Deals that the rule files allow, each as likely as they make it."""

from functools import cached_property
from random import Random

import numpy as np

from pyreason.engine.knowledge import Knowledge
from pyreason.engine.program import Program
from pyreason.engine.reasoning import reason
from pyreason.engine.solver import Solver
from pyreason.engine.terms import name_term, show
from pyreason.engine.worlds import Worlds
from pyreason.errors import LogError
from pyreason.games.clue.table import TABLE, Table

_MOST_SHUFFLES = 200


class Dealer:
    """Large tables have too many deals to count, so where it can it shuffles until the rules accept the result.

    That is exact while the rules only take deals away, which is what `narrowing` promises.
    """

    def __init__(self, program: Program, table: Table, sizes: dict[str, int], narrowing: bool) -> None:
        self._program = program
        self._shuffles = _MOST_SHUFFLES if narrowing and not program.weights and not program.atoms("detail", 1) else 0
        self._face_up = {show(("holds", TABLE, name_term(card))) for card in table.face_up}
        self._deck = [name_term(card) for card in table.deck.cards if card not in table.face_up]
        # The table comes last, so that it takes what is left.
        self._places = [name_term(place) for place, size in sizes.items() for _ in range(size)]
        self._solver = Solver(program)

    def deal(self, random: Random) -> Worlds:
        atoms = self._program.world_atoms
        for _ in range(self._shuffles):
            shuffled = random.sample(self._deck, len(self._deck))
            true = {
                f"holds({place},{card})" for place, card in zip(self._places, shuffled, strict=False)
            } | self._face_up
            world = [literal if name in true else -literal for name, literal in atoms.items()]
            if true <= atoms.keys() and self._solver.satisfiable(world):
                return Worlds.from_truth(list(atoms), np.array([[name in true] for name in atoms]), complete=False)
        return self._deals.columns(1, random.getrandbits(63))

    @cached_property
    def _deals(self) -> Knowledge:
        knowledge = reason(self._program)
        if knowledge is None:
            raise LogError("the rules allow no deal for this header")
        return knowledge
