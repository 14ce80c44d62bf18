"""One call of SQLite. It runs in the sandbox, imports nothing of this package, and answers one request."""

import json
import sqlite3
import sys
from typing import Any
from urllib.parse import quote


def _open(files: dict[str, str], read_only: bool) -> sqlite3.Connection:
    # Without `immutable`, a file in WAL mode cannot be opened in a folder that cannot be written.
    address = f"file:{quote(files.pop('main'))}{'?mode=ro&immutable=1' if read_only else ''}"
    connection = sqlite3.connect(address, uri=True, isolation_level=None)
    connection.text_factory = lambda data: data.decode(errors="replace")
    for name, file in files.items():
        connection.execute("ATTACH ? AS ?", (file, name))

    def authorize(action: int, subject: str | None, *_: object) -> int:
        # VACUUM attaches a nameless file, and VACUUM INTO its target.
        attaches = action == sqlite3.SQLITE_ATTACH and (read_only or subject not in ("", ":memory:"))
        return sqlite3.SQLITE_DENY if attaches else sqlite3.SQLITE_OK

    connection.set_authorizer(authorize)
    return connection


def _fetch(cursor: sqlite3.Cursor, limit: int, most_bytes: int) -> dict[str, Any]:
    rows: list[Any] = []
    size = 0
    for row in cursor:
        size += sum(len(value) if isinstance(value, str | bytes) else 8 for value in row)
        if len(rows) == limit or size > most_bytes:
            return {"rows": rows, "truncated": True}
        rows.append(row)
    return {"rows": rows, "truncated": False}


def _execute(
    files: dict[str, str], read_only: bool, statements: list[str], values: list[Any] | None, limit: int, most_bytes: int
) -> dict[str, Any]:
    """`values` holds, for each statement, the rows to run it with, or None."""
    answer: dict[str, Any] = {}
    index = 0
    try:
        connection = _open(files, read_only)
        for index, statement in enumerate(statements):
            rows = values[index] if values else None
            cursor = connection.execute(statement) if rows is None else connection.executemany(statement, rows)
            answer["text"] = f"{cursor.rowcount} rows affected" if cursor.rowcount > 0 else ""
            if cursor.description:
                answer |= {"names": [column[0] for column in cursor.description], **_fetch(cursor, limit, most_bytes)}
            cursor.close()
        connection.close()
    except (sqlite3.Error, MemoryError, OverflowError, ValueError) as error:
        return {"error": str(error) or type(error).__name__, "index": index}
    return answer


if __name__ == "__main__":
    body = sys.stdin.buffer.read(json.loads(sys.stdin.buffer.readline())["size"])
    request = json.loads(body, object_hook=lambda item: bytes.fromhex(item[""]) if "" in item else item)
    output = json.dumps(_execute(**request), default=lambda blob: {"": blob.hex()})
    print(json.dumps({"size": len(output)}), output, sep="\n", end="")
