"""What each backend is worth: a sheet with it, and with it taken away. Then how a sheet grows. All in CPU time."""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

from benchmarks.clue_games import random_game
from benchmarks.measure import Figure
from benchmarks.werewolf import FIVE, TEN, day
from pyreason.engine import reasoning
from pyreason.engine.sampling import importance
from pyreason.files import shipped
from pyreason.games.reading import read_log
from pyreason.limits import TimeLimitError, time_limit

_SECONDS = 20
LOOP = """sq((1..7,1..8)). next((X,Y),(X+1,Y); (X,Y),(X,Y+1)) :- sq((X,Y)). { seg(A,B) } :- next(A,B), sq(B).
    link(A,B; B,A) :- seg(A,B). :- sq(A), #count { B : link(A,B) } != 2.
    joined((1,1)). joined(B) :- joined(A), link(A,B). :- sq(A), not joined(A).
    :- X = 2..6, Y = 1..7, Y != 4, not seg((X,Y),(X+1,Y)). #show seg/2."""


def _without(backend: reasoning.Backend | None, text: str, folder: str) -> tuple[float, str]:
    """(the seconds that it takes to reason about the log, how good the odds are)."""
    log = read_log(text, folder=Path(folder))
    attempts, _, start = reasoning.attempts, log.program, time.process_time()

    def others(*arguments):
        return (each for each in attempts(*arguments) if not backend or each.name != backend.name)

    try:
        with patch.object(reasoning, "attempts", others), time_limit(_SECONDS):
            knowledge = log.knowledge
            knowledge.tally(list(log.program.atoms("holds", 2).values()))
        sampled = f"within {knowledge.error:.3f}" if knowledge.error_trusted else "error unknown"
        result = "exact" if knowledge.exact else sampled
    except TimeLimitError:
        result = "stopped"
    except reasoning.OutOfBudgetError:
        result = "no odds"
    return time.process_time() - start, result


def _whole(*arguments: object) -> float:
    """The least of three processes."""
    seconds = []
    for _ in range(3):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run([sys.executable, "-m", "pyreason", *map(str, arguments)], capture_output=True, check=True)
        seconds.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return min(seconds)


def _cards(hand: int, hidden: int) -> str:
    return random_game(1000, "generalized-clue", 5, 1, extra_header=f"hands: {hand}\nhidden: {hidden}").text()


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:

        def written(name: str, text: str) -> Path:
            (path := Path(folder, name)).write_text(text, "utf-8")
            return path

        written("loop.lp", LOOP)
        written("ships.lp", (shipped("asp") / "examples" / "battleships.lp").read_text("utf-8"))
        large = random_game(1000, "generalized-clue", 7, 100, extra_header="hands: 16\nhidden: 16", spectator=True)
        positions = [
            (reasoning.BY_CLINGO, "a loop puzzle", "game: loop.lp"),
            (reasoning.TABLE, "expert Planet X", "game: planet-x\nboard: expert\nsurvey asteroids 1-6: 2"),
            (reasoning.DIAGRAM, "Clue for six", random_game(1000, "clue", 6, 10).text()),
            (reasoning.PIECES, "Battleships", "game: ships.lp\nE5: hit"),
            (reasoning.COLUMNS, "Werewolf for five", day(FIVE, 5, 1, None)),
            (reasoning.SAMPLING, "Werewolf for ten", day(TEN, 10, 1, 0)),
        ]
        for backend, name, text in positions:
            _without(None, text, folder)  # imports, and the table
            (ours, result), (theirs, otherwise) = _without(None, text, folder), _without(backend, text, folder)
            yield Figure(f"{name} ({result}), against the same without {backend.name} ({otherwise})", ours, theirs)
        ours, result = _without(None, large.text(), folder)
        with patch.object(importance, "guides", lambda *_: iter(())):
            theirs, otherwise = _without(None, large.text(), folder)
        yield Figure(f"Generalized Clue, 128 cards ({result}), against the same unguided ({otherwise})", ours, theirs)

        clue = _whole("sheet", written("clue.log", random_game(1000, "clue", 4, 20).text()))
        yield Figure("the loop puzzle, against a Clue sheet", _whole("sheet", Path(folder, "loop.lp")), clue, "3x")
        small, big = (_whole("sheet", written("free.lp", f"{{ x(1..{size}) }}.")) for size in (1_000, 10_000))
        yield Figure("10,000 free choices, against a Clue sheet", big, clue, "8x")
        yield Figure("the same, against 1,000", big, small, "10x")
        pairs = "holds(P,C), holds(P,D), C < D"
        few, many = (_whole("ask", written("ask.log", _cards(*sizes)), pairs, "--json") for sizes in ((4, 1), (11, 5)))
        yield Figure("`ask` for all pairs of 60 cards, against 21, which have a ninth of the rows", many, few, "9x")
