"""Bytes to text, whatever editor saved them."""

import codecs
import re
from pathlib import Path

from pyreason.errors import LimitError, LogError
from pyreason.limits import MAX_LOG_BYTES

_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_8"]
_CODE_PAGES = ["cp1252", "cp1251"]
_BEYOND_ASCII = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff]*")
_DOCUMENTS = {b"PK\x03\x04": "a .docx, .odt or other zipped document", b"{\\rtf": "rich text (RTF)", b"%PDF": "a PDF"}


def read_bytes(path: Path) -> bytes:
    """At most one byte over the limit, so that an endless file is refused at once."""
    try:
        with path.open("rb") as stream:
            return stream.read(MAX_LOG_BYTES + 1)
    except (OSError, ValueError) as error:
        raise LogError(f"cannot be read: {getattr(error, 'strerror', error)}", source=str(path)) from None


def encoding_of(data: bytes) -> str:
    """Valid UTF-8 is not put to charset-normalizer, which can take it for a code page."""
    wide = b"\0" in data
    if not wide and _is_utf8(data):
        return "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    from charset_normalizer import from_bytes

    # A log is English but for a few names, which the library would overlook.
    sample = data if wide else b" ".join(_BEYOND_ASCII.findall(data)[:200] * 9)
    matches = from_bytes(sample, cp_isolation=_WIDE if wide else _CODE_PAGES, threshold=1)
    return codecs.lookup(best.encoding).name if (best := matches.best()) else "utf-8"


def _is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def decode(data: bytes, source: str) -> str:
    check_bytes(len(data), source)
    for start, kind in _DOCUMENTS.items():
        if data.startswith(start):
            raise LogError(f"this is {kind}; save it as plain text", 1, source)
    encoding = encoding_of(data)
    try:
        if encoding in _CODE_PAGES:  # two editors may have written to one file, each in its own encoding
            return "".join(line.decode("utf-8-sig" if _is_utf8(line) else encoding) for line in data.splitlines(True))
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, data.find(error.object) + error.start) + 1
        raise LogError("this is not text in UTF-8, UTF-16, Windows-1252 or Windows-1251", line, source) from None


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


def check_bytes(size: int, source: str) -> None:
    if size > MAX_LOG_BYTES:
        raise LimitError(f"{source} is over the limit of {MAX_LOG_BYTES // 2**20} MB for a file")
