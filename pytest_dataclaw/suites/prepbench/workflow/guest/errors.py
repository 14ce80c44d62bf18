"""How a workflow fails, on the host and in the sandbox alike."""

from typing import Any

STARTED = b"started\n"
"""The executor's first output. A failure before it is ours, and one after it is the workflow's."""


class WorkflowError(Exception):
    def __init__(self, code: str, message: str, cure: str, field: str | None = None) -> None:
        super().__init__(message)
        self.report: dict[str, Any] = {"node_id": None, "step_kind": None, "field": field, "error_code": code}
        self.report |= {"message": message[:2000], "help": cure}

    def at(self, node: str, kind: object) -> "WorkflowError":
        self.report |= {"node_id": node, "step_kind": kind}
        return self
