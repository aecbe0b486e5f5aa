"""clingo's grounder, which cannot be interrupted. These functions run in the sandbox."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import clingo

from pyreason.engine.faults import clingo_errors


def write_aspif(text: str, path: str) -> None:
    """Ground into a file, in clingo's own exchange format."""
    with _control() as control:
        control.register_backend(clingo.BackendType.Aspif, path, replace=True)
        with control.backend() as backend:
            backend.add_rule([backend.add_atom()])  # atom 1 is TRUE
        control.add(text)
        control.ground([("base", [])])
        control.solve()  # solves nothing, the solver being replaced, but ends the program
    del control, backend  # closes the file


def proofread(text: str) -> None:
    """Find syntax errors and unsafe variables, grounding nothing."""
    with _control() as control:
        control.add(text)
        control.ground([])


def undefined_operations(text: str) -> list[tuple[int, int]]:
    """The line and column of arithmetic such as `rope + 1`, for which clingo silently drops a rule."""
    notes: list[str] = []
    options = ["--warn=none", "--warn=operation-undefined"]
    control = clingo.Control(options, lambda _, note: notes.append(note), message_limit=200)
    control.add(text)
    control.ground([("base", [])])
    return [(int(line), int(column)) for line, column in re.findall(r"^<block>:(\d+):(\d+)", "\n".join(notes), re.M)]


@contextmanager
def _control() -> Iterator[clingo.Control]:
    with clingo_errors() as logger:
        yield clingo.Control(["--warn=none"], logger)
