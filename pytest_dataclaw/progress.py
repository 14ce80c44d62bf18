"""Word of anything slow, such as an install or a wait for memory, for the person at the terminal."""

import itertools
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_sinks: list[Callable[[str], None]] = [lambda line: print(line, file=sys.stderr, flush=True)]


def say(message: str) -> None:
    _sinks[-1](f"dataclaw: {message}")


def redirect(sink: Callable[[str], None]) -> Callable[[], None]:
    """Send messages to `sink`. Returns the function that undoes it."""
    _sinks.append(sink)
    return lambda: _sinks.remove(sink)


@contextmanager
def ticking(message: Callable[[], str], every: float = 60) -> Iterator[None]:
    """Say `message()` and the time so far, now and then, for as long as the block runs."""
    done = threading.Event()

    def tick() -> None:
        for ticks in itertools.count(1):
            if done.wait(every):
                return
            say(f"{message()} ({ticks * every:g} s)")

    threading.Thread(target=tick, daemon=True).start()
    try:
        yield
    finally:
        done.set()
