"""A sandbox's container. The host talks to the guest in it over its attached standard streams.

Its standard input closes when that connection does, so the container ends with this process, however that ends.
"""

import socket
import struct
from contextlib import closing, suppress
from typing import Any

from docker.errors import APIError, DockerException
from testcontainers.core.container import DockerContainer

_FRAME = struct.Struct("!BxxxI")
_STDOUT = 1


def cause_of(error: BaseException) -> str:
    """Return the daemon's or the system's own message, without the HTTP client's wrapping."""
    if isinstance(error, APIError) and error.explanation:
        return str(error.explanation)
    while inner := error.__cause__ or error.__context__:
        error = inner
    return " ".join(str(error).split())[:400]


class SandboxContainer(DockerContainer):  # type: ignore[misc]
    """A container of testcontainers that is also the `Transport` to its guest."""

    def __init__(self, image: str, connection: dict[str, Any]) -> None:
        super().__init__(image, docker_client_kw=connection)
        self.image = image  # It was built here, so a configured registry prefix does not apply to it.
        self._stdout, self._stderr = bytearray(), b""
        self._stream: Any = None
        # testcontainers has no hook between creating and starting. Attaching later would lose the output of a failed
        # start, and a run that was killed in between would leave a container that waits for ever.
        client = self.get_docker_client()
        self._start, client.start = client.start, self._attach_and_start

    def _attach_and_start(self, container: Any) -> None:
        self._stream = container.attach_socket(params={"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1})
        self._socket = getattr(self._stream, "_sock", self._stream)
        if isinstance(self._socket, socket.socket):
            self._socket.settimeout(None)
        self._reader = self._socket.makefile("rb")
        self._start(container)

    def read(self, size: int) -> bytes:
        while len(self._stdout) < size and len(header := self._reader.read(_FRAME.size)) == _FRAME.size:
            stream, length = _FRAME.unpack(header)
            if stream == _STDOUT:
                self._stdout += self._reader.read(length)
            else:
                self._stderr = (self._stderr + self._reader.read(length))[:4000]
        data = bytes(self._stdout[:size])
        del self._stdout[:size]
        return data

    def write(self, data: bytes) -> None:
        self._socket.sendall(data)

    def close(self) -> str:
        with suppress(DockerException, OSError), closing(self.get_docker_client().client):
            try:
                self.stop()
            except APIError:  # It has ended, and the daemon is removing it or has done so.
                self.get_wrapped_container().wait(condition="removed", timeout=60)
        if self._stream:
            with suppress(OSError, AttributeError):
                self._socket.shutdown(socket.SHUT_RDWR)
            for each in (self._reader, self._stream, self._socket):
                each.close()
        return self._stderr.decode(errors="replace")
