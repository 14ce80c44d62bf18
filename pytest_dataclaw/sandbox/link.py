"""Many two-way channels over one byte stream, each with its own flow control.

The host and the guest run this same file, so it uses only the standard library. A channel carries bytes, and also
small JSON messages (notes) that do not wait behind the bytes. A slow reader delays only its own channel.
"""

import itertools
import json
import socket
import struct
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress

Note = dict[str, object]

_OPEN, _DATA, _END, _NOTE, _CREDIT, _CLOSE = range(6)
_HEADER = struct.Struct("!BII")
_CHUNK = 256 * 1024
_WINDOW = 8 * 1024 * 1024


def in_background(target: Callable[..., object], *args: object) -> threading.Thread:
    thread = threading.Thread(target=target, args=args, daemon=True)
    thread.start()
    return thread


class Channel:
    def __init__(self, link: "Link", number: int) -> None:
        self._link = link
        self._number = number
        self._changed = threading.Condition()
        self._chunks: deque[bytes] = deque()
        self._notes: deque[Note] = deque()
        self._credit = _WINDOW
        self._owed = 0
        self._ended = False
        self.closed = False

    def send(self, data: bytes | memoryview) -> None:
        data = memoryview(data)
        for start in range(0, len(data), _CHUNK):
            chunk = data[start : start + _CHUNK]
            with self._changed:
                self._changed.wait_for(lambda: self._credit > 0 or self.closed)
                if self.closed:
                    raise BrokenPipeError
                self._credit -= len(chunk)
            self._link.write(_DATA, self._number, chunk)

    def end(self) -> None:
        """Say that no more bytes follow."""
        self._link.write(_END, self._number)

    def receive(self, timeout: float | None = None) -> bytes:
        """Return the next bytes, or empty bytes when no more will come."""
        with self._changed:
            if not self._changed.wait_for(lambda: self._chunks or self._ended or self.closed, timeout):
                raise TimeoutError
            chunk = self._chunks.popleft() if self._chunks else b""
            self._owed += len(chunk)
            repay = self._owed if self._owed > _WINDOW // 4 else 0
            self._owed -= repay
        if repay:
            self._link.write(_CREDIT, self._number, str(repay).encode())
        return chunk

    def send_note(self, note: Note) -> None:
        self._link.write(_NOTE, self._number, json.dumps(note).encode())

    def receive_note(self, timeout: float | None = None) -> Note | None:
        """The next note, or None once the channel is closed."""
        with self._changed:
            if not self._changed.wait_for(lambda: self._notes or self.closed, timeout):
                raise TimeoutError
            return self._notes.popleft() if self._notes else None

    def close(self) -> None:
        """Close both directions. What was sent before can still be received."""
        if not self.closed:
            self._link.write(_CLOSE, self._number)
            self.deliver(_CLOSE, b"")

    def deliver(self, kind: int, payload: bytes) -> None:
        with self._changed:
            if kind == _DATA:
                self._chunks.append(payload)
            elif kind == _NOTE:
                self._notes.append(json.loads(payload))
            elif kind == _CREDIT:
                self._credit += int(payload)
            elif kind == _END:
                self._ended = True
            else:
                self.closed = True
                self._link.channels.pop(self._number, None)
            self._changed.notify_all()

    def splice(self, connection: socket.socket) -> None:
        """Carry bytes both ways between this channel and a socket until both have ended, then close both."""

        def outward() -> None:
            with suppress(OSError):
                while data := connection.recv(_CHUNK):
                    self.send(data)
            self.end()

        with connection:
            with suppress(OSError):
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            other = in_background(outward)
            with suppress(OSError):
                while data := self.receive():
                    connection.sendall(data)
                connection.shutdown(socket.SHUT_WR)
                while other.is_alive() and not self.closed:
                    other.join(0.5)
            self.close()
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
            other.join()


class Link:
    def __init__(
        self,
        read: Callable[[int], bytes],
        write: Callable[[bytes], object],
        accept: Callable[[Note, Channel], None],
        first_number: int,
    ) -> None:
        """`read` is short only at the stream's end. The host numbers its channels 1, 3, ..., and the guest 2, 4, ..."""
        self._read = read
        self._write = write
        self._accept = accept
        self._numbers = itertools.count(first_number, 2)
        self._writing = threading.Lock()
        self.channels: dict[int, Channel] = {}
        self.alive = True

    def open(self, request: Note) -> Channel:
        number = next(self._numbers)
        channel = self.channels[number] = Channel(self, number)
        self.write(_OPEN, number, json.dumps(request).encode())
        if not self.alive:
            channel.deliver(_CLOSE, b"")
        return channel

    def write(self, kind: int, number: int, payload: bytes | memoryview = b"") -> None:
        # A broken stream is noticed by `serve`, which closes every channel.
        with self._writing, suppress(OSError, ValueError):
            self._write(_HEADER.pack(kind, number, len(payload)) + payload)

    def serve(self) -> None:
        """Deliver what arrives, until the stream ends."""
        with suppress(OSError, ValueError, struct.error):
            while True:
                kind, number, size = _HEADER.unpack(self._read(_HEADER.size))
                if size > _WINDOW:
                    break
                payload = self._read(size) if size else b""
                if kind == _OPEN:
                    opened = self.channels[number] = Channel(self, number)
                    try:
                        in_background(self._accept, json.loads(payload), opened)
                    except RuntimeError:  # The system cannot start another thread.
                        opened.close()
                elif channel := self.channels.get(number):
                    channel.deliver(kind, payload)
        self.alive = False
        for channel in list(self.channels.values()):
            channel.deliver(_CLOSE, b"")
