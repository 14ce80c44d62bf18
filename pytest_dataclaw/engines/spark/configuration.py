"""How the JVM and Spark are set up: for small data on few cores, where the cost of a job is all overhead."""

from collections.abc import Mapping

_OPENED = (
    "java.lang java.lang.invoke java.lang.reflect java.io java.net java.nio java.util java.util.concurrent"
    " java.util.concurrent.atomic jdk.internal.ref sun.nio.ch sun.nio.cs sun.security.action sun.util.calendar"
)
_SCHEMES = "hdfs viewfs s3 s3a s3n gs oss cosn obs abfs abfss wasb wasbs dbfs"
_JVM = (
    *("-Xms512m", "-Xmx1400m", "-Xmn256m", "-Xss8m", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError"),
    *("-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=160m", "-XX:MetaspaceSize=256m"),
    *(
        "-XX:-UsePerfData",
        "-XX:+DisableAttachMechanism",
        "-XX:+UnlockDiagnosticVMOptions",
        "-XX:-BytecodeVerificationRemote",
    ),
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _OPENED.split()),
    "--add-opens=java.management/sun.management=ALL-UNNAMED",
)

# Nothing is logged, so no log holds a statement. Without an appender Spark would put in its own.
LOGGING = b"""\
rootLogger.level = off
rootLogger.appenderRef.nowhere.ref = nowhere
appender.nowhere.type = Null
appender.nowhere.name = nowhere
"""

_PLATFORM = {
    "user.timezone": "UTC",
    "file.encoding": "UTF-8",
    "java.net.preferIPv4Stack": "true",
    "io.netty.tryReflectionSetAccessible": "true",
    "log4j2.disable.jmx": "true",
    "derby.stream.error.file": "/dev/null",
    "spark.master": "local[1]",
    "spark.app.name": "pytest-dataclaw",
    "spark.driver.host": "127.0.0.1",
    "spark.diskStore.subDirectories": "1",
    "spark.ui.enabled": "false",
    "spark.python.daemon.module": "dce_spark.enter",
    "spark.sql.session.timeZone": "UTC",
    "spark.hadoop.fs.file.impl": "dce.Support$LocalFiles",
    **{f"spark.hadoop.fs.{scheme}.impl": "dce.Support$ClusterFiles" for scheme in _SCHEMES.split()},
    "spark.hadoop.javax.jdo.option.ConnectionURL": "jdbc:derby:memory:metastore;create=true",
}

_BEHAVIOUR = {
    # Hive's default is text, where a line break in a value splits the row.
    "spark.hadoop.hive.default.fileformat": "parquet",
    "spark.hadoop.hive.exec.dynamic.partition.mode": "nonstrict",
    "spark.hadoop.hive.enforce.bucketing": "false",
    "spark.hadoop.hive.enforce.sorting": "false",
    # Sessions come and go on one metastore, and none may see another's stale list of files.
    "spark.sql.filesourceTableRelationCacheSize": "0",
    "spark.sql.hive.filesourcePartitionFileCacheSize": "0",
    **{
        f"spark.sql.parquet.{kind}RebaseModeIn{way}": "CORRECTED"
        for kind in ("datetime", "int96")
        for way in ("Read", "Write")
    },
}

_SPEED = {
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.codegen.cache.maxEntries": "1000",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.files.openCostInBytes": "1024",
    "spark.sql.limit.initialNumPartitions": "1000",
    "spark.sql.sources.parallelPartitionDiscovery.threshold": "100000",
    "spark.sql.ui.explainMode": "simple",
    "spark.buffer.pageSize": "1m",
    "spark.broadcast.compress": "false",
    "spark.broadcast.checksum": "false",
    "spark.shuffle.checksum.enabled": "false",
    "spark.executor.heartbeatInterval": "1000s",
    "spark.network.timeout": "100000s",
    "derby.language.statementCacheSize": "2000",
    "spark.hadoop.hive.load.dynamic.partitions.thread": "1",
    "spark.hadoop.hive.mv.files.thread": "0",
    "spark.hadoop.hive.stats.autogather": "false",
    "spark.hadoop.hive.warehouse.subdir.inherit.perms": "false",
    "spark.hadoop.datanucleus.connectionPoolingType": "HikariCP",
    "spark.hadoop.mapreduce.fileoutputcommitter.marksuccessfuljobs": "false",
}


def java_options(root: str, temporary: str, own: Mapping[str, str]) -> list[str]:
    places = {
        "java.io.tmpdir": temporary,
        "derby.system.home": f"{root}/local",
        "log4j2.configurationFile": f"{root}/code/log4j2.properties",
        "spark.local.dir": f"{root}/local",
        "spark.sql.warehouse.dir": f"{root}/warehouse",
        "spark.hadoop.hadoop.tmp.dir": f"{temporary}/hadoop",
        "spark.hadoop.hive.exec.scratchdir": f"{temporary}/hive",
    }
    properties = {**_PLATFORM, **_BEHAVIOUR, **_SPEED, **places, **own}
    return [*_JVM, *(f"-D{key}={value}" for key, value in properties.items())]
