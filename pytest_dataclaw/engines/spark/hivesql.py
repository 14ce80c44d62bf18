"""HiveSQL: HiveQL executed by Spark, over HiveServer2's protocol and on a Hive metastore."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from pytest_dataclaw.engines.base import MAX_QUERY_ROWS, QueryError, Result
from pytest_dataclaw.engines.builtin import BUILTIN
from pytest_dataclaw.engines.spark.engine import Spark
from pytest_dataclaw.engines.spark.hiveserver import session
from pytest_dataclaw.engines.spark.jvm import NATIVE_FORMATS, SESSION, Execute
from pytest_dataclaw.engines.spark.layout import TYPES
from pytest_dataclaw.engines.spark.statements import is_query, may_overwrite_its_input
from pytest_dataclaw.engines.sql import failures
from pytest_dataclaw.sandbox.resident import Lost

_LIKE_HIVE = {
    "spark.sql.storeAssignmentPolicy": "LEGACY",
    "spark.sql.legacy.timeParserPolicy": "LEGACY",
    "spark.sql.mapKeyDedupPolicy": "LAST_WIN",
    # An agent's own driver always gets Hive's readers and writers: see `_session`.
    **dict.fromkeys(NATIVE_FORMATS, "false"),
}
_SERVER = {
    "spark.hadoop.hive.server2.thrift.bind.host": "127.0.0.1",
    "spark.hadoop.hive.server2.thrift.min.worker.threads": "1",
    "spark.hadoop.hive.server2.enable.doAs": "false",
    "spark.hadoop.hive.server2.logging.operation.enabled": "false",
    "spark.sql.thriftServer.interruptOnCancel": "true",
}


class HiveSQL(Spark, spec=BUILTIN["hivesql"]):
    types = replace(TYPES, storage="STORED AS PARQUET")
    _serves_hive = True

    def _properties(self) -> dict[str, str]:
        self._port = self.sandbox.free_port()
        return {**_LIKE_HIVE, **_SERVER, "spark.hadoop.hive.server2.thrift.port": str(self._port)}

    @contextmanager
    def _session(self) -> Iterator[Execute]:
        """Spark's own readers and writers cost far less than Hive's, but only Hive's can overwrite what they read."""

        def execute(statement: str, within: float) -> Result:
            if is_query(statement):
                # The server gathers the whole result before it sends the first row.
                try:
                    return send(f"({statement}\n) LIMIT {MAX_QUERY_ROWS + 1}", within)
                except QueryError as error:
                    if "== SQL ==" not in str(error):  # A syntax error should quote the statement as it was written.
                        raise
            if not may_overwrite_its_input(statement):
                try:
                    return send(statement, within)
                except QueryError as error:
                    if "UNSUPPORTED_OVERWRITE" not in str(error) and "also being read" not in str(error):
                        raise
            for key in NATIVE_FORMATS:
                send(f"SET {key}=false", within)
            rows = send(statement, within)
            for key in NATIVE_FORMATS:
                send(f"SET {key}=true", within)
            return rows

        with session(self.sandbox.connect(self._port), SESSION) as send:
            yield execute

    def _finish_start(self) -> None:
        def probe() -> None:
            with self._session():
                pass

        failures.wait_until_ready(self.label, self._resident.process, probe, (Lost,))

    def direct(self) -> tuple[int, str] | None:
        self._shared = True
        return self._port, "hive://agent@127.0.0.1:{port}/default"
