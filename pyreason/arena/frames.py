"""The arena's rows as pandas frames, and estimates from them."""

from collections.abc import Sequence

import pandas

from pyreason.arena.match import Match
from pyreason.arena.runner import run
from pyreason.arena.statistics import Estimate, mean, paired_difference, proportion


def frame_of(match: Match, games: int, workers: int | None = None, scheduler: str | None = None) -> pandas.DataFrame:
    columns: dict[str, list[object]] = {}
    for row in run(match, games, workers, scheduler):
        for name, value in row.items():
            columns.setdefault(name, []).append(value)
    return pandas.DataFrame(columns)


def estimate(rows: pandas.DataFrame, value: str = "won") -> Estimate:
    """Rows of one deal are not independent, so each deal counts once, by its mean."""
    column = rows[value].dropna()
    by_deal = column.astype(float).groupby(rows["deal"]).mean()
    if not pandas.api.types.is_bool_dtype(column) or column.empty:
        return mean(by_deal)
    if len(by_deal) == len(column) or by_deal.nunique() == 1:
        return proportion(by_deal.sum(), len(by_deal))
    found = mean(by_deal)
    return found._replace(low=max(0.0, found.low), high=min(1.0, found.high))


def estimates(rows: pandas.DataFrame, by: str | Sequence[str] = "strategy", value: str = "won") -> pandas.DataFrame:
    """A row a group, in the order of first appearance: the `by` columns, then mean, low, high and n (deals)."""
    keys = [by] if isinstance(by, str) else list(by)
    found = [(*key, *estimate(group, value)) for key, group in rows.groupby(keys, sort=False)]
    return pandas.DataFrame(found, columns=[*keys, *Estimate._fields])


def difference(first: pandas.DataFrame, second: pandas.DataFrame, value: str = "won") -> Estimate:
    """First minus second, paired over the deals that both met."""
    a, b = (rows[value].astype(float).groupby(rows["deal"]).mean().dropna() for rows in (first, second))
    a, b = a.align(b, join="inner")
    return paired_difference(a, b)
