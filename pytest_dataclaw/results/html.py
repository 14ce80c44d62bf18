"""The report as one HTML file that needs no network.

Figures are computed here, by the code behind the other reports; the page's script only filters and shows trials.
Each trial's evidence is compressed on its own and unpacked when opened, which keeps a large report small and quick.
"""

import base64
import hashlib
import json
import math
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from pytest_dataclaw.results import leaderboard
from pytest_dataclaw.results.entrants import Entrant
from pytest_dataclaw.results.evidence import read_evidence
from pytest_dataclaw.results.plan import Planned
from pytest_dataclaw.results.prices import Prices, cost
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.results.store import trial_folder
from pytest_dataclaw.results.summary import FACETS, Standing, passes
from pytest_dataclaw.results.table import counted, interval, one_line, printable


@dataclass(frozen=True)
class _Chart:
    """Score against tokens. Places are shares of the plot's width."""

    points: list[tuple[int, Standing, float]]
    ticks: list[tuple[str, float]]


def html_report(
    field: Sequence[Entrant],
    standings: Sequence[Standing],
    prices: Prices,
    folder_of: Callable[[Record], Path],
    title: str | None = None,
) -> str:
    by_name = {entrant.name: entrant for entrant in field}
    ranked = [by_name[one.name] for one in standings]
    records = [record for entrant in ranked for record in entrant.records]
    trials = [_trial(i, record, prices, folder_of(record)) for i, e in enumerate(ranked) for record in e.records]
    trials += [
        {"entrant": i, "task": one_line(trial.task_id), "repeat": trial.repeat, "result": "missing", "score": None}
        for i, entrant in enumerate(ranked)
        for trial in entrant.missing
    ]
    known: list[Planned | Record] = [*(trial for entrant in ranked for trial in entrant.missing), *records]
    tasks = {
        one_line(trial.task_id): {facet: one_line(getattr(trial, facet) or "none") for facet in FACETS}
        for trial in known
    }
    script = _asset("report.js")
    days = sorted({record.started_at[:10] for record in records} - {""})
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: one_line(value) if type(value) is str else value,
    )
    return environment.from_string(_asset("report.html")).render(
        title=title or "Experiment report",
        facts=[
            counted(len(tasks), "task"),
            counted(len(trials), "trial"),
            *([" to ".join(dict.fromkeys([days[0], days[-1]]))] if days else []),
        ],
        standings=standings,
        columns=leaderboard.columns(standings),
        repeat_columns=leaderboard.repeat_columns(standings),
        breakdowns=leaderboard.breakdowns(standings),
        notes=list(leaderboard.notes(field, standings)),
        chart=_chart(standings),
        interval=interval,
        tokens=leaderboard.tokens,
        data={"entrants": [one_line(entrant.name) for entrant in ranked], "tasks": tasks, "trials": trials},
        style=Markup(_asset("report.css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return (files(__package__) / "page" / name).read_text(encoding="utf-8")


def _trial(entrant: int, record: Record, prices: Prices, folder: Path) -> dict[str, Any]:
    def scores(parts: dict[str, float | None]) -> dict[str, str]:
        return {name: f"{score:.3f}" for name, score in parts.items() if score is not None}

    spent, price = record.usage.total, cost(record, prices)
    facts = {
        "Scores": scores(
            {"overall": record.overall_score, "artifact": record.artifact_score, "process": record.process_score}
        ),
        "Artifact": scores(record.artifact_parts),
        "Process": scores(record.process_parts),
        "Work": {
            "ended": record.termination or leaderboard.UNKNOWN,
            "tokens": leaderboard.UNKNOWN if spent is None else leaderboard.tokens(spent),
            **({} if price is None else {"cost": leaderboard.dollars(price)}),
            "tool calls": str(record.tool_calls),
            "time": f"{record.timings.agent:.1f} s",
        },
        "Setup": {"seed": str(record.seed), "replay": record.replay, "isolation": record.isolation},
    }
    detail = {
        "facts": {group: {one_line(k): one_line(v) for k, v in items.items()} for group, items in facts.items()},
        "reason": printable(record.reason or ""),
        "folder": str(trial_folder(record)),
        "evidence": read_evidence(folder),
    }
    result = "solved" if record.solved else "passed unsolved" if passes(record) else "failed"
    return {
        "entrant": entrant,
        "task": one_line(record.task_id),
        "repeat": record.repeat,
        "result": result if record.status == "scored" else "not judged",
        "score": record.overall_score if record.status == "scored" else None,
        "flags": [one_line(flag) for flag in record.flags],
        "why": one_line((record.reason or "").strip().partition("\n")[0][:200]),
        "detail": base64.b64encode(zlib.compress(json.dumps(detail, default=vars).encode())).decode(),
    }


def _chart(standings: Sequence[Standing]) -> _Chart | None:
    known = [
        (rank, one, one.total.tokens.mean)
        for rank, one in enumerate(standings, 1)
        if one.total.tokens and one.total.tokens.mean > 0
    ]
    if not known:
        return None
    most = max(amount for _, _, amount in known) * 1.05
    unit = 10 ** math.floor(math.log10(most / 5))
    step = next(unit * size for size in (1, 2, 5, 10) if most <= 6 * unit * size)
    steps = math.ceil(most / step)
    return _Chart(
        points=[(rank, one, amount / (step * steps)) for rank, one, amount in known],
        ticks=[(leaderboard.tokens(step * i).replace(".0k", "k"), i / steps) for i in range(steps + 1)],
    )
