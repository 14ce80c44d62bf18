"""The record of one trial: `score.json`, format 1. Every table and report is computed from these alone.

A released field keeps its name and meaning. New fields have defaults, and fields of a later version are kept.
"""

from typing import Literal

from pydantic import BaseModel, ConfigDict, JsonValue

from pytest_dataclaw.splits import Split

FORMAT = 1

Termination = Literal["finished", "timeout", "max_turns", "budget", "crashed"]


class _Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="allow")


class Usage(_Value):
    """Tokens. `input_tokens` leaves out the cached ones. None means unknown, never zero."""

    input_tokens: int | None = None
    cached_tokens: int | None = None
    output_tokens: int | None = None
    cache_write_tokens: int | None = None
    """The part of `input_tokens` that was written to the provider's cache."""
    reasoning_tokens: int | None = None
    """The part of `output_tokens` that the model spent on reasoning."""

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
    provider_wait: float = 0
    """Spent on failed requests and the pauses after them. `agent` leaves it out."""
    replay: float = 0
    grade: float = 0
    total: float = 0


class Mistake(_Value):
    """What an unsolved trial did wrong."""

    name: str | None = None
    """The mutant whose output equals the agent's. None where the difference is only described."""
    why: str
    """The mutant's `why`, or the description."""
    category: str | None = None
    """Its class, such as "join fan-out"."""


class Objective(_Value):
    """A measure with no ceiling. `progress` is 0 at the baseline and 1 at the best known, and may exceed 1."""

    name: str
    value: float | None = None
    """None when the result was wrong."""
    baseline: float
    best_known: float
    progress: float


class Record(_Value):
    format: int = FORMAT

    task_id: str
    task_hash: str
    category: str
    kind: str
    engine: str | None
    agent: str
    model: str | None
    control: bool | None = None
    """Whether the agent is a control, which has no model. None if the record does not say."""
    repeat: int
    seed: int
    split: Split = "eval"
    """The split that the seed belongs to."""
    data_hash: str | None = None
    """A hash of the rows that the agent worked on."""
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
    warnings: list[str] = []
    """What a reader should know, although it did not change the verdict."""
    replay: Literal["hidden", "sampled", "none"] = "none"
    details: dict[str, JsonValue] = {}
    """What only one kind has to say, such as a suite's own verdict."""
    mistake: Mistake | None = None
    objective: Objective | None = None

    family: str | None = None
    """Such as tune, resolve, ask, migrate, operate or dbt."""
    language: str | None = None
    domain: str | None = None
    difficulty: str | None = None
    isolation: str = "none"
    versions: dict[str, str] = {}
    memory_limits_mb: dict[str, int] = {}
    refused_hosts: list[str] = []
    agent_warnings: list[str] = []
    """Those of `warnings` that are about the agent's requests. Regrading keeps them."""
    agent_hash: str | None = None
    """Of the user's own agent: its mounted files and its Python source."""
    provider: str | None = None
    """The host that served the model. It decides which list price applies."""
    attempts: int = 1
    tool_calls: int = 0
    usage: Usage = Usage()
    timings: Timings = Timings()
    run: str = ""
    """The name of the trial's folder."""
    started_at: str = ""
    """ISO 8601, like `regraded_at`."""
    regraded_at: str | None = None
