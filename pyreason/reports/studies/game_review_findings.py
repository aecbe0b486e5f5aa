"""A review in words and charts."""

from pathlib import PurePath

import altair as alt
import pandas as pd

from pyreason.limits import MAX_SECRETS
from pyreason.logs.words import listing
from pyreason.reports.kit import plain
from pyreason.reports.studies.game_review import MOST_MOVES, MOST_STOPS, Review
from pyreason.views.charts import curves
from pyreason.views.charts.theme import BLUE, GREEN, GREY, ORANGE, PALE, WIDTH
from pyreason.views.terminal import percent, plural, printable

MOST_PIECES = 30
_ENTRIES = "Entries so far"
_AS_GOOD = 0.98


def _entry(review: Review, count: int) -> str:
    entry = review.log.entries[count - 1]
    return f"entry {count} (line {entry.line}: *{plain(entry.text)}*)"


def _solutions(number: int | None) -> str:
    return f"over {MAX_SECRETS:,} solutions" if number is None else plural(number, "solution")


def subject(review: Review) -> str:
    log, total = review.log, len(review.log.entries)
    words = f"This is a review of {plain(PurePath(log.source).name)}: {plain(PurePath(log.game.name).name)}, "
    words += f"with {total:,} {'entry' if total == 1 else 'entries'}."
    if review.length > MOST_STOPS:
        words += f" The log is long, so the charts stop at {len(review.stops)} points along it."
    return words


def verdict(review: Review) -> str:
    solved, last = review.solved_after, review.stops[-1]
    if solved is None:
        words = f"**The secret cannot be known yet.** The log leaves {_solutions(last.solutions)}; "
        words += f"{'one of ' * last.tied}the likeliest is {plain(last.likeliest)}, at {percent(last.odds)}."
    elif solved == 0:
        words = f"**The header alone gives the secret away:** {plain(last.likeliest)}."
    else:
        words = f"**The secret could first be known after entry {solved} of {review.length}:** {plain(last.likeliest)}."
    if conflict := review.conflict:
        lines = listing(map(str, conflict.lines))
        words += f" The review stops before {_entry(review, review.length + 1)}, where the log contradicts itself"
        words += f": lines {lines} cannot all be true." if len(conflict.lines) > 1 else "."
    return words


def turning_point(review: Review) -> str:
    """The step between two stops that told most."""
    steps = [
        (before.bits - after.bits, before, after)
        for before, after in zip(review.stops, review.stops[1:], strict=False)
        if before.bits is not None and after.bits is not None
    ]
    if not steps or (best := max(steps, key=lambda step: round(step[0], 9)))[0] < 0.005:
        return f"The log ends with {_solutions(review.stops[-1].solutions)}."
    told, before, after = best
    where = _entry(review, after.entries)
    where = where if after.entries == before.entries + 1 else f"the stretch up to {where}"
    left = f"leaving {after.solutions:,} of {_solutions(before.solutions)}"
    left = "though no solution was ruled out" if after.solutions == before.solutions else left
    return f"The most was learnt from {where}: {told:.1f} bits, {left}."


def lead(review: Review) -> str:
    """Since when the last favourite has been the favourite."""
    last = review.stops[-1]
    if last.tied:
        return f"No solution leads at the end: {plain(last.likeliest)} shares the best odds, {percent(last.odds)}."
    since = next(
        (
            stop.entries
            for stop, earlier in zip(review.stops[::-1], review.stops[-2::-1], strict=False)
            if earlier.tied or earlier.likeliest != last.likeliest
        ),
        0,
    )
    return f"The likeliest solution at the end, {plain(last.likeliest)}, has led since " + (
        f"entry {since}." if since else "the start."
    )


def accuracy(review: Review) -> str:
    sampled = sum(not stop.exact for stop in review.stops)
    if not sampled:
        return "Every figure is an exact count, so there are no intervals."
    return f"At {sampled} of these {len(review.stops)} points the odds are sampled; what is proved is exact throughout."


def better_moves(review: Review) -> str:
    moves = review.moves().dropna()
    if moves.empty:
        return ""
    loss = (moves["best score"] - moves["score"]).abs()  # some games score a cost, where lower is better
    good = (loss <= (1 - _AS_GOOD) * moves["best score"].abs()).sum()
    if good == len(moves):
        return f"Each of the player's moves that the adviser ranks ({len(moves)}) scores within 2% of its best."
    worst = moves.iloc[int(loss.argmax())]
    return (
        f"Of {plural(len(moves), 'ranked move')} by the player, {good} came within 2% of the adviser's best. "
        f"The widest gap was at entry {worst['entry']}, where *{plain(worst['best'])}* "
        f"scores {worst['best score']:.2f} against {worst['score']:.2f} for the move made."
    )


def _measure(review: Review) -> str:
    """Without the clause that says how large each sample was."""
    measures = (choice.advice.measure.partition(", from")[0] for choice in review.choices if choice.advice.moves)
    return listing(dict.fromkeys(measures), "or")


def about_advice(review: Review) -> str:
    if not review.choices:
        return "The log has no move of the player's own, made before the secret was known, for the adviser to judge."
    words = f"The score is the adviser's: {plain(measure)}." if (measure := _measure(review)) else ""
    if any(", from" in choice.advice.measure for choice in review.choices):
        words += " Scores come from a sample of the worlds where these are many, so a small gap may be chance."
    if review.moves()["score"].isna().any():
        words += " A move that the adviser does not list has no score."
    if len(review.choices) == MOST_MOVES:
        words += f" Only the first {MOST_MOVES} moves are judged."
    for choice in review.choices:
        if choice.refusal:
            words += f" There is no advice for entry {choice.number}: {plain(choice.refusal)}."
    return words


def narrowing_chart(review: Review) -> alt.LayerChart:
    """Solutions where there are few enough to count; failing that, the cells that are settled."""
    timeline = review.timeline()
    counted = timeline.dropna(subset="solutions").astype({"solutions": int})
    if len(counted) < 2:
        settled = timeline[["entry", "text", "settled"]]
        everything = (len(review.last_sheet.cells), "every cell")
        return curves(
            settled,
            "entry",
            "settled",
            x_title=_ENTRIES,
            title="Cells settled",
            format=",d",
            baseline=everything,
            steps=True,
        )
    return curves(
        counted[["entry", "text", "solutions", "likeliest", "odds"]],
        "entry",
        "solutions",
        x_title=_ENTRIES,
        title="Solutions still possible",
        format=",d",
        baseline=(1, "solved"),
        log="y" if counted["solutions"].max() > 20 else "",
        steps=True,
    )


def odds_chart(review: Review) -> alt.LayerChart:
    odds = review.odds(MOST_PIECES)
    odds = odds.assign(piece=odds["piece"].map(printable), odds=odds["odds"].round(4))
    tiles = (
        alt.Chart(odds)
        .mark_rect(stroke="white", strokeWidth=0.5)
        .encode(
            alt.X("entry:O", title=_ENTRIES).axis(labelAngle=0, labelOverlap=True, ticks=False),
            alt.Y("piece:N", sort=None, title=None).axis(ticks=False),
            tooltip=["piece", "entry", alt.Tooltip("odds", format=".1%")],
        )
    )
    shades = alt.Color("odds:Q", title="Odds").scale(domain=[0, 1]).legend(format="%", gradientLength=120)
    proved = alt.when(alt.datum.state == "yes").then(alt.value(GREEN)).otherwise(alt.value("white"))
    layers = [tiles.encode(shades), tiles.encode(color=proved).transform_filter(alt.datum.state != "open")]
    width = min(WIDTH, 48 * len(review.stops))
    return alt.LayerChart(layer=layers, width=width, height=alt.Step(18), view=alt.ViewBackground(stroke=PALE))


def moves_chart(review: Review) -> alt.LayerChart:
    moves = review.moves().dropna()
    made, best = "the move made", "the adviser's best"
    dots = pd.concat(
        pd.DataFrame({"entry": moves["entry"], "which": which, "move": moves[move], "score": moves[score]})
        for which, move, score in ((best, "best", "best score"), (made, "made", "score"))
    )
    base = alt.Chart(dots).encode(
        alt.X("score:Q", title=f"Score: {_measure(review)}").scale(zero=False), alt.Y("entry:O", title="Entry")
    )
    colours = alt.Color("which:N", title=None).scale(domain=[made, best], range=[ORANGE, BLUE]).legend(orient="top")
    tooltip = ["entry", "move", alt.Tooltip("score", format=".2f")]
    layers = [
        base.mark_line(color=GREY, strokeWidth=1.5).encode(detail="entry:O"),
        base.mark_circle(size=90, opacity=1).encode(colours, tooltip=tooltip),
    ]
    return alt.LayerChart(layer=layers, width=WIDTH, height=alt.Step(24))


def settled(review: Review) -> str:
    return (
        f"At the end, {review.stops[-1].settled:,} of the sheet's {len(review.last_sheet.cells):,} cells are settled."
    )
