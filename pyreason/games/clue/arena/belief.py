"""What one player knows: the deals that fit their hand and all that they have seen since."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from pyreason.engine.knowledge import Knowledge
from pyreason.engine.reasoning import reason
from pyreason.engine.terms import Term, name_term
from pyreason.engine.worlds import Worlds
from pyreason.errors import LogError
from pyreason.games.clue.arena.columns import Columns, Fact
from pyreason.games.clue.arena.common import Cards
from pyreason.games.clue.arena.rulebook import Rulebook
from pyreason.games.log import Log

_MOST_LISTED = 30_000  # listing these costs about as much as counting them three times
_WITNESSES = 256


class Belief:
    """Always exact. While the deals are many they are counted, when asked; once few, they are listed and struck out.

    In between counts, a few sampled deals serve as witnesses: two with different secrets show that it is not known.
    """

    def __init__(self, rulebook: Rulebook, seen: Mapping[str, Cards], known: list[int], log: Callable[[], Log]) -> None:
        self._rulebook, self._log = rulebook, log
        self._secrets = rulebook.program.secret_atoms
        self._open_secret = next(iter(self._secrets.values()))
        self._places = dict.fromkeys(rulebook.cells, rulebook.table.places)
        self._places |= {card: (place,) for place, cards in seen.items() for card in cards}
        self._settled = False
        self._assumptions = known
        self._assumable = rulebook.catalogued
        self._knowledge: Knowledge | None = None
        self._columns = rulebook.shared
        self._listed = self._columns is not None
        self._alive = 0
        if self._columns is not None:
            self._alive = self._columns.everything
            for literal in self._assumptions:
                self._alive &= self._columns[literal]

    def learn(self, fact: Fact) -> None:
        if self._columns is not None:
            self._alive &= self._columns.of(fact)
        if not self._listed:
            self._assumable &= fact.program is self._rulebook.program
            self._assumptions.append(fact.literal)
            self._knowledge = None
        self._settled = False

    def places(self) -> dict[str, tuple[str, ...]]:
        """Where each card may be."""
        if not self._settled:
            cells, counted = self._rulebook.cells, self._count()
            for card, places in self._places.items():
                if len(places) == 1:
                    continue
                if counted:
                    tallies = counted.tally([_cell(counted, place, card) for place in places])
                    kept = [place for place, tally in zip(places, tallies, strict=True) if tally.state != "no"]
                else:
                    kept = [place for place in places if self._within(cells[card][place])]
                self._places[card] = tuple(kept)
            self._settled = True
        return self._places

    def odds(self, place: str, card: str) -> float:
        if counted := self._count():
            return counted.tally([_cell(counted, place, card)])[0].p
        assert self._columns is not None
        return self._columns.mass(self._within(self._rulebook.cells[card][place])) / self._columns.mass(self._alive)

    def secret(self) -> list[Term] | None:
        """None until every deal that fits has the same."""
        if self._columns is not None and 0 != self._alive & self._columns[self._open_secret] != self._alive:
            return None  # the usual case, and worth its own line
        if self._alive and self._disagree():
            return None
        if counted := self._count():
            atoms = counted.program.secret_atoms
            states = [tally.state for tally in counted.tally(list(atoms.values()))]
            return None if "open" in states else [term for term, s in zip(atoms, states, strict=True) if s == "yes"]
        return None if self._disagree() else [term for term, literal in self._secrets.items() if self._within(literal)]

    def worlds(self, most: int, seed: int) -> Worlds:
        """All the deals that fit, if there are at most `most`; otherwise that many, drawn by their odds."""
        if counted := self._count():
            return counted.columns(most, seed)
        assert self._columns is not None
        worlds = self._columns.where(self._alive)
        return worlds if worlds.size <= most else worlds.draw(most, np.random.default_rng(seed))

    @property
    def column(self) -> int:
        """The deals that fit, where the rulebook has a table of them all."""
        return self._alive

    def supposing(self, literals: Sequence[int]) -> Knowledge | None:
        """What would follow from these literals of the rulebook's catalogue too. Needs `can_suppose`."""
        return reason(self._rulebook.program, [*self._assumptions, *literals])

    @property
    def can_suppose(self) -> bool:
        return self._count() is not None and self._assumable

    def _within(self, literal: int) -> int:
        assert self._columns is not None
        return self._alive & self._columns[literal]

    def _disagree(self) -> bool:
        for literal in self._secrets.values():
            if 0 != self._within(literal) != self._alive:
                self._open_secret = literal
                return True
        return False

    def _count(self) -> Knowledge | None:
        """None once the deals are listed."""
        if not self._listed and self._knowledge is None:
            known = self.supposing(()) if self._assumable else self._log().knowledge
            if known is None:
                raise LogError("the rules gave an answer that their own reading of a log rules out")
            self._listed = known.worlds is not None and known.worlds <= _MOST_LISTED
            worlds = known.columns(_MOST_LISTED if self._listed else _WITNESSES)
            self._columns = Columns(self._rulebook.program, worlds)
            self._alive = self._columns.everything
            self._knowledge = None if self._listed else known
        return self._knowledge


def _cell(knowledge: Knowledge, place: str, card: str) -> int:
    return knowledge.program.literal(("holds", name_term(place), name_term(card)))
