"""The frames, charts and sentences that the `werewolf` notebook makes of its experiments."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd

from pyreason.arena.frames import estimate, estimates
from pyreason.arena.statistics import proportion
from pyreason.games.werewolf.arena.evolution import Generation
from pyreason.games.werewolf.arena.referee import PlayedGame
from pyreason.logs.words import listing
from pyreason.reports.kit import plain
from pyreason.reports.studies.werewolf import ARTICLE, OUR_VILLAGE, OUR_WOLF, TABLES, Calibration
from pyreason.views.charts import curves, heat_map
from pyreason.views.charts.theme import GREY

_SIDES = {"village": ("village", OUR_VILLAGE, "village_won"), "Werewolf": ("wolves", OUR_WOLF, "wolves_won")}
_MOST_BLUFFS = 4


def replayed(article: PlayedGame, ours: PlayedGame) -> str:
    def ending(game: PlayedGame) -> str:
        dead = f"{listing(game.dead)} {'dies' if len(game.dead) == 1 else 'die'}" if game.dead else "nobody dies"
        return f"{dead}, and the village {'wins' if game.team_won('village') else 'loses'}"

    odds = ours.views[0].odds().werewolves
    return (
        f"Among the article's villagers {ending(article)}. Weighing the same claims, Ann's sheet makes Bob a Werewolf "
        f"{odds['Bob']:.0%} of the time and Cat {odds['Cat']:.0%}. With our village in the same seats, {ending(ours)}."
    )


def _against_the_article(rows: pd.DataFrame, side: str, table: str, name: str) -> pd.DataFrame:
    column = _SIDES[side][0]
    other = "wolves" if column == "village" else "village"
    return rows[(rows["table"] == table) & (rows[other] == ARTICLE) & (rows[column] == name)]


def duels(rows: pd.DataFrame) -> pd.DataFrame:
    """Each side's wins against the article's other side, as the article plays it and as we do."""
    found = [
        {
            "side": f"{side}, {table}",
            "played by": who,
            **estimate(_against_the_article(rows, side, table, name), won)._asdict(),
        }
        for side, (_, ours, won) in _SIDES.items()
        for table in TABLES
        for who, name in (("the article's", ARTICLE), ("ours", ours))
    ]
    return pd.DataFrame(found)


def verdict(rows: pd.DataFrame, side: str) -> str:
    _, name, won = _SIDES[side]
    opponent = next(other for other in _SIDES if other != side)
    parts, clear = [], []
    for table in TABLES:
        ours, theirs = (estimate(_against_the_article(rows, side, table, each), won) for each in (name, ARTICLE))
        parts.append(f"{ours.mean:.1%} where {table} (the article's: {theirs.mean:.1%})")
        clear += [table] if ours.low > theirs.high else []
    apart = {0: "at neither table is it ahead", len(TABLES): "at both tables it is ahead"}.get(len(clear))
    apart = apart or f"only where {listing(clear)} is it ahead"
    return f"Against the article's {opponent}, our {side} wins {listing(parts)}; {apart} by more than the intervals."


def where_the_gain_is(rows: pd.DataFrame) -> pd.DataFrame:
    """Village wins against the article's Werewolf, by whether any player is one at daybreak."""
    met = rows[(rows["wolves"] == ARTICLE) & rows["village"].isin([ARTICLE, OUR_VILLAGE])]
    met = met.assign(games=met["any_wolf"].map({True: "a player is a Werewolf", False: "no player is"}))
    return met.pivot_table("village_won", ["table", "games"], "village", sort=False).rename_axis(columns=None)


def matrix(rows: pd.DataFrame, table: str) -> alt.LayerChart:
    wins = estimates(rows[rows["table"] == table], ["village", "wolves"], "village_won")
    titles = {"x_title": "Werewolf", "y_title": "Village", "title": "Village wins"}
    return heat_map(wins, "wolves", "village", "mean", middle=0.5, **titles)


def best_sides(rows: pd.DataFrame, table: str) -> str:
    wins = estimates(rows[rows["table"] == table], ["village", "wolves"], "village_won")
    villages, wolves = (wins.groupby(side, sort=False)["mean"].mean() for side in ("village", "wolves"))
    return (
        f"Where {table}, the {plain(villages.idxmax())} village wins most on average ({villages.max():.0%}), "
        f"and the {plain(wolves.idxmin())} Werewolf holds villages lowest ({wolves.min():.0%})."
    )


def calibration_chart(calibration: Calibration) -> alt.LayerChart:
    titles: dict[str, Any] = {"x_title": "Stated odds", "title": "How often true"}
    chart = curves(calibration.deciles, "stated", "true", series="liars", format=".1%", **titles)
    for layer in chart.layer:
        layer.encoding.x = alt.X("stated:Q", title=titles["x_title"]).scale(domain=[0, 1]).axis(format="%")
    ends = alt.InlineData([{"stated": end, "true": end} for end in (0, 1)])
    line = alt.Chart(ends).mark_line(color=GREY, strokeDash=[5, 4], strokeWidth=1)
    diagonal = line.encode(alt.X("stated:Q", title=titles["x_title"]), alt.Y("true:Q", title=titles["title"]))
    return alt.LayerChart(data=chart.data, layer=[*chart.layer, diagonal], width=chart.width, height=400)


def worst_gaps(calibration: Calibration) -> pd.Series:
    deciles = calibration.deciles
    return (deciles["stated"] - deciles["true"]).abs().groupby(deciles["liars"], sort=False).max() * 100


def losses(calibration: Calibration) -> pd.DataFrame:
    return calibration.losses.set_index("liars").assign(**{"worst decile, points": worst_gaps(calibration)})


def calibrated(calibration: Calibration) -> str:
    gaps = worst_gaps(calibration)
    return (
        f"Against {gaps.index[0]}, stated odds are within {gaps.iloc[0]:.1f} points of the truth in every decile. "
        f"Against other liars they are off by up to {gaps.iloc[1:].max():.0f}."
    )


def worth_weighing(calibration: Calibration) -> str:
    table = calibration.losses
    better, worse = table[table["gain"] > table["±"]]["liars"], table[table["gain"] < -table["±"]]["liars"]
    helps = f"lowers the log-loss against {listing(better)}" if len(better) else "does not clearly lower the log-loss"
    return f"Weighing claims {helps}" + (f", and raises it against {listing(worse)}." if len(worse) else ".")


def fitness(history: Sequence[Generation]) -> pd.DataFrame:
    rows = [(each.number, *proportion(each.wins * each.deals, max(1, each.deals))) for each in history]
    return pd.DataFrame(rows, columns=["generation", "mean", "low", "high", "deals"])


def progress_made(history: Sequence[Generation]) -> str:
    first, last = history[0].wins, history[-1].wins
    return f"Bluffing players won {first:.0%} of their games in the first generation, and {last:.0%} in the last."


def preferences(history: Sequence[Generation]) -> pd.DataFrame:
    weights = pd.Series(history[-1].preferences.weights).sort_values(ascending=False, kind="stable")
    return weights.rename_axis("preference").reset_index(name="weight")


def strongest(history: Sequence[Generation]) -> str:
    ranked = preferences(history)["preference"]
    return f"Evolution favoured `{ranked.iloc[0]}` most, and `{ranked.iloc[-1]}` least."


def favourite_bluffs(bluffs: pd.DataFrame) -> pd.DataFrame:
    keys = ["table", "wolves"]
    found = bluffs.groupby([*keys, "bluff"], sort=False)["won"].agg(told="size", wins="mean").reset_index()
    found["share"] = found["told"] / found.groupby(keys)["told"].transform("sum")
    found = found.sort_values([*keys, "told"], ascending=[False, True, False], kind="stable")
    return (
        found.groupby(keys, sort=False)
        .head(_MOST_BLUFFS)[[*keys, "bluff", "share", "wins", "told"]]
        .reset_index(drop=True)
    )


def by_deal(rows: pd.DataFrame) -> pd.DataFrame:
    """A row a deal and a column a pairing, with the winner: V for the village, W for the Werewolves, - for neither."""
    winner = rows["village_won"].map({True: "V"}).fillna(rows["wolves_won"].map({True: "W", False: "-"}))
    games = rows.assign(pairing=rows["village"] + " v " + rows["wolves"], winner=winner)
    wide = games.pivot_table("winner", ["table", "deal", "any_wolf"], "pairing", "first", sort=False)
    return wide.rename_axis(columns=None).reset_index()
