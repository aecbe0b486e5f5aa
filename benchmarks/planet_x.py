"""The expert board's 1,138,272 maps: the first listing, a sheet from the cache, and the first move."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import clingo

import pyreason
from benchmarks.measure import Figure, plain_program, process, timed
from pyreason.engine import setup
from pyreason.games.planet_x import catalogue
from pyreason.games.reading import read_log

OPENING = "game: planet-x\nboard: expert\n" + "".join(
    f"topic {topic}: {title}\n"
    for topic, title in zip(
        "ABCDEF",
        (
            "asteroids",
            "comets",
            "comets, asteroids",
            "gas clouds, comets",
            "dwarf planets, comets",
            "gas clouds, asteroids",
        ),
        strict=True,
    )
)
EARLY = OPENING + "survey dwarf planets 2-8: 0\nresearch D: No gas cloud is adjacent to a comet.\n"


def run() -> Iterator[Figure]:
    listing = _plain_listing()
    with _empty_cache() as folder:
        first = timed(lambda: read_log(OPENING).game.setup.table())
        yield Figure("first listing of the expert board; clingo, reading no map", first, listing, "1.5x")
        for name, log in (("no entries", OPENING), ("two entries", EARLY)):
            seconds = min(_from_the_cache(log, "sheet") for _ in range(3))
            yield Figure(f"expert sheet, {name}, table on disk; the same listing", seconds, listing, "1/50")
        seconds = min(_from_the_cache(OPENING, "advise") for _ in range(3))
        yield Figure("first expert move, table on disk; the same listing", seconds, listing, "1/15")
        (path := folder / "opening.log").write_text(OPENING, "utf-8")
        for command, allowed in (("sheet", 500), ("advise", 1024)):
            peak = process("-m", "pyreason", command, str(path))[1]
            yield Figure(f"memory of `pyreason {command}` on all expert maps; the allowance", peak, allowed, "1x", "MB")


def _plain_listing() -> float:
    """The hardest baseline to beat: to read the maps as well takes clingo's Python API several times as long."""
    start = time.perf_counter()
    control = clingo.Control(["0", "--warn=none"])
    control.add(plain_program(read_log(OPENING)))
    control.ground([("base", [])])
    control.solve()
    seconds = time.perf_counter() - start
    assert control.statistics["summary"]["models"]["enumerated"] == 1_138_272
    return seconds


def _from_the_cache(log: str, question: str) -> float:
    _forget()
    return timed(lambda: getattr(pyreason.loads(log), question)().to_dict())


def _forget() -> None:
    """All that a new process would not have."""
    for kept in (setup._kept_table, setup._kept_program, catalogue.catalogue_of):
        kept.cache_clear()


@contextmanager
def _empty_cache() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, PYREASON_CACHE=folder):
        _forget()
        yield Path(folder)
