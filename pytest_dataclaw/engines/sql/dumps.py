"""A file of SQL as text. A dump declares its own encoding, and MySQL's holds raw bytes among the text."""

import codecs
import re

from pytest_dataclaw.text import decode

_HEAD = 4096
_SET_NAMES = re.compile(rb"^/\*!\d+ SET NAMES '?(\w+)", re.MULTILINE)
_CLIENT_ENCODING = re.compile(rb"^SET client_encoding = '(\w+)';", re.MULTILINE)
_BINARY = re.compile(rb"\b_binary\s*'")
_TWO_BYTES = {b"gbk", b"gb18030", b"big5", b"sjis", b"cp932"}
"""In these character sets the second byte of a character may look like a backslash."""
_NOT_A_STRING = rb"""`[^`]*+`|"(?:[^"\\]++|\\.)*+"|(?:--\s|#)[^\n]*+|/\*(?!!).*?\*/"""
_ESCAPES = {b"0": b"\0", b"b": b"\b", b"n": b"\n", b"r": b"\r", b"t": b"\t", b"Z": b"\x1a", b"%": b"\\%", b"_": b"\\_"}


def script_text(data: bytes, encoding: str | None = None) -> str:
    """The text that stores the same values as the file's bytes would. `encoding` is for a file that declares none."""
    if declared := _CLIENT_ENCODING.search(data, 0, _HEAD):
        return _from_pg_dump(data, declared, encoding)
    names = _SET_NAMES.search(data, 0, _HEAD)
    if names or _BINARY.search(data):
        data = _with_hex_literals(data, names[1].lower() if names else None)
    return decode(data, "utf-8" if names and _is_utf8(data) else encoding)


def _from_pg_dump(data: bytes, declared: re.Match[bytes], encoding: str | None) -> str:
    try:
        codec = codecs.lookup(re.sub("^WIN", "cp", declared[1].decode())).name
        data.decode(codec)
    except (LookupError, UnicodeError):  # SQL_ASCII names no encoding, and an editor may have saved it in another.
        codec = ""
    # Unless the file has been through Windows, a carriage return belongs to a value.
    windows = data.startswith(b"\r", declared.end())
    text = decode(data, codec or encoding, keep_newlines=not windows)
    return text.replace(declared[0].decode(), "SET client_encoding = 'UTF8';", 1)


def _with_hex_literals(data: bytes, charset: bytes | None) -> bytes:
    """Spell out each binary string and, where the character set is declared, each string that is not UTF-8."""
    pair = rb"[\x81-\xfe][\x40-\xfe]" if charset in _TWO_BYTES else rb"(?!)"
    plain = rb"(?:[^'\\]++|\\.|'')*+"
    text = rb"(?:%s|[^'\\]|\\.|'')*+" % pair if charset in _TWO_BYTES else plain
    pieces = re.compile(rb"%s|\b_binary\s*'(?P<bytes>%s)'|'(?P<text>%s)'" % (_NOT_A_STRING, plain, text), re.S)

    def spelled(piece: re.Match[bytes]) -> bytes:
        if piece["bytes"] is not None:
            return b"_binary " + _hex(piece["bytes"], rb"(?!)")
        if piece["text"] is None or charset is None or _is_utf8(piece["text"]):
            return piece[0]
        # MariaDB, and MySQL before 5.7, do not mark a binary string.
        return (
            _hex(piece["text"], pair)
            if charset.startswith(b"utf8")
            else b"_%s %s" % (charset, _hex(piece["text"], pair))
        )

    return pieces.sub(spelled, data)


def _hex(escaped: bytes, pair: bytes) -> bytes:
    def unescaped(found: re.Match[bytes]) -> bytes:
        return found[1] or _ESCAPES.get(found[0][1:], found[0][1:])

    return b"X'%s'" % re.sub(rb"(%s)|\\.|''" % pair, unescaped, escaped, flags=re.S).hex().encode()


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
