"""Copy the files of a `LOAD DATA` to a folder, and do to them what Hive's readers would do and Spark's do not."""

import bz2
import gzip
import json
import shutil
import zlib
from decimal import Decimal
from pathlib import Path
from typing import Any

_BINARY_MARKS = (b"PAR1\x15", b"ORC", b"SEQ\x06", b"RCF\x01", b"Obj\x01")
_UNPACKERS: dict[str, Any] = {".gz": gzip.decompress, ".bz2": bz2.decompress, ".deflate": zlib.decompress}


def stage(
    files: list[Path], folder: Path, header: int, footer: int, delimiter: str, json_layout: dict[str, Any] | None
) -> bool:
    """Returns whether the files are text. `delimiter` is one of several characters, which becomes Hive's default."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    is_text = not any(map(_is_binary, files))
    for number, file in enumerate(files):
        copy = folder / (f"{number}-{file.name}" if (folder / file.name).exists() else file.name)
        if not (is_text and (header or footer or delimiter or json_layout)):
            shutil.copyfile(file, copy)
            continue
        try:
            lines = _UNPACKERS.get(file.suffix, bytes)(file.read_bytes()).removeprefix(b"\xef\xbb\xbf").splitlines()
        except (EOFError, ValueError, zlib.error) as error:
            raise OSError(f"{file.name} is damaged or cut short: {error}") from None
        lines = lines[header : max(0, len(lines) - footer)]
        if delimiter:
            lines = [line.replace(delimiter.encode(), b"\x01") for line in lines]
        if json_layout:
            lines = [_with_declared_keys(line, **json_layout) for line in lines]
        copy.with_name(f"{copy.name}.txt").write_bytes(b"".join(line + b"\n" for line in lines))
    return is_text


def _is_binary(file: Path) -> bool:
    with file.open("rb") as stream:
        head = stream.read(4096)
    # Text can start with ORC too, but holds no null byte.
    return head.startswith(_BINARY_MARKS) and (not head.startswith(b"ORC") or b"\0" in head)


def _with_declared_keys(line: bytes, schema: dict[str, Any], keys: dict[str, str]) -> bytes:
    """Hive matches keys to columns in any case, and Spark only in the declared one."""

    def fitted(value: Any, kind: Any) -> Any:
        match value, kind:
            case dict(), {"type": "struct", "fields": fields}:
                given = {key.lower(): each for key, each in value.items()}
                sources = (keys.get(field["name"].lower(), field["name"]).lower() for field in fields)
                return {f["name"]: fitted(given.get(key), f["type"]) for f, key in zip(fields, sources, strict=True)}
            case dict(), {"type": "map", "valueType": inner}:
                return {key: fitted(each, inner) for key, each in value.items()}
            case list(), {"type": "array", "elementType": inner}:
                return [fitted(each, inner) for each in value]
            case Decimal(), str() if kind.startswith(("decimal", "string")):
                return str(value)
        return value

    try:
        return json.dumps(fitted(json.loads(line, parse_float=Decimal), schema), default=float).encode()
    except (ValueError, RecursionError):  # Spark's reader reports the line.
        return line
