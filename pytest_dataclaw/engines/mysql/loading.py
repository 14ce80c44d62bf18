"""A data set as MySQL statements."""

import re

import pyarrow as pa
import pyarrow.compute as pc
from pymysql.converters import escape_item

from pytest_dataclaw.engines.base import QueryError
from pytest_dataclaw.engines.sql.names import TableName
from pytest_dataclaw.engines.sql.script import Dialect, mask
from pytest_dataclaw.engines.sql.texts import as_texts, joined
from pytest_dataclaw.engines.sql.types import TypeNames, arrow_type

TYPES = TypeNames(text="LONGTEXT", timestamp="DATETIME(6)", binary="LONGBLOB", time="TIME(6)", quote="`")

_ROWS_PER_INSERT = 2000
_ACCOUNT = r"(?:`[^`]*`|'[^']*'|[\w.%-]+)"
_DEFINER = re.compile(rf"\bDEFINER\s*=\s*{_ACCOUNT}\s*@\s*{_ACCOUNT}", re.I)
_REPLICATION = re.compile(r"SET\s+(?:@@\w+\.)?(?:sql_log_bin|gtid_purged)\b", re.I)


def without_administration(statement: str, dialect: Dialect, notices: list[str]) -> str:
    """Leave out what `mysqldump` writes for an administrator."""
    if _REPLICATION.match(statement):
        notices.append("replication settings are ignored")
        return ""
    if _DEFINER.search(statement) and (definer := _DEFINER.search(mask(statement, dialect))):
        notices.append("DEFINER clauses are ignored")
        return statement[: definer.start()] + statement[definer.end() :]
    return statement


def inserts(name: TableName, rows: pa.Table) -> list[str]:
    statements = []
    opening = f"INSERT INTO {TYPES.table(name)} ({', '.join(map(TYPES.column, rows.column_names))}) VALUES "
    for start in range(0, rows.num_rows, _ROWS_PER_INSERT):
        cells = [_literals(column) for column in rows.slice(start, _ROWS_PER_INSERT).columns]
        statements.append(opening + f"({joined(cells, 'NULL', ',', '),(')})")
    return statements


def column_type(spelling: str) -> pa.DataType:
    if spelling.startswith("bit("):
        return pa.uint64()
    kind = arrow_type(spelling)
    # A TIME may be negative or longer than a day, and a DECIMAL wider than 38 digits: MySQL reads those itself.
    return pa.string() if pa.types.is_time(kind) or pa.types.is_decimal256(kind) else kind


def _literals(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.timestamp("us"), safe=False)
    if pa.types.is_floating(column.type) and not pc.all(pc.is_finite(column), min_count=0).as_py():
        raise QueryError("MySQL cannot store NaN or an infinity")
    if (texts := as_texts(column, {"\\": "\\\\", "'": "\\'", "\0": "\\0"})) is not None:
        bare = pa.types.is_integer(column.type) or pa.types.is_boolean(column.type)
        return texts if bare else pc.binary_join_element_wise("'", texts, "'", "")
    values = column.to_pylist()
    literals = [f"X'{value.hex()}'" if isinstance(value, bytes) else escape_item(value, "utf8mb4") for value in values]
    return pa.chunked_array([literals], pa.string())
