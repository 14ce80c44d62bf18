"""Put a data set into PostgreSQL."""

import re

import psycopg
import pyarrow as pa

from pytest_dataclaw.engines.base import Dataset, QueryError
from pytest_dataclaw.engines.postgres.session import Session
from pytest_dataclaw.engines.rows import databases, supplied, typed
from pytest_dataclaw.engines.script import Dialect, bare, fill, split
from pytest_dataclaw.engines.sqltypes import TypeNames, arrow_type

NAMES = TypeNames(text="TEXT", timestamp="TIMESTAMP", binary="BYTEA", time="TIME", quote='"', json="JSONB")
COLUMNS = """
    SELECT attname, format_type(atttypid, atttypmod), NOT attnotnull, pg_get_expr(adbin, adrelid),
        col_description(attrelid, attnum), attgenerated <> ''
    FROM pg_attribute LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
    WHERE attrelid = to_regclass(%s) AND attnum > 0 AND NOT attisdropped ORDER BY attnum"""

_OWNERSHIP = re.compile(r"(?:GRANT|REVOKE|ALTER\s+DEFAULT\s+PRIVILEGES)\b|ALTER\b.*\bOWNER\s+TO\b", re.I | re.S)
_CREATES_SCHEMA = re.compile(r"^CREATE\s+SCHEMA\s+(?!IF\b)", re.I)
_META_COMMAND = re.compile(r"^\\(?:un)?restrict \w+$", re.MULTILINE)
_PARENTS = """
    SELECT count(*) FROM pg_constraint WHERE contype = 'f' AND conrelid = to_regclass(%s) AND confrelid <> conrelid
        AND confrelid IN (SELECT to_regclass(name) FROM unnest(%s::text[]) AS name)"""


def load(session: Session, data: Dataset, dialect: Dialect) -> list[str]:
    session.execute([f"CREATE SCHEMA IF NOT EXISTS {NAMES.column(name)}" for name in databases(data)])
    notices = _run(session, fill(data.ddl, data.params), dialect)
    waiting = {name: NAMES.table(name) for name in data.tables}
    while waiting:
        name = min(waiting, key=lambda name: session.fetch(_PARENTS, waiting[name], list(waiting.values())))
        del waiting[name]
        try:
            _insert(session, data, name)
        except (psycopg.Error, QueryError) as error:
            raise QueryError(f"loading {name}: {error}") from None
    for script in data.scripts:
        notices += _run(session, fill(script, data.params), dialect)
    return sorted(set(notices))


def _run(session: Session, sql: str, dialect: Dialect) -> list[str]:
    """Run a file less what `pg_dump` writes for an administrator."""
    statements = split(_META_COMMAND.sub("", sql), dialect)
    kept = [statement for statement in statements if not _OWNERSHIP.match(bare(statement, dialect))]
    session.execute([_CREATES_SCHEMA.sub("CREATE SCHEMA IF NOT EXISTS ", statement) for statement in kept])
    session.fetch("RESET ALL")
    return ["owners and grants are ignored"] * (len(kept) < len(statements))


def _insert(session: Session, data: Dataset, name: str) -> None:
    table = NAMES.table(name)
    if not session.fetch(COLUMNS, table):
        schema = typed(data, name, None).schema
        spelled = [f"{NAMES.column(field.name)} {_spelling(field.type)}" for field in schema]
        session.fetch(f"CREATE TABLE {table} ({', '.join(spelled)})")
    columns = session.fetch(COLUMNS, table)
    rows = supplied(data, name, pa.schema([(column[0], _type(column[1])) for column in columns]))
    rows = rows.drop_columns([column[0] for column in columns if column[5] and column[0] in rows.column_names])
    names = ", ".join(map(NAMES.column, rows.column_names))
    with session.connection.cursor().copy(f"COPY {table} ({names}) FROM STDIN".encode()) as copy:
        for row in zip(*(column.to_pylist() for column in rows.columns), strict=True):
            copy.write_row(row)
    # The rows brought their own ids, which a later INSERT must not be given again.
    for column in rows.column_names:
        if sequence := session.fetch("SELECT pg_get_serial_sequence(%s, %s)", table, column)[0][0]:
            largest = f"SELECT greatest(max({NAMES.column(column)}), 1) FROM {table}".replace("%", "%%")
            session.fetch(f"SELECT setval(%s, ({largest}))", sequence)


def _spelling(kind: pa.DataType) -> str:
    if pa.types.is_list(kind) and not pa.types.is_nested(kind.value_type):
        return f"{_spelling(kind.value_type)}[]"
    return "DOUBLE PRECISION" if pa.types.is_floating(kind) else NAMES.of(kind)


def _type(spelling: str) -> pa.DataType:
    if spelling.endswith("[]"):
        return pa.list_(_type(spelling[:-2]))
    if spelling == "numeric":  # It has any number of digits: PostgreSQL reads those itself.
        return pa.string()
    return pa.binary() if spelling == "bytea" else arrow_type(spelling)
