"""Word of anything slow, such as an install or a wait for memory, for the person at the terminal."""

import sys
from collections.abc import Callable

_sinks: list[Callable[[str], None]] = [lambda line: print(line, file=sys.stderr, flush=True)]


def say(message: str) -> None:
    _sinks[-1](f"dataclaw: {message}")


def redirect(sink: Callable[[str], None]) -> Callable[[], None]:
    """Send messages to `sink`. Returns the function that undoes it."""
    _sinks.append(sink)
    return lambda: _sinks.remove(sink)
