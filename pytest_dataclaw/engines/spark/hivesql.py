"""HiveSQL: HiveQL executed by Spark, over HiveServer2's protocol and on a Hive metastore."""

from __future__ import annotations

from contextlib import AbstractContextManager

from pytest_dataclaw.engines import failures
from pytest_dataclaw.engines.spark.engine import SESSION, Execute, Spark
from pytest_dataclaw.engines.spark.resident import Lost

_LIKE_HIVE = {
    "spark.sql.storeAssignmentPolicy": "LEGACY",
    "spark.sql.legacy.timeParserPolicy": "LEGACY",
    # Hive's own readers and writers, which let a statement overwrite a table that it reads.
    "spark.sql.hive.convertMetastoreOrc": "false",
    "spark.sql.hive.convertMetastoreParquet": "false",
    "spark.hadoop.hive.default.fileformat": "orc",
}
_SERVER = {
    "spark.hadoop.hive.server2.thrift.bind.host": "127.0.0.1",
    "spark.hadoop.hive.server2.thrift.min.worker.threads": "1",
    "spark.hadoop.hive.server2.enable.doAs": "false",
    "spark.hadoop.hive.server2.logging.operation.enabled": "false",
    "spark.sql.thriftServer.interruptOnCancel": "true",
}


class HiveSQL(Spark):
    name = "hivesql"
    label = "HiveSQL"
    version = "Spark 3.5.5, Hive metastore 2.3.9"
    guide = (
        "HiveQL is executed by Spark 3.5, over HiveServer2's protocol and on a Hive metastore, with Hive's lenient"
        " casts and date patterns, in time zone UTC. Static and dynamic partitions work, and INSERT OVERWRITE may read"
        " its own target. There are no transactions (UPDATE, DELETE, MERGE). Each call or run is a new session, so"
        " settings and temporary tables end with it. LOCATION clauses and cluster settings are ignored."
    )
    _storage = "STORED AS ORC"
    _serves_hive = True

    def _properties(self) -> dict[str, str]:
        self._port = self.sandbox.free_port()
        return {**_LIKE_HIVE, **_SERVER, "spark.hadoop.hive.server2.thrift.port": str(self._port)}

    def _session(self) -> AbstractContextManager[Execute]:
        from pytest_dataclaw.engines.spark.hiveserver import session

        return session(self.sandbox.connect(self._port), SESSION)

    def _finish_start(self) -> None:
        def probe() -> None:
            with self._session():
                pass

        assert self._resident
        failures.wait_until_ready(self.label, self._resident.process, probe, (Lost,))

    def direct(self) -> tuple[int, str] | None:
        return self._port, "hive://agent@127.0.0.1:{port}/default"
