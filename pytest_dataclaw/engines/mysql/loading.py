"""A data set as MySQL statements."""

import re
from dataclasses import replace

import pyarrow as pa

from pytest_dataclaw.engines.base import Dataset, QueryError
from pytest_dataclaw.engines.mysql.server import DEFAULT_DATABASE, Server
from pytest_dataclaw.engines.mysql.session import Session
from pytest_dataclaw.engines.rows import Prepared, databases, supplied, typed
from pytest_dataclaw.engines.script import Dialect, fill, mask, split
from pytest_dataclaw.engines.sqltypes import TypeNames, arrow_type

NAMES = TypeNames(text="LONGTEXT", timestamp="DATETIME(6)", binary="LONGBLOB", time="TIME(6)", quote="`")

_ROWS_PER_INSERT = 2000
_ACCOUNT = r"(?:`[^`]*`|'[^']*'|[\w.%-]+)"
_DEFINER = re.compile(rf"\bDEFINER\s*=\s*{_ACCOUNT}\s*@\s*{_ACCOUNT}", re.I)
_CREATE_DATABASE = re.compile(r"\ACREATE\s+(?:DATABASE|SCHEMA)\s+(?!IF\b|/\*|\s)", re.I)
_REPLICATION = re.compile(r"SET\s+(?:@@\w+\.)?(?:sql_log_bin|gtid_purged)\b", re.I)


class Loader:
    def __init__(self, server: Server, dialect: Dialect) -> None:
        self._server = server
        self._dialect = dialect
        self._prepared = Prepared[dict[str, list[str]]]()

    def load(self, data: Dataset) -> list[str]:
        notices: list[str] = []
        with Session(self._server, "harness") as session:
            session.execute([f"CREATE DATABASE IF NOT EXISTS {NAMES.column(name)}" for name in databases(data)])
        self._run(data.ddl, data, notices)
        with Session(self._server, "harness") as session:
            session.fetch("SET foreign_key_checks = 0, sql_mode = concat(@@sql_mode, ',NO_AUTO_VALUE_ON_ZERO')")
            plan = self._prepared.find(data)
            if plan is None:
                plan = {name: _statements(session, data, name) for name in data.tables}
                self._prepared.keep(data, plan)
            for name, statements in plan.items():
                try:
                    for statement in statements:
                        session.fetch(statement)
                except QueryError as error:
                    raise QueryError(f"loading {name}: {error}") from None
        for script in data.scripts:
            self._run(script, data, notices)
        return sorted(set(notices))

    def _run(self, sql: str, data: Dataset, notices: list[str]) -> None:
        """Run a file less what `mysqldump` writes for an administrator."""
        statements = []
        for statement in split(fill(sql, data.params), self._dialect):
            if _REPLICATION.match(statement):
                notices.append("replication settings are ignored")
                continue
            if _DEFINER.search(statement) and (definer := _DEFINER.search(mask(statement, self._dialect))):
                notices.append("DEFINER clauses are ignored")
                statement = statement[: definer.start()] + statement[definer.end() :]
            statements.append(_CREATE_DATABASE.sub(r"\g<0>IF NOT EXISTS ", statement))
        with Session(self._server, "harness") as session:
            session.fetch("SET foreign_key_checks = 0")
            session.execute(statements)


def named(session: Session, table: str) -> str:
    """The condition that finds a table in `information_schema`."""
    database, _, name = table.lower().rpartition(".")
    return f"table_schema = {session.literal(database or DEFAULT_DATABASE)} AND table_name = {session.literal(name)}"


def _statements(session: Session, data: Dataset, name: str) -> list[str]:
    columns = session.fetch(
        "SELECT column_name, column_type, generation_expression FROM information_schema.columns "
        f"WHERE {named(session, name)} ORDER BY ordinal_position"
    )
    statements = []
    if columns:
        rows = supplied(data, name, pa.schema([(column, _type(kind)) for column, kind, _ in columns]))
        rows = rows.drop_columns(
            [column for column, _, computed in columns if computed and column in rows.column_names]
        )
    else:
        rows = typed(data, name, None)
        statements.append(NAMES.create_table(name, rows.schema))
        if any(pa.types.is_nested(field.type) for field in rows.schema):
            flat = [field.with_type(pa.string()) if pa.types.is_nested(field.type) else field for field in rows.schema]
            rows = typed(replace(data, tables={name: rows}), name, pa.schema(flat))
    opening = f"INSERT INTO {NAMES.table(name)} ({', '.join(map(NAMES.column, rows.column_names))}) VALUES "
    for start in range(0, rows.num_rows, _ROWS_PER_INSERT):
        cells = [_literals(session, name, column) for column in rows.slice(start, _ROWS_PER_INSERT).columns]
        statements.append(opening + ",".join(f"({','.join(row)})" for row in zip(*cells, strict=True)))
    return statements


def _type(spelling: str) -> pa.DataType:
    if spelling.startswith("bit("):
        return pa.uint64()
    kind = arrow_type(spelling)
    # A TIME may be negative or longer than a day, and a DECIMAL wider than 38 digits: MySQL reads those itself.
    return pa.string() if pa.types.is_time(kind) or pa.types.is_decimal256(kind) else kind


def _literals(session: Session, table: str, column: pa.ChunkedArray) -> list[str]:
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.timestamp("us"), safe=False)
    values = column.to_pylist()
    if pa.types.is_floating(column.type) and any(value is not None and value - value != 0 for value in values):
        raise QueryError(f"loading {table}: MySQL cannot store NaN or an infinity")
    return [session.literal(value) for value in values]
