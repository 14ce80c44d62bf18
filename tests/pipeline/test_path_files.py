"""Inputs that a job reads by path, and outputs that are files."""

import gzip
import io

import pyarrow as pa
import pytest
from pyarrow import orc

from pytest_dataclaw.kinds.pipeline.artifact import compared
from pytest_dataclaw.kinds.pipeline.path_keys import PathKeys
from pytest_dataclaw.kinds.pipeline.path_tables import read_path, written
from pytest_dataclaw.kinds.pipeline.task import read_task
from pytest_dataclaw.tables.errors import TableError
from tests.support import run_pytest, write_files

QUERY = "SELECT shop, sum(amount) * ${rate} AS total FROM {} GROUP BY shop"
JOB = f"COPY ({QUERY.replace('{}', 'read_csv($$in/sales/*.csv$$)')}) TO 'out/${{rate}}/totals.csv'"
FRONT = """---
engine: duckdb
inputs: {sales: in/sales}
outputs: {totals: {path: "out/${rate}/totals.csv", key: shop}}
params: {rate: 2}
replay_params: {rate: 3}
%s---
Total the sales of each shop.
"""
PARTS = {
    "init/workspace/in/sales/part-a.csv": "shop,amount\n007,1.5\nb,2\n",
    "init/workspace/in/sales/part-b.csv": "shop,amount\nb,4\n",
    "gt/hidden/workspace/in/sales/part-z.csv": "shop,amount\nc,8\nc,1\n",
}
GENERATED = {
    "init/generate.py": "import pandas as pd\ndef generate(rng, params):\n"
    "    return {'sales': pd.DataFrame({'shop': list('aabb'), 'amount': rng.random(4)})}"
}
PYTHON_JOB = """import glob, os, pandas as pd
def run(inputs, params):
    sales = pd.concat(map(pd.read_csv, glob.glob("in/sales/*")))
    os.makedirs(folder := f"out/{params['rate']}", exist_ok=True)
    totals = sales.groupby("shop").agg(total=("amount", "sum")) * int(params["rate"])
    file = f"{folder}/totals.csv"
    totals.to_csv(file, mode="w", header=not os.path.exists(file))
"""


def write_task(folder, files, front=""):
    reference = {"gt/solution.py": PYTHON_JOB} if "python" in front else {"gt/solution.sql": JOB}
    write_files(folder, {"task.md": FRONT % front, "gt/oracle.sql": QUERY.replace("{}", "sales"), **reference, **files})


def agent(name, source, then="claw run"):
    return {"init/workspace/agent.sh": f"cat > {name} <<'END'\n{source}\nEND\n{then}\n"}


def test_tasks_with_files_pass_their_check(tmp_path):
    mutants = {"gt/mutants.yaml": "- {name: largest, find: sum(, replace: max(}"}
    write_task(tmp_path / "suite" / "parts", PARTS | mutants)
    write_task(tmp_path / "suite" / "generated", GENERATED | mutants)
    run = run_pytest(tmp_path, "--dce-check", "--dce-suite=suite")
    assert (run.code, "2 passed" in run.out) == (0, True), run.out


def test_a_file_output_is_judged_by_what_the_solution_writes(tmp_path):
    suite, python = tmp_path / "suite", "runner: python\nrerun: true\n"
    by_hand = "mkdir -p out/2 out/3; printf 'shop,total\\n007,3\\nb,12\\n' | tee out/2/totals.csv > out/3/totals.csv"
    plays = {
        "right": agent("solution.sql", JOB, "claw run; cat out/2/totals.csv"),
        "by_hand": agent("solution.sql", "SELECT 1", by_hand),
        "own_input": agent("solution.sql", JOB, "claw run; printf 'shop,amount\\nx,1\\n' > in/sales/mine.csv"),
        "other_format": agent("solution.sql", f"{JOB} (FORMAT parquet)"),
        "never_run": agent("solution.sql", JOB, ""),
    }
    for name, play in plays.items():
        write_task(suite / name, PARTS | play)
    write_task(suite / "appends", PARTS | agent("solution.py", PYTHON_JOB.replace('mode="w"', 'mode="a"')), python)
    run = run_pytest(tmp_path, "--dce-suite=suite", "--agent=command", "--dce-agent-cmd=bash agent.sh")
    assert {record.task_id for record in run.records if record.solved} == {"right", "own_input"}, run.out
    assert run.of("right").overall_score == 1
    assert "007,3.0" in (run.folders[run.records.index(run.of("right"))] / "agent.log").read_text()
    assert "on hidden data with other parameters: totals does not exist" in run.of("by_hand").reason
    assert "it must be csv, and is parquet" in run.of("other_format").reason
    assert run.of("never_run").flags == ["not-materialized"]
    assert run.of("appends").flags == ["not-idempotent"]


BROKEN = {
    "outside": ("engine: duckdb\noutputs: {t: {path: ../t.csv}}", "is not a file or a folder in the workspace"),
    "overlap": ("engine: duckdb\ninputs: {s: d}\noutputs: {t: {path: d/t}}", "the paths d and d/t overlap"),
    "no_files": ("engine: sqlite\noutputs: {t: {path: t.csv}}", "leaves no files on SQLite"),
    "no_path": ("engine: duckdb\noutputs: {t: {columns: [a]}}", "describe a file: add path"),
    "no_input": ("engine: duckdb\ninputs: {s: data/s.csv}\noutputs: [t]", "nothing is at data/s.csv"),
    "budget": ("engine: mysql\nrunner: shell\noutputs: [t]\nsteps: {budget: {counter: c, total: 1}}", "with a budget"),
    "not_written": ("engine: duckdb\noutputs: {t: {path: t.csv}}", "write it to t.csv"),
}


def test_a_mistake_in_a_path_is_named(tmp_path):
    for name, (front, _) in BROKEN.items():
        files = {"task.md": f"---\n{front}\n---\nBuild t.", "init/a.csv": "a\n1\n", "gt/solution.sql": "SELECT 1"}
        write_files(tmp_path / "suite" / name, files)
    out = " ".join(
        run_pytest(tmp_path, "--dce-check", "--dce-suite=suite", "--continue-on-collection-errors").out.split()
    )
    assert [message for _, message in BROKEN.values() if message not in out] == []


ROWS = [{"id": 1, "note": "a,b", "dt": 7}, {"id": 2, "note": None, "dt": 8}]


def as_orc(rows):
    orc.write_table(pa.Table.from_pylist(rows), file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("keys", "files"),
    [
        ({}, {"t/dt=7/part-0.csv.gz": gzip.compress(b'id,note\n1,"a,b"\n'), "t/dt=8/part-0.csv": b"id,note\n2,\n"}),
        ({}, {"t/part-0.json": b'{"id":1,"note":"a,b","dt":7}\n', "t/part-1.json": b'{"id":2,"dt":8}\n'}),
        ({}, {"t/000000_0": as_orc(ROWS), "t/_SUCCESS": b"done", "t/.000000_0.crc": b"x", "t/000001_0": b""}),
        ({}, {"t": "\ufeffid\tnote\tdt\r\n1\ta,b\t7\r\n2\tNULL\t8\r\n".encode(), "t2": b"other"}),
        ({"columns": ["id", "note", "dt"], "delimiter": "\x01"}, {"t/000000_0": b"1\x01a,b\x017\n2\x01\\N\x018\n"}),
    ],
)
def test_outputs_are_read_as_jobs_write_them(keys, files):
    assert read_path(files, PathKeys(path="t", **keys), {}).to_pylist() == ROWS


@pytest.mark.parametrize("keys", [{"path": "t.parquet"}, {"path": "t.jsonl"}, {"path": "t", "format": "tsv"}])
def test_a_table_that_is_written_to_a_path_reads_back(keys):
    files = written(pa.Table.from_pylist(ROWS), PathKeys(**keys), {})
    assert read_path(files, PathKeys(**keys), {}).to_pylist() == ROWS


def test_text_that_only_looks_like_a_number_stays_text():
    table = read_path({"t": b"share,code,n\n10%,007,1.0E7\n"}, PathKeys(path="t"), {})
    assert table.to_pylist() == [{"share": "10%", "code": "007", "n": 1e7}]


def test_whole_lines_are_one_column():
    table = read_path({"t/part-00000": b'GET /a, 200\n{"a": 1}\n'}, PathKeys(path="t", columns="line"), {})
    assert table["line"].to_pylist() == ["GET /a, 200", '{"a": 1}']


def test_a_damaged_part_is_named_by_its_place_in_the_workspace():
    with pytest.raises(TableError, match=r"^out/t"):
        read_path({"out/t/part-0.parquet": b"PAR1\x15cut"}, PathKeys(path="out/t"), {})


def test_an_empty_file_of_json_equals_an_empty_table_and_no_other(tmp_path):
    write_task(tmp_path, PARTS)
    task = read_task(tmp_path / "task.md")
    nothing = read_path({"out.json": b""}, PathKeys(path="out.json"), {})
    totals = pa.table({"shop": ["a"], "total": [1]})
    tables = [nothing, totals.slice(0, 0), totals]
    equal = [[compared(task, "totals", expected, actual).equal for actual in tables] for expected in tables]
    assert equal == [[True, True, False], [True, True, False], [False, False, True]]
