"""Share a runtime's memory among the workers of one machine, so that many workers wait instead of exhausting it.

A worker's claim is a locked file that holds a number of megabytes. The lock goes with the process, so the claim of a
killed worker frees itself.
"""

import fcntl
import os
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from pytest_dataclaw import progress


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
