"""The harness's own cost, as ratios within one run: `python -m benchmarks.speed [PART...]`, on an idle machine.

The parts are start, engines, warm, embedded, workers, pyspark, flat and collect. Every agent is a control or a script.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median
from unittest import mock

import psutil

from pytest_dataclaw import bundled
from pytest_dataclaw.agents.controls import Reference
from pytest_dataclaw.engines import Engine, Program, Result, engine_class, engine_names, engine_spec
from pytest_dataclaw.kinds import find_manifests, load_task
from pytest_dataclaw.kinds.base import Task
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.results.store import load_records
from pytest_dataclaw.sandbox import open_runtime
from pytest_dataclaw.sandbox.data_cache import data_folder
from pytest_dataclaw.sandbox.install import cache_folder, install
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.trial.pool import EnginePool
from pytest_dataclaw.trial.run import run_trial

SETTINGS = Settings(runtime="local")
OTHER_PLUGINS = ("cacheprovider", "hypothesispytest", "schemathesis", "huggingface_hub", "anyio", "time_machine")
PYTEST = [sys.executable, "-m", "pytest", "-q", *(f"-pno:{name}" for name in OTHER_PLUGINS)]
OURS = [*PYTEST, "--dce-runtime=local", "--dce-threshold=0"]
SERVERS = ("mysql", "pyspark", "hivesql", "prestosql", "flinksql")

INSPECT_TASK = """
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import includes

@task
def one():
    return Task(dataset=[Sample(input="Say hello.", target="hello")], scorer=includes())
"""


def seconds(argv: list[str], folder: Path) -> float:
    started = time.perf_counter()
    subprocess.run(argv, cwd=folder, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - started


@contextmanager
def own_cache() -> Iterator[None]:
    """A cache that has the user's engines, and no data."""
    with tempfile.TemporaryDirectory() as folder:
        for name in ("environments", "mysql"):
            (cache_folder() / name).mkdir(parents=True, exist_ok=True)
            Path(folder, name).symlink_to(cache_folder() / name)
        with mock.patch.dict(os.environ, DCE_CACHE=folder):
            yield


def empty_data_cache() -> None:
    shutil.rmtree(data_folder(), ignore_errors=True)


def in_turn(one: list[str], other: list[str], folder: Path, times: int) -> tuple[float, float]:
    """The median time of each, run alternately after one run to warm the caches."""
    pairs = [(seconds(one, folder), seconds(other, folder)) for _ in range(times + 1)][1:]
    return median(first for first, _ in pairs), median(second for _, second in pairs)


def builtin(task_id: str) -> Task:
    return load_task(next(path for path in find_manifests(bundled.TASKS) if path.parent.name == task_id), SETTINGS)


def solve(task: Task, pool: EnginePool, seed: int) -> float:
    record = run_trial(task, Reference(replace(SETTINGS, seed=seed)), 1, pool).record
    assert record.solved, record.reason
    return record.timings.total


def solve_timing_the_engine(task: PipelineTask, pool: EnginePool) -> tuple[float, float]:
    """The trial's seconds, and those of the agent's run and the replay's. A task may have the engine run more."""
    run, reference, spent = engine_class(task.engine.name).run, task.reference_program(), []

    def timed(engine: Engine, program: Program, timeout: float) -> Result:
        started = time.perf_counter()
        result = run(engine, program, timeout)
        if program.files[program.entry] == reference.files[reference.entry]:
            spent.append(time.perf_counter() - started)
        return result

    with mock.patch.object(engine_class(task.engine.name), "run", timed):
        return solve(task, pool, 0), spent[0] + spent[1]


def start(folder: Path) -> None:
    (folder / "test_it.py").write_text("def test_it():\n    pass\n", encoding="utf-8")
    with_it, without = in_turn(PYTEST, [*PYTEST, "-pno:dataclaw"], folder, 100)
    print(f"an unrelated pytest: {with_it:.3f} s with the plugin, {without:.3f} s without: {with_it / without:.3f}")


def engines(folder: Path) -> None:
    """Sizes leave out the Python environment that every sandbox has. A start ends when a table query has succeeded."""
    with EnginePool(open_runtime(SETTINGS)) as pool:
        for spec in map(engine_spec, engine_names()):
            files = [file for each in spec.environments for file in install(each).rglob("*") if not file.is_symlink()]
            started = time.perf_counter()
            pool.get(spec.name)
            spent = time.perf_counter() - started
            pool.close()
            size = sum(file.stat().st_size for file in files if file.is_file()) >> 20
            print(f"{spec.name} {spec.version}: {size} MB on disk, starts in {spent:.1f} s", flush=True)


def warm(folder: Path) -> None:
    """The first pass warms the engine and fills the cache. Memory keeps two tasks, so the second reads the disk."""
    for name in SERVERS:
        tasks = [builtin(f"{name}_{number:03}") for number in (4, 8, 12)]
        with EnginePool(open_runtime(SETTINGS)) as pool:
            for task in tasks:
                solve(task, pool, 0)
            trial, runs = map(fmean, zip(*(solve_timing_the_engine(task, pool) for task in tasks), strict=True))
        bound = 2 * runs + 0.5
        print(f"{name}: {trial:.2f} s; two runs {runs:.2f} s, bound {bound:.2f} s: {trial / bound:.2f}", flush=True)


def embedded(folder: Path) -> None:
    inspect = os.environ.get("INSPECT") or shutil.which("inspect")
    if not inspect:
        sys.exit("install inspect-ai into an environment of its own, and set INSPECT to its bin/inspect")
    (folder / "one.py").write_text(INSPECT_TASK, encoding="utf-8")
    task = str(shutil.copytree(builtin("duckdb_001").folder, folder / "duckdb_001"))
    ours, theirs = in_turn(
        [*OURS, "--dce-output=out", "--dce-no-cache", task],
        [inspect, "eval", "one.py", "--model", "mockllm/model"],
        folder,
        9,
    )
    print(f"one embedded task {ours:.2f} s, one Inspect AI sample {theirs:.2f} s: {ours / theirs:.2f}")


def workers(folder: Path) -> None:
    ten = [str(builtin(f"mysql_{number:03}").manifest) for number in range(11, 21)]
    argv = [*OURS, "--agent=command", "--dce-agent-cmd=sleep 20", "--dce-repeats=3", "--dce-output=out", *ten]
    one = seconds(argv, folder)
    empty_data_cache()
    many = seconds([*argv, "-n10"], folder)
    assert [record.status for record in load_records(folder / "out")] == ["scored"] * 30
    print(f"30 MySQL trials of an agent that sleeps 20 s: one worker {one:.0f} s, ten {many:.0f} s: {one / many:.1f}")


def pyspark(folder: Path) -> None:
    spent = seconds([*OURS, "--dce-suite=builtin", "--dce-output=out", "-k", "pyspark", "-n10"], folder)
    records = load_records(folder / "out")
    print(f"-k pyspark -n 10: {sum(r.status == 'scored' for r in records)} of {len(records)} judged, in {spent:.0f} s")


def flat(folder: Path) -> None:
    task, me, samples = builtin("duckdb_001"), psutil.Process(), []
    with EnginePool(open_runtime(SETTINGS)) as pool:
        for seed in range(300):
            spent = solve(task, pool, seed)
            samples.append((spent, sum(process.memory_info().rss for process in (me, *me.children(True))) >> 20))
    for what, values in zip(("seconds", "MB"), zip(*samples, strict=True), strict=True):
        early, late = median(values[10:60]), median(values[250:])
        print(f"{what} in trials 11-60: {early:.2f}, in 251-300: {late:.2f}: {late / early:.2f}")


def collect(folder: Path) -> None:
    for count in (100, 1000):
        for number in range(count):
            shutil.copytree(
                builtin("duckdb_001").manifest.parent if number == 0 else folder / f"{count}/t0",
                folder / f"{count}/t{number}",
            )
    few, many = in_turn(*([*OURS, "--collect-only", f"--dce-suite={count}"] for count in (100, 1000)), folder, 3)
    print(f"collecting 100 tasks {few:.2f} s, 1,000 tasks {many:.2f} s: {many / few:.1f}")


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # With it, a command's time is mostly Python's compiler.
    parts = {part.__name__: part for part in (start, engines, warm, embedded, workers, pyspark, flat, collect)}
    for chosen in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch, own_cache():
            parts[chosen](Path(scratch))
