"""What the `generalized-clue` notebook's rows show, in words that stay true whatever they turn out to be."""

from math import isnan

import pandas as pd

from pyreason.arena.statistics import Estimate
from pyreason.logs.words import listing
from pyreason.reports.studies.generalized_clue import GRID, LARGEST, gap, places_gained, standings
from pyreason.views.terminal import plural


def _effect(gained: Estimate) -> str:
    interval = "" if isnan(gained.margin) else f" ± {gained.margin:.2f}"
    if gained.low == gained.high == 0:
        return f"makes no difference on any of the {gained.n:,} deals"
    if gained.excludes(0):
        return f"{'gains' if gained.mean > 0 else 'loses'} {abs(gained.mean):.2f}{interval} places"
    return f"makes no difference that shows ({gained.mean:+.2f}{interval} places)"


def _names(strategies: list[str]) -> str:
    return listing((f"`{name}`" for name in strategies), "or")


def ways_of_asking(tournament: pd.DataFrame) -> str:
    ranked = standings(tournament).set_index("strategy")["mean"]
    best, *others = ranked.index
    behind = [other for other in others if gap(tournament, "strategy", best, other, "standing").low > 0]
    level = [other for other in others if other not in behind]
    words = f"`{best}` finishes ahead of {ranked[best]:.0%} of its opponents"
    if behind:
        words += ", which beats " + listing(f"`{name}` ({ranked[name]:.0%})" for name in behind)
    return words + (f"; these games cannot tell it from {_names(level)}." if level else ".")


def sample(tournament: pd.DataFrame) -> str:
    settings = len(tournament.groupby(["players", "hand", "hidden"]))
    games = len(tournament.groupby(["deal", "game"]))
    covered = f"all {settings}" if settings == len(GRID) else f"the smallest {settings} of the {len(GRID)}"
    return f"{plural(games, 'game')}, on {plural(tournament['deal'].nunique(), 'deal')} in {covered} settings"


def padding(duels: pd.DataFrame) -> str:
    plain, read = (_effect(places_gained(duels, kind, "half", "no padding")) for kind in ("forcing", "reader"))
    return f"Against opponents who read the lists, padding them by half {read}. Against those who do not, it {plain}."


def padding_verdict(duels: pd.DataFrame) -> str:
    pays = {kind: places_gained(duels, kind, "half", "no padding").low > 0 for kind in ("forcing", "reader")}
    return {
        (True, True): "Padding is worth it.",
        (False, True): "Padding is worth it only against opponents who read the lists.",
        (True, False): "Padding pays here only against opponents who do not read the lists.",
        (False, False): "These games do not show that padding is worth it.",
    }[pays["forcing"], pays["reader"]]


def full_padding(duels: pd.DataFrame) -> str:
    return f"Against readers, going from half to all {_effect(places_gained(duels, 'reader', 'all', 'half'))}."


def reasoners(duels: pd.DataFrame, opponents: str) -> str:
    steps = (("disjunctions", "facts"), ("complete", "disjunctions"), ("reader", "disjunctions"))
    kept, complete, reader = (_effect(places_gained(duels, opponents, *step)) for step in steps)
    return (
        f"Against `{opponents}`, keeping disjunctions {kept}; beyond that, complete reasoning {complete}, "
        f"and reading the lists {reader}."
    )


def best_reasoner(duels: pd.DataFrame, opponents: str) -> str:
    ranks = duels[duels["opponents"] == opponents].groupby("variant", sort=False)["rank"].mean()
    best = str(ranks.idxmin())
    clear = all(places_gained(duels, opponents, best, str(other)).low > 0 for other in ranks.index if other != best)
    return f"Against `{opponents}`, " + (f"`{best}` does best." if clear else "no one reasoner is clearly best.")


def wrong_guesses(duels: pd.DataFrame) -> str:
    right = duels[duels["variant"] == "reader"]["right"]
    return f"The reader gambles: {(~right).sum():,} of its {len(right):,} guesses were wrong, and ranked last."


def cut_short(*experiments: pd.DataFrame) -> str:
    sentences = []
    for rows in experiments:
        solving = rows[rows["strategy"].str.contains("complete") | (rows["cut_short"] > 0)]
        if len(solving):
            where = {"largest": f"With {LARGEST}", "reasoners": "In the comparison of reasoners"}
            place, stopped = where.get(rows["experiment"].iloc[0], "In the tournament"), solving["cut_short"].sum()
            count = f"{stopped:,}" if stopped else "none"
            sentences.append(
                f"{place}, the complete reasoner was cut short on {count} of its {solving['turns'].sum():,} turns."
            )
    return " ".join(sentences)


def by_size(standings_by_size: pd.DataFrame, column: str) -> str:
    """Of the strategy that does worst overall."""
    worst = standings_by_size["strategy"].iloc[-1]
    rows = standings_by_size[standings_by_size["strategy"] == worst]
    below = [str(size) for size in rows[rows["high"] < 0.5][column]]
    if not below:
        return f"Not even `{worst}` is clearly below par at any one size of table."
    return f"`{worst}` is below par " + (
        "at every size of table." if len(below) == len(rows) else f"with {listing(below)} {column}."
    )
