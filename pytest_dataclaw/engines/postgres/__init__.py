"""PostgreSQL, over psycopg."""

import re
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager

import psycopg
import pyarrow as pa

from pytest_dataclaw.engines import attaching
from pytest_dataclaw.engines.attaching import Attaching, Database
from pytest_dataclaw.engines.base import MAX_QUERY_ROWS, QueryError, Result
from pytest_dataclaw.engines.builtin import BUILTIN
from pytest_dataclaw.engines.postgres import counters
from pytest_dataclaw.engines.postgres.server import DEFAULT_DATABASE, Role, Server
from pytest_dataclaw.engines.postgres.session import Session
from pytest_dataclaw.engines.sql.engine import SqlEngine, Step, declared_column
from pytest_dataclaw.engines.sql.failures import OWN_SECONDS
from pytest_dataclaw.engines.sql.names import TableName, quoted
from pytest_dataclaw.engines.sql.rebooting import Rebooting
from pytest_dataclaw.engines.sql.rows import to_arrow
from pytest_dataclaw.engines.sql.script import strip_literals
from pytest_dataclaw.engines.sql.texts import as_texts, joined
from pytest_dataclaw.engines.sql.types import TypeNames, arrow_type

_RELATIONS = """
    SELECT CASE nspname WHEN 'public' THEN '' ELSE nspname || '.' END || relname
    FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
    WHERE relkind IN ('r', 'p', 'v', 'm') AND NOT relispartition AND nspname !~ '^(pg_|information_schema$)'"""
_OWN = "oid >= 16384"
"""Lower ids are the system's."""
_NOTES = """
    WITH this (id) AS (SELECT to_regclass(%s)::oid)
    SELECT unnest(ARRAY[obj_description(id, 'pg_class'), 'PARTITION BY ' || pg_get_partkeydef(id), pg_get_viewdef(id)])
    FROM this UNION ALL SELECT pg_get_constraintdef(oid) FROM pg_constraint, this WHERE conrelid = id"""
_COLUMNS = """
    SELECT attname, format_type(atttypid, atttypmod), NOT attnotnull, pg_get_expr(adbin, adrelid),
        col_description(attrelid, attnum), attgenerated <> ''
    FROM pg_attribute LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
    WHERE attrelid = to_regclass(%s) AND attnum > 0 AND NOT attisdropped ORDER BY attnum"""
_CALLING_FUNCTIONS = """
    SELECT DISTINCT pg_describe_object(classid, objid, 0)
    FROM pg_depend part JOIN pg_depend called USING (classid, objid)
    WHERE part.refclassid = 'pg_class'::regclass AND part.refobjid = to_regclass(%s) AND part.deptype IN ('a', 'i')
        AND called.refclassid IN ('pg_proc'::regclass, 'pg_operator'::regclass)"""
"""A table's triggers, constraints, defaults and indexes that call a function. Built-in ones leave no dependency."""
_FOREIGN_KEYS = "SELECT conrelid::regclass, confrelid::regclass FROM pg_constraint WHERE contype = 'f'"
_COPY_ESCAPES = {"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"}
_ROWS_PER_WRITE = 20_000

_OWNERSHIP = re.compile(
    r"(?:GRANT|REVOKE|ALTER\s+DEFAULT\s+PRIVILEGES|SET\s+SESSION\s+AUTHORIZATION|COMMENT\s+ON\s+EXTENSION)\b"
    r"|ALTER\b.*\bOWNER\s+TO\b|CREATE\s+POLICY\b[^(]*\bTO\b",
    re.I | re.S,
)
_OPEN_BODY = re.compile(r"CREATE\b.*\bBEGIN\s+ATOMIC\b(?!(?:.*;)?\s*END\Z)", re.I | re.S)
_RULE = re.compile(r"CREATE\s+(?:OR\s+REPLACE\s+)?RULE\b", re.I)


class _Types(TypeNames):
    def of(self, kind: pa.DataType) -> str:
        if pa.types.is_list(kind) and not pa.types.is_nested(kind.value_type):
            return f"{self.of(kind.value_type)}[]"
        return super().of(kind)


class PostgreSQL(Attaching, Rebooting[Server], SqlEngine, spec=BUILTIN["postgres"]):
    tokens_digest_rows = True
    types = _Types("TEXT", "TIMESTAMP", "BYTEA", quote='"', time="TIME", json="JSONB", double="DOUBLE PRECISION")
    _clearing = "TRUNCATE"
    _login: tuple[Role, str] = ("agent", DEFAULT_DATABASE)
    """The role and database of a session. They differ only while `attach` loads a database."""
    _lent = False

    def _new_server(self) -> Server:
        return Server(self.sandbox)

    def wipe(self) -> None:
        self.attached_key, self._lent = None, False
        super().wipe()

    def tables(self) -> list[str]:
        with self._session() as session:
            return sorted(name for (name,) in session.fetch(_RELATIONS))

    def views(self) -> list[str]:
        with self._session() as session:
            return sorted(name for (name,) in session.fetch(f"{_RELATIONS} AND relkind IN ('v', 'm')"))

    def describe(self, table: str) -> Result:
        name = self.types.table(table)
        with self._session() as session:
            session.execute([f"TABLE {name} LIMIT 0"])
            columns = [column[:5] for column in session.fetch(_COLUMNS, name)]
            notes = [note for (note,) in session.fetch(_NOTES, name) if note]
        return Result(to_arrow(["column", "type", "nullable", "default", "comment"], columns), text="\n".join(notes))

    def change_token(self, table: str) -> str | None:
        """A digest of the rows, made in the server, which is far faster than to read them."""
        name, digest = self.types.table(table), "pg_catalog.hashtextextended(ROW(whole.*)::text, 0)"
        try:
            with self._session() as session:
                columns = [column[:2] for column in session.fetch(_COLUMNS, name)]
                found = session.execute([f"SELECT pg_catalog.count(*), pg_catalog.sum({digest}) FROM {name} AS whole"])
        except QueryError:
            return None
        assert found.rows is not None
        return repr([columns, found.rows.to_pylist()])

    def metered(self) -> AbstractContextManager[dict[str, int]]:
        return counters.metered(self._server, self._lent)

    def stored_bytes(self) -> int:
        return counters.stored_bytes(self._server, self._lent)

    def uncounted(self) -> str | None:
        return counters.uncounted(self._server)

    def attached_code(self, table: str) -> list[str]:
        with self._session() as session:
            return sorted(name for (name,) in session.fetch(_CALLING_FUNCTIONS, self.types.table(table)))

    def direct(self) -> tuple[int, str]:
        self._used = self._lent = True
        return self._server.port, self._server.url()

    def attach(self, database: Database) -> None:
        with self._session(("postgres", "postgres")) as session:
            if not session.fetch("SELECT 1 FROM pg_database WHERE datname = %s", database.name):
                session.fetch(f"CREATE DATABASE {quoted(database.name)} STRATEGY file_copy")
        if database.path:
            self._server.restore_dump(database.name, database.path)
        self._login = ("postgres", database.name)
        try:
            self.load(database.dataset())
        finally:
            del self._login
        with self._session(("postgres", database.name)) as session:
            if not (names := session.fetch(f"SELECT oid::regclass FROM pg_class WHERE relkind = 'r' AND {_OWN}")):
                raise QueryError(f"it makes no table in the database {database.name}")
            session.fetch(f"ANALYZE {', '.join(name for (name,) in names)}")

    def attached_tables(self, database: str) -> list[str]:
        with self._session(("reader", database)) as session:
            return sorted(name for (name,) in session.fetch(_RELATIONS))

    def query_attached(self, database: str, query: str, timeout: float) -> Result:
        with self._session(("reader", database), timeout) as session:
            return session.execute(self._split(query, {}), attaching.MAX_ATTACHED_ROWS)

    def _execute(self, statements: Sequence[str], timeout: float = OWN_SECONDS, limit: int = MAX_QUERY_ROWS) -> Result:
        with self._session(timeout=timeout) as session:
            return session.execute(statements, limit)

    def _split(self, sql: str, params: Mapping[str, str]) -> list[str]:
        """The body of a rule, and of a function in standard SQL, has semicolons of its own."""
        statements: list[str] = []
        unfinished = False
        for piece in super()._split(sql, params):
            statements.append(f"{statements.pop()};\n{piece}" if unfinished else piece)
            code = strip_literals(statements[-1], self.dialect) if statements[-1][:6].upper() == "CREATE" else ""
            unfinished = bool(_OPEN_BODY.match(code) or (_RULE.match(code) and code.count("(") > code.count(")")))
        return statements

    def _adapted(self, statement: str, notices: list[str]) -> str:
        if _OWNERSHIP.match(strip_literals(statement, self.dialect)):
            notices.append("owners and grants are ignored")
            return ""
        return statement

    def _foreign_keys(self) -> list[tuple[str, str]]:
        with self._session() as session:
            return [(child.replace('"', ""), parent.replace('"', "")) for child, parent in session.fetch(_FOREIGN_KEYS)]

    def _declared_schema(self, name: TableName) -> pa.Schema | None:
        with self._session() as session:
            columns = session.fetch(_COLUMNS, name.quoted())
        return pa.schema([declared_column(c[0], _type(c[1]), computed=c[5]) for c in columns]) if columns else None

    def _insertion(self, name: TableName, rows: pa.Table) -> Step:
        table, names = name.quoted(), ", ".join(map(quoted, rows.column_names))

        def insert() -> None:
            with self._session() as session:
                try:
                    with session.connection.cursor().copy(f"COPY {table} ({names}) FROM STDIN".encode()) as copy:
                        _send(copy, rows)
                except psycopg.Error as error:
                    raise QueryError(str(error)) from None
                # The rows brought their own ids, which a later INSERT must not be given again.
                for column in rows.column_names:
                    if sequence := session.fetch("SELECT pg_get_serial_sequence(%s, %s)", table, column)[0][0]:
                        largest = f"SELECT greatest(max({quoted(column)}), 1) FROM {table}".replace("%", "%%")
                        session.fetch(f"SELECT setval(%s, ({largest}))", sequence)

        return insert

    def _session(self, login: tuple[Role, str] | None = None, timeout: float = OWN_SECONDS) -> Session:
        self._used = True
        return Session(self._server, *(login or self._login), timeout)


def _send(copy: psycopg.Copy, rows: pa.Table) -> None:
    texts = [as_texts(column, _COPY_ESCAPES) for column in rows.columns]
    if any(column is None for column in texts):
        for row in zip(*(column.to_pylist() for column in rows.columns), strict=True):
            copy.write_row(row)
        return
    for part in pa.table(texts, names=rows.column_names).to_batches(_ROWS_PER_WRITE):
        if part.num_rows:
            copy.write(joined(part.columns, "\\N", "\t", "\n") + "\n")


def _type(spelling: str) -> pa.DataType:
    if spelling.endswith("[]"):
        return pa.list_(_type(spelling[:-2]))
    if spelling == "numeric":  # It has any number of digits: PostgreSQL reads those itself.
        return pa.string()
    return pa.binary() if spelling == "bytea" else arrow_type(spelling)
