"""The general adviser's strength and speed.

`python -m benchmarks general_play` times the openings. `python -m benchmarks.general_play GAME [GAMES [SEED]]` measures
the play of one example game, with less chance in the result than the arena's plain mean has.
"""

import sys
import time
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from random import Random

import clingo
import numpy as np
import psutil
from scipy import stats

from benchmarks.measure import Figure
from pyreason.advice.base import Request
from pyreason.advice.catalogue import legal_moves
from pyreason.advice.generic import ranked, turn_on
from pyreason.advice.options import Options, _grounded
from pyreason.advice.outlook import Outlook, surprise
from pyreason.advice.planning import WON, Splits, plans
from pyreason.advice.ranking import best_moves, rank
from pyreason.analysis.sheet import Sheet
from pyreason.engine.ground.grounding import fact_text
from pyreason.engine.terms import Term
from pyreason.games.custom.host import RuleFileHost
from pyreason.games.reading import read_log
from pyreason.games.rule_files import RuleOptions
from pyreason.model.entries import Turn
from pyreason.model.log import Log
from pyreason.play.host import Seeds

EXAMPLES = Path(__file__).parents[1] / "asp" / "examples"
Square = tuple[int, int]


def made_up_words(count: int = 2_315) -> str:
    """As facts for word_guess.lp. Vowels and consonants alternate much as in English."""
    random, words = Random(0), set[str]()
    letters = {"v": "aaeeeiioouy", "c": "bcddfghkllmnnprrrssstttvwz"}
    while len(words) < count:
        shape = random.choice(["cvcvc", "ccvcv", "cvccv", "cvvcc", "ccvcc", "vccvc"])
        words.add(",".join(random.choice(letters[kind]) for kind in shape))
    return "".join(f"word({word}).\n" for word in sorted(words))


def opening_of(file: Path, program: str = "") -> Log:
    return read_log(f"game: {file.name}", folder=file.parent, options=RuleOptions(program=program))


def sheet_of(log: Log) -> Sheet:
    assert log.knowledge
    return Sheet(log, log.knowledge)


def costs_of(sheet: Sheet) -> dict[Term, float]:
    return legal_moves(sheet.log.program, sheet.knowledge.columns(1))


def options_of(sheet: Sheet, effort: int = Request.effort) -> Options:
    return Options(turn_on(sheet).belief, costs_of(sheet), effort, sheet)


def mean_over_all_secrets(log: Log, effort: int = Request.effort) -> float:
    """Of a game of guesses that cost 1 each. It plans anew after every answer, as the adviser does."""
    options = options_of(sheet_of(log), effort)
    opening = Splits.of(options.outlook, options.places, options.costs, by_knowing=False)
    assert opening

    def guesses(splits: Splits) -> int:
        if len(splits.weights) == 1:
            return 1
        outcomes = splits.outcomes[:, plans(splits, effort)[0].move]
        parts = (np.flatnonzero(outcomes == outcome) for outcome in set(outcomes.tolist()) - {WON})
        rest = (Splits(*(each[part] for each in splits[:3]), *splits[3:]) for part in parts)
        return len(outcomes) + sum(map(guesses, rest))

    return guesses(opening) / len(opening.weights)


def shots_and_luck(referee: RuleFileHost, seeds: Seeds) -> tuple[int, float]:
    """One game of the arena. Luck is the bits that its answers told, less those that they were expected to."""
    state, forecasts = referee.start(seeds), []
    while state.decision:
        sheet = referee.view(state.seats[0]).sheet
        options = Options(state.seats[0].belief, state.decision.moves, Request.effort, sheet)
        move = rank(options, 1)[0][0].move
        worlds = sheet.knowledge.columns(32_768, seed=1)  # not the sample that the move was chosen on
        forecast = Outlook(options.outlook.catalogue, worlds).forecast(options.places[[move]])
        forecasts.append({forecast.answer(at)[0]: p for at, p in enumerate(forecast.odds)})
        state.apply(options.terms[move])
    answers = [step.answer for step in state.history]
    told = -np.log2([odds[answer] for odds, answer in zip(forecasts, answers, strict=True)]).sum()
    return len(answers), told - sum(surprise(np.array(list(odds.values()))).sum() for odds in forecasts)


def risk_and_result(opening: Log, seed: int) -> tuple[float, bool]:
    """One game of Minesweeper: the sum of the risks that were run, and whether it was won.

    The adviser opens all safe squares before it takes a risk, so those are opened here, which is far quicker.
    """
    squares = set(product(range(1, 10), repeat=2))
    near = {(x, y): squares & set(product((x - 1, x, x + 1), (y - 1, y, y + 1))) - {(x, y)} for x, y in squares}
    mines = set(Random(seed).sample(sorted(squares - {(1, 1)}), 10))
    opened: set[Square] = set()
    flagged: set[Square] = set()
    safe, risk = {(1, 1)}, 0.0
    while safe.isdisjoint(mines):
        opened |= safe
        if opened == squares - mines:
            return risk, True
        flagged.update(*(near[at] - opened for at in opened if near[at] - opened <= mines))
        if safe := set[Square]().union(*(near[at] - flagged for at in opened if near[at] & mines <= flagged)) - opened:
            continue
        sheet = sheet_of(opening.add_events(Turn(("open", *at), len(near[at] & mines)) for at in sorted(opened)))
        odds = {at: sheet.cells[("", *at), "mine"].p for at in squares - opened}
        if not (safe := {at for at, p in odds.items() if p == 0}):
            move = best_moves(options_of(sheet))[0]
            assert isinstance(move, tuple)
            safe, risk = {move[1:]}, risk + odds[move[1:]]
    return risk, False


def interval(values: np.ndarray) -> str:
    return f"{values.mean():.3f} ± {stats.sem(values) * stats.t.ppf(0.975, len(values) - 1):.3f}"


def strength(game: str, games: int, seed: int) -> Iterator[str]:
    """The result so far, now and then. Intervals are 95%."""
    log, rows = opening_of(EXAMPLES / f"{game}.lp"), list[tuple[float, float]]()
    if game not in ("battleships", "minesweeper"):
        yield f"{mean_over_all_secrets(log):.4f} guesses over all secrets"
        return
    referee = RuleFileHost(log.game, ["Ann"])
    for number in range(1, games + 1):
        seeds = Seeds(seed, number)
        rows.append(
            shots_and_luck(referee, seeds) if game == "battleships" else risk_and_result(log, seeds.number("deal"))
        )
        first, second = np.array(rows).T
        if game == "battleships" and number > 3:  # luck has a mean of 0, so it serves as a control variate
            fit = stats.linregress(second, first)
            margin = fit.intercept_stderr * stats.t.ppf(0.975, number - 2)
            yield f"{number} games: {interval(first)} shots; at even luck {fit.intercept:.2f} ± {margin:.2f}"
        elif game == "minesweeper" and (number % 50 == 0 or number == games):
            yield f"{number} games: won {interval(second)}; one less the risks that were run {interval(1 - first)}"


def run() -> Iterator[Figure]:
    """Openings, once their worlds are counted, against plain clingo grounding all their moves and no more."""
    for name, file, program in (
        ("the 32 rays of Black Box", Path(__file__).with_name("black_box.lp"), ""),
        ("2,315 words", EXAMPLES / "word_guess.lp", made_up_words() + "#const sample_words = no. [override]"),
        ("the 5,040 guesses of Bulls and Cows", EXAMPLES / "bulls_and_cows.lp", ""),
    ):
        sheet = sheet_of(opening_of(file, program))
        costs = costs_of(sheet)
        baseline = _cpu_time(_ground, sheet.log.game.written.text + fact_text(("asked", move) for move in costs))
        for effort in (0, Request.effort):
            _grounded.cache_clear()
            yield Figure(
                f"{name}, effort {effort}",
                _cpu_time(ranked, sheet, turn_on(sheet).belief, costs, 5, effort),
                baseline,
                "2 s",
            )


def _cpu_time(job: Callable[..., object], *arguments: object) -> float:
    """With that of the process in which clingo grounds."""

    def now() -> float:
        return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())

    start = now()
    job(*arguments)
    return now() - start


def _ground(program: str) -> None:
    control = clingo.Control(["--warn=none"])
    control.add(program)
    control.ground([("base", [])])


if __name__ == "__main__":
    name, *numbers = sys.argv[1:]
    for line in strength(name, *map(int, [*numbers, *(100, 1)[len(numbers) :]])):
        print(f"{line} ({time.process_time():.0f} s)", flush=True)
