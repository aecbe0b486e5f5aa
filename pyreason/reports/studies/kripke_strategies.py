"""The experiments and findings of the `kripke-strategies` notebook."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from pyreason.arena.frames import difference, estimates
from pyreason.games.clue.arena.knowledge_questions import ask, model_of
from pyreason.games.clue.arena.record import Record
from pyreason.games.clue.arena.study import STUDY
from pyreason.games.clue.table import ENVELOPE
from pyreason.games.log import Log
from pyreason.logs.words import listing
from pyreason.reports.studies.clue_arena import SMALL_DECK, Arena, Trial, distinct, named, points, where
from pyreason.views.terminal import plural

PUBLISHED = pd.DataFrame(
    {"wins": [0.6, 0.2, 0.5, 0.7, 0.3], "rounds": [5.6, 6.5, 6.0, 6.9, 5.8]},
    index=["not-own", "one-own", "unknown", "one-unknown", "reasoning"],
)
"""Ten games each, from github.com/BVJongsma/ClueModel."""
STUDY_GAMES = 10
_SIZES = (STUDY_GAMES, 30, 100, 300, 1000, 3000)
_REPEATS = 20_000


def first_seat(arena: Arena, strategies: Sequence[str], games: int) -> pd.DataFrame:
    """Against two `random` players. Strategies other than the study's are slower, and play a quarter of the games."""
    sizes = {name: games if name.lower() in STUDY else max(2, games // 4) for name in distinct(strategies)}
    return arena.play([Trial(SMALL_DECK, name, "random", size) for name, size in sizes.items()])


def standings(rows: pd.DataFrame) -> pd.DataFrame:
    return estimates(rows).sort_values("mean", ascending=False, kind="stable").reset_index(drop=True)


def beside_published(rows: pd.DataFrame) -> pd.DataFrame:
    wins, rounds = standings(rows).set_index("strategy"), estimates(rows, value="rounds").set_index("strategy")
    table = {
        "wins, published": PUBLISHED["wins"],
        "wins, here": wins["mean"],
        "± wins": (wins["high"] - wins["low"]) / 2,
        "rounds, published": PUBLISHED["rounds"],
        "rounds, here": rounds["mean"],
        "± rounds": (rounds["high"] - rounds["low"]) / 2,
        "games here": wins["n"],
    }
    return pd.DataFrame(table, index=wins.index)


def with_published(rows: pd.DataFrame) -> pd.DataFrame:
    """Our win rates, and under each the study's with the interval that ten games give."""
    ours = standings(rows)
    wins = PUBLISHED["wins"].reindex(ours["strategy"]).dropna()
    replayed = [(name, game, game < round(p * STUDY_GAMES)) for name, p in wins.items() for game in range(STUDY_GAMES)]
    theirs = estimates(pd.DataFrame(replayed, columns=["strategy", "deal", "won"]))
    parts = [ours.assign(source="this run"), theirs.assign(source="the study's ten games")]
    return pd.concat([part for part in parts if len(part)], ignore_index=True)


def settled_pairs(rows: pd.DataFrame) -> list[tuple[str, str]]:
    """(better, worse) among the strategies that the study ranked, wherever this run tells them apart."""
    ranked = [name for name in standings(rows)["strategy"] if name in PUBLISHED.index]
    pairs = combinations(ranked, 2)
    return [(a, b) for a, b in pairs if difference(where(rows, strategy=a), where(rows, strategy=b)).low > 0]


def misrankings(rows: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Studies of each size are drawn from our win rates. Like the published one, they deal afresh for each strategy."""
    pairs, rates = settled_pairs(rows), rows.groupby("strategy", sort=False)["won"].mean()
    random, found = np.random.default_rng(seed), []
    for size in _SIZES if pairs else ():
        wins = {name: random.binomial(size, rate, _REPEATS) for name, rate in rates.items()}
        reversed_pairs = np.array([wins[better] < wins[worse] for better, worse in pairs])
        found.append((size, "studies that reverse a pair", reversed_pairs.any(axis=0).mean()))
        found.append((size, "pairs reversed", reversed_pairs.mean()))
    return pd.DataFrame(found, columns=["games", "measure", "share"])


def ranking(rows: pd.DataFrame) -> str:
    order = standings(rows)
    own = order[order["strategy"].isin(list(STUDY))]
    order = own if len(own) else order
    best, worst = order.iloc[0], order.iloc[-1]
    leader = where(rows, strategy=best["strategy"])
    level = [name for name in order["strategy"][1:] if not difference(leader, where(rows, strategy=name)).low > 0]
    text = (
        "Of the study's strategies, " if len(own) else ""
    ) + f"{named(best['strategy'])} wins most, {best['mean']:.1%}"
    text += f" of {plural(best['n'], 'game')}" + (
        f", though this run cannot tell it from {named(*level)}" if level else ""
    )
    if len(order) == 1:
        return f"{text}."
    last = where(rows, strategy=worst["strategy"])
    clear = all(difference(where(rows, strategy=name), last).low > 0 for name in order["strategy"][:-1])
    return (
        f"{text}; {named(worst['strategy'])} wins least, {worst['mean']:.1%}{'' if clear else ', perhaps by chance'}."
    )


def sample(rows: pd.DataFrame) -> str:
    games = rows["strategy"].value_counts(sort=False)
    fewer = games[games < games.max()]
    return f"{plural(games.max(), 'game')} a strategy" + (
        f" ({fewer.max():,} for {named(*fewer.index)})" if len(fewer) else ""
    )


def newcomers(rows: pd.DataFrame) -> str:
    """Each strategy that is not the study's, against the best of those that are."""
    order = list(standings(rows)["strategy"])
    rivals = [name for name in order if name in STUDY]
    return " ".join(
        f"{named(name)} wins {where(rows, strategy=name)['won'].mean():.1%} "
        f"of {len(where(rows, strategy=name)):,} games: on the same deals, "
        f"{points(difference(where(rows, strategy=name), where(rows, strategy=rivals[0])))} on {named(rivals[0])}."
        for name in order
        if rivals and name not in STUDY
    )


def ten_games(rows: pd.DataFrame, chances: pd.DataFrame) -> str:
    pairs = settled_pairs(rows)
    if not pairs:
        return "This run is too small to settle the order of any two of the strategies that the study ranked."
    share = where(chances, games=STUDY_GAMES, measure="studies that reverse a pair")["share"].iloc[0]
    wrong = sum(PUBLISHED["wins"][better] < PUBLISHED["wins"][worse] for better, worse in pairs)
    return (
        f"Ten games a strategy put some pair in the wrong order {share:.0%} of the time. "
        f"The published table reverses {wrong} of the {len(pairs)} pairs that this run settles."
    )


def one_game(arena: Arena, strategies: Sequence[str]) -> Record:
    first = "unknown" if "unknown" in strategies else distinct(strategies)[0]
    played = arena.match(Trial(SMALL_DECK, first, "random", 1)).play(1)
    assert isinstance(played, Record)
    return played


def _prefixes(log: Log) -> list[Log]:
    """After each suggestion, from none. The accusation that ends the game is left out."""
    return [log.keeping(log.entries[:count]) for count in range(max(1, len(log.entries)))]


def possible_deals(game: Record) -> pd.DataFrame:
    """For each player and number of suggestions, the deals that they cannot rule out, by envelope."""
    found = []
    for view in game.views:
        for count, log in enumerate(_prefixes(view.log())):
            known = log.knowledge
            assert known
            for terms, p in known.secrets().likeliest:
                found.append((view.me, count, log.game.secret_name(terms), round(p * (known.worlds or 0))))
    return pd.DataFrame(found, columns=["player", "suggestions", ENVELOPE, "deals"])


def second_order(game: Record) -> pd.DataFrame:
    """Questions put to the first player's log, just before the game ends."""
    view = game.views[0]
    model, (second, third, *_) = model_of(_prefixes(view.log())[-1]), view.opponents
    part = list(view.categories)[-1]
    questions = [
        f"Do I know the {part}?",
        f"Does {second} know the {part}?",
        f"Does {second} know that I know the {part}?",
        f"Does {third} know that I have {view.hand[0]}?",
        f"Does {second} know that {third} knows whether I have {view.hand[0]}?",
    ]
    verdicts = [(question, ask(model, question)) for question in questions]
    return pd.DataFrame([(text, each.state, each.p) for text, each in verdicts], columns=["question", "answer", "odds"])


def true_envelope(game: Record) -> str:
    return ", ".join(game.hands[ENVELOPE])


def shrinking(deals: pd.DataFrame) -> str:
    """From `possible_deals`."""
    first, last = (where(deals, suggestions=end) for end in (0, deals["suggestions"].max()))
    start, left = (rows.groupby("player", sort=False)["deals"].sum() for rows in (first, last))
    ends = listing(f"{player} has {count:,} left" for player, count in left.items())
    return f"Each player starts with at least {start.min():,} possible deals. At the end {ends}."
