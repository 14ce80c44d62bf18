import subprocess
import sys
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import duckdb
import pandas as pd
import pyarrow as pa
import pytest

from pytest_dataclaw.tables.compare import Rules, compare, same_rows
from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.tables.frames import from_frame, json_field

MAP = pa.map_(pa.string(), pa.int64())
KEYED = Rules(key=["id"])
SALES = pa.table({"id": [1, 2, 3, 4], "shop": ["a", "b", "c", "d"], "total": [1.5, 2.5, 3.5, 4.5]})


def sales(*rows):
    return pa.Table.from_pylist([dict(zip(SALES.column_names, row, strict=True)) for row in rows], SALES.schema)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ([1, None], [1.0, None]),
        ([Decimal("0.10")], [0.1]),
        (pa.array([Decimal("1.5")], pa.decimal256(50, 2)), [1.5]),
        ([0.1 + 0.2], [0.3]),
        ([0.0, 5.0], [1e-17, 5.0]),
        ([0.0], [1e-17]),
        ([0.0], [-0.0]),
        ([1 / 3], pa.array([1 / 3], pa.float32())),
        ([2**62 + 1], [Decimal(2**62 + 1)]),
        ([2**62 + 1], [str(2**62 + 1)]),
        ([1e22], [1e22 * (1 + 1e-12)]),
        ([float("nan"), float("inf")], ["NaN", "Infinity"]),
        ([True, False], [1, 0]),
        ([True, False], ["true", "0"]),
        ([1234.5], ["1234.50"]),
        ([date(2024, 3, 9)], [datetime(2024, 3, 9)]),
        ([date(2024, 3, 9)], ["2024-03-09"]),
        ([datetime(2024, 3, 9, 1, tzinfo=UTC)], [datetime(2024, 3, 9, 1)]),
        ([datetime(2024, 3, 9, 1)], ["2024-03-09T09:00:00+08:00"]),
        ([time(1, 2, 3)], [timedelta(hours=1, minutes=2, seconds=3)]),
        ([time(1, 2, 3)], ["01:02:03"]),
        ([b"caf\xc3\xa9"], ["café"]),
        (pa.array(["a", "b"]).dictionary_encode(), pa.array(["b", "a"], pa.large_string())),
        (pa.array([[("a", 1), ("b", 2)]], MAP), pa.array([[("b", 2), ("a", 1)]], MAP)),
        (pa.array([[("a", 1), ("b", 2)], None], MAP), ['{"b": 2.0, "a": 1}', None]),
        (pa.array([[(1, "x")]], pa.map_(pa.int32(), pa.string())), ['{1:"x"}']),
        ([[0.1 + 0.2, None], []], ["[0.3,null]", "[]"]),
        ([{"Day": date(2024, 3, 9), "n": Decimal("1.50")}], ['{"n":1.5,"day":"2024-03-09 00:00:00"}']),
        (pa.nulls(2), pa.nulls(2, MAP)),
        ([pa.MonthDayNano([0, 1, 0])], [timedelta(hours=24)]),
        ([pa.MonthDayNano([14, 3, 0])], ["1 year 2 mons 3 days"]),
        ([[0.0]], [[0.1 + 0.2 - 0.3]]),
        ([[1.35]], pa.array([[1.35]], pa.list_(pa.float32()))),
        ([[float("nan"), float("-inf"), 1.0]], ["[NaN, -Infinity, 1]"]),
        (
            [{"a b": 0.5, "none": None, "text": 'say "1"'}, None],
            ['{"text":"say \\"1\\"","none":null,"a b":5e-1}', None],
        ),
        (pa.array([[(1, [0.5])], None], pa.map_(pa.int8(), pa.list_(pa.float64(), 1))), ['{"1":[0.5]}', None]),
    ],
)
def test_the_same_value_in_another_type_is_equal(one, other):
    assert compare(pa.table({"x": one}), pa.table({"X": other})).equal
    assert compare(pa.table({"x": other}), pa.table({"X": one})).equal


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (["007"], ["7"]),
        (["007"], [7]),
        (["1"], ["1.0"]),
        ([""], pa.nulls(1, pa.string())),
        (["a"], ["A"]),
        (["a"], ["a "]),
        ([10**12], [10**12 + 1]),
        ([1e12, 0.5], [1e12 + 1, 0.5]),
        ([2**62], [2**62 + 1]),
        ([str(10**45), "1"], pa.array([Decimal(10**45 + 1), Decimal(1)], pa.decimal256(50, 0))),
        ([1.0], [1.00000001]),
        ([3e-12, 5e-10], [4e-12, 5e-10]),
        ([None, 1], ["junk", "1"]),
        ([None, 1.0], [float("nan"), 1.0]),
        ([None, 1], [0, 1]),
        (pa.nulls(1), [date(2024, 3, 9)]),
        ([True], [2]),
        ([date(2024, 3, 9)], [datetime(2024, 3, 9, 0, 0, 1)]),
        ([date(2024, 3, 9)], [20240309]),
        ([date(2024, 3, 4)], ["03/04/2024"]),
        ([date(2024, 3, 9)], pa.array([1_709_942_400], pa.date32())),
        ([time(1, 2, 3)], ["100000000 years"]),
        ([[1, 2]], [[2, 1]]),
        ([[1]], ['["1"]']),
        ([[1], []], [[1], None]),
        ([[1], None], ["[1]", "junk"]),
        (pa.array([[("a", 1)]], MAP), ['{"A": 1}']),
        ([1, 1, 2], [1, 2, 2]),
        ([1234.5], ["1,234.50"]),
        ([79.35], ["$79.35"]),
        ([7], [" 7"]),
        ([True], ["Y"]),
        ([date(2024, 3, 2)], ["02 Mar 2024"]),
        ([date(2024, 3, 2)], ["2024/03/02"]),
        ([date(2024, 3, 2)], ["20240302"]),
        ([datetime(2024, 3, 2, 1, 30)], ["2024-03-02 01:30"]),
        ([time(1, 30)], ["90 minutes"]),
        ([pa.MonthDayNano([1, 0, 0])], [pa.MonthDayNano([0, 30, 0])]),
        ([pa.MonthDayNano([12, 0, 0])], [timedelta(days=360)]),
        (["[1,2]"], ["[1, 2]"]),
        ([[float("nan")]], [[None]]),
        ([[1.5]], ['["1.5:"]']),
    ],
)
def test_another_value_is_not_equal(one, other):
    assert not compare(pa.table({"x": one}), pa.table({"x": other})).equal
    assert not compare(pa.table({"x": other}), pa.table({"x": one})).equal


@pytest.mark.parametrize(
    ("expected", "actual", "equal"),
    [
        (1234567890123456789, 1234567890123456789.0, False),
        (2**53 + 1, 2.0**53, False),
        (1234567890123456789, "1.234567890E+18", False),
        (2**62, 2.0**62, True),
        (Decimal(10**23), 1e23, True),
        (1234567890123456789.0, 1234567890123456789, True),
    ],
)
def test_a_long_whole_number_must_not_lose_digits_in_a_float(expected, actual, equal):
    assert compare(pa.table({"x": [expected]}), pa.table({"x": [actual]})).equal is equal


def test_the_dicts_of_a_frame_compare_by_value():
    def frame(*values):
        return from_frame(pd.DataFrame({"x": values}))

    expected = frame({"a": 1, "b": 0.3}, None)
    assert compare(expected, frame(None, {"b": 0.1 + 0.2, "a": 1})).equal
    assert compare(expected, pa.table({"x": ['{"b":0.3,"a":1}', None]})).equal
    assert compare(frame([{"a": 1, "b": 2}]), frame([{"b": 2, "a": 1}])).equal
    assert not compare(expected, frame({"a": 0.3, "b": 1}, None)).equal
    assert not compare(expected, pa.table({"x": ['{"a":1,"b":0.3}', "junk"]})).equal
    assert not compare(frame('{"a": 1}', 2), frame('{"a":1}', 2)).equal


def test_a_decimal_in_a_frames_dict_is_a_number_with_all_its_digits():
    def struct(text):
        return pa.table({"x": [{"t": Decimal(text)}]})

    expected = from_frame(pd.DataFrame({"x": [{"t": Decimal("12345678901234567.89")}]}))
    assert compare(expected, struct("12345678901234567.89")).equal
    assert not compare(expected, struct("12345678901234567.88")).equal
    assert compare(from_frame(pd.DataFrame({"x": [{"t": 1e12 + 0.25}]})), struct("1000000000000.26")).equal


def test_json_columns_compare_by_value():
    def column(text):
        return pa.table([[text]], schema=pa.schema([json_field("x")]))

    assert compare(column('{"bb" : 1.0, "a" : "x"}'), column('{"a": "x", "bb": 1}')).equal
    assert not compare(column('{"bb" : 1, "a" : "x"}'), column('{"a": "x", "bb": "1"}')).equal


@pytest.mark.parametrize(
    ("expected", "actual", "line"),
    [
        ([Decimal("1234567.8")], pa.array([1234567.8], pa.float32()), "'1234567.75'"),
        ([[1]], [["1"]], '["1"]'),
        (["caf\u00e9"], ["cafe\u0301"], r"expected 'caf\xe9', got 'cafe\u0301'"),
        (["a"], ["\u0430"], r"expected 'a', got '\u0430'"),
        (["x" * 70 + "a"], ["x" * 70 + "b"], "xa', got ...'x"),
    ],
)
@pytest.mark.parametrize("key", [(), ["x"]])
def test_a_message_shows_how_two_like_values_differ(expected, actual, line, key):
    assert line in compare(pa.table({"x": expected}), pa.table({"x": actual}), Rules(key=key)).explain()


@pytest.mark.parametrize(("value", "equal"), [(1.005, True), (0.995, True), (1.0051, False)])
def test_a_tolerance_includes_its_bound(value, equal):
    assert compare(pa.table({"x": [1.0]}), pa.table({"x": [value]}), Rules(tolerance={"X": 0.005})).equal is equal


def test_a_chain_of_close_values_is_followed_through_identical_rows():
    expected = pa.table({"x": [0.0, 0.9, 1.8], "y": [2.0, 1.1, 0.2]})
    actual = pa.table({"x": [0.9, 0.8, 1.7], "y": [1.1, 0.2, 1.0]})
    assert compare(expected, actual, Rules(tolerance={"x": 1, "y": 1})).equal


def test_scores_count_missing_surplus_and_repeated_keys_as_wrong():
    found = compare(SALES, sales((1, "a", 1.5), (1, "a", 1.5), (2, "b", 9.0), (3, "x", 3.5), (7, "d", 4.5)), KEYED)
    assert (found.right_rows, found.rows, found.schema) == (1, 2 / 9, 1.0)
    assert found.numeric == found.categorical == (2, 6)
    assert found.explain().splitlines() == [
        "Expected 4 rows and got 5; 1 right.",
        "Wrong values: shop (1), total (1)",
        "Wrong row: id='2'",
        "  total: expected '2.5', got '9.0'",
        "Wrong row: id='3'",
        "  shop: expected 'c', got 'x'",
        "Missing row: id='4', shop='d', total='4.5'",
        "Surplus row: id='1', shop='a', total='1.5'",
        "Surplus row: id='7', shop='d', total='4.5'",
    ]


def test_without_a_key_nothing_is_tallied_and_like_rows_are_shown_together():
    found = compare(SALES, sales((1, "a", 1.5), (2, "b", 2.5), (3, "c", 3.5), (4, "d", 5.0)))
    assert (found.rows, found.numeric.total, found.categorical.total) == (0.75, 0, 0)
    assert "Wrong row: id='4', shop='d'\n  total: expected '4.5', got '5.0'" in found.explain()


def test_empty_tables():
    found = compare(SALES, sales(), KEYED)
    assert (found.rows, found.numeric) == (0, (0, 4))
    assert compare(sales(), sales(), KEYED).rows == 1
    assert not compare(sales(), SALES).equal
    assert compare(SALES, pa.table({}), KEYED).schema == 0


def test_missing_extra_and_mistyped_columns():
    lacking = compare(SALES, SALES.drop_columns("shop"), KEYED)
    assert (lacking.equal, lacking.missing_columns, lacking.rows, lacking.schema) == (False, ("shop",), 0, 2 / 3)
    assert (lacking.numeric, lacking.categorical) == ((4, 4), (0, 4))
    assert compare(SALES, SALES.drop_columns("id"), KEYED).numeric.right == 0
    wider = compare(SALES, SALES.append_column("more", SALES["id"]))
    assert (wider.equal, wider.extra_columns, wider.rows, wider.schema) == (False, ("more",), 1, 3 / 4)
    as_text = compare(SALES, SALES.set_column(2, "total", SALES["total"].cast(pa.string())))
    assert (as_text.equal, as_text.schema) == (True, 2.5 / 3)


def test_an_ignored_column_must_exist():
    rules = Rules(ignore=["shop"])
    assert compare(SALES, SALES.set_column(1, "shop", SALES["id"]), rules).equal
    assert not compare(SALES, SALES.drop_columns("shop"), rules).equal


def test_a_rule_for_an_unknown_column_is_an_error():
    with pytest.raises(TableError, match="no column 'day', which `key` names"):
        compare(SALES, SALES, Rules(key=["day"]))


def test_what_was_already_right_earns_nothing_and_costs_when_broken():
    before = sales((1, "a", 1.5), (2, "b", 2.5), (3, "c", 0.0))
    idle = compare(SALES, before, KEYED, [before])
    assert (idle.rows, idle.numeric, idle.categorical) == (0, (0, 2), (0, 1))
    done = compare(SALES, SALES, KEYED, [before, sales()])
    assert (done.equal, done.rows, done.numeric, done.categorical) == (True, 1, (2, 2), (1, 1))
    clobbered = compare(SALES, sales((3, "c", 3.5), (4, "d", 4.5)), KEYED, [before])
    assert (clobbered.rows, clobbered.numeric, clobbered.categorical) == (4 / 6, (2, 4), (1, 3))


def test_an_explanation_is_bounded_and_escaped():
    long = "x" * 10_000
    expected = pa.table({"id": range(500), "a\x1b[2J": [long + "\x1b[31m"] * 500})
    text = compare(expected, pa.table({"id": range(500), "a\x1b[2J": [long + "\n"] * 500}), KEYED).explain()
    assert len(text) < 1500
    assert "\x1b" not in text
    assert r"x\x1b[31m', got ..." in text


def test_a_value_that_breaks_duckdb_does_not_cost_the_next_comparison():
    with suppress(duckdb.Error):
        compare(pa.table({"x": [1.5]}), pa.table({"x": pa.array([2**62], pa.timestamp("s"))}))
    assert compare(SALES, SALES).equal


def test_same_rows_allows_any_order_and_no_noise():
    assert same_rows(SALES, SALES.take([3, 1, 0, 2]))
    assert not same_rows(SALES, SALES.take([0, 0, 1, 2]))
    assert not same_rows(SALES, SALES.rename_columns(["id", "shop", "sum"]))
    assert not same_rows(pa.table({"x": [0.3]}), pa.table({"x": [0.1 + 0.2]}))
    assert same_rows(pa.table({"x": [float("nan")]}), pa.table({"x": [float("nan")]}))


def test_comparing_does_not_import_pandas():
    code = """
import sys, duckdb
from pytest_dataclaw.tables.compare import compare
one, other = (duckdb.sql(f"SELECT {n} AS x, NULL AS y").to_arrow_table() for n in (1, 2))
assert not compare(one, other).equal and "pandas" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)
