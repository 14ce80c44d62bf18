"""A Python callable as an agent. It runs in this process, so nothing isolates it."""

import threading
import traceback
from collections.abc import Callable
from pathlib import Path

from pytest_dataclaw.agents.base import Agent, Fault, Job, Outcome
from pytest_dataclaw.agents.command import OUTAGE
from pytest_dataclaw.results.record import Usage
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.toolbox import Toolbox


class CallableAgent(Agent):
    """Calls `function(prompt, workspace, tools)`, which may return its token counts as a dict."""

    on_host = True

    def __init__(self, settings: Settings, model: str | None, function: Callable[[str, Path, Toolbox], object]) -> None:
        super().__init__(settings, model)
        self.function = function
        self.name = getattr(function, "__name__", type(function).__name__).strip("<>")  # type: ignore[misc]

    def work(self, job: Job) -> Outcome:
        outcomes = [Outcome("timeout")]

        def call() -> None:
            try:
                returned = self.function(job.prompt, Path(job.sandbox.workspace), job.toolbox)
                counts = returned if isinstance(returned, dict) else {}
                outcomes.append(Outcome("finished", Usage(**{key: counts.get(key) for key in Usage.model_fields})))
            except BaseException as error:
                outage = isinstance(error, SystemExit) and error.code == OUTAGE
                fault = Fault(f"the agent reported an outage by exiting with {OUTAGE}", retry=True) if outage else None
                outcomes.append(Outcome("crashed", log=traceback.format_exc().encode(errors="replace"), fault=fault))

        # A thread cannot be killed. One that outlives its time finds the tools closed and the workspace gone.
        thread = threading.Thread(target=call, daemon=True)
        thread.start()
        thread.join(job.timeout)
        return outcomes[-1]
