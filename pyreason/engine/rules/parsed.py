"""What clingo's parser made of the files in `asp/`, kept on disk as Python keeps its bytecode.

Every command reads a dozen of them, which would be a tenth of its time. A note that is lost or damaged is made again.
"""

import json
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import clingo

from pyreason import __version__
from pyreason.files import cache_folder, write_whole


def noted(question: str, file: str, text: str, answer: Callable[[], list[Any]]) -> list[Any]:
    """The `answer` about a file's text, which must survive as JSON. `file` is as an error would name it."""
    if not file.startswith("asp/"):
        return answer()
    asked = [__version__, clingo.__version__, question, text]
    name = f"parsed/{zlib.crc32(json.dumps(asked).encode()):08x}.json"
    with suppress(OSError, RuntimeError, ValueError, TypeError):  # RuntimeError: there is no home folder
        key, check, found = json.loads((cache_folder() / name).read_bytes())
        if key == asked and check == zlib.crc32(json.dumps(found).encode()):
            return list(found)
    found = answer()
    with suppress(OSError, RuntimeError):
        (cache_folder() / name).parent.mkdir(parents=True, exist_ok=True)
        write_whole(cache_folder() / name, json.dumps([asked, zlib.crc32(json.dumps(found).encode()), found]))
    return found
