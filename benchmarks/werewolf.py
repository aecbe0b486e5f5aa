"""Werewolf sheets as whole processes, after a claim from every player, against the time and memory allowed."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.measure import Figure, process
from pyreason.games.matches import match_of
from pyreason.games.reading import read_log
from pyreason.games.werewolf.strategies import ModelLiar
from pyreason.games.werewolf.view import View

# No role twice makes the most nights. The table of ten has every role that moves a card.
FIVE = "Werewolf, Minion, Seer, Robber, Troublemaker, Insomniac, Tanner, Villager"
TEN = "2 Werewolves, Doppelganger, Minion, 2 Masons, Seer, Robber, Troublemaker, Drunk, Insomniac, Tanner, Hunter"
# In each, two players saw the same card.
UNLIKELY = (
    "Ann looks at Bob: Tanner\nCat looks at Cat: Tanner",
    "Ann is dealt Robber\nAnn robs Bob: Tanner\nCat is dealt Insomniac\nCat looks at Cat: Tanner",
)


class Talker(ModelLiar):
    """Needs no odds, so a game costs nothing."""

    def vote(self, view: View) -> str:
        return view.others[0]


def day(roles: str, players: int, game: int, seat: int | None) -> str:
    """A log up to the vote."""
    played = match_of("werewolf", [Talker] * players, seed=1, setup=f"roles: {roles}\n").play(game)
    return "\n".join(line for line in played.log(seat).splitlines() if " votes " not in line)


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
        claims = [line for line in tens[-1].splitlines() if " claims " in line]
        header = [line for line in tens[-1].splitlines() if line not in claims]
        tens += ["\n".join([*header, night, *claims]) for night in UNLIKELY]
        seconds, peak = np.max([sheet(text) for text in tens], axis=0)
        yield Figure("ten players, sampled, the slowest of five; allowed", seconds, 3, "1x")
        yield Figure("memory of the same; allowed", peak, 1024, "1x", "MB")
