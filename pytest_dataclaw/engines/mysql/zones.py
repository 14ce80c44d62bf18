"""Prints the SQL that fills MySQL's time zone tables. It runs in the sandbox, whose pytz is pinned.

The server's package lacks `mysql_tzinfo_to_sql`, and without these tables `CONVERT_TZ` silently gives NULL.
"""

import importlib
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

_EPOCH = datetime(1970, 1, 1)
_SECOND = timedelta(seconds=1)

_History = tuple[tuple[int, int], ...]


def _history(zone: Any) -> _History:
    """When the offset changed, and to what, in seconds. MySQL converts no time before 1970."""
    if not hasattr(zone, "_transition_info"):
        return ((0, zone.utcoffset(None) // _SECOND),)
    changes = zip(zone._utc_transition_times, zone._transition_info, strict=True)
    return tuple({max(0, (at - _EPOCH) // _SECOND): info[0] // _SECOND for at, info in changes}.items())


def statements() -> Iterator[str]:
    pytz = importlib.import_module("pytz")
    zones: dict[_History, list[str]] = {}
    for name in pytz.all_timezones:
        zones.setdefault(_history(pytz.timezone(name)), []).append(name)
    yield "START TRANSACTION;"
    for number, (history, names) in enumerate(zones.items(), 1):
        offsets = list(dict.fromkeys(offset for _, offset in history))
        tables: dict[str, list[tuple[object, ...]]] = {
            "time_zone": [(number, "N")],
            "time_zone_name": [(name, number) for name in names],
            "time_zone_transition_type": [(number, kind, offset, 0, "") for kind, offset in enumerate(offsets)],
            "time_zone_transition": [(number, at, offsets.index(offset)) for at, offset in history],
        }
        for table, rows in tables.items():
            yield f"INSERT INTO mysql.{table} VALUES {', '.join(map(repr, rows))};"
    yield "COMMIT;"


if __name__ == "__main__":
    print("\n".join(statements()))
