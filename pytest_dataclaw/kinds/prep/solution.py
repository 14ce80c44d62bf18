"""Run a `solution.py` in a new sandbox that holds the inputs and nothing else."""

from pytest_dataclaw.errors import HarnessError
from pytest_dataclaw.sandbox import Files, Runtime, SandboxError, Spec
from pytest_dataclaw.suites.prepbench.workflow import MEMORY_MB, SECONDS, Execution

SOLUTION = "solution.py"
CALL_SOLVE = """\
import pathlib, pandas
print("started", flush=True)
import solution
for name, table in solution.solve(pathlib.Path("inputs")).items():
    table.to_csv(pathlib.Path("result", name), index=False, encoding="utf-8")
"""


def run_solution(source: bytes, inputs: Files, runtime: Runtime, seconds: float = SECONDS) -> Execution:
    """Whatever goes wrong after the line `started` is the solution's fault, and before it ours."""
    with runtime.start(Spec("solution", memory_mb=MEMORY_MB)) as sandbox:
        sandbox.put(sandbox.workspace, {**inputs, SOLUTION: source, "result/.keep": b""})
        done = sandbox.run([sandbox.python, "-Bc", CALL_SOLVE], env={"PYTHONHASHSEED": "0"}, timeout=seconds)
        said = done.stderr.decode(errors="replace").strip()[-1000:]
        if not done.stdout.startswith(b"started"):
            raise HarnessError(f"Python with pandas did not start in the solution's sandbox: {said}")
        if done.timed_out:
            return _failed("timeout", f"it did not finish in {seconds:.0f} s")
        if done.code:
            return _failed("crashed", f"it ended with code {done.code}. {said}")
        try:
            files = sandbox.get(f"{sandbox.workspace}/result")
        except SandboxError as error:
            return _failed("crashed", f"its result/ cannot be read: {error}")
    return Execution("", {f"result/{name}": data for name, data in files.items()})


def _failed(code: str, message: str) -> Execution:
    return Execution(message, error={"error_code": code, "message": message})
