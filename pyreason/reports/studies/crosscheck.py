"""The experiments and findings of the `crosscheck` notebook."""

import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import altair as alt
import pandas as pd

from pyreason.arena.frames import estimates
from pyreason.arena.match import Match
from pyreason.arena.statistics import proportion
from pyreason.crosscheck.backbone import propagated
from pyreason.crosscheck.compare import SAT_SOLVER, compare
from pyreason.crosscheck.decks import VARIANTS
from pyreason.crosscheck.encoding import encode
from pyreason.crosscheck.findings import Findings
from pyreason.crosscheck.ours import Ours
from pyreason.crosscheck.positions import Positions
from pyreason.files import shipped
from pyreason.games.clue.events import Accusation, Location, Suggestion
from pyreason.games.log import Log
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.limits import DEFAULT_SECONDS, time_limit
from pyreason.views.charts.theme import WIDTH
from pyreason.views.terminal import plural

GAME = "ultimate-detective"
POSITIONS_A_GAME = 10
_SEATS = 4
_MUTATED = ("clue/deal.lp", "clue/evidence.lp")
_CONSTRAINT = re.compile(r"^:-.*?\.$", re.MULTILINE | re.DOTALL)


def played_logs(strategies: Sequence[str], games: int, seed: int, options: RuleOptions) -> list[Log]:
    """From the first seat, without the accusation that wins, and without the pawns, which prove nothing."""
    match = Match.of(GAME, list(islice(cycle(strategies), _SEATS)), seed, options=options)
    logs = [read_log(match.play(number).log(0), options=options) for number in range(1, games + 1)]
    return [log.keeping(entry for entry in log.entries if _is_evidence(entry.event)) for log in logs]


def _is_evidence(event: object) -> bool:
    return not isinstance(event, Location) and not (isinstance(event, Accusation) and event.right)


def turns(logs: Sequence[Log]) -> pd.DataFrame:
    """A row for the start of each game, and for the end of each turn: a suggestion, and the keys spent after it."""
    return pd.DataFrame([{"deal": deal, **row} for deal, log in enumerate(logs, 1) for row in _turns_of(log)])


def _turns_of(log: Log) -> Iterator[dict[str, Any]]:
    starts = [index for index, event in enumerate(log.events()) if isinstance(event, Suggestion)]
    for turn, (start, end) in enumerate(zip([0, *starts], [*starts, len(log.entries)], strict=True)):
        ours, findings = Ours(log.keeping(log.entries[:end])), Findings(SAT_SOLVER, proving=False)
        with time_limit():
            compare(ours, findings)
        proved = {cell for cell, state in (ours.states or {}).items() if state != "open"}
        by_an_edit = {(difference.place, difference.item) for difference in findings.differences}
        yield {
            "turn": turn,
            "entry": log.entries[start].text if turn else "the deal",
            "checked": findings.checked,
            "differences": len(findings.differences),
            "proved": len(proved),
            "need search": len(proved - by_an_edit - propagated(encode(ours.log))),
        }


def one_game(rows: pd.DataFrame) -> pd.DataFrame:
    first = rows[rows["deal"] == 1].set_index("turn")
    return first[["entry", "proved", "need search", "differences"]].rename(columns={"proved": "cells proved"})


def progress_by_turn(rows: pd.DataFrame) -> pd.DataFrame:
    """Up to the last turn that half of the games reach."""
    usual = rows[rows["turn"] <= rows.groupby("deal")["turn"].max().median()]
    shares = {
        "a complete solver": usual["proved"] / usual["checked"],
        "unit propagation alone": (usual["proved"] - usual["need search"]) / usual["checked"],
    }
    long = pd.concat(usual.assign(by=name, share=share) for name, share in shares.items())
    return estimates(long, ["by", "turn"], "share")


def search_by_turn(rows: pd.DataFrame) -> pd.DataFrame:
    usual = rows[rows["turn"] <= rows.groupby("deal")["turn"].max().median()]
    return estimates(usual.assign(needed=usual["need search"] > 0), "turn", "needed")


def what_turns_prove(rows: pd.DataFrame) -> str:
    gains = rows.groupby("deal")["proved"].diff().dropna()
    return (
        f"The deal proves {rows[rows['turn'] == 0]['proved'].mean():.0f} of the {rows['checked'].max()} cells, and a "
        f"turn {gains.mean():.1f} more on average; {(gains == 0).mean():.0%} of turns prove none."
    )


def when_search_matters(rows: pd.DataFrame) -> str:
    needed = rows["need search"] > 0
    return (
        f"At {needed.mean():.0%} of these positions, in {needed.groupby(rows['deal']).any().sum()} of "
        f"{plural(rows['deal'].nunique(), 'game')}, some cell needs search: propagation alone would miss it."
    )


def positions(games: int, seed: int, options: RuleOptions) -> pd.DataFrame:
    plan = Positions(seed, options, DEFAULT_SECONDS, expert=False)
    trials = map(plan.trial, range(1, POSITIONS_A_GAME * games + 1))
    columns = ["position", "game", "outcome", "checked", "differences", "contradiction"]
    rows = [
        (each.number, each.group, each.outcome, found.checked, len(found.differences), found.contradiction)
        for each in trials
        if (found := each.findings)
    ]
    return pd.DataFrame(rows, columns=columns)


def by_game(rows: pd.DataFrame) -> pd.DataFrame:
    outcomes = {outcome: rows["outcome"] == outcome for outcome in ("agree", "differ", "undecided")}
    counts = pd.DataFrame({**outcomes, "contradictions": rows["contradiction"], "cells checked": rows["checked"]})
    return counts.groupby(rows["game"], sort=False).sum()


def agreement(rows: pd.DataFrame, played: pd.DataFrame) -> str:
    differ, undecided = (int((rows["outcome"] == outcome).sum()) for outcome in ("differ", "undecided"))
    differing_turns = int((played["differences"] > 0).sum())
    if differ or differing_turns:
        return (
            f"No. They differ on {differ:,} of {len(rows):,} random positions, and on {differing_turns:,} of "
            f"{len(played):,} from simulated games."
        )
    bound = proportion(0, len(rows) - undecided).high
    text = (
        f"They agree on {len(rows) - undecided:,} random positions and on {len(played):,} from simulated games, "
        f"{rows['checked'].sum() + played['checked'].sum():,} cells in all. "
        f"So at most {bound:.1%} of such random positions would differ (95%)."
    )
    return f"{text} {plural(undecided, 'position')} reached the time limit." if undecided else f"Yes. {text}"


def dropped_rules(games: int, seed: int, options: RuleOptions) -> pd.DataFrame:
    """Each constraint is deleted in turn. `caught at` is the first position that then differs and did not before."""
    plan, found = Positions(seed, options, DEFAULT_SECONDS, tuple(VARIANTS)), []
    numbers = range(1, 2 * games + 1)
    with TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(options.asp or shipped("asp"), Path(scratch) / "asp"))
        edited = replace(plan, options=replace(options, asp=copy))
        for file in (file for file in _MUTATED if (copy / file).is_file()):
            text = (copy / file).read_text("utf-8")
            for rule in _CONSTRAINT.findall(text):
                (copy / file).write_text(text.replace(rule, ""), "utf-8")
                caught = (n for n in numbers if edited.trial(n).outcome == "differ" != plan.trial(n).outcome)
                found.append((file, " ".join(rule.split()), next(caught, None), len(numbers)))
            (copy / file).write_text(text, "utf-8")
    return pd.DataFrame(found, columns=["file", "rule", "caught at", "tried"]).astype({"caught at": "Int64"})


def catches(dropped: pd.DataFrame) -> str:
    caught = dropped["caught at"].dropna()
    text = f"Of {plural(len(dropped), 'constraint')} deleted one at a time, the check catches {len(caught)}"
    return f"{text}, each within {plural(caught.max(), 'position')}." if len(caught) else f"{text}."


def catches_chart(dropped: pd.DataFrame) -> alt.LayerChart:
    missed = dropped["caught at"].isna()
    frame = dropped.assign(
        positions=dropped["caught at"].fillna(dropped["tried"]).astype(int),
        outcome=missed.map({False: "caught", True: "not caught"}),
    )[["file", "rule", "positions", "outcome"]]
    base = alt.Chart(frame).encode(
        alt.X("positions:Q", title="Random positions tried").axis(tickMinStep=1, format="d"),
        alt.Y("rule:N", sort=None, title=None).axis(labelLimit=520, labelFontSize=11, ticks=False),
        tooltip=list(frame.columns),
    )
    colour = alt.Color("outcome:N", title=None).scale(domain=["caught", "not caught"]).legend(orient="top")
    layers = [base.mark_bar().encode(colour), base.mark_text(align="left", dx=4).encode(text="positions:Q")]
    return alt.LayerChart(layer=layers, width=WIDTH // 3, height=alt.Step(22))


def all_rows(random: pd.DataFrame, played: pd.DataFrame) -> pd.DataFrame:
    whole = pd.concat([random, played.assign(game=GAME)], keys=["random", "simulated"], names=["experiment", None])
    return whole.reset_index(level=0).convert_dtypes()
