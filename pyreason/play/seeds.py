"""All luck comes from one seed. Streams are named, so that drawing more from one never moves another."""

import hashlib
from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Seeds:
    """The luck of one deal of a run."""

    seed: int
    deal: int

    def number(self, *stream: str | int) -> int:
        """63 bits, to seed numpy or the engine's samples."""
        name = "/".join(map(str, (self.seed, self.deal, *stream)))
        return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest()) >> 1

    def random(self, *stream: str | int) -> Random:
        """As in `seeds.random("deal")` or `seeds.random("seat", 2)`."""
        return Random(self.number(*stream))
