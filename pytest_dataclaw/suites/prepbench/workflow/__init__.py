"""Run a PrepBench workflow. Its expressions are the agent's Python, so each run gets a new sandbox.

The host checks the workflow's form (`schema`, `graph`), and `guest/` executes it with the sandbox's pandas.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pytest_dataclaw.errors import HarnessError
from pytest_dataclaw.sandbox import Files, Runtime, SandboxError, Spec
from pytest_dataclaw.sandbox.shipping import put_code
from pytest_dataclaw.suites.prepbench.workflow.graph import read_workflow
from pytest_dataclaw.suites.prepbench.workflow.guest.errors import STARTED, WorkflowError

WORKFLOW = "workflow.json"
GUIDE = Path(__file__).with_name("workflow_prompt.md")
SECONDS = 300.0
MEMORY_MB = 4096


@dataclass(frozen=True)
class Execution:
    text: str
    """For the agent: what was written, or the error as JSON."""
    files: Files = field(default_factory=dict)
    """The outputs, by their path in a workspace. There are none after an error."""
    error: Mapping[str, Any] | None = None

    @classmethod
    def failed(cls, error: Mapping[str, Any]) -> "Execution":
        return cls(json.dumps(error, ensure_ascii=False, indent=1), error=error)


def run_workflow(source: bytes, inputs: Files, runtime: Runtime, seconds: float = SECONDS) -> Execution:
    try:
        return _execute(read_workflow(source), inputs, runtime, seconds)
    except WorkflowError as error:
        return Execution.failed(error.report)


def _execute(nodes: list[dict[str, Any]], inputs: Files, runtime: Runtime, seconds: float) -> Execution:
    with runtime.start(Spec("workflow", memory_mb=MEMORY_MB)) as sandbox:
        put_code(sandbox, Path(__file__).with_name("guest"), sandbox.scratch)
        sandbox.put(sandbox.workspace, inputs)
        env = {"PYTHONPATH": sandbox.scratch, "PYTHONHASHSEED": "0"}
        done = sandbox.run([sandbox.python, "-sPm", "guest"], json.dumps(nodes).encode(), env, timeout=seconds)
        if done.timed_out:
            raise WorkflowError(
                "timeout", f"the workflow did not finish in {seconds:.0f} s", "Look for a join that multiplies rows."
            )
        said = done.stderr.decode(errors="replace").strip()[-1000:]
        if not done.stdout.startswith(STARTED):
            raise HarnessError(f"the workflow executor did not start: {said}")
        report = _read_report(done.stdout.removeprefix(STARTED))
        if isinstance(error := report.get("error"), dict):
            return Execution.failed({"error_code": "operator_error", **error})
        crashed = WorkflowError("crashed", f"the workflow ended its process. {said}", f"It may use {MEMORY_MB} MB.")
        if "written" not in report:
            raise crashed
        try:
            files = sandbox.get(f"{sandbox.workspace}/result")
        except SandboxError:
            raise crashed from None
    names = [node["params"]["path"] for node in nodes if node["kind"] == "output"]
    return Execution(str(report["written"]), {f"result/{name}": files[name] for name in names if name in files})


def _read_report(output: bytes) -> dict[str, Any]:
    """The agent's expressions can write anything to the executor's output."""
    try:
        return dict(json.loads(output))
    except (ValueError, TypeError, RecursionError):
        return {}
