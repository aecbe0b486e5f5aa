"""What opponents give away. Their answers are private, but their questions are not, and they act on the answers.

A map grows likelier if, on it, the answers to an opponent's scans would have made their theory or their locate a good
bet. That moves the odds and proves nothing.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pyreason.engine.worlds import Bits, Worlds, group, unpack
from pyreason.games.planet_x.advice.catalogue import Catalogue, Floats, Indices
from pyreason.games.planet_x.events import Locate, PlanetEvent, Survey, Target, Theory
from pyreason.games.planet_x.facts import move_term

_MOST_SCANS, _MOST_TELLS = 12, 16
_BLUFF = 0.04
"""The weight that is left to a map on which the opponent's move makes no sense."""


def tells(events: Sequence[PlanetEvent], player: str) -> list[int]:
    """The places of others' theories that still lie face down, and of their right locates."""
    found = []
    reviewed: Counter[tuple[str, int]] = Counter()
    for place, event in reversed(list(enumerate(events))):
        if isinstance(event, Theory) and event.player != player:
            key = event.player, event.sector
            if event.right is None and not reviewed[key]:
                found.append(place)
            reviewed[key] = max(0, reviewed[key] + (-1 if event.right is None else 1))
        elif isinstance(event, Locate) and event.player != player and event.right and event.sector is None:
            found.append(place)
    return found[:_MOST_TELLS]


def weights_by_tells(catalogue: Catalogue, maps: Worlds, events: Sequence[PlanetEvent], player: str) -> Floats:
    weights = np.ones(maps.size)
    for place in tells(events, player):
        weights *= _BLUFF + _confidence(catalogue, events[place], events[:place], catalogue.prior, maps)
    return weights


def _confidence(
    catalogue: Catalogue, tell: PlanetEvent, earlier: Sequence[PlanetEvent], prior: Worlds, maps: Worlds
) -> Floats:
    """On each map: the odds that the opponent's own scans would give to what is really there."""
    assert isinstance(tell, Theory | Locate)
    scans = [
        move_term(event) for event in earlier if isinstance(event, Survey | Target) and event.player == tell.player
    ]
    both = (prior, maps)

    def joined(columns: Sequence[Bits]) -> NDArray[np.bool_]:
        return np.hstack([unpack(bits, each.size) for bits, each in zip(columns, both, strict=True)])

    if isinstance(tell, Theory):
        claims = joined(
            [catalogue.holding([(tell.sector, name) for name in catalogue.board.points], each) for each in both]
        )
    else:
        claims = joined([catalogue.secrets(each) for each in both])
    seen = joined([catalogue.all_answers(scans[-_MOST_SCANS:], each) for each in both])
    odds = _matches(group(np.vstack([seen, claims]))[1], prior.size) / _matches(group(seen)[1], prior.size)
    # They know more than their scans tell, so a locate may be sure where these odds are only fair.
    confidence: Floats = odds**2 * claims[:, prior.size :].any(axis=0) if isinstance(tell, Theory) else odds
    return confidence


def _matches(groups: Indices, prior: int) -> Floats:
    """For each map after the first `prior`: how many of those share its group, counting itself as half of one."""
    counts = np.bincount(groups[:prior], minlength=groups.max() + 1)[groups[prior:]]
    return np.add(counts, 0.5, dtype=np.float64)
