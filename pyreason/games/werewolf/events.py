"""What an entry of a Werewolf log can say. Players, places and roles go by their names."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

CENTERS = ("center 1", "center 2", "center 3")
SOME_CENTER = "center"
"""In a claim: a center card, not said which."""
NOBODY = "nobody"
DID_NOTHING = "did nothing"
"""In a claim, as a place: the optional action was declined."""

VERBS = {"look": "looks at", "rob": "robs", "swap": "swaps", "take": "takes", "copy": "copies"}
"""Each deed of `asp/werewolf/actions.lp`, as a log writes it."""
NO_PLACE = {"look": "nothing", "rob": NOBODY, "swap": NOBODY, "take": "nothing", "copy": NOBODY}
"""What follows each verb when it is declined."""


@dataclass(frozen=True)
class Deal:
    player: str
    role: str | None


@dataclass(frozen=True)
class Waking:
    player: str
    company: tuple[str, ...]


@dataclass(frozen=True)
class Action:
    player: str
    verb: str
    """A key of VERBS."""
    places: tuple[str, ...]
    """Empty if the player declined."""
    cards: tuple[str, ...] = ()
    """One for each place, or none if they were not seen."""


class Part(NamedTuple):
    """Of a claim: "Cat is Villager", "Cat", "nobody", or "did nothing"."""

    place: str
    card: str | None = None


class Claim(NamedTuple):
    player: str
    role: str
    parts: tuple[Part, ...] = ()


@dataclass(frozen=True)
class Accusation:
    player: str
    target: str


@dataclass(frozen=True)
class Vote:
    player: str
    target: str


@dataclass(frozen=True)
class Pass:
    player: str


NightEvent: TypeAlias = Deal | Waking | Action
"""Seen by its player alone. The others are public."""
WerewolfEvent: TypeAlias = NightEvent | Claim | Accusation | Vote | Pass
