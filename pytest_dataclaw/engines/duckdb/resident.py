"""The process that holds the database. It runs in the sandbox, and imports nothing of this package.

A message in either direction is two lengths, a JSON note and an optional Arrow stream.
"""

import json
import os
import struct
import sys
import threading
from typing import Any

import duckdb
import pyarrow as pa

_HEADER = struct.Struct("!QQ")
_MOST_BYTES = 512 << 20
_SETTINGS = {"threads": "2", "autoinstall_known_extensions": "false", "python_enable_replacements": "false"}


class _Stream:
    """Hides that it is a pyarrow table, for which DuckDB would import pyarrow's datasets and with them pandas."""

    def __init__(self, body: bytes) -> None:
        self._table = pa.ipc.open_stream(body).read_all()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.__arrow_c_stream__(requested_schema)


def _open(scratch: str) -> duckdb.DuckDBPyConnection:
    database = duckdb.connect(config={**_SETTINGS, "memory_limit": "1GB", "temp_directory": f"{scratch}/spill"})
    # SQL can then write only where a wipe looks. Neither setting can be changed back.
    workspace = os.getcwd().replace("'", "''")
    database.execute(f"SET allowed_directories = ['{workspace}']; SET enable_external_access = false")
    return database


def _open_file(path: str, read_only: bool) -> duckdb.DuckDBPyConnection:
    """A database of its own for one call, so that nothing which the call sets or makes outlasts it."""
    database = duckdb.connect(path, read_only, {**_SETTINGS, "memory_limit": "1400MB", "temp_directory": ""})
    if read_only:
        # Without external access alone, COPY could still write over the database's own file.
        database.execute(
            "SET enable_external_access = false; SET disabled_filesystems = 'LocalFileSystem';"
            " SET lock_configuration = true"
        )
    return database


def _fetch(session: duckdb.DuckDBPyConnection, limit: int) -> tuple[pa.Table, bool]:
    reader: Any = session.to_arrow_reader(2048)
    batches, rows, size = [], 0, 0
    for batch in reader:
        batches.append(batch)
        rows, size = rows + batch.num_rows, size + batch.nbytes
        if rows > limit or size > _MOST_BYTES:
            return pa.Table.from_batches(batches, reader.schema).slice(0, limit), True
    return pa.Table.from_batches(batches, reader.schema), False


def _execute(
    session: duckdb.DuckDBPyConnection, statements: list[str], timeout: float, limit: int
) -> tuple[dict[str, Any], pa.Table | None]:
    done, late = threading.Event(), threading.Event()

    def watch() -> None:
        # Again and again, because an interrupt that falls between two statements is lost.
        while not done.wait(0.05 if late.is_set() else timeout):
            late.set()
            session.interrupt()

    watcher = threading.Thread(target=watch)
    watcher.start()
    rows, truncated, text = None, False, ""
    try:
        for index, statement in enumerate(statements):
            try:
                if late.is_set():
                    raise TimeoutError
                found, cut = _fetch(session.execute(statement), limit)
                if found.schema.names not in (["Count"], ["Success"]) or _selects(session, statement):
                    rows, truncated = found, cut
                elif found.num_rows:
                    text = f"{found[0][0]} rows affected"
            except (duckdb.Error, pa.ArrowException, OSError, RuntimeError, TypeError, ValueError) as error:
                return {"error": str(error), "index": index, "late": late.is_set()}, None
    finally:
        done.set()
        watcher.join()
    return {"truncated": truncated, "text": text}, rows


def _selects(session: duckdb.DuckDBPyConnection, statement: str) -> bool:
    """Tells a query with a column named `Count` from a statement that reports what it changed."""
    return any(parsed.type == duckdb.StatementType.SELECT for parsed in session.extract_statements(statement)[-1:])


def main(scratch: str) -> None:
    requests, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Profiles and progress bars are printed there.
    database = _open(scratch)
    while header := requests.read(_HEADER.size):
        note, body = map(requests.read, _HEADER.unpack(header))
        request = json.loads(note)
        answer: dict[str, Any] = {}
        sink = pa.BufferOutputStream()
        if request.pop("op") == "reopen":
            database.close()
            database = _open(scratch)
        else:
            file = request.pop("file")
            try:
                with _open_file(*file) if file else database.cursor() as session:
                    if body:
                        session.register("dce_incoming", _Stream(body))
                    answer, rows = _execute(session, **request)
            except duckdb.Error as error:
                answer, rows = {"error": str(error), "index": 0, "late": False}, None
            if rows is not None:
                with pa.ipc.new_stream(sink, rows.schema) as writer:
                    writer.write_table(rows)
        note, stream = json.dumps(answer).encode(), sink.getvalue()
        answers.writelines([_HEADER.pack(len(note), len(stream)), note, stream])
        answers.flush()


if __name__ == "__main__":
    main(sys.argv[1])
