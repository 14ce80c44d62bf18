"""Bytes to text, however the file was saved. This module imports quickly: task files are read with it at collection."""

from pathlib import Path

# With more candidates, short Western texts are taken for Cyrillic. Any other encoding has to be stated.
_DETECTED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "cp1252")


def encoding_of(data: bytes) -> str:
    """The name of the codec for a whole file. chardet names none for binary data, which is read as UTF-8."""
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_DETECTED, compat_names=False)
    return found["encoding"] or "utf-8"


def decode(data: bytes, encoding: str | None = None, *, keep_newlines: bool = False, errors: str = "replace") -> str:
    """The text, with no byte-order mark and with LF line ends. The encoding is detected unless it is given."""
    text = data.decode(encoding or encoding_of(data), errors).lstrip("\ufeff")
    return text if keep_newlines else text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path | str, encoding: str | None = None) -> str:
    return decode(Path(path).read_bytes(), encoding)


def checked_encoding(name: str) -> str:
    """The name, if Python has a text encoding of that name. Raises `ValueError` otherwise."""
    try:
        b"a".decode(name, "replace")
    except (LookupError, ValueError):
        raise ValueError(f"{name!r} is not an encoding. Give one such as utf-8, gb18030, cp1252 or shift_jis") from None
    return name
