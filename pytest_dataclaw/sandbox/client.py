"""A running sandbox, as the host sees it. It is the same under every runtime: only the `Transport` differs."""

import json
import socket
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, Self

from pytest_dataclaw.errors import HarnessError
from pytest_dataclaw.sandbox.link import Channel, Link, Note, in_background
from pytest_dataclaw.sandbox.spec import BASE, Files, SandboxLayout, Spec

MAX_OUTPUT = 64 << 20
MAX_COPY = 256 << 20
_REPLY_SECONDS = 300

_BOOT = """
import json, sys
start = json.loads(sys.stdin.buffer.readline())
for name, source in start.pop("modules"):
    module = sys.modules[name] = type(sys)(name)
    exec(compile(source, name, "exec"), module.__dict__)
module.main(**start)
"""


def guest_command(layout: SandboxLayout) -> list[str]:
    """What a runtime starts as the sandbox's first process."""
    return [layout.python, "-I", "-S", "-X", "utf8", "-c", _BOOT]


class SandboxError(HarnessError):
    """The sandbox is gone, or could not do what was asked."""


class Transport(Protocol):
    """The standard streams of the guest, which is the sandbox's first process (see `guest.py`)."""

    def read(self, size: int) -> bytes:
        """Return exactly `size` bytes, or fewer when the stream has ended."""

    def write(self, data: bytes) -> None: ...

    def close(self) -> str:
        """End the sandbox, wait until it is gone, and return what it wrote to standard error."""


@dataclass(frozen=True)
class Finished:
    code: int
    stdout: bytes
    stderr: bytes
    timed_out: bool = False


class Process:
    def __init__(self, sandbox: "Sandbox", channel: Channel) -> None:
        self._sandbox = sandbox
        self._channel = channel
        self._exit: dict[str, Any] | None = None
        self.pid: int = sandbox._answer(channel)["pid"]

    def write(self, data: bytes | memoryview) -> None:
        """Write to its standard input. If it has ended, the data is dropped and `read` returns no bytes."""
        with suppress(BrokenPipeError):
            self._channel.send(data)

    def close_stdin(self) -> None:
        self._channel.end()

    def read(self, timeout: float | None = None) -> bytes:
        """Return the next bytes of its standard output, or empty bytes at its end. May raise `TimeoutError`."""
        return self._channel.receive(timeout)

    def wait(self, timeout: float | None = None) -> int | None:
        """Its exit code, which is negative for a signal, or None if it still runs after `timeout`."""
        if self._exit is None:
            try:
                self._exit = self._channel.receive_note(timeout) or {"code": -9, "stderr": "the sandbox has ended"}
            except TimeoutError:
                return None
        code = self._exit.get("code")
        return code if isinstance(code, int) else -9

    @property
    def stderr(self) -> bytes:
        """The end of its standard error so far."""
        text = None
        if self.wait(0) is None:
            with suppress(SandboxError):
                text = self._sandbox._ask("stderr", pid=self.pid)["stderr"]
        if text is None:
            self.wait(5)
            text = (self._exit or {}).get("stderr", "")
        return str(text).encode("latin-1")

    def kill(self) -> None:
        """Kill it with its process group."""
        if self.wait(0) is None:
            with suppress(SandboxError):
                self._sandbox._ask("kill", pid=self.pid)


class Sandbox:
    def __init__(self, transport: Transport, spec: Spec, layout: SandboxLayout) -> None:
        self.spec = spec
        self.workspace, self.scratch, self.home, self.temporary = layout.writable
        self.python = layout.python
        self._layout = layout
        self._transport: Transport | None = transport
        self._handlers: dict[object, Callable[[Channel], None]] = {}
        self._servers: dict[int, socket.socket] = {}
        self._dependents: list[Sandbox] = []
        self._link = Link(transport.read, transport.write, self._accept, 1)

        sources = [
            (f"{__package__}.{name}", Path(__file__).with_name(f"{name}.py").read_text(encoding="utf-8"))
            for name in ("link", "guest_processes", "guest")
        ]
        start = {"modules": sources, "memory_mb": spec.memory_mb, "processes": spec.processes}
        with suppress(OSError):
            transport.write(json.dumps(start).encode() + b"\n")
        in_background(self._link.serve)
        try:
            self._ask("ping")
        except SandboxError:
            raise SandboxError(f"the {spec.role} sandbox did not start: {transport.close().strip()}") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    @property
    def alive(self) -> bool:
        return self._transport is not None and self._link.alive

    @property
    def path(self) -> str:
        """The default `PATH`. In the user's own image, that image's programs come first."""
        ours = f"{self.prefix(BASE.name)}/bin:/usr/local/bin:/usr/bin:/bin"
        return f"{own}:{ours}" if (own := self._layout.variables.get("PATH")) else ours

    def prefix(self, name: str) -> str:
        """The folder of an environment or a program of its spec."""
        return self._layout.prefixes[name]

    def spawn(self, argv: Sequence[str], env: Mapping[str, str] | None = None, cwd: str | None = None) -> Process:
        """Start a program, in the workspace unless told otherwise. One that cannot be started exits with 127."""
        clean = {**self._layout.variables, "PATH": self.path, "HOME": self.home, "TMPDIR": self.temporary}
        clean |= {"USER": "sandbox", "LANG": "C.UTF-8", "TZ": "UTC", **(env or {})}
        return Process(self, self._link.open({"op": "spawn", "argv": argv, "env": clean, "cwd": cwd or self.workspace}))

    def run(
        self,
        argv: Sequence[str],
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        cwd: str | None = None,
        timeout: float | None = None,
    ) -> Finished:
        """Run a program to its end, or kill it after `timeout`. Output past `MAX_OUTPUT` is dropped."""
        process = self.spawn(argv, env, cwd)
        deadline = None if timeout is None else time.monotonic() + timeout

        def left() -> float | None:
            return None if deadline is None else max(0, deadline - time.monotonic())

        def feed() -> None:
            process.write(stdin)
            process.close_stdin()

        in_background(feed)
        stdout = bytearray()
        with suppress(TimeoutError):
            while left() != 0 and (data := process.read(left())):
                stdout += data[: MAX_OUTPUT - len(stdout)]
        code = process.wait(left())
        if code is None:
            process.kill()
            process.wait(_REPLY_SECONDS)
        stderr = process.stderr
        process._channel.close()
        return Finished(-9 if code is None else code, bytes(stdout), stderr, timed_out=code is None)

    def stop_processes(self, keep: Sequence[int] = ()) -> None:
        """Kill every process except those with these ids, and wait until they have ended. Files are kept."""
        self._ask("stop", keep=list(keep))

    def put(self, folder: str, files: Files) -> None:
        """Write files under a folder. A file that starts with `#!` is made executable."""
        channel = self._link.open({"op": "put", "folder": folder, "sizes": [(n, len(d)) for n, d in files.items()]})
        with suppress(BrokenPipeError):
            channel.send(b"".join(files.values()))
            channel.end()
        self._answer(channel)

    def get(self, folder: str, first: Sequence[str] = (), limit: int = MAX_COPY) -> dict[str, bytes]:
        """Copy out up to `limit` bytes of regular files: matches of `first`, and then shallow and small files."""
        channel = self._link.open({"op": "get", "folder": folder, "first": list(first), "limit": limit})
        content = b"".join(iter(channel.receive, b""))
        files, start = {}, 0
        for name, size in self._answer(channel)["sizes"]:
            files[name] = content[start : start + size]
            start += size
        return files

    def read(self, path: str) -> bytes:
        """A regular file's content up to `MAX_OUTPUT`, or no bytes if it cannot be read."""
        channel = self._link.open({"op": "read", "path": path, "limit": MAX_OUTPUT})
        content = b"".join(iter(channel.receive, b""))
        self._answer(channel)
        return content

    def remove(self, *paths: str) -> None:
        """Remove files and trees. The sandbox's own writable folders are emptied, and stay."""
        self._ask("remove", paths=paths, keep=self._layout.writable)

    def free_port(self) -> int:
        return int(self._ask("free_port")["port"])

    def connect(self, port: int) -> int:
        """Return a loopback port of the host that forwards to `port` in the sandbox."""
        if port not in self._servers:
            server = self._servers[port] = socket.create_server(("127.0.0.1", 0))

            def serve() -> None:
                with suppress(OSError):
                    while True:
                        connection, _ = server.accept()
                        in_background(self._link.open({"op": "connect", "port": port}).splice, connection)

            in_background(serve)
        return int(self._servers[port].getsockname()[1])

    def listen(self, handler: Callable[[socket.socket], object]) -> int:
        """Open a loopback port in the sandbox. Each connection is given to `handler`, on a thread of the host."""

        def serve(channel: Channel) -> None:
            ours, theirs = socket.socketpair()
            in_background(channel.splice, ours)
            with theirs, suppress(OSError):
                handler(theirs)

        return self._listen(serve)

    def expose(self, host_port: int) -> int:
        """Return a loopback port in the sandbox that forwards to a loopback port of the host."""
        return self._listen(lambda channel: channel.splice(socket.create_connection(("127.0.0.1", host_port))))

    def ends_with_it(self, other: "Sandbox") -> None:
        """End another sandbox when this one is ended."""
        self._dependents = [other, *(each for each in self._dependents if each._transport)]

    def kill(self) -> None:
        """End the sandbox with all its processes and files."""
        for dependent in self._dependents:
            dependent.kill()
        transport, self._transport = self._transport, None
        for server in self._servers.values():
            with server, suppress(OSError):
                server.shutdown(socket.SHUT_RDWR)
        if transport:
            transport.close()

    def _listen(self, serve: Callable[[Channel], None]) -> int:
        port = int(self._ask("listen")["port"])
        self._handlers[port] = serve
        return port

    def _accept(self, request: Note, channel: Channel) -> None:
        try:
            self._handlers[request.get("port")](channel)
        except (KeyError, OSError):
            channel.close()

    def _ask(self, op: str, **arguments: object) -> dict[str, Any]:
        return self._answer(self._link.open({"op": op, **arguments}))

    def _answer(self, channel: Channel) -> dict[str, Any]:
        try:
            note = channel.receive_note(_REPLY_SECONDS)
        except TimeoutError:
            raise SandboxError(f"the {self.spec.role} sandbox gave no answer in {_REPLY_SECONDS} s") from None
        if note is None:
            raise SandboxError(f"the {self.spec.role} sandbox has ended")
        if "error" in note:
            raise SandboxError(f"in the {self.spec.role} sandbox: {note['error']}")
        return note
