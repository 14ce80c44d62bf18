"""The server's episodes that are whole trials: each has a leased worker, a sandbox and a record."""

import asyncio
import uuid
from collections.abc import Sequence
from typing import Any

from fastapi import HTTPException
from pydantic import ValidationError

from pytest_dataclaw.errors import DceError
from pytest_dataclaw.kinds.base import Task
from pytest_dataclaw.results.disk import first_problem
from pytest_dataclaw.serve.leases import Leases, Worker
from pytest_dataclaw.serve.protocol import Action, Json, Start, result

PREFIX = "trial-"
WAIT = 30.0


class TrialEpisode:
    def __init__(self, leases: Leases, worker: Worker, first: Json) -> None:
        self._leases = leases
        self._worker: Worker | None = worker
        self._about = {name: first["observation"][name] for name in ("task_id", "kind", "seed", "split")}
        self._last, self._steps = first, 0
        self.lock = asyncio.Lock()
        """Held during a step, so that steps that arrive together are taken in turn."""

    async def step(self, given: Any) -> Json:
        """A mistake in the action is an observation, as it is for any agent."""
        async with self.lock:
            if self._worker is None:
                return result({"output": "the episode is over", "ok": False}, done=True)
            try:
                action = Action.model_validate(given)
            except ValidationError as error:
                output = f'{first_problem(error)[:200]}. An action is {{"tool": NAME, "arguments": {{...}}}}'
                return result({"output": output, "ok": False})
            self._last = await self._worker.ask(action)
            self._steps += 1
            if self._last["done"] and self._worker:
                self._leases.give_back(self._worker)
                self._worker = None
            return self._last

    def state(self) -> Json:
        return {**self._about, **self._last, "step_count": self._steps}

    def close(self, vanished: bool) -> None:
        """A client that leaves in good order is likely to come back, so its worker stays warm."""
        worker, self._worker = self._worker, None
        if worker and (vanished or self.lock.locked()):
            worker.stop()
        elif worker:
            worker.abandon()
            self._leases.give_back(worker)


class OpenTrials:
    def __init__(self, tasks: Sequence[Task], leases: Leases, lifetime: float, wait: float = WAIT) -> None:
        self.tasks = {task.id: task for task in tasks}
        self.leases = leases
        self._lifetime, self._wait = lifetime, wait
        self._open: dict[str, TrialEpisode] = {}
        self._timers: dict[str, asyncio.TimerHandle] = {}

    async def start(self, task: Task, seed: int, repeat: int) -> tuple[str, Json]:
        try:
            worker = await self.leases.take(task, seed, self._wait)
        except TimeoutError:
            raise HTTPException(429, "there is no room for another trial: finish or delete one, or try again") from None
        except (DceError, OSError) as error:
            raise HTTPException(424, f"{task.id} could not start: {error}") from None
        first = await worker.ask(Start(task.manifest, seed, repeat))
        if first["done"]:
            self.leases.give_back(worker)
            raise HTTPException(424, f"{task.id} could not start, and is {first['observation']['output']}")
        key = PREFIX + uuid.uuid4().hex
        self._open[key] = TrialEpisode(self.leases, worker, first)
        self._renew(key)
        return key, first

    def find(self, key: str) -> TrialEpisode:
        if key not in self._open:
            raise HTTPException(404, "there is no such session, or it has expired: call /reset")
        self._renew(key)
        return self._open[key]

    async def step(self, key: str, action: Any) -> Json:
        reply = await self.find(key).step(action)
        if key in self._open:
            self._renew(key)
        return reply

    def close(self, key: str, vanished: bool = False) -> None:
        if key in self._open:
            self._timers.pop(key).cancel()
            self._open.pop(key).close(vanished)

    def _renew(self, key: str) -> None:
        if key in self._timers:
            self._timers[key].cancel()
        self._timers[key] = asyncio.get_running_loop().call_later(self._lifetime, self._expire, key)

    def _expire(self, key: str) -> None:
        if not self._open[key].lock.locked():  # The step under way renews the timer when it ends.
            self.close(key, vanished=True)
