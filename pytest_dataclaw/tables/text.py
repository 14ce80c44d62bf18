"""Bytes to text, however the file was saved. This module imports quickly: task files are read with it at collection."""

import codecs
from pathlib import Path

from pytest_dataclaw.errors import DceError

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class TableError(DceError):
    """A file or a table cannot be read as asked."""


def decode(data: bytes, *, keep_newlines: bool = False) -> str:
    """UTF-8, UTF-16, GB18030 or Windows-1252 as text, with no byte-order mark and with LF line ends. Never raises."""
    text = _decode(data).lstrip("\ufeff")
    return text if keep_newlines else text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path | str) -> str:
    return decode(Path(path).read_bytes())


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, errors="replace")
    if data.count(0, 0, 4096) > min(len(data), 4096) // 8:  # UTF-16 with no mark: half of each ASCII letter is zero
        big_endian = data[0:4096:2].count(0) > data[1:4096:2].count(0)
        return data.decode("utf-16-be" if big_endian else "utf-16-le", errors="replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode(_legacy_encoding(data), errors="replace")


def _legacy_encoding(data: bytes) -> str:
    """Many short texts are valid in both code pages, which defeats statistical detectors on a small table.

    Common Chinese characters are two high bytes; a Western accent is one, and mostly stands beside an ASCII letter.
    """
    if data.startswith(codecs.BOM_UTF8):
        return "utf-8"
    try:
        wide = [letter.encode("gb18030") for letter in data.decode("gb18030")[:1_000_000] if not letter.isascii()]
    except UnicodeDecodeError:
        return "cp1252"
    common = sum(0xA1 <= code[0] <= 0xD7 and code[1] >= 0xA1 for code in wide)
    return "gb18030" if 2 * common >= len(wide) else "cp1252"
