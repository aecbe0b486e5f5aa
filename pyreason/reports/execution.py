"""Running a notebook with papermill, in a kernel of this very Python."""

import copy
import json
import logging
import os
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient.exceptions import DeadKernelError

from pyreason.engine.rules.faults import RuleError
from pyreason.errors import LimitError, LogError
from pyreason.files import temporary_folder
from pyreason.progress import Advance, progress
from pyreason.reports.kernel import PROGRESS
from pyreason.reports.notebooks import Notebook
from pyreason.views.terminal import printable

_KERNEL = "python3"
_CALL = "__import__('pyreason.reports.kernel').reports.kernel.{}()"
_ADDED = "injected-parameters"
_SECONDS_TO_RESPOND = 300  # far more than the libraries' defaults, which a busy machine exceeds
COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


def execute(notebook: Notebook, values: Mapping[str, Any]) -> list[Any]:
    """Its cells with their outputs. Whatever stops it is raised as a LogError or a LimitError."""
    node = copy.deepcopy(notebook.node)
    node.nbformat_minor = max(node.nbformat_minor, 5)
    node.metadata.kernelspec = {"name": _KERNEL, "language": "python", "display_name": "Python 3"}
    # An earlier run of papermill may have left its own values in the file.
    node.cells = [cell for cell in node.cells if _ADDED not in cell.metadata.get("tags", ())]
    new_cell: Any = nbformat.v4.new_code_cell
    node.cells = [new_cell(_CALL.format("prepare")), *node.cells, new_cell(_CALL.format("finish"))]
    for number, cell in enumerate(node.cells):
        cell.id = f"cell-{number}"
    logging.getLogger("papermill").setLevel(logging.CRITICAL)  # it would repeat what is raised
    with temporary_folder() as scratch, _kernel(scratch) as kernel:
        source = scratch / "report.ipynb"
        source.write_text(json.dumps(node), "utf-8")
        try:
            with ExitStack() as bars:
                done = papermill.execute_notebook(
                    source,
                    None,
                    dict(values),
                    progress_bar=False,
                    start_timeout=_SECONDS_TO_RESPOND,
                    iopub_timeout=_SECONDS_TO_RESPOND,
                    km=kernel,
                    stderr_file=_Relay(bars),
                    extra_arguments=["--HistoryManager.enabled=False"],
                )
        except papermill.PapermillExecutionError as error:
            raise _failure(error, notebook) from None
        except DeadKernelError:
            raise LimitError(f"the kernel of {notebook.name} died; memory may have run out") from None
    # papermill takes sys.exit(0) for success, though the cells after it have not run.
    if any(output.output_type == "error" for cell in done.cells for output in cell.get("outputs", ())):
        raise LogError("the notebook stopped before its end", source=notebook.argument)
    done.cells[-1].source = ""
    return [cell for cell in done.cells[1:] if _ADDED not in cell.metadata.get("tags", ())]


class _Kernel(AsyncKernelManager):
    """papermill closes neither a kernel that it is lent, nor its own connection to it."""

    connection: Any = None

    def client(self, **settings: Any) -> Any:
        self.connection = super().client(**settings)
        return self.connection


@contextmanager
def _kernel(scratch: Path) -> Iterator[_Kernel]:
    # With no folders to search, no other environment's `python3` can stand in for this one.
    kernel = _Kernel(kernel_name=_KERNEL, kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    assert kernel.kernel_spec
    # The same order of sets on every run, and none of the user's IPython start-up files.
    kernel.kernel_spec.env |= {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "IPYTHONDIR": str(scratch)}
    kernel.connection_file = str(scratch / "kernel.json")
    if os.name != "nt" and len(os.fsencode(scratch)) < 90:  # opens no port, but a socket's path must be short
        kernel.transport, kernel.ip = "ipc", str(scratch / "k")
    try:
        yield kernel
    finally:
        if kernel.has_kernel:
            run_sync(kernel.shutdown_kernel)(now=sys.exception() is not None)
        if kernel.connection:
            kernel.connection.stop_channels()


def _failure(error: Any, notebook: Notebook) -> Exception:
    if error.ename == "KeyboardInterrupt":
        return LogError("the notebook was interrupted", source=notebook.argument)
    if error.ename in ("LimitError", "TimeLimitError", "MemoryError"):
        return LimitError(f"{notebook.argument}: {error.evalue or 'memory ran out'}")
    if error.ename in (LogError.__name__, RuleError.__name__):
        return LogError(error.evalue)
    trace = COLOUR_CODES.sub("", "\n".join(error.traceback[2:-1])).strip()
    cause = f"{error.ename}: {error.evalue}\n{trace}".strip()
    # The runner's own cells are not counted.
    sources = [cell.source for cell in notebook.node.cells if cell.cell_type == "code"]
    where = f"code cell {sources.index(error.source) + 1}" if error.source in sources else "setting up"
    return LogError(f"{where} failed with {cause}", source=notebook.argument)


class _Relay:
    """Stands in for the kernel's standard error: progress goes to this process's display, the rest is passed on."""

    def __init__(self, bars: ExitStack) -> None:
        self._bars, self._unfinished = bars, ""
        self._shown: tuple[str, Advance] | None = None

    def write(self, text: str) -> None:
        *lines, self._unfinished = (self._unfinished + text).split("\n")
        for line in lines:
            said, _, message = line.partition(PROGRESS)
            if said:
                print(printable(COLOUR_CODES.sub("", said.rpartition("\r")[2])), file=sys.stderr)
            if message.startswith('["'):
                self._advance(*json.loads(message))

    def _advance(self, label: str, done: int | None, total: int | None) -> None:
        if self._shown and (done is None or self._shown[0] != label):
            self._bars.close()
            self._shown = None
        if done is not None:
            self._shown = self._shown or (label, self._bars.enter_context(progress(label, total)))
            self._shown[1](done)

    def flush(self) -> None:
        sys.stderr.flush()
