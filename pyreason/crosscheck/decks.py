"""The printed games of the Clue family, stated apart from the rule files so that an edit to those shows."""

from typing import NamedTuple

SUSPECTS = ("Mustard", "Plum", "Green", "Peacock", "Scarlett", "White")
WEAPONS = ("Candlestick", "Dagger", "Pipe", "Revolver", "Rope", "Wrench")
ROOMS = ("Kitchen", "Ballroom", "Conservatory", "Billiard Room", "Library", "Study", "Hall", "Lounge", "Dining Room")
CARDS = SUSPECTS + WEAPONS + ROOMS
"""In the C solver's order."""

_MASTER_ROOMS = (
    *("Carriage House", "Conservatory", "Kitchen", "Trophy Room", "Dining Room", "Drawing Room", "Gazebo"),
    *("Courtyard", "Fountain", "Library", "Billiard Room", "Studio"),
)
DECKS: dict[str, dict[str, tuple[str, ...]]] = {
    "classic": {"suspect": SUSPECTS, "weapon": WEAPONS, "room": ROOMS},
    "2016": {"suspect": (*SUSPECTS[:-1], "Orchid"), "weapon": WEAPONS, "room": ROOMS},
    "master": {
        "suspect": (*SUSPECTS, "Rose", "Gray", "Brunette", "Peach"),
        "weapon": (*WEAPONS, "Poison", "Horseshoe"),
        "room": _MASTER_ROOMS,
    },
    "kripke": {"suspect": ("Green", "Mustard", "Plum", "Scarlett"), "weapon": (*WEAPONS, "Axe")},
}


class Variant(NamedTuple):
    deck: str
    """Empty where the cards are numbers."""
    answering: str
    players: range


VARIANTS = {
    "clue": Variant("classic", "first", range(2, 7)),
    "ultimate-detective": Variant("classic", "everyone", range(3, 7)),
    "master-detective": Variant("master", "everyone", range(3, 11)),
    "kripke-clue": Variant("kripke", "next", range(3, 4)),
    "generalized-clue": Variant("", "next", range(2, 6)),
}
