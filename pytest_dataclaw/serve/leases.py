"""Lease workers to trials: a warm one if there is one, else a new one if there is memory for it."""

import asyncio
import json
import pickle
import shutil
import socket
import subprocess
import sys
import threading
import uuid
from contextlib import suppress
from pathlib import Path

from pytest_dataclaw.kinds.base import Task
from pytest_dataclaw.sandbox import open_runtime
from pytest_dataclaw.sandbox.install import cache_folder
from pytest_dataclaw.sandbox.link import in_background
from pytest_dataclaw.serve.protocol import SEE_LOG, Action, Json, Order, Start, not_judged
from pytest_dataclaw.trial.memory import Claim, shared_room, trial_megabytes

WARM_SECONDS = 600
"""How long an idle worker keeps its engines, and the memory that it has claimed."""
_LONGEST_REPLY = 64 << 20


class Worker:
    """The server's end of a `worker.py` process."""

    def __init__(self, order: Order, engines: frozenset[str], claim: Claim) -> None:
        self.engines, self._claim = engines, claim
        self.last: tuple[Path, int] | None = None
        """The task and seed of its last trial, whose data it still has."""
        self._socket, theirs = socket.socketpair()
        with theirs:
            argv = [sys.executable, "-P", "-m", f"{__package__}.worker", str(theirs.fileno())]
            # What a task's code prints goes to standard error, since standard output may be MCP's channel.
            self._process = subprocess.Popen(
                argv, stdin=subprocess.DEVNULL, stdout=2, pass_fds=[theirs.fileno()], start_new_session=True
            )
        self._order = order
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        self.reaper: threading.Thread | None = None

    @property
    def alive(self) -> bool:
        return self.reaper is None and self._process.poll() is None

    async def ask(self, message: Start | Action) -> Json:
        """If the wait is cancelled, the worker is stopped: its answer would be taken for the next one."""
        try:
            if self._streams is None:
                self._streams = await asyncio.open_unix_connection(sock=self._socket.dup(), limit=_LONGEST_REPLY)
                self._tell(self._order)
            self._tell(message)
            return dict(json.loads(await self._streams[0].readline()))
        except (OSError, ValueError):
            self.stop()
            return not_judged(f"the trial's process has ended; {SEE_LOG}")
        except asyncio.CancelledError:
            self.stop()
            raise

    def abandon(self) -> None:
        self._tell(None)

    def stop(self) -> threading.Thread:
        """Returns the thread that waits for its end."""
        if self.reaper:
            return self.reaper
        with self._socket, suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        if self._streams:
            self._streams[1].close()
        self._claim.release()
        self.reaper = in_background(self._reap)
        return self.reaper

    def _tell(self, message: object) -> None:
        assert self._streams
        self._streams[1].write(pickle.dumps(message))

    def _reap(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(15)
        self._process.kill()
        self._process.wait()


class Leases:
    def __init__(self, order: Order, limit: int = 1, memory_mb: int | None = None) -> None:
        """Without `memory_mb`, workers share the runtime's memory with every other run on the machine."""
        self._order, self._limit = order, limit
        self._room = (cache_folder() / "claims" / f"serve-{uuid.uuid4().hex}", memory_mb) if memory_mb else None
        self._private = self._room is not None
        self._workers: list[Worker] = []
        self._idle: dict[Worker, asyncio.TimerHandle] = {}
        """Each with the timer that stops it. The longest idle comes first."""
        self._queue = asyncio.Lock()

    async def take(self, task: Task, seed: int, wait: float | None) -> Worker:
        """Callers are served in order. Raises `TimeoutError` if there is no room within `wait` seconds."""
        if self._room is None:  # A server that is asked only for cleaning episodes needs no runtime.
            self._room = await asyncio.to_thread(lambda: shared_room(open_runtime(self._order.settings)))
        async with asyncio.timeout(wait), self._queue:
            while not (worker := self._warm(task, seed) or self._new(task)):
                await asyncio.sleep(0.05)
        worker.last = (task.manifest, seed)
        return worker

    def give_back(self, worker: Worker) -> None:
        if worker.alive:
            self._idle[worker] = asyncio.get_running_loop().call_later(WARM_SECONDS, self._evict, worker)
        else:
            worker.stop()

    async def close(self) -> None:
        """Stop every worker, and wait until they have ended."""
        for reaper in [worker.stop() for worker in self._workers]:
            await asyncio.to_thread(reaper.join)
        if self._room and self._private:
            shutil.rmtree(self._room[0], ignore_errors=True)

    def _warm(self, task: Task, seed: int) -> Worker | None:
        fitting = [worker for worker in self._idle if worker.engines == set(task.engines) and worker.alive]
        if not fitting:
            return None
        worker = max(reversed(fitting), key=lambda each: each.last == (task.manifest, seed))
        self._idle.pop(worker).cancel()
        return worker

    def _new(self, task: Task) -> Worker | None:
        assert self._room
        claim, engines = Claim(*self._room), frozenset(task.engines)
        self._workers = [worker for worker in self._workers if not worker.reaper or worker.reaper.is_alive()]
        while self._running() >= self._limit or not claim.try_to_hold(trial_megabytes(engines)):
            if not self._idle:
                return None
            self._evict(next(iter(self._idle)))
        self._workers.append(Worker(self._order, engines, claim))
        return self._workers[-1]

    def _running(self) -> int:
        return sum(worker.reaper is None for worker in self._workers)

    def _evict(self, worker: Worker) -> None:
        self._idle.pop(worker).cancel()
        worker.stop()
