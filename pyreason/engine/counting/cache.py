"""Tables on disk. Whatever is wrong with the cache only costs the time to list again."""

import os
from contextlib import suppress
from pathlib import Path

import numpy as np

from pyreason.engine.counting.table import Table
from pyreason.engine.worlds import Worlds
from pyreason.files import cache_folder, clear_drafts, replacing

_MOST_BYTES = 500 * 2**20
_TABLES = f"{'[0-9a-f]' * 64}.npz"


def load_table(key: str) -> Table | None:
    with suppress(OSError, RuntimeError):
        os.utime(cache_folder() / f"{key}.npz")  # the tables least lately used are dropped first
    try:
        # The archive's checksums find damage, and the key inside finds a file under the wrong name.
        with (cache_folder() / f"{key}.npz").open("rb") as stream, np.load(stream, allow_pickle=False) as stored:
            names, bits, size = stored["names"].tolist(), stored["bits"], int(stored["size"])
            if stored["key"] != key or bits.shape != (len(names), -(-size // 64)) or bits.dtype != np.uint64:
                return None
            worlds = Worlds({name: row for row, name in enumerate(names)}, bits, size)
            return Table(worlds, frozenset(stored["fingerprints"].tolist()))
    except Exception:  # a damaged archive can fail in any way
        return None


def store_table(key: str, table: Table) -> None:
    with suppress(OSError, RuntimeError):  # RuntimeError: there is no home folder
        folder = cache_folder()
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(folder / f"{key}.npz") as stream:
            np.savez(
                stream,
                key=key,
                names=np.array(list(table.worlds.rows), dtype=np.str_),
                bits=table.worlds.bits,
                size=table.worlds.size,
                fingerprints=np.array(sorted(table.fingerprints), dtype=np.int64),
            )
        _drop_oldest(folder)


def _drop_oldest(folder: Path) -> None:
    """Every edit of a rule leaves a table behind, and a process that is killed while it writes leaves a draft."""
    for draft in folder.glob(f".{_TABLES}.*.tmp"):
        clear_drafts(folder / f"{draft.name.split('.')[1]}.npz")
    room = _MOST_BYTES
    for path in sorted(folder.glob(_TABLES), key=lambda path: -path.stat().st_mtime):
        room -= path.stat().st_size
        if room < 0:
            path.unlink()
