"""The log of a game whose state changes goes in, and the states that are now possible come out, with their odds."""

from collections import deque

import numpy as np

from pyreason.engine.knowledge import Knowledge, Listed
from pyreason.engine.rules.history import NOW
from pyreason.engine.rules.vocabulary import DETAIL, HOLDS, SECRET, TRUE_NOW
from pyreason.engine.sampling.sampled import KEPT, Sampled
from pyreason.engine.terms import show
from pyreason.model.log import Log
from pyreason.play.host import Host


def present(log: Log) -> Knowledge | None:
    """A world is one state with its `holds/2`, `detail/1` and secret. None if the entries leave none."""
    (belief,) = deque(Host.for_log(log).follow(log), maxlen=1)
    if not belief.window.alive:
        return None
    cells = belief.columns(belief.referee.cells, HOLDS, DETAIL, SECRET)
    columns = dict.fromkeys(log.program.world_atoms, 0)
    columns |= {show((name[0], *of)): column for name in (HOLDS, DETAIL) for of, column in cells[name].items()}
    columns |= {show(("detail", (NOW, ("secret", *of)))): column for of, column in cells[SECRET].items()}
    columns |= {show(("detail", (NOW, (TRUE_NOW[0], fact)))): column for fact, column in belief.facts().items()}
    worlds = belief.as_worlds(columns, distinct=True)
    if belief.variance:
        return Sampled(
            log.program, (), worlds.draw(KEPT, np.random.default_rng(0)), 3 * (belief.variance + 1 / (4 * KEPT)) ** 0.5
        )
    return Listed(log.program, (), worlds)
