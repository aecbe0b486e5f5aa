"""Arguments about a program of the user's own, which has no words but its atoms and what `wording/3` gives."""

from collections.abc import Sequence
from functools import cached_property

from pyreason.analysis.argument.claims import ATOM, Claim, Fact
from pyreason.analysis.wording import Wording, grouped
from pyreason.engine.rules.shown import as_typed
from pyreason.engine.rules.tracing import undecided
from pyreason.engine.terms import Term, show
from pyreason.games.custom.game import custom_game
from pyreason.logs.words import listing


class PlainWording(Wording):
    world = "answer set"
    atom_grids: tuple[str, ...] = (ATOM, "holds")
    """The grids whose facts are worded as atoms."""

    @cached_property
    def _names(self) -> tuple[str, ...]:
        names = map(as_typed, undecided(self.log.program))
        return (*super()._names, *(name + gap for name in names for gap in ("(", " is ", " and ", ", ", " at ")))

    def state(self, grid: str, places: Sequence[Term], items: Sequence[Term], true: bool, last: str = "and") -> str:
        if grid not in self.atom_grids:
            return super().state(grid, places, items, true, last)
        return (
            f"{listing(map(_atom, items), last)} {'are' if items[1:] and last == 'and' else 'is'} {str(true).lower()}"
        )

    def some(self, cells: Sequence[Fact], amount: str) -> str:
        if not all(cell.grid in self.atom_grids for cell in cells):
            return super().some(cells, amount)
        atoms = (f"{'not ' * (not cell.true)}{_atom(cell.item)}" for cell in cells)
        return f"{amount} of {listing(atoms)} {'is' if amount.endswith('one') else 'are'} true"

    def is_obvious(self, claim: Claim) -> bool:
        """That one value of several rules out the others."""
        return not claim.lines and not claim.edits and claim.ceiling == 1 and claim.exact


class CustomWording(PlainWording):
    world = "world"
    atom_grids = (ATOM,)
    removing = "Taking the answer off"  # the move stays, since later answers may depend on it

    def place(self, place: Term) -> str:
        name = custom_game(self.log).place_in_words(place)
        return f"place {name}" if name == str(place) and isinstance(place, int) else name

    def items(self, items: Sequence[Term], last: str = "and") -> str:
        return listing(map(custom_game(self.log).item_in_words, items), last)

    def world_rows(self, facts: Sequence[Fact]) -> list[tuple[str, str]]:
        game, rows = custom_game(self.log), grouped(facts, lambda fact: fact.place)
        return [(game.place_in_words(at), ", ".join(game.item_in_words(f.item) for f in rows[at])) for at in rows]


def _atom(atom: Term) -> str:
    """As the rules spell it. The reasoner's copy of an atom for one entry has the step as its first argument."""
    if isinstance(atom, tuple) and atom[0].startswith("_past_"):
        name, step, *arguments = atom[0].removeprefix("_past_"), *atom[1:]
        return f"{show((name, *arguments) if arguments else name)} at move {step}"
    return as_typed(show(atom))
