"""The server's open cleaning episodes. They are capped in number, and expire when left alone."""

import time
import uuid
from collections.abc import Iterable

from fastapi import HTTPException

from pytest_dataclaw.kinds.base import Task
from pytest_dataclaw.kinds.cleaning.episode import Episode
from pytest_dataclaw.kinds.cleaning.task import CleaningTask

MAX_EPISODES = 1000
LIFETIME = 3600.0
_WEBSOCKET = "ws-"


class OpenEpisodes:
    def __init__(self, tasks: Iterable[Task], limit: int = MAX_EPISODES, lifetime: float = LIFETIME) -> None:
        self.tasks = {task.id: task for task in tasks if isinstance(task, CleaningTask)}
        self._limit = limit
        self._lifetime = lifetime
        self._open: dict[str, tuple[Episode, float]] = {}
        """Each episode with the time of its last use. The least recently used comes first."""

    def start(self, task_id: str, seed: int, websocket: bool = False) -> tuple[str, Episode]:
        """Open an episode. One that belongs to a WebSocket is never chosen for a request without a session id."""
        self._expire()
        if len(self._open) >= self._limit:
            finished = next((key for key, (episode, _) in self._open.items() if episode.done), None)
            if finished is None:
                raise HTTPException(429, f"{self._limit} episodes are open: finish or delete one")
            self.close(finished)
        key, episode = (_WEBSOCKET if websocket else "") + uuid.uuid4().hex, Episode(self.tasks[task_id], seed)
        self._open[key] = (episode, time.monotonic())
        return key, episode

    def find(self, key: object) -> Episode:
        self._expire()
        key = self._default_key() if key is None else key
        if not isinstance(key, str) or key not in self._open:
            raise HTTPException(404, "there is no such session, or it has expired: call /reset")
        episode, _ = self._open.pop(key)
        self._open[key] = (episode, time.monotonic())
        return episode

    def close(self, key: str) -> None:
        self._open.pop(key, None)

    def _default_key(self) -> str:
        http_keys = [key for key in self._open if not key.startswith(_WEBSOCKET)]
        playing = [key for key in http_keys if not self._open[key][0].done] or http_keys[-1:]
        if len(playing) != 1:
            raise HTTPException(400, f"{len(playing)} episodes are open: give the session_id that /reset returned")
        return playing[0]

    def _expire(self) -> None:
        while self._open and self._open[oldest := next(iter(self._open))][1] < time.monotonic() - self._lifetime:
            self.close(oldest)
