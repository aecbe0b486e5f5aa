"""The runner's side of a notebook's kernel, and how the two talk."""

import json
import os
import site
import sys
import sysconfig
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath
from types import ModuleType
from typing import Any

from pyreason.progress import Advance, showing_progress

PART = "application/vnd.pyreason.report+json"
"""The type of the outputs that `kit` hands to the runner."""
PROGRESS = "\x1e"
"""Starts a line of standard error that holds [label, done, total]; done is null at the end."""

_SECONDS_A_MESSAGE = 0.25
_while_running: list[ExitStack] = []
_read: set[Path] = set()
_written: set[Path] = set()


def prepare() -> None:
    """Runs before a report's first cell."""
    import altair

    from pyreason.views.charts import VEGA_LITE

    # Altair's usual output loads Vega from the network, and nbformat refuses the type of its plain one.
    altair.renderers.register("pyreason", lambda spec, **_: {VEGA_LITE: spec})
    altair.renderers.enable("pyreason")
    altair.data_transformers.disable_max_rows()
    sys.addaudithook(_note_reading)
    _while_running.append(ExitStack())
    _while_running[-1].enter_context(showing_progress(_relay))


def _note_reading(event: str, arguments: tuple[Any, ...]) -> None:
    """Every rule file and log that is opened, so that any notebook has its provenance without asking for it."""
    path = arguments[0] if event == "open" else None
    if isinstance(path, str | PurePath) and str(path).lower().endswith((".lp", ".log")):
        (_written if arguments[2] & (os.O_WRONLY | os.O_RDWR) else _read).add(Path(path).absolute())


def finish() -> None:
    """Runs after a report's last cell, and tells which files it rests on: those read, and the user's own modules."""
    from IPython.display import display

    files = (vars(module).get("__file__") for module in list(sys.modules.values()) if isinstance(module, ModuleType))
    installed = (
        *site.getsitepackages(),
        site.getusersitepackages(),
        sysconfig.get_path("stdlib"),
        str(Path(__file__).parents[1]),
    )
    paths = {Path(file).absolute() for file in files if isinstance(file, str) and file.endswith(".py")}
    own = {path for path in paths if path.is_relative_to(Path.cwd()) and not str(path).startswith(installed)}
    display({PART: {"kind": "read", "files": sorted(map(str, (_read | own) - _written))}}, raw=True)  # type: ignore[no-untyped-call]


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
