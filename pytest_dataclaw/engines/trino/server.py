"""The Trino server: one node, with the Hive or the Iceberg connector on a metastore of plain files.

Trino cannot be made to forget its queries, so nobody may see another user's, and each wipe takes new, random users.
"""

import json
import secrets
import time
from collections.abc import Mapping
from typing import Any

import requests

from pytest_dataclaw.engines.base import QueryError
from pytest_dataclaw.engines.sql import failures
from pytest_dataclaw.errors import HarnessError
from pytest_dataclaw.sandbox import Sandbox

INCOMING = "incoming"
"""Beside Iceberg's catalog, the Hive catalog through which rows are loaded."""
LOADER = "loader"
"""How the names of the harness's own users start."""
DEFAULT_SCHEMA = "default"

_JVM = """
    -Xmx1280m -Xms256m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=192m -XX:-UsePerfData
    -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote -XX:+ExitOnOutOfMemoryError
    -Djdk.attach.allowAttachSelf=true -Duser.timezone=UTC -Dfile.encoding=UTF-8
"""
_SERVER = {
    "coordinator": "true",
    "node.environment": "dataclaw",
    "node.bind-ip": "127.0.0.1",
    "node.internal-address": "127.0.0.1",
    "http-server.log.enabled": "false",
    "web-ui.enabled": "false",
    "query.max-memory-per-node": "640MB",
    "query.max-history": "10",
    "query.min-expire-age": "30s",
    "query.max-length": "100000000",
    # One node with small tables gains nothing from parallel plans, and each of their stages is compiled.
    "task.concurrency": "1",
    "scale-writers": "false",
    "task.scale-writers.enabled": "false",
    "redistribute-writes": "false",
    "use-preferred-write-partitioning": "false",
    "distributed-sort": "false",
    "enable-dynamic-filtering": "false",
    "optimizer.optimize-hash-generation": "false",
    "query.max-stage-count": "500",
    "query.stage-count-warning-threshold": "500",
}
_HIVE = {
    "connector.name": "hive",
    "hive.metastore": "file",
    "hive.security": "allow-all",
    "hive.storage-format": "PARQUET",
    "hive.compression-codec": "SNAPPY",
    "hive.non-managed-table-creates-enabled": "false",
    "hive.table-statistics-enabled": "false",
    "hive.collect-column-statistics-on-write": "false",
    "hive.max-partitions-per-writers": "1000",
}
_ICEBERG = {
    "connector.name": "iceberg",
    "iceberg.catalog.type": "TESTING_FILE_METASTORE",
    "iceberg.compression-codec": "SNAPPY",
    "iceberg.table-statistics-enabled": "false",
    "iceberg.extended-statistics.collect-on-write": "false",
    "iceberg.max-partitions-per-writer": "1000",
}


class Server:
    def __init__(self, sandbox: Sandbox, catalog: str) -> None:
        """`catalog` is `hive` or `iceberg`."""
        self.catalog = catalog
        self.port = sandbox.free_port()
        self.host_port = sandbox.connect(self.port)
        self.warehouse = f"{sandbox.workspace}/warehouse"
        self._administrator = new_user()

        prefix, folder = sandbox.prefix("trino"), sandbox.scratch
        server = _SERVER | {
            "http-server.http.port": str(self.port),
            "discovery.uri": f"http://127.0.0.1:{self.port}",
            "internal-communication.shared-secret": secrets.token_hex(32),
        }
        hive = _HIVE | {"hive.temporary-staging-directory-path": f"{sandbox.workspace}/staging"}
        catalogs = {catalog: (hive, self.warehouse)}
        if catalog == "iceberg":
            incoming = hive | {"hive.timestamp-precision": "MICROSECONDS"}
            catalogs = {catalog: (_ICEBERG, self.warehouse), INCOMING: (incoming, f"{sandbox.workspace}/{INCOMING}")}
        rules = {
            "catalogs": [
                {"user": f"{LOADER}_.*", "allow": "all"},
                {"catalog": INCOMING, "allow": "none"},
                {"allow": "all"},
            ],
            "queries": [{"user": self._administrator, "allow": ["execute", "view", "kill"]}, {"allow": ["execute"]}],
            "procedures": [{"privileges": ["EXECUTE"]}],
        }
        access = {"access-control.name": "file", "security.config-file": "etc/rules.json"}
        files = {
            "config.properties": _properties(server),
            **{
                f"catalog/{name}.properties": _properties(own | {"hive.metastore.catalog.dir": f"file://{store}"})
                for name, (own, store) in catalogs.items()
            },
            "access-control.properties": _properties(access),
            "rules.json": json.dumps(rules).encode(),
            "log.properties": b"io.trino=WARN\nio.airlift=WARN\nBootstrap=WARN\n",
        }
        sandbox.put(f"{folder}/etc", files)
        sandbox.put(f"{folder}/plugin", {})
        sandbox.put(self.warehouse, {})
        plugins = [f"{prefix}/opt/trino-server/plugin/{own['connector.name']}" for own, _ in catalogs.values()]
        sandbox.run(["ln", "-s", *plugins, f"{folder}/plugin"])
        argv = [f"{prefix}/lib/jvm/bin/java", *_JVM.split(), f"-Djava.io.tmpdir={folder}"]
        argv += ["-Dconfig=etc/config.properties", "-Dlog.levels-file=etc/log.properties"]
        argv += ["-cp", f"{prefix}/opt/trino-server/lib/*", "io.trino.server.TrinoServer"]
        self.process = sandbox.spawn(["sh", "-c", 'exec "$@" >&2', "sh", *argv], cwd=folder)

    def answers(self) -> bool:
        try:
            return self.process.wait(0) is None and not self._ask("GET", "info").json()["starting"]
        except requests.RequestException:
            return False

    def stop_queries(self) -> None:
        """A client that was killed leaves its query running."""
        deadline = time.monotonic() + failures.START_SECONDS
        try:
            while running := [q for q in self._ask("GET", "query").json() if q["state"] not in ("FINISHED", "FAILED")]:
                if time.monotonic() > deadline:
                    raise HarnessError("Trino's queries could not be stopped")
                for query in running:
                    self._ask("DELETE", f"query/{query['queryId']}")
                time.sleep(0.1)
        except requests.RequestException as error:
            raise HarnessError(f"Trino's queries could not be stopped: {error}") from None

    def bytes_of(self, query_id: str) -> tuple[int, int]:
        """What a query that has ended, or was cancelled, read from files and passed between its stages."""
        deadline = time.monotonic() + failures.START_SECONDS
        try:
            # Its tasks may report after the client has had its last row.
            while not (query := self._ask("GET", f"query/{query_id}").json())["finalQueryInfo"]:
                if time.monotonic() > deadline:
                    raise QueryError("the statement did not stop, so its work cannot be counted")
                time.sleep(0.05)
        except requests.RequestException as error:
            if self.process.wait(2) is not None:
                raise QueryError(failures.died("Trino")) from None
            raise HarnessError(f"Trino's counters could not be read: {error}") from None
        stats = query["queryStats"]
        return int(stats["physicalInputDataSize"][:-1]), int(stats["internalNetworkInputDataSize"][:-1])

    def _ask(self, method: str, path: str) -> Any:
        with http_session() as http:
            url = f"http://127.0.0.1:{self.host_port}/v1/{path}"
            answer = http.request(method, url, headers={"X-Trino-User": self._administrator}, timeout=120)
        answer.raise_for_status()
        return answer


def new_user(role: str = "user") -> str:
    return f"{role}_{secrets.token_hex(12)}"


def http_session() -> requests.Session:
    http = requests.Session()
    http.trust_env = False  # A proxy of the user's cannot reach this port.
    http.headers["Accept-Encoding"] = "identity"
    return http


def _properties(settings: Mapping[str, str]) -> bytes:
    return "".join(f"{name}={value}\n" for name, value in settings.items()).encode()
