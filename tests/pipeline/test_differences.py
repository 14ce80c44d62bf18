import random
import re
from datetime import date, datetime, timedelta
from decimal import Decimal

import duckdb
import pyarrow as pa
import pytest

from pytest_dataclaw.kinds.pipeline.mistakes import difference
from pytest_dataclaw.kinds.pipeline.mistakes.difference import describe
from pytest_dataclaw.tables.compare import Rules

RIGHT = pa.table(
    {
        "id": range(1, 9),
        "region": ["north", "south", None, "north", "east", None, "south", "north"],
        "amount": [Decimal(text) for text in ["1.25", "2.50", "9.75", "4.00", "0.00", "7.10", "3.33", "8.88"]],
        "visits": [5, 0, 7, 0, 2, 9, 4, 6],
        "seen": [datetime(2024, 3, 1, 9) + timedelta(hours=7 * n) for n in range(8)],
        "day": [str(date(2024, 3, 1 + n)) for n in range(8)],
        "tags": [["a", "b"], [], None, ["c", "d"], ["e"], ["a"], ["b"], ["c"]],
    }
)
REST = "; the other rows are right"


def table(sql):
    return duckdb.connect().register("t", RIGHT).sql(sql).to_arrow_table()


def changed(*columns):
    return f"SELECT * REPLACE ({', '.join(columns)}) FROM t ORDER BY visits, id DESC"


PATTERNS = {
    changed("amount * 100 AS amount"): "amount is 100 times the expected value",
    changed("amount * 1.13 AS amount"): "amount is 1.13 times the expected value",
    changed("visits / 60 AS visits"): "visits is the expected value divided by 60",
    changed("-amount AS amount"): "amount has the wrong sign",
    changed("0 AS amount"): "amount is 0 in place of every number",
    changed("id - 1 AS id"): "id is always 1 too low",
    changed("round(amount, 1) AS amount"): "amount is the expected value rounded to 1 decimal",
    changed("trunc(amount) AS amount"): "amount is the expected value truncated to a whole number",
    changed("amount + id / 7000 AS amount"): "amount would be right if it were rounded to 2 decimals",
    changed("seen - INTERVAL 8 HOUR AS seen"): "seen is always 8 hours too early",
    changed("(day::DATE + 1)::TEXT AS day"): "day is always 1 day too late",
    changed("day || ' 00:00:00' AS day"): "day holds the right times, written in another way",
    changed("coalesce(region, '') AS region"): "region is '' where it should be null",
    changed("nullif(visits, 0) AS visits"): "visits is null where it should be 0",
    changed("NULL AS tags"): "tags is null in every row",
    changed("upper(region) AS region"): "region differs only in upper and lower case",
    changed("region || ' ' AS region"): "region differs only in leading or trailing spaces",
    changed("list_reverse(tags) AS tags"): "tags holds the right items in the wrong order",
    changed("amount AS visits", "t.visits AS amount"): "amount and visits are swapped",
    changed("amount * 2 AS amount", "visits + 3 AS visits"): (
        "amount is 2 times the expected value; visits is always 3 too high"
    ),
    changed("if(region = 'north', 11, visits) AS visits"): f"the 3 rows where region is 'north' are wrong{REST}",
    "FROM t UNION ALL FROM t": "every row appears twice as often as it should",
    "FROM t WHERE region IS NOT NULL": f"the 2 rows where region is null are missing{REST}",
    "FROM t WHERE region IS DISTINCT FROM 'south'": f"the 2 rows where region is 'south' are missing{REST}",
    "FROM t WHERE visits < 5": f"the 4 rows where visits is 5 or more are missing{REST}",
    "FROM t WHERE id <> 5": f"one row is missing{REST}",
    "FROM t WHERE false": "there are no rows",
    "SELECT * RENAME (visits AS n) FROM t": "the values are right, but n should be named visits",
    "SELECT *, 1 AS rn FROM t": "it should not have rn; the other columns are right",
    "SELECT * EXCLUDE (day, tags) FROM t": "it lacks day and tags; the other columns are right",
}


@pytest.mark.parametrize("sql", PATTERNS)
def test_a_pattern_is_described_with_no_key_and_in_any_order(sql):
    assert describe(RIGHT, table(sql)) == PATTERNS[sql]


def test_surplus_and_repeated_rows_are_described():
    assert describe(table("FROM t WHERE region IS NOT NULL"), RIGHT) == (
        f"the 2 rows where region is null should not be there{REST}"
    )
    assert describe(table("SELECT day FROM t WHERE id < 6"), RIGHT.select(["day"])) == (
        f"the 3 rows where day is '2024-03-06' or later should not be there{REST}"
    )
    once, more = pa.table({"n": [1, 2, 3]}), pa.table({"n": [1, 2, 2, 3, 3]})
    assert describe(once, more) == "it repeats right rows, and so has 2 too many"
    assert describe(more, once) == "rows that should repeat do so too seldom, and so it has 2 too few"


def test_a_key_tells_which_way_numbers_err():
    key = Rules(key=["ID"])
    high = table(changed("if(id IN (1, 5), visits + id, visits) AS visits"))
    assert describe(RIGHT, high, key) == "visits is too high in 2 of 8 rows; all else is right"
    assert describe(high, RIGHT, key) == "visits is too low in 2 of 8 rows; all else is right"
    mixed = table(changed("if(id IN (1, 5), visits + id - 2, visits) AS visits"))
    assert describe(RIGHT, mixed, key) == describe(RIGHT, high) == "the tables differ only in visits"


def test_the_rules_decide_what_counts_as_a_difference():
    rules = Rules(tolerance={"amount": 0.01}, ignore=["seen"])
    near = ["amount + 0.004 AS amount", "now() AS seen"]
    assert describe(RIGHT, table(changed(*near)), rules) is None
    assert describe(RIGHT, table(changed(*near, "visits * 2 AS visits")), rules) == (
        "visits is 2 times the expected value"
    )


@pytest.mark.parametrize(
    ("wanted", "got"),
    [
        ([1, 2, 3], [20, 10, 30]),
        ([1, 2, 3], [10, 21, 30]),
        ([1, 2, None], [10, None, 20]),
        ([10**17, 10**17 + 2, 10**17 + 4], [10**17 + 1, 10**17 + 3, 10**17 + 6]),
        ([1.0, 2.0, float("nan")], [2.0, 4.0, float("inf")]),
        ([date(2024, 1, 1), date(2024, 2, 1), None], [date(2024, 2, 1), date(2024, 3, 1), None]),
        (["a", None, None], ["a", "b", "c"]),
    ],
)
def test_a_pattern_that_fails_in_one_row_is_not_claimed(wanted, got):
    said = describe(pa.table({"id": [1, 2, 3], "x": wanted}), pa.table({"id": [1, 2, 3], "x": got}))
    assert said in ("the tables differ only in x", f"the row where x is null is wrong{REST}")


def test_what_is_said_of_random_tables_holds_row_by_row():
    rng, claims = random.Random(0), 0
    for _ in range(25):
        wanted = [rng.randint(-3, 3) for _ in range(4)]
        factor, offset = rng.choice([(1, 2), (3, 0), (1, -1), (2, 0), (2, 1)])
        got = [value * factor + offset + rng.choice([0] * 7 + [1]) for value in wanted]
        said = describe(*(pa.table({"id": range(4), "x": x}) for x in (wanted, got)), Rules(key=["id"])) or ""
        if found := re.fullmatch(r"x is (\S+) times the expected value", said):
            assert got == [value * Decimal(found[1]) for value in wanted]
        elif found := re.fullmatch(r"x is always (\d+) too (high|low)", said):
            assert got == [value + int(found[1]) * (1 if found[2] == "high" else -1) for value in wanted]
        elif found := re.match(r"x is too (high|low) in (\d) of 4", said):
            ways = ["high" if b > a else "low" for a, b in zip(wanted, got, strict=True) if a != b]
            assert ways == [found[1]] * int(found[2])
        claims += bool(found)
    assert claims > 12


ODD = {
    "duplicate names": pa.table([[1], [2]], names=["id", "ID"]),
    "no columns": pa.table({}),
    "other columns": pa.table({"a": [1], "b": [2], "c": [3]}),
    "structs": pa.table({"id": [1, 2], "x": [{"a": [1]}, {"a": None}]}),
    "maps": pa.table({"id": [1, 2], "x": pa.array([[("k", 1)], []], pa.map_(pa.string(), pa.int8()))}),
    "bytes": pa.table({"id": [1, 1], "x": [b"\xff", b"\x00"]}),
    "far times": pa.table({"id": [1, 2], "x": pa.array([2**62, -(2**62)], pa.timestamp("us"))}),
    "huge floats": pa.table({"id": [1, 2], "x": [1e308, -1e-308]}),
}


@pytest.mark.parametrize("name", ODD)
def test_an_odd_table_gets_no_more_than_the_name_of_its_wrong_column(name):
    plain, rules = pa.table({"id": [1, 2], "x": [3, 5]}), Rules(key=["id"])
    assert {describe(plain, ODD[name], rules), describe(ODD[name], plain, rules)} <= {
        None,
        "the tables differ only in x",
    }
    assert describe(ODD[name], ODD[name], rules) is None


def test_a_long_value_or_a_strange_name_stays_short_and_on_one_line():
    long = "x\n" * 1000
    said = describe(pa.table({"a\nb": [long, long, "y"], "n": [1, 2, 3]}), pa.table({"a\nb": ["y"], "n": [3]}))
    assert said.startswith(r"the 2 rows where 'a\nb' is 'x\nx")
    assert len(said) < 200


def test_a_table_past_the_limit_is_not_examined(monkeypatch):
    monkeypatch.setattr(difference, "MAX_CELLS", 60)
    assert describe(RIGHT, table("FROM t UNION ALL FROM t")) is None
