"""What a trial's folder shows of the work: its prompt, steps, solution and log, as text of a bounded size.

A report must come out even when a folder is gone or a file in it is damaged, so nothing here raises.
"""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pytest_dataclaw.errors import DceError
from pytest_dataclaw.results.store import saved_files
from pytest_dataclaw.results.wording import printable

MOST_STEPS = 200
MOST_FILES = 12
STEP_CHARACTERS = 3_000
FILE_CHARACTERS = 30_000
LOG_BYTES = 20_000

_NOT_SOLUTION = {"prompt.md", "tools.jsonl", "trajectory.json", "usage.json", "agent.log", "facts.json"}
_NOT_SOLUTION_FOLDERS = ("workspace/", "tables/")
_CODE = (".py", ".sql", ".hql", ".sh", ".js", ".r")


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
    """The steps as the agent reported them."""
    calls: list[Step] = field(default_factory=list)
    """The tool calls as the harness logged them."""
    solution: dict[str, str] = field(default_factory=dict)
    code: dict[str, str] = field(default_factory=dict)
    """The programs in the workspace that are not among the deliverables, such as a prep trial's."""
    more_files: int = 0
    """How many files of those two sorts were left out."""
    log: str = ""


def read_evidence(folder: Path) -> Evidence | None:
    try:
        files = saved_files(folder)
        if not files:
            return None
        solution = [name for name in files if name not in _NOT_SOLUTION and not name.startswith(_NOT_SOLUTION_FOLDERS)]
        workspace = {name.removeprefix("workspace/"): files[name] for name in files if name.startswith("workspace/")}
        code = [name for name in workspace if name.lower().endswith(_CODE) and name not in solution]
        code.sort(key=lambda name: (not name.startswith("solution."), name.count("/")))
        calls = list(_until_damage(_calls(files["tools.jsonl"]))) if "tools.jsonl" in files else []
        failures = [call.output.strip() for call in calls if call.failed and call.output.strip()][:MOST_STEPS]
        steps = list(_until_damage(_steps(files["trajectory.json"], failures))) if "trajectory.json" in files else []
        return Evidence(
            prompt=_file(files["prompt.md"]) if "prompt.md" in files else "",
            steps=_bounded(steps),
            calls=_bounded(calls),
            solution={printable(name): _file(files[name]) for name in solution[:MOST_FILES]},
            code={printable(name): _file(workspace[name]) for name in code[:MOST_FILES]},
            more_files=len(solution[MOST_FILES:]) + len(code[MOST_FILES:]),
            log=_end_of(files["agent.log"]) if "agent.log" in files else "",
        )
    except (OSError, DceError):
        return None


def _steps(path: Path, failures: Sequence[str]) -> Iterator[Step]:
    """A call failed if the agent says so, or if it printed the error of a call that the harness logged as failed."""
    for step in json.loads(path.read_bytes())["steps"]:
        if step["source"] != "agent":
            continue
        for title, key in (("reasoning", "reasoning_content"), ("message", "message")):
            if step.get(key):
                yield Step(title, _text(step[key]))
        results = (step.get("observation") or {}).get("results") or []
        by_call = {result.get("source_call_id"): result for result in results}
        for call in step.get("tool_calls") or []:
            result = by_call.get(call["tool_call_id"], {})
            output = _text(result.get("content") or "")
            failed = bool((result.get("extra") or {}).get("is_error")) or any(error in output for error in failures)
            yield Step(_text(call["function_name"]), _arguments(call["arguments"]), output, failed)


def _calls(path: Path) -> Iterator[Step]:
    for line in filter(bytes.strip, path.read_bytes().splitlines()):
        call = json.loads(line)
        yield Step(_text(f"claw {call['tool']}"), _arguments(call["arguments"]), _text(call["output"]), not call["ok"])


def _until_damage(steps: Iterator[Step]) -> Iterator[Step]:
    try:
        yield from steps
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        yield Step("The rest of this log is damaged.")


def _bounded(steps: list[Step]) -> list[Step]:
    if len(steps) <= MOST_STEPS:
        return steps
    half = MOST_STEPS // 2
    return [*steps[:half], Step(f"{len(steps) - MOST_STEPS} more are in the trial's folder."), *steps[-half:]]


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


def _end_of(path: Path) -> str:
    """A log tells why an agent stopped at its end."""
    with path.open("rb") as file:
        skipped = file.seek(max(file.seek(0, os.SEEK_END) - LOG_BYTES, 0))
        text = printable(file.read().decode(errors="replace"))
    return f"[the first {skipped} bytes are in the trial's folder]\n{text}" if skipped else text
