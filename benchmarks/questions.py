"""`why` against our own sheet in every game, and how `ask` and `worlds` grow with the job."""

import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from statistics import median

import pyreason
from benchmarks.clue_games import random_game
from benchmarks.measure import Figure, process, timed
from pyreason import Position

_ROOT = Path(__file__).resolve().parent.parent
_LOGS = [path for path in sorted(_ROOT.glob("examples/*.log")) if path.stem != "mistake"]
_LOGS += sorted(_ROOT.glob("asp/examples/*.log"))
_CELLS = 9


def run() -> Iterator[Figure]:
    for path in _LOGS:
        yield why_against_sheet(path)
    yield _puzzle()
    yield from _growth()


def why_against_sheet(path: Path) -> Figure:
    """Both start from a log that has been read, but not grounded. The cells are drawn from those that it settles."""
    position = pyreason.load(path)
    settled = [cell for cell in position.sheet().to_dict()["cells"] if cell["state"] != "open"]
    at_first = position.upto(0).sheet().to_dict()["cells"]
    settled = [cell for cell in settled if cell not in at_first] or settled  # my own cards would flatter the median
    cells = Random(0).sample(settled, min(_CELLS, len(settled)))
    sheets, whys, steps = [], [], []
    for cell in cells:
        sheets.append(timed(lambda: _fresh(position).sheet().to_dict()))
        whys.append(
            timed(lambda c: steps.append(len(_fresh(position).why(c["place"], c["item"]).to_dict()["steps"])), cell)
        )
    title = (
        f"`why` on {path.name} (steps: median {median(steps or [0]):g}, most {max(steps or [0])}), against its sheet"
    )
    return Figure(title, median(whys or [0]), median(sheets or [1]), "4x")


def _puzzle() -> Figure:
    why = ("why", str(_ROOT / "benchmarks/stalls.lp"), "stall(5,cy,jam,pink,ayr,pie)")
    sheet = ("sheet", str(_ROOT / "examples/clue.log"))
    ours, baseline = (median(process("-m", "pyreason", *command)[0] for _ in range(3)) for command in (why, sheet))
    return Figure(
        "`why` on a row of a five by five logic grid, against a Clue sheet, as processes", ours, baseline, "20x"
    )


def _fresh(position: Position) -> Position:
    return position.upto(len(position.entries))


def _growth() -> Iterator[Figure]:
    usual, long = (pyreason.loads(random_game(1, turns=turns).text()) for turns in (20, 200))
    both = "holds(P, rope), holds(P, pipe), player(P)"
    yield from _tenfold("`ask` on a log of 200 turns, against 20", lambda log: _fresh(log).ask(both), long, usual)
    opening = pyreason.loads("game: clue\nplayers: Ann, Bob, Cat, Dan\nhands: 5, 5, 4, 4")
    pairs = "holds(bob, A), holds(cat, B), card(A, {}), card(B, {})"
    many, few = pairs.format("_", "_"), pairs.format("weapon", "suspect")
    yield from _tenfold("`ask` with 420 rows, against 36", lambda text: _fresh(opening).ask(text), many, few, "11.7x")
    yield from _tenfold("10,000 `worlds`, against 1,000", lambda n: _fresh(opening).worlds(n).to_dict(), 10_000, 1_000)


def _tenfold(
    title: str, job: Callable[..., object], large: object, usual: object, aim: str = "10x"
) -> Iterator[Figure]:
    times = [(timed(job, large), timed(job, usual)) for _ in range(3)]
    yield Figure(title, min(pair[0] for pair in times), min(pair[1] for pair in times), aim)
    yield Figure("The same: peak of memory in Python", _peak(job, large), _peak(job, usual), aim, "MB")


def _peak(job: Callable[..., object], argument: object) -> float:
    tracemalloc.start()
    try:
        job(argument)
        return tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()
