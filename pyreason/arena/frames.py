"""The arena's rows as pandas frames, and estimates from them."""

from collections.abc import Sequence
from functools import partial

import pandas

from pyreason.arena.journal import Journal
from pyreason.arena.match import Match
from pyreason.arena.runner import run
from pyreason.arena.statistics import Estimate, mean, paired_difference, proportion
from pyreason.arena.workers import cores, on_cores
from pyreason.progress import progress

_TOO_FEW_FOR_WORKERS = 200
_NO_SPREAD = 1e-7


def frame_of(
    match: Match, games: int, workers: int | None = None, scheduler: str | None = None, *, keep: bool = False
) -> pandas.DataFrame:
    columns: dict[str, list[object]] = {}
    for row in run(match, games, workers, scheduler, keep=keep):
        for name, value in row.items():
            columns.setdefault(name, []).append(value)
    return pandas.DataFrame(columns)


def frames_of(jobs: Sequence[tuple[Match, int]], scheduler: str | None = None) -> list[pandas.DataFrame]:
    """Of many (match, games). After an interrupt, those that were finished are not played again."""
    frames = _kept_frames(jobs, scheduler)
    for match, games in jobs:
        Journal(match.digest()).discard(games)
    return frames


def _kept_frames(jobs: Sequence[tuple[Match, int]], scheduler: str | None) -> list[pandas.DataFrame]:
    """Each match is too short to share out, so whole matches go to the workers."""
    if scheduler or sum(games for _, games in jobs) <= _TOO_FEW_FOR_WORKERS:
        return [frame_of(match, games, scheduler=scheduler, keep=True) for match, games in jobs]
    frames = []
    with progress("Playing matches", len(jobs)) as advance:
        for frame in on_cores((partial(frame_of, *job, 1, keep=True) for job in jobs), cores()):
            frames.append(frame)
            advance(len(frames))
    return frames


def estimate(rows: pandas.DataFrame, value: str = "won") -> Estimate:
    """Rows of one deal are not independent, so each deal counts once, by its mean."""
    column, by_deal = rows[value].dropna(), _by_deal(rows, value)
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
    found = paired_difference(*_by_deal(first, value).align(_by_deal(second, value), join="inner"))
    if not (found.n and pandas.api.types.is_bool_dtype(first[value])):
        return found
    if found.margin > _NO_SPREAD:
        return found._replace(low=max(-1.0, found.low), high=min(1.0, found.high))
    # Deals that all agree show no spread, yet a share of others may differ by as much as wins can.
    unseen = proportion(0, found.n).high
    return found._replace(low=found.mean - unseen * (1 + found.mean), high=found.mean + unseen * (1 - found.mean))


def _by_deal(rows: pandas.DataFrame, value: str) -> "pandas.Series[float]":
    return rows[value].astype(float).groupby(rows["deal"].to_numpy()).mean().dropna()
