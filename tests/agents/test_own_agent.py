"""Run the examples of docs/own-agent.md as they are printed."""

import re
import shlex
import sys
import sysconfig
import tomllib
from pathlib import Path
from string import Template

import pytest

from tests import tiny
from tests.agents.rig import run_trials, write_task
from tests.support import need, run_pytest, write_files

PAGE = (Path(__file__).parents[2] / "docs" / "own-agent.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"^`([\w.]+)`\n```\w+\n(.*?)```", PAGE, re.MULTILINE | re.DOTALL))
COMMANDS = re.findall(r"```sh\npytest (.*)\n```", PAGE)


@pytest.fixture
def example(tmp_path):
    def run(file, word, env=None):
        write_files(tmp_path, {name: FILES[name] for name in (file, "solution.sql")})
        [command] = [command for command in COMMANDS if word in command]
        command = Template(command).substitute(PWD=tmp_path, LIBRARIES=sysconfig.get_path("purelib"))
        done = run_trials(tmp_path, *shlex.split(command), env=env)
        assert [record.solved for record in done.records] == [True], done.out
        return done.records[0]

    return run


def test_a_command(example):
    record = example("my_agent.py", "my_agent.py")
    assert (record.isolation, record.usage.input_tokens, record.usage.output_tokens) == ("bubblewrap", 1200, 80)


def test_the_official_mcp_client(example):
    need(sys.version_info[:2] == (3, 11), "the sandbox's Python 3.11 loads mcp from this environment")
    record = example("mcp_agent.py", "mcp_agent.py")
    assert (record.termination, record.tool_calls, record.process_parts["exploration"]) == ("finished", 2, 1.0)


def test_a_script_with_its_own_mysql_driver(example, tmp_path):
    write_task(tmp_path / "tasks" / "totals", "mysql")
    record = example("mysql_agent.py", "mysql_agent.py")
    assert (record.engine, record.tool_calls, record.process_score, record.overall_score) == ("mysql", 0, None, 1.0)


def test_a_fixture(example):
    record = example("conftest.py", "--dce-suite")
    assert (record.agent, record.isolation, record.usage.input_tokens) == ("my_function", "none", 1200)


def test_an_entry_point(example, tmp_path):
    [(group, points)] = tomllib.loads(FILES["pyproject.toml"])["project"]["entry-points"].items()
    installed = {
        "METADATA": "Metadata-Version: 2.1\nName: my-package\nVersion: 1\n",
        "entry_points.txt": f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in points.items()),
    }
    write_files(tmp_path / "my_package-1.dist-info", installed)
    record = example("my_package.py", "--agent mine", env={"PYTHONPATH": str(tmp_path)})
    assert (record.agent, record.isolation) == ("mine", "bubblewrap")


def test_a_function_that_exits_with_75_is_not_judged_and_any_other_ending_is_scored(tmp_path):
    conftest = """
import sys, pytest

@pytest.fixture
def dce_agent(dce_task):
    return lambda prompt, workspace, tools: sys.exit(75 if dce_task.id == "outage" else 1)
"""
    write_files(tmp_path, {"conftest.py": conftest})
    for name in ("outage", "crash"):
        tiny.write_task(tmp_path / "suite" / name)
    run = run_pytest(tmp_path, "--dce-suite=suite", env={"DCE_RETRY_PAUSE": "0"})
    found = {record.task_id: (record.status, record.attempts, record.overall_score) for record in run.records}
    assert found == {"outage": ("not_judged", 4, None), "crash": ("scored", 1, 0.0)}, run.out
    assert "dataclaw: the dce_agent fixture's agent, or else reference" in run.out
