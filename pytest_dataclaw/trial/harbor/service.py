"""The program of an exported task's second container: `service install [ENGINE...]` and `service serve`.

The agent's container shares only the workspace and claw's socket with this one. The socket offers the task's tools and
nothing else. Grading starts when Harbor, having stopped the agent, creates a file that only this container has.
"""

import json
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from pytest_dataclaw.agents import Agent, Job, Outcome
from pytest_dataclaw.engines import engine_spec
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.kinds import load_task
from pytest_dataclaw.kinds.pipeline.runners import RUNNER_ENVIRONMENTS
from pytest_dataclaw.results.store import write_trial
from pytest_dataclaw.sandbox import BASE, Runtime, Spec, open_runtime
from pytest_dataclaw.sandbox.install import cache_folder, install
from pytest_dataclaw.sandbox.link import in_background
from pytest_dataclaw.sandbox.local import BUBBLEWRAP
from pytest_dataclaw.sandbox.spec import PREFIXES
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.suites.dab.validator import VALIDATOR
from pytest_dataclaw.suites.harbor import layout
from pytest_dataclaw.toolbox.server import serve_request
from pytest_dataclaw.trial.pool import EnginePool
from pytest_dataclaw.trial.session import Trial, TrialSession

_CONNECTIONS = 32
"""Further ones wait, so that no agent can exhaust this process."""
_SILENT_SECONDS = 60


class Order(BaseModel):
    """What the export tells the service."""

    manifest: str
    """Relative to `layout.HOME`."""
    suite: str
    seed: int
    options: dict[str, Any]

    def settings(self) -> Settings:
        return Settings("local", output=Path(layout.RESULT), seed=self.seed).with_kind_options(self.options)


class HarborAgent(Agent):
    """Stands for the agent in the other container. The tools reach its files through this agent's sandbox."""

    name = "harbor"

    def spec(self, runtime: Runtime) -> Spec:
        return replace(super().spec(runtime), workspace=Path(layout.WORKSPACE))

    def work(self, job: Job) -> Outcome:
        server = socket.socket(socket.AF_UNIX)
        server.bind(layout.SOCKET)
        Path(layout.SOCKET).chmod(0o666)
        server.listen(1024)

        def attend() -> None:
            while True:
                with suppress(OSError), server.accept()[0] as connection:
                    connection.settimeout(_SILENT_SECONDS)
                    serve_request(job.toolbox, connection)

        for _ in range(_CONNECTIONS):
            in_background(attend)
        Path(layout.OPENED).touch()
        while not Path(layout.FINISH).exists():
            # Harbor keeps the agent's time, and starts later than we do. Here the limit only bounds each call.
            job.toolbox.clock.deadline = time.monotonic() + job.timeout
            time.sleep(0.2)
        # The sandbox can read and remove only what its own user owns, and the agent may have acted as any user.
        subprocess.run(["chown", "-hR", "0:0", layout.WORKSPACE], check=False)
        return Outcome("finished")


def _hold(order: Order) -> Trial:
    settings = order.settings()
    task, agent = load_task(Path(layout.HOME, order.manifest), settings), HarborAgent(settings)
    with EnginePool(open_runtime(settings)) as pool, TrialSession(task, agent, pool) as session:
        if pool.runtime.unprotected:
            raise SetupError(
                f"the {layout.SERVICE} service needs the cap_add and security_opt of its docker-compose.yaml, and this"
                f" sandbox does not grant them. {pool.runtime.unprotected}"
            )
        session.finish(agent.work(session.open()))
        session.grade()
    trial = session.record()
    trial.note(isolation="harbor", setup={**trial.record.setup, "suite": order.suite, "driver": "harbor"})
    return trial


def serve() -> None:
    trial = _hold(Order.model_validate_json(Path(layout.ORDER).read_bytes()))
    record, partial = trial.record, Path(tempfile.mkdtemp(dir=layout.HOME))
    (partial / "result").mkdir()
    write_trial(partial, record, trial.files).rename(partial / "result" / layout.RECORD)
    if record.status == "scored":
        reward = {"reward": record.artifact_score, "solved": int(record.solved), "overall": record.overall_score}
        (partial / "result" / layout.REWARD).write_text(json.dumps(reward), encoding="utf-8")
    (partial / "result").rename(layout.RESULT)
    Path(layout.OPENED).touch()
    while True:  # Harbor copies the result out of the running container.
        time.sleep(3600)


def install_environments(*engines: str) -> None:
    for name in engines:
        of_runner = RUNNER_ENVIRONMENTS.get(name)
        for environment in (of_runner,) if of_runner else engine_spec(name).environments:
            install(environment)
    install(BUBBLEWRAP)
    install(VALIDATOR)
    # The agent's container has the Python of every sandbox, at the path that it was built for.
    base, link = install(BASE), Path(PREFIXES, BASE.name)
    if not link.exists():
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(base)
    shutil.rmtree(cache_folder() / "packages", ignore_errors=True)


if __name__ == "__main__":
    if sys.argv[1] == "install":
        install_environments(*sys.argv[2:])
    else:
        serve()
