"""Running a notebook with papermill, in a kernel of this very Python."""

import json
import logging
import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from io import TextIOBase
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient.exceptions import DeadKernelError

from pyreason.arena.workers import cores, on_cores
from pyreason.errors import LimitError, LogError
from pyreason.files import shipped, temporary_folder
from pyreason.reports.notebooks import Notebook
from pyreason.views.terminal import printable

COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_CALL = "__import__('pyreason.reports.kernel').reports.kernel.{}()"
_SECONDS_TO_RESPOND = 300  # far more than the libraries' defaults, which a busy machine exceeds

Values = Mapping[str, Any]
Outcome = list[Any] | LogError | LimitError


def execute_all(jobs: Sequence[tuple[Notebook, Values]]) -> Iterator[Outcome]:
    """Run two notebooks at a time, each on half of the cores, so that no core idles while one starts or draws."""
    share = max(1, cores() // 2)
    return on_cores((partial(_attempt, *job, share, Path.cwd()) for job in jobs), min(2, cores()))


def _attempt(notebook: Notebook, values: Values, share: int, folder: Path) -> Outcome:
    os.chdir(folder)  # a worker may have been started elsewhere
    try:
        return execute(notebook, values, share)
    except (LogError, LimitError) as error:
        return error


def execute(notebook: Notebook, values: Values, most_cores: int | None = None) -> list[Any]:
    """Run a notebook, and give its cells with their outputs. A failure is raised as a LogError or a LimitError."""
    v4: Any = nbformat.v4
    first, last = (v4.new_code_cell(_CALL.format(name)) for name in ("prepare", "finish"))
    cells = [cell | {"id": f"cell-{at}"} for at, cell in enumerate([first, *_own(notebook.node.cells), last])]
    kernelspec = {"name": "python3", "language": "python", "display_name": "Python 3"}
    settings = {"PYREASON_REPORT": notebook.name, "LOKY_MAX_CPU_COUNT": str(most_cores or cores())}
    logging.getLogger("papermill").setLevel(logging.CRITICAL)  # it would repeat what is raised
    with temporary_folder() as scratch, _kernel(scratch, settings) as kernel:
        source = scratch / "report.ipynb"
        source.write_text(json.dumps(v4.new_notebook(metadata={"kernelspec": kernelspec}) | {"cells": cells}))
        try:
            done = papermill.execute_notebook(
                source,
                None,
                dict(values),
                progress_bar=False,
                start_timeout=_SECONDS_TO_RESPOND,
                iopub_timeout=_SECONDS_TO_RESPOND,
                km=kernel,
                stderr_file=_StandardError(),
                extra_arguments=["--HistoryManager.enabled=False"],
            )
        except papermill.PapermillExecutionError as error:
            raise _failure(error, notebook) from None
        except DeadKernelError:
            raise LimitError(f"the kernel of {notebook.name} died; memory may have run out") from None
    # papermill takes sys.exit(0) for success, though the cells after it have not run.
    if not done.cells[-1].outputs:
        raise LogError("the notebook stopped before its end", source=notebook.argument)
    done.cells[-1].source = ""
    return _own(done.cells[1:])


def _own(cells: list[Any]) -> list[Any]:
    """The notebook's own cells, without the cell of values that a run of papermill puts in."""
    return [cell for cell in cells if "injected-parameters" not in cell.metadata.get("tags", ())]


class _Kernel(AsyncKernelManager):
    """papermill closes neither a kernel that it is lent, nor its own connection to it."""

    connection: Any = None

    def client(self, **settings: Any) -> Any:
        self.connection = super().client(**settings)
        return self.connection

    async def _async_interrupt_kernel(self) -> None:
        """A shutdown begins with an interrupt, of which an idle kernel would complain."""


@contextmanager
def _kernel(scratch: Path, settings: dict[str, str]) -> Iterator[_Kernel]:
    # With no folders to search, no other environment's `python3` can stand in for this one.
    kernel = _Kernel(kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    assert kernel.kernel_spec
    # The same order of sets on every run, and none of the user's IPython start-up files.
    kernel.kernel_spec.env |= settings | {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "IPYTHONDIR": str(scratch)}
    kernel.connection_file = str(scratch / "kernel.json")
    if os.name != "nt" and len(os.fsencode(scratch)) < 90:  # opens no port, but a socket's path must be short
        kernel.transport = "ipc"
        kernel.ip = str(scratch / "k")
    try:
        yield kernel
    finally:
        if kernel.has_kernel:
            run_sync(kernel.shutdown_kernel)(now=sys.exception() is not None)
        if kernel.connection:
            kernel.connection.stop_channels()


def _failure(error: Any, notebook: Notebook) -> Exception:
    if error.ename in ("LimitError", "TimeLimitError", "MemoryError"):
        return LimitError(f"{notebook.argument}: {error.evalue or 'memory ran out'}")
    # The runner's own cells are not counted.
    sources = [cell.source for cell in notebook.node.cells if cell.cell_type == "code"]
    where = f"code cell {sources.index(error.source) + 1}" if error.source in sources else "setting up"
    if error.ename in ("LogError", "RuleError"):
        return LogError(error.evalue if notebook.is_shipped else f"{error.evalue} (in {where} of {notebook.argument})")
    trace = COLOUR_CODES.sub("", "\n".join(error.traceback[2:-1])).strip()
    if error.ename in ("ImportError", "ModuleNotFoundError") and "'pyreason." in error.evalue:
        trace += (
            "\nOnly the names in the manual last from one release to the next. If this is a copy of a notebook that "
            f"an earlier release shipped, copy it again from {shipped('notebooks')}, and redo your edit."
        )
    return LogError(f"{where} failed with {error.ename}: {error.evalue}\n{trace}".strip(), source=notebook.argument)


class _StandardError(TextIOBase):
    """Passes on the kernel's standard error, with no control code but the return that redraws a progress bar."""

    def write(self, text: str) -> int:
        print(*map(printable, COLOUR_CODES.sub("", text).split("\r")), sep="\r", end="", file=sys.stderr, flush=True)
        return len(text)
