"""Guesses at one change to all of a column's values: a factor, an offset, a shift in time, a rounding and so on.

A guess sees the two columns, in no shared order. It yields its words, and both columns with the change evened out.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, Context, Decimal
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from pytest_dataclaw.kinds.pipeline.mistakes.pair import shown

Guesses = Iterator[tuple[str, pa.ChunkedArray, pa.ChunkedArray]]

_EXACT = Context(prec=100)
_SHORT = Context(prec=7)
"""A factor or an offset that needs more digits than this is a coincidence."""
_MAX_DECIMALS = 6
_MICROSECONDS = {
    "day": 86_400_000_000,
    "hour": 3_600_000_000,
    "minute": 60_000_000,
    "second": 1_000_000,
    "millisecond": 1_000,
    "microsecond": 1,
}


def numbers(column: pa.ChunkedArray) -> list[Decimal | None]:
    """Raises `TypeError` unless the column holds numbers."""
    if not any(test(column.type) for test in (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)):
        raise TypeError(f"{column.type} is not a type of number")
    return [None if value is None else Decimal(str(value)) for value in column.to_pylist()]


def _nulls(expected: pa.ChunkedArray, actual: pa.ChunkedArray) -> Guesses:
    if actual.null_count == len(actual):
        yield "is null in every row", actual, actual
    elif expected.null_count and not actual.null_count:
        for value in _gained(expected, actual):
            yield f"is {shown(value)} where it should be null", _filled(expected, value), actual
    elif actual.null_count and not expected.null_count:
        for value in _gained(actual, expected):
            yield f"is null where it should be {shown(value)}", expected, _filled(actual, value)


def _gained(before: pa.ChunkedArray, after: pa.ChunkedArray) -> list[object]:
    return [value for value, _ in (Counter(after.to_pylist()) - Counter(before.to_pylist())).most_common(1)]


def _filled(column: pa.ChunkedArray, filler: object) -> pa.ChunkedArray:
    return pa.chunked_array([[filler if value is None else value for value in column.to_pylist()]])


def _factor(expected: pa.ChunkedArray, actual: pa.ChunkedArray) -> Guesses:
    wanted, got = _finite(expected), _finite(actual)
    if len(set(wanted) - {0}) < 2:  # One number is some multiple of any other.
        return
    ratio = max(got, key=abs) / max(wanted, key=abs)
    if (factor := _SHORT.normalize(ratio)) == -1:
        yield "has the wrong sign", _mapped(expected, _EXACT.minus), actual
        return
    if 0 < ratio < 1 and (divisor := _SHORT.normalize(1 / ratio)) == int(divisor) != 1:
        scaled = _mapped(actual, partial(_EXACT.multiply, divisor))
        yield f"is the expected value divided by {divisor:,f}", expected, scaled
    if factor == 0:
        yield "is 0 in place of every number", _mapped(expected, partial(_EXACT.multiply, 0)), actual
    elif factor != 1:
        yield f"is {factor:,f} times the expected value", _mapped(expected, partial(_EXACT.multiply, factor)), actual


def _offset(expected: pa.ChunkedArray, actual: pa.ChunkedArray) -> Guesses:
    wanted, got = _finite(expected), _finite(actual)
    if len(wanted) > 1 and (offset := _SHORT.normalize(min(got) - min(wanted))):
        words = f"is always {abs(offset):,f} too {'high' if offset > 0 else 'low'}"
        yield words, _mapped(expected, partial(_EXACT.add, offset)), actual


def _rounding(expected: pa.ChunkedArray, actual: pa.ChunkedArray) -> Guesses:
    wanted, got = _decimals(expected), _decimals(actual)
    fewer = min(wanted, got)
    if wanted == got or fewer > _MAX_DECIMALS:
        return
    unit = "a whole number" if fewer == 0 else "1 decimal" if fewer == 1 else f"{fewer} decimals"
    for verb, mode in (("rounded", ROUND_HALF_UP), ("rounded", ROUND_HALF_EVEN), ("truncated", ROUND_DOWN)):
        shorten = partial(Decimal.quantize, exp=Decimal(10) ** -fewer, rounding=mode, context=_EXACT)
        if got < wanted:
            yield f"is the expected value {verb} to {unit}", _mapped(expected, shorten), actual
        else:
            yield f"would be right if it were {verb} to {unit}", expected, _mapped(actual, shorten)


def _finite(column: pa.ChunkedArray) -> list[Decimal]:
    return [value for value in numbers(column) if value is not None and value.is_finite()]


def _decimals(column: pa.ChunkedArray) -> int:
    return max(0, *(-int(_EXACT.normalize(value).as_tuple().exponent) for value in _finite(column)))


def _mapped(column: pa.ChunkedArray, change: Callable[[Decimal], Decimal]) -> pa.ChunkedArray:
    """Floats stay floats, so that the comparison allows for their noise."""
    values = [value if value is None or not value.is_finite() else change(value) for value in numbers(column)]
    if pa.types.is_floating(column.type):
        return pa.chunked_array([[None if value is None else float(value) for value in values]], column.type)
    return pa.chunked_array([values])


def _shift(expected: pa.ChunkedArray, actual: pa.ChunkedArray) -> Guesses:
    wanted, got = _microseconds(expected), _microseconds(actual)
    shift = pc.min(got).as_py() - pc.min(wanted).as_py()
    if not shift:
        yield "holds the right times, written in another way", wanted, got
        return
    unit, size = next((unit, size) for unit, size in _MICROSECONDS.items() if shift % size == 0)
    count = abs(shift) // size
    words = f"is always {count:,} {unit}{'' if count == 1 else 's'} too {'late' if shift > 0 else 'early'}"
    yield words, pc.add_checked(wanted, shift), got


def _microseconds(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Of dates, timestamps, or text that spells them as ISO 8601 does."""
    if not any(test(column.type) for test in (pa.types.is_date, pa.types.is_timestamp, _is_text)):
        raise TypeError(f"{column.type} is not a type of time")
    return column.cast(pa.timestamp("us")).cast(pa.int64())


def _spelling(expected: pa.ChunkedArray, actual: pa.ChunkedArray) -> Guesses:
    if _is_text(expected.type) and _is_text(actual.type):
        yield "differs only in upper and lower case", pc.utf8_lower(expected), pc.utf8_lower(actual)
        trimmed = pc.utf8_trim_whitespace(expected), pc.utf8_trim_whitespace(actual)
        yield "differs only in leading or trailing spaces", *trimmed


def _is_text(kind: pa.DataType) -> bool:
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind))


def _list_order(expected: pa.ChunkedArray, actual: pa.ChunkedArray) -> Guesses:
    def ordered(column: pa.ChunkedArray) -> pa.ChunkedArray:
        return pa.chunked_array([[items and sorted(items, key=repr) for items in column.to_pylist()]], column.type)

    if pa.types.is_list(expected.type) and pa.types.is_list(actual.type):
        yield "holds the right items in the wrong order", ordered(expected), ordered(actual)


GUESSES: Sequence[Callable[[pa.ChunkedArray, pa.ChunkedArray], Guesses]] = (
    _nulls,
    _factor,
    _offset,
    _rounding,
    _shift,
    _spelling,
    _list_order,
)
