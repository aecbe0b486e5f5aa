"""Where the shipped files are, and how a file is replaced without risk."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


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
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write a file that takes the place of `path` only once it is whole and on disk."""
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


def clear_drafts(path: Path) -> None:
    """Those of this file that a killed process left behind. A draft's name has its writer's process id."""
    target = path.resolve()
    with suppress(OSError):
        for draft in target.parent.glob(f".{glob.escape(target.name[:100])}.*-????????.tmp"):
            from psutil import pid_exists

            writer = draft.stem.rpartition(".")[2].partition("-")[0]
            if writer.isdecimal() and not pid_exists(int(writer)):
                draft.unlink()


def write_whole(path: Path, content: str | bytes) -> None:
    with replacing(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)
