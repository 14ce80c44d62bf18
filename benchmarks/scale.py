"""Large tasks and the cache, as ratios within one run: `python -m benchmarks.scale [PART...]`, on an idle machine.

The parts are large, growth, core and same. For core, set RELEASE_1 to a checkout of commit 6f0f5f5.
"""

import os
import sys
import tempfile
from pathlib import Path
from statistics import median

import duckdb
import psutil

from benchmarks.speed import OURS, empty_data_cache, own_cache, seconds
from pytest_dataclaw import bundled
from pytest_dataclaw.results.store import load_records

QUERY = (
    "SELECT shop, day, count(*) AS orders, round(sum(amount), 2) AS amount FROM t0 WHERE status = 'paid' GROUP BY ALL"
)
BARE = f"import duckdb, sys; duckdb.execute(f\"CREATE TABLE t0 AS FROM '{{sys.argv[1]}}'\"); duckdb.execute({QUERY!r})"
COLUMNS = {
    "id": "range",
    "shop": "hash(range, {n}) % 50",
    "day": "DATE '2024-01-01' + (hash(range, {n}) % 90)::INTEGER",
    "amount": "(hash(range, {n}) % 100000 / 100)::DECIMAL(9, 2)",
    "status": "['paid', 'open', 'void'][1 + (hash(range, {n}) % 3)::INTEGER]",
}
SCORES = {"overall_score", "artifact_parts", "process_parts", "solved", "flags", "data_hash"}


def write_task(folder: Path, rows: int, columns: int = 5, tables: int = 1) -> list[str]:
    """A task of CSV files with no hidden data, so that its replay is sampled. Gives the command that solves it."""
    task = folder / f"t_{rows}_{columns}_{tables}"
    for part in ("init", "gt"):
        (task / part).mkdir(parents=True)
    (task / "task.md").write_text("---\nengine: duckdb\noutputs: [totals]\n---\nTotal the paid orders.\n", "utf-8")
    (task / "gt/solution.sql").write_text(f"CREATE TABLE totals AS {QUERY};", "utf-8")
    named = list(COLUMNS.items()) * (columns // len(COLUMNS))
    values = [f"{sql.format(n=n)} AS {name}{n if n >= len(COLUMNS) else ''}" for n, (name, sql) in enumerate(named)]
    for table in range(tables):
        duckdb.sql(f"SELECT {', '.join(values)} FROM range({rows})").write_csv(str(task / f"init/t{table}.csv"))
    return [*OURS, "--dce-output=out", "--dce-threshold=solved", str(task)]


def large(folder: Path) -> None:
    command = write_task(folder, 2_000_000)
    times = []
    for _ in range(3):
        empty_data_cache()
        bare = seconds([sys.executable, "-c", BARE, f"{command[-1]}/init/t0.csv"], folder)
        times.append((bare, seconds(command, folder), seconds(command, folder)))
    bare, empty, filled = map(median, zip(*times, strict=True))
    print(
        f"bare {bare:.2f} s; empty cache {empty:.1f} s: {empty / bare:.1f}; filled {filled:.1f} s: {filled / bare:.1f}"
    )


def cpu_seconds(command: list[str], folder: Path) -> float:
    """Of the whole machine, since a sandbox's processes are not counted as the command's children."""
    empty_data_cache()
    before = psutil.cpu_times()
    seconds(command, folder)
    after = psutil.cpu_times()
    return after.user + after.system - before.user - before.system


def growth(folder: Path) -> None:
    for what, small, big in (
        ("rows", (200_000, 5, 1), (2_000_000, 5, 1)),
        ("columns", (2_000, 50, 1), (2_000, 500, 1)),
        ("tables", (2_000, 5, 20), (2_000, 5, 200)),
    ):
        one, ten = (cpu_seconds(write_task(folder, *size), folder) for size in (small, big))
        print(f"ten times the {what}: {one:.1f} s and {ten:.1f} s of CPU: {ten / one:.1f}", flush=True)


def core(folder: Path) -> None:
    def run(name: str, checkout: Path) -> float:
        argv = ["env", f"PYTHONPATH={checkout}", *OURS, f"--dce-output={folder / name}", "--dce-threshold=solved"]
        return seconds([*argv, "--agent=reference", "-m", "core", "-n2"], checkout)

    empty_data_cache()
    old = run("old", Path(os.environ["RELEASE_1"]))
    print(f"release 1 {old:.0f} s", flush=True)
    for name in ("empty", "filled"):
        spent = run(name, bundled.TASKS.parent)
        print(f"{name} cache {spent:.0f} s: {spent / old:.2f}", flush=True)
    require_same_scores(folder)


def same(folder: Path) -> None:
    """The embedded tasks, and three on each engine that `core` leaves out."""
    others = "iceberg_001 or iceberg_002 or iceberg_003 or dbt_003 or dbt_010 or migrate_001"
    hive = "hivesql_001 or hivesql_004 or hivesql_008"
    for name in ("empty", "filled"):
        for chosen in (["-m", "embedded", "--agent=noop"], ["-k", f"{others} or {hive}", "--dce-engine=hivesql=hive"]):
            seconds([*OURS, "--dce-suite=builtin", f"--dce-output={name}", "--agent=reference", "-n2", *chosen], folder)
    require_same_scores(folder)


def require_same_scores(folder: Path) -> None:
    empty, filled = (
        {(record.task_id, record.agent): record.model_dump(include=SCORES) for record in load_records(folder / name)}
        for name in ("empty", "filled")
    )
    if differing := [trial for trial in empty if empty[trial] != filled[trial]]:
        sys.exit(f"a filled cache changed the scores of {differing}")
    print(f"all {len(empty)} trials have the same scores with a filled cache")


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    parts = {part.__name__: part for part in (large, growth, core, same)}
    for chosen in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch, own_cache():
            parts[chosen](Path(scratch))
