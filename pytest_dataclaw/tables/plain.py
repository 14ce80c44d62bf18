"""Text columns that are spelled as a program prints them. Arrow types these many times faster than `spelling` does."""

from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

_HEAD = 64
"""So many values are tried first, because a cast is slow where it fails."""
_FRACTION = r"^-?(0|[1-9]\d{0,12})(\.\d{1,17})?$"
_NOT_THOUSANDS = r"\.(\d\d?|\d{4,})$"


def plainly_typed(column: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """The column as whole numbers, dates or floats, or None unless each value has only that one reading.

    It gives floats only if some value shows that the point is a decimal mark, as `1.234` alone does not.
    """
    column = column.cast(pa.large_string()) if pa.types.is_string_view(column.type) else column
    values = column.drop_null()
    if not len(values):
        return None
    for kind in (pa.int64(), pa.date32()):
        with suppress(pa.ArrowInvalid):
            if _cast_exactly(values[:_HEAD], kind) is not None and (typed := _cast_exactly(column, kind)) is not None:
                return typed
    fractions = all(pc.all(pc.match_substring_regex(part, _FRACTION)).as_py() for part in (values[:_HEAD], values))
    if fractions and any(pc.any(pc.match_substring_regex(p, _NOT_THOUSANDS)).as_py() for p in (values[:_HEAD], values)):
        return column.cast(pa.float64())
    return None


def _cast_exactly(column: pa.ChunkedArray, kind: pa.DataType) -> pa.ChunkedArray | None:
    typed = column.cast(kind)
    return typed if typed.cast(column.type).equals(column) else None
