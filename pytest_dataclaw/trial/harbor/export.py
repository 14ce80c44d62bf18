"""Export tasks as a Harbor dataset: a folder with one folder for each task, which appears whole or not at all."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from pytest_dataclaw.agents.base import AGENT_MEMORY_MB
from pytest_dataclaw.engines import engine_spec
from pytest_dataclaw.errors import SetupError, TaskError
from pytest_dataclaw.kinds import kind_named, kind_options, load_task
from pytest_dataclaw.kinds.base import Task
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.results.disk import partial_path
from pytest_dataclaw.sandbox.unsandboxed import Unsandboxed
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.suites.harbor import layout
from pytest_dataclaw.suites.harbor.dataset import SERVICE_FILES, HarborTask, TaskWriter, folder_name
from pytest_dataclaw.trial.harbor import service
from pytest_dataclaw.trial.pool import EnginePool
from pytest_dataclaw.trial.recording import blank_record


def export(tasks: Sequence[Task], out: Path, settings: Settings, base_image: str) -> None:
    out = out.resolve()
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise SetupError(f"{out} exists and is not an empty folder: name a new one, or remove it")
    for folder in (*settings.suites, *(source for task in tasks for source in task.sources)):
        if out.is_relative_to(folder):
            raise SetupError(f"{out} is inside {folder}, where its tasks would be found twice: name another folder")
    names: dict[str, Task] = {}
    for task in tasks:
        if (first := names.setdefault(folder_name(task.id).lower(), task)) is not task:
            raise SetupError(f"{first.id} and {task.id} would have the same name in Harbor: rename one of the folders")

    options = {name: getattr(settings, name, settings.kind_options.get(name)) for name in kind_options()}
    writer, partial = TaskWriter(base_image, service.__name__), partial_path(out.parent)
    try:
        with EnginePool(Unsandboxed(settings)) as pool:  # Only the tasks' own code runs here.
            for task in tasks:
                folder, context = partial / folder_name(task.id), TrialContext(settings, pool)
                record = blank_record(task, service.HarborAgent(settings), 1)
                writer.write(_described(task, context, record.task_hash), folder)
                manifest = _copy_sources(task, settings, folder / SERVICE_FILES)
                suite = str(record.setup["suite"])
                order = service.Order(manifest=manifest, suite=suite, seed=settings.seed, options=options)
                (folder / SERVICE_FILES / Path(layout.ORDER).name).write_text(order.model_dump_json(), encoding="utf-8")
        partial.replace(out)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _described(task: Task, context: TrialContext, task_hash: str) -> HarborTask:
    briefing = kind_named(task.kind).briefing(task, context)
    metadata = {name: getattr(task, name) for name in ("category", "kind", "language", "domain", "difficulty")}
    return HarborTask(
        id=task.id,
        title=task.title,
        keywords=[task.kind, *task.engines, *task.markers],
        metadata={key: value for key, value in metadata.items() if value}
        | {"task_hash": task_hash, "seed": context.settings.seed},
        prompt=briefing.prompt,
        reference=briefing.reference() if task.has_reference else None,
        engines=(*task.engines, *(environment.name for environment in task.environments)),
        timeout=task.timeout,
        # A cloud sandbox is one machine of this size for both containers.
        memory_mb=AGENT_MEMORY_MB + sum(engine_spec(name).memory_mb for name in task.engines),
    )


def _copy_sources(task: Task, settings: Settings, home: Path) -> str:
    """Copy the task's files as they lie to one another, and return the path of the copy's manifest under `home`."""
    sources = [Path(os.path.abspath(source)) for source in task.sources if source.exists()]
    root = Path(os.path.commonpath([source.parent for source in sources]))
    target = home / "tasks" / root.name  # A question's data is seeded with the name of its dataset's folder.
    for source in sources:
        copy = target / source.relative_to(root)
        if source.is_dir():
            shutil.copytree(source, copy, ignore=shutil.ignore_patterns(".*", "__pycache__"), dirs_exist_ok=True)
        else:
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, copy)
    manifest = target / Path(os.path.abspath(task.manifest)).relative_to(root)
    for source in load_task(manifest, settings).sources:
        if not source.resolve().is_relative_to(home):
            raise TaskError(f"{task.manifest}: it names {source} by an absolute path: use a relative one to export it")
    return manifest.relative_to(home).as_posix()
