"""The one cache on disk: parsed rule files, tables of worlds, and the games of an unfinished run.

Whatever is wrong with it, be it damaged, full or read-only, only costs the time to do the work again.
"""

import pickle
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from pyreason import __version__
from pyreason.files import cache_folder

_MOST_BYTES = 500 * 2**20
_FAULTS = (OSError, RuntimeError)  # RuntimeError: there is no home folder


def _entry(key: tuple[object, ...]) -> tuple[Path, bytes]:
    """A key begins with the kind of entry. The file begins with the whole key, so that its name can be short."""
    label = repr((__version__, key)).encode()
    return cache_folder() / "kept" / f"{key[0]}-{zlib.crc32(label):08x}", label


def has(*key: object) -> bool:
    """Whether it seems to be stored, without reading it."""
    with suppress(*_FAULTS):
        return _entry(key)[0].is_file()
    return False


def load(*key: object) -> Any:
    """None unless it was stored, and is whole."""
    with suppress(*_FAULTS):
        path, label = _entry(key)
        kept = memoryview(path.read_bytes())
        if kept[4 : 4 + len(label)] == label and int.from_bytes(kept[:4]) == zlib.crc32(kept[4:]):
            with suppress(OSError):
                path.touch()
            return pickle.loads(kept[4 + len(label) :])
    return None


def store(value: object, *key: object) -> None:
    """The entries that were least lately used make room. One that is half written fails its checksum."""
    with suppress(*_FAULTS):
        path, label = _entry(key)
        path.parent.mkdir(parents=True, exist_ok=True)
        kept = label + pickle.dumps(value)
        path.write_bytes((checksum := zlib.crc32(kept)).to_bytes(4) + kept)
        # To measure every entry is slow, so the checksum draws lots: once for each fiftieth of the room that is filled.
        if checksum % (_MOST_BYTES // 50) < len(kept):
            room = _MOST_BYTES
            for entry in sorted(path.parent.iterdir(), key=lambda entry: -entry.stat().st_mtime):
                if (room := room - entry.stat().st_size) < 0:
                    entry.unlink()


def discard(*key: object) -> None:
    with suppress(*_FAULTS):
        _entry(key)[0].unlink()
