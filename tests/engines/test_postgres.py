import pyarrow as pa
import pytest

from pytest_dataclaw.engines import Dataset, QueryError
from pytest_dataclaw.engines.sql.dumps import script_text
from pytest_dataclaw.kinds.pipeline.sampling import sampled
from pytest_dataclaw.tables.compare import compare

NOTE = "é 'a'; -- /* $$\r\n\\.\n\\restrict x\n\tb"
SCHEMA = f"""
    CREATE EXTENSION citext;
    CREATE SCHEMA ods;
    CREATE TABLE ods.shops (id serial PRIMARY KEY, tags text[], extra jsonb, note text, logo bytea);
    CREATE TABLE ods.orders (id int, shop int REFERENCES ods.shops, wait interval);
    CREATE TABLE "Nothing" (a citext);
    CREATE FUNCTION ods.two() RETURNS int BEGIN ATOMIC SELECT 1; SELECT CASE WHEN true THEN 2 END; END;
    CREATE RULE twice AS ON INSERT TO "Nothing" DO ALSO (NOTIFY a; NOTIFY b);
    INSERT INTO ods.shops (tags, extra, note, logo)
        VALUES ('{{a,"b;c"}}', '{{"k": 1}}', '{NOTE.replace("'", "''")}', '\\x00ff');
    INSERT INTO ods.orders VALUES (7, 1, '1 year 2 mons -3 days 04:05:06.7'), (8, NULL, '-1 second')"""


@pytest.fixture
def engine(pool):
    engine = pool.get("postgres")
    engine.wipe()
    return engine


def test_what_pg_dump_wrote_loads_unedited(engine):
    engine.load(Dataset(SCHEMA))
    shops, orders = engine.read("ods.shops"), engine.read("ods.orders")
    assert shops.to_pylist() == [{"id": 1, "tags": ["a", "b;c"], "extra": '{"k": 1}', "note": NOTE, "logo": b"\0\xff"}]
    assert orders["wait"].to_pylist() == [(14, -3, 14_706_700_000_000), (0, 0, -(10**9))]
    port, url = engine.direct()

    def dump(*options):
        return engine.sandbox.run([f"{engine.sandbox.prefix('postgres')}/bin/pg_dump", *options, url.format(port=port)])

    files = [dump().stdout, dump("--inserts").stdout, dump("-E", "WIN1252").stdout]
    assert b"FROM stdin;" in files[0]
    loads = [Dataset(script_text(file)) for file in (*files, files[0].replace(b"\n", b"\r\n"))]
    loads.append(Dataset(script_text(dump("-s").stdout), {"ods.orders": orders, "ods.shops": shops}))
    for data in loads:
        engine.wipe()
        assert engine.load(data) == ["owners and grants are ignored"]
        assert (engine.read("ods.shops"), engine.read("ods.orders")) == (shops, orders)
        added = engine.query("INSERT INTO ods.shops DEFAULT VALUES RETURNING id, ods.two()", {}, 300)
        assert added.rows.to_pylist() == [{"id": 2, "two": 2}]


def test_the_rows_of_a_dump_are_sampled_through_its_partitions(engine):
    ddl = "CREATE TABLE t (a int) PARTITION BY RANGE (a); CREATE TABLE t1 PARTITION OF t DEFAULT"
    engine.load(Dataset(f"{ddl}; INSERT INTO t SELECT generate_series(1, 10)"))
    port, url = engine.direct()
    dump = engine.sandbox.run([f"{engine.sandbox.prefix('postgres')}/bin/pg_dump", url.format(port=port)]).stdout
    sample = sampled(Dataset(script_text(dump)), {"t": engine.read("t")}, engine.dialect, 0)
    engine.wipe()
    engine.load(sample)
    assert engine.read("t").num_rows == 6


def test_a_bad_row_of_a_copy_is_named_and_a_copy_keeps_to_the_time_limit(engine):
    with pytest.raises(QueryError, match=r'(?s)line 2, column a: "x".*statement 2 of 3'):
        engine.load(Dataset("CREATE TABLE t (a int);\nCOPY t FROM stdin;\n1\nx\n\\.\nSELECT 1"))
    slow = "CREATE TABLE slow (a int CHECK (pg_sleep(600) IS NOT NULL));\nCOPY slow FROM stdin;\n1\n\\.\n"
    with pytest.raises(QueryError, match="time limit"):
        engine.query(slow, {}, 1)
    with pytest.raises(QueryError, match="COPY takes only"):
        engine.query("COPY t TO stdout", {}, 300)


def test_json_is_read_by_value(engine):
    engine.query(
        """CREATE TABLE a AS SELECT json_build_object('bb', 1, 'a', 2.0) AS x;
        CREATE TABLE b AS SELECT jsonb_build_object('bb', 1, 'a', 2) AS x""",
        {},
        300,
    )
    assert engine.read("a")["x"] != engine.read("b")["x"]
    assert compare(engine.read("a"), engine.read("b")).right_rows == 1
    assert compare(engine.read("a"), pa.table({"x": ['{"a": 2, "bb": "1"}']})).right_rows == 0
