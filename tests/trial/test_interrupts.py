"""Ctrl-C stops a run in every phase, and the trial that it cut short leaves no record."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from pytest_dataclaw.results.store import find_trials
from tests.sandbox.waiting import until
from tests.support import clean_env, pytest_command, run_pytest
from tests.tiny import GENERATOR, PLAY, careful, write_task

ENDLESS = "SELECT count(*) FROM range(2000000000000) WHERE hash(range) % 7 = 3"
MARK = "__import__('pathlib').Path('mark').touch()"
SWALLOWING = f"try:\n    {MARK}; __import__('time').sleep(600)\nexcept BaseException:\n    pass\n"
SLOW_RULE = f"def rule_slow(result):\n    result.sql('SELECT 1')\n    {MARK}\n    result.sql({ENDLESS!r})\n"
CASES = {
    "task code that catches it": ({"init/generate.py": SWALLOWING + GENERATOR}, PLAY),
    "DuckDB on the host": ({"gt/grade.py": SLOW_RULE}, PLAY),
    "DuckDB in a worker": ({"gt/grade.py": SLOW_RULE}, (*PLAY, "-n1")),
    "the check": ({"gt/grade.py": SLOW_RULE}, ("--dce-check",)),
}
IN_A_TOOL_CALL = f"""
import pathlib, pytest

@pytest.fixture
def dce_agent():
    return lambda prompt, workspace, tools: pathlib.Path("mark").touch() or tools.call("sql", query={ENDLESS!r})
"""


def interrupted(command, folder, send=os.killpg):
    """Press Ctrl-C once, as a terminal does, when the file `mark` appears. Returns the exit code."""

    def as_in_a_terminal():
        os.setsid()
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command, cwd=folder, env=clean_env(), preexec_fn=as_in_a_terminal) as run:
        try:
            until(lambda: (folder / "mark").exists() or run.poll() is not None)
            with pytest.raises(subprocess.TimeoutExpired):
                run.wait(0.5)
            send(run.pid, signal.SIGINT)
            return run.wait(60)
        finally:
            run.kill()


@pytest.mark.parametrize("case", CASES)
def test_ctrl_c_stops_the_run(tmp_path, case):
    files, options = CASES[case]
    for name in ("first", "second"):
        write_task(tmp_path / name, careful(), files=files)
    assert interrupted(pytest_command(tmp_path, *options), tmp_path) == pytest.ExitCode.INTERRUPTED
    assert find_trials(tmp_path / "out") == []


def test_an_interrupt_of_the_controller_alone_stops_its_workers(tmp_path):
    write_task(tmp_path / "task", careful(), files={"gt/grade.py": SLOW_RULE})
    command = pytest_command(tmp_path, *PLAY, "-n1", "--dce-repeats=2")
    assert interrupted(command, tmp_path, os.kill) == pytest.ExitCode.INTERRUPTED
    assert find_trials(tmp_path / "out") == []


def test_ctrl_c_stops_a_run_while_the_engine_works_for_the_agent(tmp_path):
    write_task(tmp_path / "task")
    (tmp_path / "conftest.py").write_text(IN_A_TOOL_CALL, encoding="utf-8")
    assert interrupted(pytest_command(tmp_path, "--dce-repeats=2"), tmp_path) == pytest.ExitCode.INTERRUPTED
    assert find_trials(tmp_path / "out") == []


def test_ctrl_c_stops_regrading_and_changes_no_record(tmp_path):
    task = write_task(tmp_path / "tasks/task")
    before = run_pytest(tmp_path).records
    (task / "gt/grade.py").write_text(SLOW_RULE, encoding="utf-8")
    assert interrupted([Path(sys.executable).with_name("dce"), "regrade", "out", "--runtime=local"], tmp_path) == 130
    assert [record for _, record in find_trials(tmp_path / "out")] == before
