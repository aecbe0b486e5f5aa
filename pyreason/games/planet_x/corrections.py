"""Slips in a Planet X log: a number, a sector, an object, a verdict, or one word of a clue."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from pyreason.analysis.corrections.base import Slip, Slips, instead
from pyreason.games.planet_x.events import (
    EMPTY,
    PLANET_X,
    Clue,
    Conference,
    PlanetEvent,
    Relation,
    Research,
    Survey,
    Title,
)
from pyreason.games.planet_x.facts import move_term
from pyreason.games.planet_x.game import PlanetX
from pyreason.model.log import Log

_OBJECTS, _SECTORS = ("object", "subject", "other", "before", "after"), ("sector", "first", "last")
_AMOUNTS = ("count", "distance", "size", "length")
_QUANTIFIERS = {"no": '"no"', "some": '"at least one"', "every": '"every"'}
_OF_ONE = _QUANTIFIERS | {"no": '"is not"', "every": '"is"'}
_VERDICTS = {"right": ("wrong", "right"), "holds": ('"is not"', '"is"')}
_NEAR, _FAR, _OBJECT, _WORD = 0.5, 0.02, 0.1, 0.3


class PlanetSlips(Slips):
    independent = True

    def __init__(self, log: Log) -> None:
        super().__init__(log)
        assert isinstance(log.game, PlanetX)
        self._board = log.game.board
        self._offered = {move for (move,) in log.game.setup.catalogue(["playing"]).facts("offered", 1)}

    def of_entry(self, event: PlanetEvent) -> Iterable[Slip]:
        if isinstance(event, Research | Conference) and event.clue:
            clues = (slip for slip in self._one_field(event.clue) if self._makes_sense(slip.event))
            return [slip._replace(event=replace(event, clue=slip.event)) for slip in clues]
        slips = [] if isinstance(event, Title) else [*self._one_field(event), *self._shifted(event)]
        if move_term(event) not in self._offered:
            return slips
        return [slip for slip in slips if move_term(slip.event) in self._offered]  # no survey is wider than the sky

    def _makes_sense(self, clue: Clue) -> bool:
        """Nobody says "at least one Planet X", or "another Planet X"."""
        if self._board.supply[clue.subject] > 1:
            return True
        return isinstance(clue, Relation) and clue.quantifier != "some" and clue.other != clue.subject

    def _one_field(self, typed: Any) -> Iterator[Slip]:
        for field, value in vars(typed).items():
            for other, change, rate in self._others(typed, field, value) if value is not None else ():
                if other != value:
                    yield Slip(replace(typed, **{field: other}), change, rate)

    def _others(self, typed: Any, field: str, value: Any) -> Iterator[tuple[Any, str, float]]:
        size = self._board.size
        if field in _OBJECTS:
            for name in self._board.supply:
                # The two are easily confused, since one appears as the other.
                yield name, instead(name, value), _WORD if {name, value} == {EMPTY, PLANET_X} else _OBJECT
        elif field in _SECTORS:
            for sector in self._board.sectors:
                yield (
                    sector,
                    f"sector {instead(sector, value)}",
                    _NEAR if abs(sector - value) in (1, size - 1) else _FAR,
                )
        elif field in _AMOUNTS:
            for amount in range(size // 2 + 1):
                yield amount, instead(amount, value), 2 * _NEAR if abs(amount - value) == 1 else 5 * _FAR
        elif field in _VERDICTS:
            yield not value, instead(_VERDICTS[field][not value], _VERDICTS[field][value]), _WORD
        elif field == "quantifier":
            words = _OF_ONE if self._board.supply[typed.subject] == 1 else _QUANTIFIERS
            yield from ((each, instead(said, words[value]), _WORD) for each, said in words.items())
        elif field == "position" and isinstance(typed, Relation) and typed.distance is None:
            yield from ((each, instead(each, value), _OBJECT) for each in ("adjacent", "opposite"))

    def _shifted(self, event: PlanetEvent) -> Iterator[Slip]:
        for step in (-1, 1) if isinstance(event, Survey) else ():
            assert isinstance(event, Survey)
            first, last = ((end + step - 1) % self._board.size + 1 for end in (event.first, event.last))
            change = instead(f"sectors {first}-{last}", f"{event.first}-{event.last}")
            yield Slip(replace(event, first=first, last=last), change, _OBJECT)
