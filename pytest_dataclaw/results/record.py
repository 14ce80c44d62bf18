"""The record of one trial: `score.json`, format 1. Every table and report is computed from these alone.

A released field keeps its name and meaning. New fields have defaults, and fields of a later version are kept.
"""

from typing import Literal

from pydantic import BaseModel, ConfigDict, JsonValue

FORMAT = 1

Termination = Literal["finished", "timeout", "max_turns", "crashed"]


class _Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="allow")


class Usage(_Value):
    """Tokens. `input_tokens` leaves out the cached ones. None means unknown, never zero."""

    input_tokens: int | None = None
    cached_tokens: int | None = None
    output_tokens: int | None = None

    def __add__(self, other: "Usage") -> "Usage":
        def add(a: int | None, b: int | None) -> int | None:
            return None if a is None and b is None else (a or 0) + (b or 0)

        return Usage(**{name: add(getattr(self, name), getattr(other, name)) for name in Usage.model_fields})

    @property
    def total(self) -> int | None:
        known = [n for n in (self.input_tokens, self.cached_tokens, self.output_tokens) if n is not None]
        return sum(known) if known else None


class Timings(_Value):
    """Seconds."""

    engine_start: float = 0
    load: float = 0
    agent: float = 0
    replay: float = 0
    grade: float = 0
    total: float = 0


class Record(_Value):
    format: int = FORMAT

    task_id: str
    task_hash: str
    category: str
    kind: str
    engine: str | None
    agent: str
    model: str | None
    repeat: int
    seed: int
    setup: dict[str, JsonValue] = {}
    """Suite, mode, rules, hints, simulator and agent settings. With the fields above, the trial's identity."""

    status: Literal["scored", "not_judged"]
    reason: str | None = None
    """Why it was not judged, or why it was not solved: the differing rows."""
    termination: Termination | None = None
    overall_score: float | None = None
    artifact_score: float | None = None
    process_score: float | None = None
    artifact_parts: dict[str, float | None] = {}
    process_parts: dict[str, float | None] = {}
    solved: bool = False
    passed: bool = False
    threshold: float | Literal["solved"] = 0.5
    flags: list[str] = []
    replay: Literal["hidden", "sampled", "none"] = "none"
    details: dict[str, JsonValue] = {}
    """What only one kind has to say, such as a suite's own verdict."""

    language: str | None = None
    domain: str | None = None
    difficulty: str | None = None
    isolation: str = "none"
    versions: dict[str, str] = {}
    memory_limits_mb: dict[str, int] = {}
    refused_hosts: list[str] = []
    attempts: int = 1
    tool_calls: int = 0
    usage: Usage = Usage()
    timings: Timings = Timings()
    run: str = ""
    """The name of the trial's folder."""
    started_at: str = ""
    """ISO 8601, like `regraded_at`."""
    regraded_at: str | None = None
