"""Simulated Kripke Clue, beside a referee that calls clingo after every move; and a run ten times as long."""

import time
from collections.abc import Iterator

from benchmarks.measure import Figure, plain_clingo_sheet, plain_program, process
from pyreason.games.matches import match_of
from pyreason.play.host import Played

_SEATS = "unknown,random,random"
_GAMES, _BASELINE_GAMES = 2000, 5


def _clingo_every_move(game: Played) -> float:
    """The seconds to work out each player's sheet after each suggestion. The moves themselves are not charged."""
    logs = [game.view(seat).log() for seat in range(3)]
    programs = [plain_program(log.keeping(log.entries[:moves])) for log in logs for moves in range(1, len(log.entries))]
    start = time.process_time()
    for program in programs:
        plain_clingo_sheet(program)
    return time.process_time() - start


def _command(games: int) -> tuple[float, float]:
    return process("-m", "pyreason", "arena", "kripke-clue", f"--seats={_SEATS}", f"--games={games}", "--workers=1")


def run() -> Iterator[Figure]:
    match = match_of("kripke-clue", _SEATS, seed=1)
    baseline = sum(_clingo_every_move(match.play(game)) for game in range(1, _BASELINE_GAMES + 1))
    start = time.process_time()
    match.rows(range(1, _GAMES + 1))
    rate = _GAMES / (time.process_time() - start)
    name = "Kripke Clue games on one core, against clingo after every move"
    yield Figure(name, rate, _BASELINE_GAMES / baseline, "2,000 games/s", "games/s")

    (seconds, memory), (more_seconds, more_memory) = _command(_GAMES), _command(10 * _GAMES)
    yield Figure(f"`arena`, {10 * _GAMES:,} games against {_GAMES:,}: time", more_seconds, seconds, "10x")
    yield Figure(f"`arena`, {10 * _GAMES:,} games against {_GAMES:,}: memory", more_memory, memory, "1x", "MB")
