"""Random logs of Planet X. The map, and the truth of each entry in it, come from the CNF and not the rule files."""

from random import Random

from pyreason.crosscheck.backbone import SatSolver, allows
from pyreason.crosscheck.formula import CellName
from pyreason.crosscheck.planet_x import COMET, COMET_SECTORS, THEORIES, Sky
from pyreason.games.planet_x import events
from pyreason.games.planet_x.events import ALONE, EMPTY, PLANET_X
from pyreason.games.reading import read_log

_QUANTIFIERS: tuple[events.Quantifier, ...] = ("no", "some", "every")
_POSITIONS: tuple[events.Position, ...] = ("adjacent", "opposite", "within")


def random_log(chance: Random, expert: bool) -> list[str]:
    """Its lines. In one log in ten an entry is not tested against the map, which often makes a contradiction."""
    board = "expert" if chance.random() < 0.25 and expert else "standard"
    header = ["game: planet-x", f"board: {board}"]
    sky, game = Sky(board), read_log("\n".join(header)).game
    true = _random_map(sky, chance)
    count = chance.randint(0, sky.size)
    untested = chance.randrange(count) if count and chance.random() < 0.1 else None
    topics, conferences = list("ABCDEF"), ["X1", "X2"][: 1 + (board == "expert")]
    lines: list[str] = []
    while len(lines) < count:
        kind = chance.choice(["fact", "survey", "survey", "target", "theory", "locate", "research", "research", "X"])
        names = {"research": topics, "X": conferences}.get(kind, [""])
        if names:
            event = _event(kind, names.pop(0), sky, true, chance, tested=len(lines) != untested)
            lines.append(game.write(event))
    return header + lines


def _random_map(sky: Sky, chance: Random) -> set[CellName]:
    """Cells are tried in a random order, so the map does not depend on the solver's own choices."""
    solver, chosen = SatSolver(sky.formula.clauses()), dict[str, CellName]()
    for cell in chance.sample(list(sky.formula.cells), len(sky.formula.cells)):
        if cell[0] not in chosen and solver.model([sky.formula.cells[each] for each in (*chosen.values(), cell)]):
            chosen[cell[0]] = cell
    return set(chosen.values())


def _event(kind: str, name: str, sky: Sky, true: set[CellName], chance: Random, tested: bool) -> events.PlanetEvent:
    while True:
        event = _candidate(kind, name, sky, true, chance)
        sky.formula.begin(kind)
        sky.state(event)
        if not tested or allows(sky.formula.groups.pop(), sky.formula, true):
            return event


def _candidate(kind: str, name: str, sky: Sky, true: set[CellName], chance: Random) -> events.PlanetEvent:
    sector, thing, seen = chance.choice(sky.sectors), chance.choice(THEORIES), chance.choice([*THEORIES, EMPTY])
    match kind:
        case "fact":
            return events.Fact(sector, seen, holds=chance.random() < 0.2)
        case "survey":
            arc = sky.arc(sector, chance.randint(1, sky.size // 2))
            ends = [each for each in arc if seen != COMET or each in COMET_SECTORS]
            if not ends:
                return events.Fact(sector, COMET)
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


def _clue(subject: str, other: str, sky: Sky, chance: Random) -> events.Clue:
    supply, luck = sky.supply[subject], chance.random()
    if supply == 1:
        return _relation(chance.choice(["no", "every"]), subject, EMPTY if other == subject else other, sky, chance)
    if luck < 0.15:
        return events.Band(subject, chance.randint(supply, sky.size - 2))
    if luck < 0.25:
        return events.Consecutive(subject)
    if luck < 0.35:
        return events.Run(subject, chance.randint(2, supply))
    return _relation(chance.choice(_QUANTIFIERS), subject, other, sky, chance)


def _relation(quantifier: events.Quantifier, subject: str, other: str, sky: Sky, chance: Random) -> events.Relation:
    position = chance.choice(_POSITIONS)
    distance = chance.randint(2, sky.size // 2 - 1) if position == "within" else None
    return events.Relation(quantifier, subject, position, other, distance)
