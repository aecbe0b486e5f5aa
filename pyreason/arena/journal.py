"""The rows of an unfinished run, kept in the cache so that the same command goes on where it stopped."""

import json
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pyreason.arena.loop import Row
from pyreason.files import cache_folder, write_whole

FORMAT = 1
_SECONDS_KEPT = 30 * 24 * 3600  # for a run that nobody comes back to


class Batch(NamedTuple):
    games: range
    rows: list[Row]


class Journal:
    """A file a batch, named for its first game. Whatever is wrong with one only costs playing those games again."""

    def __init__(self, digest: str | None) -> None:
        self._digest = digest
        self._folder: Path | None = None
        with suppress(RuntimeError):  # there is no home folder
            self._folder = cache_folder() / "arena" / digest if digest else None

    def batches(self, games: int, first: int = 1) -> Iterator[Batch]:
        """From game number `first` to the next gap, or to game number `games`."""
        while first <= games and (batch := self._read(first)):
            kept = range(first, min(batch.games.stop, games + 1))
            yield Batch(kept, [row for row in batch.rows if row["game"] in kept])
            first = kept.stop

    def _read(self, first: int) -> Batch | None:
        if self._folder is None:
            return None
        try:
            stored = json.loads((self._folder / f"{first}.json").read_bytes())
            rows = [dict(zip(stored["columns"], values, strict=True)) for values in stored["rows"]]
            if (stored["format"], stored["match"], rows[0]["game"]) == (FORMAT, self._digest, first):
                return Batch(range(first, rows[-1]["game"] + 1), rows)
        except (OSError, ValueError, LookupError, TypeError):
            pass
        return None

    def keep(self, batch: Batch) -> None:
        if self._folder is None:
            return
        rows = [list(row.values()) for row in batch.rows]
        text = json.dumps({"format": FORMAT, "match": self._digest, "columns": list(batch.rows[0]), "rows": rows})
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            write_whole(self._folder / f"{batch.games.start}.json", text)

    def discard(self, games: int) -> None:
        """Unless a longer run of the same match is still to be finished."""
        if self._folder is not None and not any(batch.games[-1] > games for batch in self.batches(games + 1)):
            shutil.rmtree(self._folder, ignore_errors=True)
            with suppress(OSError):
                for other in self._folder.parent.glob("[0-9a-f]" * 64):
                    if other.stat().st_mtime < time.time() - _SECONDS_KEPT:
                        shutil.rmtree(other)
