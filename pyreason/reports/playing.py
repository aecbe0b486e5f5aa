"""The kit's simulated games: many trials as one frame, and any one game to look into."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from os import fspath
from pathlib import PurePath
from typing import Any

import pandas as pd

from pyreason.api import Position
from pyreason.arena.entrants import Seat, entrant
from pyreason.arena.match import Match
from pyreason.arena.workers import Series, cores, playing
from pyreason.errors import LogError
from pyreason.games.matches import game_set_up, match_of
from pyreason.games.reading import read_log
from pyreason.games.registry import GAMES, find_game, game_class
from pyreason.games.rule_files import RuleOptions, StrPath
from pyreason.limits import check_whole, time_limit
from pyreason.play.host import Host, Row, Strategy

_SECONDS_A_GAME = 600.0
_TOO_FEW_FOR_WORKERS = 20


class Played:
    """One finished game. Seats count from 1, as in the rows."""

    def __init__(self, match: Match, options: RuleOptions, number: int) -> None:
        self._match = match
        self._options = options
        self._state = match.play(number)
        self.rows = match.rows_of(number, self._state)

    def story(self) -> str:
        """The game with nothing hidden."""
        return self._state.story()

    def log(self, seat: int | None = None) -> str:
        """The log that this seat, or else a spectator, would have kept."""
        return self._state.log(None if seat is None else self._index(seat))

    def position(self, seat: int | None = None) -> Position:
        """That log, under the rules of the game."""
        with time_limit(_SECONDS_A_GAME):
            log = read_log(self.log(seat), "the simulated game", self._match.venue.folder, self._options)
        return Position(log, _SECONDS_A_GAME)

    def view(self, seat: int) -> Any:
        """What this seat's strategy was last given."""
        return self._state.view(self._index(seat))

    def _index(self, seat: int) -> int:
        check_whole("seat", seat, most=len(self.rows))
        return seat - 1


Measure = Callable[[Played], Iterable[Row]]


@dataclass(frozen=True)
class Trial:
    """A number of games between these seats. `labels` become columns of its rows.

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

    game: StrPath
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
        name = self._name
        return name.replace("-", " ").title() if name in GAMES else PurePath(name).name

    def replay(self, seats: Sequence[Seat], number: int = 1, *, rotate: bool = False, stream: int = 0) -> Played:
        """Any one game of a trial, without playing those before it."""
        check_whole("number", number)
        return Played(self._match(seats, rotate, stream), self._options, number)

    def usual_seats(self) -> list[str]:
        """Quick strategies of this game, one for each player of the set-up."""
        seats = self._host.usual_seats
        game, _ = game_set_up(self._name, len(seats), self.setup or None, self._header, self._options)
        return list(islice(cycle(seats), len(game.header.seated.names or seats)))

    def strategy(self, seat: Seat) -> Callable[[], Strategy]:
        """The factory of the strategy that a seat names, for a strategy of your own to build on."""
        return entrant(seat, self._host).make

    def play(self, trials: Iterable[Trial], measure: Measure | None = None) -> pd.DataFrame:
        """The rows of all the trials, or those that `measure` makes of each game. They are played on every core.

        Deals of different streams have different numbers. After an interrupt, finished games are not played again.
        """
        planned = list(trials)
        sizes = [trial.games for trial in planned]
        if min(sizes, default=0) < 1:
            raise LogError("there is nothing to play: name at least one strategy, and more games")
        series = [(trial.table or self)._series(trial, measure) for trial in planned]
        found: list[Row] = []
        with playing(series, cores() if sum(sizes) > _TOO_FEW_FOR_WORKERS else 1, self.scheduler) as batches:
            for at, rows in batches:
                shift = planned[at].stream * max(sizes)
                labels = planned[at].labels or {}
                found += ({**row, "deal": row["deal"] + shift, **labels} for row in rows)
        return pd.DataFrame(found)

    @property
    def _name(self) -> str:
        return find_game(fspath(self.game))

    @property
    def _host(self) -> type[Host]:
        return Host.of(game_class(self._name))

    @property
    def _options(self) -> RuleOptions:
        return RuleOptions.of(self.rules, self.asp, self.program)

    @property
    def _header(self) -> dict[str, str]:
        return {
            key: ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
            for key, value in (self.header or {}).items()
            if value not in (None, "", [], ())
        }

    def _series(self, trial: Trial, measure: Measure | None) -> Series:
        match = self._match(trial.seats, trial.rotate, trial.stream)
        if measure is None:
            return match.series(trial.games)
        return Series(trial.games, partial(_measured, match, self._options, measure))

    def _match(self, seats: Sequence[Seat], rotate: bool, stream: int) -> Match:
        return match_of(
            self._name,
            seats,
            self.seed + (stream << 64),
            setup=self.setup or None,
            header=self._header,
            options=self._options,
            rotate=rotate,
            seconds=_SECONDS_A_GAME,
        )


def _measured(match: Match, options: RuleOptions, measure: Measure, games: range) -> list[Row]:
    return [
        {"game": game, "deal": match.seating(game)[0], **row}
        for game in games
        for row in measure(Played(match, options, game))
    ]
