"""Where a shell job runs for each engine, and the clients that it finds there.

`mysql` and `psql` are the real programs, in a sandbox of the job's own. Whatever server and account a script names,
they connect to the task's engine as the agent.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from pytest_dataclaw.engines import Engine, QueryError
from pytest_dataclaw.errors import HarnessError
from pytest_dataclaw.kinds.pipeline.runners.base import Target
from pytest_dataclaw.sandbox import Environment, Files, Sandbox, Spec

MYSQL_CLIENT = Environment("mysql_client", ("mysql-client=8.4",))

Job = tuple[Sandbox, dict[str, str]]
"""A sandbox whose workspace holds the job's files, and the text of each program to put on its PATH."""

# In both programs the last of two options wins.
_MYSQL = """#!/usr/bin/env bash
kept=()
for word; do
  case $word in
    -p* | --password* | --defaults-* | --no-defaults | --login-path=* | --ssl*) ;;
    *) kept+=("$word") ;;
  esac
done
MYSQL_PWD={password} exec {prefix}/bin/mysql --no-defaults --database={database} --default-character-set=utf8mb4 \\
  --local-infile "${{kept[@]}}" --protocol=tcp --host=127.0.0.1 --port={port} --user={user} --get-server-public-key
"""
_PSQL = """#!/bin/sh
unset PGSERVICE PGHOSTADDR
PGPASSWORD={password} PGSSLMODE=disable exec {prefix}/bin/psql "$@" -w -h 127.0.0.1 -p {port} -U {user} -d {database}
"""


@dataclass(frozen=True)
class Clients:
    guide: str
    """Their names, for the prompt."""
    open: Callable[[Target, Files, float], AbstractContextManager[Job]]
    environments: tuple[Environment, ...] = ()
    """What they need that the engine does not bring."""


@contextmanager
def _spark(target: Target, files: Files, timeout: float) -> Iterator[Job]:
    from pytest_dataclaw.engines.spark.engine import Spark
    from pytest_dataclaw.engines.spark.shell import clients

    assert isinstance(target.engine, Spark)
    with clients(target.engine, files, timeout) as programs:
        yield target.engine.sandbox, programs


@contextmanager
def _mysql(target: Target, files: Files, timeout: float) -> Iterator[Job]:
    running = "SELECT id FROM information_schema.processlist WHERE info IS NOT NULL AND id <> connection_id()"
    try:
        with _connected(target, files, MYSQL_CLIENT, "mysql", _MYSQL) as job:
            yield job
    finally:
        for thread in _own_query(target.engine, running):
            _own_query(target.engine, f"KILL {thread}")


@contextmanager
def _postgres(target: Target, files: Files, timeout: float) -> Iterator[Job]:
    running = "pg_stat_activity WHERE usename = current_user AND pid <> pg_backend_pid() AND state = 'active'"
    try:
        with _connected(target, files, target.engine.environments[0], "psql", _PSQL) as job:
            yield job
    finally:
        _own_query(target.engine, f"SELECT pg_terminate_backend(pid, 20000) FROM {running}")


@contextmanager
def _connected(target: Target, files: Files, environment: Environment, name: str, template: str) -> Iterator[Job]:
    address = target.engine.direct()
    assert address
    url = urlsplit(address[1].format(port=0))
    with target.runtime.start(Spec("job", (environment,))) as sandbox:
        sandbox.put(sandbox.workspace, files)
        port, prefix = sandbox.expose(target.engine.sandbox.connect(address[0])), sandbox.prefix(environment.name)
        program = template.format(
            prefix=prefix, port=port, user=url.username, password=url.password, database=url.path[1:]
        )
        yield sandbox, {name: program}


def _own_query(engine: Engine, sql: str) -> list[object]:
    """For ending the statements of clients that were killed, which a server would go on with. It may be dead by now."""
    with suppress(QueryError, HarnessError):
        if (rows := engine.query(sql, {}, 60).rows) is not None:
            return list(rows.column(0).to_pylist())
    return []


_SPARK = Clients(
    "`hive`, `beeline`, `spark-sql`, `spark-submit` (for Python) and `hadoop fs`, which need no address or account.",
    _spark,
)
CLIENTS = {
    "hivesql": _SPARK,
    "pyspark": _SPARK,
    "mysql": Clients("`mysql`, which needs no address or account.", _mysql, (MYSQL_CLIENT,)),
    "postgres": Clients("`psql`, which needs no address or account.", _postgres),
}
