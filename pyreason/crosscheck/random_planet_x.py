"""Random logs of Planet X. The map, and the truth of each entry in it, come from the CNF and not the rule files."""

from random import Random
from typing import get_args

from pyreason.crosscheck.cnf import CellName, SatSolver
from pyreason.crosscheck.planet_x import COMET, COMET_SECTORS, THEORIES, SkyFormula
from pyreason.games.planet_x import events
from pyreason.games.planet_x.events import ALONE, EMPTY, PLANET_X
from pyreason.games.reading import read_log


def random_log(chance: Random) -> list[str]:
    """Its lines. In one log in ten an entry is not tested against the map, which often makes a contradiction."""
    board = "expert" if chance.random() < 0.25 else "standard"
    header = ["game: planet-x", f"board: {board}"]
    sky, game = SkyFormula(board), read_log("\n".join(header)).game
    true = _random_map(sky, chance)
    count = chance.randint(0, sky.size)
    untested = chance.randrange(count) if count and chance.random() < 0.1 else None
    unused = {"research": list("ABCDEF"), "X": ["X1", "X2"][: 1 + (board == "expert")]}
    lines: list[str] = []
    while len(lines) < count:
        kind = chance.choice(["fact", "survey", "survey", "target", "theory", "locate", "research", "research", "X"])
        if names := unused.get(kind, [""]):
            name = names.pop(0)
            while True:
                sky.begin(kind)
                sky.state(event := _candidate(kind, name, sky, true, chance))
                if len(lines) == untested or not any(sky.broken_by(true, sky.groups[-1:])):
                    break
            lines.append(game.write(event))
    return header + lines


def _random_map(sky: SkyFormula, chance: Random) -> set[CellName]:
    """Cells are tried in a random order, so the map does not depend on the solver's own choices."""
    solver, chosen = SatSolver(sky.clauses()), list[int]()
    for cell in chance.sample(list(sky.cells.values()), len(sky.cells)):
        if solver.solve([*chosen, cell]):
            chosen.append(cell)
    return set(sky.deal_in(chosen))


def _candidate(kind: str, name: str, sky: SkyFormula, true: set[CellName], chance: Random) -> events.PlanetEvent:
    sector, thing, seen = chance.choice(sky.sectors), chance.choice(THEORIES), chance.choice([*THEORIES, EMPTY])
    match kind:
        case "fact":
            return events.SectorFact(sector, seen, holds=chance.random() < 0.2)
        case "survey":
            arc = sky.arc(sector, chance.randint(1, sky.size // 2))
            ends = [each for each in arc if seen != COMET or each in COMET_SECTORS]
            if not ends:
                return events.SectorFact(sector, COMET)
            most = min(len(ends), sky.supply[seen] + (seen == EMPTY))
            return events.Survey(ALONE, seen, ends[0], ends[-1], chance.randint(0, most))
        case "target":
            return events.Target(ALONE, sector, seen)
        case "theory":
            return events.Theory(ALONE, sector, thing if chance.random() < 0.8 else None, chance.random() < 0.7)
        case "locate":  # in the right sector, as a wrong one that is far off proves nothing
            where = {int(place): item for place, item in true}
            sector = next(place for place, item in where.items() if item == PLANET_X)
            return events.Locate(ALONE, sector, where[sky.arc(sector - 1, 1)[0]], seen, chance.random() < 0.3)
        case "research":
            return events.Research(ALONE, name, _clue(thing, seen, sky, chance))
    return events.Conference(name, _relation(chance.choice(["no", "every"]), PLANET_X, seen, sky, chance))


def _clue(subject: str, other: str, sky: SkyFormula, chance: Random) -> events.Clue:
    supply, luck = sky.supply[subject], chance.random()
    if supply == 1:
        return _relation(chance.choice(["no", "every"]), subject, EMPTY if other == subject else other, sky, chance)
    if luck < 0.15:
        return events.Band(subject, chance.randint(supply, sky.size - 2))
    if luck < 0.25:
        return events.Consecutive(subject)
    if luck < 0.35:
        return events.Run(subject, chance.randint(2, supply))
    return _relation(chance.choice(get_args(events.Quantifier)), subject, other, sky, chance)


def _relation(
    quantifier: events.Quantifier, subject: str, other: str, sky: SkyFormula, chance: Random
) -> events.Relation:
    position = chance.choice(get_args(events.Position))
    distance = chance.randint(2, sky.size // 2 - 1) if position == "within" else None
    return events.Relation(quantifier, subject, position, other, distance)
