import pytest

from pytest_dataclaw.engines import engine_spec
from pytest_dataclaw.kinds.pipeline.actions import named_in_sql, of_python, of_sql

TABLES, OUTPUTS = ["sales", "ods.shops", "dws.shops", "dws.totals"], ["dws.totals"]
SALES, SHOPS = ("rows", "sales"), ("rows", "ods.shops")
READ, WRITE = ("rows", "dws.totals"), ("write", "dws.totals")


def actions(sql, engine="mysql", copies=None):
    return of_sql(sql, engine_spec(engine).dialect, TABLES, OUTPUTS, copies)


def test_a_checksum_reads_rows_as_a_count_does_and_upkeep_does_not():
    assert (
        actions("CHECKSUM TABLE dws.totals") == actions("SELECT count(*) FROM dws.totals") == [("rows", "dws.totals")]
    )
    assert actions("CHECK TABLE dws.totals; ANALYZE TABLE dws.totals") == []


@pytest.mark.parametrize(
    ("engine", "sql", "expected"),
    [
        ("duckdb", "SELECT 1 AS totals", []),
        ("duckdb", "WITH totals AS (SELECT 1) SELECT * FROM totals", []),
        ("duckdb", "WITH sales AS (SELECT * FROM sales) SELECT * FROM sales", [SALES]),
        ("duckdb", "SELECT sales FROM ods.shops -- totals", [SHOPS]),
        ("duckdb", "FROM main.sales", [SALES]),
        ("duckdb", "SUMMARIZE sales", [SALES]),
        ("duckdb", "CREATE TEMP TABLE a AS FROM sales; CREATE VIEW b AS FROM a, ods.shops; FROM b", [SALES, SHOPS]),
        ("duckdb", "CREATE TEMP TABLE a AS FROM sales", []),
        ("duckdb", "FROM duckdb_columns() WHERE table_name = 'sales'", [("schema", "sales")]),
        ("postgres", "SELECT attname FROM pg_attribute WHERE attrelid = 'sales'::regclass", [("schema", "sales")]),
        ("postgres", "WITH gone AS (DELETE FROM dws.totals RETURNING *) SELECT * FROM gone", [WRITE]),
        ("postgres", "SELECT * INTO dws.totals FROM sales", [WRITE]),
        ("sqlite", "SELECT * FROM pragma_table_info('sales')", [("schema", "sales")]),
        ("mysql", "REPLACE INTO `dws`.`totals` SELECT * FROM sales; TABLE dws.totals", [WRITE, READ]),
        ("mysql", "SELECT * FROM dws.totals FOR UPDATE", [READ]),
        ("mysql", "DROP TABLE IF EXISTS dws.totals", [WRITE]),
        ("mysql", "SHOW CREATE TABLE dws.totals", [("schema", "dws.totals")]),
        ("mysql", "CREATE TEMPORARY TABLE p (n INT); INSERT INTO p SELECT n FROM sales; SELECT * FROM p", [SALES]),
        ("hivesql", "INSERT OVERWRITE TABLE dws.totals PARTITION (dt='${day}') SELECT * FROM sales", [WRITE]),
        ("hivesql", "FROM sales INSERT OVERWRITE TABLE dws.totals SELECT a INSERT INTO x SELECT b", [WRITE]),
        ("pyspark", "CACHE TABLE c AS SELECT * FROM dws.totals; SELECT * FROM c", [READ]),
        ("prestosql", 'SELECT * FROM hive."ods"."shops" LIMIT ${n}', [SHOPS]),
        (
            "flinksql",
            "CREATE TEMPORARY VIEW w AS SELECT * FROM TABLE(TUMBLE(TABLE sales, DESCRIPTOR(t), INTERVAL '1' DAY));"
            "SELECT * FROM w",
            [SALES],
        ),
        ("flinksql", "EXECUTE STATEMENT SET BEGIN INSERT INTO dws.totals SELECT * FROM sales; END", [WRITE]),
    ],
)
def test_statements_are_read_by_their_meaning(engine, sql, expected):
    assert actions(sql, engine) == expected


def test_a_scratch_table_is_followed_from_one_call_to_the_next():
    copies = {}
    assert actions("CREATE TABLE peek AS SELECT * FROM sales", copies=copies) == []
    assert actions("SELECT * FROM peek", copies=copies) == [SALES]


@pytest.mark.parametrize("opening", ["(", "f(", "ARRAY[", "DATE(", "STRUCT(", "CASE WHEN ", "(SELECT "])
@pytest.mark.parametrize("depth", [40, 5000])
def test_text_that_cannot_be_parsed_is_read_by_its_words(opening, depth):
    assert actions(f"SELECT {opening * depth} 1 FROM sales", "duckdb") == [SALES]


def test_a_column_with_a_tables_name_does_not_make_that_table_needed():
    sql = "INSERT INTO dws.totals SELECT sum(n) AS sales FROM ods.shops"
    assert named_in_sql(sql, engine_spec("mysql").dialect, TABLES) == ["ods.shops"]


def test_a_script_that_shows_its_output_after_writing_it_reads_it():
    write = "spark.table('sales').write.saveAsTable('dws.totals')\n"
    assert of_python(write, TABLES, OUTPUTS) == [WRITE]
    assert of_python(write + "print('wrote dws.totals')", TABLES, OUTPUTS) == [WRITE]
    assert of_python(write + "spark.table('dws.totals').show()", TABLES, OUTPUTS) == [WRITE, READ]
