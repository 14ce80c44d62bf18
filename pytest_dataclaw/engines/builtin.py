"""The engines that come with this package. An entry here is all the registration that one needs."""

from pytest_dataclaw.engines import byte_counters
from pytest_dataclaw.engines.spec import EngineSpec
from pytest_dataclaw.engines.sql.script import Dialect
from pytest_dataclaw.sandbox import Environment

SPARK = Environment("spark", ("pyspark=3.5.5", "python=3.11", "pandas<3", "openjdk=17"))
TRINO = Environment("trino", ("trino-server==434",))
HIVE = Environment("hive", ("openjdk=17", "maven"))
SPARK_SQL = Dialect(
    backslash_escapes=True,
    double_quoted_strings=True,
    backticks=True,
    raw_strings=True,
    nested_comments=True,
    parser="spark",
)
SPARK_FETCH_KB = 64
"""How much a metered script may take out of Spark."""
_SPARK_COUNTERS = byte_counters.counters(
    read="the bytes that Spark reads from files and from cached data",
    shuffled="the bytes that it shuffles, broadcasts or returns to the driver, with about 2 kB for each task's report",
    rules=(
        "So in this task settings do matter, and you may change any `spark.sql.*` one: broadcast joins, adaptive "
        "execution and code generation start off, with one shuffle partition. Only tables in the warehouse outlast a "
        "run. A counted run must leave its rows in Spark. It fails if it opens a table's files itself, uses a Python "
        f"UDF, an RDD, `createDataFrame`, `TRANSFORM` or JDBC, or fetches over {SPARK_FETCH_KB} kB into Python, "
        "which includes the reports of the tasks that fetch."
    ),
)

_SPECS = (
    EngineSpec(
        name="duckdb",
        driver="pytest_dataclaw.engines.duckdb:DuckDB",
        label="DuckDB",
        version="1.5",
        dialect=Dialect(dollar_quotes=True, nested_comments=True, parser="duckdb"),
        memory_mb=2048,
        embedded=True,
        writes_files=True,
        guide=(
            "DuckDB 1.5 runs the SQL. In a name such as `ods.orders`, `ods` is a schema. Each call is a new connection,"
            " so temporary tables and variables do not outlast it. The time zone is UTC, and no extension can be "
            "installed."
        ),
    ),
    EngineSpec(
        name="sqlite",
        driver="pytest_dataclaw.engines.sqlite:SQLite",
        label="SQLite",
        version="3",
        dialect=Dialect(backticks=True, parser="sqlite"),
        memory_mb=1536,
        embedded=True,
        guide=(
            "SQLite runs the SQL. In a name such as `ods.orders`, `ods` is an attached database, and no other can be "
            "attached. Dates and times are ISO 8601 text in UTC. Each call is a new connection with autocommit on and "
            "foreign keys off, so temporary tables and pragmas do not outlast it."
        ),
    ),
    EngineSpec(
        name="postgres",
        driver="pytest_dataclaw.engines.postgres:PostgreSQL",
        label="PostgreSQL",
        version="17",
        dialect=Dialect(dollar_quotes=True, nested_comments=True, parser="postgres", psql=True),
        environments=(Environment("postgres", ("postgresql=17",)),),
        memory_mb=1024,
        guide=(
            "PostgreSQL 17 runs the SQL, with the C collation, in UTC. In a name such as `ods.orders`, `ods` is a "
            "schema. Each call is a new connection with autocommit on, so temporary tables and settings do not outlast "
            "it. You are no superuser, there is no `psql` command, and `COPY` takes only rows that follow it."
        ),
        counters={
            "buffers": (
                "the accesses to 8 kB pages, whether found in memory, read or added, of tables, indexes, temporary "
                "tables and catalogues. It is what `EXPLAIN (ANALYZE, BUFFERS)` shows, with planning and the start of "
                "the session. Row security, your own operators, and functions named like built-in ones are refused."
            )
        },
    ),
    EngineSpec(
        name="mysql",
        driver="pytest_dataclaw.engines.mysql:MySQL",
        label="MySQL",
        version="8.4",
        dialect=Dialect(
            backslash_escapes=True,
            double_quoted_strings=True,
            backticks=True,
            hash_comments=True,
            spaced_dashes=True,
            executable_comments=True,
            delimiter=True,
            parser="mysql",
        ),
        environments=(Environment("mysql", ("mysql-server=8.4",)),),
        memory_mb=1536,
        guide=(
            "MySQL 8.4 runs the SQL, with its default `sql_mode` and collation, in UTC. A file is read as the `mysql` "
            "client reads it, `DELIMITER` included. Each call is a new connection with autocommit on, so temporary "
            "tables and variables do not outlast it. You may create tables, views, routines and triggers, but cannot "
            "use global settings, events or files."
        ),
        counters={
            "rows_examined": (
                "the sum of the `Handler_read_%` counters, which cover temporary tables too, and the index entries "
                "that a pushed-down condition rejects. Since a row counts as one whatever it holds, no stored row may "
                "exceed 200 bytes as text (or the longest input row), nor all definitions together 100 kB. "
                "Tables must be InnoDB, and routines, triggers, FULLTEXT indexes and new foreign keys are refused. The "
                "measured code may not alter, index, optimize, analyze or checksum a table. Size is "
                "`data_length + index_length`. An input may gain `INVISIBLE` columns."
            )
        },
    ),
    EngineSpec(
        name="prestosql",
        driver="pytest_dataclaw.engines.trino:PrestoSQL",
        label="PrestoSQL",
        version="434",
        dialect=Dialect(parser="trino"),
        environments=(TRINO,),
        memory_mb=2304,
        jvm=True,
        counters=byte_counters.counters(
            read="the bytes that each statement reads from files (Trino's physical input)",
            shuffled="the bytes that pass between its stages (internal network input)",
            rules="You may use `SET SESSION`. There are no table statistics, and dynamic filtering starts off.",
        ),
        guide=(
            "Trino 434 (formerly PrestoSQL) runs the SQL, in UTC, on the Hive connector; the catalog is `hive`. There "
            "is no `MERGE`, `UPDATE`, `TRUNCATE`, `INSERT OVERWRITE` or `CREATE OR REPLACE TABLE`, and `DELETE` removes"
            " only whole partitions or all rows. After `SET SESSION hive.insert_existing_partitions_behavior = "
            "'OVERWRITE'`, an `INSERT` replaces the partitions that it writes; reset it before an `INSERT` into a "
            "table with no partitions. Stored timestamps have milliseconds and no zone. Each call is a new session."
        ),
    ),
    EngineSpec(
        name="iceberg",
        driver="pytest_dataclaw.engines.trino.iceberg:Iceberg",
        label="Iceberg",
        version="Trino 434, format 2",
        dialect=Dialect(parser="trino"),
        environments=(TRINO,),
        memory_mb=2304,
        jvm=True,
        guide=(
            "Trino 434 runs the SQL, in UTC, on Iceberg tables; the catalog is `iceberg`. `MERGE`, `UPDATE`, `DELETE`, "
            "`CREATE OR REPLACE TABLE`, changes of schema and partitioning, and `ALTER TABLE ... EXECUTE` work. Each "
            "statement is one commit. `FOR VERSION AS OF` takes a snapshot's id or a tag's name, and tables such as "
            '`"orders$snapshots"` and `"orders$refs"` list them. The ids and times of snapshots differ in every load. '
            "Timestamps have microseconds. Each call is a new session."
        ),
    ),
    EngineSpec(
        name="pyspark",
        driver="pytest_dataclaw.engines.spark.pyspark:PySpark",
        label="PySpark",
        version="3.5.5",
        dialect=SPARK_SQL,
        environments=(SPARK,),
        memory_mb=2560,
        solution="solution.py",
        writes_files=True,
        jvm=True,
        counters=_SPARK_COUNTERS,
        guide=(
            "The script runs on Spark 3.5 in local mode (Python 3.11, pandas 2, pyarrow; ANSI mode off; time zone UTC)."
            " Get the session with `SparkSession.builder.enableHiveSupport().getOrCreate()`; the tables are in its "
            "catalog. Each run is an application of its own, so only tables outlive it. `claw sql` takes Spark SQL. "
            "Spark is in the engine and not in your workspace, so start scripts with `claw run`. The data is small: "
            "leave Spark's tuning settings as they are."
        ),
    ),
    EngineSpec(
        name="hivesql",
        driver="pytest_dataclaw.engines.spark.hivesql:HiveSQL",
        label="HiveSQL",
        version="Spark 3.5.5, Hive metastore 2.3.9",
        dialect=SPARK_SQL,
        environments=(SPARK,),
        memory_mb=2560,
        jvm=True,
        counters=_SPARK_COUNTERS,
        writes_files=True,
        guide=(
            "Spark 3.5 runs the SQL, not Apache Hive. The tables are Hive's, but functions and the coercion of types"
            " are Spark's. Inserts cast leniently, date patterns are SimpleDateFormat's, and the time zone is UTC. "
            "Static and dynamic partitions work, and INSERT OVERWRITE may read its own target. There are no "
            "transactions (UPDATE, DELETE, MERGE). Each call or run is a new session, so settings and temporary tables "
            "end with it. LOCATION clauses and cluster settings are ignored."
        ),
    ),
    EngineSpec(
        name="hive",
        driver="pytest_dataclaw.engines.hive:Hive",
        label="Hive",
        version="4.0.1, Tez 0.10.4",
        dialect=Dialect(backslash_escapes=True, double_quoted_strings=True, backticks=True, parser="hive"),
        environments=(HIVE,),
        memory_mb=2560,
        jvm=True,
        guide=(
            "Apache Hive 4.0 runs the HiveQL, in HiveServer2 on Tez, in time zone UTC. Static and dynamic partitions "
            "work, and INSERT OVERWRITE may read its own target. There are no transactions (UPDATE, DELETE, MERGE), and"
            " none of Spark's lambdas or temporary views. Each call or run is a new session, so settings and temporary "
            "tables end with it. LOCATION clauses and cluster settings are ignored."
        ),
    ),
    EngineSpec(
        name="flinksql",
        driver="pytest_dataclaw.engines.flink:FlinkSQL",
        label="FlinkSQL",
        version="Apache Flink 1.20.1",
        dialect=Dialect(backticks=True, statement_sets=True, parser="spark"),
        environments=(Environment("flink", ("apache-flink-libraries=1.20.1", "py4j", "python=3.11", "openjdk=17")),),
        memory_mb=2048,
        jvm=True,
        streaming=True,
        guide=(
            "Your SQL runs on Apache Flink 1.20 in streaming mode, with parallelism 1 and the time zone UTC. Each "
            "source replays a bounded file in arrival order. Its watermark advances after every row, and passes all "
            "times when the file ends. Describing a table shows its DDL. Use the provided sources and sinks, or declare"
            " your own: a table under a provided name stands for that table whatever its connector, and a source under "
            "another name can use the same options. Updating results are folded to their final state, by primary key if"
            " the sink has one. Each script is a new session, and what it inserts into a table replaces what earlier "
            "scripts inserted. To explore with ORDER BY, start with SET 'execution.runtime-mode' = 'batch'; in that "
            "mode no row is late. This version can get a MAX over a COUNT wrong when joins retract rows: insert such "
            "counts into a table first."
        ),
    ),
    EngineSpec(
        name="mongodb",
        driver="pytest_dataclaw.engines.mongodb:MongoDB",
        label="MongoDB",
        version="8.0",
        environments=(Environment("mongodb", ("mongodb=8.0",)),),
        memory_mb=1536,
        solution="",
        query_guide=(
            'A MongoDB query is JSON: `{"collection": "c", "filter": {}, "projection": {}, "sort": {}, "limit": 10}`,'
            ' or `{"collection": "c", "pipeline": []}` for an aggregation. Without a limit it gives every document.'
        ),
    ),
)
BUILTIN = {spec.name: spec for spec in _SPECS}
