"""One session of the trino client, which is cancelled at its time limit and fetches a bounded number of rows."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import requests
import trino

from pytest_dataclaw.engines import base, failures
from pytest_dataclaw.engines.base import Result
from pytest_dataclaw.engines.rows import to_arrow
from pytest_dataclaw.engines.sqltypes import arrow_type
from pytest_dataclaw.engines.trino.server import CATALOG, DEFAULT_SCHEMA, Server, http_session

_GRACE_SECONDS = 60
_MOST_BYTES = 512 << 20
_ERRORS = (trino.exceptions.Error, trino.exceptions.HttpError, requests.RequestException, ValueError, OverflowError)


class _Late(Exception):
    pass


class Session:
    def __init__(self, server: Server, user: str, timeout: float = failures.OWN_SECONDS) -> None:
        self.late = False
        self._server = server
        self._user = user
        self._timeout = timeout
        self._deadline = time.monotonic() + timeout
        self._received = 0

    def execute(self, statements: Sequence[str], limit: int = base.MAX_QUERY_ROWS) -> Result:
        rows, truncated, notes = None, False, []
        with http_session() as http:
            http.hooks["response"].append(self._watch)
            connection: Any = trino.dbapi.Connection(
                "127.0.0.1",
                self._server.host_port,
                user=self._user,
                catalog=CATALOG,
                schema=DEFAULT_SCHEMA,
                timezone="UTC",
                http_session=http,
                max_attempts=1,
                request_timeout=self._timeout + _GRACE_SECONDS,
            )
            for index, statement in enumerate(statements):
                cursor = connection.cursor()
                try:
                    found, cut = self._fetch(cursor.execute(statement), limit)
                except (_Late, *_ERRORS) as error:
                    with suppress(*_ERRORS):
                        cursor.cancel()
                    raise failures.statement_failed(statements, index, self._explain(error)) from None
                notes = [warning["message"] for warning in cursor.warnings or ()]
                if cursor.update_type is None:
                    names, types = zip(*((c.name, arrow_type(c.type_code)) for c in cursor.description), strict=True)
                    rows, truncated = to_arrow(names, found, types), cut
                elif cursor.rowcount >= 0:
                    notes.append(f"{cursor.rowcount} rows affected")
        return Result(rows, truncated, "\n".join(notes))

    def _fetch(self, cursor: Any, limit: int) -> tuple[list[Any], bool]:
        rows: list[Any] = []
        self._received = 0
        while (row := cursor.fetchone()) is not None:
            if len(rows) == limit or self._received > _MOST_BYTES:
                cursor.cancel()
                return rows, True
            rows.append(row)
        return rows, False

    def _watch(self, response: requests.Response, **_: object) -> None:
        """The client polls about once a second, whether or not there are rows."""
        self._received += len(response.content)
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
