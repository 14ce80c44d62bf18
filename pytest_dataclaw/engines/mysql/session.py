"""One connection to MySQL, which is killed at its time limit and fetches a bounded number of rows."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Self

import pyarrow as pa
import pymysql
from pymysql.constants import CR, ER, FIELD_TYPE
from pymysql.cursors import SSCursor

from pytest_dataclaw.engines import base
from pytest_dataclaw.engines.base import Result
from pytest_dataclaw.engines.mysql.server import DEFAULT_DATABASE, Account, Server
from pytest_dataclaw.engines.sql import failures
from pytest_dataclaw.engines.sql.names import TableName
from pytest_dataclaw.engines.sql.rows import take, to_arrow
from pytest_dataclaw.errors import HarnessError

_GRACE_SECONDS = 20
_TYPES = {
    getattr(FIELD_TYPE, name): kind
    for names, kind in [
        ("TINY SHORT INT24 LONG LONGLONG YEAR BIT", pa.int64()),
        ("FLOAT DOUBLE", pa.float64()),
        ("DATE", pa.date32()),
        ("DATETIME TIMESTAMP", pa.timestamp("us")),
        ("TIME", pa.time64("us")),
    ]
    for name in names.split()
}


class Session:
    def __init__(self, server: Server, account: Account, timeout: float = failures.OWN_SECONDS) -> None:
        self._server = server
        self._timeout = timeout
        self._late = False
        self._reusable = account == "harness" and timeout == failures.OWN_SECONDS
        spare = server.take_spare() if self._reusable else None
        try:
            self._connection = spare or server.connect(account, timeout + _GRACE_SECONDS)
        except pymysql.Error as error:
            raise HarnessError(f"MySQL takes no connection: {error}") from None
        with suppress(pymysql.Error):  # The agent may have dropped it.
            self._connection.select_db(DEFAULT_DATABASE)
        self._thread: int = self._connection.thread_id()  # type: ignore[no-untyped-call]
        self._timer = threading.Timer(timeout, self._expire)
        self._timer.daemon = True
        self._timer.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self._timer.cancel()
        if self._reusable and not (error or self._late):
            self._server.spare.append(self._connection)
            return
        with suppress(pymysql.Error):
            self._connection.close()

    def columns(self, name: TableName) -> list[tuple[Any, ...]]:
        """Each column's name, its type, the expression that computes it, and whether `SELECT *` gives it."""
        database, table = (self._connection.escape(n.lower()) for n in (name.database or DEFAULT_DATABASE, name.table))
        return self.fetch(
            "SELECT column_name, column_type, generation_expression, extra NOT LIKE '%INVISIBLE%' "
            f"FROM information_schema.columns WHERE table_schema = {database} AND table_name = {table} "
            "ORDER BY ordinal_position"
        )

    def fetch(self, sql: str) -> list[tuple[Any, ...]]:
        """The rows of one of the harness's own small queries."""
        try:
            with self._connection.cursor() as cursor:
                cursor.execute(sql)
                return list(cursor.fetchall())
        except pymysql.Error as error:
            raise base.QueryError(self._explain(error)) from None

    def execute(self, statements: Sequence[str], limit: int = base.MAX_QUERY_ROWS) -> Result:
        self._reusable = False  # It may be left with rows unread.
        return failures.run_each(statements, partial(self._run, limit))

    def _run(self, limit: int, statement: str, last: bool) -> Result:
        cursor, rows, truncated = self._connection.cursor(SSCursor), None, False
        try:
            cursor.execute(statement)
            notes = [f"{cursor.rowcount} rows affected"] if not cursor.description and cursor.rowcount > 0 else []
            while True:
                if cursor.description:
                    rows, truncated = _fetch(cursor, limit)
                    # Killing a procedure would skip the rest of its work, so its surplus rows are read and dropped.
                    if truncated and statement[:4].upper() != "CALL":
                        self._abandon(cursor, last)
                        break
                    while cursor.fetchmany(1000):
                        pass
                if not cursor.nextset():
                    break
            if last and not truncated and cursor.warning_count:
                notes += [f"{level} {code}: {text}" for level, code, text in self.fetch("SHOW WARNINGS LIMIT 5")]
        except (pymysql.Error, UnicodeError) as error:
            _forget_rows(cursor)
            raise base.QueryError(self._explain(error)) from None
        return Result(rows, truncated, "\n".join(notes))

    def _abandon(self, cursor: SSCursor, last: bool) -> None:
        self._server.kill("QUERY", self._thread)
        if last:
            _forget_rows(cursor)
            return
        # The session goes on only after the rows that were already on their way.
        try:
            cursor.close()
        except pymysql.OperationalError as error:
            if error.args[0] != ER.QUERY_INTERRUPTED:
                raise

    def _expire(self) -> None:
        self._late = True
        self._server.kill("CONNECTION", self._thread)

    def _explain(self, error: Exception) -> str:
        if self._late:
            return failures.timed_out(self._timeout)
        match error.args:
            case (CR.CR_SERVER_LOST | CR.CR_SERVER_GONE_ERROR, _) if self._server.process.wait(2) is not None:
                return failures.died("MySQL")
            case (int(code), message):
                return f"ERROR {code}: {message}"
        return str(error)


def _forget_rows(cursor: Any) -> None:
    """Keep PyMySQL from reading the rest of the rows, from a connection that is gone, when the cursor is freed."""
    for result in (cursor._result, getattr(cursor.connection, "_result", None)):
        if result is not None:
            result.unbuffered_active = result.has_next = False


def _fetch(cursor: SSCursor, limit: int) -> tuple[pa.Table, bool]:
    rows, truncated = take(iter(cursor.fetchone, None), limit)
    columns: Sequence[Any] = cursor.description or ()
    if bits := {position for position, column in enumerate(columns) if column[1] == FIELD_TYPE.BIT}:
        rows = [tuple(int.from_bytes(v) if i in bits and v else v for i, v in enumerate(row)) for row in rows]
    types = [_type(column, position, rows) for position, column in enumerate(columns)]
    return to_arrow([column[0] for column in columns], rows, types), truncated


def _type(column: Any, position: int, rows: list[tuple[Any, ...]]) -> pa.DataType:
    code, scale = column[1], column[5]
    if code == FIELD_TYPE.NEWDECIMAL:
        return pa.decimal128(38, min(scale, 38))
    if code == FIELD_TYPE.LONGLONG and any((row[position] or 0) >= 2**63 for row in rows):
        return pa.uint64()
    if code in _TYPES:
        return _TYPES[code]
    first = next((row[position] for row in rows if row[position] is not None), None)
    return pa.binary() if isinstance(first, bytes) else pa.string()
