"""What a player has reason to suspect of the map, beyond what the log proves, and so which theories are good bets.

Opponents' answers are private, but their questions are not, and they act on the answers. A map grows likelier if, on
it, the answers to an opponent's scans would have made their theory or their locate a good bet.
"""

from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from pyreason.advice.outlook import sampled
from pyreason.engine.terms import Function, name_term
from pyreason.engine.worlds import Bits, Floats, Truth, Worlds, group, popcount, unpack
from pyreason.games.planet_x.catalogue import Catalogue
from pyreason.games.planet_x.events import Conference, Locate, Survey, Target, Theory, move_term
from pyreason.games.planet_x.planner import MapOutlook

MOST_WEIGHED = 30_000
POINTS_A_STEP = 1.5
"""What a unit of time is worth in a race, where the first locate scores most and a late one by the step."""
_MOST_SCANS, _MOST_TELLS = 12, 16
_BLUFF = 0.04
"""The weight that is left to a map on which an opponent's move makes no sense."""
_UNPLAYABLE = 0.05
"""The weight that is left to a map on which the game could not be solved."""


class Bet(NamedTuple):
    theory: Theory
    p: float
    sure: bool
    """True on every map that fits."""
    points: int
    """If it is right, with the bonus where nobody has a theory on that sector yet."""
    worth: float
    """The expected points, less the price of the time that it may cost."""


@dataclass(frozen=True, eq=False)
class Hunches:
    catalogue: Catalogue
    player: str
    events: Sequence[Any]
    fitting: Worlds
    """The maps that the entries leave. Only these prove anything."""
    watchful: bool = True
    """Whether to learn from where opponents place theories, and from their locates."""
    trusting: bool = True
    """Whether to expect, as of any playable game, that its conferences tell Planet X from every empty sector."""

    @cached_property
    def hints(self) -> dict[str, Floats]:
        """What makes `likely` differ from `fitting`, in words, with the weights that it puts on the maps."""
        hints = {}
        tells = list(self._tells())[:_MOST_TELLS]
        if self.watchful and tells and self.catalogue.has_table:
            weights = np.prod([_BLUFF + self._confidence(tell) for tell in tells], axis=0)
            hints["what your opponents' theories and locates give away"] = weights
        if self.trusting:
            unplayable = self._unplayable()
            if unplayable.any() and not unplayable.all():
                hints["the conferences being enough to solve the game"] = np.where(unplayable, _UNPLAYABLE, 1.0)
        return hints

    @cached_property
    def likely(self) -> Worlds:
        if not self.hints:
            return self.fitting
        own = 1 if self._weighed.weights is None else self._weighed.weights
        return replace(self._weighed, weights=own * np.prod(list(self.hints.values()), axis=0))

    @cached_property
    def outlook(self) -> MapOutlook:
        return MapOutlook(self.catalogue, self.likely, self.fitting.size)

    def prudent(self, allowed: Truth) -> Truth:
        """The allowed moves that cannot put the player out, where a house rule has `losing/1`; or all, if each can."""
        catalogue = self.catalogue
        losing = catalogue.program.atoms("losing", 1).items()
        risky = {move for (move,), literal in losing if catalogue.columns([literal], self.fitting).any()}
        safe: Truth = allowed & ~catalogue.among(risky)
        return safe if safe.any() else allowed

    def bets(self, may_place: Container[Function], step: float = POINTS_A_STEP) -> list[Bet]:
        """The theories that may be placed and may be right, best first. `step` prices a unit of time."""
        catalogue = self.catalogue
        fitting = self.fitting
        bets = []
        first = catalogue.figure("bonus", 2, "first_theory")
        penalty = catalogue.figure("theory_phases", 3)
        claims: Counter[int] = Counter()  # the others' theories on each sector that have not been found wrong
        for event in self.events:
            if isinstance(event, Theory) and event.player != self.player:
                claims[event.sector] += 1 if event.right is None else -1
        counts = popcount(catalogue.holding(catalogue.theories, fitting)).tolist()
        odds = self.likely.odds(catalogue.holding(catalogue.theories, self.likely)).tolist()
        for (sector, name), count, p in zip(catalogue.theories, counts, odds, strict=True):
            if count and (sector, name_term(name)) in may_place:
                points = catalogue.board.points[name] + first * (claims[sector] <= 0)
                worth = round(p * points - (1 - p) * penalty * step, 6)
                sure = fitting.complete and count == fitting.size
                bets.append(Bet(Theory(self.player, sector, name), p, sure, points, worth))
        return sorted(bets, key=lambda bet: -bet.worth)

    def locate_is_better(self, behind: int, theories: Sequence[Bet]) -> bool:
        """Whether a last chance should go to the likeliest locate, or else to these theories."""
        worth = self.outlook.likeliest(1)[0][1] * behind * self.catalogue.figure("bonus", 2, "late_locate")
        return worth >= sum(bet.p * bet.points for bet in theories)

    @cached_property
    def _weighed(self) -> Worlds:
        return sampled(self.fitting, MOST_WEIGHED)

    def _matches(self, others: Worlds, *columns_of: Callable[[Worlds], Bits]) -> Floats:
        """For each map that is weighed: how many of the `others` agree with it on all these columns."""
        both = [np.vstack([unpack(each(maps), maps.size) for each in columns_of]) for maps in (others, self._weighed)]
        groups = group(np.hstack(both))[1]
        return np.bincount(groups[: others.size], minlength=groups.max() + 1)[groups[others.size :]].astype(np.float64)

    def _tells(self) -> Iterator[int]:
        """The places of others' theories that still lie face down, and of their right locates, from the last."""
        reviewed: Counter[tuple[str, int]] = Counter()
        for place, event in reversed(list(enumerate(self.events))):
            if isinstance(event, Theory) and event.player != self.player:
                key = event.player, event.sector
                if event.right is None and not reviewed[key]:
                    yield place
                reviewed[key] = max(0, reviewed[key] + (-1 if event.right is None else 1))
            elif isinstance(event, Locate) and event.player != self.player and event.right and event.sector is None:
                yield place

    def _confidence(self, place: int) -> Floats:
        """On each map: the odds that the opponent's own scans would give to what is really there."""
        catalogue = self.catalogue
        tell = self.events[place]
        scans = [
            move_term(e) for e in self.events[:place] if isinstance(e, Survey | Target) and e.player == tell.player
        ]
        seen = partial(catalogue.answers, scans[-_MOST_SCANS:])
        named = partial(catalogue.holding, [(tell.sector, name) for name in catalogue.board.points])
        claimed = named if isinstance(tell, Theory) else catalogue.questions.secret
        odds = (self._matches(catalogue.prior, seen, claimed) + 0.5) / (self._matches(catalogue.prior, seen) + 0.5)
        if isinstance(tell, Theory):
            odds *= odds * unpack(named(self._weighed), self._weighed.size).any(axis=0)
        return odds  # they know more than their scans tell, so a locate may be sure where these odds are only fair

    def _unplayable(self) -> Truth:
        """Once every conference is heard: the maps that scans could not tell from another that fits those."""
        catalogue = self.catalogue
        heard = {event.name for event in self.events if isinstance(event, Conference) and event.clue}
        if heard and heard == catalogue.board.conferences.keys() and catalogue.has_table:
            # Scans cannot part lookalikes, so narrowing by them loses none, and saves time.
            known = [event for event in self.events if isinstance(event, Conference | Survey | Target)]
            if (rivals := catalogue.narrowed(catalogue.all_maps, known)).size <= MOST_WEIGHED:
                return self._matches(rivals, catalogue.looks) > 1
        return np.zeros(0, dtype=np.bool_)
