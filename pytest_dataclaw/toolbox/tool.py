"""A tool, as a kind defines it, and the log entry that each call of it leaves."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    import pyarrow as pa

    from pytest_dataclaw.sandbox import Sandbox
    from pytest_dataclaw.toolbox.clock import Clock


@dataclass(frozen=True)
class Param:
    """One argument. On claw's command line arguments are positional, in this order, or `--name VALUE`."""

    name: str
    help: str
    type: Literal["string", "integer", "object", "strings", "file"] = "string"
    """`strings` takes all remaining words. `file` is a path that reaches the tool relative to the workspace."""
    required: bool = True
    schema: Mapping[str, Any] | None = None
    """The JSON Schema of an `object`. Gemini leaves an object empty unless its properties are declared."""
    positional: bool = True
    """If not, it is given only as `--name VALUE`."""


@dataclass(frozen=True)
class Reply:
    text: str = ""
    rows: pa.Table | None = None
    """Shown as a bounded table, or whole with `--csv` and `--json`."""
    ok: bool = True
    facts: Mapping[str, Any] = field(default_factory=dict)
    """JSON values for the log and the grader. The agent does not see them."""


@dataclass(frozen=True)
class Request:
    arguments: Mapping[str, Any]
    """Checked against the tool's params. An optional one that was left out is absent."""
    sandbox: Sandbox
    """The agent's sandbox, for tools that read or write its workspace."""
    seconds_left: float
    clock: Clock | None = None
    """The agent's, for a tool that has to wait for a provider."""


@dataclass(frozen=True)
class Tool:
    """`call` answers an agent's mistake with `ok=False`. Whatever it raises is our fault: the trial is not judged."""

    name: str
    help: str
    params: tuple[Param, ...]
    call: Callable[[Request], Reply]

    def schema(self) -> dict[str, Any]:
        """The arguments as JSON Schema."""
        types: dict[str, dict[str, Any]] = {
            "strings": {"type": "array", "items": {"type": "string"}},
            "file": {"type": "string"},
        }
        properties = {
            p.name: {**(p.schema or types.get(p.type, {"type": p.type})), "description": p.help} for p in self.params
        }
        return {"type": "object", "properties": properties, "required": [p.name for p in self.params if p.required]}


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: Mapping[str, Any]
    ok: bool
    output: str
    """What the agent was shown, cut to a readable length."""
    seconds: float
    facts: Mapping[str, Any] = field(default_factory=dict)
