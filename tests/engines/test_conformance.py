"""What every engine must do. Each is started once, and once more after it is killed."""

import datetime as dt
import threading
from dataclasses import replace
from decimal import Decimal
from urllib.parse import urlsplit

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest

from pytest_dataclaw.engines import Dataset, Engine, QueryError, base, engine_names
from pytest_dataclaw.tables.compare import compare, same_rows
from pytest_dataclaw.tables.formats import table_in
from pytest_dataclaw.tables.read import read_table
from tests.engines import exact_values, odd_values
from tests.engines.entries import ENTRIES

PATIENCE = 300
SEED = 20240229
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
    samples = SAMPLES if entry.decimal_digits >= 38 else SAMPLES.set_column(2, "amount", floats)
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


@needs("samples")
def test_the_catalogue_tells_views_from_tables(engine):
    script = "-- CREATE VIEW src AS SELECT 1\nCREATE VIEW few AS SELECT id FROM src; CREATE VIEW dws.lone AS SELECT 1 a"
    engine.load(replace(SOURCE, scripts=(script,)))
    assert engine.tables() == ["dws.lone", "few", "src"]
    assert engine.views() == ["dws.lone", "few"]
    if engine.name in ("duckdb", "mysql", "postgres", "prestosql"):  # These have the standard catalogue.
        assert Engine.views(engine) == ["dws.lone", "few"]


@needs("samples")
def test_numbers_differ_by_one_unit_and_never_by_their_type(engine, entry):
    types = exact_values.number_types(entry.decimal_digits)
    values = exact_values.numbers(types, SEED)
    columns = ", ".join(f"c{place} {kind.spelling}" for place, kind in enumerate(types))
    tables = {name: exact_values.number_table(types, values, name == "wrong") for name in ("sound", "wrong")}
    engine.load(Dataset("".join(f"CREATE TABLE {name} (id INT, {columns});" for name in tables), tables))
    sound, wrong = (engine.read(name).sort_by("id") for name in tables)
    for name, kind in zip(sound.column_names[1:], types, strict=True):
        held = [value if kind.holds(value) else None for value in values]
        assert [v if v is None else Decimal(str(v)) for v in sound[name].to_pylist()] == held, kind.spelling
        expected, off = (table.select(["id", name]).drop_null() for table in (sound, wrong))
        assert (len(off), compare(expected, off).right_rows) == (len(expected), 0), kind.spelling
        # Against each other type, in the rows that both hold.
        both = {other: pc.and_(sound[name].is_valid(), sound[other].is_valid()) for other in sound.column_names[1:]}
        own = {other: pc.if_else(mask, sound[name], None) for other, mask in both.items()}
        others = {other: pc.if_else(mask, sound[other], None) for other, mask in both.items()}
        found = compare(pa.table({"id": sound["id"], **own}), pa.table({"id": sound["id"], **others}))
        assert found.right_rows == len(values), (kind.spelling, found.differences)


@needs("samples")
def test_every_form_of_file_loads_the_same_values(engine, entry, tmp_path):
    forms = exact_values.write_forms(tmp_path, exact_values.records(SEED), SEED)
    tables = {table_in(path): read_table(path) for path in forms}
    spell = engine.types
    columns = f"id INT, name {spell.text}, born DATE, seen {spell.timestamp}, amount DECIMAL(38, 10)"
    declared = [name for name in tables if name != "from_arrow"]
    ddl = "".join(f"CREATE TABLE {name} ({columns}, {spell.column('raw')} {spell.binary});" for name in declared)
    notices = engine.load(Dataset(ddl, tables))
    for path, expected in forms.items():
        name, found = table_in(path), engine.read(table_in(path))
        if entry.decimal_digits < 38:
            assert any(notice.startswith(f"{name}.amount: {engine.label} cannot hold") for notice in notices)
            found, expected = found.drop_columns("amount"), [row[:4] + row[5:] for row in expected]
        assert rows(found) == expected, name
    assert len(notices) == (len(forms) if entry.decimal_digits < 38 else 0)


@needs("samples")
def test_a_value_loads_exactly_or_the_load_says_that_it_cannot(engine):
    for name, column in exact_values.HARD_TO_HOLD.items():
        engine.wipe()
        try:
            notices = engine.load(Dataset(tables={name: pa.table({"v": column})}))
        except QueryError as error:
            assert str(error).startswith(f"loading {name}: ")
            continue
        found = engine.read(name)["v"]
        found = found if pa.types.is_string(found.type) else found.cast(column.type).cast(pa.string())
        exact = found[0].as_py() and found[0].as_py().lstrip("+") == column.cast(pa.string())[0].as_py()
        said = any(notice.startswith(f"{name}.v: {engine.label} cannot hold") for notice in notices)
        assert said != bool(exact), (name, found, notices)


@needs("samples")
def test_padding_is_no_part_of_a_char_and_a_32_bit_float_stays_one(engine, entry):
    table = pa.table({"code": [" a"], "label": ["a "], "ratio": [1234567.125]})
    engine.load(
        Dataset(f"CREATE TABLE t (code CHAR(5), label VARCHAR(5), ratio {entry.float32 or 'REAL'})", {"t": table})
    )
    found = engine.read("t")
    assert found.to_pylist() == table.to_pylist()
    assert found["ratio"].type == (pa.float32() if entry.float32 else pa.float64())


@needs("samples")
def test_no_value_makes_the_harness_fail(engine, name):
    expressions = odd_values.READABLE.get(name, ["1e308"])
    select = "SELECT " + ", ".join(f"{value} AS c{place}" for place, value in enumerate(expressions))
    for text in odd_values.renderings(engine.query(select, {}, PATIENCE).rows):
        assert f"c{len(expressions) - 1}" in text
    engine.query(f"CREATE TABLE odd AS {select}", {}, PATIENCE)
    table = engine.read("odd")
    assert same_rows(table, odd_values.saved_and_reopened(table))
    assert [compare(plain, table).right_rows for plain in odd_values.plain_tables(table)] == [0] * 4
    for place, value in enumerate(odd_values.UNREADABLE.get(name, ())):
        engine.query(f"CREATE TABLE odd{place} AS SELECT {value} AS v", {}, PATIENCE)
        with pytest.raises(QueryError):
            engine.read(f"odd{place}")
    assert engine.healthy()


@needs("hive_formats")
def test_what_a_file_format_changes_is_said(engine, entry):
    moments = [dt.datetime(1969, 12, 31, 23, 59, 59, 999000)]
    table = pa.table({"born": [dt.date(1582, 10, 10)], "seen": moments, "label": ["\\N"]})
    create = f"(born DATE, seen TIMESTAMP, label {engine.types.text}) {entry.hive_formats};"
    names = {"as_orc": "ORC", "as_text": "TEXTFILE"}
    ddl = "".join(f"CREATE TABLE {name} {create.format(storage)}" for name, storage in names.items())
    notices = engine.load(Dataset(ddl, dict.fromkeys(names, table)))
    found = {name: engine.read(name).to_pylist()[0] for name in names}
    changed = [f"{name}.{c}" for name in names for c, value in table.to_pylist()[0].items() if found[name][c] != value]
    assert [notice.partition(":")[0] for notice in notices] == changed != []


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
    script = entry.script.replace("COPY", entry.copy)
    assert rows(engine.query(script, {"most": "2"}, PATIENCE).rows) == [(1, "a;b"), (2, "a;b")]
    engine.query(entry.append, {}, PATIENCE)
    assert engine.read("src").num_rows == 4
    engine.restore(SOURCE)
    assert engine.tables() == ["src"]
    assert rows(engine.read("src")) == rows(SOURCE.tables["src"])


def test_a_change_token_changes_with_its_table_alone(engine, entry):
    engine.load(SOURCE)
    before = engine.change_token("src")
    assert (before is not None) == entry.change_tokens
    if entry.change_tokens:
        engine.query(entry.copy, {"most": "2"}, PATIENCE)
        assert engine.change_token("src") == before
        engine.query(entry.append, {}, PATIENCE)
        assert engine.change_token("src") not in (before, None)


@needs("samples")
def test_rows_are_appended_in_the_tables_types_or_cleared_and_restore_undoes_it(engine, entry):
    events = pa.table({"id": [1], "dt": ["2024-03-09"]})
    for ddl in ("", *entry.layouts):
        data = Dataset(ddl, {"ods.events": events})
        engine.wipe()
        engine.load(data)
        engine.append("ods.events", pa.table({"DT": ["2024-03-09", "2024-03-10"], "id": ["2", "3"]}))
        engine.append("ods.events", pa.table({"id": [4], "dt": ["2024-03-10"]}))
        days = ["2024-03-09"] * 2 + ["2024-03-10"] * 2
        assert rows(engine.read("ods.events")) == list(enumerate(days, 1))
        if not engine.streaming:  # Only tasks with steps clear a table, and a streaming engine has none.
            engine.clear("ods.events")
            engine.append("ods.events", pa.table({"id": [5], "dt": ["2024-03-10"]}))
            assert rows(engine.read("ods.events")) == [(5, "2024-03-10")]
    with pytest.raises(QueryError, match=r"loading ods\.events: .*'many'"):
        engine.append("ods.events", pa.table({"id": ["many"]}))
    with pytest.raises(QueryError, match="loading absent: there is no such table"):
        engine.append("absent", events)
    engine.restore(data)
    assert rows(engine.read("ods.events")) == rows(events)


@needs("partitioned_copy")
def test_bytes_follow_the_work_and_repeat(engine, entry):
    ids = np.arange(60_000)
    noise = np.random.default_rng(SEED).integers(2**62, size=len(ids))
    wide = pa.table({"id": ids, "noise": noise, "day": ids % 4})
    engine.load(Dataset(tables={"wide": wide}))
    assert same_rows(engine.read("wide"), wide)

    def counted(sql):
        with engine.metered() as counts:
            engine.query(sql, {}, PATIENCE)
        assert counts["bytes_moved"] == counts["bytes_read"] + counts["bytes_shuffled"]
        return counts

    before = engine.stored_bytes()
    engine.query(entry.partitioned_copy, {}, PATIENCE)
    assert noise.nbytes < engine.stored_bytes() - before < wide.nbytes

    scan = counted("SELECT max(noise) FROM by_day")
    assert noise.nbytes < scan["bytes_read"] < wide.nbytes
    assert scan["bytes_shuffled"] < noise.nbytes / 10
    assert counted("SELECT max(noise) FROM by_day WHERE day = 1")["bytes_read"] < scan["bytes_read"] / 3
    twice = counted("SELECT max(noise) FROM by_day; SELECT max(noise) FROM by_day")
    assert twice["bytes_read"] == pytest.approx(2 * scan["bytes_read"], rel=0.02)

    join = "SELECT count(*) FROM by_day a JOIN wide b ON a.noise = b.noise"
    joined = counted(join)
    assert joined["bytes_shuffled"] > noise.nbytes
    assert counted(join) == pytest.approx(joined, rel=0.02)

    with engine.metered() as failed, pytest.raises(QueryError, match="statement 2 of 2"):
        engine.query("SELECT max(noise) FROM by_day; SELEC 1", {}, PATIENCE)
    assert failed == pytest.approx(scan, rel=0.02, abs=200)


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
