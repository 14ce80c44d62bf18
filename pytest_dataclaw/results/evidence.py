"""What a trial's folder shows of the work: its prompt, steps and solution, as text of a bounded size.

A report must come out even when a folder is gone or a file in it is damaged, so nothing here raises.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pytest_dataclaw.errors import DceError
from pytest_dataclaw.results.store import saved_files
from pytest_dataclaw.results.table import printable

MOST_STEPS = 200
MOST_FILES = 12
STEP_CHARACTERS = 3_000
FILE_CHARACTERS = 30_000

_NOT_SOLUTION = {"prompt.md", "tools.jsonl", "trajectory.json", "usage.json", "agent.log", "facts.json"}
_NOT_SOLUTION_FOLDERS = ("workspace/", "tables/")


@dataclass(frozen=True)
class Step:
    title: str
    text: str = ""
    output: str = ""
    failed: bool = False


@dataclass(frozen=True)
class Evidence:
    prompt: str = ""
    steps: list[Step] = field(default_factory=list)
    """The agent's own account."""
    calls: list[Step] = field(default_factory=list)
    """The harness's log of its tools."""
    solution: dict[str, str] = field(default_factory=dict)


def read_evidence(folder: Path) -> Evidence | None:
    try:
        files = saved_files(folder)
        if not files:
            return None
        solution = [name for name in files if name not in _NOT_SOLUTION and not name.startswith(_NOT_SOLUTION_FOLDERS)]
        return Evidence(
            prompt=_file(files["prompt.md"]) if "prompt.md" in files else "",
            steps=_bounded(_steps(files["trajectory.json"])) if "trajectory.json" in files else [],
            calls=_bounded(_calls(files["tools.jsonl"])) if "tools.jsonl" in files else [],
            solution={printable(name): _file(files[name]) for name in solution[:MOST_FILES]},
        )
    except (OSError, DceError):
        return None


def _steps(path: Path) -> Iterator[Step]:
    for step in json.loads(path.read_bytes())["steps"]:
        if step["source"] != "agent":
            continue
        for title, key in (("reasoning", "reasoning_content"), ("message", "message")):
            if step.get(key):
                yield Step(title, _text(step[key]))
        results = (step.get("observation") or {}).get("results") or []
        outputs = {result.get("source_call_id"): result.get("content") for result in results}
        for call in step.get("tool_calls") or []:
            output = outputs.get(call["tool_call_id"])
            yield Step(_text(call["function_name"]), _arguments(call["arguments"]), _text(output or ""))


def _calls(path: Path) -> Iterator[Step]:
    for line in filter(bytes.strip, path.read_bytes().splitlines()):
        call = json.loads(line)
        yield Step(_text(f"claw {call['tool']}"), _arguments(call["arguments"]), _text(call["output"]), not call["ok"])


def _bounded(source: Iterator[Step]) -> list[Step]:
    steps: list[Step] = []
    try:
        steps.extend(source)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        steps.append(Step("The rest of this log is damaged.", failed=True))
    if len(steps) > MOST_STEPS:
        half = MOST_STEPS // 2
        steps[half:-half] = [Step(f"{len(steps) - MOST_STEPS} more are in the trial's folder.")]
    return steps


def _arguments(arguments: Any) -> str:
    if not isinstance(arguments, dict):
        return _text(arguments)
    if len(arguments) == 1:
        return _text(*arguments.values())
    return _text("\n".join(f"{name}: {_plain(value)}" for name, value in arguments.items()))


def _plain(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _text(value: Any) -> str:
    text, half = _plain(value), STEP_CHARACTERS // 2
    if len(text) > STEP_CHARACTERS:
        text = f"{text[:half]}\n[{len(text) - STEP_CHARACTERS} characters left out]\n{text[-half:]}"
    return printable(text)


def _file(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(FILE_CHARACTERS)
        rest = "\n[the rest is in the trial's folder]" if file.read(1) else ""
    return "[not text]" if "\0" in text else printable(text) + rest
