"""MySQL's work and size, as root sees them. No other account can reset a counter.

A row counts as one however much it holds, and some statements read rows without counting them. So a count means
something only while `Counters.uncounted` finds nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from pytest_dataclaw.engines.base import QueryError
from pytest_dataclaw.engines.mysql.server import SYSTEM_DATABASES, Server
from pytest_dataclaw.engines.mysql.session import Session
from pytest_dataclaw.engines.sql import failures
from pytest_dataclaw.engines.sql.names import quoted

ROW_BYTES = 200
DEFINITION_BYTES = 100_000

_OURS = f"table_schema NOT IN {SYSTEM_DATABASES}"
_STATUS = (
    "SHOW GLOBAL STATUS WHERE variable_name RLIKE "
    "'^(Handler_read_.*|Com_(alter_table|create_(index|procedure|function|trigger)|optimize|analyze|checksum))$'"
)
# Rows that a condition rejects inside an index never reach the handler's counters.
_REJECTED = "SELECT sum(count) FROM information_schema.innodb_metrics WHERE name = 'icp_no_match'"
_RELATIONS = f"SELECT table_schema, table_name, engine FROM information_schema.tables WHERE {_OURS}"
_WIDTHS = f"""
    SELECT table_schema, table_name, column_name, coalesce(
        character_octet_length, numeric_precision + 2, 20 + datetime_precision,
        if(data_type IN ('date', 'year'), 10, 1e9))
    FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
    WHERE {_OURS} AND table_type = 'BASE TABLE'"""
_FULLTEXT = f"SELECT index_name FROM information_schema.statistics WHERE {_OURS} AND index_type = 'FULLTEXT'"
_STORED_CODE = f"""
    SELECT routine_name FROM information_schema.routines WHERE routine_schema NOT IN {SYSTEM_DATABASES}
    UNION ALL SELECT trigger_name FROM information_schema.triggers WHERE trigger_schema NOT IN {SYSTEM_DATABASES}"""
_FOREIGN_KEYS = """
    SELECT table_name, constraint_schema, constraint_name, referenced_table_name, update_rule, delete_rule
    FROM information_schema.referential_constraints"""
_HISTOGRAMS = "SELECT coalesce(sum(length(histogram)), 0) FROM information_schema.column_statistics"


class Counters:
    """For one load of data. Make it before any of a solution's code runs."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._ran_uncounted = False
        with Session(server, "harness") as session:
            self._row_bytes = max([ROW_BYTES, *(size for _, size in _long_rows(session, ROW_BYTES))])
            self._given_keys = set(session.fetch(_FOREIGN_KEYS))

    @contextmanager
    def metered(self) -> Iterator[dict[str, int]]:
        counts: dict[str, int] = {}
        with Session(self._server, "root") as root:
            root.fetch("SET GLOBAL innodb_monitor_enable = 'icp_no_match'")
        self._status()  # The first reading costs more than the others.
        (earlier, _), (before, uncounted) = self._status(), self._status()
        try:
            yield counts
        finally:
            after, uncounted_after = self._status()
            # A reading is counted too, and `before - earlier` is what one costs.
            counts["rows_examined"] = max(0, after - before - (before - earlier))
            self._ran_uncounted = uncounted_after != uncounted

    def stored_bytes(self) -> int:
        """The pages that tables and indexes have taken. Their files grow in far larger steps."""
        with Session(self._server, "root") as root:
            # The sizes are renewed with the optimizer's statistics, which a small sample would make a matter of luck.
            root.fetch("SET GLOBAL innodb_stats_transient_sample_pages = 200")
            try:
                for database, table, engine in root.fetch(_RELATIONS):
                    if engine:
                        root.fetch(f"ANALYZE TABLE {_name(database, table)}")
            finally:
                root.fetch("SET GLOBAL innodb_stats_transient_sample_pages = DEFAULT")
            sizes = f"SELECT sum(data_length + index_length) FROM information_schema.tables WHERE {_OURS}"
            return int(root.fetch(sizes)[0][0] or 0)

    def uncounted(self) -> str | None:
        if self._ran_uncounted:
            return "measured code may not make a routine, or alter, index, optimize, analyze or checksum a table"
        with Session(self._server, "harness") as session:
            definitions = session.fetch(_HISTOGRAMS)[0][0]
            for database, table, engine in session.fetch(_RELATIONS):
                if engine not in (None, "InnoDB"):
                    return f"{table} is a {engine} table, and only InnoDB's work and size are counted"
                definitions += len(session.fetch(f"SHOW CREATE TABLE {_name(database, table)}")[0][1].encode())
            if definitions > DEFINITION_BYTES:
                return f"definitions and histograms have {definitions:,} bytes, and the limit is {DEFINITION_BYTES:,}"
            if indexes := session.fetch(_FULLTEXT):
                return f"{indexes[0][0]} is a FULLTEXT index, whose work is not counted"
            if keys := sorted(set(session.fetch(_FOREIGN_KEYS)) - self._given_keys):
                return f"{keys[0][0]} has a new foreign key, whose checks and cascades are not counted"
            if code := session.fetch(_STORED_CODE):
                return f"{code[0][0]} is a routine or a trigger, whose loops are not counted"
            for table, size in _long_rows(session, self._row_bytes):
                return f"{table} has a row of {size:,} bytes as text, and the limit is {self._row_bytes:,}"
        return None

    def _status(self) -> tuple[int, int]:
        """The rows examined so far, and the statements whose work is not counted."""
        if not self._server.answers():
            raise QueryError(failures.died("MySQL"))
        with Session(self._server, "root") as root:
            values = {name: int(value) for name, value in root.fetch(_STATUS)}
            rows = sum(value for name, value in values.items() if name.startswith("Handler"))
            return rows + int(root.fetch(_REJECTED)[0][0]), sum(values.values()) - rows


def _long_rows(session: Session, limit: int) -> Iterator[tuple[str, int]]:
    """Each table with a row longer than the limit, and its longest. One whose types allow none is not read."""
    tables: dict[tuple[str, str], dict[str, int]] = {}
    for database, table, column, width in session.fetch(_WIDTHS):
        tables.setdefault((database, table), {})[column] = width
    # A prepared transaction can keep rows that are never committed.
    session.fetch("SET SESSION TRANSACTION ISOLATION LEVEL READ UNCOMMITTED")
    for (database, table), widths in tables.items():
        if sum(widths.values()) > limit:
            length = " + ".join(f"coalesce(length({quoted(column, '`')}), 0)" for column in widths)
            if (size := session.fetch(f"SELECT max({length}) FROM {_name(database, table)}")[0][0] or 0) > limit:
                yield table, size


def _name(database: str, table: str) -> str:
    return f"{quoted(database, '`')}.{quoted(table, '`')}"
