"""Makes a game that can be solved: a map, research topics, conferences and starting facts.

A solo game's code seeds it, so the same luck must make the same game in every release.
"""

from functools import lru_cache
from itertools import combinations
from random import Random
from typing import NamedTuple

import numpy as np

from pyreason.engine.worlds import Worlds, popcount, unpack
from pyreason.errors import LogError
from pyreason.games.planet_x import mix
from pyreason.games.planet_x.catalogue import Catalogue
from pyreason.games.planet_x.events import Clue

_MOST_TRIES = 200


class Puzzle(NamedTuple):
    """Everything that is hidden."""

    map: Worlds
    objects: tuple[str, ...]
    """From sector 1."""
    topics: dict[str, Clue]
    conferences: dict[str, Clue]
    luck: int


def make_puzzle(catalogue: Catalogue, random: Random) -> Puzzle:
    for _ in range(_MOST_TRIES):
        objects, world = _draw_map(catalogue, random)
        if (conferences := _draw_conferences(catalogue, world, random)) is not None:
            return Puzzle(world, objects, _draw_topics(catalogue, world, random), conferences, random.getrandbits(64))
    raise LogError("under these rules the conferences cannot tell Planet X from an empty sector: no game can be solved")


def starting_facts(catalogue: Catalogue, puzzle: Puzzle, player: str) -> list[tuple[int, str]]:
    """The objects that sectors lack although the rules alone would allow them. A player gets the first few."""
    possible = zip(catalogue.theories, catalogue.holding(catalogue.theories, catalogue.all_maps), strict=True)
    facts = [(sector, name) for (sector, name), maps in possible if puzzle.objects[sector - 1] != name and maps.any()]
    Random(f"{puzzle.luck}/{player}").shuffle(facts)
    return facts


def _draw_map(catalogue: Catalogue, random: Random) -> tuple[tuple[str, ...], Worlds]:
    """Sector by sector, so that the order in which the table lists the maps makes no difference."""
    maps = catalogue.all_maps
    names = list(catalogue.board.supply)
    fitting = maps.everything()
    objects = []
    for sector in catalogue.board.sectors:
        columns = catalogue.holding([(sector, name) for name in names], maps) & fitting
        odds = maps.odds(columns).tolist()
        if not any(odds):
            raise LogError(f"these rules leave sector {sector} without an object, so no game can be made")
        (chosen,) = random.choices(range(len(names)), odds)
        fitting = columns[chosen]
        objects.append(names[chosen])
    return tuple(objects), maps.take(np.flatnonzero(unpack(fitting, maps.size))[:1])


def _draw_conferences(catalogue: Catalogue, world: Worlds, random: Random) -> dict[str, Clue] | None:
    """Clues that together rule out every other map that looks the same. None if there are none."""
    maps = catalogue.all_maps
    looks = catalogue.looks(maps)[catalogue.looks(world)[:, 0] != 0]
    lookalikes = maps.where(np.bitwise_and.reduce(looks, axis=0) & maps.everything())
    clues = _true_clues(catalogue, catalogue.conference_clues, world)
    fitting = dict(
        zip(catalogue.conference_clues, catalogue.truth(catalogue.conference_clues, lookalikes), strict=True)
    )
    sets = list(combinations(clues, len(catalogue.board.conferences)))
    random.shuffle(sets)
    for chosen in sets:
        left = np.bitwise_and.reduce([lookalikes.everything(), *(fitting[clue] for clue in chosen)])
        if popcount(left) == 1 and all(_tells_something(catalogue, clue) for clue in chosen):
            return dict(zip(catalogue.board.conferences, random.sample(chosen, len(chosen)), strict=True))
    return None


def _draw_topics(catalogue: Catalogue, world: Worlds, random: Random) -> dict[str, Clue]:
    """A kind of clue by its share, then any true one of that kind whose title is not taken."""
    clues = _true_clues(catalogue, catalogue.research_clues, world)
    chosen: list[Clue] = []
    while clues and len(chosen) < len(catalogue.board.topics):
        kinds = [kind for kind in mix.SHARES if any(mix.kind_of(clue) == kind for clue in clues)]
        (kind,) = random.choices(kinds, [mix.SHARES[kind] for kind in kinds])
        candidates = [clue for clue in clues if mix.kind_of(clue) == kind]
        random.shuffle(candidates)
        if found := next((clue for clue in candidates if _tells_something(catalogue, clue)), None):
            chosen.append(found)
            clues = [clue for clue in clues if set(mix.title_of(clue)) != set(mix.title_of(found))]
        else:
            clues = [clue for clue in clues if clue not in candidates]
    return dict(zip(catalogue.board.topics, chosen, strict=False))


def _true_clues(catalogue: Catalogue, clues: list[Clue], world: Worlds) -> list[Clue]:
    return [clue for clue, column in zip(clues, catalogue.truth(clues, world), strict=True) if column[0]]


@lru_cache(maxsize=2048)
def _tells_something(catalogue: Catalogue, clue: Clue) -> bool:
    """Whether it is false of any map. The sample nearly always shows that, and is quicker to ask."""
    return any(popcount(catalogue.truth([clue], maps))[0] < maps.size for maps in (catalogue.prior, catalogue.all_maps))
