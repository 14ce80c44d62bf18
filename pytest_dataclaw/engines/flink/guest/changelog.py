"""What a job wrote, folded to its final state. Rows stay the JSON text that Flink made, so no digit is lost."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

Change = tuple[bool, str]
"""Whether the row is added rather than retracted, and the row."""

OPTIONS = {
    "connector": "filesystem",
    "format": "debezium-json",
    "debezium-json.encode.decimal-as-plain-number": "true",
    "debezium-json.map-null-key.mode": "LITERAL",
}
_PART = re.compile(r"\.?part-[\w-]*-(\d+)(?:\.inprogress\..*)?")
_ADDED = ('{"before":null,"after":', ',"op":"c"}\n')
_RETRACTED = ('{"before":', ',"after":null,"op":"d"}\n')


def changes(folder: Path) -> Iterator[Change]:
    """In order. A job that still runs, or was cancelled, leaves a hidden file that may end within a line."""
    parts = {int(found[1]): file for file in folder.glob("*") if (found := _PART.fullmatch(file.name))}
    for _, file in sorted(parts.items()):
        with file.open(encoding="utf-8", errors="replace", newline="\n") as lines:
            for line in lines:
                if not line.endswith("\n"):
                    return
                added = line.endswith(_ADDED[1])
                head, tail = _ADDED if added else _RETRACTED
                yield added, line[len(head) : -len(tail)]


def holds_more(folder: Path, limit: int) -> bool:
    try:
        return next(islice(changes(folder), limit, None), None) is not None
    except FileNotFoundError:  # Flink renames a file when it completes it.
        return False


def fold(log: Iterable[Change], key: list[str]) -> list[str]:
    """With a key, a row replaces the one before it, as in an upsert sink. Without, a retraction removes its equal."""
    rows: dict[object, str] = {}
    places: defaultdict[str, list[int]] = defaultdict(list)
    for place, (added, row) in enumerate(log):
        if key:
            values = json.loads(row, parse_float=_digits)
            identity = json.dumps([values.get(column) for column in key])
            if added:
                rows[identity] = row
            else:
                rows.pop(identity, None)
        elif added:
            rows[place] = row
            places[row].append(place)
        elif places[row]:
            del rows[places[row].pop()]
    return list(rows.values())


def _digits(number: str) -> str | int:
    """One spelling for `1.50` and `1.5`, and for `2.0` and `2`."""
    if "e" in number.lower():
        return number
    number = number.rstrip("0")
    return int(number[:-1]) if number.endswith(".") else number
