"""A session over HiveServer2's protocol, through PyHive."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import pyarrow as pa
import thrift_sasl
from pyhive import exc, hive
from thrift.Thrift import TException
from thrift.transport.TSocket import TSocket

from pytest_dataclaw.engines.base import MAX_QUERY_ROWS, QueryError
from pytest_dataclaw.engines.failures import START_SECONDS
from pytest_dataclaw.engines.rows import to_arrow
from pytest_dataclaw.engines.spark.messages import without_stack
from pytest_dataclaw.engines.spark.resident import Lost

_BROKEN = (TException, OSError, EOFError)
_TYPES = {
    **dict.fromkeys(("STRING_TYPE", "VARCHAR_TYPE", "CHAR_TYPE"), pa.string()),
    **dict.fromkeys(("TINYINT_TYPE", "SMALLINT_TYPE", "INT_TYPE", "BIGINT_TYPE"), pa.int64()),
    **dict.fromkeys(("FLOAT_TYPE", "DOUBLE_TYPE"), pa.float64()),
    "BOOLEAN_TYPE": pa.bool_(),
    "TIMESTAMP_TYPE": pa.timestamp("us"),
}


@contextmanager
def session(port: int, settings: Mapping[str, str]) -> Iterator[Callable[[str, float], pa.Table | None]]:
    socket = TSocket("127.0.0.1", port)
    socket.setTimeout(START_SECONDS * 1000)
    transport = thrift_sasl.TSaslClientTransport(
        lambda: hive.get_installed_sasl(host="127.0.0.1", sasl_auth="PLAIN", username="agent", password="none"),
        "PLAIN",
        socket,
    )
    configuration = {f"set:hiveconf:{key}": value for key, value in settings.items()}

    def execute(statement: str, within: float) -> pa.Table | None:
        socket.setTimeout(max(within, 1) * 1000)
        try:
            with connection.cursor(arraysize=10_000) as cursor:
                cursor.execute(statement)
                return _rows(cursor)
        except exc.Error as error:
            raise QueryError(_message(error)) from None
        except ValueError as error:
            raise QueryError(f"PyHive could not read the result: {error}") from None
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


def _rows(cursor: Any) -> pa.Table | None:
    columns = [(name, kind) for name, kind, *_ in cursor.description or ()]
    if not columns:
        return None
    try:
        rows = cursor.fetchmany(MAX_QUERY_ROWS + 1)
    except TypeError:
        # The server describes a statement without a result as this column, and then sends none, which trips PyHive.
        if columns == [("Result", "STRING_TYPE")]:
            return None
        raise
    table = to_arrow([name for name, _ in columns], rows, [_TYPES.get(kind) for _, kind in columns])
    for index, (name, kind) in enumerate(columns):
        if kind == "DATE_TYPE":
            with suppress(pa.ArrowInvalid):
                table = table.set_column(index, name, table[index].cast(pa.date32()))
    return table


def _message(error: Exception) -> str:
    status = getattr(error.args[0], "status", None) if error.args else None
    return without_stack(getattr(status, "errorMessage", None) or str(error))
