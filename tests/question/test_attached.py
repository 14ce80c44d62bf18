"""Databases that are attached for reading, on each engine that can hold them."""

import gzip
import json

import bson
import duckdb
import pytest

from pytest_dataclaw.engines import QueryError, attaching
from pytest_dataclaw.engines.attaching import Database
from pytest_dataclaw.toolbox.render import as_json
from pytest_dataclaw.trial.pool import EnginePool
from tests.engines.entries import aggregate
from tests.support import write_files

ROWS = [{"id": 1, "label": "é"}, {"id": 2, "label": None}]
SQL = [
    "INSERT INTO src VALUES (3, 'c')",
    "UPDATE src SET id = 9",
    "DELETE FROM src",
    "DROP TABLE src",
    "CREATE TABLE made AS SELECT 1 AS a",
    "ALTER TABLE src ADD COLUMN more INT",
]
WRITES = {
    "postgres": [
        *SQL,
        "WITH gone AS (DELETE FROM src RETURNING *) SELECT * FROM gone",
        "COPY src TO 'SCRATCH/made.csv'",
        "COPY src FROM STDIN",
        "SELECT * INTO made FROM src",
        "COMMIT; SET TRANSACTION READ WRITE; DELETE FROM src",
        "SET ROLE postgres",
    ],
    "sqlite": [
        *SQL,
        "WITH n AS (SELECT 3, 'c') INSERT INTO src SELECT * FROM n",
        "ATTACH 'SCRATCH/made.db' AS other",
        "ATTACH 'SCRATCH/attached0-0.db' AS again",
        "VACUUM INTO 'SCRATCH/made.db'",
        "PRAGMA query_only = 0; DELETE FROM src",
    ],
    "duckdb": [
        *SQL,
        "WITH n AS (SELECT 3, 'c') INSERT INTO src SELECT * FROM n",
        "ATTACH 'SCRATCH/made.db' AS other (READ_WRITE)",
        "COPY src TO 'made.csv'",
        "COPY src TO 'SCRATCH/attached0.duckdb' (USE_TMP_FILE false)",
        "EXPORT DATABASE 'SCRATCH/made'",
        "SET enable_external_access = true",
    ],
    "mysql": [*SQL, "WITH n AS (SELECT 1) DELETE FROM src", "SELECT * FROM src INTO OUTFILE 'SCRATCH/made.csv'"],
    "mongodb": [
        aggregate({"$out": "made"}),
        aggregate({"$limit": 1}, {"$out": "src"}),
        aggregate({"$out": {"db": "other", "coll": "made"}}),
        aggregate({"$set": {"id": 9}}, {"$merge": "src"}),
    ],
}
REFUSED = r"(?i)read-?only|denied|not authorized|permission|locked"
DUMPS = {
    "postgres": "\\restrict k\nCREATE TABLE public.t (a text);\nALTER TABLE public.t OWNER TO someone;\n"
    "COPY public.t (a) FROM stdin;\nx;y\n\\.\n\\unrestrict k\n",
    "mysql": "/*!40101 SET NAMES utf8mb4 */;\nCREATE TABLE `t` (a text);\nLOCK TABLES `t` WRITE;\n"
    "INSERT INTO `t` VALUES ('x;y');\nUNLOCK TABLES;\n",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dumps")
    with duckdb.connect(folder / "duckdb", config={"storage_compatibility_version": "v1.0.0"}) as db:
        db.execute("CREATE TABLE t AS SELECT 'x;y' AS a")
    index = {"indexes": [{"v": {"$numberInt": "2"}, "key": {"a": {"$numberInt": "1"}}, "name": "a_1"}]}
    mongo = {
        "mongodb/dumped/t.bson": bson.encode({"_id": 1, "a": "x;y"}),
        "mongodb/dumped/t.metadata.json": json.dumps(index),
    }
    return write_files(folder, {**DUMPS, **mongo, "broken": "CREATE TABLE t (a int);\nINSERT INTO t VALUES ('x');\n"})


@pytest.fixture(scope="module")
def engine(request, runtime, folder):
    with EnginePool(runtime) as pool:
        engine = pool.get(request.param, [folder])
        engine.attach(Database("shop", tables={"src": ROWS}))
        yield engine


def on(*names):
    return pytest.mark.parametrize("engine", names, indirect=True)


def ask(engine, query, database="shop"):
    return json.loads(as_json(engine.query_attached(database, query, 300).rows))


def everything(engine, table="src"):
    return aggregate({"$unset": "_id"}, collection=table) if engine.name == "mongodb" else f"SELECT * FROM {table}"


@on(*WRITES)
def test_writes_are_refused_by_the_database(engine):
    for write in WRITES[engine.name]:
        with pytest.raises(QueryError, match=REFUSED):
            engine.query_attached("shop", write.replace("SCRATCH", engine.sandbox.scratch), 300)
    assert engine.attached_tables("shop") == ["src"]
    assert ask(engine, everything(engine)) == ROWS
    assert (
        engine.sandbox.run(["find", engine.sandbox.scratch, engine.sandbox.workspace, "-name", "made*"]).stdout == b""
    )


@on(*WRITES)
def test_a_cut_result_says_so(engine, monkeypatch):
    monkeypatch.setattr(attaching, "MAX_ATTACHED_ROWS", 1)
    result = engine.query_attached("shop", everything(engine), 300)
    assert (result.rows.num_rows, result.truncated) == (1, True)


@on("postgres", "mysql", "duckdb", "mongodb")
def test_a_dump_or_file_is_attached_beside_another_database(engine, folder):
    engine.attach(Database("dumped", folder / engine.name))
    assert engine.attached_tables("dumped") == ["t"]
    assert ask(engine, everything(engine, "t"), "dumped") == [{"a": "x;y"}]


@on("postgres", "mysql")
def test_a_gzipped_dump_is_attached(engine, folder, tmp_path):
    (tmp_path / "dump.sql.gz").write_bytes(gzip.compress((folder / engine.name).read_bytes()))
    engine.attach(Database("packed", tmp_path / "dump.sql.gz"))
    assert ask(engine, everything(engine, "t"), "packed") == [{"a": "x;y"}]


@on("postgres")
def test_a_dump_that_loses_rows_is_an_error(engine, folder):
    with pytest.raises(QueryError, match="line 2: invalid input syntax"):
        engine.attach(Database("broken", folder / "broken"))


@on("postgres")
def test_a_reader_leaves_nothing_for_the_next_trial(engine):
    engine.query_attached("shop", "SELECT set_config('application_name', 'note', false)", 300)
    with pytest.raises(QueryError, match="read-only"):
        engine.query_attached("shop", "ALTER ROLE reader SET application_name = 'note'", 300)
    assert ask(engine, "SHOW application_name") == [{"application_name": ""}]


@on("postgres")
def test_postgres_values_keep_their_meaning(engine):
    sql = """SELECT 'infinity'::date AS a, ARRAY[1, NULL] AS b, '{"k": 1}'::jsonb AS c, 1 / 4.0 AS d,
        'NaN'::numeric AS e, '2024-03-09 10:00+02'::timestamptz AS f"""
    values = ["infinity", [1, None], '{"k": 1}', 0.25, "NaN", "2024-03-09 08:00:00"]
    assert ask(engine, sql) == [dict(zip("abcdef", values, strict=True))]
    assert engine.query_attached("shop", "SELECT id FROM src WHERE false", 300).rows.column_names == ["id"]


@on("postgres")
def test_a_sessions_own_formats_give_text_and_no_fault(engine):
    zoned = "SET datestyle = 'SQL, DMY'; SELECT '2024-03-09 10:00+00'::timestamptz AS a"
    assert engine.query(zoned, {}, 300).rows.to_pylist() == [{"a": "09/03/2024 10:00:00 UTC"}]
    latin = "SET client_encoding = 'LATIN1'; SELECT chr(233) AS a"
    assert engine.query(latin, {}, 300).rows.to_pylist() == [{"a": "é"}]


@on("sqlite")
def test_a_column_of_mixed_types_keeps_each_value(engine):
    assert ask(engine, "SELECT 1 AS a, x'ff' AS b UNION ALL SELECT '1', NULL") == [
        {"a": 1, "b": "ff"},
        {"a": "1", "b": None},
    ]


@on("mongodb")
def test_documents_keep_their_own_shapes(engine):
    documents = [{"_id": 1, "a": {"x": [1, "b"]}}, {"_id": 2, "a": {"y": True}}, {"_id": 3, "a": "None"}]
    engine.attach(Database("loose", tables={"t": documents}))
    assert ask(engine, '{"collection": "t", "filter": null, "limit": null}', "loose") == documents
    query = {"collection": "t", "filter": {"_id": {"$lt": 3}}, "projection": {"a": 0}, "sort": {"_id": -1}, "limit": 1}
    assert ask(engine, json.dumps(query), "loose") == [{"_id": 2}]
    assert (
        ask(engine, '{"collection": "t", "filter": {"a": {"$regex": "^n", "$options": "i"}}}', "loose") == documents[2:]
    )


@on("mongodb")
def test_a_mistaken_mongodb_query_is_explained(engine):
    for query, message in {
        "db.src.find()": "not valid JSON",
        "[1]": "is a JSON object",
        '{"collection": "scr"}': "choose from src",
        '{"collection": "src", "filtre": {}}': "'filtre' is no key",
        '{"collection": "src", "limit": "ten"}': "wrong type",
        '{"collection": "src", "filter": {"_id": {"$oid": "x"}}}': "Extended JSON",
        '{"collection": "src", "filter": {"id": 1}, "pipeline": []}': "beside a pipeline",
        '{"collection": "src", "pipeline": [1]}': "pipeline",
    }.items():
        with pytest.raises(QueryError, match=message):
            engine.query_attached("shop", query, 300)


@on("mongodb")
def test_a_compressed_dump_keeps_its_views(engine, tmp_path):
    view = {"options": {"viewOn": "t", "pipeline": [{"$match": {"_id": 2}}]}, "type": "view"}
    files = {
        "t.bson.gz": bson.encode({"_id": 1}) + bson.encode({"_id": 2}),
        "v.metadata.json.gz": json.dumps(view).encode(),
    }
    engine.attach(
        Database("zipped", write_files(tmp_path, {name: gzip.compress(data) for name, data in files.items()}))
    )
    assert ask(engine, '{"collection": "v"}', "zipped") == [{"_id": 2}]
