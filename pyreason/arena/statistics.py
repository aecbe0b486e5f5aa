"""95% intervals, and a summary that takes a few games at a time."""

from collections import Counter
from collections.abc import Sequence
from math import ceil, isnan, sqrt
from statistics import NormalDist, fmean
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
    p = successes / n
    spread = Z * Z / n
    centre = (p + spread / 2) / (1 + spread)
    margin = Z * sqrt(p * (1 - p) / n + spread / (4 * n)) / (1 + spread)
    return Estimate(p, min(p, max(0.0, centre - margin)), max(p, min(1.0, centre + margin)), n)


class Summary:
    """The means of each entrant's numbers. Its size does not depend on the number of games."""

    def __init__(self, strategies: Sequence[str]) -> None:
        self._entrants = [(strategy, Counter[str](), Counter[str]()) for strategy in strategies]
        """Each with the totals of its columns, and the number of values in each total."""
        self.games = 0
        self.with_a_winner = 0

    def add(self, rows: Sequence[Row]) -> None:
        """The rows of the next few games."""
        self.games = rows[-1]["game"]
        self.with_a_winner += len({row["game"] for row in rows if row["won"]})
        for row in rows:
            _, totals, counts = self._entrants[row["entrant"] - 1]
            for name, value in row.items():
                if isinstance(value, int | float) and name not in _LABELS and not isnan(value):
                    totals[name] += value
                    counts[name] += 1

    def to_dict(self) -> dict[str, Any]:
        seats: list[dict[str, Any]] = []
        for strategy, totals, counts in self._entrants:
            rate, low, high, _ = proportion(totals["won"], self.games)
            means = {name: total / counts[name] for name, total in totals.items() if name != "won"}
            seats.append({"strategy": strategy, "win_rate": rate, "ci": [low, high], "means": means})
        return {"games": self.games, "mean_rounds": fmean(each["means"]["rounds"] for each in seats), "seats": seats}
