"""What an agent did, in one shape for all of them: a turn for each answer of the model, written out as ATIF steps."""

import math
import re
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import from_json

from pytest_dataclaw.agents.faults import ModelError, rule_for
from pytest_dataclaw.results.record import Termination, Usage

_ESCAPE = re.compile(r"(\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|\\ud[89a-f][0-9a-f]{2}", re.IGNORECASE)


@dataclass
class Turn:
    message: str = ""
    reasoning: str = ""
    calls: dict[str, tuple[str, dict[str, Any]]] = field(default_factory=dict)
    """The tool and its arguments, by call id."""
    results: dict[str, str] = field(default_factory=dict)
    usage: Usage = field(default_factory=Usage)
    failed: set[str] = field(default_factory=set)
    """The ids of the calls that failed."""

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
            results: list[dict[str, Any]] = [{"source_call_id": c, "content": r} for c, r in self.results.items()]
            for result in results:
                if result["source_call_id"] in self.failed:
                    result["extra"] = {"is_error": True}
            step["observation"] = {"results": results}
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
    """The agent's own sum of tokens, if that covers requests for which it showed no turn."""

    @property
    def usage(self) -> Usage:
        return self.total or sum((turn.usage for turn in self.turns), Usage())

    @property
    def awaits_model(self) -> bool:
        """The latest answer called tools and every tool has returned, so only the model can be holding it up."""
        returned = all(turn.calls.keys() <= turn.results.keys() for turn in self.turns)
        return returned and bool(self.turns and self.turns[-1].calls)

    def warnings(self, budget: int | None) -> list[str]:
        """What a trial that is scored should say about its requests."""
        found = []
        if self.error:
            found.append(f"{rule_for(self.error).cause} ({' '.join(self.error.message.split())[:300]})")
        if budget and self.turns and self.usage.total is None:
            found.append("the provider reported no tokens, so --dce-trial-tokens limited nothing")
        return found

    def steps(self) -> list[dict[str, Any]]:
        return [turn.step() for turn in self.turns]

    def observe(self, call: str, result: str, *, failed: bool = False) -> None:
        for turn in reversed(self.turns):
            if call in turn.calls:
                turn.results[call] = result
                if failed:
                    turn.failed.add(call)
                return


def read_usage(usage: object) -> Usage:
    """Read our own usage object, or one of Chat Completions, Responses or Anthropic Messages."""

    def count(*path: str) -> int | None:
        value = usage
        for name in path:
            value = value.get(name) if isinstance(value, dict) else None
        return value if type(value) is int and 0 <= value < 2**53 else None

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
    written = first(
        count("prompt_tokens_details", "cache_write_tokens"),
        count("input_tokens_details", "cache_write_tokens"),
        count("cache_creation_input_tokens"),
        count("cache_write_input_tokens"),
        count("cache_write_tokens"),
    )
    reasoning = first(
        count("completion_tokens_details", "reasoning_tokens"),
        count("output_tokens_details", "reasoning_tokens"),
        count("output_tokens_details", "thinking_tokens"),
        count("reasoning_output_tokens"),
        count("reasoning_tokens"),
    )
    output = first(count("completion_tokens"), count("output_tokens"))
    prompt, total = count("prompt_tokens"), count("total_tokens")
    if prompt is not None and total is not None and (unlisted := total - prompt - (output or 0)) > 0:
        # Gemini and xAI bill their thinking as output, but leave it out of `completion_tokens`.
        output, reasoning = total - prompt, reasoning or unlisted
    if fresh is not None:
        # Only Anthropic's `input_tokens` leaves out the tokens that were written to the cache.
        left_out = count("cache_creation_input_tokens") if prompt is None and included is None else 0
        fresh = max(fresh - (included or 0), 0) + (left_out or 0)
    # Programs write zeros for these two whether or not the provider reported them.
    parts = {"cache_write_tokens": written or None, "reasoning_tokens": reasoning or None}
    return Usage(input_tokens=fresh, cached_tokens=cached, output_tokens=output, **parts)


def read_object(text: str | bytes) -> dict[str, Any] | None:
    """A JSON object that can be written as JSON again, or None."""
    mended = without_lone_surrogates(text.decode(errors="replace") if isinstance(text, bytes) else text)
    try:
        value = from_json(mended.encode(errors="replace"), allow_inf_nan=False)
    except ValueError:
        return None
    return value if isinstance(value, dict) and _finite(value) else None


def without_lone_surrogates(json_text: str) -> str:
    """JSON can spell half of a UTF-16 pair, which UTF-8 cannot hold. Each becomes the replacement character."""
    return _ESCAPE.sub(lambda found: found[1] or "\ufffd", json_text)


def _finite(value: object) -> bool:
    if isinstance(value, dict | list):
        return all(map(_finite, value.values() if isinstance(value, dict) else value))
    return not isinstance(value, float) or math.isfinite(value)


def text_of(content: object) -> str:
    """The text of a string, or of a list of content blocks."""
    if isinstance(content, list):
        return "\n".join(str(block["text"]) for block in content if isinstance(block, dict) and block.get("text"))
    return "" if content is None else str(content)
