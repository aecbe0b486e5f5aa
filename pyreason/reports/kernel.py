"""What the runner does inside a notebook's kernel."""

import gc
import os
import site
import sys
import sysconfig
from contextlib import ExitStack
from pathlib import Path, PurePath
from types import ModuleType
from typing import Any

from pyreason.engine.rules.files import RULE_SUFFIXES, shipped_in_use
from pyreason.progress import progress_bar, showing_progress

PART = "application/vnd.pyreason.report+json"
"""The type of the outputs that `kit` hands to the runner."""

_while_running = ExitStack()
_read: set[Path] = set()
_written: set[Path] = set()


def in_report() -> bool:
    return "PYREASON_REPORT" in os.environ


def prepare() -> None:
    """Runs before a report's first cell."""
    import altair

    from pyreason.views.charts import VEGA_LITE

    # Altair's usual output loads Vega from the network, and nbformat refuses the type of its plain one.
    altair.renderers.register("pyreason", lambda spec, **_: {VEGA_LITE: spec})
    altair.renderers.enable("pyreason")
    altair.data_transformers.disable_max_rows()
    gc.set_threshold(100_000)  # games keep many objects, and leave few cycles
    sys.addaudithook(_note_reading)
    name = os.environ["PYREASON_REPORT"]  # several reports may share the terminal
    _while_running.enter_context(showing_progress(lambda label, total: progress_bar(f"{name}: {label}", total)))


def _note_reading(event: str, arguments: tuple[Any, ...]) -> None:
    """An audit hook that notes the rule files, logs and data that are opened, so that a notebook need not list them.

    Libraries open their own files by absolute paths, so a relative path is the user's, whatever its suffix.
    """
    path = Path(arguments[0]) if event == "open" and isinstance(arguments[0], str | PurePath) else None
    if path and (path.suffix.lower() in (*RULE_SUFFIXES, ".log", ".csv") or not path.is_absolute()):
        files = _written if arguments[2] & (os.O_WRONLY | os.O_RDWR) else _read
        files.add(path.absolute())


def finish() -> None:
    """Runs after a report's last cell, and tells which files it rests on: those read, and the user's own modules."""
    from IPython.display import display

    files = (vars(module).get("__file__") for module in list(sys.modules.values()) if isinstance(module, ModuleType))
    paths = {Path(file).absolute() for file in files if isinstance(file, str) and file.endswith(".py")}
    package = str(Path(__file__).parents[1])
    installed = (*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib"), package)
    own = {path for path in paths if path.is_relative_to(Path.cwd()) and not str(path).startswith(installed)}
    read = (_read | own | shipped_in_use()) - _written
    display({PART: {"kind": "read", "files": sorted(map(str, read))}}, raw=True)  # type: ignore[no-untyped-call]
