"""The built-in games. A new one adds its files and a line here."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any, NamedTuple

from pyreason.games.base import Game
from pyreason.logs.names import Names


class Listing(NamedTuple):
    family: str
    rule_file: str
    """Its top file, inside `asp/`."""


GAMES = {
    "clue": Listing("clue", "clue/classic.lp"),
    "ultimate-detective": Listing("clue", "clue/ultimate_detective.lp"),
    "master-detective": Listing("clue", "clue/master_detective.lp"),
    "kripke-clue": Listing("clue", "clue/kripke.lp"),
    "generalized-clue": Listing("clue", "clue/generalized.lp"),
    "planet-x": Listing("planet_x", "planet_x/planet_x.lp"),
    "werewolf": Listing("werewolf", "werewolf/werewolf.lp"),
}
CUSTOM_FAMILY = "custom"
_ALIASES = {
    "cluedo": "clue",
    "classic clue": "clue",
    "generalised clue": "generalized-clue",
    "the search for planet x": "planet-x",
    "one night ultimate werewolf": "werewolf",
}


def find_game(text: str) -> str:
    return Names("game", GAMES, _ALIASES).find(text)


def game_class(family: str) -> type[Game[Any]]:
    found: type[Game[Any]] = import_module(f"pyreason.games.{family}.game").GAME
    return found


def family_module(package: str, game: Game[Any]) -> ModuleType | None:
    """A higher layer's own module for this game, such as `pyreason.views.clue`, if it has one."""
    return _module(f"{package}.{game.family}")


@cache
def _module(name: str) -> ModuleType | None:
    return import_module(name) if find_spec(name) else None
