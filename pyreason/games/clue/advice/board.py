"""Ultimate Detective's board: the facts that `asp/clue/ring.lp` takes, and what it derives from them."""

from dataclasses import dataclass

from pyreason.engine.ground.program import Program
from pyreason.engine.terms import Term, name_term
from pyreason.games.clue.table import ClueTable


def ring_facts(table: ClueTable) -> list[Term]:
    """The rooms in the deck's order, and my pawn. Rules without a board ignore them."""
    rooms = table.deck.categories.get("room", ())
    facts: list[Term] = [("ring", name_term(room), place) for place, room in enumerate(rooms)]
    if table.me and table.my_pawn:
        facts.append(("pawn", name_term(table.me), name_term(table.my_pawn)))
    return facts


@dataclass(frozen=True)
class Board:
    die: tuple[int, ...]
    reach: dict[tuple[Term, int], frozenset[Term]]
    """The rooms that a roll reaches, by (room, roll)."""
    rooms: dict[Term, Term]
    """Where each player's pawn is, as far as the log tells."""
    keys: dict[Term, int]

    @classmethod
    def of(cls, program: Program) -> "Board | None":
        """From a program grounded with `ring_facts`. None when its rules have no board."""
        die = sorted(pips for (pips,) in program.facts("die", 1))
        reach: dict[tuple[Term, int], frozenset[Term]] = {}
        for room, pips, goal in program.facts("reach", 3):
            reach[room, pips] = reach.get((room, pips), frozenset()) | {goal}
        rooms = {fact[0]: fact[1] for fact in program.facts("located", 2)}
        keys = {fact[0]: fact[1] for fact in program.facts("keys", 2)}
        return cls(tuple(die), reach, rooms, keys) if die else None
