"""Werewolf sheets as whole processes, after a claim from every player, against the time and memory allowed."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.measure import Figure, process
from pyreason.arena.match import Match
from pyreason.engine.counting.candidates import RejectionFilter
from pyreason.engine.counting.sampling.staged import StagedSampler
from pyreason.engine.counting.stages import Stages
from pyreason.engine.linear import linearise
from pyreason.engine.program import Program
from pyreason.games.log import Log
from pyreason.games.reading import read_log
from pyreason.games.werewolf.arena.strategies import ModelLiar
from pyreason.games.werewolf.arena.view import View

# No role twice makes the most nights. The table of ten has every role that moves a card.
FIVE = "Werewolf, Minion, Seer, Robber, Troublemaker, Insomniac, Tanner, Villager"
TEN = "2 Werewolves, Doppelganger, Minion, 2 Masons, Seer, Robber, Troublemaker, Drunk, Insomniac, Tanner, Hunter"


class Talker(ModelLiar):
    """Needs no odds, so a game costs nothing."""

    def vote(self, view: View) -> str:
        return view.others[0]


def day(roles: str, players: int, game: int, seat: int | None) -> str:
    """A log up to the vote."""
    played = Match.of("werewolf", [Talker] * players, seed=1, setup=f"roles: {roles}\n").play(game)
    return "\n".join(line for line in played.log(seat).splitlines() if " votes " not in line)


def stages_of(program: Program) -> Stages:
    system = linearise(program.circuit, (), program.world_atoms.values())
    assert system
    return Stages(program, [], RejectionFilter(program, [], system), system.fixed)


def _error(log: Log) -> float:
    """The worst of any cell, as dealt or at daybreak, beside a sample five times the size from another seed."""
    program = log.program
    assert log.knowledge
    larger = StagedSampler(program, [], stages_of(program), seed=1).sample(100_000).worlds
    names = [name for name in program.world_atoms if "does(" not in name]
    stated = [tally.p for tally in log.knowledge.tally([program.world_atoms[name] for name in names])]
    return float(np.abs(larger.odds(larger.bits[[larger.rows[name] for name in names]]) - stated).max())


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:

        def sheet(text: str) -> tuple[float, float]:
            (path := Path(folder) / "day.log").write_text(text, "utf-8")
            return process("-m", "pyreason", "sheet", str(path))

        five = day(FIVE, 5, 1, None)
        knowledge = read_log(five).knowledge
        assert knowledge
        assert knowledge.exact
        yield Figure(f"five players, a spectator, {knowledge.worlds:,} nights, exact; allowed", sheet(five)[0], 2, "1x")
        tens = [day(TEN, 10, game, seat) for game, seat in ((1, 0), (2, 0), (3, None))]
        seconds, peak = np.max([sheet(text) for text in tens], axis=0)
        yield Figure("ten players, sampled, the slowest of three; allowed", seconds, 5, "1x")
        yield Figure("memory of the same; allowed", peak, 1024, "1x", "MB")
        error = max(_error(read_log(text)) for text in tens[1:])
        yield Figure("their worst odds, in two; allowed", 100 * error, 2, "1x", "points")
