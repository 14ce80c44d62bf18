"""Time `dce diff` against a bare DuckDB EXCEPT ALL and against datacompy, each as a whole process.

    python benchmarks/diff.py [--rows 1000000] [--repeats 3] [--cpu]

datacompy comes with the `benchmark` extra. The exit code is 1 if a target is missed.
"""

import argparse
import importlib.util
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

DCE = str(Path(sys.executable).with_name("dce"))
COLUMNS = "id,shop,day,paid,items,total"

# In a process of its own: on Linux a child's peak memory starts at its parent's.
WRITE = """
import sys, duckdb
folder, rows = sys.argv[1], int(sys.argv[2])
duckdb.execute("SET enable_progress_bar = false")
changes = {"expected": "0", "equal": "0", "some": "(i % 1000 = 0)::INTEGER", "all": "1"}
for seed, (name, change) in enumerate(changes.items()):
    duckdb.sql(f'''
        SELECT i AS id, 'shop ' || hash(i, 1) % 5000 AS shop, DATE '2020-01-01' + (hash(i, 2) % 1500)::INTEGER AS day,
               hash(i, 3) % 2 = 0 AS paid, hash(i, 4) % 100 AS items, (hash(i, 5) % 1000000 + {change}) / 100 AS total
        FROM range({rows}) t(i) ORDER BY md5(i || ' {seed}')''').write_csv(f"{folder}/{name}.csv")
"""
BARE = """
import sys, duckdb
db = duckdb.connect()
db.execute("SET enable_progress_bar = false")
one, other = (f"FROM read_csv('{path}')" for path in sys.argv[1:])
queries = [f"SELECT count(*) FROM ({a} EXCEPT ALL {b})" for a, b in ((one, other), (other, one))]
counts = [db.sql(query).fetchall()[0][0] for query in queries]
sys.exit(any(counts))
"""
DATACOMPY = """
import sys, datacompy, pandas
one, other = map(pandas.read_csv, sys.argv[1:])
sys.exit(not datacompy.PandasCompare(one, other, join_columns="id").matches())
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(argv: list[str], code: int, cpu: bool) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(argv, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != code or b"Traceback" in errors:
        sys.exit(f"{argv} exited with {process.returncode}, not {code}\n{errors.decode()}")
    seconds = usage.ru_utime + usage.ru_stime if cpu else time.perf_counter() - start
    return Cost(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3, help="the best run counts")
    parser.add_argument("--cpu", action="store_true", help="CPU time instead of wall time, for a busy machine")
    options = parser.parse_args()
    if not importlib.util.find_spec("datacompy"):
        sys.exit("datacompy is missing. Install it with: pip install -e '.[benchmark]'")
    missed = []

    def best(command: list[str], folder: str, case: str) -> Cost:
        argv = [*command, f"{folder}/expected.csv", f"{folder}/{case}.csv"]
        return min(measure(argv, int(case != "equal"), options.cpu) for _ in range(options.repeats))

    def target(what: str, value: float, limit: float) -> None:
        print(f"  {what:<32}{value:8.2f}  at most {limit:g}{'  MISSED' if value > limit else ''}", flush=True)
        missed.append(value > limit)

    with tempfile.TemporaryDirectory() as large, tempfile.TemporaryDirectory() as small:
        for folder, rows in ((large, options.rows), (small, options.rows // 10)):
            subprocess.run([sys.executable, "-c", WRITE, folder, str(rows)], check=True)
        for title, case, key in [
            ("Equal", "equal", ""),
            ("One row in 1,000 differs", "some", ""),
            ("One row in 1,000 differs, and every column is the key", "some", COLUMNS),
            ("Every row differs", "all", ""),
            ("Every row differs, with a key", "all", "id"),
        ]:
            command = [DCE, "diff", f"--key={key}"]
            ours = best(command, large, case)
            print(f"{title}: {ours.seconds:.2f} s for {options.rows:,} rows")
            bare, peer = (best([sys.executable, "-c", code], large, case) for code in (BARE, DATACOMPY))
            target("times a bare EXCEPT ALL", ours.seconds / bare.seconds, 1 if case == "equal" else 2)
            target("times datacompy", ours.seconds / peer.seconds, 0.7 if case == "all" else 1)
            target("times a tenth of the rows", ours.seconds / best(command, small, case).seconds, 12)
            target("megabytes", ours.megabytes, 1000)
    sys.exit(any(missed))


if __name__ == "__main__":
    main()
