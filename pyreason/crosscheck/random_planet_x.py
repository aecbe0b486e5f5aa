"""Random logs of Planet X. The map, and the truth of each entry in it, come from the CNF and not the rule files."""

from contextlib import suppress
from random import Random

from pyreason.crosscheck.planet_x import THEORIES, SkyFormula
from pyreason.errors import LogError
from pyreason.games.planet_x import events
from pyreason.games.planet_x.clues import clue_forms
from pyreason.games.planet_x.events import ALONE, EMPTY, PLANET_X
from pyreason.games.reading import read_log
from pyreason.model.log import Log

_KINDS = ("fact", "survey", "survey", "target", "theory", "locate", "research", "research", "conference")
_TRIES = 20


def random_log(chance: Random) -> Log:
    board = "expert" if chance.random() < 0.25 else "standard"
    log = read_log(f"game: planet-x\nboard: {board}")
    sky = SkyFormula(board)
    chosen: list[int] = []
    # Cells are tried in a random order, so that the map does not depend on the solver's own choices.
    for cell in chance.sample(list(sky.cells.values()), len(sky.cells)):
        if sky.solver.solve([*chosen, cell]):
            chosen.append(cell)
    true = sky.deal_in(chosen)
    objects = [item for _, item in true]
    for kind in chance.choices(_KINDS, k=chance.randint(0, sky.size)):
        for _ in range(_TRIES):
            sky.begin(kind)
            event = _candidate(kind, objects, chance)
            sky.state(event)
            if not any(sky.broken_by(true, sky.groups[-1:])):
                with suppress(LogError):  # the game has no such move or clue
                    log = log.add(log.game.write(event))
                    break
    return log


def _candidate(kind: str, objects: list[str], chance: Random) -> events.PlanetEvent:
    size = len(objects)
    thing = chance.choice(THEORIES)
    seen = chance.choice([*THEORIES, EMPTY])
    sector = chance.randint(1, size)
    number = chance.randint(2, size // 2 - 1)
    holds = chance.random() < 0.4
    planet = objects.index(PLANET_X)
    clue = chance.choice(list(clue_forms(PLANET_X if kind == "conference" else thing, seen, number)))
    candidates: dict[str, events.PlanetEvent] = {
        "fact": events.SectorFact(sector, seen, holds),
        "survey": events.Survey(ALONE, seen, sector, (sector + number - 2) % size + 1, chance.randint(0, 3)),
        "target": events.Target(ALONE, sector, seen),
        "theory": events.Theory(ALONE, sector, thing if chance.random() < 0.8 else None, holds),
        # In the right sector, since a wrong one that is far off proves nothing.
        "locate": events.Locate(ALONE, planet + 1, objects[planet - 1], seen, holds),
        "research": events.Research(ALONE, chance.choice("ABCDEF"), clue),
        "conference": events.Conference(chance.choice(["X1", "X2"]), clue),
    }
    return candidates[kind]
