"""How often derived data is fair: `python -m benchmarks.derive [--seed N] [ID...]`.

Each built-in DuckDB and MySQL task is cut down to what a user has: one data set, a request and a reference. Hidden data
is derived from that alone. Then the oracle and the rules, which were held back, judge the reference on it.
"""

import argparse
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow.parquet as pq

from pytest_dataclaw import bundled, progress
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds import find_manifests
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.pipeline.derive.hidden import derive_hidden, reference_problem
from pytest_dataclaw.kinds.pipeline.scenario import visible_recipe
from pytest_dataclaw.kinds.pipeline.task import PipelineTask, read_task
from pytest_dataclaw.kinds.pipeline.truth import Truths
from pytest_dataclaw.sandbox import open_runtime
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.trial.pool import EnginePool

HELD_BACK = ("oracle.*", "grade.py", "mutants.yaml")


def problem_with(task: PipelineTask, context: TrialContext, scratch: Path) -> str | None:
    folder = scratch / task.id
    shutil.copytree(task.folder, folder, ignore=shutil.ignore_patterns("generate.py", *HELD_BACK))
    for name, rows in visible_recipe(task).make(task, context.settings.seed).data.tables.items():
        pq.write_table(rows, folder / "init" / f"{name}.parquet")
    try:
        hidden = derive_hidden(Truths(read_task(folder / "task.md"), context), scratch, folder / "gt" / "hidden")
        print("".join(f"    {note}\n" for note in hidden.notes), end="")
        for file in (file for pattern in HELD_BACK for file in (task.folder / "gt").glob(pattern)):
            shutil.copy(file, folder / "gt")
        truths = Truths(read_task(folder / "task.md"), context)
        return reference_problem(truths, truths.hidden()[0])
    except TaskError as error:
        return str(error)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", nargs="*")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    settings, agreed = Settings(runtime="local", seed=args.seed), []
    progress.redirect(lambda line: None)
    with EnginePool(open_runtime(settings)) as pool:
        for engine in ("DuckDB", "MySQL"):
            for task in map(read_task, find_manifests(bundled.TASKS / "offline-compute" / engine)):
                if not args.ids or task.id in args.ids:
                    print(task.id, flush=True)
                    with TemporaryDirectory() as scratch:
                        problem = problem_with(task, TrialContext(settings, pool), Path(scratch))
                    print(f"  NO: {problem}" if problem else "  the oracle agrees", flush=True)
                    agreed.append(not problem)
    print(f"Data was derived, and the oracle agrees with the reference on it, for {sum(agreed)} of {len(agreed)} tasks")


if __name__ == "__main__":
    main()
