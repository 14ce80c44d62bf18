"""When a failed request to a model is sent again. The agent's clock does not count that wait."""

import math
import random
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from pytest_dataclaw.agents.faults import LONGEST_WAIT, ModelError, rule_for
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.toolbox.clock import Clock

REQUEST_RETRIES = 5
RESTART_PAUSE = 15.0


class Retries:
    """The tries of one request."""

    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._allowed = request_retries(settings)
        self._scale = restart_pause(settings) / RESTART_PAUSE
        self._clock = clock
        self._done = 0
        self._sent_at = time.monotonic()

    def pause_after(self, error: ModelError) -> float | None:
        """The seconds to wait before the next try, which the clock has been given back. None if there is to be none."""
        if self._done >= self._allowed or rule_for(error).action != "retry":
            return None
        if time.monotonic() - self._sent_at > LONGEST_WAIT:
            # A request that takes this long to fail gets only one more try.
            self._allowed = self._done + 1
        # A limit on tokens is counted by the minute, so the pauses after a 429 add up to one.
        first = 2.0 if error.status == 429 else 0.5
        backoff = min(first * 2 ** min(self._done, 10), 60) * self._scale * random.uniform(1, 1.2)
        pause = backoff if error.retry_after is None else error.retry_after
        next_at = time.monotonic() + pause
        if pause > LONGEST_WAIT or not self._clock.give_back(self._sent_at, next_at):
            return None
        self._done, self._sent_at = self._done + 1, next_at
        return pause


def http_error(status: int | None, headers: Mapping[str, str], body: str) -> ModelError:
    """A provider's refusal, with the wait that it asks for. `headers` are looked up in lower case."""
    asked = headers.get("retry-after", "")
    gemini = re.search(r'"retryDelay":\s*"([\d.]+)s"', body)
    readings: list[Callable[[], float]] = [
        lambda: float(headers.get("retry-after-ms", "")) / 1000,
        lambda: float(asked),
        lambda: parsedate_to_datetime(asked).timestamp() - time.time(),
        lambda: float(gemini[1] if gemini else ""),
    ]
    for read in readings:
        with suppress(ValueError, OverflowError):
            if 0 <= (seconds := read()) < math.inf:
                return ModelError(status, body, seconds)
    return ModelError(status, body)


def request_retries(settings: Settings) -> int:
    """How often one request is repeated before the trial starts again."""
    text = settings.environ.get("DCE_REQUEST_RETRIES", "").strip() or str(REQUEST_RETRIES)
    if not text.isdecimal():
        raise SetupError(f"DCE_REQUEST_RETRIES is {text!r}: set it to a whole number, 0 or more")
    return int(text)


def restart_pause(settings: Settings) -> float:
    """The seconds before a trial's second attempt. The pauses between requests grow and shrink with it."""
    text = settings.environ.get("DCE_RETRY_PAUSE", "").strip()
    with suppress(ValueError):
        if 0 <= (seconds := float(text or RESTART_PAUSE)) < math.inf:
            return seconds
    raise SetupError(f"DCE_RETRY_PAUSE is {text!r}: set it to a number of seconds, 0 or more")
