"""An agent's time limit, which does not count its waits for a provider that has failed."""

from __future__ import annotations

import threading
import time

MOST_GIVEN_BACK = 3600
"""The seconds of waiting that one attempt may get back. Without a bound, an attempt might never end."""


class Clock:
    """Times are those of `time.monotonic()`. What is given back to this clock is also given back to `outer`."""

    def __init__(self, seconds: float, outer: Clock | None = None) -> None:
        self.deadline = time.monotonic() + seconds
        self.given_back = 0.0
        self._outer = outer
        self._stopped_until = 0.0
        self._lock = threading.Lock()

    @property
    def left(self) -> float:
        return max(0, self.deadline - time.monotonic())

    def give_back(self, start: float, end: float) -> bool:
        """Leave out this span. Spans that overlap count once. False if the time is up, or too much was given back."""
        with self._lock:
            seconds = max(0, end - max(start, self._stopped_until))
            if not self.left or self.given_back + seconds > MOST_GIVEN_BACK:
                return False
            self._stopped_until = max(end, self._stopped_until)
            self.deadline += seconds
            self.given_back += seconds
        if self._outer:
            self._outer.give_back(start, end)
        return True
