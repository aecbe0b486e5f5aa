"""Helpers, and the clues' meaning in plain Python as an oracle."""

from functools import cache

from pyreason.engine.terms import parse
from pyreason.games.planet_x.catalogue import catalogue_of
from pyreason.games.planet_x.events import Band, Consecutive, Run
from pyreason.games.planet_x.view import events_of
from pyreason.games.reading import read_log

BOARDS = ("standard", "expert")


def log_of(*lines, board="standard", options=None):
    return read_log("\n".join(("game: planet-x", f"board: {board}", *lines)), options=options)


@cache
def game_of(board):
    return log_of(board=board).game


def catalogue(board):
    return catalogue_of(game_of(board).setup, board)


def events_in(played, seat="all"):
    """Of a finished game: everything, a seat's log, or with None a spectator's."""
    state = played.state
    steps = state.history if seat == "all" else state.public if seat is None else state.seats[seat].steps
    return events_of(steps, played.host.names)


def sky_in(played):
    return tuple(name.replace("_", " ") for _, name in sorted(played.state.true(("holds", 2))))


def as_map(atoms):
    """The objects from sector 1, given printed holds/2 atoms."""
    return tuple(name.replace("_", " ") for _, _, name in sorted(map(parse, atoms)))


def maps_of(worlds):
    return [as_map(worlds.atoms_of(world)) for world in range(worlds.size)]


def is_true(clue, sky):
    size = len(sky)
    places = [place for place in range(size) if sky[place] == clue.subject]
    if isinstance(clue, Run):
        return any(all(sky[(first + step) % size] == clue.subject for step in range(clue.length)) for first in places)
    if isinstance(clue, Band | Consecutive):
        narrowest = min(max((place - first) % size for place in places) + 1 for first in places)
        return narrowest <= (clue.size if isinstance(clue, Band) else len(places))
    steps = {"adjacent": [1], "opposite": [size // 2], "within": range(1, min(clue.distance or 0, size - 1) + 1)}
    related = [
        any(sky[(place + way * step) % size] == clue.other for step in steps[clue.position] for way in (1, -1))
        for place in places
    ]
    return {"no": not any(related), "some": any(related), "every": all(related)}[clue.quantifier]
