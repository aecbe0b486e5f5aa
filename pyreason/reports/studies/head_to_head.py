"""The experiments and findings of the `head-to-head` notebook."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from pyreason.arena.frames import difference, estimates
from pyreason.arena.statistics import Estimate
from pyreason.errors import LimitError
from pyreason.reports.studies.clue_arena import (
    FULL_DECK,
    SEATS,
    SMALL_DECK,
    Arena,
    Trial,
    distinct,
    in_whole_deals,
    named,
    points,
    verdict,
    where,
)

PAR = 1 / SEATS
DECKS = {SMALL_DECK: "small deck", FULL_DECK: "full deck"}
_FULL_DECK_COST = 14
"""A pairing on the full deck plays this many times fewer games."""


class Comparison(NamedTuple):
    hiding: str
    game: str
    hider: str
    other: str
    opponents: str
    size: float
    """As a multiple of `games`."""


_AGAIN, _WEIGHING = "showing the same card again", "weighing what the others learn"
COMPARISONS = (
    Comparison(_AGAIN, SMALL_DECK, "unknown", "unknown:show=random", "random", 8),
    Comparison(_AGAIN, SMALL_DECK, "unknown", "unknown:show=random", "reasoning", 8),
    Comparison(_AGAIN, FULL_DECK, "unknown", "unknown:show=random", "reasoning", 0.4),
    Comparison(_WEIGHING, SMALL_DECK, "discreet", "discreet:weight=0", "reasoning", 2.5),
)


def _can_play(arena: Arena, game: str, strategy: str) -> bool:
    try:
        arena.match(Trial(game, strategy, "random", 1)).play(1)
    except LimitError:  # such as a strategy that needs the Kripke model
        return False
    return True


def _on_full_deck(arena: Arena, strategies: Sequence[str]) -> list[str]:
    return [name for name in distinct(strategies) if _can_play(arena, FULL_DECK, name)] or ["random"]


def story(arena: Arena, strategies: Sequence[str]) -> str:
    *_, opponents, strategy = _on_full_deck(arena, strategies[-2:]) * 2
    match = arena.match(Trial(FULL_DECK, strategy, opponents, 1))
    first, second, _ = (entrant.label for entrant in match.entrants)
    return f"Ann plays {first}, and the others {second}.\n\n{match.play(1).story()}"


def round_robin(arena: Arena, game: str, strategies: Sequence[str], games: int) -> pd.DataFrame:
    """Each strategy against two of each. Against one kind of opponent, all meet the same deals."""
    names = distinct(strategies)
    if game == FULL_DECK:
        names, games = _on_full_deck(arena, names), games // _FULL_DECK_COST
    trials = [
        Trial(game, name, opponents, in_whole_deals(games), rotate=True, stream=stream)
        for stream, opponents in enumerate(names)
        for name in names
    ]
    return arena.play(trials)


def standings(rows: pd.DataFrame) -> pd.DataFrame:
    return estimates(rows).sort_values("mean", ascending=False, kind="stable").reset_index(drop=True)


def pairings(rows: pd.DataFrame) -> pd.DataFrame:
    """With the strongest first, both ways."""
    rank = {name: place for place, name in enumerate(standings(rows)["strategy"])}
    grid = estimates(rows, ["strategy", "opponents"])
    return grid.sort_values(["strategy", "opponents"], key=lambda names: names.map(rank))


def on_both_decks(small: pd.DataFrame, full: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([standings(rows).assign(deck=DECKS[rows["game"].iloc[0]]) for rows in (small, full)])


def leaders(small: pd.DataFrame, full: pd.DataFrame) -> str:
    first, second = (standings(rows)["strategy"][0] for rows in (small, full))
    unsettled = [DECKS[rows["game"].iloc[0]] for rows in (small, full) if _level_with_the_leader(rows)]
    doubt = f", though not beyond chance on the {' or the '.join(unsettled)}" if unsettled else ""
    if first == second:
        return f"{named(first)} wins most on both decks{doubt}."
    return f"{named(first)} wins most on the small deck, and {named(second)} on the full one{doubt}."


def left_out(small: pd.DataFrame, full: pd.DataFrame) -> str:
    names = [name for name in small["strategy"].unique() if name not in set(full["strategy"])]
    return f" The full deck is beyond the limits of {named(*names)}." if names else ""


def _leads(rows: pd.DataFrame) -> dict[str, Estimate]:
    """Of the strategy that wins most, over each other one."""
    best, *others = standings(rows)["strategy"]
    return {name: difference(where(rows, strategy=best), where(rows, strategy=name)) for name in others}


def _level_with_the_leader(rows: pd.DataFrame) -> list[str]:
    return [name for name, lead in _leads(rows).items() if not lead.low > 0]


def leader(rows: pd.DataFrame) -> str:
    order = standings(rows)
    best, deck = order.iloc[0], DECKS[rows["game"].iloc[0]]
    text = f"On the {deck}, {named(best['strategy'])} wins most: {best['mean']:.1%} of its games"
    if len(order) == 1:
        return f"{text}."
    second, level = order["strategy"][1], _level_with_the_leader(rows)
    ending = f"This run cannot tell it from {named(*level)}." if level else "It is ahead of every other beyond chance."
    return f"{text}, {points(_leads(rows)[second])} on {named(second)}. {ending}"


def sample(rows: pd.DataFrame) -> str:
    games = len(rows) // rows.groupby(["strategy", "opponents"]).ngroups
    return f"{games:,} games a pairing on the {DECKS[rows['game'].iloc[0]]}"


def hiding(arena: Arena, games: int) -> pd.DataFrame:
    trials = [
        Trial(each.game, name, each.opponents, in_whole_deals(int(each.size * games)), rotate=True)
        for each in COMPARISONS
        for name in (each.hider, each.other)
    ]
    return arena.play(trials)


def _gain(rows: pd.DataFrame, comparison: Comparison) -> Estimate:
    played = where(rows, game=comparison.game, opponents=comparison.opponents)
    return difference(where(played, strategy=comparison.hider), where(played, strategy=comparison.other))


def gains(rows: pd.DataFrame) -> pd.DataFrame:
    found = [(f"{DECKS[each.game]}, against {each.opponents}", each.hiding, *_gain(rows, each)) for each in COMPARISONS]
    return pd.DataFrame(found, columns=["setting", "hiding", *Estimate._fields])


def hiding_findings(rows: pd.DataFrame) -> str:
    """A Markdown list."""
    return "\n".join(
        f"- On the {DECKS[each.game]} against {named(each.opponents)} players, {each.hiding} "
        f"{verdict(gain := _gain(rows, each))}: {points(gain)}."
        for each in COMPARISONS
    )


def hiding_verdict(rows: pd.DataFrame) -> str:
    found = [_gain(rows, each) for each in COMPARISONS]
    paying, costing = sum(gain.low > 0 for gain in found), sum(gain.high < 0 for gain in found)
    if not paying and not costing:
        return "Hiding information makes no difference that this run can see."
    costs = f", and costs games in {costing}" if costing else ""
    return f"Hiding information pays in {paying} of {len(found)} comparisons{costs}."


def all_rows(small: pd.DataFrame, full: pd.DataFrame, hidden: pd.DataFrame) -> pd.DataFrame:
    parts = {"round robin": pd.concat([small, full]), "hiding": hidden}
    return pd.concat([rows.assign(experiment=name) for name, rows in parts.items()], ignore_index=True)
