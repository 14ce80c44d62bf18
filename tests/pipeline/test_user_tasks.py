import pyarrow as pa
import pytest

from pytest_dataclaw.kinds.pipeline.sampling import sample_rows
from tests.support import run_pytest, write_files
from tests.tiny import FRONT, SOLUTION, write_task

BROKEN = {
    "bad_yaml": ({"front": "engine: duckdb\noutputs: [totals\n"}, "task.md", "not valid YAML"),
    "no_front_matter": ({"files": {"task.md": "Do it."}}, "task.md", "no front matter"),
    "unknown_engine": ({"front": FRONT.replace("duckdb", "oracle")}, "task.md", "unknown engine 'oracle'"),
    "unknown_key": ({"front": FRONT + "timeuot: 5\n"}, "task.md", "unknown key timeuot (did you mean timeout?)"),
    "no_outputs": ({"front": "engine: duckdb\n"}, "task.md", "outputs is missing"),
    "unknown_column": ({"front": FRONT.replace("[shop]", "[store]")}, "task.md", "no column store"),
    "no_reference": ({"files": {"gt/solution.sql": None}}, "solution.sql", "missing"),
    "failing_reference": ({"files": {"gt/solution.sql": "SELECT nope FROM sales"}}, "solution.sql", "nope"),
    "idle_reference": ({"files": {"gt/solution.sql": "SELECT 1"}}, "solution.sql", "does not build the output totals"),
    "meddling_reference": (
        {"files": {"gt/solution.sql": f"{SOLUTION} DELETE FROM shops"}},
        "solution.sql",
        "changes the input shops",
    ),
    "no_data": ({"files": {"init/generate.py": None, "init/workspace/play.sh": None}}, "init", "no data"),
    "bad_schema": ({"files": {"init/schema.sql": "CREATE TABEL x (a INT)"}}, "init", "TABEL"),
    "raising_generator": (
        {"files": {"init/generate.py": "def generate(r, p):\n  1 / 0"}},
        "generate.py, line 2",
        "Zero",
    ),
    "raising_grader": ({"files": {"gt/grade.py": "def rule_x(r):\n  r.outputs['typo']"}}, "grade.py, line 2", "typo"),
    "raising_oracle": ({"files": {"gt/oracle.sql": "FROM nowhere"}}, "oracle.sql", "nowhere"),
}


@pytest.fixture(scope="module")
def broken_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("broken")
    for name, (arguments, _, _) in BROKEN.items():
        write_task(folder / "suite" / name, **arguments)
    write_task(folder / "suite" / "sound")
    return run_pytest(folder, "--dce-suite=suite", "--agent=reference", "--agent=noop")


@pytest.mark.parametrize("name", BROKEN)
@pytest.mark.parametrize("agent", ["reference", "noop"])
def test_a_broken_task_is_not_judged_and_names_the_file_and_cause(broken_run, name, agent):
    _, file, cause = BROKEN[name]
    record = broken_run.of(name, agent)
    assert (record.status, record.overall_score) == ("not_judged", None)
    assert file in record.reason
    assert cause in record.reason


def test_broken_tasks_are_errors_without_tracebacks_and_the_others_still_run(broken_run):
    assert broken_run.of("sound", "reference").overall_score == 1
    assert broken_run.of("sound", "noop").overall_score == 0
    assert f"1 failed, 1 passed, {2 * len(BROKEN)} errors" in broken_run.out
    assert "Traceback" not in broken_run.out


def test_a_marker_does_not_hide_a_broken_task(tmp_path):
    write_task(tmp_path / "typo", front=FRONT + "timeuot: 5\n")
    assert run_pytest(tmp_path, "-m", "duckdb").record.status == "not_judged"


def test_the_smallest_task_is_a_request_a_real_csv_and_a_reference(tmp_path, shared):
    csv = (shared / "prepbench/data/case_001/inputs/input_01.csv").read_bytes()
    files = {
        "task.md": "---\nengine: duckdb\noutputs: [copy]\n---\nCopy the distinct rows.\n",
        "init/My Export.csv": csv,
        "gt/solution.sql": "CREATE TABLE copy AS SELECT DISTINCT * FROM my_export",
    }
    run = run_pytest(
        tmp_path, f"--dce-suite={write_files(tmp_path / 'elsewhere' / 'mine', files)}", "--agent=reference"
    )
    assert (run.code, run.record.overall_score, run.record.replay) == (0, 1, "sampled")


def test_a_task_saved_on_windows_in_an_odd_folder_runs_under_a_c_locale(tmp_path):
    windows = {
        "task.md": f"\ufeff---\n{FRONT}---\n统计每家店的销售额。\n".replace("\n", "\r\n").encode(),
        "init/generate.py": None,
        "init/sales.csv": "id;shop;amount;void\r\n1;1;2,5;false\r\n2;2;4,25;false\r\n3;2;1,5;true\r\n".encode("utf-16"),
        "init/shops.csv": "shop,name\r\n1,北京朝阳门店\r\n2,上海静安门店\r\n".encode("gb18030"),
        "gt/solution.sql": f"\ufeff-- 汇总\r\n{SOLUTION}\r\n".encode(),
        "gt/oracle.sql": None,
        "gt/grade.py": "def rule_read(r):\n  assert dict(r.expected['totals'][['name', 'total']].values)"
        " == {'北京朝阳门店': 2.5, '上海静安门店': 4.25} or len(r.inputs['sales']) < 3",
    }
    home = tmp_path / "my 任务"
    write_task(home / "suite" / "门店 1", files=windows)
    run = run_pytest(
        home, "--dce-suite=suite", "--dce-report=json,md,html", env={"LANG": "C", "LC_ALL": "C", "PYTHONUTF8": "0"}
    )
    assert (run.code, run.record.overall_score) == (0, 1), run.out


def test_a_sample_follows_a_number_to_the_same_text_and_takes_any_table():
    tables = {
        "codes": pa.table({"code": [*map(str, range(20)), "X"]}),
        "uses": pa.table({"code": [*range(20), *range(20), None]}),
        "empty": pa.table({"code": pa.array([], pa.int8())}),
    }
    kept = {name: table["code"].to_pylist() for name, table in sample_rows(tables, 0, set()).items()}
    assert {str(code) for code in kept["uses"] if code is not None} <= set(kept["codes"])
    assert len(sample_rows({"floats": pa.table({"a": [0.5] * 10})}, 0, set())["floats"]) == 6


def test_a_sample_keeps_undeclared_foreign_keys_whole():
    tables = {
        "regions": pa.table({"region": [f"r{n}" for n in range(40)]}),
        "shops": pa.table({"shop": range(1000, 1080), "region": [f"r{n % 40}" for n in range(80)]}),
        "sales": pa.table({"shop": [1000 + n % 80 for n in range(100)], "amount": [1.5] * 100}),
    }
    kept = {name: table.to_pydict() for name, table in sample_rows(tables, 0, set()).items()}
    assert len(kept["sales"]["shop"]) == 60
    assert set(kept["sales"]["shop"]) <= set(kept["shops"]["shop"]) < set(range(1000, 1080))
    assert set(kept["shops"]["region"]) <= set(kept["regions"]["region"])
