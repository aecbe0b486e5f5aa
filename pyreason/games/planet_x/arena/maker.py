"""Makes a game that can be solved: a map, research topics, conferences and starting facts."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations
from random import Random

import numpy as np

from pyreason.engine.terms import Term, name_term, show, sort_key
from pyreason.engine.worlds import Worlds, popcount, unpack
from pyreason.errors import LogError
from pyreason.games.planet_x.advice import mix
from pyreason.games.planet_x.advice.catalogue import Catalogue
from pyreason.games.planet_x.board import object_name
from pyreason.games.planet_x.events import (
    Action,
    Clue,
    Fact,
    Locate,
    PlanetEvent,
    Research,
    Survey,
    Target,
    Theory,
    Title,
)
from pyreason.games.planet_x.facts import move_term
from pyreason.games.planet_x.standing import answers_read_log

_MOST_TRIES = 200


@dataclass(frozen=True, eq=False)
class Puzzle:
    """Everything that is hidden. Only a referee holds one."""

    catalogue: Catalogue
    map: Worlds
    objects: tuple[str, ...]
    """From sector 1."""
    topics: dict[str, Clue]
    conferences: dict[str, Clue]
    luck: int

    def described(self) -> str:
        return ", ".join(f"{sector} {name}" for sector, name in enumerate(self.objects, 1))

    def titles(self) -> list[Title]:
        return [Title(topic, mix.title_of(clue)) for topic, clue in self.topics.items()]

    def opening(self, seen: Collection[Term]) -> list[PlanetEvent]:
        """The first entries of a log, for the terms of `sees_at_start/2`."""
        board = self.catalogue.board
        titles: dict[Term, PlanetEvent] = {move_term(title): title for title in self.titles()}
        facts: dict[Term, PlanetEvent] = {
            ("holds" if held == name else "lacks", sector, name_term(name)): Fact(sector, name, held == name)
            for sector, held in enumerate(self.objects, 1)
            for name in sorted(board.supply)
        }
        if strange := set(seen) - facts.keys() - {("title", name_term(topic)) for topic in board.topics}:
            cause = f"the rules let a player see {show(min(strange, key=sort_key))} at the start"
            raise LogError(f"{cause}; expected title(Topic), or a true holds/2 or lacks/2")
        return [entry for term, entry in (titles | facts).items() if term in seen]

    def starting_facts(self, player: str, count: int) -> list[Fact]:
        """Each rules out something that the rules alone would allow. A smaller count gives the first of a larger."""
        catalogue = self.catalogue
        possible = popcount(catalogue.holding(catalogue.theories, catalogue.all_maps)).tolist()
        cells = [cell for cell, maps in zip(catalogue.theories, possible, strict=True) if maps]
        facts = [Fact(sector, name) for sector, name in cells if self.objects[sector - 1] != name]
        Random(f"{self.luck}/{player}").shuffle(facts)
        return sorted(facts[:count], key=lambda fact: (fact.sector, fact.object))

    def answered(self, action: Action, step: int = 0) -> Action:
        """Where the rules allow several answers, one is drawn, and anew at each `step` of the game."""
        if isinstance(action, Research):
            return replace(action, clue=self.topics.get(action.topic))
        answers = self.catalogue.answers(move_term(action), self.map)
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
        right = self.catalogue.answers(move_term(theory), self.map).get("right")
        return replace(theory, right=right is not None and bool(right.any()))


def make_puzzle(catalogue: Catalogue, random: Random) -> Puzzle:
    """The same luck makes the same game, in whatever order the table lists the maps."""
    if answers_read_log(catalogue.setup):
        raise LogError("the rules make answer/2 depend on the log; in a whole game it may depend on the map alone")
    for _ in range(_MOST_TRIES):
        objects, world = _draw_map(catalogue, random)
        conferences = _draw_conferences(catalogue, world, random)
        if conferences is not None:
            return Puzzle(
                catalogue, world, objects, _draw_topics(catalogue, world, random), conferences, random.getrandbits(64)
            )
    raise LogError("under these rules the conferences cannot tell Planet X from an empty sector: no game can be solved")


def _draw_map(catalogue: Catalogue, random: Random) -> tuple[tuple[str, ...], Worlds]:
    maps, names = catalogue.all_maps, list(catalogue.board.supply)
    fitting, objects = maps.everything(), []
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
