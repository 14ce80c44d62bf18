"""PrepBench's simulator API, as `simulator.py` in a workspace. The user and the budget live outside the workspace."""

from __future__ import annotations

import json
import subprocess
from typing import Any

COMMAND = ["claw", "ask"]


class LocalUserSimulatorAPI:
    def __init__(self, **_: object) -> None:
        """PrepBench's options are accepted and ignored: an agent chooses neither the model nor the limits."""
        self._runs: dict[str, str] = {}

    def start_session(self, case_id: str = "", run_id: str = "") -> dict[str, Any]:
        """All sessions of a workspace share one budget."""
        state = _call([])
        session_id = f"session_{len(self._runs) + 1}"
        self._runs[session_id] = run_id
        limits = {name: state["budget"][name] for name in ("max_rounds", "max_questions", "max_questions_per_ask")}
        return {"session_id": session_id, "case_id": state["case_id"], "run_id": run_id, **limits}

    def ask(self, session_id: str, questions: list[str], round: int | None = None) -> dict[str, Any]:
        if not isinstance(questions, list) or not any(isinstance(q, str) and q.strip() for q in questions):
            raise ValueError("questions must be a list with at least one question in it")
        if round is not None and (expected := _call([])["next_round"]) not in (None, round):
            raise ValueError(f"the next round is {expected}, not {round}")
        # The space keeps a question that starts with a dash from being read as an option.
        reply = _call([f" {question}" for question in questions if isinstance(question, str)])
        return {"session_id": session_id, "run_id": self._runs.get(session_id, ""), "parse_error": None, **reply}


def _call(questions: list[str]) -> dict[str, Any]:
    done = subprocess.run([*COMMAND, "--json", *questions], stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr.decode(errors="replace").strip())
    return dict(json.loads(done.stdout))
