"""The runners. Other packages add theirs under the entry point group `pytest_dataclaw.runners`."""

from pytest_dataclaw.engines import EngineSpec
from pytest_dataclaw.kinds.pipeline.dbt import DBT
from pytest_dataclaw.kinds.pipeline.runners.base import Runner, Target
from pytest_dataclaw.kinds.pipeline.runners.shell_clients import MYSQL_CLIENT
from pytest_dataclaw.registry import Registry

RUNNER_ENVIRONMENTS = {environment.name: environment for environment in (DBT, MYSQL_CLIENT)}
"""What the runners install besides the engines."""

__all__ = ["RUNNER_ENVIRONMENTS", "Runner", "Target", "runner_for"]

_RUNNERS = Registry[Runner](
    "runner",
    {
        "sql": f"{__name__}.sql:SqlScript",
        "pyspark": f"{__name__}.pyspark:PySparkScript",
        "python": f"{__name__}.python:PythonFunction",
        "dbt": f"{__name__}.dbt:DbtProject",
        "shell": f"{__name__}.shell:ShellScript",
    },
)


def runner_for(engine: EngineSpec, name: str | None = None) -> Runner:
    """The runner that a task names with `runner:`, or else the one for the engine's own kind of program."""
    return _RUNNERS.load(name or ("pyspark" if engine.solution.endswith(".py") else "sql"))(engine)
