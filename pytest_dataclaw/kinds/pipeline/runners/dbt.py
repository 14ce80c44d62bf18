"""A solution that is a whole dbt project. Running it is `dbt build`."""

from collections.abc import Collection, Sequence

from pytest_dataclaw.engines import EngineSpec, Program, QueryError, Result
from pytest_dataclaw.kinds.pipeline import clock
from pytest_dataclaw.kinds.pipeline.actions import Action, of_sql
from pytest_dataclaw.kinds.pipeline.dbt import DBT, DBT_VERSION, profiles, project
from pytest_dataclaw.kinds.pipeline.runners.base import Built, Runner, Target, source_of
from pytest_dataclaw.sandbox import Files


class DbtProject(Runner):
    name = "dbt"
    entries = (project.PROJECT_FILE,)
    is_project = True
    environments = (DBT,)
    discarded = project.GENERATED
    opens_database = True

    def __init__(self, engine: EngineSpec) -> None:
        super().__init__(engine)
        self._schema = profiles.DEFAULT_SCHEMAS[profiles.adapter_for(engine)]
        self.guide = (
            f"`claw dbt ARGS` runs dbt {DBT_VERSION} on the project, and leaves its `target/` there. The profile is"
            f" supplied: its target is `{profiles.TARGET}`, its schema is `{self._schema}`, and there is one database."
            " No model is built yet, and no package can be fetched. The seeds are inputs: do not edit them. A failed"
            " test fails `dbt build`, so add only tests that hold for any data of this kind."
        )

    def run(self, target: Target, program: Program, timeout: float) -> Result:
        from pytest_dataclaw.kinds.pipeline.dbt.invocation import invoke

        if program.entry != project.PROJECT_FILE:
            return target.engine.run(program, timeout)
        done = invoke(target.engine, target.runtime, program.files, ["build"], program.params, timeout)
        if not done.ok:
            raise QueryError(f"dbt build failed: {done.failure}")
        return Built(text=done.log, manifest=done.artifacts.manifest)

    @property
    def deliverables(self) -> Sequence[str]:
        return (project.PROJECT_FILE, "models/*", "macros/*", "snapshots/*", "seeds/*", "tests/*")

    def delivery(self, entry: str, outputs: str, tables_graded: bool) -> str:
        graded = "Both the project and the tables are graded." if tables_graded else "Only the project is graded."
        return (
            "The workspace is a dbt project, and the whole project is your solution. Run it with `claw run`, which is"
            f" `dbt build`, so that it builds {outputs}. {graded} Change none of the input tables."
        )

    def parameter(self, entry: str, name: str) -> str:
        return f"the text `var('{name}')`"

    def sources(self, program: Program) -> Files:
        if program.entry != project.PROJECT_FILE:
            return super().sources(program)
        names = project.files_in(program.files, project.folders(program.files), ".sql", ".py", ".yml", ".yaml", ".csv")
        return {name: program.files[name] for name in (program.entry, *names) if name in program.files}

    def seeds(self, files: Files) -> dict[str, str]:
        return project.seeds(files)

    def builds(self, start: Files, solved: Files, outputs: Collection[str]) -> bool:
        """An output may have an alias, so it also counts as built if the reference adds no model."""
        given = project.models(start).keys()
        return any(name.rpartition(".")[2] in given for name in outputs) or project.models(solved).keys() <= given

    def actions(self, program: Program, tables: Collection[str], outputs: Collection[str]) -> list[Action]:
        """Those of a plain SQL file. What dbt does is known from its artifacts."""
        return of_sql(source_of(program), self.engine.dialect, tables, outputs)

    def inputs_read(self, program: Program, tables: Collection[str], outputs: Collection[str]) -> list[str]:
        sources = {name.removeprefix(f"{self._schema}.") for name in project.sources_behind(program.files, outputs)}
        seeds = self.seeds(program.files)
        return [name for name in tables if name in sources and name not in seeds]

    def at_another_time(self, entry: str, source: str) -> str:
        if entry.endswith(".py"):
            return clock.shift_python(source)
        return project.at_another_time(source) if entry.endswith(".sql") else source

    def may_drop_parameter(self, entry: str, find: str, replace: str) -> bool:
        return replace.count("var(") < find.count("var(")
