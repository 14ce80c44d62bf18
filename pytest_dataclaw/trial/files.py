"""A submission as the files of a trial's folder, and back."""

from __future__ import annotations

import dataclasses
import io
import json
from collections.abc import Sequence
from fnmatch import fnmatch
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.kinds.base import Submission
from pytest_dataclaw.sandbox import Files
from pytest_dataclaw.toolbox import Call

if TYPE_CHECKING:
    import pyarrow as pa


def to_files(submission: Submission, deliverables: Sequence[str], given: Files | None = None) -> dict[str, bytes]:
    """A deliverable that is as it was `given` is saved only as a part of the workspace."""
    files = {name: data for name, data in submission.files.items() if any(fnmatch(name, p) for p in deliverables)}
    files = {name: data for name, data in files.items() if not given or given.get(name) != data}
    files |= {f"workspace/{name}": data for name, data in submission.files.items()}
    files["tools.jsonl"] = b"".join(json_line(dataclasses.asdict(call)) for call in submission.calls)
    files["facts.json"] = json_line(dict(submission.facts))
    for name, table in submission.tables.items():
        suffix, data = _table_file(table)
        files[f"tables/{quote(name, safe='')}.{suffix}"] = data
    return files


def from_files(files: Files) -> Submission:
    def under(folder: str) -> dict[str, bytes]:
        return {name.removeprefix(folder): data for name, data in files.items() if name.startswith(folder)}

    import pyarrow as pa

    try:
        tables = {unquote(name.rpartition(".")[0]): _read_table(name, data) for name, data in under("tables/").items()}
        calls = [Call(**json.loads(line)) for line in files["tools.jsonl"].splitlines()]
        return Submission(under("workspace/"), calls, tables, dict(json.loads(files["facts.json"])))
    except (KeyError, ValueError, TypeError, OSError, pa.ArrowException) as error:
        raise SetupError(f"its saved files are damaged ({type(error).__name__}: {error}): run it again") from None


def json_line(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, default=str).encode(errors="replace") + b"\n"


def _table_file(table: pa.Table) -> tuple[str, bytes]:
    """Uncompressed, so that a key in a row can be found and blanked."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        pq.write_table(table, buffer := io.BytesIO(), compression="none")
    except pa.ArrowException:  # Parquet has no intervals or unions.
        with pa.ipc.new_stream(buffer := io.BytesIO(), table.schema) as stream:
            stream.write_table(table)
        return "arrows", buffer.getvalue()
    return "parquet", buffer.getvalue()


def _read_table(name: str, data: bytes) -> pa.Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    return pa.ipc.open_stream(data).read_all() if name.endswith(".arrows") else pq.ParquetFile(io.BytesIO(data)).read()
