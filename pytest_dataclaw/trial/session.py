"""The life of one trial, the same for every kind of task and for whoever drives it:

    with TrialSession(task, agent, pool) as session:
        job = session.open()         # load the data, start the sandbox and the tools
        ...                          # agent.work(job), or session.call and session.shell
        session.finish(outcome)      # stop the agent and collect what it left
        session.grade()
    trial = session.record()

An exception inside the block ends the block and leaves the trial not judged. It never becomes a score.
A session wipes its pool's engines, so sessions that are open at the same time need a pool each.
"""

import time
import traceback
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any, Self

from pytest_dataclaw.agents import Agent, Fault, Job, Outcome
from pytest_dataclaw.agents.person import External
from pytest_dataclaw.engines import Engine, engine_spec
from pytest_dataclaw.errors import DceError, SetupError
from pytest_dataclaw.interrupts import stop_if_interrupted
from pytest_dataclaw.kinds import kind_named
from pytest_dataclaw.kinds.base import Submission, Task
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.results.record import Record, Timings
from pytest_dataclaw.sandbox import Finished
from pytest_dataclaw.sandbox.unsandboxed import Unsandboxed
from pytest_dataclaw.toolbox import Call, Toolbox
from pytest_dataclaw.toolbox.server import install_claw
from pytest_dataclaw.toolbox.shell import run_shell
from pytest_dataclaw.trial import recording
from pytest_dataclaw.trial.ahead import preparing
from pytest_dataclaw.trial.files import json_line, to_files
from pytest_dataclaw.trial.grading import graded
from pytest_dataclaw.trial.pool import EnginePool
from pytest_dataclaw.trial.task_files import file_warnings

EngineOverride = Callable[[], Engine | None]
"""Makes room in the pool itself, and may supply the task's engine in place of the pool's."""


@dataclass
class Trial:
    record: Record
    files: dict[str, bytes] = field(default_factory=dict)
    stops_run: bool = False
    fault: Fault | None = None
    """The provider's fault for which it was not judged."""

    def note(self, **fields: object) -> None:
        self.record = self.record.model_copy(update=fields)


class TrialSession:
    job: Job
    submission: Submission

    def __init__(self, task: Task, agent: Agent, pool: EnginePool, repeat: int = 1) -> None:
        self.task, self.agent = task, agent
        self._started = time.monotonic()
        self.trial = Trial(recording.blank_record(task, agent, repeat))
        self._pool = pool
        self._waited = 0.0
        self._context = TrialContext(agent.settings, pool)
        self._agent_clock, self._sandbox = ExitStack(), ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> bool:
        self._agent_clock.close()
        self._sandbox.close()
        if not isinstance(error, KeyboardInterrupt):
            stop_if_interrupted()
        if isinstance(error, DceError):
            self.trial.note(reason=str(error))
            self.trial.stops_run = isinstance(error, SetupError)
        elif isinstance(error, Exception):
            self._pool.close()
            self.trial.note(reason=f"pytest-dataclaw itself failed; please report this:\n{traceback.format_exc()}")
        if self.agent.settings.fresh_engine:
            self._pool.close()
        return isinstance(error, Exception)

    def open(self, engine_override: EngineOverride | None = None, next_task: Task | None = None) -> Job:
        """Start from clean state, with a new clock. After `finish` it may be called again, for another attempt."""
        task, settings = self.task, self.agent.settings
        self._pool.runtime.hidden.add(task.sources)
        with self._context.timed("engine_start"):
            if engine_override is None:
                self._pool.make_room(task.engines)
            elif supplied := engine_override():
                self._pool.adopt(supplied)
        with self._context.timed("load"):
            kind = kind_named(task.kind)
            self.trial.note(warnings=file_warnings(task))
            stage = self._stage = kind.stage(task, self._context)
            self.trial.note(data_hash=kind.data_hash(task, self._context))
        runtime = Unsandboxed(settings) if self.agent.on_host else self._pool.runtime
        sandbox = self._sandbox.enter_context(runtime.start(self.agent.spec(runtime)))
        limits = {"agent": sandbox.spec.memory_mb, **{name: engine_spec(name).memory_mb for name in task.engines}}
        isolation = "external" if isinstance(self.agent, External) else runtime.isolation
        self.trial.note(isolation=isolation, memory_limits_mb={} if runtime.isolation == "none" else limits)
        sandbox.put(sandbox.workspace, {**stage.files, "TASK.md": stage.prompt.encode()})
        timeout = settings.timeout or task.timeout
        toolbox = Toolbox(stage.tools, sandbox, timeout)
        env = install_claw(toolbox, sandbox) | {name: settings.environ[name] for name in settings.inherit}
        if settings.direct and stage.direct:
            port, url = stage.direct()
            env["DCE_DATABASE_URL"] = url.replace("{port}", str(sandbox.expose(port)))
        ahead = [task] if next_task is None or next_task.manifest == task.manifest else [task, next_task]
        self._agent_clock.enter_context(preparing(ahead, settings, self._pool.runtime.name))
        self._agent_clock.enter_context(self._context.timed("agent"))
        self.job = Job(stage.prompt, sandbox, toolbox, env, timeout, stage.reference)
        return self.job

    def call(self, tool: str, arguments: Mapping[str, Any] | None = None) -> Call:
        return self.job.toolbox.call(tool, arguments)

    def shell(self, command: str) -> Finished:
        """Run a bash command in the workspace, for no longer than the trial has left."""
        return run_shell(self.job.sandbox, command, self.job.env, self.job.toolbox.seconds_left())

    def finish(self, outcome: Outcome) -> None:
        self._agent_clock.close()
        job, stage, trial = self.job, self._stage, self.trial
        trial.note(
            termination=outcome.termination,
            usage=trial.record.usage + outcome.usage,
            tool_calls=len(job.toolbox.calls),
            refused_hosts=sorted({*trial.record.refused_hosts, *outcome.refused_hosts}),
            versions={"agent": outcome.version} if outcome.version else {},
            provider=outcome.provider,
            agent_warnings=list(outcome.warnings),
        )
        self._waited += outcome.waited
        steps = recording.trajectory(trial.record, job.prompt, outcome, job.toolbox.calls)
        trial.files = {"prompt.md": job.prompt.encode(), "agent.log": outcome.log, "trajectory.json": json_line(steps)}
        with self._sandbox:
            job.sandbox.stop_processes()
            job.toolbox.close()
            job.sandbox.remove(*(f"{job.sandbox.workspace}/{name}" for name in stage.discarded))
            files = job.sandbox.get(job.sandbox.workspace, first=stage.deliverables)
        with self._context.timed("grade"):
            collected = stage.collect()
        self.submission = Submission(files, job.toolbox.calls, collected.tables, collected.facts)
        trial.files |= to_files(self.submission, stage.deliverables, stage.files if stage.changes_only else None)

    def grade(self) -> None:
        _, files = recording.blanked(self.trial.record, {"log": self.trial.files["agent.log"]}, self.agent)
        with self._context.timed("grade"):
            self.trial.record = graded(self.trial.record, self.task, self.submission, self._context, *files.values())
        self.trial.note(versions=recording.versions(self.task, self._pool.runtime) | self.trial.record.versions)

    def record(self) -> Trial:
        """The record and its files, with every secret blanked. It is not judged unless `grade` has returned."""
        seconds = {**self._context.seconds, "total": time.monotonic() - self._started}
        seconds |= {"agent": max(seconds.get("agent", 0) - self._waited, 0), "provider_wait": self._waited}
        self.trial.note(timings=Timings(**{phase: round(spent, 3) for phase, spent in seconds.items()}))
        files = self.trial.files | {"usage.json": json_line(self.trial.record.usage.model_dump())}
        return Trial(*recording.blanked(self.trial.record, files, self.agent), self.trial.stops_run, self.trial.fault)
