"""What every kind of task gets from the core: the session, causes, warnings about files, and regrading."""

import shutil

import pyarrow as pa
import pytest

from pytest_dataclaw.agents import Outcome
from pytest_dataclaw.agents.person import External
from pytest_dataclaw.engines import engine_class
from pytest_dataclaw.kinds import load_task
from pytest_dataclaw.results.store import find_trials
from pytest_dataclaw.sandbox import Spec
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.tables.hashing import rows_hash
from pytest_dataclaw.trial.session import TrialSession
from pytest_dataclaw.trial.task_files import file_findings
from tests.support import ROOT, run_dce, run_pytest, write_files

KINDS = ("totals", "shop/takings", "doubled", "names")
KEY = "a-key-that-stays-secret"

OTHER_KIND = """
from pytest_dataclaw.kinds.base import *

class Greeting(Kind):
    name = "greeting"
    profile = check = None

    def load(self, manifest, settings):
        return Task(id="hello", kind=self.name, manifest=manifest, category="greetings", sources=(manifest.parent,))

    def stage(self, task, context):
        return Stage("Greet.", [], lambda: Script("touch hello"))

    def grade(self, task, submission, context):
        return Grade(*[float("hello" in submission.files)] * 2, "hello" in submission.files)
"""


@pytest.fixture
def tasks(tmp_path):
    ignored = shutil.ignore_patterns("totals_lite")
    return shutil.copytree(ROOT / "tests/promises/tasks", tmp_path / "tasks", ignore=ignored)


def test_a_session_is_driven_call_by_call(tasks, pool):
    with TrialSession(
        load_task(tasks / "shop/takings/task.md", Settings()), External(Settings(), "me"), pool
    ) as session:
        assert "sum of all amounts" in session.open().prompt
        assert b"sales" in session.shell("claw list-db till").stdout
        assert session.call("answer", {"text": "42"}).ok
        session.finish(Outcome("finished"))
        session.grade()
    record = session.record().record
    assert (record.solved, record.tool_calls, record.control) == (True, 2, False), record.reason
    assert record.versions["host.duckdb"] and record.versions["host.numpy"] and record.versions["host.pandas"]


def test_an_adopted_engine_ends_the_one_that_it_replaces(pool):
    own = pool.get("sqlite")
    pool.adopt(own)
    assert own.sandbox.alive
    pool.adopt(engine_class("sqlite")(pool.runtime.start(Spec("sqlite"))))
    assert not own.sandbox.alive
    pool.stop("sqlite")


def test_another_packages_kind_gets_its_marker(tmp_path):
    files = {
        "site/greeting.py": OTHER_KIND,
        "site/greeting-1.dist-info/METADATA": "Name: greeting\nVersion: 1\n",
        "site/greeting-1.dist-info/entry_points.txt": "[pytest_dataclaw.kinds]\ngreeting = greeting:Greeting\n",
        "hello/task.md": "---\nkind: greeting\n---\nGreet.\n",
    }
    write_files(tmp_path, files)
    run = run_pytest(tmp_path, "--strict-markers", "-m", "greeting", env={"PYTHONPATH": str(tmp_path / "site")})
    assert run.record.solved and run.record.control, run.out


def test_the_cause_leads_the_reason_of_every_kind_also_after_regrading(tmp_path, tasks):
    # The key lies across the point where the log is cut.
    crash = "--dce-agent-cmd=printf '%s%0980d\\nno such flag\\n' $MY_API_KEY 0 >&2; exit 1"
    run = run_pytest(tmp_path, "--agent=command", crash, "--dce-env=MY_API_KEY", env={"MY_API_KEY": KEY})
    assert len(run.records) == len(KINDS), run.out
    for record in run.records:
        first, second, *rest = record.reason.splitlines()
        assert first.startswith("The agent crashed. ") and second == "The end of its log:", record.reason
        assert "  no such flag" in rest and KEY[-4:] not in record.reason
    assert run_dce("regrade", "out", "--runtime=local", cwd=tmp_path).code == 0
    assert [record.reason for _, record in find_trials(tmp_path / "out")] == [record.reason for record in run.records]


def test_no_kind_is_regraded_on_changed_data(tmp_path, tasks):
    run = run_pytest(tmp_path)
    assert [bool(record.data_hash) for record in run.records] == [True] * len(KINDS)
    edits = {"totals/init/sales.csv": "10", "shop/generate.py": "10", "doubled/inputs/input_01.csv": "a,1"}
    for name, text in (edits | {"names/init/generate.py": "Bo"}).items():
        (tasks / name).write_bytes((tasks / name).read_bytes().replace(text.encode(), f"{text}0".encode()))
    done = run_dce("regrade", "out", "--runtime=local", cwd=tmp_path)
    assert (done.code, done.out.count("the agent worked on other data")) == (1, len(KINDS)), done.out
    assert [record for _, record in find_trials(tmp_path / "out")] == run.records


def test_a_damaged_record_costs_one_trial_in_regrading_and_resuming(tmp_path, tasks):
    folders = run_pytest(tmp_path, tasks / "names", "--dce-repeats=4").folders
    (folders[0] / "score.json").write_bytes(b"")
    (folders[1] / "tools.jsonl").write_bytes(b'{"tool": "st')
    (folders[2] / "tables/cleaned.parquet").write_bytes(b"PAR1")
    done = run_dce("regrade", "out", "--runtime=local", cwd=tmp_path)
    assert done.code == 1 and "1 trial graded again, 3 could not be" in done.out, done.out
    resumed = run_pytest(tmp_path, tasks / "names", "--dce-repeats=4", "--dce-resume")
    assert resumed.code == 0 and "3 trials kept" in resumed.out, resumed.out


def test_a_hash_of_rows_follows_values_and_not_their_order_or_storage():
    table = pa.table({"a": ["x,", "", None], "b": ["y", ",", "-"], "c": [[1], [], None], "d": [b"\xff"] * 3})
    others = [table.slice(1), table.rename_columns(list("abce")), table.set_column(0, "a", [["x,", None, ""]])]
    assert rows_hash({"t": table}) == rows_hash({"t": table.take([2, 0, 1])})
    assert len({rows_hash({"t": each}) for each in (table, *others)} | {rows_hash({"u": table})}) == 5
    moment = pa.array([1], pa.timestamp("s"))
    assert rows_hash({"t": pa.table({"a": moment})}) == rows_hash({"t": pa.table({"a": moment.cast("timestamp[ns]")})})


@pytest.mark.parametrize("task", KINDS)
def test_every_kind_names_the_files_that_it_does_not_read(tasks, task):
    def found():
        return [(each.status, each.note) for each in file_findings(load_task(tasks / task / "task.md", Settings()))]

    write_files(tasks / task, {"README.md": "A note.", "NOTES.txt": "Another.", ".DS_Store": ""})
    assert found() == []
    write_files(tasks / task, {"rows.csv": "a\n1\n", "helper.sh": ""})
    assert [(status, note.split()[0]) for status, note in found()] == [("broken", "rows.csv"), ("warning", "helper.sh")]


def test_runs_warn_of_stray_files_and_repeated_keys_and_the_check_fails_on_those_that_matter(tmp_path, tasks):
    def copy(name, keys, stray):
        files = {"task.md": f"---\nkind: cleaning\ntitle: a\n{keys}\n---\nRemove duplicates.\n", stray: ""}
        files["init/generate.py"] = "def generate(rng):\n    return ['n'], [([rng.random()],) * 2] * 2\n"
        write_files(shutil.copytree(tasks / "names", tmp_path / "copies" / name), files)

    copy("harmless", "title: 'a'", "gt/helper.sh")
    copy("harmful", "title: b", "rows.csv")
    run = run_pytest(tmp_path, "copies")
    assert run.code == 0 and "gt/helper.sh is not read" in run.out, run.out
    assert run.of("harmless").warnings[1] == "task.md, line 4: the key title is given again with the same value"
    out = run_pytest(tmp_path, "copies", "--dce-check").out
    assert "[keys-unique] task.md, line 4: the key title is given again with another value" in out
    assert "[files-used] rows.csv is not read" in out
    assert "warning [files-used] harmless: gt/helper.sh" in out and "1 failed, 1 passed" in out


def test_the_nearest_name_is_suggested_for_a_misspelled_file(tasks):
    task = load_task(write_files(tasks / "totals", {"gt/oracel.sql": ""}) / "task.md", Settings())
    assert [each.note for each in file_findings(task)] == ["gt/oracel.sql is not read: did you mean gt/oracle.sql?"]
