"""Values at the edge of what an engine, its driver, Arrow or Python can hold, as SQL expressions."""

import datetime as dt

import pyarrow as pa

from pytest_dataclaw.kinds.base import Submission
from pytest_dataclaw.toolbox import Reply, render
from pytest_dataclaw.trial.files import from_files, to_files

DEEP = "[" * 60 + "1" + "]" * 60
SPARK = [
    "cast(1700000000000 AS timestamp)",
    "cast(-170000000000 AS timestamp)",
    "date_add(date '9999-12-31', 2000000000)",
    "map(array(1), timestamp_micros(9223372036854775807))",
    "map(cast('nan' AS double), 1)",
    "X'ff'",
]
READABLE = {
    "duckdb": [
        "'infinity'::date",
        "'-infinity'::timestamptz",
        "'290000-01-01'::timestamp",
        "'24:00'::time",
        "INTERVAL 2000000000 MONTH",
        "repeat('9', 400)::bignum",
        "'101'::bit",
        "['a'::enum('a', 'b')]",
        "[union_value(a := [1])]",
        "[1, 2]::int[2]",
        "map([{'a': 1}], ['infinity'::date])",
        "(repeat('[', 5000) || repeat(']', 5000))::json",
        "chr(0)",
    ],
    "postgres": [
        "'infinity'::date",
        "'294276-01-01'::timestamp",
        "'0044-03-15 BC'::date",
        "'24:00'::time",
        "'nan'::numeric",
        "1e1000",
        "1::numeric(1000, 500)",
        "interval '2562047788 hours'",
        "array[1e60, 1e-60]",
        "array[[1, 2], [3, 4]]",
        "'{}'::int[]",
        "'\"\\ud800\"'::json",
        "int4range(1, 2)",
    ],
    "mysql": [
        "cast('-838:59:59' AS time)",
        "cast('0000-01-01' AS date)",
        "cast(repeat('9', 65) AS decimal(65, 0))",
        "18446744073709551615",
        "x'ff'",
        "point(1, 1)",
    ],
    "sqlite": ["1e999", "x'ff'", "cast(x'ff' AS text)", "char(0)", "char(55296)"],
    "prestosql": [
        "date '+12345-01-01'",
        "cast(from_unixtime(1700000000000) AS timestamp(3))",
        "map(array[array[1]], array[1])",
        "map(array[nan()], array[1])",
        'cast(row(1, 2) AS row(a int, "a b" int))',
        "from_utf8(X'ff')",
    ],
    "flinksql": ["x'ff'", "INTERVAL '3' MONTH", "map[cast(NULL AS string), 2]", "array[row(1, 'a')]", "U&'\\D800'"],
    "hivesql": SPARK,
    "pyspark": SPARK,
}
"""Values that can be shown, stored and graded."""

UNREADABLE = {
    "duckdb": [DEEP, f"[[[[[[[[[[{DEEP}]]]]]]]]]]", "1::variant"],
    "mysql": ["convert(x'd800' USING ucs2)"],
    "hivesql": ["cast(X'ff00' AS string)"],
    "pyspark": ["cast(X'ff00' AS string)"],
}
"""Reading a table that holds one of these is the query's error."""

_PLAIN = pa.table({"number": [7], "text": ["plain"], "time": [dt.datetime(2001, 2, 3)], "list": [[7]]})


def renderings(rows):
    """Every form that an agent can ask for."""
    return [render.bounded(Reply("", rows)), render.as_csv(rows), render.as_json(rows)]


def saved_and_reopened(table):
    return from_files(to_files(Submission({}, [], {"t": table}, {}), ())).tables["t"]


def plain_tables(like):
    """Tables with the same column names, each with ordinary values of one type."""
    return [pa.Table.from_arrays([column] * like.num_columns, like.column_names) for column in _PLAIN.columns]
