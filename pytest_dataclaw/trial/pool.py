"""One worker's engines: started on first use, kept warm, and replaced when they fail or need recycling."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from pytest_dataclaw import progress
from pytest_dataclaw.engines import Engine, engine_class, engine_spec
from pytest_dataclaw.sandbox import Runtime, Spec
from pytest_dataclaw.trial.memory import Claim, shared_room, trial_megabytes


class EnginePool:
    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self._running: dict[str, Engine] = {}
        self._claim: Claim | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def recycle(self, names: Sequence[str]) -> None:
        """Before a trial on these engines: stop those that need recycling or are in the way."""
        wants_jvm = any(engine_spec(name).jvm for name in names)
        for name, engine in list(self._running.items()):
            if (wants_jvm and engine.jvm and name not in names) or (engine.healthy() and engine.needs_recycling()):
                self.stop(name)

    def make_room(self, names: Sequence[str]) -> None:
        """Recycle, and wait for memory for these engines."""
        self.recycle(names)
        if self._claim is None:
            self._claim = Claim(*shared_room(self.runtime))
        if not self._claim.try_to_hold(trial_megabytes({*names, *self._running})):
            self.close()
            self._claim.wait_to_hold(trial_megabytes({*names}))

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
        if (running := self._running.get(engine.name)) and running.sandbox is not engine.sandbox:
            self.stop(engine.name)
        self._running[engine.name] = engine

    def stop(self, name: str) -> None:
        if engine := self._running.pop(name, None):
            engine.close()

    def close(self) -> None:
        for name in list(self._running):
            self.stop(name)
        if self._claim:
            self._claim.release()
