"""JSON files on disk. A write is whole or absent, and a failure names the file and the cure."""

import errno
import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from pytest_dataclaw.errors import HarnessError, SetupError


def encode(text: str) -> bytes:
    # A file name that is not UTF-8 reaches us as lone surrogates. Escaped like this, they are also valid JSON.
    return text.encode("utf-8", "backslashreplace")


def json_bytes(value: object) -> bytes:
    return encode(json.dumps(value, ensure_ascii=False, indent=1) + "\n")


def read_json(path: Path, cure: str) -> Any:
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        raise SetupError(f"{path}: cannot be read ({error.strerror}). {cure}") from error
    except (ValueError, RecursionError) as error:
        raise SetupError(f"{path}: is not valid JSON ({error}). {cure}") from error


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    return ": ".join(filter(None, [".".join(map(str, problem["loc"])), problem["msg"]]))


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        cure = "Free some space" if full else "Make it a folder that you may write to"
        raise HarnessError(
            f"{folder}: results cannot be written here ({error.strerror}). "
            f"{cure}, or choose another with --dce-output=DIR (--output for dce report)."
        ) from error


def partial_path(folder: Path) -> Path:
    """Where something is written before it is renamed. Its leading dot hides it from readers and from pytest."""
    return folder / f".partial-{secrets.token_hex(8)}"


def write_whole(path: Path, content: bytes) -> None:
    partial = partial_path(path.parent)
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
