"""The experiments and findings of the `ultimate-detective` notebook."""

from collections.abc import Sequence
from math import nan

import pandas as pd

from pyreason.advice.base import Request, advise
from pyreason.analysis.sheet import sheet_of
from pyreason.arena.frames import difference, estimate, estimates, frames_of
from pyreason.arena.statistics import Estimate
from pyreason.games.clue.arena.record import Record
from pyreason.games.clue.arena.referee import ClueReferee
from pyreason.games.clue.events import Suggestion
from pyreason.reports.parameters import as_typed
from pyreason.reports.studies.clue_arena import SEATS, Arena, Trial, distinct, in_whole_deals, named, where
from pyreason.views.advice import render_advice
from pyreason.views.terminal import as_text

GAME = "ultimate-detective"
RIVAL = "five-triples"
BYSTANDER = "unknown:accuse=false"
SPENT, KEPT = "spends keys", "never spends one"
_COLUMNS = ["experiment", "strategy", "keys", "deal", "seat", "won", "suggestions", "keys_spent"]


def one_game(arena: Arena, strategies: Sequence[str]) -> Record:
    played = arena.match(Trial(GAME, distinct(strategies)[0], RIVAL, 1)).play(1)
    assert isinstance(played, Record)
    return played


def advice_in(game: Record) -> str:
    """What the command says before the first player's second suggestion, or before their only one."""
    view = game.views[0]
    own = [
        at for at, turn in enumerate(game.turns) if isinstance(turn.move, Suggestion) and turn.move.player == view.me
    ]
    at = own[:2][-1] if own else 0
    sheet = sheet_of(view.log().keeping(view.log().entries[:at]))
    assert sheet
    roll = game.turns[at].roll if own[1:] else None
    command = "pyreason advise LOG --top 2" + (f" --roll {roll}" if roll else "")
    return f"$ {command}\n{as_text(render_advice(advise(sheet, Request(roll=roll, top=2))), 90)}"


def experiments(arena: Arena, strategies: Sequence[str], games: int) -> pd.DataFrame:
    """The rows of the strategy on trial, in the race and in the count of suggestions."""
    names, half = distinct(strategies), max(2, games // 2)
    plan = [
        ("race", name, SPENT, Trial(GAME, name, RIVAL, in_whole_deals(games), rotate=True))
        for name in [name for name in names if name != RIVAL] or names
    ]
    for name in names:
        # The adviser keeps keys from its rivals, which only a race rewards.
        spender = "adviser:price=0" if name == "adviser" else name
        plan.append(("count", name, SPENT, Trial(GAME, spender, BYSTANDER, half, stream=1)))
        if name.partition(":")[0] in ClueReferee.strategies and "keys=" not in name:
            plan.append(("count", name, KEPT, Trial(GAME, f"{name}:keys=false", BYSTANDER, half, stream=1)))
    frames = frames_of([(arena.match(trial), trial.games) for *_, trial in plan], arena.scheduler)
    kept = [
        where(frame, entrant=1).assign(experiment=experiment, strategy=as_typed(name), keys=keys)
        for (experiment, name, keys, _), frame in zip(plan, frames, strict=True)
    ]
    return pd.concat(kept, ignore_index=True).reindex(columns=_COLUMNS, fill_value=0)


def wins(rows: pd.DataFrame) -> pd.DataFrame:
    return estimates(where(rows, experiment="race"))


def counts(rows: pd.DataFrame) -> pd.DataFrame:
    return estimates(where(rows, experiment="count"), ["strategy", "keys"], "suggestions")


def key_table(rows: pd.DataFrame) -> pd.DataFrame:
    """For each strategy that played both ways, the suggestions that its keys saved on the same deals."""
    found = []
    for name in where(rows, experiment="count", keys=KEPT)["strategy"].unique():
        kept, spent = (where(rows, experiment="count", strategy=name, keys=keys) for keys in (KEPT, SPENT))
        saved, used = difference(kept, spent, "suggestions"), spent["keys_spent"].mean()
        each = saved.mean / used if used else nan
        # The delta method: both ends of the ratio vary from deal to deal.
        rest = difference(
            kept, spent.assign(suggestions=spent["suggestions"] + each * spent["keys_spent"]), "suggestions"
        )
        found.append((name, used, saved.mean, saved.low, saved.high, each, rest.margin / used if used else nan))
    columns = ["strategy", "keys spent", "suggestions saved", "low", "high", "saved a key", "±"]
    return pd.DataFrame(found, columns=columns)


def race_claim(rows: pd.DataFrame) -> str:
    sentences = []
    for name, games in where(rows, experiment="race").groupby("strategy", sort=False):
        won = estimate(games)
        share = "more than" if won.low > 1 / SEATS else "less than" if won.high < 1 / SEATS else "not clearly off"
        sentences.append(
            f"Against two {named(RIVAL)} players, {named(str(name))} wins {won.mean:.0%} of {len(games):,} games "
            f"(95% interval {won.low:.0%} to {won.high:.0%}): {share} a fair share."
        )
    return " ".join(sentences)


def count_claim(rows: pd.DataFrame) -> str:
    sentences = []
    for keys, setting in ((KEPT, "Without keys"), (SPENT, "Spending keys")):
        played = where(rows, experiment="count", keys=keys)
        rival = where(played, strategy=RIVAL)
        for name, games in played.groupby("strategy", sort=False):
            if name != RIVAL or len(rival) == len(played):
                sentence = f"{setting}, {named(str(name))} needs {games['suggestions'].mean():.1f} suggestions"
                if name != RIVAL and len(rival):
                    sentence += f", and {named(RIVAL)} {_more(difference(rival, games, 'suggestions'))}"
                sentences.append(f"{sentence}.")
    return " ".join(sentences)


def key_claim(rows: pd.DataFrame) -> str:
    sentences = []
    for name, used, saved, low, high, each, margin in key_table(rows).itertuples(index=False):
        sentence = f"Without the {used:.1f} keys that it spends a game, {named(name)} needs "
        sentence += _more(Estimate(saved, low, high, 0), " suggestions")
        worth = f": {each:.2f} ± {margin:.2f} a key." if low > 0 else ", so this run cannot show their worth."
        sentences.append(sentence + worth)
    return (
        " ".join(sentences) or "None of these strategies can be told to keep its keys, so their worth is not measured."
    )


def _more(extra: Estimate, unit: str = "") -> str:
    sign, word = (1, "more") if extra.mean >= 0 else (-1, "fewer")
    low, high = sorted((sign * extra.low, sign * extra.high))
    return f"{abs(extra.mean):.1f} {word}{unit} (95% interval {low:.1f} to {high:.1f})"
