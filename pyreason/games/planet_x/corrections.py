"""Slips in a Planet X log: a number, a sector, an object, a verdict, or one word of a clue."""

from collections.abc import Iterator

from pyreason.analysis.slips import Confusion, Slips, any_of
from pyreason.games.planet_x.board import noun, nouns
from pyreason.games.planet_x.events import EMPTY, PLANET_X, PlanetEvent, Survey, Title, move_term
from pyreason.games.planet_x.game import PlanetX
from pyreason.model.log import Log

_WORDS = [("right", "wrong"), ("No", "At least one", "Every"), ("is", "is not"), ("adjacent to", "directly opposite")]


class PlanetSlips(Slips):
    independent = True

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        assert isinstance(log.game, PlanetX)
        self._board = log.game.board
        self._offered = {move for (move,) in log.game.setup.catalogue(["playing"]).facts("offered", 1)}

    def confusions(self, event: PlanetEvent) -> Iterator[Confusion]:
        size = self._board.size
        yield Confusion([str(number) for number in range(size + 1)], 1.2)
        yield from (Confusion(words, 0.3, change='"{meant}", not "{typed}"') for words in _WORDS)
        # The two are easily confused, since one appears as the other.
        for names, rate in (((EMPTY, PLANET_X), 0.3), (self._board.supply, 0.5)):
            yield Confusion(names, rate, any_of(form(name) for name in names for form in (str, noun, nouns)))
        if isinstance(event, Survey):
            shifted = [
                f"{(event.first + step - 1) % size + 1}-{(event.last + step - 1) % size + 1}" for step in (-1, 1)
            ]
            yield Confusion(shifted, 0.2, r"\d+-\d+", "sectors {meant}, not {typed}")

    def is_plausible(self, meant: PlanetEvent, typed: PlanetEvent) -> bool:
        """No survey is wider than the sky, and nobody says "at least one Planet X", or "another Planet X"."""
        line, single = self.log.game.write(meant), (name for name, count in self._board.supply.items() if count == 1)
        if isinstance(meant, Title) or any(
            f"{word} {noun(name)}" in line for name in single for word in ("one", "another")
        ):
            return False
        return move_term(meant) in self._offered or move_term(typed) not in self._offered
