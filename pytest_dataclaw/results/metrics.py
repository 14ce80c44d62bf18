"""What can be measured of one trial. A measure is None where the trial does not have it."""

from collections.abc import Callable

from pytest_dataclaw.results.prices import Prices, cost
from pytest_dataclaw.results.record import Record

SCORES: dict[str, Callable[[Record], float]] = {
    "overall": lambda record: record.overall_score or 0.0,
    "artifact": lambda record: record.artifact_score or 0.0,
    "solved": lambda record: float(record.solved),
}

EFFORTS: dict[str, Callable[[Record, Prices], float | None]] = {
    "tokens": lambda record, _: record.usage.total,
    "cost": cost,
    "tool_calls": lambda record, _: record.tool_calls,
    "seconds": lambda record, _: record.timings.agent,
}

METRICS = (*SCORES, "progress", *EFFORTS)


def progress(record: Record) -> float | None:
    return record.objective.progress if record.objective else None
