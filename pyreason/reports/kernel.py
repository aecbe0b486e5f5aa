"""The runner's side of a notebook's kernel, and how the two talk."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from pyreason.progress import Advance, showing_progress

PART = "application/vnd.pyreason.report+json"
"""The type of the outputs that `kit` hands to the runner."""
PROGRESS = "\x1e"
"""Starts a line of standard error that holds [label, done, total]; done is null at the end."""

_SECONDS_A_MESSAGE = 0.25
_while_running: list[ExitStack] = []


def prepare() -> None:
    """Runs before a report's first cell."""
    import altair

    from pyreason.views.charts.output import VEGA_LITE

    # Altair's usual output loads Vega from the network, and nbformat refuses the type of its plain one.
    altair.renderers.register("pyreason", lambda spec, **_: {VEGA_LITE: spec})
    altair.renderers.enable("pyreason")
    altair.data_transformers.disable_max_rows()
    _while_running.append(ExitStack())
    _while_running[-1].enter_context(showing_progress(_relay))


def in_report() -> bool:
    return bool(_while_running)


@contextmanager
def _relay(label: str, total: int | None) -> Iterator[Advance]:
    due = 0.0

    def send(done: int | None) -> None:
        nonlocal due
        if done is None or time.monotonic() >= due:
            sys.stderr.write(f"{PROGRESS}{json.dumps([label, None if done is None else int(done), total])}\n")
            due = time.monotonic() + _SECONDS_A_MESSAGE

    try:
        yield send
    finally:
        send(None)
