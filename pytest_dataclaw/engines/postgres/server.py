"""The PostgreSQL server. A wipe boots a new copy of an empty cluster, since the write-ahead log keeps dropped rows.

The superuser only makes roles and databases, restores dumps and ends sessions. `agent` owns what a pipeline builds,
and `reader` may only read.
"""

import re
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import psycopg

from pytest_dataclaw.engines.base import QueryError
from pytest_dataclaw.engines.sql import failures
from pytest_dataclaw.errors import HarnessError
from pytest_dataclaw.sandbox import Process, Sandbox
from pytest_dataclaw.tables.formats import plain_name, unpacked

DEFAULT_DATABASE = "dataclaw"

Role = Literal["postgres", "agent", "reader"]

_SETTINGS = """
    listen_addresses=127.0.0.1 unix_socket_directories= timezone=UTC log_timezone=UTC jit=off autovacuum=off
    fsync=off synchronous_commit=off full_page_writes=off wal_level=minimal max_wal_senders=0 max_wal_size=128MB
    shared_buffers=128MB work_mem=32MB dynamic_shared_memory_type=mmap max_parallel_workers_per_gather=0
    log_min_error_statement=panic log_checkpoints=off scram_iterations=1
"""
# They win over whatever a role has set for itself.
_SESSION = (
    "-c search_path=public -c statement_timeout=0 -c timezone=UTC -c datestyle=ISO -c intervalstyle=postgres"
    " -c extra_float_digits=1"
)
_DUMP_ERROR = re.compile(r"^psql:.*?:(\d+): (?:ERROR|FATAL|error): +(.*)", re.MULTILINE)
_HARMLESS = re.compile(r'(role|database) ".*" (does not exist|already exists)|unrecognized configuration parameter')


class Server:
    process: Process

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._programs = f"{sandbox.prefix('postgres')}/bin"
        self._empty, self._data = f"{sandbox.scratch}/empty", f"{sandbox.scratch}/data"
        self.port = sandbox.free_port()
        self._host_port = sandbox.connect(self.port)
        self._passwords = {"postgres": secrets.token_hex(16)}

        sandbox.put(sandbox.scratch, {"password": self._passwords["postgres"].encode()})
        options = "--username=postgres --auth=scram-sha-256 --encoding=UTF8 --locale=C --no-sync --wal-segsize=1"
        argv = [f"{self._programs}/initdb", *options.split(), f"--pwfile={sandbox.scratch}/password", self._empty]
        done = sandbox.run(argv, timeout=failures.START_SECONDS)
        sandbox.remove(f"{sandbox.scratch}/password")
        if done.code:
            raise failures.start_failed("PostgreSQL", f"initdb ended with code {done.code}", done.stderr)
        self._boot()

    def connect(self, role: Role, database: str = DEFAULT_DATABASE) -> psycopg.Connection[Any]:
        try:
            return self._connect(role, database)
        except psycopg.Error:
            try:  # No permission keeps a role from changing its own password and settings.
                self.as_superuser(f"ALTER ROLE {role} PASSWORD '{self._passwords[role]}'; ALTER ROLE {role} RESET ALL")
                return self._connect(role, database)
            except psycopg.Error as error:
                raise HarnessError(f"PostgreSQL takes no connection: {error}") from None

    def as_superuser(self, *statements: str) -> None:
        with self._connect("postgres", "postgres") as connection:
            for statement in statements:
                connection.execute(statement.encode())

    def answers(self) -> bool:
        try:
            self.as_superuser()
        except psycopg.Error:
            return False
        return True

    def end_session(self, pid: int) -> None:
        with suppress(psycopg.Error):
            self.as_superuser(f"SELECT pg_terminate_backend({pid}, 20000)")

    def url(self) -> str:
        return f"postgresql://agent:{self._passwords['agent']}@127.0.0.1:{{port}}/{DEFAULT_DATABASE}"

    def empty(self) -> None:
        # Killed, it would leave its System V memory behind.
        self._sandbox.run(["sh", "-c", f"kill -QUIT {self.process.pid}"])
        self.process.wait(60)
        self._sandbox.stop_processes()
        self._sandbox.remove(self._data)
        self._boot()

    def restore_dump(self, database: str, file: Path) -> None:
        """Errors about the owners and settings of the server that it came from lose no data, and are passed over."""
        source, stdin = (str(file), b"") if plain_name(file).name == file.name else ("-", unpacked(file))
        argv = [f"{self._programs}/psql", "--no-psqlrc", "--quiet", "--output=/dev/null", f"--file={source}"]
        env = {"PGHOST": "127.0.0.1", "PGPORT": str(self.port), "PGUSER": "postgres", "PGDATABASE": database}
        env |= {"PGPASSWORD": self._passwords["postgres"], "PGCLIENTENCODING": "UTF8"}
        done = self._sandbox.run(
            ["sh", "-c", 'exec "$@" 2>&1', "-", *argv], stdin, env, timeout=failures.OWN_SECONDS * 6
        )
        log = done.stdout.decode(errors="replace")
        for line, message in _DUMP_ERROR.findall(log):
            if not _HARMLESS.match(message):
                raise QueryError(f"line {line}: {message}")
        if done.code:
            raise QueryError(f"psql ended with code {done.code}: {log[-500:].strip()}")

    def _boot(self) -> None:
        settings = [f"--{setting}" for setting in (*_SETTINGS.split(), f"port={self.port}")]
        script = 'cp -a "$1" "$2" && shift 2 && exec "$@"'
        server = [f"{self._programs}/postgres", "-D", self._data, *settings]
        self.process = self._sandbox.spawn(["sh", "-c", script, "-", self._empty, self._data, *server])
        failures.wait_until_ready("PostgreSQL", self.process, self.as_superuser, (psycopg.Error,), pause=0.05)
        self._passwords |= {"agent": secrets.token_hex(16), "reader": secrets.token_hex(16)}
        self.as_superuser(
            f"CREATE ROLE agent LOGIN PASSWORD '{self._passwords['agent']}'",
            f"CREATE ROLE reader LOGIN BYPASSRLS PASSWORD '{self._passwords['reader']}' IN ROLE pg_read_all_data",
            f"CREATE DATABASE {DEFAULT_DATABASE} STRATEGY file_copy",
            f"GRANT ALL ON DATABASE {DEFAULT_DATABASE} TO agent",
        )
        with self._connect("postgres", DEFAULT_DATABASE) as connection:
            connection.execute("ALTER SCHEMA public OWNER TO agent")

    def _connect(self, role: Role, database: str) -> psycopg.Connection[Any]:
        return psycopg.connect(
            host="127.0.0.1",
            hostaddr="127.0.0.1",
            port=self._host_port,
            user=role,
            password=self._passwords[role],
            dbname=database,
            options=_SESSION,
            client_encoding="UTF8",
            sslmode="disable",
            gssencmode="disable",
            connect_timeout=60,
            autocommit=True,
        )
