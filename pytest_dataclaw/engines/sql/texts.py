"""Rows as the text that a server loads, made a column at a time, since a loop over the values is slow."""

from collections.abc import Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from pytest_dataclaw.tables.frames import is_text

_COMMON_ERA = r"^(000[1-9]|00[1-9]\d|0[1-9]\d\d|[1-9]\d\d\d)-"


def as_texts(column: pa.ChunkedArray, escapes: Mapping[str, str]) -> pa.ChunkedArray | None:
    """None if only a driver knows how to spell these values. `escapes` are applied to text, in their order."""
    kind, types = column.type, pa.types
    if is_text(kind):
        texts = column.cast(pa.string())
        for character, escaped in escapes.items():
            texts = pc.replace_substring(texts, character, escaped)
        return texts
    if types.is_integer(kind) or types.is_boolean(kind) or types.is_float64(kind) or types.is_decimal128(kind):
        return column.cast(pa.string())
    if kind in (pa.date32(), pa.timestamp("us")):
        texts = column.cast(pa.string())
        return texts if pc.all(pc.match_substring_regex(texts, _COMMON_ERA), min_count=0).as_py() else None
    return None


def joined(columns: Sequence[pa.ChunkedArray], null: str, between_values: str, between_rows: str) -> str:
    rows = pc.binary_join_element_wise(*(column.fill_null(null) for column in columns), between_values)
    return between_rows.join(rows.to_pylist())
