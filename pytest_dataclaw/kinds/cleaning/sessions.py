"""The server's open episodes. They are capped in number, and expire when left alone."""

import time
import uuid
from collections import OrderedDict
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.kinds import MANIFEST, find_manifests
from pytest_dataclaw.kinds.cleaning.episode import Episode
from pytest_dataclaw.kinds.cleaning.task import read_task
from pytest_dataclaw.kinds.front_matter import read_manifest

MOST = 1000
LIFETIME = 3600.0


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class ResetRequest(BaseModel):
    task_id: str | None = None
    seed: Annotated[int, Field(ge=0, lt=2**63)] | None = None


class Sessions:
    def __init__(self, suite: Path, most: int = MOST, lifetime: float = LIFETIME) -> None:
        ours = [path for path in find_manifests(suite) if path.name == MANIFEST]
        tasks = [read_task(path) for path in ours if read_manifest(path)[0].get("kind") == "cleaning"]
        if not tasks:
            raise SetupError(f"{suite} has no task with `kind: cleaning`")
        self.tasks = {task.id: task for task in tasks}
        self._most = most
        self._lifetime = lifetime
        self._open: OrderedDict[str, tuple[Episode, float]] = OrderedDict()
        """The least recently used comes first."""
        self._private: set[str] = set()

    def start(self, options: Any, private: bool = False) -> tuple[str, Episode]:
        """A `private` episode is a WebSocket's, and never stands in for a session id that was left out."""
        try:
            asked = ResetRequest.model_validate(options)
        except ValidationError as error:
            problem = error.errors()[0]
            raise Refusal(422, f"{'.'.join(map(str, problem['loc'])) or 'reset'}: {problem['msg']}") from None
        task = self.tasks.get(asked.task_id or next(iter(self.tasks)))
        if task is None:
            raise Refusal(404, f"there is no such task: choose from {', '.join(self.tasks)}")
        self._expire()
        if len(self._open) >= self._most:
            finished = next((key for key, (episode, _) in self._open.items() if episode.done), None)
            if finished is None:
                raise Refusal(429, f"{self._most} episodes are open: finish or delete one")
            self.close(finished)
        key, episode = uuid.uuid4().hex, Episode(task, asked.seed or 0)
        self._open[key] = (episode, time.monotonic())
        self._private.update([key] * private)
        return key, episode

    def find(self, key: object) -> Episode:
        self._expire()
        key = self._only() if key is None else key
        if not isinstance(key, str) or key not in self._open:
            raise Refusal(404, "there is no such session, or it has expired: call /reset")
        episode, _ = self._open.pop(key)
        self._open[key] = (episode, time.monotonic())
        return episode

    def close(self, key: str) -> None:
        self._open.pop(key, None)
        self._private.discard(key)

    def _only(self) -> str:
        public = [key for key in self._open if key not in self._private]
        playing = [key for key in public if not self._open[key][0].done] or public[-1:]
        if len(playing) != 1:
            raise Refusal(400, f"{len(playing)} episodes are open: give the session_id that /reset returned")
        return playing[0]

    def _expire(self) -> None:
        while self._open and self._open[oldest := next(iter(self._open))][1] < time.monotonic() - self._lifetime:
            self.close(oldest)
