"""The kit's simulated games: many trials as one frame, and any one game to look into."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice, pairwise
from os import fspath
from pathlib import PurePath
from typing import Any, NamedTuple

import pandas as pd

from pyreason.api import Position, log_from_file
from pyreason.arena.entrants import Seat, entrant
from pyreason.arena.frames import frame_of
from pyreason.arena.match import Journal, Match, run
from pyreason.arena.workers import cores, on_cluster, on_cores
from pyreason.errors import LogError
from pyreason.games.matches import match_of
from pyreason.games.reading import read_log
from pyreason.games.registry import GAMES, find_game, game_class
from pyreason.games.rule_files import RuleOptions, StrPath
from pyreason.limits import time_limit
from pyreason.play.host import Host, Row, Strategy
from pyreason.progress import progress, showing_progress

_SECONDS_A_GAME = 600.0
_TOO_FEW_FOR_WORKERS = 20
_SHARES = 16
"""Trials are cut into about so many jobs, so that a slow one does not leave workers idle."""


class Played:
    """One finished game. Seats count from 1, as in the rows."""

    def __init__(self, match: Match, options: RuleOptions, number: int) -> None:
        self._match, self._options, self._state = match, options, match.play(number)
        self.rows = match.rows_of(number, self._state)

    def story(self) -> str:
        """The game with nothing hidden."""
        return self._state.story()

    def log(self, seat: int | None = None) -> str:
        """The log that this seat, or else a spectator, would have kept."""
        return self._state.log(seat and seat - 1)

    def position(self, seat: int | None = None) -> Position:
        """That log, under the rules of the game."""
        with time_limit(_SECONDS_A_GAME):
            log = read_log(self.log(seat), "the simulated game", self._match.venue.folder, self._options)
        return Position(log, _SECONDS_A_GAME)

    def view(self, seat: int) -> Any:
        """What this seat's strategy was last given."""
        return self._state.view(seat - 1)


Measure = Callable[[Played], Iterable[Row]]


class _Job(NamedTuple):
    trial: int
    games: range


@dataclass(frozen=True)
class Trial:
    """So many games between these seats. `labels` become columns of its rows.

    Trials of one `stream` meet the same deals. `table` takes the place of the one that plays it.
    """

    seats: Sequence[Seat]
    games: int
    labels: Mapping[str, Any] | None = None
    rotate: bool = False
    stream: int = 0
    table: "Table | None" = None


@dataclass(frozen=True)
class Table:
    """A game as it is set up. `header` has lines such as {"deck": "2016"}, and those that are empty are left out."""

    game: str
    seed: int = 0
    header: Mapping[str, Any] | None = None
    setup: StrPath | None = None
    rules: Iterable[StrPath] | StrPath | None = None
    asp: StrPath | None = None
    program: str | None = None
    scheduler: str | None = None

    @property
    def title(self) -> str:
        """The game's name in a sentence: "Ultimate Detective", or the name of its rule file."""
        name = find_game(self.game)
        return name.replace("-", " ").title() if name in GAMES else PurePath(name).name

    def replay(self, seats: Sequence[Seat], number: int = 1, *, rotate: bool = False, stream: int = 0) -> Played:
        """Any one game of a trial, without playing those before it."""
        return Played(self._match(Trial(seats, number, rotate=rotate, stream=stream)), self._options, number)

    def usual_seats(self) -> list[str]:
        """Quick strategies of this game, one for each player of the set-up."""
        seats = Host.of(game_class(find_game(self.game))).usual_seats
        header = log_from_file(fspath(self.setup), self._options).game.header if self.setup else None
        players = header.players()[0].names if header and header.get("players") else seats
        return list(islice(cycle(seats), len(players)))

    def strategy(self, seat: Seat) -> Callable[[], Strategy]:
        """What makes the strategy that a seat names, for one of your own to build on."""
        return entrant(seat, Host.of(game_class(find_game(self.game)))).make

    def play(self, trials: Iterable[Trial], measure: Measure | None = None) -> pd.DataFrame:
        """The rows of all the trials, or those that `measure` makes of each game. They are played on every core.

        Deals of different streams have different numbers. After an interrupt, finished games are not played again.
        """
        planned = list(trials)
        if not planned or min(trial.games for trial in planned) < 1:
            raise LogError("there is nothing to play: name at least one strategy, and more games")
        tables = [trial.table or self for trial in planned]
        matches = [table._match(trial) for table, trial in zip(tables, planned, strict=True)]
        jobs, stride = list(_jobs(planned)), max(trial.games for trial in planned)
        work = [partial(_rows, matches[at], tables[at]._options, games, measure) for at, games in jobs]
        frames = []
        with progress("Playing games", sum(trial.games for trial in planned)) as advance:
            done = 0
            for (at, games), rows in zip(jobs, self._results(work, planned), strict=True):
                if len(rows):
                    trial = planned[at]
                    frames.append(rows.assign(deal=rows["deal"] + trial.stream * stride).assign(**trial.labels or {}))
                advance(done := done + len(games))
        for match, trial in zip(matches, planned, strict=True):
            Journal(match.digest()).discard(trial.games)
        return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()

    def _results(self, work: Sequence[Callable[[], pd.DataFrame]], trials: Sequence[Trial]) -> Iterator[pd.DataFrame]:
        if self.scheduler:
            return on_cluster(iter(work), self.scheduler, lambda threads: None)
        return on_cores(work, cores() if sum(trial.games for trial in trials) > _TOO_FEW_FOR_WORKERS else 1)

    @property
    def _options(self) -> RuleOptions:
        return RuleOptions.of(self.rules, self.asp, self.program)

    def _match(self, trial: Trial) -> Match:
        given = {key: value for key, value in (self.header or {}).items() if value not in (None, "", [], ())}
        header = {key: ", ".join(map(str, v)) if isinstance(v, list | tuple) else str(v) for key, v in given.items()}
        return match_of(
            self.game,
            trial.seats,
            self.seed + (trial.stream << 64),
            setup=self.setup or None,
            header=header,
            options=self._options,
            rotate=trial.rotate,
            seconds=_SECONDS_A_GAME,
        )


def _jobs(trials: Sequence[Trial]) -> Iterator[_Job]:
    for at, trial in enumerate(trials):
        shares = min(trial.games, -(-_SHARES // len(trials)))
        cuts = (1 + trial.games * share // shares for share in range(shares + 1))
        yield from (_Job(at, range(*ends)) for ends in pairwise(cuts))


def _rows(match: Match, options: RuleOptions, games: range, measure: Measure | None) -> pd.DataFrame:
    with showing_progress(None):
        if measure is None:
            return frame_of(run(match, games[-1], workers=1, keep=True, first=games[0]))
        numbered = ((game, match.seating(game)[0]) for game in games)
        return pd.DataFrame(
            {"game": game, "deal": deal, **row}
            for game, deal in numbered
            for row in measure(Played(match, options, game))
        )
