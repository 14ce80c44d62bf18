"""One connection to PostgreSQL, which is ended at its time limit and fetches a bounded number of rows.

It works at libpq's level, because psycopg's cursors hold a whole result in memory, or else take only queries.
"""

import re
import selectors
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self

import psycopg
import pyarrow as pa
from psycopg.adapt import Transformer
from psycopg.postgres import types
from psycopg.pq import ExecStatus, Format
from psycopg.pq.abc import PGresult

from pytest_dataclaw.engines import base
from pytest_dataclaw.engines.base import QueryError, Result
from pytest_dataclaw.engines.postgres.server import DEFAULT_DATABASE, Role, Server
from pytest_dataclaw.engines.sql import failures
from pytest_dataclaw.engines.sql.rows import take, to_arrow
from pytest_dataclaw.engines.sql.script import copied_rows
from pytest_dataclaw.engines.sql.stored import labelled

_TYPES = {
    types[name].oid: kind
    for names, kind in [
        ("bool", pa.bool_()),
        ("int2 int4 int8", pa.int64()),
        ("float4 float8", pa.float64()),
        ("numeric", None),
        ("date", pa.date32()),
        ("timestamp timestamptz", pa.timestamp("us")),
        ("time", pa.time64("us")),
        ("bytea", pa.binary()),
    ]
    for name in names.split()
}
_TYPES |= {types[name].array_oid: None for name in ("bool", "int2", "int4", "int8", "float4", "float8", "numeric")}
_TYPES |= {types[name].array_oid: None for name in ("text", "varchar", "date", "timestamp")}
_NAMES = {info.oid: info.name for info in types if info.name != '"char"'}
_COPY_CHUNK = 1 << 20
_MAY_WRITE = re.compile(r"\b(?:INSERT|UPDATE|DELETE|MERGE)\b", re.I)


class Session:
    def __init__(
        self, server: Server, role: Role, database: str = DEFAULT_DATABASE, timeout: float = failures.OWN_SECONDS
    ) -> None:
        self.connection = server.connect(role, database)
        self._server = server
        self._role = role
        self._timeout = timeout
        self._deadline = time.monotonic() + timeout
        self._pid = self.connection.info.backend_pid

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()

    def fetch(self, sql: str, *values: object) -> list[tuple[Any, ...]]:
        """The rows of one of the harness's own small queries."""
        try:
            cursor = self.connection.execute(sql.encode(), values or None)
            return cursor.fetchall() if cursor.description else []
        except psycopg.Error as error:
            raise QueryError(str(error)) from None

    def execute(self, statements: Sequence[str], limit: int = base.MAX_QUERY_ROWS) -> Result:
        def run(statement: str, last: bool) -> Result:
            try:
                # Grants leave a reader its own role's settings and large objects, so nothing of its is committed.
                if self._role == "reader":
                    self.connection.execute("ROLLBACK; BEGIN READ ONLY")
                may_stop = last and (self._role == "reader" or not _MAY_WRITE.search(statement))
                return self._run(statement, limit, may_stop)
            except TimeoutError:
                self._server.end_session(self._pid)
                raise QueryError(failures.timed_out(self._timeout)) from None
            except (psycopg.Error, QueryError) as error:
                raise QueryError(str(error) if self._server.answers() else failures.died("PostgreSQL")) from None

        return failures.run_each(statements, run)

    def _run(self, statement: str, limit: int, may_stop: bool) -> Result:
        last: PGresult | None = None

        def tuples() -> Iterator[list[bytes | None]]:
            nonlocal last
            for last in self._results(statement):
                if last.status == ExecStatus.FATAL_ERROR:
                    raise QueryError(last.error_message.decode(errors="replace").strip())
                if last.status in (ExecStatus.COPY_IN, ExecStatus.COPY_OUT):
                    self._server.end_session(self._pid)
                    raise QueryError("COPY takes only the rows that follow `FROM stdin;`. Use SELECT or INSERT")
                if last.status == ExecStatus.SINGLE_TUPLE:
                    yield [last.get_value(0, place) for place in range(last.nfields)]

        rows, truncated = take(stream := tuples(), limit)
        if truncated and may_stop:
            self._server.end_session(self._pid)
        else:
            for _ in stream:
                pass
        if last is None or not last.nfields:
            return Result(text=f"{last.command_tuples} rows affected" if last and last.command_tuples else "")
        return Result(self._table(last, rows), truncated)

    def _results(self, statement: str) -> Iterator[PGresult]:
        libpq = self.connection.pgconn
        command, rows = copied_rows(statement)
        libpq.send_query_params(command.encode(), None)
        libpq.set_single_row_mode()
        with selectors.DefaultSelector() as selector:
            selector.register(libpq.socket, selectors.EVENT_READ)
            self._flush(selector)
            while True:
                while libpq.is_busy():
                    self._wait(selector)
                if (result := libpq.get_result()) is None:
                    return
                if result.status == ExecStatus.COPY_IN and rows is not None:
                    for start in range(0, len(rows), _COPY_CHUNK):
                        libpq.put_copy_data(rows[start : start + _COPY_CHUNK].encode())
                    libpq.put_copy_end()
                    self._flush(selector)
                else:
                    yield result

    def _flush(self, selector: selectors.BaseSelector) -> None:
        libpq = self.connection.pgconn
        selector.modify(libpq.socket, selectors.EVENT_READ | selectors.EVENT_WRITE)
        while libpq.flush():
            self._wait(selector)
        selector.modify(libpq.socket, selectors.EVENT_READ)

    def _wait(self, selector: selectors.BaseSelector) -> None:
        left = self._deadline - time.monotonic()
        if left <= 0 or not selector.select(left):
            raise TimeoutError
        self.connection.pgconn.consume_input()

    def _table(self, shape: PGresult, rows: list[list[bytes | None]]) -> pa.Table:
        encoding = self.connection.info.encoding

        def text(data: bytes) -> str:
            return data.decode(encoding, "replace")

        names, arrays = [], []
        for place in range(shape.nfields):
            oid, raw = shape.ftype(place), [row[place] for row in rows]
            names.append(text(shape.fname(place) or b""))
            load: Callable[[bytes], object] = text
            if oid in _TYPES:
                load = Transformer(self.connection).get_loader(oid, Format.TEXT).load
            try:
                values, kind = [(None if v is None else load(v),) for v in raw], _TYPES.get(oid, pa.string())
            except (psycopg.DataError, NotImplementedError):  # The date `infinity`, say, or another `datestyle`.
                values, kind = [(None if v is None else text(v),) for v in raw], pa.string()
            arrays.append(to_arrow([""], values, [kind]).column(0))
        spellings = [_NAMES.get(shape.ftype(place), "") for place in range(shape.nfields)]
        return labelled(pa.Table.from_arrays(arrays, names=names), spellings)
