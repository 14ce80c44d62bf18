"""What Iceberg tables add to Trino."""

import pyarrow as pa
import pytest

from pytest_dataclaw.engines import Dataset, QueryError

PATIENCE = 300
DATA = Dataset(
    tables={"ods.t": pa.table({"id": [1, 2, 3], "n": [10, 20, 30]})},
    scripts=('ALTER TABLE ods.t CREATE TAG "${tag}"; UPDATE ods.t SET n = 0 WHERE id = 1',),
    params={"tag": "eod-1"},
)


@pytest.fixture
def engine(pool):
    engine = pool.get("iceberg")
    engine.restore(DATA)
    return engine


def rows(engine, sql):
    return sorted(tuple(row.values()) for row in engine.query(sql, {}, PATIENCE).rows.to_pylist())


def stored(engine, table):
    return dict(line.split(": ") for line in engine.describe(table).text.splitlines() if ": " in line)


def test_rows_merge_and_the_schema_evolves_and_a_tag_keeps_the_past(engine):
    script = """
        ALTER TABLE ods.t ADD COLUMN label VARCHAR;
        ALTER TABLE ods.t SET PROPERTIES partitioning = ARRAY['label'];
        MERGE INTO ods.t t USING (VALUES (2, 'gone'), (4, 'new')) s (id, label) ON t.id = s.id
        WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (s.id, 40, s.label);
        TABLE ods.t
    """
    assert rows(engine, script) == [(1, 0, None), (3, 30, None), (4, 40, "new")]
    assert rows(engine, "SELECT id, n FROM ods.t FOR VERSION AS OF 'eod-1'") == [(1, 10), (2, 20), (3, 30)]
    assert stored(engine, "ods.t")["Tags"] == "eod-1"
    engine.restore(DATA)
    assert rows(engine, "TABLE ods.t") == [(1, 0), (2, 20), (3, 30)]


def test_the_description_tells_whether_a_deleted_row_is_still_stored(engine):
    def left_after(sql):
        engine.query(sql, {}, PATIENCE)
        facts = stored(engine, "u")
        return int(facts["Rows in data files, deleted ones included"]), facts[
            "Files that are stored but not current"
        ] != "0"

    assert left_after("CREATE TABLE u AS SELECT * FROM (VALUES 1, 2, 3) v (id); DELETE FROM u WHERE id = 2") == (
        3,
        False,
    )
    assert left_after("ALTER TABLE u EXECUTE optimize") == (2, True)
    clean_up = "SET SESSION iceberg.{0}_min_retention = '0s'; ALTER TABLE u EXECUTE {0}(retention_threshold => '0s');"
    assert left_after(clean_up.format("expire_snapshots") + clean_up.format("remove_orphan_files")) == (2, False)
    assert stored(engine, "u")["Snapshots"] == "1"


def test_the_catalog_that_loads_rows_is_out_of_an_agents_reach(engine):
    with pytest.raises(QueryError, match="Access Denied"):
        engine.query("CREATE TABLE incoming.default.kept (a INT)", {}, PATIENCE)
