"""The SQL that the conformance suite needs in each engine's own dialect. A new engine adds one entry."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entry:
    samples: str
    """DDL of ods.samples: id, label, amount decimal(20,4), big, ratio, born, seen, flag. `label` has a comment."""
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


def samples_ddl(text, timestamp, comment="COMMENT 'what it is called'"):
    return f"""
        CREATE TABLE ods.samples (id INT, label {text} {comment}, amount DECIMAL(20, 4), big BIGINT, ratio DOUBLE,
            born DATE, seen {timestamp}, flag BOOLEAN)"""


THOUSAND = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)"
TRINO_THOUSAND = "WITH n (i) AS (SELECT * FROM UNNEST(sequence(1, 1000)))"

ENTRIES = {
    "duckdb": Entry(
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
}
