"""PostgreSQL's work and size, as its superuser sees them.

`pg_stat_io` counts by kind of process. Unlike the counts by table, it keeps what a dropped table cost and includes the
catalogues, and only a superuser can reset it.
"""

import time
from collections.abc import Iterator, Set
from contextlib import contextmanager
from typing import Any

import psycopg

from pytest_dataclaw.engines.base import QueryError
from pytest_dataclaw.engines.postgres.server import Server
from pytest_dataclaw.engines.sql import failures

_Connection = psycopg.Connection[Any]

_WORKERS = "backend_type IN ('client backend', 'background worker', 'parallel worker')"
_BUFFERS = f"SELECT sum(coalesce(hits, 0) + coalesce(reads, 0) + coalesce(extends, 0)) FROM pg_stat_io WHERE {_WORKERS}"
_OTHERS = f"SELECT pid FROM pg_stat_get_activity(NULL) WHERE {_WORKERS} AND pid <> pg_backend_pid()"
# Each would run the solution's code while the harness reads the outputs. An extension's own are harmless.
_UNCOUNTED = """
    WITH extended AS (SELECT objid FROM pg_depend WHERE deptype = 'e')
    SELECT 'the row security policy ' || polname FROM pg_policy
    UNION ALL SELECT 'the operator ' || oprname FROM pg_operator WHERE oid >= 16384 AND oid NOT IN (TABLE extended)
    UNION ALL SELECT 'the function ' || proname || ', which has the name of a built-in one,' FROM pg_proc
    WHERE oid >= 16384 AND oid NOT IN (TABLE extended) AND proname IN (SELECT proname FROM pg_proc WHERE oid < 16384)
    LIMIT 1"""
_EXIT_SECONDS = 120.0


@contextmanager
def metered(server: Server, lent: bool) -> Iterator[dict[str, int]]:
    """`lent` says that the agent may hold connections of its own, which never end."""
    counts: dict[str, int] = {}
    with _superuser(server) as connection:
        staying = _await_sessions(connection, 1.0 if lent else _EXIT_SECONDS)
        # This session is counted too. Once its caches are warm and its counts are in, it adds nothing.
        connection.execute(_BUFFERS)
        connection.execute("SELECT pg_stat_force_next_flush()")
        [(before,)] = connection.execute(_BUFFERS)
        try:
            yield counts
        finally:
            if _await_sessions(connection, _EXIT_SECONDS, staying):
                raise QueryError("a session is still at work after the run, so its cost is not known")
            [(after,)] = connection.execute(_BUFFERS)
            counts["buffers"] = int(after - before)


def stored_bytes(server: Server, lent: bool) -> int:
    with _superuser(server) as connection:
        _await_sessions(connection, 1.0 if lent else _EXIT_SECONDS)  # Temporary tables go when their session ends.
        [(size,)] = connection.execute("SELECT sum(pg_tablespace_size(oid)) FROM pg_tablespace")
    return int(size)


def uncounted(server: Server) -> str | None:
    with _superuser(server) as connection:
        found = connection.execute(_UNCOUNTED).fetchone()
    return f"{found[0]} could do work that is not counted" if found else None


@contextmanager
def _superuser(server: Server) -> Iterator[_Connection]:
    try:
        with server.connect("postgres") as connection:
            connection.prepare_threshold = None  # To prepare a statement would read the catalogues.
            connection.execute("SET search_path = pg_catalog")  # No function of the agent's may run with these rights.
            yield connection
    except psycopg.Error as error:
        raise QueryError(str(error) if server.answers() else failures.died("PostgreSQL")) from None


def _await_sessions(connection: _Connection, seconds: float, but: Set[int] = frozenset()) -> set[int]:
    """A session hands in its counts as it ends, which is after its client has left. Returns those that remain."""
    deadline = time.monotonic() + seconds
    while True:
        others = {pid for (pid,) in connection.execute(_OTHERS)} - but
        if not others or time.monotonic() > deadline:
            return others
        time.sleep(0.005)
