"""Fill in a trial's record and the files that go beside it, with every secret blanked."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from typing import Any

from pytest_dataclaw import bundled
from pytest_dataclaw.agents import Agent, Outcome
from pytest_dataclaw.agents.credentials import SHORTEST_SECRET, secrets_in
from pytest_dataclaw.agents.person import External
from pytest_dataclaw.engines import engine_spec
from pytest_dataclaw.kinds import task_hash
from pytest_dataclaw.kinds.base import Grade, Task
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.results.store import new_run_name
from pytest_dataclaw.sandbox import BASE, Files, Runtime
from pytest_dataclaw.sandbox.install import builds
from pytest_dataclaw.splits import split_of
from pytest_dataclaw.toolbox import Call


def blank_record(task: Task, agent: Agent, repeat: int) -> Record:
    """The trial's identity. It is not judged until a grade is added."""
    settings = agent.settings
    suite = next((suite.name for suite in settings.suites if task.manifest.is_relative_to(suite)), "project")
    own = {
        "base_url": settings.base_url and re.sub(r"//[^/]*@", "//", settings.base_url),
        "agent_args": list(settings.agent_args),
        "agent_cmd": settings.agent_cmd,
        "agent_image": settings.agent_image,
        "max_turns": settings.max_turns,
        "trial_tokens": settings.trial_tokens,
        "api": settings.api if agent.name == "api" else None,
    }
    chosen: dict[str, Any] = {"timeout": settings.timeout, "direct": settings.direct, **({} if agent.control else own)}
    setup = {"suite": "builtin" if task.manifest.is_relative_to(bundled.TASKS) else suite, **task.setup}
    if isinstance(agent, External):  # Its label may be a real agent's name, whose trials these are not.
        setup["driver"] = "external"
    record = Record(
        task_id=task.id,
        task_hash=task_hash(task),
        category=task.category,
        kind=task.kind,
        engine="+".join(task.engines) or None,
        agent=agent.name,
        model=agent.model,
        control=agent.control,
        repeat=repeat,
        seed=settings.seed,
        split=split_of(settings.seed),
        setup={**setup, **{key: value for key, value in chosen.items() if value}},
        status="not_judged",
        threshold=task.threshold if settings.threshold is None else settings.threshold,
        language=task.language,
        domain=task.domain,
        difficulty=task.difficulty,
        family=task.family,
        run=new_run_name(agent.model, repeat),
        started_at=datetime.now(UTC).isoformat(),
    )
    return blanked(record, {}, agent)[0]


def graded(record: Record, grade: Grade) -> Record:
    def rounded(score: float | None) -> float | None:
        return None if score is None else round(score, 6)

    update = {
        "status": "scored",
        "reason": grade.reason,
        "overall_score": rounded(grade.overall),
        "artifact_score": rounded(grade.artifact),
        "process_score": rounded(grade.process),
        "artifact_parts": {part: rounded(score) for part, score in grade.artifact_parts.items()},
        "process_parts": {part: rounded(score) for part, score in grade.process_parts.items()},
        "solved": grade.solved,
        "flags": list(grade.flags),
        "warnings": [*record.agent_warnings, *record.warnings, *grade.warnings],
        "mistake": grade.mistake,
        "objective": grade.objective,
        "replay": grade.replay,
        "details": dict(grade.details),
    }
    return held_to(record.model_copy(update=update), record.threshold)


def held_to(record: Record, threshold: float | str) -> Record:
    passed = record.solved if isinstance(threshold, str) else (record.overall_score or 0) >= threshold
    return record.model_copy(update={"threshold": threshold, "passed": passed and record.status == "scored"})


def versions(task: Task, runtime: Runtime) -> dict[str, str]:
    found = {**_host_versions(), "builds.base": builds(BASE, runtime.platform)}
    for spec in map(engine_spec, task.engines):
        found[spec.name] = spec.version
        found |= {f"builds.{each.name}": builds(each, runtime.platform) for each in spec.environments}
    return found | {f"builds.{each.name}": builds(each, runtime.platform) for each in task.environments}


def steps_of(calls: Sequence[Call]) -> list[Mapping[str, Any]]:
    return [
        {
            "source": "agent",
            "message": "",
            "tool_calls": [{"tool_call_id": f"call_{n}", "function_name": call.tool, "arguments": call.arguments}],
            "observation": {
                "results": [{"source_call_id": f"call_{n}", "content": call.output, "extra": {"is_error": not call.ok}}]
            },
        }
        for n, call in enumerate(calls, 1)
    ]


def trajectory(record: Record, prompt: str, outcome: Outcome, calls: Sequence[Call]) -> dict[str, Any]:
    """ATIF. For an agent that tells nothing of its own steps, the tool log stands in."""
    steps = [{"source": "user", "message": prompt}, *(outcome.steps or steps_of(calls))]
    agent = {"name": record.agent, "version": outcome.version or "unknown"}
    return {
        "schema_version": "ATIF-v1.8",
        "session_id": record.run,
        "agent": agent | ({"model_name": record.model} if record.model else {}),
        "steps": [{"step_id": number, **step} for number, step in enumerate(steps, 1)],
    }


def blanked_text(text: str, agent: Agent) -> str:
    return _blanker(agent)(text.encode(errors="replace")).decode()


def blanked(record: Record, files: Files, agent: Agent) -> tuple[Record, dict[str, bytes]]:
    """Each secret becomes stars of the same length, which leaves JSON and Parquet whole."""
    blank = _blanker(agent)
    text = json.dumps(record.model_dump(), ensure_ascii=False).encode(errors="replace")
    kept = {blank(name.encode()).decode(): blank(data) for name, data in files.items()}
    return Record.model_validate_json(blank(text)), kept


def _blanker(agent: Agent) -> Callable[[bytes], bytes]:
    secrets = {secret for secret in (*agent.secrets(), *secrets_in(agent.settings)) if len(secret) >= SHORTEST_SECRET}
    forms = sorted({form.encode() for secret in secrets for form in (secret, json.dumps(secret)[1:-1])}, key=len)

    def blank(data: bytes) -> bytes:
        for form in reversed(forms):
            data = data.replace(form, b"*" * len(form))
        return data

    return blank


@cache
def _host_versions() -> dict[str, str]:
    """Data and expected tables are computed on the host, with these libraries."""
    libraries = {f"host.{name}": version(name) for name in ("numpy", "pandas", "duckdb")}
    return {"pytest-dataclaw": version("pytest-dataclaw"), **libraries}
