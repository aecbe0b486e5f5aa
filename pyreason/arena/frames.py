"""The arena's rows as pandas frames, and estimates from them."""

from collections.abc import Iterable, Sequence

import pandas

from pyreason.arena.statistics import Estimate, proportion
from pyreason.play.host import Row

_NO_SPREAD = 1e-7


def frame_of(rows: Iterable[Row]) -> pandas.DataFrame:
    """Collects the rows by column, so that they are never all in memory as dictionaries."""
    columns: dict[str, list[object]] = {}
    for row in rows:
        for name, value in row.items():
            columns.setdefault(name, []).append(value)
    return pandas.DataFrame(columns)


def mean(values: "pandas.Series[float]") -> Estimate:
    """Student's interval. With fewer than two values its ends are NaN."""
    from scipy.special import stdtrit

    centre = float(values.mean())
    n = len(values)
    margin = float(stdtrit(n - 1, 0.975) * values.std() / max(n, 1) ** 0.5)
    return Estimate(centre, centre - margin, centre + margin, n)


def estimate(rows: pandas.DataFrame, value: str = "won") -> Estimate:
    """Rows of one deal are not independent, so each deal counts once, by its mean."""
    by_deal = _by_deal(rows, value)
    if not _is_yes_or_no(rows[value]) or by_deal.empty:
        return mean(by_deal)
    if len(by_deal) == rows[value].count() or by_deal.nunique() == 1:
        return proportion(by_deal.sum(), len(by_deal))
    found = mean(by_deal)
    return found._replace(low=max(0.0, found.low), high=min(1.0, found.high))


def estimates(rows: pandas.DataFrame, by: str | Sequence[str] = "strategy", value: str = "won") -> pandas.DataFrame:
    """A row a group, in the order of first appearance: the `by` columns, then mean, low, high and n (deals)."""
    keys = [by] if isinstance(by, str) else list(by)
    found = [(*key, *estimate(group, value)) for key, group in rows.groupby(keys, sort=False)]
    return pandas.DataFrame(found, columns=[*keys, *Estimate._fields])


def ranking(
    rows: pandas.DataFrame, by: str = "strategy", value: str = "won", *, lowest_first: bool = False
) -> pandas.DataFrame:
    """`estimates`, best first. `behind` is whether a group trails the best beyond chance, paired by deal."""
    found = estimates(rows, by, value).sort_values("mean", ascending=lowest_first, kind="stable", ignore_index=True)
    best = rows[rows[by] == found[by][0]]
    leads = [difference(best, rows[rows[by] == name], value) for name in found[by]]
    return found.assign(behind=[lead.high < 0 if lowest_first else lead.low > 0 for lead in leads])


def difference(first: pandas.DataFrame, second: pandas.DataFrame, value: str = "won") -> Estimate:
    """First minus second, paired over the deals that both met."""
    found = mean((_by_deal(first, value) - _by_deal(second, value)).dropna())
    if not (found.n and _is_yes_or_no(first[value])):
        return found
    if found.margin > _NO_SPREAD:
        return found._replace(low=max(-1.0, found.low), high=min(1.0, found.high))
    # Deals that all agree show no spread, yet a share of others may differ by as much as wins can.
    unseen = proportion(0, found.n).high
    return found._replace(low=found.mean - unseen * (1 + found.mean), high=found.mean + unseen * (1 - found.mean))


def _is_yes_or_no(column: "pandas.Series[bool]") -> bool:
    """By its values, since a column with gaps has no boolean dtype."""
    return pandas.api.types.infer_dtype(column) == "boolean"


def _by_deal(rows: pandas.DataFrame, value: str) -> "pandas.Series[float]":
    return rows[value].astype(float).groupby(rows["deal"].to_numpy()).mean().dropna()
