"""What a kind works with during one trial: the settings, the runtime, the worker's engines and the clock."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pytest_dataclaw.engines import Engine
from pytest_dataclaw.engines.pool import EnginePool
from pytest_dataclaw.settings import Settings


class Bench:
    def __init__(self, settings: Settings, pool: EnginePool) -> None:
        self.settings = settings
        self.pool = pool
        self.runtime = pool.runtime
        self.seconds: dict[str, float] = Counter()  # type: ignore[assignment]
        self._phases: list[str] = []

    def engine(self, name: str, data: Sequence[Path] = ()) -> Engine:
        """A started, healthy engine: another one than before, if that one failed."""
        with self.timed("engine_start"):
            return self.pool.get(name, data)

    @contextmanager
    def timed(self, phase: str) -> Iterator[None]:
        """Count the time under one of the record's timings, and not also under the phase around it."""
        started = time.monotonic()
        self._phases.append(phase)
        try:
            yield
        finally:
            spent = time.monotonic() - started
            self.seconds[self._phases.pop()] += spent
            if self._phases:
                self.seconds[self._phases[-1]] -= spent
