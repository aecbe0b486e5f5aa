"""The one cache on disk: the shipped rules as read, lasting groundings, tables, and an unfinished run's games.

Whatever is wrong with it, be it damaged, full or read-only, only costs the time to do the work again.
"""

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from pyreason import __version__
from pyreason.files import cache_folder

Value = TypeVar("Value")
_MOST_BYTES = 500 * 2**20
_FAULTS = (OSError, RuntimeError)  # RuntimeError: there is no home folder


def _entry(key: tuple[object, ...]) -> tuple[Path, bytes]:
    """A key begins with the kind of entry. The file begins with the whole key, so that its name can be short."""
    label = repr((__version__, key)).encode()
    return cache_folder() / "kept" / f"{key[0]}-{zlib.crc32(label):08x}", label


def load(*key: object) -> Any:
    """None unless it was stored, and is whole."""
    with suppress(*_FAULTS, AttributeError, ImportError, TypeError):  # in a checkout, a class may have changed since
        path, label = _entry(key)
        data = memoryview(path.read_bytes())
        if data[4 : 4 + len(label)] == label and int.from_bytes(data[:4]) == zlib.crc32(data[4:]):
            with suppress(OSError):
                path.touch()
            return pickle.loads(data[4 + len(label) :])
    return None


def store(value: object, *key: object) -> None:
    """The entries that were least lately used make room. One that is half written fails its checksum."""
    with suppress(*_FAULTS):
        path, label = _entry(key)
        path.parent.mkdir(parents=True, exist_ok=True)
        data = label + pickle.dumps(value)
        checksum = zlib.crc32(data)
        path.write_bytes(checksum.to_bytes(4) + data)
        # To measure every entry is slow, so the checksum draws lots: once for each fiftieth of the room that is filled.
        if checksum % (_MOST_BYTES // 50) < len(data):
            room = _MOST_BYTES
            for entry in sorted(path.parent.iterdir(), key=lambda entry: -entry.stat().st_mtime):
                room -= entry.stat().st_size
                if room < 0:
                    entry.unlink()


def kept(make: Callable[[], Value], *key: object) -> Value:
    """What `make` gives, from the cache if it is there."""
    if (value := load(*key)) is None and (value := make()) is not None:
        store(value, *key)
    return cast(Value, value)


def discard(*key: object) -> None:
    with suppress(*_FAULTS):
        _entry(key)[0].unlink()
