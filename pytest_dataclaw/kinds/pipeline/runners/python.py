"""A solution that is a Python function from tables to tables. DuckDB only stores them.

Each run has a sandbox of its own, which gets the engine's tables and the workspace, and ends with the run.
"""

import json
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_dataclaw.engines import Dataset, Engine, EngineSpec, Program, QueryError, Result, TableName
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.kinds.pipeline import clock
from pytest_dataclaw.kinds.pipeline.runners.base import Runner, Target
from pytest_dataclaw.sandbox import Files, Sandbox, Spec
from pytest_dataclaw.sandbox.client import SandboxError
from pytest_dataclaw.sandbox.shipping import put_code

if TYPE_CHECKING:
    import pyarrow as pa

_SHOWN_CHARACTERS = 20_000
_ENV = {
    # A job that iterates over a set of texts gives the same result each time.
    "PYTHONHASHSEED": "0",
    # numpy's sums do not depend on the number of cores, and its threads do not spin while other trials need them.
    "OPENBLAS_NUM_THREADS": "1",
}


class PythonFunction(Runner):
    entries = ("solution.py",)
    writes_files = True
    guide = (
        "`solution.py` defines `run(inputs, params)`. `inputs` maps each table's name to a pandas DataFrame, and the"
        " function returns `{table: DataFrame}` with every output, which replaces that table. It may import the"
        " standard library, pandas, numpy, pyarrow, duckdb and modules in the workspace."
    )

    def __init__(self, engine: EngineSpec) -> None:
        if engine.name != "duckdb":
            raise SetupError(f"the python runner keeps its tables in DuckDB, not {engine.label}: write engine: duckdb")
        super().__init__(engine)

    def run(self, target: Target, program: Program, timeout: float) -> Result:
        engine = target.engine
        if not program.entry.endswith(".py"):
            return engine.run(program, timeout)
        views = engine.views()
        inputs = {name: engine.read(name) for name in engine.tables() if name not in views}
        with target.runtime.start(Spec("job")) as sandbox:
            printed, outputs = _call(sandbox, program, inputs, target.outputs, timeout)
            files = target.files_in(sandbox)
        _replace_tables(engine, outputs, timeout)
        return Result(text=printed, files=files)

    def parameter(self, entry: str, name: str) -> str:
        return f'the text `params["{name}"]`'

    def sources(self, program: Program) -> Files:
        return {name: data for name, data in program.files.items() if name == program.entry or name.endswith(".py")}

    def at_another_time(self, entry: str, source: str) -> str:
        return clock.shift_python(source)


def _call(
    sandbox: Sandbox, program: Program, inputs: "dict[str, pa.Table]", outputs: Collection[str], timeout: float
) -> "tuple[str, dict[str, pa.Table]]":
    """What the function printed, and what it returned. Tables travel as files named by their place in the request."""
    from pytest_dataclaw.engines.sql.failures import timed_out

    guest = put_code(sandbox, Path(__file__).with_name("python_guest.py"), sandbox.scratch)
    sandbox.put(sandbox.workspace, program.files)
    sandbox.put(f"{sandbox.scratch}/inputs", {str(n): _serialised(table) for n, table in enumerate(inputs.values())})
    request = {"entry": program.entry, "inputs": list(inputs), "outputs": list(outputs), "params": dict(program.params)}
    try:
        done = sandbox.run([sandbox.python, "-B", guest], json.dumps(request).encode(), _ENV, timeout=timeout)
        files = sandbox.get(f"{sandbox.scratch}/outputs") if done.code == 0 else {}
    except SandboxError:
        raise QueryError("the job's sandbox ended while it ran, perhaps for lack of memory") from None
    printed = (done.stdout + done.stderr).decode(errors="replace")[-_SHOWN_CHARACTERS:].strip()
    if done.timed_out:
        raise QueryError(timed_out(timeout))
    if done.code:
        raise QueryError(f"{program.entry} ended with the exit code {done.code}\n{printed}".strip())
    return printed, {name: _parsed(name, files.get(str(n))) for n, name in enumerate(outputs)}


def _serialised(table: "pa.Table") -> bytes:
    import pyarrow as pa

    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return bytes(sink.getvalue())


def _parsed(name: str, content: bytes | None) -> "pa.Table":
    import pyarrow as pa

    if content is None:
        raise QueryError(f"{name} did not come back: the job exited before run returned, or the table is too large")
    try:
        table = pa.ipc.open_stream(content).read_all()
        table.validate(full=True)
    except (pa.ArrowException, OSError) as error:
        raise QueryError(f"{name} cannot be read: {error}") from None
    return table


def _replace_tables(engine: Engine, tables: "dict[str, pa.Table]", timeout: float) -> None:
    engine.query(";".join(f"DROP TABLE IF EXISTS {TableName.parse(name).quoted()}" for name in tables), {}, timeout)
    engine.load(Dataset(tables=tables))
