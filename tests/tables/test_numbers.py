import random
from decimal import Decimal

import pyarrow as pa
import pytest

from pytest_dataclaw.tables.compare import Rules, compare
from pytest_dataclaw.tables.numbers import same_number

PAIRS = [
    (Decimal("1234567890.12"), Decimal("1234567891.12"), False),
    (Decimal("1234567890.12"), Decimal("1234567890.13"), False),
    (Decimal("1234567890.12"), 1234567890.1205, True),
    (Decimal("1234567890.120"), Decimal("1234567890.121"), True),
    (Decimal("-123456789012345.67"), -123456789012345.67, True),
    (Decimal("12345678901234567.89"), 12345678901234567.89, False),
    (Decimal("999999999999999.99"), 10**15, False),
    (Decimal("9" * 36 + ".98"), Decimal("9" * 36 + ".99"), False),
    (Decimal("9" * 36 + ".00"), Decimal("9" * 36), True),
    (10**12, 1e12 + 0.5, False),
    (2**53 + 1, 2.0**53, False),
    (2**62, 2.0**62, True),
    (1709343000.0, 1709343001.5, False),
    (1e12, 1e12 + 1, False),
    (1e12 + 0.25, 1e12 + 2, True),
    (1e12 + 0.25, 1e12 + 2.5, False),
    (1e22, 1e22 * (1 + 1e-12), True),
    (1e22, 1e22 * (1 + 1e-11), False),
    (0.3, 0.1 + 0.2, True),
    (1.0, 1.00000001, False),
    (0, 1e-17, True),
    (0.0031, 0, False),
    (3e-12, 4e-12, False),
    (float("nan"), float("nan"), True),
    (float("inf"), 1.5, False),
]


@pytest.mark.parametrize(("expected", "actual", "equal"), PAIRS)
def test_two_numbers(expected, actual, equal):
    assert same_number(expected, actual) is equal
    assert compare(pa.table({"x": [expected]}), pa.table({"x": [actual]})).equal is equal
    assert compare(pa.table({"x": [[{"n": expected}]]}), pa.table({"x": [[{"n": actual}]]})).equal is equal


@pytest.mark.parametrize("nest", [lambda column: column, lambda column: pa.StructArray.from_arrays([column], ["n"])])
def test_only_an_expected_32_bit_float_escapes_the_cap(nest):
    exact, narrow = pa.array([123456789.12, 1.35]), pa.array([123456789.12, 1.35], pa.float32())
    assert compare(pa.table({"x": nest(narrow)}), pa.table({"x": nest(exact)})).equal
    assert compare(pa.table({"x": nest(exact)}), pa.table({"x": nest(narrow)})).right_rows == 1
    assert compare(pa.table({"x": nest(narrow[:1])}), pa.table({"x": nest(pa.array([123456789]))})).equal


@pytest.mark.parametrize(("precision", "scale"), [(18, 0), (38, 0), (38, 2), (65, 2)])
@pytest.mark.parametrize("nested", [False, True])
def test_one_unit_in_the_last_place_is_wrong_at_every_magnitude(precision, scale, nested):
    rng = random.Random(precision + scale)
    kind = (pa.decimal128 if precision <= 38 else pa.decimal256)(precision, scale)
    units = [rng.choice([1, -1]) * rng.randrange(10**n, 9 * 10**n) for n in range(precision) for _ in range(2)]

    def table(change, as_text=False):
        values = [Decimal(f"{unit + change}e-{scale}") for unit in units]
        if as_text:
            column = pa.array([f"[{value:.3f}]" if nested else f"{value:.3f}" for value in values])
        else:
            column = pa.array([[value] for value in values], pa.list_(kind)) if nested else pa.array(values, kind)
        return pa.table({"id": range(len(units)), "x": column})

    assert compare(table(0), table(0, as_text=True)).equal
    assert compare(table(0), table(1)).right_rows == 0
    assert compare(table(0), table(-1), Rules(tolerance={"x": 10**-scale})).equal
    assert compare(table(0), table(2), Rules(tolerance={"x": 10**-scale})).right_rows == 0


def test_near_tied_lists_are_paired_without_a_key():
    rng = random.Random(0)
    one, other = ([[0.1 * (1 + rng.uniform(-1e-12, 1e-12)), n + 0.5] for n in range(5500)] for _ in range(2))
    assert compare(pa.table({"x": one}), pa.table({"x": other})).equal


def test_a_tolerance_includes_its_bound_and_text_has_a_floats_cap():
    assert same_number(1.0, 1.005, 0.005)
    assert not same_number(1.0, 1.0051, 0.005)
    assert same_number(Decimal("1000000000000.25"), 1e12 + 1.5, from_text=True)
    assert not same_number(Decimal("1000000000000.25"), 1e12 + 1.5)
    assert not same_number(1, Decimal("1e999999999"))
