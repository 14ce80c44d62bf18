"""One session of the trino client, which is cancelled at its time limit and fetches a bounded number of rows."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import requests
import trino
from trino.mapper import RowMapperFactory

from pytest_dataclaw.engines import base, byte_counters
from pytest_dataclaw.engines.base import QueryError, Result
from pytest_dataclaw.engines.sql import failures
from pytest_dataclaw.engines.sql.rows import take, to_arrow
from pytest_dataclaw.engines.sql.stored import labelled
from pytest_dataclaw.engines.sql.types import arrow_type
from pytest_dataclaw.engines.trino.server import DEFAULT_SCHEMA, Server, http_session

_GRACE_SECONDS = 60
_ERRORS = (trino.exceptions.Error, trino.exceptions.HttpError, requests.RequestException)


class _Late(Exception):
    pass


class Session:
    def __init__(
        self, server: Server, user: str, timeout: float = failures.OWN_SECONDS, counts: dict[str, int] | None = None
    ) -> None:
        """The work of each statement is added to `counts`."""
        self.late = False
        self._counts = counts
        self._server = server
        self._user = user
        self._timeout = timeout
        self._deadline = time.monotonic() + timeout

    def execute(self, statements: Sequence[str], limit: int = base.MAX_QUERY_ROWS) -> Result:
        with http_session() as http:
            http.hooks["response"].append(self._watch)
            connection: Any = trino.dbapi.Connection(
                "127.0.0.1",
                self._server.host_port,
                user=self._user,
                catalog=self._server.catalog,
                schema=DEFAULT_SCHEMA,
                timezone="UTC",
                http_session=http,
                max_attempts=1,
                legacy_primitive_types=True,
                request_timeout=self._timeout + _GRACE_SECONDS,
            )
            return failures.run_each(statements, lambda statement, _: self._run(connection.cursor(), statement, limit))

    def _run(self, cursor: Any, statement: str, limit: int) -> Result:
        try:
            rows, truncated = take(iter(cursor.execute(statement).fetchone, None), limit, lambda row: len(str(row)))
        except (_Late, *_ERRORS) as error:
            raise QueryError(self._explain(error)) from None
        finally:
            with suppress(*_ERRORS):
                cursor.cancel()  # This does nothing to a query that has ended.
            if self._counts is not None and cursor.query_id:
                byte_counters.add(self._counts, *self._server.bytes_of(cursor.query_id))
        notes = [warning["message"] for warning in cursor.warnings or ()]
        if cursor.update_type is None:
            names, spellings = zip(*((column.name, column.type_code) for column in cursor.description), strict=True)
            columns = [_values(column, [row[n] for row in rows]) for n, column in enumerate(cursor._query.columns)]
            table = to_arrow(names, list(zip(*columns, strict=True)), list(map(arrow_type, spellings)))
            return Result(labelled(table, spellings), truncated, "\n".join(notes))
        return Result(text="\n".join([*notes, f"{cursor.rowcount} rows affected"] if cursor.rowcount >= 0 else notes))

    def _watch(self, response: requests.Response, **_: object) -> None:
        """The client polls about once a second, whether or not there are rows."""
        if response.request.method == "GET" and time.monotonic() > self._deadline:
            raise _Late

    def _explain(self, error: Exception) -> str:
        if isinstance(error, _Late | requests.Timeout):
            self.late = True
            return failures.timed_out(self._timeout)
        if isinstance(error, trino.exceptions.TrinoQueryError):
            return f"{error.error_name}: {error.message}"
        gone = isinstance(error, trino.exceptions.TrinoConnectionError | requests.RequestException)
        return failures.died("Trino") if gone and self._server.process.wait(2) is not None else str(error)


def _values(column: dict[str, Any], sent: list[Any]) -> list[Any]:
    """A column in Python's types. If they cannot hold one of its values, such as the year 10000, it stays as sent."""
    try:
        mapper = RowMapperFactory().create([column], legacy_primitive_types=False)
        return [value for (value,) in mapper.map([[value] for value in sent])]
    except (trino.exceptions.TrinoDataError, *failures.VALUE_ERRORS):
        return sent
