"""The prompt's lines from a pipe or a file: no questions are asked, and the sheet is drawn once, at the end."""

from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

from pyreason.games.registry import GAMES, game_class
from pyreason.limits import MAX_LOG_BYTES
from pyreason.logs.decoding import decode
from pyreason.logs.header import COMMON_KEYS, as_field, is_key
from pyreason.logs.lines import Line, split_lines

SOURCE = "<stdin>"
_MOST_HEADER_LINES = 200


def lines_of(stream: BinaryIO) -> Iterator[str]:
    """Each as soon as it arrives; but UTF-16, as PowerShell sends it, all together."""
    data = stream.readline(MAX_LOG_BYTES + 1)
    if b"\0" in data:
        data += stream.read(MAX_LOG_BYTES)
    while data:
        yield from split_lines(decode(data, SOURCE))
        data = stream.readline(MAX_LOG_BYTES + 1)


def header_from(lines: Iterator[str]) -> tuple[list[str], Iterator[str]]:
    """(the lines up to the end of the header, the rest). A header is only whole, and checked, at its end."""
    keys = {*COMMON_KEYS, *(key for name in (*GAMES, "any.lp") for key in game_class(name).header_keys)}
    header: list[str] = []
    begun = False
    for line in lines:
        content = line.partition("#")[0].strip()
        field = as_field(Line(0, content))
        if (begun and content and not (field and is_key(field.key, keys))) or len(header) == _MOST_HEADER_LINES:
            return header, chain([line], lines)
        begun = begun or (field is not None and field.key == "game")
        header.append(line)
    return header, lines
