"""Families, levels, contracts, the size limit and the Python runner."""

import re

import pytest

from tests.support import run_dce, run_pytest
from tests.tiny import EXPLORE, FRONT, GENERATOR, PLAY, SELECT, SOLUTION, VERIFY, careful, write_task

SIZED = GENERATOR.replace("60", 'int(params["sales"])')
LEVELS = FRONT + "family: tune\nsizes: {sales: 60}\nlevels:\n  2: {sizes: {sales: 90}}\n"
CONTRACT = FRONT + "contract:\n  Every sale is of a known shop.: FROM sales ANTI JOIN shops USING (shop);\n"
STRAY = {"gt/hidden/shops.csv": "shop,name\n0,a\n"}
LIMITED = FRONT + "max_solution_bytes: 400\n"
PYTHON = FRONT + "runner: python\n"
JOB = """
def run(inputs, params):
    sales = inputs["sales"][~inputs["sales"].void].merge(inputs["shops"])
    return {"totals": sales.groupby(["shop", "name"]).agg(total=("amount", "sum"))}
"""
PYTHON_FILES = {"gt/solution.sql": None, "gt/solution.py": JOB, "gt/oracle.sql": SELECT}
LEAVES_TRACES = """
import pathlib
for folder in ("/tmp", pathlib.Path.home(), "."):
    assert not pathlib.Path(folder, "trace").exists()
    pathlib.Path(folder, "trace").touch()
"""


def job(source):
    return f"{EXPLORE}cat > solution.py <<'END'\n{source}\nEND\nclaw run\n{VERIFY}"


def log_of(run, name):
    return (run.folders[run.records.index(run.of(name))] / "agent.log").read_text()


FAILING_JOBS = {
    "raises": ("def run(inputs, params):\n  1 / 0", "ZeroDivisionError"),
    "no_function": ("print(1)", "must define the function run"),
    "no_table": ("def run(inputs, params):\n  return {}", "with the table totals"),
    "exits": ("raise SystemExit(0)", "totals did not come back"),
}
BROKEN = {
    "core_family": ("family: ask\ncore: true\n", "cannot be core"),
    "level_gap": ("levels:\n  3: {timeout: 5}\n", "with no gap"),
    "level_engine": ("levels:\n  2: {engine: mysql}\n", "level 2 cannot change engine"),
    "bad_promise": ("contract:\n  All is well.: FROM nowhere\n", 'the query of the promise "All is well." failed'),
    "long_reference": ("max_solution_bytes: 10\n", "and the limit is 10"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("keys")


@pytest.fixture(scope="module")
def run(folder):
    suite = folder / "suite"
    count = "claw sql \"SELECT 'sales: ' || count(*) FROM sales\"\n"
    write_task(suite / "levels", careful() + count, LEVELS, {"init/generate.py": SIZED})
    write_task(suite / "kept", careful() + "cat TASK.md", CONTRACT)
    write_task(suite / "stray", careful(), CONTRACT, STRAY)
    write_task(suite / "long", careful() + f"echo '-- {'x' * 400}' >> solution.sql; claw run", LIMITED)
    scratch = "seq 1000 > notes.py\n"
    write_task(suite / "short", scratch + job(JOB), LIMITED + "runner: python\n", PYTHON_FILES)
    write_task(suite / "imports", scratch + job("import notes" + JOB), LIMITED + "runner: python\n", PYTHON_FILES)
    side = "echo 1 > side.csv\n" + careful(f"FROM 'side.csv'; {SOLUTION}")
    write_task(suite / "side_file", side, LIMITED)
    blind = f"import os\nassert not os.path.exists({str(suite / 'traces' / 'gt' / 'solution.py')!r})"
    write_task(suite / "traces", job(blind + LEAVES_TRACES + JOB) + "claw run || echo refused", PYTHON, PYTHON_FILES)
    for name, (source, _) in FAILING_JOBS.items():
        write_task(suite / name, job(source), PYTHON, PYTHON_FILES)
    for name, (keys, _) in BROKEN.items():
        write_task(suite / name, careful(), FRONT + keys)
    return run_pytest(folder, "--dce-suite=suite", "--dce-level=3", *PLAY)


def test_a_family_gives_its_markers_and_takes_embedded_away(run, folder):
    def selected(markers):
        listed = run_pytest(folder, "--dce-suite=suite", "--collect-only", "-q", "--strict-markers", "-m", markers)
        return re.findall(r"::(\w+)-reference", listed.out)

    assert selected("challenge and not embedded and (tune or ask)") == ["core_family", "levels"]
    assert run.of("levels").family == "tune"


def test_a_task_runs_at_its_highest_level_and_is_regraded_there(run, folder):
    record = run.of("levels")
    assert (record.solved, record.setup["level"], "sales: 90" in log_of(run, "levels")) == (True, 2, True)
    assert "level" not in run.of("kept").setup
    trial = run.folders[run.records.index(record)]
    assert (
        "1.000 solved -> 1.000 solved" in run_dce("regrade", trial, "--suite", folder / "suite", "--runtime=local").out
    )


def test_a_contract_is_shown_without_its_queries(run):
    log = log_of(run, "kept")
    assert (run.of("kept").solved, "- Every sale is of a known shop." in log, "ANTI" in log) == (True, True, False)


def test_hidden_data_that_breaks_the_contract_is_not_the_agents_fault(run):
    record = run.of("stray")
    assert record.status == "not_judged"
    assert 'in the data set hidden, the promise "Every sale is of a known shop." is broken by id=' in record.reason


@pytest.mark.parametrize("name", ["long", "imports"])
def test_a_solution_over_the_limit_is_refused_and_earns_nothing(run, name):
    assert (run.of(name).artifact_score, "the limit is 400" in run.of(name).reason) == (0, True)
    assert "the limit is 400" in log_of(run, name)


def test_files_that_the_solution_does_not_import_neither_count_nor_come_along(run):
    assert run.of("short").overall_score == 1
    assert (run.of("side_file").solved, "side.csv" in run.of("side_file").reason) == (False, True)


def test_each_run_of_a_python_job_has_a_new_sandbox_without_the_task(run):
    assert (run.of("traces").solved, "refused" in log_of(run, "traces")) == (True, False)


@pytest.mark.parametrize("name", FAILING_JOBS)
def test_a_failing_python_job_is_scored_with_its_cause(run, name):
    assert (run.of(name).artifact_score, FAILING_JOBS[name][1] in run.of(name).reason) == (0, True)


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_task_names_the_cause(run, name):
    assert BROKEN[name][1] in run.out
    assert not [record for record in run.records if record.task_id == name and record.status == "scored"]


def test_the_check_proves_a_python_task_at_a_level_and_finds_a_broken_promise(tmp_path):
    mutant = "- name: counts-void\n  find: '[~inputs[\"sales\"].void]'\n  replace: ''\n"
    files = PYTHON_FILES | {"init/generate.py": SIZED, "gt/mutants.yaml": mutant}
    write_task(tmp_path / "suite" / "job", front=LEVELS + "runner: python\nmax_solution_bytes: 400\n", files=files)
    write_task(tmp_path / "suite" / "stray", front=CONTRACT, files=STRAY)
    run = run_pytest(tmp_path, "--dce-suite=suite", "--dce-check", "--dce-level=2")
    assert "2 tasks checked, 1 broken; 1 mutant rejected" in run.out, run.out
    assert re.search(r"\[reference-solved\] .*stray.*is broken by", run.out)
