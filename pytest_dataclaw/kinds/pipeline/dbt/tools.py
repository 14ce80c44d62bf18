"""The tools of a dbt task: those of any pipeline task, and `dbt`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pytest_dataclaw.engines import Engine, Program, QueryError, Result
from pytest_dataclaw.kinds.pipeline.dbt.invocation import Invocation, invoke
from pytest_dataclaw.kinds.pipeline.dbt.project import PROJECT_FILE
from pytest_dataclaw.kinds.pipeline.steps.rehearsal import RehearsalTools
from pytest_dataclaw.kinds.pipeline.tools import CALL_SECONDS, PipelineTools, digest
from pytest_dataclaw.sandbox.client import SandboxError
from pytest_dataclaw.toolbox import Param, Reply, Request, Tool


class DbtTools(PipelineTools):
    @property
    def _params(self) -> Mapping[str, str]:
        return self._task.keys.params

    def all(self) -> list[Tool]:
        words = Param("arguments", "dbt's own, such as: build --select +orders", "strings", required=False)
        file = Param("file", "a file of plain SQL to run in its place", "file", required=False)
        run = Tool("run", "Run `dbt build` on the project, as the replay does.", (file,), self._run)
        dbt = Tool("dbt", "Run dbt on the project, with its profile and the task's parameters.", (words,), self._dbt)
        return [*(run if tool.name == "run" else tool for tool in super().all()), dbt]

    def _run(self, request: Request) -> Reply:
        if request.arguments.get("file", PROJECT_FILE) != PROJECT_FILE:
            return super()._run(request)
        return self._command(request, ["build"])

    def _dbt(self, request: Request) -> Reply:
        return self._command(request, request.arguments.get("arguments") or ["--help"])

    def _command(self, request: Request, arguments: Sequence[str]) -> Reply:
        box, runner = request.sandbox, self._task.runner
        program = Program(PROJECT_FILE, box.get(box.workspace, first=runner.deliverables), self._params)
        facts: dict[str, Any] = {"program": digest(runner.sources(program))}
        if "build" in arguments or "run" in arguments:  # This stands if dbt fails before it has results.
            facts["actions"] = [("write", name) for name in self._outputs]

        def run(engine: Engine) -> Result:
            seconds, runtime = min(CALL_SECONDS, request.seconds_left), self._warehouse.target.runtime
            done = invoke(engine, runtime, program.files, arguments, program.params, seconds)
            if done.ok or done.artifacts.statuses:
                facts.update(self._facts(done))
            if done.target:
                with suppress(SandboxError):  # The agent may have left no room, or no way, to write there.
                    box.put(f"{box.workspace}/target", done.target)
            if not done.ok:
                raise QueryError(done.log.strip())
            return Result(text=done.log)

        return replace(self._execute(run, {}), facts=facts)

    def _facts(self, done: Invocation) -> dict[str, Any]:
        """Reading a model counts as reading the sources that it is built from."""
        lineage = done.artifacts.lineage()
        for table, sources in lineage.items():
            if table not in self._outputs:
                self._copies[table.rpartition(".")[2]] = sources
        actions = done.artifacts.actions(self._outputs)
        read = [name for verb, name in actions if verb == "rows" and name not in self._outputs]
        actions += [("rows", source) for name in read for source in sorted(lineage.get(name, ()))]
        return {"actions": actions, "results": dict(done.artifacts.statuses)}


class DbtRehearsalTools(DbtTools, RehearsalTools):
    @property
    def _params(self) -> Mapping[str, str]:
        return self._tonight.params
