"""What an agent did, in one shape for all of them: a turn for each answer of the model, written out as ATIF steps."""

import json
from dataclasses import dataclass, field
from typing import Any

from pytest_dataclaw.agents.faults import ModelError
from pytest_dataclaw.results.record import Termination, Usage


@dataclass
class Turn:
    message: str = ""
    reasoning: str = ""
    calls: dict[str, tuple[str, dict[str, Any]]] = field(default_factory=dict)
    """The tool and its arguments, by call id."""
    results: dict[str, str] = field(default_factory=dict)
    usage: Usage = field(default_factory=Usage)

    def step(self) -> dict[str, Any]:
        step: dict[str, Any] = {"source": "agent", "message": self.message}
        if self.reasoning:
            step["reasoning_content"] = self.reasoning
        if self.calls:
            step["tool_calls"] = [
                {"tool_call_id": call, "function_name": tool, "arguments": arguments}
                for call, (tool, arguments) in self.calls.items()
            ]
        if self.results:
            step["observation"] = {"results": [{"source_call_id": c, "content": r} for c, r in self.results.items()]}
        if self.usage.total is not None:
            step["metrics"] = {
                "prompt_tokens": (self.usage.input_tokens or 0) + (self.usage.cached_tokens or 0),
                "completion_tokens": self.usage.output_tokens,
                "cached_tokens": self.usage.cached_tokens,
            }
        return step


@dataclass
class Transcript:
    turns: list[Turn] = field(default_factory=list)
    ending: Termination | None = None
    """How the agent itself says that it ended."""
    error: ModelError | None = None
    """The failure of its latest request, if that failed."""
    side_errors: list[ModelError] = field(default_factory=list)
    """Failed requests of its subagents, after which it went on without their work."""
    total: Usage | None = None
    """Its own sum, where that covers requests that it showed no turn for."""

    @property
    def usage(self) -> Usage:
        return self.total or sum((turn.usage for turn in self.turns), Usage())

    @property
    def awaits_model(self) -> bool:
        """The latest answer called tools and every tool has returned, so only the model can be holding it up."""
        returned = all(turn.calls.keys() <= turn.results.keys() for turn in self.turns)
        return returned and bool(self.turns and self.turns[-1].calls)

    def steps(self) -> list[dict[str, Any]]:
        return [turn.step() for turn in self.turns]

    def observe(self, call: str, result: str) -> None:
        for turn in reversed(self.turns):
            if call in turn.calls:
                turn.results[call] = result
                return


def read_usage(usage: object) -> Usage:
    """Read our own usage object, or one of Chat Completions, Responses or Anthropic Messages."""

    def count(*path: str) -> int | None:
        value = usage
        for name in path:
            value = value.get(name) if isinstance(value, dict) else None
        return value if type(value) is int and value >= 0 else None

    def first(*counts: int | None) -> int | None:
        return next((n for n in counts if n is not None), None)

    included = first(
        count("prompt_tokens_details", "cached_tokens"),
        count("input_tokens_details", "cached_tokens"),
        count("cached_input_tokens"),
        count("cached_tokens") if count("prompt_tokens") is not None else None,
    )
    fresh = first(count("prompt_tokens"), count("input_tokens"))
    cached = first(included, count("cache_read_input_tokens"), count("cached_tokens"))
    if fresh is not None:
        written = count("cache_creation_input_tokens") if count("prompt_tokens") is None else 0
        fresh = max(fresh - (included or 0), 0) + (written or 0)
    output = first(count("completion_tokens"), count("output_tokens"))
    return Usage(input_tokens=fresh, cached_tokens=cached, output_tokens=output)


def read_object(text: str | bytes) -> dict[str, Any] | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def text_of(content: object) -> str:
    """The text of a string, or of a list of content blocks."""
    if isinstance(content, list):
        return "\n".join(str(block["text"]) for block in content if isinstance(block, dict) and block.get("text"))
    return "" if content is None else str(content)
