import subprocess
import sys

import pytest

from tests.support import clean_env, run_pytest, write_files
from tests.tiny import SOLUTION, write_task

OWN_OPTIONS = "def pytest_addoption(parser):\n    parser.addoption('--agent')\n    parser.addoption('--model')\n"

UNRELATED = """
import sys

def test_it(pytestconfig):
    assert (pytestconfig.getoption("--agent"), pytestconfig.getoption("--model")) == ("smith", "t")
    ours = {name for name in sys.modules if name.startswith("pytest_dataclaw")}
    assert ours == {"pytest_dataclaw", "pytest_dataclaw.plugin", "pytest_dataclaw.plugin.options"}
    assert not {"yaml", "pydantic", "duckdb", "pandas"} & sys.modules.keys()
"""

CALLABLE = f"""
import pytest

@pytest.fixture
def dce_agent(dce_task, dce_engine):
    def my_agent(prompt, workspace, tools):
        assert "totals" in prompt and (workspace / "TASK.md").is_file()
        assert dce_engine.name == "duckdb"
        if dce_task.id == "raises":
            raise RuntimeError("oops")
        assert not tools.call("sql", query="FROM nowhere").ok
        (workspace / "solution.sql").write_text({SOLUTION!r})
        assert tools.call("run").ok
        return {{"input_tokens": 5, "output_tokens": 2}}
    return my_agent
"""

COUNTING = """
from pytest_dataclaw.trial.pool import EnginePool

make_room = EnginePool.make_room
EnginePool.make_room = lambda pool, names: print("making room") or make_room(pool, names)
"""


def test_an_unrelated_project_is_left_alone(tmp_path):
    write_task(tmp_path / "notes")
    write_files(tmp_path, {"conftest.py": OWN_OPTIONS, "test_it.py": UNRELATED, "task.md": "Buy milk."})
    before = set(tmp_path.rglob("*"))
    argv = [sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider", "--agent", "smith", "--model", "t"]
    done = subprocess.run(argv, cwd=tmp_path, env=clean_env(), capture_output=True, text=True, check=False)
    assert "collected 1 item" in done.stdout
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    assert "dataclaw:" not in done.stdout
    assert set(tmp_path.rglob("*")) == before


def test_ini_keys_set_options_and_the_header_names_a_control(tmp_path):
    write_task(tmp_path / "tasks" / "one", files={"test_mine.py": "assert False"})
    write_files(tmp_path, {"pytest.ini": "[pytest]\ndce_agent = noop\ndce_threshold = 0\ndce_seed = 3\n"})
    run = run_pytest(tmp_path, "--strict-markers", "-m", "duckdb and embedded and pipeline and offline and en")
    assert (run.code, run.record.agent, run.record.seed, run.record.overall_score) == (0, "noop", 3, 0)
    assert "noop (a control, not a model)" in run.out


def test_a_callable_is_an_agent(tmp_path):
    for name in ("solves", "raises"):
        write_task(tmp_path / "tasks" / name)
    run = run_pytest(write_files(tmp_path, {"conftest.py": CALLABLE}))
    solves, raises = run.of("solves"), run.of("raises")
    assert (solves.agent, solves.solved, solves.isolation, solves.usage.total) == ("my_agent", True, "none", 7)
    assert (raises.termination, raises.overall_score) == ("crashed", 0)
    assert "missing" not in run.out


def test_a_callable_is_recorded_under_the_one_model_named(tmp_path):
    write_task(tmp_path / "solves")
    write_files(tmp_path, {"conftest.py": CALLABLE})
    refused = run_pytest(tmp_path, "--model=a", "--model=b")
    assert (refused.records, "one --model for each run" in refused.out) == ([], True)
    run = run_pytest(tmp_path, "--model=a")
    assert (run.record.agent, run.record.model, "missing" in run.out) == ("my_agent", "a", False)


@pytest.mark.parametrize("conftest", ["", CALLABLE], ids=["asked by the trial", "asked by a fixture"])
def test_room_for_the_engine_is_made_once(tmp_path, conftest):
    write_task(tmp_path / "solves")
    run = run_pytest(write_files(tmp_path, {"conftest.py": conftest + COUNTING}), "-s")
    assert (run.record.solved, run.out.count("making room")) == (True, 1)


def test_records_in_a_tasks_own_folder_do_not_change_the_task(tmp_path):
    write_task(tmp_path)
    first = run_pytest(tmp_path, "--agent=noop", "--dce-report=json,md").record
    again = run_pytest(tmp_path, "--agent=noop", "--dce-resume")
    assert (again.record, "1 trial kept" in again.out) == (first, True)


def test_items_are_named_for_agent_model_and_repeat(tmp_path):
    write_task(tmp_path / "one")
    args = ["--agent", "codex", "--agent", "api:org/../m", "--agent", "noop", "--model", "a", "--model", "b"]
    run = run_pytest(tmp_path, *args, "--dce-repeats=2", "--collect-only", "-q")
    names = [line.partition("::")[2] for line in run.out.splitlines() if "::" in line]
    assert names == [f"one-{who}-r{n}" for who in ("codex-a", "codex-b", "api-org_.._m", "noop") for n in (1, 2)]


@pytest.mark.parametrize(
    ("option", "told"),
    [
        ("--agent=gpt", "unknown agent 'gpt'"),
        ("--dce-agent-cmd=./mine", "needs --agent command"),
        ("--dce-threshold=2", "--dce-threshold=2"),
        ("--dce-repeats=many", "--dce-repeats=many"),
        ("--dce-shard=3/2", "I from 1 to N"),
        ("--dce-report=pdf", "pdf"),
        ("--dce-suite=nowhere", "nowhere is not a folder"),
    ],
)
def test_a_bad_option_is_a_usage_error(tmp_path, option, told):
    run = run_pytest(tmp_path, option)
    assert run.code == pytest.ExitCode.USAGE_ERROR
    assert told in run.out
    assert "Traceback" not in run.out


def test_with_no_sandbox_the_record_says_so(tmp_path):
    write_task(tmp_path / "one")
    run = run_pytest(tmp_path, "--dce-no-sandbox")
    assert (run.record.solved, run.record.isolation) == (True, "none")


def test_a_run_that_finds_no_task_names_the_built_in_suite(tmp_path):
    assert "need --dce-suite=builtin" in run_pytest(tmp_path, "--agent=reference", "-m", "embedded").out
