"""Deals that the rule files allow, each as likely as they make it."""

from functools import cached_property
from random import Random

import numpy as np

from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Knowledge
from pyreason.engine.reasoning import reason
from pyreason.engine.solving.solver import OutOfBudgetError, Solver
from pyreason.engine.terms import name_term, show
from pyreason.engine.worlds import Worlds
from pyreason.errors import LogError
from pyreason.games.clue.table import TABLE, ClueTable

_MOST_SHUFFLES = 200
_CONFLICTS = 2_000


class Dealer:
    """Large tables have too many deals to count, so where it can it shuffles until the rules accept the result.

    That is exact while the rules weigh no deal, and allow none that a shuffle cannot give.
    """

    def __init__(self, program: Program, table: ClueTable, sizes: dict[str, int]) -> None:
        self._program = program
        self._face_up = {show(("holds", TABLE, name_term(card))) for card in table.face_up}
        self._deck = [name_term(card) for card in table.deck.cards if card not in table.face_up]
        # The table comes last, so that it takes what is left.
        self._places = [name_term(place) for place, size in sizes.items() for _ in range(size)]
        self._solver = Solver(program)
        plain = not program.weights and not program.atoms("detail", 1) and _only_shuffles(program, table, sizes)
        self._shuffles = _MOST_SHUFFLES if plain else 0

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


def _only_shuffles(program: Program, table: ClueTable, sizes: dict[str, int]) -> bool:
    """Whether clingo proves that every deal has each card in one place, and each place full."""
    cards = list(map(name_term, table.deck.cards))
    cells = {place: [program.literal(("holds", name_term(place), card)) for card in cards] for place in sizes}
    if set(program.world_atoms.values()) - {cell for hand in cells.values() for cell in hand}:
        return False
    counts = [(cells[place], size) for place, size in sizes.items()]
    counts += [(list(places), 1) for places in zip(*cells.values(), strict=True)]
    solver = Solver(program)
    misdeals: list[tuple[int, ...]] = [
        (solver.define(size + 1, some), -solver.define(size, some)) for some, size in counts
    ]
    misdeals.append(tuple(-program.literal(("holds", TABLE, name_term(card))) for card in table.face_up))
    try:
        return not any(solver.satisfiable([each], _CONFLICTS) for some in misdeals for each in some)
    except OutOfBudgetError:
        return False
