"""The MySQL server: how it starts, who may do what in it, and how it is emptied.

Root only grants, kills and drops. Everything that can run a task's or an agent's code, even reading a view, uses
an account whose rights end at databases, so whatever it makes goes with them.
"""

import secrets
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, Literal, get_args

import pymysql
from pymysql.constants import CLIENT, FIELD_TYPE
from pymysql.converters import conversions, convert_time

from pytest_dataclaw.engines.mysql.blank import kept_copy, make_data_folder
from pytest_dataclaw.engines.sql import failures
from pytest_dataclaw.engines.sql.names import quoted
from pytest_dataclaw.sandbox import Sandbox

DEFAULT_DATABASE = "dataclaw"
SYSTEM_DATABASES = ("information_schema", "mysql", "performance_schema", "sys")

_RESET_CONNECTION = 0x1F
"""A command of MySQL's protocol, for which PyMySQL has no method."""

Account = Literal["root", "harness", "agent", "reader"]

_TABLE_RIGHTS = ("SELECT", "INSERT", "UPDATE", "DELETE", "DROP", "LOCK TABLES")
"""All that anyone can hold on `performance_schema`. To revoke another there is an error."""

_RIGHTS = (
    *_TABLE_RIGHTS,
    *("CREATE", "REFERENCES", "INDEX", "ALTER", "CREATE TEMPORARY TABLES", "CREATE VIEW", "SHOW VIEW"),
    *("EXECUTE", "CREATE ROUTINE", "ALTER ROUTINE", "TRIGGER"),
)
_GRANTS: dict[Account, tuple[str, ...]] = {"harness": _RIGHTS, "agent": _RIGHTS, "reader": ("SELECT", "SHOW VIEW")}
_OPTIONS = """
    --user=root --bind-address=127.0.0.1 --skip-name-resolve --mysqlx=OFF --skip-log-bin --performance-schema=OFF
    --character-set-server=utf8mb4 --default-time-zone=+00:00 --lower-case-table-names=1 --max-allowed-packet=256M
    --secure-file-priv=NULL --local-infile=ON --event-scheduler=DISABLED --partial-revokes=ON
    --tls-version= --auto-generate-certs=OFF --sha256-password-auto-generate-rsa-keys=OFF
    --information-schema-stats-expiry=0 --temptable-max-ram=256M
    --innodb-use-native-aio=OFF --innodb-flush-method=nosync --innodb-doublewrite=OFF --innodb-redo-log-capacity=16M
    --innodb-flush-log-at-trx-commit=0 --innodb-log-writer-threads=OFF --innodb-stats-persistent=OFF
    --innodb-read-io-threads=1 --innodb-write-io-threads=1 --innodb-buffer-pool-dump-at-shutdown=OFF
"""


class Server:
    def __init__(self, sandbox: Sandbox) -> None:
        self.port = sandbox.free_port()
        self._host_port = sandbox.connect(self.port)
        self._passwords = {account: secrets.token_hex(16) for account in get_args(Account)}
        self._lent = False
        self.spare: list[pymysql.Connection[Any]] = []
        """Idle connections of the harness. A trial makes dozens of small queries, and connecting costs more."""

        prefix, folder = sandbox.prefix("mysql"), sandbox.scratch
        argv = [f"{prefix}/bin/mysqld", "--no-defaults", f"--basedir={prefix}", f"--datadir={folder}/data"]
        argv += [*_OPTIONS.split(), f"--port={self.port}", "--socket=", f"--tmpdir={sandbox.temporary}"]
        make_data_folder(sandbox, argv, kept_copy(sandbox, _OPTIONS))

        # MySQL drops the rest of this file at an error, and starts all the same. So it only makes root.
        first = f"DROP USER root@localhost;\n{self._create('root')};\nGRANT ALL ON *.* TO root WITH GRANT OPTION;\n"
        sandbox.put(folder, {"root.sql": first.encode()})
        self.process = sandbox.spawn([*argv, f"--init-file={folder}/root.sql"])
        failures.wait_until_ready(
            "MySQL", self.process, lambda: self.connect("root").close(), (pymysql.Error,), pause=0.05
        )
        sandbox.remove(f"{folder}/root.sql")
        with self.connect("root") as root:
            for statement in ("ALTER INSTANCE DISABLE INNODB REDO_LOG", *self._accounts()):
                root.query(statement)
        self.empty()

    def connect(self, account: Account, timeout: float = failures.OWN_SECONDS) -> "pymysql.Connection[Any]":
        return pymysql.connect(
            host="127.0.0.1",
            port=self._host_port,
            user=account,
            password=self._passwords[account],
            charset="utf8mb4",
            autocommit=True,
            ssl_disabled=True,
            connect_timeout=60,
            read_timeout=timeout,
            max_allowed_packet=256 << 20,
            client_flag=CLIENT.MULTI_STATEMENTS,
            conv={**conversions, FIELD_TYPE.TIME: convert_time},
        )

    def take_spare(self) -> "pymysql.Connection[Any] | None":
        """One that is still open, without what its last use set: reading a view may have run an agent's function."""
        with suppress(IndexError, pymysql.Error):
            connection: Any = self.spare.pop()
            connection._execute_command(_RESET_CONNECTION, b"")
            connection._read_ok_packet()
            return connection  # type: ignore[no-any-return]
        return None

    def lend(self) -> str:
        """The agent's account as a URL, with `{port}` to fill in."""
        self._lent = True
        return f"mysql://agent:{self._passwords['agent']}@127.0.0.1:{{port}}/{DEFAULT_DATABASE}"

    def answers(self) -> bool:
        try:
            self.connect("root", timeout=60).close()
        except pymysql.Error:
            return False
        return True

    def has_stored_code(self) -> bool:
        """Whether it ever held a routine or a trigger, whose text stays in the data dictionary's file once dropped."""
        with self.connect("root") as root:
            counts = _fetch(root, "SHOW GLOBAL STATUS WHERE variable_name RLIKE '^Com_create_(func|proc|trig)'")
        return any(int(count) for _, count in counts)

    def kill(self, what: Literal["CONNECTION", "QUERY"], thread: int) -> None:
        with suppress(pymysql.Error), self.connect("root") as connection:
            connection.query(f"KILL {what} {thread}")

    def empty(self) -> None:
        while spare := self.take_spare():
            spare.close()
        with self.connect("root") as root:
            self._empty(partial(_fetch, root))

    def _empty(self, as_root: Callable[[str], list[Any]]) -> None:
        others = "SELECT id FROM information_schema.processlist WHERE user IN ('agent', 'harness', 'reader')"
        while threads := as_root(others):
            for (thread,) in threads:
                with suppress(pymysql.OperationalError):
                    as_root(f"KILL {thread}")
            as_root("DO sleep(0.01)")
        # A prepared transaction outlives its connection, and its locks would hold up the drops for ever.
        for form, length, _, xid in as_root("XA RECOVER CONVERT XID"):
            with suppress(pymysql.OperationalError):  # Raised after the rollback, if it had changed nothing.
                as_root(f"XA ROLLBACK X'{xid[2 : 2 + 2 * length]}', X'{xid[2 + 2 * length :]}', {form}")
        as_root("SET foreign_key_checks = 0")
        for (name,) in as_root("SHOW DATABASES"):
            if name not in SYSTEM_DATABASES:
                as_root(f"DROP DATABASE {quoted(name, '`')}")
        as_root(f"CREATE DATABASE {DEFAULT_DATABASE}")
        if self._lent:
            self._passwords["agent"], self._lent = secrets.token_hex(16), False
            as_root(f"ALTER USER agent IDENTIFIED BY '{self._passwords['agent']}'")

    def _create(self, account: Account) -> str:
        return f"CREATE USER {account} IDENTIFIED BY '{self._passwords[account]}' PASSWORD REQUIRE CURRENT"

    def _accounts(self) -> Iterator[str]:
        for account, rights in _GRANTS.items():
            yield self._create(account)
            yield f"GRANT {', '.join(rights)} ON *.* TO {account}"
            for name in SYSTEM_DATABASES[1:]:
                held = [right for right in rights if name != "performance_schema" or right in _TABLE_RIGHTS]
                yield f"REVOKE {', '.join(held)} ON {name}.* FROM {account}"


def _fetch(connection: "pymysql.Connection[Any]", sql: str) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return list(cursor.fetchall())
