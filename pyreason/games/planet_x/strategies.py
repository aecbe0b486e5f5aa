"""Ways to play Planet X. Each sees a `View`, never the map."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import compress
from typing import Any

import numpy as np

from pyreason.advice.base import SURE
from pyreason.advice.outlook import Forecast, Outlook, sampled
from pyreason.engine.rules.statements import predicate_of
from pyreason.engine.worlds import Floats, Worlds, popcount
from pyreason.errors import LogError
from pyreason.games.planet_x.catalogue import Catalogue
from pyreason.games.planet_x.events import Research, Theory
from pyreason.games.planet_x.hunches import POINTS_A_STEP, Bet, Hunches
from pyreason.games.planet_x.planner import SAMPLE, Planner
from pyreason.games.planet_x.view import View
from pyreason.play.host import Strategy


class Careful(Strategy):
    """Places only sure theories, and takes a last chance only if it is sure. A subclass chooses the moves."""

    _listens = False
    """Whether it learns from the reviews of its opponents' theories."""
    _watchful = _trusting = False

    def hunches(self, view: View) -> Hunches:
        maps = view.maps if self._listens else view.own_maps
        return Hunches(view.catalogue, view.player, view.events, maps, self._watchful, self._trusting)

    def bets(self, view: View) -> list[Bet]:
        return [bet for bet in self.hunches(view).bets(view.decision.summary["may_place", 2]) if bet.sure]

    def locate(self, view: View) -> Any:
        """The locate that it is sure of, if that is legal."""
        hunches = self.hunches(view)
        in_doubt = popcount(view.catalogue.questions.secret(hunches.fitting)) % hunches.fitting.size
        return not in_doubt.any() and _likeliest(view, hunches)

    def theories(self, view: View, count: int) -> Iterator[Theory]:
        """Each is chosen once the one before is placed, which may have taken the last token."""
        for _ in range(count):
            if not (bets := self.bets(view)):
                return
            yield bets[0].theory

    def last_chance(self, view: View, count: int, behind: int) -> Any:
        locate = self.locate(view)
        bets = self.bets(view)[:count]
        return locate if locate and self.hunches(view).locate_is_better(behind, bets) else self.theories(view, count)


class RandomScanner(Careful):
    """Any kind of legal move, then any move of that kind, until it is sure where Planet X is."""

    def move(self, view: View) -> Any:
        unread = view.situation.unread
        kinds: dict[str, list[Any]] = {}
        for move in view.decision.moves:
            kind, _ = predicate_of(move)
            if kind not in ("locate", "research") or move in unread:
                kinds.setdefault(kind, []).append(move)
        moves = view.random.choice([*kinds.values()] or [[*view.decision.moves]])
        return self.locate(view) or view.entry(view.random.choice(moves))


class Publisher(Careful):
    """The publisher's bot, as its method is described: the scan with the best expected gain in score for its cost.

    A state scores `theory` for each safe theory, `located` once Planet X is, and `maps` as the maps halve. Like the
    publisher's stored runs, it reads `research` topics a game, and ignores its opponents unless it `listens` to the
    reviews of their theories. `noise` blurs its choice, so that runs on one game differ.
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
        self._weights = (theory, located, maps)
        self._research = research
        self._noise = noise
        self._listens = listens

    def move(self, view: View) -> Any:
        if locate := self.locate(view):
            return locate
        catalogue = view.catalogue
        allowed = view.allowed
        topics = [move for move in view.situation.unread if move in view.decision.moves]
        read = sum(isinstance(event, Research) and event.player == view.player for event in view.events)
        if topics and read < self._research and view.turn.time:
            return view.entry(view.random.choice(topics))
        rates = _rates(catalogue, self.hunches(view).fitting, self._weights, allowed.tobytes())
        if not rates.any():  # nothing in sight tells it anything, so it lets the sky turn
            scans = [*compress(catalogue.moves, allowed & np.isin(catalogue.kinds, ["survey", "target"]))]
            cheapest = min(scans or view.decision.moves, key=lambda move: catalogue.costs[catalogue.index.get(move, 0)])
            return view.entry(cheapest)
        blur = np.random.default_rng(view.random.getrandbits(63)).normal(0, self._noise, len(rates))
        return view.entry(catalogue.moves[np.argmax((rates * np.exp(blur)).round(6))])


@lru_cache(maxsize=32)  # the opening is the dearest turn, and the same in every game
def _rates(catalogue: Catalogue, maps: Worlds, weights: tuple[float, ...], allowed: bytes) -> Floats:
    """For each of the catalogue's moves: the gain in score that it should bring for each unit of time."""
    outlook = Outlook(catalogue.questions, sampled(maps, SAMPLE, evenly=True))
    theories = catalogue.holding(catalogue.theories, outlook.worlds)
    rates = np.zeros(len(allowed))
    now = weights @ np.array([(popcount(theories) == outlook.size).sum(), len(outlook.examples) == 1, 0])

    def gain(forecast: Forecast) -> Floats:
        scores = [(forecast.after(theories) > SURE).sum(axis=0), forecast.secrets_left == 1, -np.log2(forecast.odds)]
        return forecast.by_move(forecast.odds * (weights @ np.array(scores) - now))

    scans = np.flatnonzero(np.frombuffer(allowed, np.bool_) & ~catalogue.locates & ~catalogue.research)
    rates[scans] = outlook.measure(scans, gain).clip(0).round(9) / catalogue.costs[scans]
    return rates


class Advised(Careful):
    """The moves of `pyreason advise`, from its own evidence alone.

    It looks `depth` moves ahead, and prices a unit of time at `step` points. Without `research` it only scans. Unless
    it is `trusting`, it does not count on the game being one that can be solved.
    """

    def __init__(
        self, depth: int = 2, research: bool = True, trusting: bool = True, step: float = POINTS_A_STEP
    ) -> None:
        if depth not in (1, 2, 3) or not isinstance(step, int | float):
            raise LogError("the adviser's depth is 1, 2 or 3, and its step is a number of points")
        self._depth = int(depth)
        self._research = research
        self._trusting = trusting
        self._step = step

    def move(self, view: View) -> Any:
        hunches = self.hunches(view)
        situation = view.situation
        allowed = view.allowed
        if not self._research:
            situation = situation._replace(unread={})
            allowed &= ~view.catalogue.research
        (best,) = Planner(view.catalogue, self._depth).rank(hunches.outlook, situation, hunches.prudent(allowed))
        return view.entry(view.catalogue.moves[best])

    def bets(self, view: View) -> list[Bet]:
        """Alone, only the time counts, so nothing is risked. With a last chance, time no longer counts."""
        last = view.decision.word == "last_chance"
        bets = self.hunches(view).bets(view.decision.summary["may_place", 2], 0 if last else self._step)
        return [bet for bet in bets if bet.sure or (view.opponents and bet.worth > 0)]

    def locate(self, view: View) -> Any:
        return _likeliest(view, self.hunches(view))


class Watchful(Advised):
    """All of `pyreason advise`: it also learns from the reviews of opponents' theories, and from where they act."""

    _listens = _watchful = True


def _likeliest(view: View, hunches: Hunches) -> Any:
    ((move, _),) = hunches.outlook.likeliest(1)
    return move in view.decision.moves and view.entry(move)
