"""Which theories to place, and what to do with a last chance."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from pyreason.engine.worlds import popcount
from pyreason.games.planet_x.advice.atlas import Atlas
from pyreason.games.planet_x.advice.belief import Belief
from pyreason.games.planet_x.events import Theory

POINTS_A_STEP = 1.5
"""What a unit of time is worth in a race, where the first locate scores most and a late one by the step."""


class Bet(NamedTuple):
    sector: int
    object: str
    p: float
    sure: bool
    """True on every map that fits."""
    points: int
    """If it is right, with the bonus where nobody has a theory on that sector yet."""
    worth: float
    """The expected points, less the price of the time that it may cost."""


def bets(belief: Belief, placeable: Collection[tuple[int, str]], step: float = POINTS_A_STEP) -> list[Bet]:
    """The best theory that the player may still place on each sector, best first. `step` prices a unit of time."""
    atlas, player, fitting, scoring = belief.atlas, belief.player, belief.fitting, belief.atlas.rulebook.scoring
    theories = [event for event in belief.events if isinstance(event, Theory)]
    counts = popcount(atlas.holding(atlas.theories, fitting)).tolist()
    odds = belief.likely.odds(atlas.holding(atlas.theories, belief.likely)).tolist()
    best: dict[int, Bet] = {}
    for (sector, name), count, p in zip(atlas.theories, counts, odds, strict=True):
        if count and (sector, name) in placeable:
            points = atlas.board.points[name] + scoring.first_theory * _is_unclaimed(sector, player, theories)
            worth = round(p * points - (1 - p) * scoring.wrong_theory_cost * step, 6)
            bet = Bet(sector, name, p, fitting.complete and count == fitting.size, points, worth)
            best[sector] = max(best.get(sector, bet), bet, key=lambda each: each.worth)
    return sorted(best.values(), key=lambda bet: -bet.worth)


def _is_unclaimed(sector: int, player: str, theories: Sequence[Theory]) -> bool:
    """Whether every theory that others placed there has been found wrong."""
    others = [theory for theory in theories if theory.sector == sector and theory.player != player]
    return sum(1 if theory.right is None else -1 for theory in others) <= 0


def worth_placing(options: Sequence[Bet], count: int, alone: bool) -> list[Bet]:
    """Alone, only the time counts, so nothing is risked."""
    return [bet for bet in options if bet.sure or (not alone and bet.worth > 0)][:count]


def locate_is_better(atlas: Atlas, behind: int, p: float, theories: Sequence[Bet]) -> bool:
    """As a last chance: a locate that is right with odds `p`, against placing these."""
    return p * behind * atlas.rulebook.scoring.late_locate >= sum(bet.p * bet.points for bet in theories)
