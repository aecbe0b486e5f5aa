"""A log in, its CNF out: one written apart from the rule files where there is one, or else their translation."""

from pyreason.analysis.sheet import cells_of
from pyreason.crosscheck import clue, planet_x
from pyreason.crosscheck.formula import CellName, Formula
from pyreason.crosscheck.translation import translate
from pyreason.engine.ground.program import Program
from pyreason.errors import located
from pyreason.games.clue.game import Clue
from pyreason.games.planet_x.game import PlanetX
from pyreason.model.log import Log

TRANSLATED = (
    "The SAT solver was given a translation of the ground program. That checks clingo's solver and pyreason's counts, "
    "but not the grounder, nor that the rules say what you mean."
)


def encode(log: Log) -> Formula:
    with located(source=log.source):
        return independent_cnf(log) or translate(log.program.rules, cell_literals(log, log.program))


def independent_cnf(log: Log) -> Formula | None:
    """From the header and the entries as typed. A fact, a condition or a house rule's move needs the rule files."""
    if log.game.header.get("fact") or not all(entry.is_games_own for entry in log.entries):
        return None
    if isinstance(log.game, Clue):
        return clue.encode(log)
    if isinstance(log.game, PlanetX):
        return planet_x.encode(log)
    return None


def cell_literals(log: Log, program: Program) -> dict[CellName, int]:
    """In one of the log's groundings."""
    game = log.game
    return {
        (game.place_name(place), game.item_name(item)): program.literal(("holds", place, item))
        for place, item in cells_of(game, program)
    }
