"""Advice on all 324 suggestions, against plain clingo's sheet of the same position."""

from collections.abc import Iterator
from statistics import median

from benchmarks.clue_games import random_game
from benchmarks.measure import Figure, plain_clingo_sheet, plain_program, timed
from pyreason.advice.base import Request
from pyreason.advice.generic import advice_on
from pyreason.advice.outlook import Outlook, sample_size
from pyreason.analysis.sheet import sheet_of
from pyreason.files import shipped
from pyreason.games.clue.moves import catalogue_of, suggestions
from pyreason.games.reading import read_log
from pyreason.model.log import Log


def _advise(log: Log) -> None:
    sheet = sheet_of(log)
    assert sheet
    advice_on(sheet, Request())


def _one_move_ahead(log: Log) -> None:
    assert log.knowledge
    catalogue = catalogue_of(log.game.setup, suggestions(log.game.table, "Ann"))
    Outlook(catalogue, log.knowledge.columns(sample_size(catalogue))).best(
        dict.fromkeys(catalogue.index.values(), 1), 5
    )


def _positions(game: str, players: int) -> list[str]:
    """Those of a game that is not yet solved."""
    games = [random_game(seed, game, players, 20) for seed in range(3)]
    texts = [each.text(entries) for each in games for entries in range(0, 21, 4)]
    return [text for text in texts if (sheet := sheet_of(read_log(text))) and sheet.secrets.number != 1]


def run() -> Iterator[Figure]:
    for game in ("clue", "ultimate-detective"):
        plain, first, whole, ahead = [], [], [], []
        for players in range(3, 7):
            texts = _positions(game, players)
            catalogue_of.cache_clear()
            first.append(timed(_advise, read_log(texts[0])))
            for text in texts:
                plain.append(timed(plain_clingo_sheet, plain_program(read_log(text))))
                whole.append(timed(_advise, read_log(text)))
                ahead.append(timed(_one_move_ahead, read_log(text)))
        baseline = median(plain)
        yield Figure(f"{game}: all the advice, with its sheet, median", median(whole), baseline, "30x")
        yield Figure(f"{game}: ranking one move ahead, with its count, median", median(ahead), baseline, "15x")
        yield Figure(f"{game}: the slowest advice, a table's first included", max(first + whole), baseline, "2 s")
    crowded = _positions("master-detective", 10)
    times = [timed(_advise, read_log(text)) for text in crowded]
    baseline = median(timed(plain_clingo_sheet, plain_program(read_log(text))) for text in crowded[::4])
    yield Figure("master-detective for ten: all the advice, with its sheet, median", median(times), baseline, "2 s")
    yield Figure("master-detective for ten: the slowest advice", max(times), baseline, "2 s")
    log = read_log("game: mastermind.lp", folder=shipped("asp") / "examples")
    opening = timed(_advise, log)
    baseline = timed(plain_clingo_sheet, plain_program(log))
    yield Figure("Mastermind: ranking 1,296 openings", opening, baseline)
    yield Figure("Mastermind: the next turn", timed(_advise, log.add("guess(1,2,3,4): (0,2)")), baseline)
