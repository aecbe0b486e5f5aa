"""A user's rule file: its games in the arena, and a long log where the hidden state changes."""

from collections.abc import Iterator

import pyreason
from benchmarks.measure import Figure, timed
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
    header = "game: pursuit.lp\nplayers: Ann, Bob\nme: Bob\n"
    short, long = (timed(_sheet, header, rides) for rides in (50, 500))
    yield Figure("A sheet of pursuit.lp after 1,000 entries, against 100", long, short, "10x")


def _sheet(header: str, rides: int) -> None:
    """The guard goes to and fro, and the thief keeps to the far side of town."""
    seen = (f"bus to {6 + ride % 2}" if ride % 3 == 0 else "bus" for ride in range(1, rides + 1))
    entries = (f"thief takes {each}\nguard goes to {2 - at % 2}: empty\n" for at, each in enumerate(seen))
    header = header.replace("pursuit.lp", str(_EXAMPLES / "pursuit.lp"))
    assert pyreason.loads(f"{header}const rides: {rides + 1}\n{''.join(entries)}").sheet().consistent


def _a_game(match: Match) -> float:
    """Once as many have been played before."""
    match.rows(range(1, _GAMES + 1))
    return timed(match.rows, range(_GAMES + 1, 2 * _GAMES + 1)) / _GAMES


def _replay(name: str, entries: list[str]) -> None:
    position = pyreason.load((_EXAMPLES / name).with_suffix(".log")).upto(0)
    for entry in entries:
        position = position.add(entry)
        position.sheet().to_dict()
