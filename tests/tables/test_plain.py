"""The quick way to type a column must give what the general one gives."""

import random

import pyarrow as pa
import pytest

from pytest_dataclaw.tables import text_columns
from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.tables.plain import plainly_typed
from pytest_dataclaw.tables.types import conform, infer_types

PLAIN = [
    ["0", "-7", "127", "128", "20240229", "9223372036854775807", "-9223372036854775808"],
    ["2024-02-29", "0001-01-01", "9999-12-31"],
    ["0.1", "-2.50", "3", "1.234", "2.675", "1234567890123.12", "0.30000000000000004", "-0.0"],
]
NEAR = ["007", "+1", "-0", "1,5", "1.234,5", "0x10", "1e3", " 1", "", "2024-2-9", "2023-02-29", "12345678901234.5", "a"]
TYPES = [pa.int8(), pa.int64(), pa.uint8(), pa.float64(), pa.float32(), pa.date32(), pa.decimal128(20, 2), pa.bool_()]


def outcome(table, kind):
    try:
        typed = infer_types(table) if kind is None else conform(table, pa.schema([("a", kind), ("b", pa.float64())]))
    except TableError as error:
        return str(error)
    return typed.schema, repr(typed.to_pylist())


@pytest.mark.parametrize("seed", range(60))
def test_a_column_gets_the_same_types_and_values_either_way(monkeypatch, seed):
    rng = random.Random(seed)
    values = [*rng.sample(PLAIN[seed % 3], rng.randint(1, 3)), *rng.sample(NEAR, rng.random() < 0.4), None]
    table = pa.table({"a": values, "b": [rng.choice(["1.234", "1,234", "1,5"])] * len(values)})
    kinds = [None, *rng.sample(TYPES, 2)]
    quick = [outcome(table, kind) for kind in kinds]
    monkeypatch.setattr(text_columns, "plainly_typed", lambda column: None)
    assert quick == [outcome(table, kind) for kind in kinds], values


def test_plain_columns_take_the_quick_way():
    assert [plainly_typed(pa.chunked_array([v])).type for v in PLAIN] == [pa.int64(), pa.date32(), pa.float64()]
    assert plainly_typed(pa.chunked_array([["1"] * 100 + ["01"]])) is None
