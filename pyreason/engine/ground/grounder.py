"""clingo's grounder, which cannot be interrupted. These functions run in the sandbox."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager, nullcontext

import clingo

from pyreason.engine.rules.faults import clingo_errors, notes_in, solver_errors

MARK = "6 1 1"
"""aspif for "assume atom 1", which no rule file can ask for."""


def write_aspif(text: str, parts: Sequence[str], path: str) -> list[float]:
    """Ground into a file, in clingo's own exchange format.

    For a profile, each of the `parts` is then grounded alone, after a `MARK`. Returns the seconds that each took.
    """
    timings = []
    # On Windows clingo opens a path as narrow text, so a folder such as "Zoë" is entered instead of named.
    folder, name = ("", path) if path.isascii() else os.path.split(path)
    with _control() as control:
        with chdir(folder) if folder else nullcontext():
            control.register_backend(clingo.BackendType.Aspif, name, replace=True)
        with control.backend() as backend:
            close_numbering(backend)  # atom 1 is TRUE
        control.add(text)
        for number, part in enumerate(parts):
            control.add(f"part{number}", [], part)
        control.ground()
        for number in range(len(parts)):
            with control.backend() as backend:
                backend.add_assume([1])
            start = time.thread_time()
            control.ground([(f"part{number}", [])])
            timings.append(time.thread_time() - start)
        with control.backend() as backend:
            close_numbering(backend)
        control.solve()  # solves nothing, the solver being replaced, but ends the program
    return timings


def close_numbering(backend: clingo.Backend) -> None:
    """End with a fact. Where it can drop the last atom's rules, clingo 5.8 gives that number to an atom of its own."""
    backend.add_rule([backend.add_atom()])


def proofread(text: str) -> None:
    """Find syntax errors and unsafe variables, grounding nothing."""
    with _control() as control:
        control.add(text)
        control.ground([])


def least_cost(aspif: str) -> dict[int, int]:
    """The cost of an optimal answer set by priority, the highest first. It is empty if there is no answer set."""
    costs: dict[int, int] = {}
    control = clingo.Control(["--warn=none", "--eq=0"])  # see `Solver` for why equivalences are off
    with solver_errors():
        control.add(aspif)
        control.solve(on_last=lambda model: costs.update(zip(model.priority, model.cost, strict=True)))
    return costs


def undefined_operations(text: str) -> list[int]:
    """The offsets of arithmetic such as `rope + 1`, for which clingo silently drops a rule."""
    notes: list[str] = []
    options = ["--warn=none", "--warn=operation-undefined"]
    control = clingo.Control(options, lambda _, note: notes.append(note), message_limit=200)
    control.add(text)
    control.ground()
    return [at for note in notes for at, _, _ in notes_in(note, text)]


@contextmanager
def _control() -> Iterator[clingo.Control]:
    with clingo_errors() as logger:
        yield clingo.Control(["--warn=none"], logger)
