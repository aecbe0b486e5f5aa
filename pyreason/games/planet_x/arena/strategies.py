"""Ways to play Planet X. Each sees a `View`, never the map."""

from collections.abc import Sequence
from functools import lru_cache

from pyreason.arena.base import Strategy
from pyreason.engine.worlds import Worlds, popcount
from pyreason.errors import LogError
from pyreason.games.planet_x.advice.belief import Belief
from pyreason.games.planet_x.advice.catalogue import Catalogue
from pyreason.games.planet_x.advice.planner import Planner
from pyreason.games.planet_x.advice.theories import (
    POINTS_A_STEP,
    Bet,
    bets,
    locate_is_better,
    placed_together,
    worth_placing,
)
from pyreason.games.planet_x.arena.view import View
from pyreason.games.planet_x.events import Action, Locate, Theory
from pyreason.games.planet_x.facts import action_of, move_term


class Careful(Strategy):
    """Places only sure theories, and takes a last chance only if it is sure. A subclass chooses the moves."""

    def maps(self, view: View) -> Worlds:
        return view.own_maps

    def theories(self, view: View, count: int) -> list[Theory]:
        maps = self.maps(view)
        if maps.size not in popcount(view.catalogue.holding(view.catalogue.theories, maps)):
            return []
        sure = [bet for bet in bets(self._belief(view), view.standing) if bet.sure]
        return _placed(placed_together(sure, count, view.standing), view)

    def last_chance(self, view: View, count: int, behind: int) -> Locate | list[Theory]:
        theories = self.theories(view, count)
        points = sum(view.catalogue.board.points[theory.object or ""] for theory in theories)
        locate = self.sure_locate(view)
        return locate if locate and behind * view.catalogue.rulebook.scoring.late_locate >= points else theories

    def sure_locate(self, view: View) -> Locate | None:
        maps = self.maps(view)
        if not set(popcount(view.catalogue.secrets(maps)).tolist()) <= {0, maps.size}:
            return None
        return _likeliest_locate(view, self._belief(view))[0]

    def _belief(self, view: View) -> Belief:
        return Belief(view.catalogue, view.player, view.events, self.maps(view), watchful=False, trusting=False)


class Random(Careful):
    """Any kind of legal move, then any move of that kind, until it is sure where Planet X is."""

    def move(self, view: View) -> Action:
        unread = view.situation.unread
        research = [action for action in view.legal("research") if move_term(action)[1] in unread]
        kinds = [moves for moves in (view.legal("survey"), view.legal("target"), research) if moves]
        return self.sure_locate(view) or view.random.choice(view.random.choice(kinds or [view.legal()]))


class Adviser(Strategy):
    """The moves of `pyreason advise`, from its own evidence alone.

    It looks `depth` moves ahead, and prices a unit of time at `step` points. Without `research` it only scans. Unless
    it is `trusting`, it does not count on the game being one that can be solved.
    """

    _watchful = False

    def __init__(
        self, depth: int = 2, research: bool = True, trusting: bool = True, step: float = POINTS_A_STEP
    ) -> None:
        if depth not in (1, 2, 3) or not isinstance(step, int | float):
            raise LogError("the adviser's depth is 1, 2 or 3, and its step is a number of points")
        self._depth, self._research, self._trusting, self._step = int(depth), bool(research), bool(trusting), step

    def move(self, view: View) -> Action:
        planner = _planner(view.catalogue, self._depth, self._research)
        belief = self._belief(view)
        (best,) = planner.rank(belief.outlook, view.situation, belief.prudent(view.standing.allowed))
        return action_of(best.move, view.player)

    def theories(self, view: View, count: int) -> list[Theory]:
        options = worth_placing(bets(self._belief(view), view.standing, self._step), alone=not view.opponents)
        return _placed(placed_together(options, count, view.standing), view)

    def last_chance(self, view: View, count: int, behind: int) -> Locate | list[Theory]:
        belief = self._belief(view)
        theories = placed_together(bets(belief, view.standing, step=0), count, view.standing)
        locate, p = _likeliest_locate(view, belief)
        return locate if locate and locate_is_better(view.catalogue, behind, p, theories) else _placed(theories, view)

    def _belief(self, view: View) -> Belief:
        maps = view.maps if self._watchful else view.own_maps
        return Belief(view.catalogue, view.player, view.events, maps, self._watchful, self._trusting)


class Watchful(Adviser):
    """All of `pyreason advise`: it also learns from the reviews of opponents' theories, and from where they act."""

    _watchful = True


@lru_cache(maxsize=8)
def _planner(catalogue: Catalogue, depth: int, research: bool) -> Planner:
    return Planner(catalogue, depth, research)


def _likeliest_locate(view: View, belief: Belief) -> tuple[Locate | None, float]:
    for move, _, p in belief.outlook.likeliest(1):
        if (locate := action_of(move, view.player)) in view.legal("locate"):
            assert isinstance(locate, Locate)
            return locate, p
    return None, 0.0


def _placed(chosen: Sequence[Bet], view: View) -> list[Theory]:
    return [Theory(view.player, bet.sector, bet.object) for bet in chosen]
