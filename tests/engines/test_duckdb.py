import pyarrow as pa
import pytest

from pytest_dataclaw.engines import Dataset, Program, QueryError, base
from pytest_dataclaw.kinds.pipeline.dbt import profiles
from pytest_dataclaw.tables.frames import holds_json


@pytest.fixture
def engine(pool):
    engine = pool.get("duckdb")
    engine.wipe()
    return engine


def test_parents_load_first_and_absent_columns_take_their_defaults(engine):
    ddl = "CREATE TABLE s.z (id INT PRIMARY KEY); CREATE TABLE s.a (id INT REFERENCES s.z, state TEXT DEFAULT 'new')"
    engine.load(Dataset(ddl, {"s.a": pa.table({"id": [1]}), "s.z": pa.table({"id": [1]})}))
    assert engine.read("s.a").to_pylist() == [{"id": 1, "state": "new"}]


def test_a_view_of_the_latest_rows_can_be_read_twice_in_one_query(engine):
    sql = """
    CREATE TABLE guests AS SELECT range AS id, 'a' AS name, 'e' || range % 5 AS email, 'c' AS land, 't' AS tier,
        TIMESTAMP '2024-01-01' AS changed FROM range(100);
    CREATE VIEW latest AS WITH ranked AS (SELECT *, row_number() OVER (PARTITION BY id ORDER BY changed DESC) AS n
        FROM guests) SELECT id, name, lower(email) AS email, land, tier, changed FROM ranked WHERE n = 1;
    WITH people AS (SELECT id, CASE WHEN email IS NULL THEN id ELSE min(id) OVER (PARTITION BY email) END AS person
        FROM latest) SELECT g.id, person, name, email, land, tier FROM latest AS g JOIN people ON people.id = g.id
    """
    assert engine.query(sql, {}, 60).rows.num_rows == 100


def test_the_optimizer_that_loses_matches_is_off_for_the_engine_and_for_dbt(engine):
    [[off]] = engine.query("SELECT current_setting('disabled_optimizers')", {}, 60).rows.to_pydict().values()
    assert "join_filter_pushdown" in off
    assert all(name in str(profiles.for_file("x.duckdb")) for name in off.split(","))


def test_rows_that_do_not_fit_name_their_table(engine):
    with pytest.raises(QueryError, match=r"ods\.t.*'many'"):
        engine.load(Dataset("CREATE TABLE ods.t (n INT)", {"ods.t": pa.table({"n": ["many"]})}))


def test_a_program_reads_the_files_beside_it(engine):
    files = {"solution.sql": "SELECT sum(n)::INT AS Count FROM 'rates.csv'".encode("utf-16"), "rates.csv": b"n\n1\n2\n"}
    assert engine.run(Program("solution.sql", files), 60).rows.to_pylist() == [{"Count": 3}]


def test_a_table_that_is_too_large_or_broken_is_an_error_and_not_missing(engine, monkeypatch):
    monkeypatch.setattr(base, "MAX_TABLE_ROWS", 10)
    engine.query("CREATE VIEW big AS FROM range(11); CREATE VIEW full_ AS FROM range(10)", {}, 60)
    engine.query("CREATE TABLE t (a INT); CREATE VIEW broken AS FROM t; DROP TABLE t", {}, 60)
    assert engine.read("full_").num_rows == 10
    with pytest.raises(QueryError, match="more than"):
        engine.read("big")
    with pytest.raises(QueryError, match="does not exist"):
        engine.read("broken")


def test_the_widest_integers_are_read_as_they_are(engine):
    engine.query(f"CREATE TABLE t AS SELECT {2**128 - 1}::UHUGEINT AS a, 7::BIGNUM AS b, '{{}}'::JSON AS c", {}, 60)
    table = engine.read("t")
    assert table.to_pylist() == [{"a": 2**128 - 1, "b": 7, "c": "{}"}]
    assert holds_json(table.field("c"))


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE t SET b = CASE a WHEN 1 THEN 20 ELSE 10 END",
        "UPDATE t SET a = b, b = a",
        "UPDATE t SET c = ''",
        "INSERT INTO t FROM t UNION ALL FROM t",
        "ALTER TABLE t RENAME c TO d",
        "CREATE MACRO hash(x) AS 0; CREATE MACRO sum(x) AS 0; UPDATE t SET a = 3 WHERE a = 2",
    ],
)
def test_the_change_token_misses_no_change(engine, change):
    engine.load(Dataset(tables={"t": pa.table({"a": [1, 2], "b": [10, 20], "c": pa.nulls(2, pa.string())})}))
    before = engine.change_token("t")
    engine.query(change, {}, 60)
    assert None is not before != engine.change_token("t")


def test_a_table_whose_values_can_share_a_hash_has_no_change_token(engine):
    engine.query("CREATE TABLE t AS SELECT 0::DECIMAL(38, 2) AS a", {}, 60)
    assert engine.change_token("t") is None
