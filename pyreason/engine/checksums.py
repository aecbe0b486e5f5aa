"""Which files in `asp/` are still as the project ships them. An edited one is treated as any user's file is.

After a change to the project's own rules, `python -m pyreason.engine.checksums` records them anew. Until then they
give the same results, a little more slowly.
"""

import hashlib
from functools import cache
from pathlib import Path

from pyreason.files import shipped, write_whole
from pyreason.logs.decoding import read_text
from pyreason.logs.lines import LINE_BREAK

RECORD = Path(__file__).with_name("checksums.txt")


def is_as_shipped(file: str, text: str) -> bool:
    """`file` is a path inside `asp/`."""
    return _line(file, text) in _recorded()


def rule_texts() -> dict[str, str]:
    """What is in `asp/` now, by path."""
    asp = shipped("asp")
    return dict(sorted((path.relative_to(asp).as_posix(), read_text(path)) for path in asp.rglob("*.lp")))


def current_record() -> str:
    return "".join(f"{_line(file, text)}\n" for file, text in rule_texts().items())


def _line(file: str, text: str) -> str:
    same_everywhere = LINE_BREAK.sub("\n", text)  # git may check a file out with Windows line ends
    return f"{hashlib.sha256(same_everywhere.encode()).hexdigest()}  {file}"


@cache
def _recorded() -> frozenset[str]:
    return frozenset(RECORD.read_text("utf-8").splitlines())


if __name__ == "__main__":
    write_whole(RECORD, current_record())
