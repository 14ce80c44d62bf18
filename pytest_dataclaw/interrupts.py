"""Make Ctrl-C stop a run, although DuckDB turns it into an ordinary error and a task's code may catch it."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class _Handler:
    pressed = False

    def __call__(self, *_: object) -> None:
        self.pressed = True
        raise KeyboardInterrupt


@contextmanager
def remembering_interrupts() -> Iterator[None]:
    """After Ctrl-C the block ends with `KeyboardInterrupt`, whatever became of the first one."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, handler := _Handler())
    try:
        yield
    except KeyboardInterrupt:
        handler.pressed = False
        raise
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if handler.pressed:
            raise KeyboardInterrupt from None


def stop_if_interrupted() -> None:
    """Call it before anything is concluded from work that Ctrl-C may have cut short."""
    handler = signal.getsignal(signal.SIGINT)
    if isinstance(handler, _Handler) and handler.pressed:
        raise KeyboardInterrupt from None
