"""The life of one trial, the same for every kind of task and every agent:

    load -> the agent works in a sandbox, through tools -> agent stopped -> collect -> grade -> record

Whatever fails on the way that is not the agent's doing leaves the trial not judged. It never becomes a score.
"""

import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field

from pytest_dataclaw import progress, recording
from pytest_dataclaw.agents import Agent, Job, Outcome
from pytest_dataclaw.engines import Engine, engine_class
from pytest_dataclaw.engines.pool import EnginePool
from pytest_dataclaw.errors import DceError, HarnessError, SetupError
from pytest_dataclaw.kinds import kind_named
from pytest_dataclaw.kinds.base import Stage, Submission, Task
from pytest_dataclaw.kinds.bench import Bench
from pytest_dataclaw.results.record import Record, Timings
from pytest_dataclaw.sandbox import Runtime, Sandbox
from pytest_dataclaw.sandbox.bare import Bare
from pytest_dataclaw.submission import json_line, to_files
from pytest_dataclaw.toolbox import Toolbox
from pytest_dataclaw.toolbox.server import install_claw

ATTEMPTS = 4
FIRST_PAUSE = 15.0


@dataclass
class Trial:
    record: Record
    files: dict[str, bytes] = field(default_factory=dict)
    stops_run: bool = False

    def note(self, **fields: object) -> None:
        self.record = self.record.model_copy(update=fields)


def prepare_agent(agent: Agent, runtime: Runtime) -> None:
    """Raise `SetupError` if this agent could not work on any task."""
    if runtime.unprotected and not agent.control and not agent.on_host:
        raise SetupError(f"{agent.name} needs a sandbox. {runtime.unprotected}. --dce-no-sandbox runs it without one.")
    for mount in agent.settings.mounts:
        runtime.hidden.under(mount)
    if unset := [name for name in agent.settings.inherit if name not in agent.settings.environ]:
        raise SetupError(f"--dce-env={unset[0]}: no such variable is set, in the environment or in .env")
    agent.prepare(runtime)


def run_trial(
    task: Task, agent: Agent, repeat: int, pool: EnginePool, equip: Callable[[], Engine | None] | None = None
) -> Trial:
    """`equip`, if given, makes room in the pool itself, and may supply the task's engine in place of the pool's."""
    started = time.monotonic()
    trial, bench = Trial(recording.blank_record(task, agent, repeat)), Bench(agent.settings, pool)
    try:
        pool.runtime.hidden.add(task.sources)
        with bench.timed("engine_start"):
            if equip is None:
                pool.make_room(task.engines)
            elif supplied := equip():
                pool.adopt(supplied)
        submission = _until_no_outage(trial, task, agent, bench)
        with bench.timed("grade"):
            trial.record = recording.graded(trial.record, kind_named(task.kind).grade(task, submission, bench))
        trial.note(versions={**recording.versions(task, pool.runtime), **trial.record.versions})
    except DceError as error:
        trial.note(reason=str(error))
        trial.stops_run = isinstance(error, SetupError)
    except Exception:
        pool.close()
        trial.note(reason=f"pytest-dataclaw itself failed; please report this:\n{traceback.format_exc()}")
    finally:
        if agent.settings.fresh_engine:
            pool.close()
    seconds = {**bench.seconds, "total": time.monotonic() - started}
    trial.note(timings=Timings(**{phase: round(spent, 3) for phase, spent in seconds.items()}))
    trial.files["usage.json"] = json_line(trial.record.usage.model_dump())
    trial.record, trial.files = recording.blanked(trial.record, trial.files, agent)
    return trial


def _until_no_outage(trial: Trial, task: Task, agent: Agent, bench: Bench) -> Submission:
    """After a passing fault of the model's provider, the agent starts again from clean state, with a new clock."""
    while True:
        attempt = trial.record.attempts
        outcome, submission = _attempt(trial, task, agent, bench)
        if not (fault := outcome.fault):
            return submission
        if not fault.retry or attempt == ATTEMPTS:
            trial.note(termination=None)
            raise (SetupError if fault.stop_run else HarnessError)(fault.reason)
        pause = float(agent.settings.environ.get("DCE_RETRY_PAUSE") or FIRST_PAUSE) * 3 ** (attempt - 1)
        progress.say(f"{task.id}: the model's provider failed; attempt {attempt + 1} starts in {pause:g} s")
        time.sleep(pause)
        trial.note(attempts=attempt + 1)


def _attempt(trial: Trial, task: Task, agent: Agent, bench: Bench) -> tuple[Outcome, Submission]:
    with bench.timed("load"):
        stage = kind_named(task.kind).stage(task, bench)
    runtime = Bare(agent.settings) if agent.on_host else bench.runtime
    timeout = agent.settings.timeout or task.timeout
    with runtime.start(agent.spec(runtime)) as sandbox:
        limits = {"agent": sandbox.spec.memory_mb, **{name: engine_class(name).memory_mb for name in task.engines}}
        trial.note(isolation=runtime.isolation, memory_limits_mb={} if runtime.isolation == "none" else limits)
        sandbox.put(sandbox.workspace, {**stage.files, "TASK.md": stage.prompt.encode()})
        toolbox = Toolbox(stage.tools, sandbox, timeout)
        env = {**install_claw(toolbox, sandbox), **_passed_on(agent, stage, sandbox)}
        at_work = progress.ticking(lambda: f"{task.id}: {agent.name} is at work, after {len(toolbox.calls)} tool calls")
        with bench.timed("agent"), at_work:
            outcome = agent.work(Job(stage.prompt, sandbox, toolbox, env, timeout, stage.reference))
        _note_outcome(trial, stage.prompt, outcome, toolbox)
        sandbox.stop_processes()
        toolbox.close()
        sandbox.remove(*(f"{sandbox.workspace}/{name}" for name in stage.discarded))
        files = sandbox.get(sandbox.workspace, first=stage.deliverables)
    with bench.timed("grade"):
        left = stage.collect()
    submission = Submission(files, toolbox.calls, left.tables, left.facts)
    trial.files |= to_files(submission, stage.deliverables)
    return outcome, submission


def _passed_on(agent: Agent, stage: Stage, sandbox: Sandbox) -> dict[str, str]:
    env = {name: agent.settings.environ[name] for name in agent.settings.inherit}
    if agent.settings.direct and stage.direct:
        port, url = stage.direct()
        env["DCE_DATABASE_URL"] = url.replace("{port}", str(sandbox.expose(port)))
    return env


def _note_outcome(trial: Trial, prompt: str, outcome: Outcome, toolbox: Toolbox) -> None:
    trial.note(
        termination=outcome.termination,
        usage=trial.record.usage + outcome.usage,
        tool_calls=len(toolbox.calls),
        refused_hosts=sorted({*trial.record.refused_hosts, *outcome.refused_hosts}),
        versions={"agent": outcome.version} if outcome.version else {},
    )
    steps = recording.trajectory(trial.record, prompt, outcome, toolbox.calls)
    trial.files = {"prompt.md": prompt.encode(), "agent.log": outcome.log, "trajectory.json": json_line(steps)}
