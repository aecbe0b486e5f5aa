"""How many suggestions the adviser needs, and the fit of its look-ahead. Too slow for `make bench`, so run on demand:

    python -m benchmarks.adviser_strength measure --games 300 --seed 1
    python -m benchmarks.adviser_strength fit --games 1000 --seed 2

One player at a random seat follows the adviser, with no board. The others suggest at random, show a random card and
never accuse. The count is that player's own suggestions until the envelope is proved. Every way meets the same games.
"""

from argparse import ArgumentParser
from dataclasses import dataclass
from random import Random

import numpy as np

from benchmarks.clue_games import random_game
from pyreason.advice.catalogue import Floats
from pyreason.advice.outlook import Outlook
from pyreason.engine.terms import name_term, show
from pyreason.engine.worlds import Worlds
from pyreason.games.clue.advice.belief import likely_deals
from pyreason.games.clue.advice.choice import rank
from pyreason.games.clue.advice.horizon import PLAYERS, WEIGHTS, Horizon
from pyreason.games.clue.advice.moves import catalogue_of, suggestions
from pyreason.games.clue.advice.wording import answer_in_words
from pyreason.games.reading import read_log
from pyreason.model.log import Log

WAYS = ("entropy", "weighed", "adviser")
"""One move ahead on the sheet's odds; then weighing the cards that were shown; then looking further."""
TABLES = range(PLAYERS[0], PLAYERS[1] + 1)
_ME = "Ann"
_MOST_ROUNDS = 30


@dataclass(frozen=True)
class Step:
    move: str
    features: Floats | None
    """After the answer. None where there is no horizon, or the sample had no such answer."""
    luck: float = 0.0
    """The suggestions that this answer should cost beyond the mean answer."""


def play(game: str, players: int, seed: int, way: str) -> list[Step]:
    dealt = random_game(seed, game, players, _MOST_ROUNDS * players)
    log, steps, chance = read_log(dealt.header), [], Random(f"shown {seed}")
    atoms = [show(("holds", name_term(at), name_term(card))) for at, cards in dealt.deal.items() for card in cards]
    deal = Worlds.from_truth(atoms, np.ones((len(atoms), 1), dtype=np.bool_))
    for entry in dealt.entries:
        if entry.startswith(_ME):
            if _is_solved(log):
                return steps
            step, answer = _suggest(log, deal, way, chance)
            steps.append(step)
            entry = f"{step.move}: {answer}"
        log = log.add(entry)
    raise RuntimeError(f"seed {seed} was not solved in {_MOST_ROUNDS} rounds")


def _is_solved(log: Log) -> bool:
    assert log.knowledge
    return all(tally.state != "open" for tally in log.knowledge.tally(list(log.program.secret_atoms.values())))


def _suggest(log: Log, deal: Worlds, way: str, chance: Random) -> tuple[Step, str]:
    assert log.knowledge
    moves = suggestions(log.game.table, _ME)
    catalogue = catalogue_of(log.game.setup, moves)
    outlook = Outlook(catalogue, likely_deals(catalogue, log.knowledge.columns, log.events() * (way != "entropy")))
    horizon = Horizon.of(catalogue.program, log.game.table, _ME) if way == "adviser" else None
    best = rank(outlook, horizon, range(len(moves)), 1).moves[0]
    truth = Outlook(catalogue, deal).forecast([best])
    answer = truth.answers[chance.choices(range(len(truth.odds)), truth.odds)[0]]
    step, forecast = Step(log.game.write(moves[best]), None), outlook.forecast([best])
    if horizon and (seen := (forecast.answers == answer).all(axis=1)).any():
        after = horizon.features_of(forecast)[1]
        left = horizon.weights @ after
        step = Step(step.move, after[:, seen.argmax()], left[seen.argmax()] - left @ forecast.odds)
    return step, answer_in_words(log.game, moves[best], catalogue.answer(answer))


def fit(games: list[tuple[int, list[Step]]]) -> Floats:
    """The weights at the smallest and the largest table, by TD(1/2) with a little ridge, and with luck taken out."""
    rows = [(players, step, step is steps[-1]) for players, steps in games for step in steps]
    known = np.array([step.features is not None for _, step, _ in rows])
    blank = np.zeros(len(WEIGHTS["clue"][0]))
    features = np.array([blank if step.features is None else step.features for _, step, _ in rows])
    sizes = np.array([players for players, _, _ in rows])[:, None]
    share = (sizes - PLAYERS[0]) / (PLAYERS[1] - PLAYERS[0])
    design = np.hstack([features * (1 - share), features * share, sizes == np.array(TABLES)])
    solve = np.linalg.solve(design[known].T @ design[known] + 0.5 * np.eye(design.shape[1]), design[known].T)
    estimates = None
    for _ in range(8):
        left = np.zeros(len(rows))
        for at in reversed(range(len(rows))):
            if not rows[at][2]:
                later = left[at + 1]
                if estimates is not None and known[at + 1]:
                    later = (later + estimates[at + 1]) / 2
                left[at] = 1 + later - rows[at + 1][1].luck
        weights = solve @ left[known]
        estimates = design @ weights
    return weights[: 2 * len(blank)].reshape(2, -1)


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("job", choices=("measure", "fit"))
    parser.add_argument("--game", choices=list(WEIGHTS), default="clue")
    parser.add_argument("--games", type=int, default=300, help="for each size of table")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    arguments = parser.parse_args()

    def played(players: int, way: str) -> list[list[Step]]:
        first = (arguments.seed * 10 + players) * 1_000_000
        return [play(arguments.game, players, first + number, way) for number in range(arguments.games)]

    if arguments.job == "fit":
        print(fit([(players, steps) for players in TABLES for steps in played(players, "adviser")]).round(3).tolist())
        return
    print(f"| way | {' | '.join(f'{players} players' for players in TABLES)} | mean, with its 95% interval |")
    print("|---" * (len(TABLES) + 2) + "|", flush=True)
    for way in arguments.ways:
        counts = np.array([[len(steps) for steps in played(players, way)] for players in TABLES])
        margin = 1.96 * np.sqrt(counts.var(axis=1, ddof=1).mean() / counts.size)
        means = " | ".join(f"{mean:.2f}" for mean in counts.mean(axis=1))
        print(f"| {way} | {means} | {counts.mean():.2f} ± {margin:.2f} |", flush=True)


if __name__ == "__main__":
    main()
