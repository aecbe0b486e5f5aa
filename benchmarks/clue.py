"""A Clue sheet with exact odds, from the text of a log, beside the states alone from a short clingo program."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import pyreason
from benchmarks.baseline import short_program
from benchmarks.clue_games import NAMES, random_game
from benchmarks.measure import Figure, plain_clingo_sheet, process, timed
from pyreason.games.reading import read_log

FIRST_SEED = 5_000
EXAMPLE = Path(__file__).parent.parent / "examples" / "clue.log"


def positions(first_seed: int = FIRST_SEED) -> list[str]:
    """100 positions of 3 to 6 players, from the deal to the 30th suggestion."""
    return [random_game(first_seed + index, "clue", 3 + index % 4, index * 7 % 31).text() for index in range(100)]


def sheet(text: str) -> None:
    pyreason.loads(text).sheet().to_dict()


def plain(text: str) -> float:
    return timed(plain_clingo_sheet, short_program(read_log(text)))


def added(text: str) -> float:
    """The last entry, once the sheet before it is known."""
    earlier, entry = text.rstrip().rsplit("\n", 1)
    before = pyreason.loads(earlier)
    before.sheet()
    return timed(lambda: before.add(entry).sheet().to_dict())


def sheets(first_seed: int = FIRST_SEED) -> Iterator[Figure]:
    sheet(EXAMPLE.read_text())  # imports
    texts = positions(first_seed)
    ours, theirs = zip(*((timed(sheet, text), plain(text)) for text in texts), strict=True)
    yield Figure("a sheet with exact odds, median of 100", median(ours), median(theirs), "3x")
    yield Figure("the slowest of them", max(ours), median(theirs), "10x")
    texts = [text for text in positions(first_seed + len(texts)) if "suggests" in text]  # none that was seen before
    ours, theirs = zip(*((added(text), plain(text)) for text in texts), strict=True)
    yield Figure("one more entry, median", median(ours), median(theirs), "2x")


def run() -> Iterator[Figure]:
    yield from sheets()

    short, long = (random_game(FIRST_SEED, "clue", 6, turns).text() for turns in (100, 1_000))
    yield Figure("a log of 1,000 entries, beside one of 100", *(timed(sheet, text) for text in (long, short)), "10x")

    imports = [process("-c", "import clingo, numpy") for _ in range(9)]
    whole = [process("-m", "pyreason", "sheet", str(EXAMPLE)) for _ in range(9)]
    start, memory = map(median, zip(*imports, strict=True))
    yield Figure("`pyreason sheet`, beside importing clingo and numpy", median(run[0] for run in whole), start, "2x")

    with tempfile.TemporaryDirectory() as folder:
        runs = []
        for turns in range(0, 24, 2):
            log = Path(folder, "master.log")
            log.write_text(random_game(FIRST_SEED + turns, "master-detective", 10, turns).text())
            runs.append(process("-m", "pyreason", "sheet", str(log)))
        log.write_text(f"game: master-detective\nplayers: {', '.join(NAMES)}\n")  # the widest: no hand is known
        runs.append(process("-m", "pyreason", "sheet", str(log)))
    seconds, peak = map(max, zip(*runs, strict=True))
    yield Figure("ten-player Master Detective, slowest of 13 processes, beside those imports", seconds, start, "2 s")
    yield Figure("its largest peak of memory, beside those imports", peak, memory, "500 MB", "MB")
