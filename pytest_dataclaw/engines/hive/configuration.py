"""How HiveServer2 is set up: one process, with its metastore in memory and Tez in local mode."""

from collections.abc import Mapping
from xml.sax.saxutils import escape

_OPENED = "lang lang.reflect io net nio util util.concurrent util.concurrent.atomic util.regex time"
JVM = (
    *("-Xms512m", "-Xmx1400m", "-Xmn256m", "-Xss8m", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError"),
    *("-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=160m", "-XX:MetaspaceSize=256m", "-XX:-UsePerfData"),
    *("-XX:+DisableAttachMechanism", "-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"),
    *(f"--add-opens=java.base/java.{package}=ALL-UNNAMED" for package in _OPENED.split()),
    *("--add-opens=java.base/sun.nio.ch=ALL-UNNAMED", "--add-opens=java.sql/java.sql=ALL-UNNAMED"),
    *("-Duser.timezone=UTC", "-Dfile.encoding=UTF-8", "-Djava.net.preferIPv4Stack=true"),
    *("-Dderby.stream.error.file=/dev/null", "-Dderby.language.statementCacheSize=2000", "-Dlog4j2.disable.jmx=true"),
)

_PLATFORM = {
    "fs.file.impl": "dce.Server$LocalFiles",
    "javax.jdo.option.ConnectionURL": "jdbc:derby:memory:metastore;create=true",
    "metastore.task.threads.always": "org.apache.hadoop.hive.metastore.events.EventCleanerTask",
    "hive.server2.thrift.bind.host": "127.0.0.1",
    "hive.server2.thrift.min.worker.threads": "1",
    "hive.server2.webui.port": "-1",
    "hive.server2.enable.doAs": "false",
    "hive.server2.logging.operation.enabled": "false",
    "hive.server2.tez.initialize.default.sessions": "false",
    "hive.server2.materializedviews.registry.impl": "DUMMY",
    "hive.notification.event.poll.interval": "0",
    "hive.scheduled.queries.executor.enabled": "false",
    "hive.query.results.cache.enabled": "false",
    "hive.execution.engine": "tez",
    "hive.exec.submit.local.task.via.child": "false",
    "mapreduce.framework.name": "local",
    "tez.local.mode": "true",
    "tez.local.mode.without.network": "true",
    "tez.ignore.lib.uris": "true",
    "tez.runtime.optimize.local.fetch": "true",
    "tez.am.tez-ui.webservice.enable": "false",
    # Hadoop's limit of 120 fails a query with a dozen stages.
    "mapreduce.job.counters.max": "100000",
    "tez.counters.max": "100000",
    "tez.dag.recovery.enabled": "false",
    "tez.history.logging.service.class": "org.apache.tez.dag.history.logging.impl.DevNullHistoryLoggingService",
}

_BEHAVIOUR = {
    # Hive's default is text, where a line break in a value splits the row.
    "hive.default.fileformat": "parquet",
    # Scripts set what other versions had.
    "hive.conf.validation": "false",
    "hive.resultset.use.unique.column.names": "false",
    "hive.exec.max.dynamic.partitions.pernode": "1000",
    "hive.parquet.date.proleptic.gregorian": "true",
    "hive.parquet.date.proleptic.gregorian.default": "true",
    "hive.parquet.timestamp.legacy.conversion.enabled": "false",
    "hive.parquet.write.int64.timestamp": "true",
    "orc.proleptic.gregorian": "true",
    "orc.proleptic.gregorian.default": "true",
    # Loads place files, of which the statistics know nothing.
    "hive.compute.query.using.stats": "false",
    # With this on, Hive 4.0.1 silently loses some filters over a lateral view.
    "hive.ppd.remove.duplicatefilters": "false",
}

_SPEED = {
    "hive.stats.autogather": "false",
    "hive.stats.column.autogather": "false",
    "hive.stats.fetch.column.stats": "false",
    "hive.materializedview.rewriting": "false",
    "hive.query.reexecution.strategies": "recompile_without_cbo",
    "hive.merge.tezfiles": "false",
    "hive.merge.mapfiles": "false",
    "hive.auto.convert.join": "false",
    "hive.tez.dynamic.partition.pruning": "false",
    "hive.tez.dynamic.semijoin.reduction": "false",
    "hive.optimize.sort.dynamic.partition.threshold": "-1",
    "hive.vectorized.execution.enabled": "false",
    "hive.fetch.task.caching": "false",
    "hive.tez.dag.status.check.interval": "20ms",
    "hive.load.dynamic.partitions.thread": "1",
    "hive.mv.files.thread": "0",
    "tez.am.sleep.time.before.exit.millis": "0",
    "tez.am.inline.task.execution.max-tasks": "1",
    "tez.am.task.max.failed.attempts": "1",
    "tez.dag.status.pollinterval-ms": "20",
    "tez.task.am.heartbeat.interval-ms.max": "10",
    "tez.task.get-task.sleep.interval-ms.max": "10",
    "tez.task.scale.memory.enabled": "false",
    "tez.runtime.io.sort.mb": "4",
    "tez.runtime.unordered.output.buffer.size-mb": "4",
    "tez.grouping.split-count": "1",
}


def site(port: int, workspace: str, temporary: str) -> bytes:
    """The text of `hive-site.xml`."""
    places = {
        "hive.server2.thrift.port": str(port),
        "hive.metastore.warehouse.dir": f"file://{workspace}/warehouse",
        "hive.exec.scratchdir": f"{temporary}/hive",
        "hive.exec.local.scratchdir": f"{temporary}/local",
        "hive.user.install.directory": f"{temporary}/user",
        "hadoop.tmp.dir": f"{temporary}/hadoop",
    }
    return _xml(_PLATFORM | _BEHAVIOUR | _SPEED | places)


def _xml(properties: Mapping[str, str]) -> bytes:
    each = (
        f"<property><name>{key}</name><value>{escape(value)}</value></property>" for key, value in properties.items()
    )
    return f"<configuration>{''.join(each)}</configuration>".encode()
