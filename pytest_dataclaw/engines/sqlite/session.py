"""Run statements on a set of SQLite files, in a process that is killed at its time limit."""

import datetime as dt
import json
import sqlite3
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

from pytest_dataclaw.engines import base, failures
from pytest_dataclaw.engines.base import QueryError
from pytest_dataclaw.engines.script import Dialect, split
from pytest_dataclaw.sandbox import Sandbox

_SOURCE = Path(__file__).with_name("call.py").read_text(encoding="utf-8")


class Died(QueryError):
    pass


@dataclass(frozen=True)
class Answer:
    names: list[str] | None = None
    rows: list[list[Any]] = field(default_factory=list)
    truncated: bool = False
    text: str = ""


@dataclass(frozen=True)
class Session:
    sandbox: Sandbox
    files: Mapping[str, str]
    """By schema name; one is `main`."""
    read_only: bool = False

    def execute(
        self,
        statements: Sequence[str],
        timeout: float = failures.OWN_SECONDS,
        limit: int = base.MAX_TABLE_ROWS,
        values: Sequence[Sequence[Sequence[Any]] | None] | None = None,
    ) -> Answer:
        request = {"files": self.files, "read_only": self.read_only, "statements": statements, "values": values}
        deadline = time.monotonic() + timeout
        process = self.sandbox.spawn([self.sandbox.python, "-I", "-S", "-c", _SOURCE])
        process.write(json.dumps({**request, "limit": limit}, default=_stored).encode())
        process.close_stdin()
        try:
            output = b"".join(iter(lambda: process.read(max(0.01, deadline - time.monotonic())), b""))
        except TimeoutError:
            process.kill()
            process.wait(failures.OWN_SECONDS)
            raise QueryError(failures.timed_out(timeout)) from None
        if process.wait(failures.OWN_SECONDS):
            raise Died(f"{failures.died('SQLite')}\n{process.stderr.decode(errors='replace')}".strip())
        answer = json.loads(output, object_hook=lambda item: bytes.fromhex(item[""]) if "" in item else item)
        if "error" in answer:
            raise failures.statement_failed(statements, answer["index"], answer["error"])
        return Answer(**answer)


def statements_of(sql: str, dialect: Dialect) -> list[str]:
    """A trigger's body has semicolons of its own. SQLite says where a statement really ends."""
    found: list[str] = []
    for piece in split(sql, dialect):
        if found and "\0" not in found[-1] and not sqlite3.complete_statement(f"{found[-1]};"):
            found[-1] += f";\n{piece}"
        else:
            found.append(piece)
    return found


def _stored(value: object) -> object:
    match value:
        case bytes():
            return {"": value.hex()}
        case Decimal():
            return int(value) if value == int(value) and abs(value) < 2**63 else float(value)
        case dt.datetime(tzinfo=dt.tzinfo()):
            return str(value.astimezone(dt.UTC).replace(tzinfo=None))
    return str(value)
