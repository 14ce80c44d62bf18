"""A submission as the files of a trial's folder, and back. Grading a saved trial again needs nothing else."""

import dataclasses
import io
import json
from collections.abc import Sequence
from fnmatch import fnmatch
from urllib.parse import quote, unquote

from pytest_dataclaw.kinds.base import Submission
from pytest_dataclaw.sandbox import Files
from pytest_dataclaw.toolbox import Call


def to_files(submission: Submission, deliverables: Sequence[str]) -> dict[str, bytes]:
    files = {name: data for name, data in submission.files.items() if any(fnmatch(name, p) for p in deliverables)}
    files |= {f"workspace/{name}": data for name, data in submission.files.items()}
    files["tools.jsonl"] = b"".join(json_line(dataclasses.asdict(call)) for call in submission.calls)
    files["facts.json"] = json_line(dict(submission.facts))
    for name, table in submission.tables.items():
        import pyarrow.parquet as pq

        buffer = io.BytesIO()
        pq.write_table(table, buffer, compression="none")  # So that a key in a row can be found and blanked.
        files[f"tables/{quote(name, safe='')}.parquet"] = buffer.getvalue()
    return files


def from_files(files: Files) -> Submission:
    import pyarrow.parquet as pq

    def under(folder: str) -> dict[str, bytes]:
        return {name.removeprefix(folder): data for name, data in files.items() if name.startswith(folder)}

    tables = {
        unquote(name.removesuffix(".parquet")): pq.ParquetFile(io.BytesIO(data)).read()
        for name, data in under("tables/").items()
    }
    calls = [Call(**json.loads(line)) for line in files["tools.jsonl"].splitlines()]
    return Submission(under("workspace/"), calls, tables, json.loads(files["facts.json"]))


def json_line(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, default=str).encode(errors="replace") + b"\n"
