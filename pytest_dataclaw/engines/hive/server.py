"""The HiveServer2 process."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from pytest_dataclaw.engines.base import MAX_QUERY_ROWS, Result
from pytest_dataclaw.engines.builtin import HIVE
from pytest_dataclaw.engines.hive import configuration
from pytest_dataclaw.engines.spark import hiveserver
from pytest_dataclaw.engines.spark.configuration import LOGGING
from pytest_dataclaw.engines.sql import failures
from pytest_dataclaw.sandbox import Sandbox, jars
from pytest_dataclaw.sandbox.resident import Lost

_LABEL = "Hive"
_SOURCES = ("Server.java", "TezLocalCacheManager.java")
_SCHEMA = "apache-hive-metastore-4.0.1-bin/scripts/metastore/upgrade/derby/hive-schema-4.0.0.derby.sql"


class Server:
    """Starting one ends the last, and leaves nothing of it."""

    def __init__(self, sandbox: Sandbox) -> None:
        sandbox.stop_processes()
        sandbox.remove(sandbox.workspace, sandbox.scratch, sandbox.home, sandbox.temporary)
        self.port = sandbox.free_port()
        self._host_port = sandbox.connect(self.port)
        prefix, folder = sandbox.prefix(HIVE.name), sandbox.scratch
        files = {
            **{name: Path(__file__).with_name(name).read_bytes() for name in _SOURCES},
            "hive-site.xml": configuration.site(self.port, sandbox.workspace, sandbox.temporary),
            "log4j2.properties": LOGGING,
        }
        sandbox.put(folder, files | {"core-site.xml": files["hive-site.xml"]})
        library = f"{prefix}/{jars.FOLDER}"
        path = ":".join([folder, *(f"{library}/{jar.file}" for jar in jars.pinned_jars(HIVE.name))])
        javac = [f"{prefix}/lib/jvm/bin/javac", "-J-XX:TieredStopAtLevel=1", "-proc:none", "-cp", path, "-d", "."]
        if (compiled := sandbox.run([*javac, *_SOURCES], cwd=folder)).code:
            raise failures.start_failed(_LABEL, "its launcher did not compile", compiled.stderr)
        java = [f"{prefix}/lib/jvm/bin/java", *configuration.JVM, f"-Djava.io.tmpdir={sandbox.temporary}"]
        argv = ["sh", "-c", 'exec "$@" >&2', "sh", *java, "-cp", path, "dce.Server", f"{library}/{_SCHEMA}"]
        self.process = sandbox.spawn(argv, {"MALLOC_ARENA_MAX": "2"})
        failures.wait_until_ready(_LABEL, self.process, self._probe, (Lost,), pause=0.5)

    def session(self, limit: int = MAX_QUERY_ROWS) -> AbstractContextManager[Callable[[str, float], Result]]:
        return hiveserver.session(self._host_port, {}, limit)

    def _probe(self) -> None:
        with self.session():
            pass
