"""The counters that Spark and Trino share, as engines that keep tables as files."""

import zlib
from collections.abc import Iterable


def counters(read: str, shuffled: str, rules: str = "") -> dict[str, str]:
    """For `EngineSpec.counters`, from an engine's own words for the two things that it counts."""
    catalog = "Each run also counts as reading the names in the engine's catalog once, compressed: a few bytes a name."
    return {
        "bytes_read": f"It counts {read}. {catalog} {rules}".strip(),
        "bytes_shuffled": f"It counts {shuffled}. {rules}".strip(),
        "bytes_moved": f"It counts {read}, plus {shuffled}. {catalog} {rules}".strip(),
    }


def add(counts: dict[str, int], read: int, shuffled: int) -> None:
    for name, count in (("bytes_read", read), ("bytes_shuffled", shuffled), ("bytes_moved", read + shuffled)):
        counts[name] = counts.get(name, 0) + count


def catalog_bytes(entries: Iterable[str]) -> int:
    """No engine counts a look at its catalog, so rows that were kept as names or properties would be free to read."""
    return len(zlib.compress("\n".join(sorted(entries)).encode(errors="replace")))
