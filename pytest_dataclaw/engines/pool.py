"""One worker's engines: started on first use, kept warm, and replaced when they fail or wear."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from pytest_dataclaw import progress
from pytest_dataclaw.engines import Engine, engine_class
from pytest_dataclaw.engines.memory import Claim
from pytest_dataclaw.sandbox import Runtime, Spec
from pytest_dataclaw.sandbox.install import cache_folder

ENGINE_SHARE = 0.6
"""Of its limit, which is for a runaway query. At work an engine takes less than half of it."""

AGENT_SHARE_MB = 512
"""Claimed for a worker and its agent, which seldom come near the agent's limit."""


class EnginePool:
    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self._running: dict[str, Engine] = {}
        self._claim: Claim | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def make_room(self, names: Sequence[str]) -> None:
        """Before a trial: stop what is worn or in the way, and wait until there is memory for these engines."""
        wants_jvm = any(engine_class(name).jvm for name in names)
        for name, engine in list(self._running.items()):
            if (wants_jvm and engine.jvm and name not in names) or (engine.healthy() and engine.worn()):
                self.stop(name)
        if self._claim is None:
            self._claim = Claim(cache_folder() / "claims" / self.runtime.name, int(self.runtime.memory_mb() * 0.9))
        if not self._claim.try_to_hold(_megabytes({*names, *self._running})):
            self.close()
            self._claim.wait_to_hold(_megabytes({*names}))

    def get(self, name: str, data: Sequence[Path] = ()) -> Engine:
        """A started, healthy engine that is not yet wiped. `data` is files of the host that it must be able to read."""
        engine = self._running.get(name)
        if engine and engine.sandbox.alive and set(data) <= set(engine.sandbox.spec.data) and engine.healthy():
            return engine
        self.stop(name)
        cls = engine_class(name)
        if not cls.embedded:
            progress.say(f"starting {cls.label} {cls.version}")
        engine = cls(self.runtime.start(Spec(name, cls.environments, data=tuple(data), memory_mb=cls.memory_mb)))
        try:
            engine.start()
        except BaseException:
            engine.sandbox.kill()
            raise
        self._running[name] = engine
        return engine

    def adopt(self, engine: Engine) -> None:
        """Use this engine, which a fixture supplied, in place of the pool's own."""
        self._running[engine.name] = engine

    def stop(self, name: str) -> None:
        if engine := self._running.pop(name, None):
            engine.close()

    def close(self) -> None:
        for name in list(self._running):
            self.stop(name)
        if self._claim:
            self._claim.release()


def _megabytes(names: set[str]) -> int:
    return AGENT_SHARE_MB + int(ENGINE_SHARE * sum(engine_class(name).memory_mb for name in names))
