"""The built-in games. A new one adds its package and a line here, and is imported only when a log names it."""

from pkgutil import resolve_name
from typing import Any

from pyreason.engine.rules.files import names_rule_file
from pyreason.logs.names import Names
from pyreason.model.game import Game

GAMES = {
    "clue": "pyreason.games.clue.game:Clue",
    "ultimate-detective": "pyreason.games.clue.game:UltimateDetective",
    "master-detective": "pyreason.games.clue.game:MasterDetective",
    "kripke-clue": "pyreason.games.clue.game:KripkeClue",
    "generalized-clue": "pyreason.games.clue.game:GeneralizedClue",
    "planet-x": "pyreason.games.planet_x.game:PlanetX",
    "werewolf": "pyreason.games.werewolf.game:Werewolf",
}
_ALIASES = {
    "cluedo": "clue",
    "classic clue": "clue",
    "generalised clue": "generalized-clue",
    "the search for planet x": "planet-x",
    "one night ultimate werewolf": "werewolf",
}


def find_game(text: str) -> str:
    """A built-in game's name, however it was typed, or else the path of a rule file."""
    return text if names_rule_file(text) else Names("game", GAMES, _ALIASES).find(text)


def game_class(name: str) -> type[Game[Any]]:
    """The class of a game that `find_game` has named. Any rule file is taken for a game of the user's own."""
    found: type[Game[Any]] = resolve_name(GAMES.get(name, "pyreason.games.custom.game:CustomGame"))
    return found
