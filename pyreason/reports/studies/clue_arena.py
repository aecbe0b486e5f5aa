"""What the notebooks `kripke-strategies` and `head-to-head` share: how they play, and how they word a difference."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from pyreason.arena.frames import frames_of
from pyreason.arena.match import Match
from pyreason.arena.statistics import Estimate
from pyreason.errors import LogError
from pyreason.games.rule_files import RuleOptions
from pyreason.logs.words import listing
from pyreason.reports.kit import plain

SMALL_DECK, FULL_DECK = "kripke-clue", "clue"
SEATS = 3


class Trial(NamedTuple):
    """One strategy against two players of another."""

    game: str
    strategy: str
    opponents: str
    games: int
    rotate: bool = False
    stream: int = 0
    """Trials of one stream meet the same deals."""


@dataclass(frozen=True)
class Arena:
    seed: int
    options: RuleOptions
    scheduler: str | None = None

    def match(self, trial: Trial) -> Match:
        seats = [trial.strategy, *[trial.opponents] * (SEATS - 1)]
        seed = self.seed + (trial.stream << 64)
        return Match.of(trial.game, seats, seed, options=self.options, rotate=trial.rotate)

    def play(self, trials: Sequence[Trial]) -> pd.DataFrame:
        """The rows of the strategy on trial. Deals of different streams have different numbers."""
        frames = frames_of([(self.match(trial), trial.games) for trial in trials], self.scheduler)
        stride = max(trial.games for trial in trials)
        kept = [
            where(frame.assign(deal=frame["deal"] + trial.stream * stride), entrant=1).assign(
                game=trial.game, opponents=where(frame, entrant=2)["strategy"].iloc[0]
            )
            for trial, frame in zip(trials, frames, strict=True)
        ]
        return pd.concat(kept, ignore_index=True)[["game", "strategy", "opponents", "deal", "seat", "won", "rounds"]]


def distinct(strategies: Iterable[str]) -> list[str]:
    names = list(dict.fromkeys(strategies))
    if not names:
        raise LogError("name at least one strategy")
    return names


def in_whole_deals(games: int) -> int:
    """So that each deal is played from every seat, unless there are too few games even for one."""
    return games // SEATS * SEATS or 1


def where(rows: pd.DataFrame, **values: Any) -> pd.DataFrame:
    for column, value in values.items():
        rows = rows[rows[column] == value]
    return rows


def named(*strategies: str) -> str:
    return listing(f"*{plain(strategy)}*" for strategy in strategies)


def points(gain: Estimate) -> str:
    """ "+3.1 points (95% interval +1.2 to +5.0)"."""
    ends = (100 * gain.low, 100 * gain.high)
    digits = 2 if any(0 < abs(end) < 0.05 for end in ends) else 1  # or the side of zero that it is on would not show
    low, high = (f"{end:+.{digits}f}" for end in ends)
    return f"{100 * gain.mean:+z.{digits}f} points (95% interval {low} to {high})"


def verdict(gain: Estimate) -> str:
    return "pays" if gain.low > 0 else "costs games" if gain.high < 0 else "makes no difference that this run can see"
