"""How often files are opened, by any process and under any name, as the kernel's inotify tells."""

import ctypes
import os
import struct
from collections import Counter
from contextlib import suppress

_OPEN = 0x20
_CLOSE = 0x18
"""Watched too, because the kernel merges equal events that follow each other."""
_EVENT = struct.Struct("iIII")

_libc = ctypes.CDLL(None, use_errno=True)


class Opens:
    def __init__(self) -> None:
        self._queue: int = _checked(_libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC), "inotify")
        self.counts = Counter[int]()
        """By the number that `watch` gave."""

    def fileno(self) -> int:
        return self._queue

    def watch(self, path: str) -> int:
        """Returns the file's number, which is the same for each of its names."""
        return _checked(_libc.inotify_add_watch(self._queue, os.fsencode(path), _OPEN | _CLOSE), path)

    def catch_up(self) -> None:
        with suppress(BlockingIOError):
            while True:
                events = _EVENT.iter_unpack(os.read(self._queue, 1 << 16))  # An event of a file carries no name.
                self.counts.update(number for number, mask, _, _ in events if mask & _OPEN)

    def close(self) -> None:
        os.close(self._queue)


def _checked(result: int, subject: str) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), subject)
    return result
