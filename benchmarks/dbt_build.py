"""The time of one `dbt build` in a trial, over that of dbt started anew on the same project."""

import json
import time
from pathlib import Path
from statistics import median

from pytest_dataclaw.engines import Dataset
from pytest_dataclaw.engines.duckdb import DATABASE_FILE
from pytest_dataclaw.kinds.pipeline.dbt import DBT, profiles
from pytest_dataclaw.kinds.pipeline.dbt.drafting.checkout import read_checkout
from pytest_dataclaw.kinds.pipeline.dbt.invocation import invoke
from pytest_dataclaw.sandbox import Spec, open_runtime
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.tables.read import read_table
from pytest_dataclaw.trial.pool import EnginePool

PROJECT = Path(__file__).parent.parent / "docs/examples/bike_hire"
ROUNDS = 5


def main() -> None:
    files, runtime = read_checkout(PROJECT), open_runtime(Settings(runtime="local"))
    with EnginePool(runtime) as pool, runtime.start(Spec("dbt", (DBT,))) as box:
        engine = pool.get("duckdb")
        rides = {"raw.rides": read_table(PROJECT / "export/rides.csv")}
        engine.load(Dataset(tables=rides, untyped=frozenset(rides), in_file=True))
        profile = json.dumps(profiles.for_file(DATABASE_FILE)).encode()
        box.put(box.workspace, {**files, **engine.database_files(), "profiles.yml": profile})
        plain = [box.python, "-c", "from dbt.cli.main import cli; cli()", "build", "--profile", profiles.PROFILE]
        env = {"PYTHONPATH": box.prefix(DBT.name), "DO_NOT_TRACK": "1"}
        ways = {
            "in a trial": lambda: invoke(engine, runtime, files, ["build"], {}, 600).ok,
            "started anew": lambda: box.run(plain, env=env).code == 0,
        }
        seconds: dict[str, list[float]] = {way: [] for way in ways}
        for _ in range(1 + ROUNDS):
            for way, build in ways.items():
                started = time.monotonic()
                assert build(), way
                seconds[way].append(time.monotonic() - started)
    # The first round starts our process, and fills the plain dbt's cache for partial parsing.
    ours, theirs = (median(times[1:]) for times in seconds.values())
    print(f"in a trial {ours:.2f} s, started anew {theirs:.2f} s: a ratio of {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
