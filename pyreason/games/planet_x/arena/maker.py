"""Makes a game that can be solved: a map, research topics, conferences and starting facts."""

from dataclasses import dataclass, replace
from itertools import combinations
from random import Random

import numpy as np

from pyreason.engine.terms import sort_key
from pyreason.engine.worlds import Worlds, popcount, unpack
from pyreason.errors import LogError
from pyreason.games.planet_x.advice import mix
from pyreason.games.planet_x.advice.atlas import Atlas
from pyreason.games.planet_x.board import object_name
from pyreason.games.planet_x.events import Action, Clue, Fact, Locate, Research, Survey, Target, Theory
from pyreason.games.planet_x.facts import move_term

_MOST_TRIES = 200


@dataclass(frozen=True, eq=False)
class Puzzle:
    """Everything that is hidden. Only a referee holds one."""

    atlas: Atlas
    map: Worlds
    objects: tuple[str, ...]
    """From sector 1."""
    topics: dict[str, Clue]
    conferences: dict[str, Clue]
    luck: int

    def starting_facts(self, player: str, count: int) -> list[Fact]:
        """Each rules out something that the rules alone would allow. A smaller count gives the first of a larger."""
        atlas = self.atlas
        possible = popcount(atlas.holding(atlas.theories, atlas.all_maps)).tolist()
        cells = [cell for cell, maps in zip(atlas.theories, possible, strict=True) if maps]
        facts = [Fact(sector, name) for sector, name in cells if self.objects[sector - 1] != name]
        Random(f"{self.luck}/{player}").shuffle(facts)
        return sorted(facts[:count], key=lambda fact: (fact.sector, fact.object))

    def answered(self, action: Action, step: int = 0) -> Action:
        """Where the rules allow several answers, one is drawn, and anew at each `step` of the game."""
        if isinstance(action, Research):
            return replace(action, clue=self.topics.get(action.topic))
        answers = self.atlas.answers(move_term(action), self.map)
        possible = sorted((answer for answer, column in answers.items() if column.any()), key=sort_key)
        answer = Random(f"{self.luck}/{step}").choice(possible) if possible else None
        match action:
            case Survey() if isinstance(answer, int):
                return replace(action, count=answer)
            case Target() if answer is not None:
                return replace(action, object=object_name(answer))
            case Locate():
                return replace(action, right=answer == "right")
        return action

    def reviewed(self, theory: Theory) -> Theory:
        right = self.atlas.answers(move_term(theory), self.map).get("right")
        return replace(theory, right=right is not None and bool(right.any()))


def make_puzzle(atlas: Atlas, random: Random) -> Puzzle:
    """The same luck makes the same game, in whatever order the table lists the maps."""
    for _ in range(_MOST_TRIES):
        objects, world = _draw_map(atlas, random)
        conferences = _draw_conferences(atlas, world, random)
        if conferences is not None:
            return Puzzle(
                atlas, world, objects, _draw_topics(atlas, world, random), conferences, random.getrandbits(64)
            )
    raise LogError("under these rules the conferences cannot tell Planet X from an empty sector: no game can be solved")


def _draw_map(atlas: Atlas, random: Random) -> tuple[tuple[str, ...], Worlds]:
    maps, names = atlas.all_maps, list(atlas.board.supply)
    fitting, objects = maps.everything(), []
    for sector in atlas.board.sectors:
        columns = atlas.holding([(sector, name) for name in names], maps) & fitting
        odds = maps.odds(columns).tolist()
        if not any(odds):
            raise LogError(f"these rules leave sector {sector} without an object, so no game can be made")
        (chosen,) = random.choices(range(len(names)), odds)
        fitting = columns[chosen]
        objects.append(names[chosen])
    return tuple(objects), maps.take(np.flatnonzero(unpack(fitting, maps.size))[:1])


def _draw_conferences(atlas: Atlas, world: Worlds, random: Random) -> dict[str, Clue] | None:
    """Clues that together rule out every other map that looks the same. None if there are none."""
    maps = atlas.all_maps
    looks = atlas.looks(maps)[atlas.looks(world)[:, 0] != 0]
    lookalikes = maps.where(np.bitwise_and.reduce(looks, axis=0) & maps.everything())
    clues = _true_clues(atlas, atlas.conference_clues, world)
    fitting = dict(zip(atlas.conference_clues, atlas.truth(atlas.conference_clues, lookalikes), strict=True))
    sets = list(combinations(clues, len(atlas.board.conferences)))
    random.shuffle(sets)
    for chosen in sets:
        left = np.bitwise_and.reduce([lookalikes.everything(), *(fitting[clue] for clue in chosen)])
        if popcount(left) == 1 and all(_tells_something(atlas, clue) for clue in chosen):
            return dict(zip(atlas.board.conferences, random.sample(chosen, len(chosen)), strict=True))
    return None


def _draw_topics(atlas: Atlas, world: Worlds, random: Random) -> dict[str, Clue]:
    """A kind of clue by its share, then any true one of that kind whose title is not taken."""
    clues = _true_clues(atlas, atlas.research_clues, world)
    chosen: list[Clue] = []
    while clues and len(chosen) < len(atlas.board.topics):
        kinds = [kind for kind in mix.SHARES if any(mix.kind_of(clue) == kind for clue in clues)]
        (kind,) = random.choices(kinds, [mix.SHARES[kind] for kind in kinds])
        candidates = [clue for clue in clues if mix.kind_of(clue) == kind]
        random.shuffle(candidates)
        if found := next((clue for clue in candidates if _tells_something(atlas, clue)), None):
            chosen.append(found)
            clues = [clue for clue in clues if set(mix.title_of(clue)) != set(mix.title_of(found))]
        else:
            clues = [clue for clue in clues if clue not in candidates]
    return dict(zip(atlas.board.topics, chosen, strict=False))


def _true_clues(atlas: Atlas, clues: list[Clue], world: Worlds) -> list[Clue]:
    return [clue for clue, column in zip(clues, atlas.truth(clues, world), strict=True) if column[0]]


def _tells_something(atlas: Atlas, clue: Clue) -> bool:
    """Whether it is false of any map. The sample nearly always shows that, and is quicker to ask."""
    return any(popcount(atlas.truth([clue], maps))[0] < maps.size for maps in (atlas.prior, atlas.all_maps))
