"""Run statements on a set of SQLite files, in a process that is killed at its time limit."""

import datetime as dt
import json
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from pytest_dataclaw.engines import base
from pytest_dataclaw.engines.base import QueryError
from pytest_dataclaw.engines.sql import failures
from pytest_dataclaw.sandbox import Sandbox
from pytest_dataclaw.sandbox.resident import Lost, Resident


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
    guest: str
    """The path of `guest.py` in the sandbox."""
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
        # The process holds the rows and their JSON at once, so it may fetch half of what other engines may.
        body = json.dumps({**request, "limit": limit, "most_bytes": base.MAX_RESULT_BYTES // 2}, default=stored)
        process = self.sandbox.spawn([self.sandbox.python, "-I", "-S", self.guest])
        try:
            _, output = Resident(process).ask("execute", timeout, body.encode())
        except Lost as lost:
            process.wait(failures.OWN_SECONDS)  # Until it has ended, it holds the files' locks.
            if lost.late:
                raise QueryError(failures.timed_out(timeout)) from None
            raise Died(f"{failures.died('SQLite')}\n{process.stderr.decode(errors='replace')}".strip()) from None
        process.wait(failures.OWN_SECONDS)
        answer = json.loads(output, object_hook=lambda item: bytes.fromhex(item[""]) if "" in item else item)
        if "error" in answer:
            raise failures.statement_failed(statements, answer["index"], answer["error"])
        return Answer(**answer)


def whole_statements(pieces: list[str]) -> list[str]:
    """A trigger's body has semicolons of its own. SQLite says where a statement really ends."""
    found: list[str] = []
    for piece in pieces:
        if found and "\0" not in found[-1] and not sqlite3.complete_statement(f"{found[-1]};"):
            found[-1] += f";\n{piece}"
        else:
            found.append(piece)
    return found


def stored(value: object) -> object:
    """What SQLite is given for a value that JSON lacks."""
    match value:
        case bytes():
            return {"": value.hex()}
        case Decimal():
            return int(value) if value == int(value) and abs(value) < 2**63 else float(value)
        case dt.datetime(tzinfo=dt.tzinfo()):
            return str(value.astimezone(dt.UTC).replace(tzinfo=None))
    return str(value)
