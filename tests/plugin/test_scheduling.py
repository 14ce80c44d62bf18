from pytest_dataclaw.plugin.scheduling import Waiting, choose, estimate
from pytest_dataclaw.results.record import Record, Timings
from tests.support import run_pytest, write_files
from tests.tiny import write_task

CONFTEST = """
import os, pathlib, time
import pytest

@pytest.fixture
def dce_agent(dce_task):
    def agent(prompt, workspace, tools):
        log = pathlib.Path(__file__).with_name("log")
        with log.open("a") as file:
            print(os.environ["PYTEST_XDIST_WORKER"], dce_task.id, file=file)
        if dce_task.id == os.environ.get("CRASH"):
            os._exit(1)
        for _ in range(2400 if dce_task.id == os.environ.get("SLOW") else 0):
            if len(log.read_text().splitlines()) == 4:
                break
            time.sleep(0.05)
    return agent
"""


def play(tmp_path, **env):
    for name in "abcd":
        write_task(tmp_path / "tasks" / name)
    write_files(tmp_path, {"conftest.py": CONFTEST, "pytest.ini": "[pytest]\ntestpaths = tasks\ndce_threshold = 0\n"})
    run = run_pytest(tmp_path, "-n2", env=env)
    return run, {task: worker for worker, task in map(str.split, (tmp_path / "log").read_text().splitlines())}


def test_no_trial_waits_behind_a_slow_one_while_a_worker_is_idle(tmp_path):
    run, workers = play(tmp_path, SLOW="a")
    assert "4 passed" in run.out
    assert workers["b"] == workers["c"] == workers["d"] != workers["a"]


def test_a_worker_that_crashes_costs_only_its_trial(tmp_path):
    run, _ = play(tmp_path, CRASH="a")
    assert "1 failed, 3 passed" in run.out


def test_a_worker_keeps_to_its_warm_engine_and_takes_the_longest_trial_there():
    waiting = dict(enumerate([Waiting("mysql", 1), Waiting("pyspark", 50), Waiting("mysql", 3), Waiting("duckdb", 2)]))
    assert choose(waiting, "mysql", []) == 2
    assert choose(waiting, "flinksql", []) == 1


def test_a_new_worker_goes_to_the_engine_that_would_finish_last():
    waiting = dict(enumerate([Waiting("mysql", 10)] * 4 + [Waiting("pyspark", 10)] * 3))
    assert waiting[choose(waiting, None, [])].engines == "mysql"
    assert waiting[choose(waiting, None, ["mysql"])].engines == "pyspark"


def test_earlier_records_say_how_long_a_task_takes_and_scale_the_others():
    earlier = [Record.model_construct(task_id="seen", timings=Timings(total=seconds)) for seconds in (10, 30)]
    described = [("seen", "mysql", 100), ("larger", "mysql", 300)]
    assert [trial.seconds for trial in estimate(described, earlier)] == [20, 60]
