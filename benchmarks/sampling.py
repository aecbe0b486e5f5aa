"""How often the true odds lie outside a sample's stated error, on positions that can also be counted.

Each proposal is forced in turn. Only open cells count, and only on sheets that state an error.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import count, islice
from unittest.mock import patch

import numpy as np

from benchmarks.clue_games import random_game
from benchmarks.measure import Figure, program_of
from benchmarks.werewolf import TEN, Talker
from pyreason.arena.match import Match
from pyreason.engine.counting.candidates import Candidates
from pyreason.engine.ground.program import Program
from pyreason.engine.knowledge import Knowledge, Listed
from pyreason.engine.reasoning import Problem, reason
from pyreason.engine.sampling import importance
from pyreason.engine.sampling.guide import guides
from pyreason.engine.solving.solver import OutOfBudgetError
from pyreason.engine.worlds import Floats
from pyreason.games.matches import match_of
from pyreason.games.reading import read_log

FIRST_SEED = 1000
PLAIN_TEN = "2 Werewolves, Minion, 2 Masons, Seer, Robber, Troublemaker, Drunk, Insomniac, 3 Villagers"
_MOST_NIGHTS = 1_000_000
FENCES = {
    "clauses": ":- holds(P,R), P > 0, not holds(0,R).",
    "loop": "in(R) :- holds(0,R). in(R) :- again(R). again(R) :- in(R). :- holds(P,R), P > 0, not in(R).",
    "edge": ":- holds(P,R), P > 0, not holds(0,R). #edge (1,2) : holds(1,0). #edge (2,1) : holds(1,1).",
}
"""What keeps the regions apart: rows, the circuit alone, or rows in a program that clingo must test."""

Sampler = Callable[[Candidates, int], Knowledge]
Trial = tuple[Knowledge, Floats]
"""Sampled knowledge, and the true odds of its cells."""


def unguided(candidates: Candidates, seed: int) -> Knowledge:
    with patch.object(importance, "guides", lambda *_: iter(())):
        return importance.Sampler(candidates, seed).sample()


def guided(candidates: Candidates, seed: int) -> Knowledge:
    sampler = importance.Sampler(candidates, seed)
    sampler.guide = sampler.guide or next(guides(candidates, np.random.default_rng([seed, 1])))
    return sampler.sample()


def _odds(knowledge: Knowledge | None) -> Floats:
    """Of the cells, as dealt and at the end."""
    assert knowledge
    atoms = knowledge.program.world_atoms
    return np.array([tally.p for tally in knowledge.tally([atoms[name] for name in _cells(knowledge)])])


def _cells(knowledge: Knowledge) -> list[str]:
    return [name for name in knowledge.program.world_atoms if name.startswith(("holds", "detail(dealt"))]


def _unlikely_night(match: Match, seed: int) -> tuple[list[str], list[list[str]]]:
    """The header, and each seat's night in a game in which two saw the same card; those two come first."""
    for game in count(seed * 1000):
        played = match.play(game)
        nights = [[line for line in played.log(seat).splitlines() if _at_night(line)] for seat in range(10)]
        seen = [{line.split(": ")[1] for line in night if ": " in line} for night in nights]
        shared = Counter(card for cards in seen for card in cards if f"2 {card}" not in TEN and card != "Werewolf")
        if twice := {card for card, times in shared.items() if times > 1 and card != "Villager"}:
            break
    header = played.log(None).split("\n\n")[0].splitlines()
    return header, [nights[seat] for seat in sorted(range(10), key=lambda seat: not seen[seat] & twice)]


def _at_night(line: str) -> bool:
    return any(f" {verb} " in line for verb in ("is dealt", "wakes", "looks", "robs", "swaps", "takes", "copies"))


def werewolf(seed: int) -> Trial:
    """Ten players. The claims are from another game, so few are true. Nights are told until the rest can be listed."""
    match = match_of("werewolf", [Talker] * 10, seed=2, setup=f"roles: {(TEN, PLAIN_TEN)[seed % 2]}\n")
    lines, nights = _unlikely_night(match, seed)
    claims = [line for line in match.play(seed).log(None).splitlines() if " claims " in line]
    for told, night in enumerate(nights, 1):
        lines += night
        if told >= 3:
            program = read_log("\n".join(lines + claims)).program
            candidates = Problem(program).candidates
            with suppress(OutOfBudgetError):
                listed = Listed(program, candidates.all_worlds(_MOST_NIGHTS))
                return unguided(candidates, seed), _odds(listed)
    raise OutOfBudgetError


def clue(sampler: Sampler, seed: int) -> Trial:
    chance = random.Random(seed)
    if seed % 2:
        game = random_game(seed, "clue", chance.randint(3, 6), chance.randint(0, 35), spectator=True)
    else:
        game = random_game(seed, "generalized-clue", 4, 25, extra_header="hands: 5\nhidden: 3", spectator=True)
    program = read_log(game.text()).program
    return sampler(Problem(program).candidates, seed), _odds(reason(program, exact=True))


def regions_program(sizes: Sequence[int], factor: int = 1, form: str = "loop") -> tuple[Program, dict[str, float]]:
    """With the odds of its cells. In each region only one column of them is free, and the first has a weight."""
    facts = " ".join(f"size({region},{size})." for region, size in enumerate(sizes))
    text = f"""{facts} {{ holds(0,R) : size(R,_) }} = 1. {{ holds(1..Size,R) }} :- size(R,Size). {FENCES[form]}
        weight(first,{factor},1) :- holds(0,0)."""
    masses = [2**size * (1 if region else factor) for region, size in enumerate(sizes)]
    cells = [(row, region) for region, size in enumerate(sizes) for row in range(size + 1)]
    odds = {f"holds({row},{region})": masses[region] / sum(masses) / (2 if row else 1) for row, region in cells}
    return program_of(text), odds


def regions(sampler: Sampler, seed: int) -> Trial:
    """Lopsided: one region may have 64 times the worlds of another, and a weight besides."""
    chance = random.Random(seed)
    least = chance.randint(*((22, 30) if seed % 2 else (3, 8)))
    sizes = [least + chance.randint(0, 6) for _ in range(chance.randint(2, 4))]
    form = chance.choice(list(FENCES)) if sampler is unguided else "clauses"
    program, odds = regions_program(sizes, chance.choice([1, 1, 5]), form)
    sampled = sampler(Problem(program).candidates, seed)
    return sampled, np.array([odds[name] for name in _cells(sampled)])


KINDS: dict[str, tuple[Callable[[int], Trial], int]] = {
    "unlikely ten-player Werewolf nights, by the mixture": (werewolf, 16),
    "Clue and Generalized Clue, by the mixture": (partial(clue, unguided), 20),
    "the same, by a guide": (partial(clue, guided), 20),
    "two to four lopsided regions, by the mixture": (partial(regions, unguided), 20),
    "the same regions, by a guide": (partial(regions, guided), 20),
}


def measure(name: str, first_seed: int = FIRST_SEED) -> Iterator[Figure]:
    trial, positions = KINDS[name]
    misses = []
    for seed in islice(count(first_seed), positions):
        with suppress(OutOfBudgetError):
            sampled, odds = trial(seed)
            if sampled.error_trusted:
                misses.append(np.abs(_odds(sampled) - odds)[(odds > 0) & (odds < 1)] / sampled.error)
    cells = np.concatenate(misses)
    outside = f"{(cells > 1).sum()} of {len(cells):,} cells outside, on {len(misses)} of {positions} sheets"
    yield Figure(f"{name}: {outside}; the worst, against its stated error", cells.max(), 1, "1x", "errors")


def run() -> Iterator[Figure]:
    for name in KINDS:
        yield from measure(name)
