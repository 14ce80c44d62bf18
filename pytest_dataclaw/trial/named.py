"""A trial that is known by a name, and is held open by a process of its own (`trial/daemon.py`).

The name is a private folder in the cache, with that process's socket and log. The process holds a lock on the folder,
so the name of a trial that was killed is free at once.
"""

import fcntl
import os
import pickle
import re
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

from pytest_dataclaw.errors import HarnessError, SetupError
from pytest_dataclaw.sandbox.install import cache_folder
from pytest_dataclaw.sandbox.link import in_background
from pytest_dataclaw.settings import Settings

RESULT = "result"
_SOCKET, _LOG = "socket", "log"


@dataclass(frozen=True)
class Order:
    """What the trial's process is asked to do."""

    manifest: Path
    settings: Settings
    agent: str
    model: str | None
    idle: float


class NamedTrial:
    def __init__(self, name: str) -> None:
        if not re.fullmatch(r"\w[\w.-]{0,63}", name, re.ASCII):
            raise SetupError(f"{name[:80]!r} cannot name a trial: use up to 64 letters, digits, '_', '.' and '-'")
        self._name = name
        self._folder = cache_folder().absolute() / "trials" / name

    def start(self, order: Order) -> bool:
        """Print the prompt. If the trial ended before it had one, return False, and `finish` says why."""
        self._folder.mkdir(0o700, parents=True, exist_ok=True)
        with self._locked(fcntl.LOCK_NB) as lock, socket.socket(socket.AF_UNIX) as server:
            for name in (_SOCKET, RESULT):
                (self._folder / name).unlink(missing_ok=True)
            with chdir(self._folder):  # A socket's path may be only about 100 bytes long.
                server.bind(_SOCKET)
            server.listen()
            connection = self._connect()
            with (self._folder / _LOG).open("wb") as log:
                argv = [sys.executable, "-P", "-m", f"{__package__}.daemon", str(self._folder), str(server.fileno())]
                kept = (lock, server.fileno())
                daemon = subprocess.Popen(
                    argv, stdin=subprocess.PIPE, stdout=log, stderr=log, pass_fds=kept, start_new_session=True
                )
        try:
            assert daemon.stdin
            with daemon.stdin:
                pickle.dump(order, daemon.stdin)
            return _print_replies(connection) is not None
        except BaseException:
            daemon.terminate()
            daemon.wait()
            raise

    def run(self, command: bytes, stdin: int | None) -> int:
        """Run a command, print its output, and return its exit code. `stdin` is a file descriptor."""
        if b"\0" in command:
            raise SetupError("a command cannot hold a NUL byte: name a command, and send the data on standard input")
        self._require()

        def feed() -> None:
            with suppress(OSError):
                while stdin is not None and (data := os.read(stdin, 65536)):
                    connection.send_bytes(data)
            with suppress(OSError):
                connection.send_bytes(b"")

        try:
            connection = self._connect()
            connection.send(command)
        except OSError:
            code = None
        else:
            in_background(feed)
            code = _print_replies(connection)
        if code is None:
            raise SetupError(f"the trial {self._name} has ended: `dce trial finish {self._name}` says how")
        return code

    def finish(self) -> Path:
        """Wait until the trial's process has ended, free the name, and return the folder of the record."""
        self._require()
        with suppress(OSError), self._connect() as connection:
            connection.send(None)
        with self._locked():
            self._require()
            result, log = (self._read(name) for name in (RESULT, _LOG))
            shutil.rmtree(self._folder)
        if not result:
            cause = log.decode(errors="replace").strip()[-2000:] or "its process was killed"
            raise HarnessError(f"the trial {self._name} ended without a record: {cause}")
        return Path(os.fsdecode(result))

    def _read(self, name: str) -> bytes:
        return (self._folder / name).read_bytes() if (self._folder / name).exists() else b""

    def _require(self) -> None:
        if not self._folder.is_dir():
            raise SetupError(f"there is no trial {self._name}: `dce trial start TASK --name {self._name}` starts it")

    def _connect(self) -> Connection:
        with socket.socket(socket.AF_UNIX) as client, chdir(self._folder):
            client.connect(_SOCKET)
            return Connection(client.detach())

    @contextmanager
    def _locked(self, flags: int = 0) -> Iterator[int]:
        lock = os.open(self._folder, os.O_RDONLY)
        try:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | flags)
            except BlockingIOError:
                cure = f"choose another name, or end it with `dce trial finish {self._name}`"
                raise SetupError(f"a trial named {self._name} is running: {cure}") from None
            yield lock
        finally:
            os.close(lock)


def _print_replies(connection: Connection) -> int | None:
    """Returns the exit code, or None if the trial's process ended first."""
    while True:
        try:
            stream, value = connection.recv()
        except (EOFError, OSError):
            return None
        if stream == "exit":
            return int(value)
        getattr(sys, stream).buffer.write(value)
        getattr(sys, stream).buffer.flush()
