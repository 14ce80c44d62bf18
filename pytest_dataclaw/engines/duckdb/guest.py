"""The process that holds the database. It runs in the sandbox, and imports nothing of this package.

It answers the requests of `sandbox.resident`. The bytes that follow a message are an Arrow stream.
"""

import json
import os
import sys
import threading
from typing import Any

# DuckDB and Arrow import these two if they can, which doubles the time to start.
sys.modules.update(numpy=None, pandas=None)  # type: ignore[call-overload]

import duckdb  # noqa: E402
import pyarrow as pa  # noqa: E402

_SETTINGS = {"threads": "2", "autoinstall_known_extensions": "false", "python_enable_replacements": "false"}
# In DuckDB 1.5.1 the first of these optimizers fails on a query that twice reads a view with `row_number() ... = 1`.
# The second now and then loses the matches of a join, when threads race.
_SETTINGS["disabled_optimizers"] = "top_n_window_elimination,join_filter_pushdown"


class _Stream:
    """Hides that it is a pyarrow table, for which DuckDB would import pyarrow's datasets."""

    def __init__(self, body: bytes) -> None:
        self._table = pa.ipc.open_stream(body).read_all()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.__arrow_c_stream__(requested_schema)


def _open(scratch: str, path: str = ":memory:") -> duckdb.DuckDBPyConnection:
    # A file is copied to and from dbt, and small blocks keep one with many small tables small.
    blocks = {} if path == ":memory:" else {"default_block_size": "16384"}
    limits = {"memory_limit": "1GB", "temp_directory": f"{scratch}/spill"}
    database = duckdb.connect(path, config={**_SETTINGS, **blocks, **limits})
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


def _fetch(session: duckdb.DuckDBPyConnection, limit: int, most_bytes: int) -> tuple[pa.Table, bool]:
    reader: Any = session.to_arrow_reader(2048)
    batches, rows, size = [], 0, 0
    for batch in reader:
        batches.append(batch)
        rows, size = rows + batch.num_rows, size + batch.nbytes
        if rows > limit or size > most_bytes:
            return pa.Table.from_batches(batches, reader.schema).slice(0, limit), True
    return pa.Table.from_batches(batches, reader.schema), False


def _execute(
    session: duckdb.DuckDBPyConnection, statements: list[str], timeout: float, limit: int, most_bytes: int
) -> tuple[dict[str, Any], pa.Table | None]:
    done, late = threading.Event(), threading.Event()

    def watch() -> None:
        # Again and again, because an interrupt that falls between two statements is lost.
        while not done.wait(0.05 if late.is_set() else timeout):
            late.set()
            session.interrupt()

    watcher = threading.Thread(target=watch)
    watcher.start()
    rows, types, truncated, text = None, [], False, ""
    try:
        for index, statement in enumerate(statements):
            try:
                if late.is_set():
                    raise TimeoutError
                names = [str(column[1]) for column in session.execute(statement).description or ()]
                found, cut = _fetch(session, limit, most_bytes)
                if found.schema.names not in (["Count"], ["Success"]) or _selects(session, statement):
                    rows, types, truncated = found, names, cut
                elif found.num_rows:
                    text = f"{found[0][0]} rows affected"
            except (duckdb.Error, pa.ArrowException, OSError, RuntimeError, TypeError, ValueError) as error:
                return {"error": str(error), "index": index, "late": late.is_set()}, None
    finally:
        done.set()
        watcher.join()
    return {"types": types, "truncated": truncated, "text": text}, rows


def _selects(session: duckdb.DuckDBPyConnection, statement: str) -> bool:
    """Tells a query with a column named `Count` from a statement that reports what it changed."""
    return any(parsed.type == duckdb.StatementType.SELECT for parsed in session.extract_statements(statement)[-1:])


def main(scratch: str, most_bytes: int) -> None:
    requests, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Profiles and progress bars are printed there.
    database = _open(scratch)
    for line in requests:
        request = json.loads(line)
        body = requests.read(request.pop("size", 0))
        answer: dict[str, Any] = {}
        sink = pa.BufferOutputStream()
        if (op := request.pop("op")) == "reopen":
            database.close()
            database = _open(scratch)
        elif op == "use_file":
            try:
                former, database = database, _open(scratch, request["path"])
                former.close()
            except duckdb.Error as error:
                answer = {"error": str(error)}
        else:
            file = request.pop("file")
            try:
                with _open_file(*file) if file else database.cursor() as session:
                    if body:
                        session.register("dce_incoming", _Stream(body))
                    answer, rows = _execute(session, most_bytes=most_bytes, **request)
                if rows is not None:
                    with pa.ipc.new_stream(sink, rows.schema) as writer:
                        writer.write_table(rows)
            except (duckdb.Error, pa.ArrowException) as error:
                answer = {"error": str(error), "index": 0, "late": False}
        stream = sink.getvalue()
        answers.writelines([json.dumps({**answer, "size": len(stream)}).encode(), b"\n", stream])
        answers.flush()


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
