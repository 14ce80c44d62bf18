"""The connections to the model, as the proxy sees them: which are open, and when they last carried a byte."""

import math
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress


class Traffic:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._open: set[socket.socket] = set()
        self.is_cut_off = False
        self._deadline: Callable[[], float] = lambda: math.inf
        self._last_byte = 0.0
        self._open_at_deadline = False

    def watch(self, deadline: Callable[[], float]) -> None:
        """Stopping an agent closes its connections, so what happens after its deadline is not noted."""
        self._deadline = deadline

    @property
    def last_silence(self) -> float:
        """For how many seconds nothing had passed either way when the limit came; 0 if no connection was open."""
        return self._deadline() - self._last_byte if self._open_at_deadline else 0.0

    def note_bytes(self) -> None:
        if (now := time.monotonic()) < self._deadline():
            self._last_byte = now

    @contextmanager
    def carrying(self, connection: socket.socket) -> Iterator[None]:
        with self._lock:
            if self.is_cut_off:
                raise ConnectionAbortedError
            self._open.add(connection)
            self._note_open()
        self.note_bytes()
        try:
            yield
        finally:
            with self._lock:
                self._open.remove(connection)
                self._note_open()

    def cut_off(self) -> None:
        """Hang up for good, so that no model goes on writing for an agent that is past its limit."""
        with self._lock:
            self.is_cut_off = True
            for connection in self._open:
                with suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)

    def _note_open(self) -> None:
        if time.monotonic() < self._deadline():
            self._open_at_deadline = bool(self._open)
