"""95% intervals, and a summary that takes rows one at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import ceil, nan, sqrt
from statistics import NormalDist
from typing import Any, NamedTuple

from pyreason.play.host import Row

Z = NormalDist().inv_cdf(0.975)
_LABELS = ("game", "deal", "seat", "entrant")


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float
    n: int

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2

    def excludes(self, value: float) -> bool:
        return value < self.low or value > self.high

    @property
    def needed(self) -> int | None:
        """For a difference that may be zero: the sample size that would show one of this size four times in five."""
        if self.excludes(0) or not self.mean or self.n < 2:
            return None
        return ceil(self.n * ((Z + NormalDist().inv_cdf(0.8)) * self.margin / Z / self.mean) ** 2)


def proportion(successes: float, n: int) -> Estimate:
    """Wilson's interval, as SciPy gives it. Importing `scipy.stats` would take longer than most runs of the arena."""
    p, spread = successes / n, Z * Z / n
    centre = (p + spread / 2) / (1 + spread)
    margin = Z * sqrt(p * (1 - p) / n + spread / (4 * n)) / (1 + spread)
    return Estimate(p, min(p, max(0.0, centre - margin)), max(p, min(1.0, centre + margin)), n)


@dataclass
class Moments:
    n: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, value: float) -> None:
        self.n += 1
        self.total += value
        self.squares += value * value

    def estimate(self) -> Estimate:
        """Student's interval. With fewer than two values its ends are NaN."""
        centre = self.total / self.n if self.n else nan
        if self.n < 2:
            return Estimate(centre, nan, nan, self.n)
        variance = max(0.0, self.squares - self.total * centre) / (self.n - 1)
        from scipy.special import stdtrit

        margin = float(stdtrit(self.n - 1, 0.975)) * sqrt(variance / self.n)
        return Estimate(centre, centre - margin, centre + margin, self.n)


def mean(values: Iterable[float]) -> Estimate:
    moments = Moments()
    for value in values:
        moments.add(float(value))
    return moments.estimate()


@dataclass
class EntrantResults:
    strategy: str
    measures: dict[str, Moments] = field(default_factory=dict)

    @property
    def wins(self) -> Estimate:
        return proportion(self.measures["won"].total, self.measures["won"].n)

    def means(self) -> dict[str, float]:
        """The mean of each number in its rows, other than `won`."""
        return {name: each.total / each.n for name, each in self.measures.items() if name != "won"}


class Summary:
    """A standing for each entrant. Its size does not depend on the number of rows."""

    def __init__(self, strategies: Sequence[str]) -> None:
        self.standings = [EntrantResults(strategy) for strategy in strategies]
        self.games = 0
        self._rounds = Moments()
        self._won, self._last_won = 0, 0

    def add(self, row: Row) -> None:
        self.games = row["game"]
        self._rounds.add(row["rounds"])
        if row["won"] and self._last_won != self.games:
            self._won, self._last_won = self._won + 1, self.games
        measures = self.standings[row["entrant"] - 1].measures
        for name, value in row.items():
            if isinstance(value, int | float) and value == value and name not in _LABELS:
                (measures.get(name) or measures.setdefault(name, Moments())).add(value)

    @property
    def without_a_winner(self) -> int:
        return self.games - self._won

    @property
    def mean_rounds(self) -> float:
        return self._rounds.total / self._rounds.n

    def to_dict(self) -> dict[str, Any]:
        seats = [
            {
                "strategy": each.strategy,
                "win_rate": each.wins.mean,
                "ci": [each.wins.low, each.wins.high],
                "means": each.means(),
            }
            for each in self.standings
        ]
        return {"games": self.games, "mean_rounds": self.mean_rounds, "seats": seats}
