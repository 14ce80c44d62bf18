"""The in-memory DuckDB in which tables are read and compared."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any
from uuid import uuid4

import duckdb

from pytest_dataclaw.interrupts import stop_if_interrupted

Session = duckdb.DuckDBPyConnection


@cache
def _database() -> Session:
    # Opening a database costs more than a small comparison, so it is shared.
    # DuckDB makes the folder only if it spills.
    spill = Path(tempfile.gettempdir(), f"dce-tables-{uuid4().hex}")
    database = duckdb.connect(config={"temp_directory": str(spill), "autoinstall_known_extensions": False})
    database.execute("SET GLOBAL TimeZone = 'UTC'")
    return database


@contextmanager
def session() -> Iterator[Session]:
    """A connection whose temporary tables are its own, and end with it."""
    stop_if_interrupted()
    with _database().cursor() as cursor:
        cursor.execute("SET enable_progress_bar = false")  # Under `python -c` it is on, and writes to stdout.
        try:
            yield cursor
        except (duckdb.InternalException, duckdb.FatalException):
            _database.cache_clear()  # The database is broken for good, so the next comparison opens a new one.
            raise


def first_row(db: Session, sql: str) -> tuple[Any, ...]:
    return db.execute(sql).fetchall()[0]


def literal(text: str) -> str:
    return "'" + text.replace("'", "''").replace("\0", "' || chr(0) || '") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
