"""The publisher's bot, as its method is described: the scan with the best expected gain in score per unit of time."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.worlds import Bits, Worlds, popcount
from pyreason.errors import LogError
from pyreason.games.planet_x.advice.catalogue import Catalogue, Floats
from pyreason.games.planet_x.advice.outlook import SAMPLE
from pyreason.games.planet_x.arena.strategies import Careful
from pyreason.games.planet_x.arena.view import View
from pyreason.games.planet_x.events import Action, Research
from pyreason.games.planet_x.facts import action_of, move_term


class Publisher(Careful):
    """A state scores `theory` for each safe theory, `located` once Planet X is, and `maps` as the maps halve.

    Like the publisher's stored runs, it reads `research` topics a game, and ignores its opponents unless it `listens`
    to the reviews of their theories. `noise` blurs its choice, so that runs on one game differ.
    """

    def __init__(
        self,
        theory: float = 0.25,
        located: float = 3.0,
        maps: float = 1.0,
        research: int = 1,
        noise: float = 0.05,
        listens: bool = False,
    ) -> None:
        if not all(isinstance(each, int | float) and each >= 0 for each in (theory, located, maps, research, noise)):
            raise LogError("the publisher's parameters are numbers, 0 or more")
        self._weights = np.array([theory, located, maps])
        self._research, self._noise, self._listens = research, noise, listens

    def maps(self, view: View) -> Worlds:
        return view.maps if self._listens else view.own_maps

    def move(self, view: View) -> Action:
        if locate := self.sure_locate(view):
            return locate
        rates = self._rates(view)
        unread = view.situation.unread
        topics = [action for action in view.legal("research") if move_term(action)[1] in unread]
        read = sum(isinstance(event, Research) and event.player == view.player for event in view.events)
        if topics and read < self._research and view.turn.time:
            return view.random.choice(topics)
        if not rates.any():  # nothing in sight tells it anything, so it lets the sky turn
            rulebook = view.catalogue.rulebook
            return min(view.legal("survey", "target") or view.legal(), key=lambda each: rulebook.cost(move_term(each)))
        blur = np.random.default_rng(view.random.getrandbits(63)).normal(0, self._noise, len(rates))
        return action_of(view.catalogue.rulebook.moves[np.argmax((rates * np.exp(blur)).round(6))], view.player)

    def _rates(self, view: View) -> Floats:
        """For each move of the rulebook: the gain in score that it should bring for each unit of time."""
        maps, allowed = self.maps(view), view.standing.allowed
        if maps is view.catalogue.all_maps:  # the dearest turn, and the same in every game
            return _opening_rates(view.catalogue, tuple(self._weights), allowed.tobytes())
        return _rates(view.catalogue, maps, self._weights, allowed)


@lru_cache(maxsize=16)
def _opening_rates(catalogue: Catalogue, weights: tuple[float, ...], allowed: bytes) -> Floats:
    return _rates(catalogue, catalogue.all_maps, np.array(weights), np.frombuffer(allowed, np.bool_))


def _rates(catalogue: Catalogue, maps: Worlds, weights: Floats, allowed: NDArray[np.bool_]) -> Floats:
    if maps.size > SAMPLE or maps.weights is not None:
        maps = maps.draw(SAMPLE, np.random.default_rng(0))
    scans = np.flatnonzero(allowed[catalogue.row_moves])
    rows = catalogue.rows(maps)[scans]
    possible = rows.any(axis=1)
    scans, rows = scans[possible], rows[possible]
    scores = _scores(catalogue, maps, weights, np.vstack([maps.everything(), rows]))
    gains = np.bincount(
        catalogue.row_moves[scans], maps.odds(rows) * (scores[1:] - scores[0]), len(catalogue.rulebook.moves)
    )
    rates: Floats = np.maximum(gains, 0).round(9) / catalogue.rulebook.costs
    return rates


def _scores(catalogue: Catalogue, maps: Worlds, weights: Floats, states: Bits) -> Floats:
    """Of each set of maps."""
    sizes = popcount(states)

    def settled(columns: Bits, either_way: bool) -> Floats:
        counts = np.array([popcount(states & column) for column in columns])
        found: Floats = ((counts == sizes) | (either_way & (counts == 0))).sum(axis=0)
        return found

    safe = settled(catalogue.holding(catalogue.theories, maps), either_way=False)
    located = settled(catalogue.secrets(maps), either_way=True) == len(catalogue.secret_terms)
    scores: Floats = weights @ np.array([safe, located, -np.log2(sizes)])
    return scores
