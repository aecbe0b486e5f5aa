"""The detective's sheet: each cell's state and odds, and the solutions that are still possible."""

from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Knowledge, Secrets, State, Tally
from pyreason.engine.reasoning import Checked, checked
from pyreason.engine.terms import Function, sort_key
from pyreason.model.game import Cell, Game
from pyreason.model.log import Log

_NEVER = Tally("no", 0.0, 0)
_checked: WeakKeyDictionary[Log, Checked | None] = WeakKeyDictionary()


class Mark(NamedTuple):
    """One cell, in the game's words."""

    place: str
    item: str
    state: State
    p: float
    worlds: int | None
    """The worlds in which it holds, where they were counted."""

    def to_dict(self) -> dict[str, Any]:
        return {"place": self.place, "item": self.item, "state": self.state, "p": self.p}


def cells_of(game: Game[Any], program: Program) -> list[Cell]:
    """By place and then item: those that the game names in its order, then any others."""
    cells = list(program.atoms("cell", 2))
    order = []
    for side, named in enumerate((game.place_names, game.item_names)):
        others = sorted({cell[side] for cell in cells} - named.keys(), key=sort_key)
        order.append({term: index for index, term in enumerate((*named, *others))})
    return sorted(cells, key=lambda cell: (order[0][cell[0]], order[1][cell[1]]))


@dataclass(frozen=True, eq=False)
class Sheet:
    """Of a log whose entries fit together."""

    log: Log
    knowledge: Knowledge
    by_clingo: bool = False
    """Whether clingo settled every state within its budget. The counts decided the others."""
    overruled: bool = False
    """Whether a fast way of counting differed from clingo, so that the odds come from a slower one."""

    @cached_property
    def cells(self) -> dict[Cell, Mark]:
        return self.grid("holds")

    def grid(self, predicate: str) -> dict[Cell, Mark]:
        """`holds`, or one of the game's `extra_grids`."""
        game = self.log.game
        tallies = self.tallies(predicate, 2)
        return {
            cell: Mark(game.place_name(cell[0]), game.item_name(cell[1]), *tallies.get(cell, _NEVER))
            for cell in cells_of(game, self.knowledge.program)
        }

    def tallies(self, predicate: str, arity: int) -> dict[Function, Tally]:
        """Of a predicate that the game watches, by its arguments. An atom that is left out is impossible."""
        atoms = self.knowledge.program.atoms(predicate, arity)
        return dict(zip(atoms, self.knowledge.tally(list(atoms.values())), strict=True))

    @cached_property
    def secrets(self) -> Secrets:
        return self.knowledge.secrets()

    def settle(self) -> None:
        """Do the reasoning that is otherwise left until it is asked for."""
        _ = self.cells, self.secrets, self.extra_fields

    @cached_property
    def extra_fields(self) -> dict[str, Any]:
        """What this game adds to the JSON."""
        game = self.log.game
        fields = {grid: [mark.to_dict() for mark in self.grid(grid).values()] for grid in game.extra_grids}
        return fields | game.part(findings)(self)

    def solutions(self, most: int, as_data: bool = False) -> list[tuple[str, float]]:
        """The likeliest, with their odds: worded for people, or named as JSON has them.

        Sampled odds that are smaller than their error say nothing of the order, so those solutions are left out.
        """
        name = self.log.game.secret_name if as_data else self.log.game.secret_in_words
        number, likeliest, error = self.secrets
        return [(name(terms), p) for terms, p in likeliest[:most] if p > error or number == 1]

    def to_dict(self) -> dict[str, Any]:
        knowledge = self.knowledge
        result: dict[str, Any] = {"consistent": True, "worlds": knowledge.worlds, "exact": knowledge.exact}
        if not knowledge.exact:
            result |= {"error": knowledge.error, "error_trusted": knowledge.error_trusted}
        result["states_by"] = "clingo" if self.by_clingo else "clingo and counting"
        if self.overruled:
            result["counter_overruled"] = True
        result["secrets"] = self.secrets.number
        result["solutions"] = [{"solution": name, "p": p} for name, p in self.solutions(5, as_data=True)]
        if not self.secrets.exact:
            result["solutions_error"] = self.secrets.error
        result["cells"] = [mark.to_dict() for mark in self.cells.values()]
        return result | deepcopy(self.extra_fields)


def findings(sheet: Sheet) -> dict[str, Any]:
    """What the sheet's JSON says beyond its cells. A game may have its own version of this."""
    return {}


def sheet_of(log: Log) -> Sheet | None:
    """None when the entries contradict each other; `conflict_of` then says which."""
    if log not in _checked:
        grids = (log.program.atoms(grid, 2).values() for grid in log.game.extra_grids)
        _checked[log] = checked(log.program, lambda: log.knowledge, chain(*grids), count_first=log.game.rules.extended)
    found = _checked[log]
    return Sheet(log, *found) if found else None
