"""The built-in games. A new one adds its package and a line here."""

from pyreason.games.clue.spec import CLUE_FAMILY
from pyreason.games.custom.spec import RuleFileSpec
from pyreason.games.planet_x.spec import PLANET_X
from pyreason.games.werewolf.spec import WEREWOLF
from pyreason.logs.names import Names
from pyreason.model.spec import GameSpec

GAMES: dict[str, GameSpec] = {spec.name: spec for spec in (*CLUE_FAMILY, PLANET_X, WEREWOLF)}


def find_game(text: str) -> str:
    """A built-in game's name, however it was typed."""
    return Names("game", GAMES, {alias: name for name, spec in GAMES.items() for alias in spec.aliases}).find(text)


def find_spec(text: str) -> GameSpec:
    """A built-in game, or a rule file."""
    return RuleFileSpec(text) if text.lower().endswith(".lp") else GAMES[find_game(text)]
