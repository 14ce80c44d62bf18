"""`dce derive`: write the hidden data and the mutants that a task lacks."""

import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from pytest_dataclaw.cli.sitting import NoSandbox, TaskName, find_task, read_settings
from pytest_dataclaw.cli.suites import RuntimeName, Suites
from pytest_dataclaw.errors import SetupError, TaskError
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.pipeline.derive.hidden import derive_hidden, reference_problem
from pytest_dataclaw.kinds.pipeline.derive.mutants import as_yaml, lacking, mutate
from pytest_dataclaw.kinds.pipeline.scenario import hidden_recipes
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.truth import Truths
from pytest_dataclaw.results.wording import printable
from pytest_dataclaw.sandbox import open_runtime
from pytest_dataclaw.trial.pool import EnginePool

app = typer.Typer(add_completion=False)


@app.command()
def derive(
    task: TaskName,
    mutants: Annotated[int, typer.Option(min=0, help="How many mutants to try, at most.")] = 24,
    seed: Annotated[int, typer.Option(min=0, help="Which hidden data is made.")] = 0,
    suite: Suites = None,
    runtime: RuntimeName = "auto",
    no_sandbox: NoSandbox = False,
) -> None:
    """Write gt/hidden/ and gt/mutants.yaml for a task that lacks them, for you to review. Nothing is overwritten."""
    settings = replace(read_settings(suite, seed, runtime, no_sandbox, Path("reports"), None), no_cache=True)
    chosen = find_task(task, settings)
    if not isinstance(chosen, PipelineTask) or _is_measured(chosen):
        raise SetupError(
            f"{chosen.id} is not a pipeline that is scored by its tables alone, so nothing can be derived for it"
        )
    if why := _keeps_its_data(chosen):
        print(f"hidden data: {why}")
    if chosen.mutants_file.exists():
        print("mutants: gt/mutants.yaml stays as it is")
    wants_mutants = mutants and not chosen.mutants_file.exists()
    if why and not wants_mutants:
        return
    with EnginePool(open_runtime(settings)) as pool:
        pool.runtime.hidden.add(chosen.sources)
        context = TrialContext(settings, pool)
        seconds = _time_reference(Truths(chosen, context))
        if not why:
            _write_hidden(Truths(chosen, context))
        if wants_mutants:
            truths = Truths(chosen, context)
            truths.warehouse.run_seconds = 30 + 10 * seconds  # A mutant may multiply its tables, or never end.
            _write_mutants(truths, mutants)
    print(f"check it:  pytest --dce-check {chosen.folder}")


def _is_measured(task: PipelineTask) -> bool:
    return bool(task.keys.objective or task.keys.cost or task.keys.jobs or task.keys.scores_work)


def _keeps_its_data(task: PipelineTask) -> str | None:
    if not task.keys.replay:
        return "none is needed, since the task has replay: false"
    if hidden_recipes(task):
        return "the task has its own"
    folder = task.folder / "gt" / "hidden"
    return "gt/hidden/ holds no data: remove it to have some written" if folder.exists() else None


def _time_reference(truths: Truths) -> float:
    task, visible, started = truths.task, truths.visible(), time.monotonic()
    if problem := reference_problem(truths, visible):
        raise TaskError(f"{task.reference}: the reference is not solved on the visible data: {problem}")
    if empty := [name for name, rows in visible.first.outputs.items() if not rows.num_rows]:
        raise TaskError(f"{task.reference}: {empty[0]} has no rows on the visible data. Add some, or change params")
    return time.monotonic() - started


def _write_hidden(truths: Truths) -> None:
    with TemporaryDirectory(prefix="dce-derive-") as scratch:
        hidden = derive_hidden(truths, Path(scratch), truths.task.folder / "gt" / "hidden")
    print("wrote gt/hidden/")
    for note in hidden.notes:
        print(printable(f"  {note}"))
    for name in hidden.unproven:
        print(f"  warning: {name} is the same as on the visible data, so a copy of its rows would pass")


def _write_mutants(truths: Truths, limit: int) -> None:
    mutation = mutate(truths, limit)
    if mutation.rejected:
        with truths.task.mutants_file.open("x", encoding="utf-8") as file:
            file.write(as_yaml(mutation))
        print(f"wrote gt/mutants.yaml: the data rejects {len(mutation.rejected)}")
    elif mutation.survivors or mutation.unusable:
        print("mutants: the data rejects none, so gt/mutants.yaml was not written")
    else:
        print("mutants: the reference has no SQL with a place for one: write gt/mutants.yaml yourself")
    if mutation.unusable:
        print(f"  {mutation.unusable} failed or gave no rows, and are left out")
    if mutation.untried:
        print(f"  {mutation.untried} were not tried: see --mutants")
    if mutation.survivors:
        print(f"  {len(mutation.survivors)} survived. Unless such rows cannot occur, the data lacks:")
        for line in lacking(mutation.survivors):
            print(printable(f"    {line}"))
