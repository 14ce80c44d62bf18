"""The counters of PostgreSQL and MySQL: they repeat, and work cannot be hidden from them."""

import pyarrow as pa
import pytest

from pytest_dataclaw.engines import Dataset, QueryError, engine_names, engine_spec
from tests.engines.entries import ENTRIES

ROWS = 20_000
DATA = Dataset(
    "CREATE TABLE facts (id INT PRIMARY KEY, a INT, b INT, c INT); CREATE INDEX by_a ON facts (a, b);",
    {"facts": pa.table({"id": range(ROWS), "a": [1] * ROWS, "b": range(ROWS), "c": range(ROWS)})},
)
SCAN = "SELECT sum(c) FROM facts"


def loaded(pool, name, data=DATA):
    engine = pool.get(name)
    engine.restore(data)
    return engine


def cost(engine, sql):
    with engine.metered() as counts:
        engine.query(sql, {}, 60)
    assert counts.keys() == engine.counters.keys()
    return sum(counts.values())


@pytest.mark.parametrize(("name", "size"), [("postgres", "pg_relation_size('facts') / 8192"), ("mysql", ROWS)])
def test_a_scan_costs_the_size_of_its_table_every_time(pool, name, size):
    engine = loaded(pool, name)
    scan = engine.query(f"SELECT {size}", {}, 60).rows[0][0].as_py()
    cost(engine, SCAN)
    once, again, thrice = cost(engine, SCAN), cost(engine, SCAN), cost(engine, f"{SCAN}; {SCAN}; {SCAN}")
    assert (again, thrice - once) == (once, pytest.approx(2 * scan, rel=0.01))
    with engine.metered() as nothing:
        pass
    assert sum(nothing.values()) == 0
    with pytest.raises(QueryError, match="nowhere"), engine.metered() as failed:
        engine.query(f"{SCAN}; SELECT * FROM nowhere", {}, 60)
    assert sum(failed.values()) >= scan


@pytest.mark.parametrize("name", ["postgres", "mysql"])
def test_storage_grows_with_a_copy_and_shrinks_without_an_index(pool, name):
    engine = loaded(pool, name)
    before = engine.stored_bytes()
    engine.query("CREATE TABLE copied AS SELECT * FROM facts", {}, 60)
    assert 16 * ROWS < engine.stored_bytes() - before < 100 * ROWS
    engine.query(f"DROP TABLE copied; DROP INDEX by_a{' ON facts' if name == 'mysql' else ''}", {}, 60)
    assert (engine.stored_bytes() < before, engine.uncounted()) == (True, None)


def test_postgres_counts_functions_dropped_tables_and_parallel_workers(pool):
    engine = loaded(pool, "postgres")
    engine.query("CREATE TABLE big AS SELECT facts.* FROM facts, generate_series(1, 10)", {}, 60)
    idle, scan = cost(engine, "SELECT 1"), "SELECT sum(c) FROM big"
    parallel = "SET max_parallel_workers_per_gather = 2; SET debug_parallel_query = on"
    for sql in ("DO $$ BEGIN PERFORM sum(c) FROM big; END $$", f"{parallel}; {scan}", f"{scan}; DROP TABLE big"):
        assert cost(engine, sql) - idle > 1000, sql
    for sql in ("SELECT pg_stat_reset_shared('io')", "SELECT pg_stat_reset()", "SET track_counts = off"):
        with pytest.raises(QueryError, match="permission denied"):
            engine.query(sql, {}, 60)


def test_mysql_counts_rows_that_an_index_rejects(pool):
    engine = loaded(pool, "mysql")
    assert cost(engine, "SELECT c FROM facts FORCE INDEX (by_a) WHERE a = 1 AND b % 50000 = 7") >= ROWS
    with pytest.raises(QueryError, match="denied"):
        engine.query("FLUSH STATUS", {}, 60)


PACKED = "SET group_concat_max_len = 1000000; SELECT group_concat(c) INTO @packed FROM facts"
HIDDEN = [
    ("postgres", "CREATE POLICY late ON facts USING (random() > 0)", "policy late"),
    ("postgres", "CREATE OPERATOR === (LEFTARG = int, RIGHTARG = int, FUNCTION = int4eq)", "operator ==="),
    ("postgres", "CREATE FUNCTION lower(name) RETURNS text RETURN 'a'", "function lower"),
    ("mysql", f"{PACKED}; CREATE TABLE packed AS SELECT @packed AS c", "packed has a row of 108,889 bytes"),
    (
        "mysql",
        f"{PACKED}; SET @v = concat('CREATE VIEW v AS SELECT ', quote(@packed), ' AS c'); PREPARE s FROM @v; EXECUTE s",
        "definitions",
    ),
    ("mysql", "CREATE TABLE quick (a INT) ENGINE = MEMORY", "quick is a MEMORY table"),
    ("mysql", "CREATE TABLE notes (a VARCHAR(9), FULLTEXT words (a))", "words is a FULLTEXT index"),
    (
        "mysql",
        "CREATE TABLE kept (id INT PRIMARY KEY, up INT, FOREIGN KEY (up) REFERENCES kept (id) ON DELETE CASCADE)",
        "kept has a new foreign key",
    ),
    ("mysql", "CREATE INDEX by_c ON facts (c)", "or alter, index"),
    ("mysql", "CREATE PROCEDURE loops() DO 1; DROP PROCEDURE loops", "may not make a routine"),
]


@pytest.mark.parametrize(("name", "sql", "named"), HIDDEN, ids=[named for *_, named in HIDDEN])
def test_what_the_counter_would_miss_is_named(pool, name, sql, named):
    engine = loaded(pool, name)
    cost(engine, sql)
    assert named in engine.uncounted()


def test_mysql_names_a_routine_that_was_made_before_the_count(pool):
    engine = loaded(pool, "mysql")
    engine.query("CREATE FUNCTION loops() RETURNS INT DETERMINISTIC RETURN 1", {}, 60)
    assert "loops is a routine" in engine.uncounted()


def test_mysql_allows_rows_as_long_as_the_longest_input(pool):
    engine = loaded(pool, "mysql", Dataset(tables={"notes": pa.table({"note": ["a" * 900]})}))
    engine.query("CREATE TABLE copied AS SELECT * FROM notes", {}, 60)
    assert engine.uncounted() is None
    engine.query("UPDATE copied SET note = concat(note, 'a')", {}, 60)
    assert "901 bytes" in engine.uncounted()


def test_a_mysql_input_keeps_its_change_token_under_another_clustered_key(pool):
    engine = loaded(pool, "mysql")
    before, column = engine.change_token("facts"), "tens INT AS (c DIV 10) STORED NOT NULL INVISIBLE"
    engine.query(f"ALTER TABLE facts ADD {column}, DROP PRIMARY KEY, ADD PRIMARY KEY (tens, id)", {}, 60)
    assert engine.change_token("facts") == before


def test_the_engines_that_count_bytes_are_those_tested_for_it():
    counting = [name for name in engine_names() if "bytes_read" in engine_spec(name).counters]
    assert counting == [name for name in engine_names() if ENTRIES[name].partitioned_copy]
