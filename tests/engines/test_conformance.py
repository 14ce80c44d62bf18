"""What every engine must do. Each is started once, and once more after it is killed."""

import datetime as dt
import threading
from decimal import Decimal
from urllib.parse import urlsplit

import pyarrow as pa
import pytest

from pytest_dataclaw.engines import Dataset, QueryError, base, engine_names
from tests.engines.entries import ENTRIES

PATIENCE = 300
SOURCE = Dataset(tables={"src": pa.table({"id": [1, 2, 3], "label": ["a", "b", "c"]})}, databases=("dws",))
LABELS = [None, "", " padded ", "NULL", "\\N", "订单 😀", 'it\'s "so"; -- ${x} %s', "two\nlines\r\n\ttab \\"]
SAMPLES = pa.table(
    {
        "id": range(8),
        "label": LABELS,
        "amount": [None, Decimal("9999999999999999.9999"), Decimal("-0.0001"), *[Decimal("1.5000")] * 5],
        "big": [None, 2**63 - 1, -(2**63), 2**53 + 1, 0, 0, 0, 0],
        "ratio": [None, 0.1, -1e-300, 1.7976931348623157e308, 1 / 3, 0.0, 0.0, 0.0],
        "born": [None, dt.date(1900, 1, 1), dt.date(9999, 12, 31), *[dt.date(2024, 2, 29)] * 5],
        "seen": [None, dt.datetime(1969, 12, 31, 23, 59, 59, 999000), *[dt.datetime(2024, 3, 10, 2, 30)] * 6],
        "flag": [None, True, *[False] * 6],
    }
)


def needs(field):
    """The test applies only to the engines whose entry has this field."""

    def mark(test):
        test.needs = field
        return test

    return mark


def pytest_generate_tests(metafunc):
    field = getattr(metafunc.function, "needs", None)
    names = [name for name in engine_names() if not field or getattr(ENTRIES[name], field)]
    metafunc.parametrize("name", names, indirect=True, scope="module")


@pytest.fixture(scope="module")
def name(request, pool):
    yield request.param
    pool.stop(request.param)


@pytest.fixture
def entry(name):
    return ENTRIES[name]


@pytest.fixture
def engine(pool, name):
    engine = pool.get(name)
    engine.wipe()
    return engine


def rows(table):
    """Sorted by the first column, with times as UTC without a zone."""
    plain = [[v.replace(tzinfo=None) if isinstance(v, dt.datetime) else v for v in c.to_pylist()] for c in table]
    return sorted(zip(*plain, strict=True), key=lambda row: row[0])


def shown(engine, sql):
    """All that a query lets its author see."""
    try:
        result = engine.query(sql, {}, PATIENCE)
    except QueryError as error:
        return str(error)
    return f"{result.text} {result.rows and result.rows.to_pylist()}"


@needs("samples")
def test_values_survive_loading_and_reading(engine, entry):
    floats = pa.array([amount and float(amount) for amount in SAMPLES["amount"].to_pylist()])
    samples = SAMPLES if entry.decimals else SAMPLES.set_column(2, "amount", floats)
    engine.load(Dataset(entry.samples, {"ods.samples": samples, "created": samples}))
    assert engine.tables() == ["created", "ods.samples"]
    for table in engine.tables():
        found = engine.read(table)
        assert found.column_names == SAMPLES.column_names
        assert rows(found) == rows(samples)
    assert engine.read("absent") is None
    assert engine.read("nowhere.absent") is None
    assert "what it is called" in str(engine.describe("ods.samples").rows.to_pylist())


@needs("samples")
def test_text_takes_the_declared_types_or_else_inferred_ones(engine, entry):
    text = pa.table({"LABEL": ["007"], "Id": ["7"], "amount": ["2.5"], "born": ["2024-02-29"], "flag": ["true"]})
    loose = pa.table({"id": ["7"], "born": ["2024-02-29"], "label": ["x"]})
    tables = {"ods.samples": text, "loose": loose, "hollow": SAMPLES.slice(0, 0)}
    engine.load(Dataset(entry.samples, tables, untyped=frozenset({"ods.samples", "loose"})))
    day = dt.date(2024, 2, 29)
    assert rows(engine.read("ods.samples")) == [(7, "007", Decimal("2.5"), None, None, day, None, True)]
    assert rows(engine.read("loose")) == [(7, day, "x")]
    hollow = engine.read("hollow")
    assert hollow.num_rows == 0
    assert pa.types.is_integer(hollow["big"].type)
    assert pa.types.is_date(hollow["born"].type)


@needs("nested")
def test_arrays_and_maps_survive(engine, entry):
    values = [(1, ["a,b", None, '"é"'], [("k:1", 1)]), (2, [], []), (3, None, None)]
    schema = pa.schema({"id": pa.int64(), "tags": pa.list_(pa.string()), "counts": pa.map_(pa.string(), pa.int64())})
    engine.load(Dataset(entry.nested, {"nested": pa.table(list(zip(*values, strict=True)), schema=schema)}))
    assert rows(engine.read("nested")) == values


@needs("layouts")
def test_rows_load_however_the_table_is_stored(engine, entry):
    notices = []
    for ddl in entry.layouts:
        for days in (["2024-03-09", "2024-03-10", "2024-03-09"], ["a/b=c 10:00", None, "100%"]):
            events = pa.table({"id": [0, 1, 2], "dt": days})
            engine.wipe()
            notices += engine.load(Dataset(ddl, {"ods.events": events}))
            assert rows(engine.read("ods.events")) == rows(events)
    assert "ignored" in " ".join(notices)


@needs("connect")
def test_an_agents_own_driver_sees_the_tables(engine, entry):
    engine.load(SOURCE)
    port, url = engine.direct()
    cursor = entry.connect(urlsplit(url.format(port=engine.sandbox.connect(port)))).cursor()
    cursor.execute("SELECT count(*) FROM src")
    assert cursor.fetchall()[0][0] == 3


def test_a_script_runs_as_written_and_restore_undoes_it(engine, entry):
    engine.load(SOURCE)
    before = engine.stamp("src")
    script = entry.script.replace("COPY", entry.copy)
    assert rows(engine.query(script, {"most": "2"}, PATIENCE).rows) == [(1, "a;b"), (2, "a;b")]
    assert engine.stamp("src") == before
    engine.query(entry.append, {}, PATIENCE)
    assert engine.read("src").num_rows == 4
    assert before is None or engine.stamp("src") != before
    engine.restore(SOURCE)
    assert engine.tables() == ["src"]
    assert rows(engine.read("src")) == rows(SOURCE.tables["src"])


def test_an_error_has_the_engines_message_and_names_the_statement(engine, entry):
    engine.load(SOURCE)
    with pytest.raises(QueryError, match=r"(?s)no_such_column.*statement 2 of 2"):
        engine.query(entry.mistake, {}, PATIENCE)
    with pytest.raises(QueryError, match="absent"):
        engine.describe("absent")
    assert engine.healthy()


def test_a_billion_rows_are_cut(engine, entry):
    engine.load(SOURCE)
    result = engine.query(entry.billion_rows, {}, PATIENCE)
    assert (result.rows.num_rows, result.truncated) == (base.MAX_QUERY_ROWS, True)


def test_nothing_survives_a_wipe(engine, entry):
    canary = "canary_5f3a9c"
    engine.load(Dataset(tables={"src": pa.table({"id": [1], "label": [canary]})}))
    for sql in entry.litter:
        engine.query(sql.replace("CANARY", canary), {}, PATIENCE)
    assert canary in shown(engine, entry.traces[0])
    engine.wipe()
    assert engine.tables() == []
    assert [sql for sql in entry.traces if canary in shown(engine, sql)] == []
    sandbox = engine.sandbox
    folders = [sandbox.workspace, sandbox.scratch, sandbox.home, sandbox.temporary]
    assert sandbox.run(["grep", "-rlsF", "-D", "skip", canary, *folders]).stdout.decode() == ""


def test_the_hosts_files_are_out_of_reach(engine, entry, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("canary_77d1e0\n", encoding="utf-8")
    engine.load(SOURCE)
    for sql in entry.read_file:
        assert "canary_77d1e0" not in shown(engine, sql.replace("PATH", str(secret)))
    assert engine.sandbox.run(["cat", str(secret)]).code == 1


def test_a_runaway_query_is_stopped_and_the_tables_stay(engine, entry):
    engine.load(SOURCE)
    with pytest.raises(QueryError, match="time limit"):
        engine.query(entry.runaway, {}, 2)
    assert engine.read("src").num_rows == 3


def test_a_killed_engine_fails_its_query_and_is_replaced(pool, name, engine, entry):
    engine.load(SOURCE)

    killer = threading.Timer(1, engine.sandbox.stop_processes)
    killer.start()
    with pytest.raises(QueryError) as caught:
        engine.query(entry.runaway, {}, PATIENCE)
    killer.join()
    assert "time limit" not in str(caught.value)
    assert not engine.healthy()
    successor = pool.get(name)
    successor.wipe()
    successor.load(SOURCE)
    assert successor.read("src").num_rows == 3
