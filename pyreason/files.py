"""Where the shipped files are, and how files are written so that nothing is lost or left behind."""

import glob
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import BinaryIO

from pyreason.errors import LogError

_inputs: ContextVar[set[Path | int] | None] = ContextVar("inputs", default=None)
_SECONDS_TO_WAIT = 20
# It waits for the end of its input. A process of ours that outlives us for a moment may make the folder again.
_JANITOR = """
import shutil, sys, time
if not sys.stdin.read():
    for _ in range(10):
        shutil.rmtree(sys.argv[1], ignore_errors=True)
        time.sleep(0.5)
"""


@cache
def shipped(folder: str) -> Path:
    """`asp` or `notebooks`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parent
    packed = package / "_data" / folder
    return packed if packed.is_dir() else package.parent / folder


def cache_folder() -> Path:
    """Raises RuntimeError where there is no home folder."""
    if chosen := os.environ.get("PYREASON_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("pyreason", appauthor=False)


@contextmanager
def guarding_inputs() -> Iterator[None]:
    """For one command: nothing that it writes may replace a file that it has read."""
    token = _inputs.set({0})  # standard input may be a file too
    try:
        yield
    finally:
        _inputs.reset(token)


def note_input(path: Path) -> None:
    if (inputs := _inputs.get()) is not None:
        inputs.add(path.absolute())


def check_output(path: Path) -> None:
    """Raise LogError if there can be no such file, or it is an input of the command under any of its names."""
    if path.is_dir():
        raise LogError("this is a folder, where a file is to be written", source=str(path))
    if not path.parent.is_dir():
        raise LogError(f"there is no such folder as {path.parent}", source=str(path))
    inputs = _inputs.get()
    if not (inputs and path.is_file()):
        return
    modules = list(sys.modules.values()) if path.suffix == ".py" else []  # a strategy may import the user's own
    target = path.stat()
    for each in (*inputs, *(getattr(module, "__file__", None) or "" for module in modules)):
        with suppress(OSError):
            if os.path.samestat(os.stat(each), target):  # noqa: PTH116 (it may be a descriptor)
                raise LogError("this command reads this file, and will not replace it; name another", source=str(path))


@contextmanager
def replacing(path: Path, editing: bool = False) -> Iterator[BinaryIO]:
    """Write a file that takes the place of `path` only once it is whole and on disk.

    It may be an input of the command only when `editing`, as the log at the prompt is.
    """
    if not editing:
        check_output(path)
    target = path.resolve()
    if target.exists() and not target.is_file():  # a device or a pipe, such as /dev/null, must not be replaced
        with path.open("wb") as stream:
            yield stream
        return
    clear_drafts(target)
    draft = target.with_name(f".{target.name[:100]}.{os.getpid()}-{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):  # no name, or one that the user never gave
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Against our own other processes. The lock lies in the cache, so that nothing is left beside the file."""
    from hashlib import sha256

    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError, RuntimeError):  # with no lock to be had, a last look at the file must guard it
            name = sha256(os.fsencode(path.resolve())).hexdigest()
            stack.enter_context(FileLock(cache_folder() / "locks" / name, timeout=_SECONDS_TO_WAIT))
        yield


def clear_drafts(path: Path) -> None:
    """Those of this file that a killed process left behind. A draft's name has its writer's process id."""
    target = path.resolve()
    with suppress(OSError):
        for draft in target.parent.glob(f".{glob.escape(target.name[:100])}.*-????????.tmp"):
            from psutil import pid_exists

            writer = draft.stem.rpartition(".")[2].partition("-")[0]
            if writer.isdecimal() and not pid_exists(int(writer)):
                draft.unlink()


def write_whole(path: Path, content: str | bytes, editing: bool = False) -> None:
    with replacing(path, editing) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """If this process is killed, another one removes the folder."""
    from subprocess import DEVNULL, PIPE, Popen
    from tempfile import TemporaryDirectory

    folder = TemporaryDirectory(prefix="pyreason-")
    command = [sys.executable, "-I", "-S", "-c", _JANITOR, folder.name]
    with Popen(command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True) as janitor, folder:
        try:
            yield Path(folder.name)
        finally:
            janitor.communicate(b"not needed")
