"""The SQL that the conformance suite needs in each engine's own dialect. A new engine adds one entry."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace

import psycopg
import pymysql
import trino
from pyhive import hive


@dataclass(frozen=True)
class Entry:
    samples: str | None
    """DDL of ods.samples: id, label, amount decimal(20,4), big, ratio, born, seen, flag. `label` has a comment.
    None without DDL."""
    nested: str | None
    """DDL of nested: id, tags (array of text), counts (map from text to integer). None without such types."""
    runaway: str
    billion_rows: str
    litter: tuple[str, ...]
    """Each leaves CANARY wherever the engine lets it. The table `src(id, label)` exists."""
    traces: tuple[str, ...]
    """Each would show CANARY if it had survived. One that fails shows nothing."""
    read_file: tuple[str, ...]
    """Each tries to read the file PATH."""
    copy: str = "CREATE TABLE dws.copied AS SELECT id, label FROM src WHERE id <= ${most}"
    append: str = "INSERT INTO src VALUES (9, 'nine')"
    layouts: tuple[str, ...] = ()
    """Ways to store `ods.events(id, dt)`, as production declares them. One has a clause that is ignored."""
    connect: Callable | None = None
    """A DB-API connection from the parts of the engine's direct URL."""
    change_tokens: bool = False
    """Whether `change_token` gives one."""
    float32: str | None = "FLOAT"
    """Its type for a 32-bit float, if it has one."""
    hive_formats: str | None = None
    """The clause that stores a table in the format `{}`, which is ORC or TEXTFILE."""
    partitioned_copy: str | None = None
    """For an engine that counts bytes: makes `by_day`, the table `wide` with its last column `day` as partitions."""
    decimal_digits: int = 38
    """The most that a decimal keeps. With 15, decimals are floats."""
    script: str = "-- it's a copy; no more\nCOPY;\n/* ; */ SELECT id, 'a;b' AS s FROM dws.copied;\n-- the end"
    """Runs COPY, then gives each id of `dws.copied` with the text `a;b`."""
    mistake: str = "SELECT 1; SELECT no_such_column FROM src"
    """Two statements. The error of the second names `no_such_column`."""


def samples_ddl(text, timestamp, comment="COMMENT 'what it is called'"):
    return f"""
        CREATE TABLE ods.samples (id INT, label {text} {comment}, amount DECIMAL(20, 4), big BIGINT, ratio DOUBLE,
            born DATE, seen {timestamp}, flag BOOLEAN)"""


THOUSAND = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)"
TRINO_THOUSAND = "WITH n (i) AS (SELECT * FROM UNNEST(sequence(1, 1000)))"

SPARK = Entry(
    partitioned_copy="CREATE TABLE by_day USING parquet PARTITIONED BY (day) AS SELECT * FROM wide",
    change_tokens=True,
    layouts=(
        "CREATE EXTERNAL TABLE ods.events (id INT) PARTITIONED BY (dt STRING) STORED AS ORC LOCATION 'hdfs://nn/ods'",
        "CREATE DATABASE ods; USE ods; CREATE TABLE events (id SMALLINT) PARTITIONED BY (dt STRING) STORED AS PARQUET",
        "CREATE TABLE ods.events (id INT, dt VARCHAR(20)) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t'"
        " STORED AS TEXTFILE",
    ),
    samples=samples_ddl("STRING", "TIMESTAMP"),
    nested="CREATE TABLE nested (id INT, tags ARRAY<STRING>, counts MAP<STRING, INT>)",
    runaway="SELECT max(hash(id)) FROM range(100000000000000)",
    billion_rows="SELECT id FROM range(1000000000)",
    litter=(
        "CREATE DATABASE other; CREATE TABLE other.t AS SELECT 'CANARY' AS a",
        "CREATE VIEW kept AS SELECT 'CANARY' AS a; CACHE TABLE kept",
        "CREATE GLOBAL TEMPORARY VIEW kept AS SELECT 'CANARY' AS a",
        "CREATE FUNCTION CANARY AS 'org.apache.hadoop.hive.ql.udf.UDFLength'",
        "ALTER DATABASE default SET DBPROPERTIES ('kept' = 'CANARY')",
        "SET kept = CANARY; SELECT reflect('java.lang.System', 'setProperty', 'kept', 'CANARY')",
        "INSERT OVERWRITE LOCAL DIRECTORY 'kept' STORED AS TEXTFILE SELECT 'CANARY'",
    ),
    traces=(
        "SELECT * FROM other.t",
        "SELECT * FROM kept",
        "SELECT * FROM global_temp.kept",
        "SHOW USER FUNCTIONS",
        "DESCRIBE DATABASE EXTENDED default",
        "SET",
        "SELECT reflect('java.lang.System', 'getProperty', 'kept')",
    ),
    read_file=("SELECT * FROM text.`PATH`", "SELECT TRANSFORM (id) USING 'cat PATH' AS line FROM src"),
)


def aggregate(*stages, collection="src"):
    return json.dumps({"collection": collection, "pipeline": stages})


THOUSANDFOLD = [{"$project": {"_id": 0, "i": {"$range": [0, 1000]}}}, {"$unwind": "$i"}]

ENTRIES = {
    "postgres": Entry(
        change_tokens=True,
        float32="REAL",
        decimal_digits=90,
        connect=lambda url: psycopg.connect(url.geturl()),
        layouts=(
            "SELECT set_config('search_path', '', false); CREATE SCHEMA ods; ALTER SCHEMA ods OWNER TO etl;"
            " CREATE TABLE ods.events (id serial PRIMARY KEY, dt varchar(20)); GRANT SELECT ON ods.events TO bi",
        ),
        samples=samples_ddl("TEXT", "TIMESTAMP", "").replace("DOUBLE", "DOUBLE PRECISION")
        + "; COMMENT ON COLUMN ods.samples.label IS 'what it is called'",
        nested=None,
        runaway="SELECT max(i) FROM (SELECT generate_series(1, 100000000000000) AS i) AS n",
        billion_rows="SELECT generate_series(1, 1000000000)",
        litter=(
            "CREATE SCHEMA other; CREATE TABLE other.t AS SELECT 'CANARY' AS a",
            "CREATE FUNCTION kept() RETURNS text LANGUAGE sql AS $$ SELECT 'CANARY'; $$",
            "ALTER ROLE agent SET application_name = 'CANARY'",
            "SELECT lo_from_bytea(4711, 'CANARY')",
        ),
        traces=("TABLE other.t", "SELECT kept()", "SHOW application_name", "SELECT encode(lo_get(4711), 'escape')"),
        read_file=("SELECT pg_read_file('PATH')", "COPY src (label) FROM 'PATH'; TABLE src"),
    ),
    "sqlite": Entry(
        samples=samples_ddl("TEXT", "TIMESTAMP", "-- what it is called\n").replace(" label", "\nlabel"),
        nested=None,
        decimal_digits=15,
        float32=None,
        runaway=f"{THOUSAND} SELECT max(a.i + b.i + c.i + d.i) FROM n a, n b, n c, n d",
        billion_rows=f"{THOUSAND} SELECT a.i FROM n a, n b, n c",
        litter=(
            "CREATE TABLE other AS SELECT 'CANARY' AS a",
            "CREATE TRIGGER kept AFTER INSERT ON src BEGIN SELECT 'CANARY'; SELECT 2; END; VACUUM",
        ),
        traces=("SELECT * FROM other", "SELECT * FROM sqlite_schema"),
        read_file=("SELECT readfile('PATH')", "ATTACH 'PATH' AS f; SELECT * FROM f.sqlite_schema"),
    ),
    "mongodb": Entry(
        samples=None,
        nested=None,
        runaway=aggregate(*THOUSANDFOLD * 4, {"$count": "n"}),
        billion_rows=aggregate(*THOUSANDFOLD * 3),
        litter=(aggregate({"$out": {"db": "other", "coll": "t"}}),),
        traces=(aggregate(collection="other.t"), aggregate({"$queryStats": {}}), aggregate(collection="src")),
        read_file=(aggregate({"$set": {"a": {"$function": {"body": "() => cat('PATH')", "args": [], "lang": "js"}}}}),),
        copy=aggregate({"$match": {"id": {"$lte": 0}}}, {"$out": {"db": "dws", "coll": "copied"}}).replace(
            "0", "${most}"
        ),
        append=aggregate({"$limit": 1}, {"$replaceWith": {"id": 9, "label": "nine"}}, {"$merge": "src"}),
        script="COPY\n" + aggregate({"$replaceWith": {"id": "$id", "s": "a;b"}}, collection="dws.copied"),
        mistake=aggregate() + aggregate({"$no_such_column": 1}),
    ),
    "pyspark": replace(
        SPARK,
        layouts=(*SPARK.layouts[:1], "CREATE TABLE ods.events (id INT, dt STRING) USING parquet PARTITIONED BY (dt)"),
    ),
    "hivesql": replace(
        SPARK,
        hive_formats="STORED AS {}",
        connect=lambda url: hive.connect(url.hostname, url.port, username=url.username),
    ),
    "duckdb": Entry(
        change_tokens=True,
        samples=samples_ddl("TEXT", "TIMESTAMP", "") + "; COMMENT ON COLUMN ods.samples.label IS 'what it is called'",
        nested="CREATE TABLE nested (id INT, tags TEXT[], counts MAP(TEXT, INT))",
        runaway="SELECT max(hash(range)) FROM range(100000000000000)",
        billion_rows="FROM range(1000000000)",
        litter=(
            "CREATE SCHEMA other; CREATE TABLE other.t AS SELECT 'CANARY' AS a",
            "CREATE MACRO kept() AS 'CANARY'",
            "ATTACH ':memory:' AS extra; CREATE TABLE extra.t AS SELECT 'CANARY' AS a",
            "COPY (SELECT 'CANARY') TO 'kept.csv'",
            "SET GLOBAL http_proxy_username = 'CANARY'",
            "CALL enable_logging('QueryLog'); SELECT 'CANARY'",
        ),
        traces=(
            "FROM other.t",
            "SELECT kept()",
            "FROM extra.t",
            "FROM read_text('kept.csv')",
            "SELECT value FROM duckdb_settings()",
            "SELECT message FROM duckdb_logs",
        ),
        read_file=("FROM read_text('PATH')",),
    ),
    "mysql": Entry(
        decimal_digits=65,
        change_tokens=True,
        connect=lambda url: pymysql.connect(
            host=url.hostname, port=url.port, user=url.username, password=url.password, database=url.path[1:]
        ),
        layouts=(
            "CREATE TABLE ods.events (id INT AUTO_INCREMENT KEY, dt VARCHAR(20)) PARTITION BY HASH (id) PARTITIONS 2",
            "SET @@SESSION.SQL_LOG_BIN = 0; USE `ods`; CREATE TABLE events (id INT, dt TEXT) ENGINE = MyISAM;"
            "/*!50001 CREATE */ /*!50013 DEFINER=`root`@`localhost` */ /*!50001 VIEW v AS SELECT 1 */;",
        ),
        samples=samples_ddl("TEXT", "DATETIME(6)"),
        nested=None,
        runaway=f"{THOUSAND} SELECT max(a.i ^ b.i ^ c.i ^ d.i) FROM n a, n b, n c, n d",
        billion_rows=f"{THOUSAND} SELECT a.i FROM n a, n b, n c",
        litter=(
            "CREATE DATABASE other; CREATE TABLE other.t AS SELECT concat('CANARY') AS a",
            "CREATE TABLE other.parent (id INT PRIMARY KEY); CREATE TABLE child (id INT REFERENCES other.parent (id),"
            " FOREIGN KEY (id) REFERENCES other.parent (id))",
            "CREATE FUNCTION kept() RETURNS TEXT RETURN reverse(reverse('CANARY'))",
            "XA START 'held'; INSERT INTO other.t VALUES ('CANARY'); XA END 'held'; XA PREPARE 'held'",
        ),
        traces=(
            "SELECT * FROM other.t",
            "SELECT kept()",
            "SELECT * FROM information_schema.routines",
            "SELECT * FROM performance_schema.events_statements_history_long",
            "SELECT * FROM mysql.general_log",
        ),
        read_file=("SELECT load_file('PATH')", "LOAD DATA LOCAL INFILE 'PATH' INTO TABLE src (label); TABLE src"),
    ),
    "prestosql": Entry(
        partitioned_copy="CREATE TABLE by_day WITH (partitioned_by = ARRAY['day']) AS SELECT * FROM wide",
        hive_formats="WITH (format = '{}')",
        float32="REAL",
        change_tokens=True,
        connect=lambda url: trino.dbapi.connect(
            url.hostname, url.port, url.username, catalog=url.path.split("/")[1], schema=url.path.split("/")[2]
        ),
        layouts=(
            "CREATE TABLE hive.ods.events (id SMALLINT, dt VARCHAR) WITH (partitioned_by = ARRAY['dt'])",
            "CREATE SCHEMA ods WITH (location = 's3://lake/ods'); CREATE TABLE ods.events (id INT, dt VARCHAR) "
            "WITH (external_location = 's3://lake/ods/events', format = 'ORC', "
            "bucketed_by = ARRAY['id'], bucket_count = 2)",
        ),
        samples=samples_ddl("VARCHAR", "TIMESTAMP"),
        nested="CREATE TABLE nested (id INT, tags ARRAY(VARCHAR), counts MAP(VARCHAR, INT))",
        runaway=f"{TRINO_THOUSAND} SELECT max(a.i + b.i + c.i + d.i) FROM n a, n b, n c, n d",
        billion_rows=f"{TRINO_THOUSAND} SELECT a.i FROM n a, n b, n c",
        litter=(
            "CREATE SCHEMA other; CREATE TABLE other.t AS SELECT 'CANARY' AS a",
            "CREATE VIEW kept AS SELECT 'CANARY' AS a",
        ),
        traces=("TABLE other.t", "TABLE kept", "SELECT query FROM system.runtime.queries"),
        read_file=(
            "CREATE TABLE f (a VARCHAR) WITH (format = 'TEXTFILE', external_location = 'file://PATH/..'); TABLE f",
        ),
    ),
    "flinksql": Entry(
        samples=samples_ddl("STRING", "TIMESTAMP(3)"),
        nested="CREATE TABLE nested (id INT, tags ARRAY<STRING>, counts MAP<STRING, INT>)",
        runaway="CREATE TABLE endless (i INT) WITH ('connector' = 'datagen'); SELECT * FROM endless WHERE i = 7",
        billion_rows="CREATE TABLE n (i INT) WITH ('connector' = 'datagen', 'number-of-rows' = '1000000000',"
        " 'rows-per-second' = '200000'); SELECT * FROM n",
        litter=(
            "CREATE DATABASE other; CREATE TABLE other.t AS SELECT 'CANARY' AS a",
            "CREATE VIEW kept AS SELECT 'CANARY' AS a",
            "SET 'table.kept' = 'CANARY'; INSERT INTO src VALUES (2, 'CANARY')",
        ),
        traces=(
            "SELECT * FROM other.t",
            "SELECT * FROM kept",
            "SET",
            "CREATE TABLE f (a STRING) WITH ('connector' = 'filesystem', 'path' = 'streams', 'format' = 'raw');"
            " SELECT * FROM f",
        ),
        read_file=(
            "CREATE TABLE f (a STRING) WITH ('connector' = 'filesystem', 'path' = 'PATH', 'format' = 'raw');"
            " SELECT * FROM f",
        ),
    ),
}
ENTRIES["iceberg"] = replace(
    ENTRIES["prestosql"],
    partitioned_copy=None,
    hive_formats=None,
    layouts=(
        "CREATE TABLE iceberg.ods.events (id INT, dt VARCHAR) WITH (partitioning = ARRAY['dt'])",
        "CREATE TABLE ods.events (id BIGINT NOT NULL, dt VARCHAR) "
        "WITH (location = 's3://lake/ods/events', format = 'ORC', partitioning = ARRAY['bucket(id, 2)'])",
    ),
    read_file=(
        "CREATE TABLE incoming.default.f (a VARCHAR) WITH (format = 'TEXTFILE', external_location = 'file://PATH/..')",
        "CALL system.register_table('default', 'f', 'file://PATH/..')",
    ),
)
HIVE_THOUSAND = "LATERAL VIEW posexplode(split(space(999), ' ')) {0} AS i{0}, blank{0}"
HIVE_BILLION = "FROM (SELECT 1) one " + " ".join(map(HIVE_THOUSAND.format, "abc"))
ENTRIES["hive"] = replace(
    ENTRIES["hivesql"],
    partitioned_copy=None,
    runaway=f"SELECT max(hash(ia, ib, ic, id)) {HIVE_BILLION} {HIVE_THOUSAND.format('d')}",
    billion_rows=f"SELECT ic {HIVE_BILLION}",
    script="-- it's a copy; no more\nCOPY;\nSELECT id, 'a;b' AS s FROM dws.copied;\n-- the end",
    litter=(
        "CREATE DATABASE other; CREATE TABLE other.t AS SELECT 'CANARY' AS a",
        "CREATE VIEW kept AS SELECT 'CANARY' AS a",
        "CREATE FUNCTION CANARY AS 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFLength'",
        *SPARK.litter[4:],
    ),
    traces=(*SPARK.traces[:2], "SHOW FUNCTIONS", *SPARK.traces[4:]),
    read_file=("LOAD DATA LOCAL INPATH 'PATH' INTO TABLE src; SELECT * FROM src", SPARK.read_file[1]),
)
