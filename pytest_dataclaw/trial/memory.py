"""Share a runtime's memory among the workers of one machine, so that many workers wait instead of exhausting it.

A worker's claim is a locked file that holds a number of megabytes. The lock goes with the process, so the claim of a
killed worker frees itself.
"""

import fcntl
import os
import time
import uuid
from collections.abc import Set
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from pytest_dataclaw import progress
from pytest_dataclaw.engines import engine_spec
from pytest_dataclaw.sandbox import Runtime
from pytest_dataclaw.sandbox.install import cache_folder

ENGINE_SHARE = 0.6
"""The part of an engine's memory limit that is claimed. Only a runaway query takes more than half of the limit."""

AGENT_SHARE_MB = 512
"""Claimed for a worker and its agent, which seldom come near the agent's limit."""


def trial_megabytes(engines: Set[str]) -> int:
    return AGENT_SHARE_MB + int(ENGINE_SHARE * sum(engine_spec(name).memory_mb for name in engines))


def shared_room(runtime: Runtime) -> tuple[Path, int]:
    """The folder of all claims on a runtime, and the megabytes that they may hold together."""
    return cache_folder() / "claims" / runtime.name, int(runtime.memory_mb() * 0.9)


class Claim:
    def __init__(self, folder: Path, room_mb: int) -> None:
        self._folder = folder
        self._room_mb = room_mb
        self._file: BinaryIO | None = None

    def try_to_hold(self, megabytes: int) -> bool:
        """Change the claim if there is room. A worker that is alone always has room."""
        self._folder.mkdir(parents=True, exist_ok=True)
        with (self._folder / "gate").open("ab") as gate:
            fcntl.flock(gate, fcntl.LOCK_EX)
            others = sum(map(self._held, self._folder.glob("*.claim")))
            if others and others + megabytes > self._room_mb:
                return False
            if self._file is None:
                self._file = (self._folder / f"{uuid.uuid4().hex}.claim").open("wb")
                fcntl.flock(self._file, fcntl.LOCK_EX)
            os.pwrite(self._file.fileno(), b"%12d" % megabytes, 0)
            return True

    def wait_to_hold(self, megabytes: int) -> None:
        """Give up the claim, so that two waiting workers cannot block each other, and wait for a new one."""
        self.release()
        if not self.try_to_hold(megabytes):
            progress.say(f"waiting for {megabytes} MB of memory: other workers hold the {self._room_mb} MB there is")
            while not self.try_to_hold(megabytes):
                time.sleep(0.5)

    def release(self) -> None:
        if self._file:
            Path(self._file.name).unlink(missing_ok=True)
            self._file.close()
            self._file = None

    def _held(self, path: Path) -> int:
        if self._file and path == Path(self._file.name):
            return 0
        with suppress(FileNotFoundError), path.open("rb") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return int(file.read())
            path.unlink()
        return 0
