"""The first process of every sandbox. It serves the host over its standard streams, and ends when they close.

It uses only the standard library. As process 1 it cannot be signalled from inside, and when it exits the kernel kills
every other process in the sandbox, so nothing outlives the host.
"""

import fnmatch
import os
import signal
import socket
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress

from pytest_dataclaw.sandbox.guest_processes import Processes
from pytest_dataclaw.sandbox.link import Channel, Link, Note, in_background

_MAX_FILES = 5000
_MAX_DEPTH = 24


class Guest:
    """Each public method is a request of the host. It may return a note, which is sent before the channel closes."""

    def __init__(self, memory_mb: int, processes: int) -> None:
        self._processes = Processes(memory_mb, processes)
        self._link = Link(sys.stdin.buffer.read, _write, self._accept, 2)

    def _accept(self, request: Note, channel: Channel) -> None:
        try:
            channel.send_note(getattr(self, str(request.pop("op")))(channel, **request) or {})
        except Exception as error:  # Without a reply, the host would conclude that the sandbox has ended.
            channel.send_note({"error": str(error)})
        finally:
            channel.close()

    def ping(self, channel: Channel) -> None:
        pass

    def spawn(self, channel: Channel, argv: list[str], env: dict[str, str], cwd: str) -> None:
        try:
            child = self._processes.start(argv, env, cwd)
        except (OSError, ValueError) as error:
            channel.send_note({"pid": 0})
            channel.send_note({"code": 127, "stderr": str(error).encode(errors="replace").decode("latin-1")})
            return
        channel.send_note({"pid": child.process.pid})
        child.relay(channel)

    def stderr(self, channel: Channel, pid: int) -> Note:
        child = self._processes.children.get(pid)
        return {"stderr": child.stderr.decode("latin-1") if child else None}

    def kill(self, channel: Channel, pid: int) -> None:
        self._processes.kill(pid)

    def stop(self, channel: Channel, keep: list[int]) -> None:
        self._processes.stop(keep)

    def put(self, channel: Channel, folder: str, sizes: list[tuple[str, int]]) -> None:
        content = memoryview(b"".join(iter(channel.receive, b"")))
        os.makedirs(folder, exist_ok=True)
        for name, size in sizes:
            path = os.path.join(folder, name)
            os.makedirs(os.path.dirname(path), exist_ok=True)
            _remove(path)
            with open(path, "xb") as file:
                file.write(content[:size])
            if bytes(content[: min(size, 2)]) == b"#!":
                os.chmod(path, 0o755)
            content = content[size:]

    def get(self, channel: Channel, folder: str, first: list[str], limit: int) -> Note:
        def rank(found: tuple[str, int]) -> tuple[bool, int, int]:
            name, size = found
            return not any(fnmatch.fnmatch(name, pattern) for pattern in first), name.count("/"), size

        with suppress(OSError):
            os.chmod(folder, 0o755)
        sizes = []
        for name, size in sorted(_walk(os.path.realpath(folder)), key=rank)[:_MAX_FILES]:
            if size <= limit:
                with suppress(OSError):
                    data = _content(f"{folder}/{name}", size)
                    channel.send(data)
                    sizes.append((name, len(data)))
                    limit -= len(data)
        channel.end()
        return {"sizes": sizes}

    def read(self, channel: Channel, path: str, limit: int) -> None:
        with suppress(OSError):
            channel.send(_content(path, min(os.path.getsize(path), limit)))
        channel.end()

    def remove(self, channel: Channel, paths: list[str], keep: list[str]) -> None:
        for path in paths:
            _remove(path, keep=path in keep)

    def free_port(self, channel: Channel) -> Note:
        with socket.create_server(("127.0.0.1", 0)) as server:
            return {"port": server.getsockname()[1]}

    def connect(self, channel: Channel, port: int) -> None:
        channel.splice(socket.create_connection(("127.0.0.1", port)))

    def listen(self, channel: Channel) -> Note:
        server = socket.create_server(("127.0.0.1", 0))
        port = server.getsockname()[1]

        def serve() -> None:
            while True:
                with suppress(OSError, RuntimeError):
                    connection, _ = server.accept()
                    if len(self._link.channels) > 256:
                        connection.close()
                    else:
                        in_background(self._link.open({"port": port}).splice, connection)

        in_background(serve)
        return {"port": port}


def _write(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def _content(path: str, size: int) -> bytes:
    """It does not wait, should the file turn out to be a pipe."""
    with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
        return file.read(size) or b""


def _walk(root: str, below: str = "") -> Iterator[tuple[str, int]]:
    """Regular files with their sizes. A link counts only if it leads to such a file under `root`."""
    with suppress(OSError), os.scandir(os.path.join(root, below)) as entries:
        for entry in entries:
            with suppress(OSError, UnicodeError):
                entry.name.encode()
                if entry.is_dir(follow_symlinks=False):
                    if entry.name != "__pycache__" and below.count("/") < _MAX_DEPTH:
                        yield from _walk(root, f"{below}{entry.name}/")
                elif os.path.realpath(entry.path).startswith(root + "/") and stat.S_ISREG(entry.stat().st_mode):
                    yield below + entry.name, entry.stat().st_size


def _remove(path: str, keep: bool = False) -> None:
    """Remove a file or a tree. A mount point or a folder to keep is left empty. The host's mounts are left alone."""
    if os.path.exists(path) and not os.path.islink(path) and os.statvfs(path).f_flag & os.ST_RDONLY:
        return
    if os.path.isdir(path) and not os.path.islink(path):
        if os.stat(path).st_uid != os.getuid():  # Docker created it as the parent of a mount point.
            return
        os.chmod(path, 0o755)
        for name in os.listdir(path):
            _remove(os.path.join(path, name))
        if not (keep or os.path.ismount(path) or os.listdir(path)):
            os.rmdir(path)
    elif os.path.lexists(path):
        os.unlink(path)


def main(memory_mb: int, processes: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Process 1 gets only the signals that it has a handler for.
    if os.getpid() == 1:
        import ctypes

        ctypes.CDLL(None).prctl(4, 0, 0, 0, 0)  # PR_SET_DUMPABLE: others may not trace it, or open its streams.
    guest = Guest(memory_mb, processes)
    guest._link.serve()
    guest._processes.stop()
    os._exit(0)
