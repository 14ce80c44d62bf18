"""The transport to a guest in a container: its attached standard streams.

Standard input closes when this connection does, so the container ends with this process, however that ends.
"""

import socket
import struct
from contextlib import suppress
from typing import Any

from docker.errors import APIError, DockerException

_FRAME = struct.Struct("!BxxxI")
_STDOUT = 1


def cause_of(error: BaseException) -> str:
    """The daemon's own words, or else the system's, without the layers of HTTP client around them."""
    if isinstance(error, APIError) and error.explanation:
        return str(error.explanation)
    while inner := error.__cause__ or error.__context__:
        error = inner
    return " ".join(str(error).split())[:400]


class Attached:
    def __init__(self, container: Any) -> None:
        """Start a created container. It is attached first, so that no word of a failed start is lost."""
        self._container = container
        self._stdout = bytearray()
        self._stderr = b""
        self._stream: Any = None
        self._socket: Any = None
        try:
            self._stream = container.attach_socket(params={"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1})
            self._socket = getattr(self._stream, "_sock", self._stream)
            if isinstance(self._socket, socket.socket):
                self._socket.settimeout(None)
            container.start()
        except BaseException:
            self.close()
            raise

    def read(self, size: int) -> bytes:
        while len(self._stdout) < size and len(header := self._receive(_FRAME.size)) == _FRAME.size:
            stream, length = _FRAME.unpack(header)
            if stream == _STDOUT:
                self._stdout += self._receive(length)
            else:
                self._stderr = (self._stderr + self._receive(length))[:4000]
        data = bytes(self._stdout[:size])
        del self._stdout[:size]
        return data

    def write(self, data: bytes) -> None:
        self._socket.sendall(data)

    def close(self) -> str:
        container, self._container = self._container, None
        if container:
            with suppress(DockerException, OSError):
                try:
                    container.remove(v=True, force=True)
                except APIError:  # It has ended, and the daemon is removing it.
                    container.wait(condition="removed", timeout=60)
        if self._stream:
            with suppress(OSError, AttributeError):
                self._socket.shutdown(socket.SHUT_RDWR)
            self._stream.close()
            self._socket.close()
        return self._stderr.decode(errors="replace")

    def _receive(self, size: int) -> bytes:
        data = bytearray()
        while len(data) < size and (more := self._socket.recv(size - len(data))):
            data += more
        return bytes(data)
