"""A session over HiveServer2's protocol, through PyHive."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import pyarrow as pa
import thrift_sasl
from pyhive import exc, hive
from thrift.Thrift import TException
from thrift.transport.TSocket import TSocket

from pytest_dataclaw.engines.base import MAX_QUERY_ROWS, QueryError, Result
from pytest_dataclaw.engines.spark.messages import without_stack
from pytest_dataclaw.engines.sql.failures import START_SECONDS, reading_values
from pytest_dataclaw.engines.sql.rows import take, to_arrow
from pytest_dataclaw.engines.sql.types import arrow_type
from pytest_dataclaw.sandbox.resident import Lost

_BROKEN = (TException, OSError, EOFError)
_AS_TEXT = {"DATE_TYPE": pa.date32(), "TIMESTAMP_TEXT": pa.timestamp("us")}


class _Cursor(hive.Cursor):  # type: ignore[misc]
    """Leaves timestamps as the server's text. PyHive would raise a bare `Exception` for a year after 9999."""

    @property
    def description(self) -> list[tuple[str, str]]:
        columns = super().description or ()
        return [(name, kind.replace("TIMESTAMP_TYPE", "TIMESTAMP_TEXT")) for name, kind, *_ in columns]


@contextmanager
def session(
    port: int, settings: Mapping[str, str], limit: int = MAX_QUERY_ROWS
) -> Iterator[Callable[[str, float], Result]]:
    socket = TSocket("127.0.0.1", port)
    socket.setTimeout(START_SECONDS * 1000)
    transport = thrift_sasl.TSaslClientTransport(
        lambda: hive.get_installed_sasl(host="127.0.0.1", sasl_auth="PLAIN", username="agent", password="none"),
        "PLAIN",
        socket,
    )
    configuration = {f"set:hiveconf:{key}": value for key, value in settings.items()}

    @reading_values()
    def execute(statement: str, within: float) -> Result:
        socket.setTimeout(max(within, 1) * 1000)
        try:
            with _Cursor(connection, arraysize=10_000) as cursor:
                cursor.execute(statement)
                return _rows(cursor, limit)
        except exc.Error as error:
            raise QueryError(_message(error)) from None
        except _BROKEN:
            socket.close()
            raise Lost from None

    try:
        try:
            connection = hive.connect(thrift_transport=transport, username="agent", configuration=configuration)
        except (*_BROKEN, exc.Error):
            raise Lost from None
        try:
            yield execute
        except QueryError:
            _close(connection)
            raise
        _close(connection)
    finally:
        socket.close()


def _close(connection: Any) -> None:
    with suppress(*_BROKEN, exc.Error):
        connection.close()


def _rows(cursor: Any, limit: int) -> Result:
    columns = cursor.description
    if not columns:
        return Result()
    try:
        rows, truncated = take(iter(cursor.fetchone, None), limit)
    except TypeError:
        # The server describes a statement without a result as this column, and then sends none, which trips PyHive.
        if columns == [("Result", "STRING_TYPE")]:
            return Result()
        raise
    # The scale of a decimal is known only from its values.
    types = [None if kind in ("DECIMAL_TYPE", *_AS_TEXT) else arrow_type(kind[:-5]) for _, kind in columns]
    table = to_arrow([name for name, _ in columns], rows, types)
    for index, (name, kind) in enumerate(columns):
        if kind in _AS_TEXT:
            with suppress(pa.ArrowInvalid):
                table = table.set_column(index, name, table[index].cast(_AS_TEXT[kind]))
    return Result(table, truncated)


def _message(error: Exception) -> str:
    status = getattr(error.args[0], "status", None) if error.args else None
    return without_stack(getattr(status, "errorMessage", None) or str(error))
