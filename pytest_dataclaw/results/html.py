"""The report as one HTML file that needs no network.

The file holds the trials, and its scripts compute every table and chart from those that the filters keep.
Each trial's evidence is compressed on its own and unpacked when opened, which keeps a large report small and quick.
"""

import base64
import hashlib
import json
import math
import zlib
from collections.abc import Callable, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from pytest_dataclaw.results import summary, wording
from pytest_dataclaw.results.entrants import Entrant, task_namer
from pytest_dataclaw.results.evidence import read_evidence
from pytest_dataclaw.results.leaderboard import UNKNOWN, UNSANDBOXED
from pytest_dataclaw.results.metrics import EFFORTS, progress
from pytest_dataclaw.results.plan import Planned
from pytest_dataclaw.results.prices import Prices, cost
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.results.store import identity, trial_folder
from pytest_dataclaw.results.wording import counted, one_line, printable

_SCRIPTS = ("dom", "wording", "statistics", "figures", "address", "leaderboard", "charts", "tasks", "trial", "report")
"""The page's scripts, each of which may use those before it."""


def html_report(
    entrants: Sequence[Entrant],
    standings: Sequence[summary.Standing],
    prices: Prices,
    folder_of: Callable[[Record], Path],
    title: str | None = None,
) -> str:
    task_name = task_namer(trial for entrant in entrants for trial in entrant.trials)
    facet_of, trials_of = summary.facet_reader(entrants), {entrant.name: entrant.trials for entrant in entrants}
    trials = [
        {
            "id": _link_id(standing.name, trial),
            "entrant": index,
            "task": one_line(task_name(trial)),
            "repeat": trial.repeat,
            "facets": {facet: one_line(facet_of(trial, facet)) for facet in summary.FACETS},
            **(_outcome(trial, prices, folder_of(trial)) if isinstance(trial, Record) else {"result": "missing"}),
        }
        for index, standing in enumerate(standings)
        for trial in trials_of[standing.name]
    ]
    rows = [{"name": one_line(one.name), "control": one.control, "outdated": one.outdated} for one in standings]
    days = sorted({record.started_at[:10] for entrant in entrants for record in entrant.records} - {""})
    facts = [counted(len({trial["task"] for trial in trials}), "task"), counted(len(trials), "trial")]
    if days:
        facts.append(days[0] if len(days) == 1 else f"{days[0]} to {days[-1]}")

    script = "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
    template = Environment(autoescape=True, undefined=StrictUndefined).from_string(_asset("report.html"))
    return template.render(
        title=one_line(title or "Experiment report"),
        facts=one_line(" · ".join(facts)),
        data={"entrants": rows, "facets": summary.FACETS, "trials": trials},
        style=Markup(_asset("report.css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return (files(__package__) / "page" / name).read_text(encoding="utf-8")


def _link_id(entrant: str, trial: Record | Planned) -> str:
    """A record keeps its id in every report that holds it, so a link survives when the report is built again."""
    key = identity(trial) if isinstance(trial, Record) else json.dumps([entrant, trial.model_dump()])
    return hashlib.sha256(key.encode()).hexdigest()[:12]


def _outcome(record: Record, prices: Prices, folder: Path) -> dict[str, Any]:
    """What the tables, the charts and the search need of a record. A key that has no value is left out."""
    judged = record.status == "scored"
    result = "solved" if record.solved else "passed unsolved" if summary.passes(record) else "failed"
    numbers = {name: measure(record, prices) for name, measure in EFFORTS.items()}
    if judged:
        numbers |= {"score": record.overall_score, "progress": progress(record)}
    texts = {
        "reason": printable(record.reason or ""),
        "flags": [one_line(flag) for flag in record.flags],
        "warnings": [printable(warning) for warning in record.warnings],
        "mistake": record.mistake and one_line(wording.mistake_text(record.mistake)),
        "mistakeClass": record.mistake and one_line(record.mistake.category or summary.NO_CLASS),
    }
    marks = {
        "noHiddenData": summary.lacks_hidden_data(record),
        "unsandboxed": record.isolation in UNSANDBOXED,
        "listPrice": summary.at_list_price(record, prices),
    }
    detail = {"facts": _facts(record, prices), "folder": str(trial_folder(record)), "evidence": read_evidence(folder)}
    return {
        "result": result if judged else "not judged",
        "seed": str(record.seed),
        "version": one_line(f"{record.task_id} {record.task_hash}"),
        **{name: number for name, number in numbers.items() if number is not None and math.isfinite(number)},
        **{name: value for name, value in (texts | marks).items() if value},
        "detail": base64.b64encode(zlib.compress(json.dumps(detail, default=vars).encode())).decode(),
    }


def _facts(record: Record, prices: Prices) -> dict[str, dict[str, str]]:
    """The figures at the top of a trial, in groups."""

    def scores(parts: Mapping[str, float | None]) -> dict[str, str]:
        return {name: wording.score(score) for name, score in parts.items() if score is not None}

    goal, price = record.objective, cost(record, prices)
    counts = {"total": record.usage.total, **record.usage.model_dump()}
    tokens = {name.removesuffix("_tokens").replace("_", " "): n for name, n in counts.items() if isinstance(n, int)}
    groups: dict[str, Mapping[str, object]] = {
        "Scores": scores(
            {"overall": record.overall_score, "artifact": record.artifact_score, "process": record.process_score}
        ),
        "Objective": {
            goal.name: wording.quantity(goal.value),
            "baseline": wording.quantity(goal.baseline),
            "best known": wording.quantity(goal.best_known),
            "progress": wording.score(goal.progress),
        }
        if goal
        else {},
        "Artifact": scores(record.artifact_parts),
        "Process": scores(record.process_parts),
        "Work": {
            "ended": record.termination or UNKNOWN,
            "cost": UNKNOWN if price is None else wording.dollars(price),
            "tool calls": record.tool_calls,
            "time": wording.seconds(record.timings.agent),
        },
        "Tokens": {name: wording.tokens(number) for name, number in tokens.items()} or {"total": UNKNOWN},
        "Setup": {"seed": record.seed, "replay": record.replay, "isolation": record.isolation},
    }
    if "level" in record.setup:
        groups["Setup"] = {"level": record.setup["level"], **groups["Setup"]}
    return {
        group: {one_line(k): one_line(str(v)) for k, v in items.items()} for group, items in groups.items() if items
    }
