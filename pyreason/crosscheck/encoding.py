"""A log in, its independent CNF out."""

from pyreason.crosscheck import clue, planet_x
from pyreason.crosscheck.formula import Formula
from pyreason.errors import LogError
from pyreason.games.clue.game import Clue
from pyreason.games.log import Log
from pyreason.games.planet_x.game import PlanetX


def encode(log: Log) -> Formula:
    """From the header and the entries as typed. Nothing comes from the rule files."""
    if isinstance(log.game, Clue):
        return clue.encode(log)
    if isinstance(log.game, PlanetX):
        return planet_x.encode(log)
    raise LogError(f"only the Clue family and Planet X are stated as CNF, not {log.game.name}", source=log.source)
