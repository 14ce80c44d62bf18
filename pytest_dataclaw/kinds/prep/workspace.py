"""The files that an agent starts with, in PrepBench's layout. They are copies: a link would lead to the answers."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from pytest_dataclaw.kinds.prep.conversation import MAX_PER_ROUND, MAX_ROUNDS, question_limit
from pytest_dataclaw.kinds.prep.task import PrepTask
from pytest_dataclaw.suites.prepbench.workflow import GUIDE

_HERE = Path(__file__).parent


def starting_files(task: PrepTask, ask: Sequence[str], workflow: Sequence[str]) -> dict[str, bytes]:
    """`ask` and `workflow` are the commands that reach the two tools. Raises `TaskError` if the case is incomplete."""
    request, clarified, ambiguities, inputs = task.request(), task.clarified(), task.ambiguities(), task.inputs()
    task.expected()
    texts = {"query.md": (clarified if task.mode == "clarified" else request) + "\n"}
    if task.mode != "clarified":
        texts["simulator.py"] = _text("client.py").replace('["claw", "ask"]', repr(list(ask)))
        texts["clarification_guide.md"] = _text("clarification_guide.md").format(
            ask=shlex.join(ask),
            case=task.id,
            rounds=MAX_ROUNDS,
            per_round=MAX_PER_ROUND,
            questions=question_limit(len(ambiguities)),
        )
    if task.mode == "workflow":
        texts["workflow_prompt.md"] = GUIDE.read_text(encoding="utf-8").replace("claw workflow", shlex.join(workflow))
    return {**inputs, **{name: text.encode() for name, text in texts.items()}}


def _text(name: str) -> str:
    return (_HERE / name).read_text(encoding="utf-8")
