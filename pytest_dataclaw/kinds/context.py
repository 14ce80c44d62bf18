"""What a kind works with during one trial: the settings, the runtime, the worker's engines and the clock."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Protocol

from pytest_dataclaw.engines import Engine
from pytest_dataclaw.interrupts import stop_if_interrupted
from pytest_dataclaw.kinds.base import Script, Submission
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.sandbox import Finished, Runtime
from pytest_dataclaw.settings import Settings


class Engines(Protocol):
    runtime: Runtime

    def get(self, name: str, data: Sequence[Path] = ()) -> Engine: ...

    def stop(self, name: str) -> None: ...


class TrialContext:
    def __init__(self, settings: Settings, pool: Engines) -> None:
        self.settings = settings
        self.pool = pool
        self.runtime = pool.runtime
        self.seconds: dict[str, float] = Counter()  # type: ignore[assignment]
        self._phases: list[str] = []

    def engine(self, name: str, data: Sequence[Path] = ()) -> Engine:
        """A started, healthy engine: a new one, if the last one failed."""
        with self.timed("engine_start"):
            return self.pool.get(name, data)

    @contextmanager
    def timed(self, phase: str) -> Iterator[None]:
        """Count the time under one of the record's timings, and not also under the phase around it."""
        stop_if_interrupted()
        started = time.monotonic()
        self._phases.append(phase)
        try:
            yield
        finally:
            spent = time.monotonic() - started
            self.seconds[self._phases.pop()] += spent
            if self._phases:
                self.seconds[self._phases[-1]] -= spent


class Played(NamedTuple):
    record: Record
    submission: Submission
    process: Finished


class CheckContext(TrialContext):
    def __init__(self, settings: Settings, pool: Engines, play: Callable[[Script], Played]) -> None:
        super().__init__(settings, pool)
        self.play = play
        """Run a script as a real trial of the task under check. It raises if that trial cannot be judged."""
