"""Drive a trial with an agent, and start it again after an outage of the model's provider."""

import time

from pytest_dataclaw import progress
from pytest_dataclaw.agents import Agent
from pytest_dataclaw.agents.retries import restart_pause
from pytest_dataclaw.errors import HarnessError, SetupError
from pytest_dataclaw.kinds.base import Task
from pytest_dataclaw.sandbox import Runtime
from pytest_dataclaw.trial.pool import EnginePool
from pytest_dataclaw.trial.session import EngineOverride, Trial, TrialSession

ATTEMPTS = 4
SILENT_PAUSES = 4
"""While attempts get no answer at all, they go on for this many first pauses, and for a minute at least."""


def prepare_agent(agent: Agent, runtime: Runtime) -> None:
    """Raise `SetupError` if this agent could not work on any task."""
    if runtime.unprotected and not agent.control and not agent.on_host:
        raise SetupError(f"{agent.name} needs a sandbox. {runtime.unprotected}. --dce-no-sandbox runs it without one.")
    for mount in agent.settings.mounts:
        runtime.hidden.under(mount)
    if unset := [name for name in agent.settings.inherit if name not in agent.settings.environ]:
        raise SetupError(f"--dce-env={unset[0]}: no such variable is set, in the environment or in .env")
    restart_pause(agent.settings)
    agent.prepare(runtime)


def run_trial(
    task: Task,
    agent: Agent,
    repeat: int,
    pool: EnginePool,
    engine_override: EngineOverride | None = None,
    next_task: Task | None = None,
) -> Trial:
    def status() -> str:
        return f"{task.id}: {agent.name} is at work, after {len(session.job.toolbox.calls)} tool calls"

    with TrialSession(task, agent, pool, repeat) as session:
        first_pause, silent_for = restart_pause(agent.settings), 0.0
        for attempt in range(1, ATTEMPTS + 1):
            session.trial.note(attempts=attempt)
            job = session.open(engine_override, next_task)
            started = time.monotonic()
            with progress.ticking(status):
                outcome = agent.work(job)
            session.finish(outcome)
            if not (fault := outcome.fault):
                break
            session.trial.note(termination=None)
            pause = first_pause * 3 ** (attempt - 1)
            worked = outcome.steps or job.toolbox.calls
            silent_for = pause if worked else silent_for + time.monotonic() - started + pause
            is_down = not worked and silent_for > max(SILENT_PAUSES * first_pause, 60)
            if not fault.retry or attempt == ATTEMPTS or is_down:
                session.trial.fault = fault
                raise HarnessError(fault.reason)
            progress.say(f"{task.id}: the model's provider failed; attempt {attempt + 1} starts in {pause:g} s")
            time.sleep(pause)
        session.grade()
    return session.record()
