"""A user's rule file: its games in the arena, and a long log where the hidden state changes."""

from collections.abc import Iterator

import pyreason
from benchmarks.measure import Figure, timed
from benchmarks.scaling import pursuit_log
from pyreason.arena.match import Match
from pyreason.files import shipped
from pyreason.games.matches import match_of

_EXAMPLES = shipped("asp") / "examples"
_GAMES, _REPLAYED = 100, 5


def run() -> Iterator[Figure]:
    seats = "random,random,random"
    own, built_in = (_a_game(match_of(game, seats, 1)) for game in (str(_EXAMPLES / "kripke_clue.lp"), "kripke-clue"))
    yield Figure("A game of Kripke Clue as a user's file, against the built-in game", own, built_in)
    for name in ("mastermind.lp", "hot_and_cold.lp"):
        match = match_of(str(_EXAMPLES / name), "random", 1)
        logs = [match.play(game).log(0).splitlines()[2:] for game in range(1, _REPLAYED + 1)]
        baseline = sum(timed(_replay, name, entries) for entries in logs) / _REPLAYED
        yield Figure(f"A game of {name}, against a sheet after each of its entries", _a_game(match), baseline)
    logs = (pursuit_log(entries).replace("pursuit.lp", str(_EXAMPLES / "pursuit.lp")) for entries in (100, 1000))
    short, long = (timed(pyreason.loads(text).sheet) for text in logs)
    yield Figure("A sheet of pursuit.lp after 1,000 entries, against 100", long, short, "10x")


def _a_game(match: Match) -> float:
    """Once as many have been played before."""
    match.rows(range(1, _GAMES + 1))
    return timed(match.rows, range(_GAMES + 1, 2 * _GAMES + 1)) / _GAMES


def _replay(name: str, entries: list[str]) -> None:
    position = pyreason.load((_EXAMPLES / name).with_suffix(".log")).upto(0)
    for entry in entries:
        position = position.add(entry)
        position.sheet().to_dict()
