"""Which theories to place, and what to do with a last chance."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pyreason.engine.worlds import popcount
from pyreason.games.planet_x.advice.belief import Belief
from pyreason.games.planet_x.advice.catalogue import Catalogue
from pyreason.games.planet_x.events import Theory
from pyreason.games.planet_x.standing import Standing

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


def bets(belief: Belief, standing: Standing, step: float = POINTS_A_STEP) -> list[Bet]:
    """The best theory that the player may still place on each sector, best first. `step` prices a unit of time."""
    catalogue, player, fitting = belief.catalogue, belief.player, belief.fitting
    scoring = catalogue.rulebook.scoring
    theories = [event for event in belief.events if isinstance(event, Theory)]
    counts = popcount(catalogue.holding(catalogue.theories, fitting)).tolist()
    odds = belief.likely.odds(catalogue.holding(catalogue.theories, belief.likely)).tolist()
    best: dict[int, Bet] = {}
    for (sector, name), count, p in zip(catalogue.theories, counts, odds, strict=True):
        if count and (sector, name) in standing.placeable:
            points = catalogue.board.points[name] + scoring.first_theory * _is_unclaimed(sector, player, theories)
            worth = round(p * points - (1 - p) * scoring.wrong_theory_cost * step, 6)
            bet = Bet(sector, name, p, fitting.complete and count == fitting.size, points, worth)
            best[sector] = max(best.get(sector, bet), bet, key=lambda each: each.worth)
    return sorted(best.values(), key=lambda bet: -bet.worth)


def _is_unclaimed(sector: int, player: str, theories: Sequence[Theory]) -> bool:
    """Whether every theory that others placed there has been found wrong."""
    others = [theory for theory in theories if theory.sector == sector and theory.player != player]
    return sum(1 if theory.right is None else -1 for theory in others) <= 0


def worth_placing(options: Sequence[Bet], alone: bool) -> list[Bet]:
    """Alone, only the time counts, so nothing is risked."""
    return [bet for bet in options if bet.sure or (not alone and bet.worth > 0)]


def placed_together(options: Iterable[Bet], count: int, standing: Standing) -> list[Bet]:
    """The first `count` that the rules allow in one phase: two may need the same last token."""
    chosen: list[Bet] = []
    for bet in options:
        earlier = [Theory(standing.player, each.sector, each.object) for each in chosen]
        if len(chosen) < count and (bet.sector, bet.object) in standing.after(earlier).placeable:
            chosen.append(bet)
    return chosen


def locate_is_better(catalogue: Catalogue, behind: int, p: float, theories: Sequence[Bet]) -> bool:
    """As a last chance: a locate that is right with odds `p`, against placing these."""
    return p * behind * catalogue.rulebook.scoring.late_locate >= sum(bet.p * bet.points for bet in theories)
