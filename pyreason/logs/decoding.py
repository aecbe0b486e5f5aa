"""Bytes to text, whatever editor saved them."""

import re
from pathlib import Path

from pyreason.errors import LimitError, LogError
from pyreason.files import note_input
from pyreason.limits import MAX_LOG_BYTES

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251", "ascii")
_ASCII = re.compile(rb"[\x01-\x7f]*")
_DOCUMENTS = {b"PK\x03\x04": "a .docx, .odt or other zipped document", b"{\\rtf": "rich text (RTF)", b"%PDF": "a PDF"}


def read_bytes(path: Path) -> bytes:
    """At most one byte over the limit, so that an endless file is refused at once."""
    note_input(path)
    try:
        with path.open("rb") as stream:
            return stream.read(MAX_LOG_BYTES + 1)
    except (OSError, ValueError) as error:
        raise LogError(f"cannot be read: {getattr(error, 'strerror', error)}", source=str(path)) from None


def encoding_of(data: bytes) -> str:
    if _ASCII.fullmatch(data):  # there is nothing to detect, and loading chardet takes longer than most commands
        return "utf-8"
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data), compat_names=False)
    return found["encoding"] or "utf-8"


def decode(data: bytes, source: str) -> str:
    check_bytes(len(data), source)
    for start, kind in _DOCUMENTS.items():
        if data.startswith(start):
            raise LogError(f"this is {kind}; save it as plain text", 1, source)
    try:
        return data.decode(encoding_of(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, data.find(error.object) + error.start) + 1
        raise LogError("this is not text in UTF-8, UTF-16, Windows-1252 or Windows-1251", line, source) from None


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


def check_bytes(size: int, source: str) -> None:
    if size > MAX_LOG_BYTES:
        raise LimitError(f"{source} is over the limit of {MAX_LOG_BYTES // 2**20} MB for a file")
