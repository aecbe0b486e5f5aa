"""What one player knows: the deals that fit their hand and all that they have seen since."""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.knowledge import Knowledge
from pyreason.engine.reasoning import reason
from pyreason.engine.terms import Term, name_term
from pyreason.engine.worlds import Worlds, unpack
from pyreason.errors import LogError
from pyreason.games.clue.arena.columns import Columns, Fact
from pyreason.games.clue.arena.rulebook import Opening, Rulebook
from pyreason.model.log import Log

_MOST_LISTED = 30_000  # listing these costs about as much as counting them three times
_WITNESSES = 256


class Belief:
    """Always exact. While the deals are many they are counted, when asked; once few, they are listed and struck out.

    In between counts, a few sampled deals serve as witnesses: two with different secrets show that it is not known.
    """

    def __init__(self, rulebook: Rulebook, me: str, opening: Opening, log: Callable[[], Log]) -> None:
        self._rulebook = rulebook
        if (
            opening.label is None
        ):  # or it is never needed, and its cycle with the view only makes work for the collector
            self._log = log
        self._secrets = rulebook.program.secret_atoms
        self._places = dict(opening.places)
        self._unplaced = dict(opening.unplaced)
        self._secret: list[Term] | None = None
        self._settled = False
        self._assumptions = list(opening.known)
        self._assumable = rulebook.catalogued
        self._knowledge: Knowledge | None = None
        self._me, self._label = me, opening.label
        self._columns: Columns | None = None if opening.label is None else rulebook.partitions[me].window(opening.label)
        self._listed = self._columns is not None
        self._alive = 0 if self._columns is None else self._columns.everything
        self._divide = 0
        """The deals at hand that have some part of the secret which was lately in doubt."""
        self.doubts = False
        """True only if the secret is not known. It spares most calls of `secret`."""

    def learn(self, fact: Fact) -> None:
        if (columns := self._columns) is not None:
            program, literal = fact
            self._alive = alive = self._alive & (columns[literal] if program is columns.program else columns.of(fact))
            self.doubts = 0 != alive & self._divide != alive
        if not self._listed:
            self._assumable &= fact.program is self._rulebook.program
            self._assumptions.append(fact.literal)
            self._knowledge = None
        self._settled = False

    def places(self) -> dict[str, tuple[str, ...]]:
        """Where each card may be."""
        self.unplaced()
        return self._places

    def unplaced(self) -> Collection[str]:
        """The cards that may be in more than one place."""
        if self._settled:
            return self._unplaced
        cells, counted = self._rulebook.cells, self._count()
        alive, columns, places = self._alive, self._columns, self._places
        assert columns is not None
        for card in list(self._unplaced):
            cell = cells[card]
            for place in places[card]:
                if alive & columns[cell[place]]:
                    continue  # a deal at hand shows that it may be there
                if not counted or counted.tally([_cell(counted, place, card)])[0].state == "no":
                    places[card] = _without(places[card], place)
                    if len(places[card]) == 1:
                        del self._unplaced[card]
        self._settled = True
        return self._unplaced

    def odds(self, place: str, card: str) -> float:
        if counted := self._count():
            return counted.tally([_cell(counted, place, card)])[0].p
        assert self._columns is not None
        return self._columns.mass(self._within(self._rulebook.cells[card][place])) / self._columns.mass(self._alive)

    def secret(self) -> list[Term] | None:
        """None until every deal that fits has the same."""
        if self._secret is None and not self.doubts and not (self._alive and self._disagree()):
            self._secret = self._proved_secret()
        return self._secret

    def _proved_secret(self) -> list[Term] | None:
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

    def in_shared_table(self) -> NDArray[np.bool_]:
        """Whether each of the rulebook's deals fits, where it has a table of them all."""
        assert self._columns is not None
        assert self._label is not None
        partition = self._rulebook.partitions[self._me]
        fits = np.zeros(len(partition.labels), dtype=np.bool_)
        fits[partition.worlds_in(self._label)] = unpack(self._columns.bits(self._alive), self._columns.worlds.size)
        return fits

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
        assert self._columns is not None
        alive, columns = self._alive, self._columns
        for literal in self._secrets.values():
            if 0 != alive & columns[literal] != alive:
                self._divide, self.doubts = columns[literal], True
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
            self._alive, self._divide = self._columns.everything, 0
            self._knowledge = None if self._listed else known
        return self._knowledge


@lru_cache(maxsize=4096)
def _without(places: tuple[str, ...], place: str) -> tuple[str, ...]:
    return tuple(each for each in places if each != place)


def _cell(knowledge: Knowledge, place: str, card: str) -> int:
    return knowledge.program.literal(("holds", name_term(place), name_term(card)))
