"""Bytes to text, whatever editor saved them."""

import codecs
from pathlib import Path

from pyreason.errors import LimitError, LogError
from pyreason.limits import MAX_LOG_BYTES

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_DOCUMENTS = {b"PK\x03\x04": "a .docx, .odt or other zipped document", b"{\\rtf": "rich text (RTF)", b"%PDF": "a PDF"}


def read_bytes(path: Path) -> bytes:
    """At most one byte over the limit, so that an endless file is refused at once."""
    try:
        with path.open("rb") as stream:
            return stream.read(MAX_LOG_BYTES + 1)
    except (OSError, ValueError) as error:
        raise LogError(f"cannot be read: {getattr(error, 'strerror', error)}", source=str(path)) from None


def encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    start = data[:400]
    for encoding, high_bytes in (("utf-16-le", start[1::2]), ("utf-16-be", start[0::2])):
        if high_bytes.count(0) * 4 > len(start):
            return encoding
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def decode(data: bytes, source: str) -> str:
    check_bytes(len(data), source)
    for start, kind in _DOCUMENTS.items():
        if data.startswith(start):
            raise LogError(f"this is {kind}; save it as plain text", 1, source)
    encoding = encoding_of(data)
    try:
        if encoding == "cp1252":
            return "".join(map(_decode_line, data.splitlines(keepends=True)))
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, data.find(error.object) + error.start) + 1
        raise LogError("this is not text in UTF-8, UTF-16 or Windows-1252", line, source) from None


def _decode_line(data: bytes) -> str:
    # Two editors may have written to one file, each in its own encoding.
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252")


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


def check_bytes(size: int, source: str) -> None:
    if size > MAX_LOG_BYTES:
        raise LimitError(f"{source} is over the limit of {MAX_LOG_BYTES // 2**20} MB for a file")
