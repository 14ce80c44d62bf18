"""Values that an engine would change without an error. Each function gives the first one, and why it is changed."""

import pyarrow as pa
import pyarrow.compute as pc

from pytest_dataclaw.tables.frames import is_text


def finer_than(digits: int, given: pa.ChunkedArray) -> str | None:
    """Of timestamps, or their text, that have more decimals of a second."""
    found = _first(given, rf":\d\d\.\d{{{digits}}}\d*[1-9]")
    return found and f"{found}: it keeps {digits} decimals of a second"


def in_hive_format(storage: str, values: pa.ChunkedArray, julian: bool) -> str | None:
    """`julian` is for writers that count days before October 1582 in the Julian calendar."""
    if storage not in ("orc", "textfile"):
        return None
    if pa.types.is_temporal(values.type):
        if julian and (found := _first(values, r"^1582-10-(0[5-9]|1[0-4])")):
            return f"{found} in {storage.upper()}, whose calendar lacks that day"
        if storage == "orc" and (found := _first(values, r"^1969-12-31 23:59:59\.\d*[1-9]")):
            return f"{found} in ORC, which moves it by one second"
    elif storage == "textfile" and _first(values, r"^\\N$"):
        return "the text \\N in TEXTFILE, where it means NULL"
    return None


def _first(values: pa.ChunkedArray, pattern: str) -> str | None:
    if pa.types.is_timestamp(values.type):
        values = values.cast(pa.timestamp(values.type.unit))
    elif not (is_text(values.type) or pa.types.is_date(values.type)):
        return None
    texts = values.cast(pa.string())
    return next((str(text) for text in texts.filter(pc.match_substring_regex(texts, pattern))), None)
