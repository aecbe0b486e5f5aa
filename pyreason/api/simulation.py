"""The public `simulate`."""

from collections.abc import Iterable
from numbers import Integral

import pandas

from pyreason.arena.entrants import Seat
from pyreason.arena.frames import frame_of
from pyreason.arena.runner import run
from pyreason.errors import LogError
from pyreason.games.matches import match_of
from pyreason.games.rule_files import RuleOptions, StrPath
from pyreason.limits import DEFAULT_SECONDS


def simulate(
    game: str,
    seats: Iterable[Seat] | str,
    games: int = 1000,
    seed: int = 0,
    *,
    setup: StrPath | None = None,
    rules: Iterable[StrPath] | StrPath | None = None,
    asp: StrPath | None = None,
    program: str | None = None,
    rotate: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    time_limit: float = DEFAULT_SECONDS,
) -> pandas.DataFrame:
    """Play games between strategies. A row a seat and game: game, deal, seat, entrant, strategy, won, rounds, ...

    A seat is a strategy's name, `NAME:KEY=VALUE`, `FILE.py:CLASS`, or a subclass of `Strategy`. `setup` is a log whose
    header gives the table. With `rotate`, each deal is played once for every seat. The rows depend on neither
    `workers` nor `scheduler`, the address of a Dask cluster. `time_limit` is the seconds that one game may take.
    """
    for name, value in (("games", games), ("workers", 1 if workers is None else workers)):
        if not isinstance(value, Integral) or value < 1:
            raise LogError(f"{name} must be a whole number above 0, not {value!r}")
    if not isinstance(seed, Integral):
        raise LogError(f"the seed must be a whole number, not {seed!r}")
    options = RuleOptions.of(rules, asp, program)
    match = match_of(game, seats, int(seed), setup=setup, options=options, rotate=rotate, seconds=time_limit)
    return frame_of(run(match, int(games), workers, scheduler))
