"""`--dce-resume` runs a trial again if the user's own agent has changed, and only then."""

import json

from tests.agents.rig import run_trials
from tests.support import write_files

KEPT = "1 trial kept from earlier runs"
CONFTEST = """
import pytest

@pytest.fixture
def dce_agent():
    from my_agent import solve

    return lambda prompt, workspace, tools: solve(tools)
"""


def test_a_change_to_a_mounted_file_counts_but_not_one_to_what_the_agent_cannot_see(tmp_path):
    mount = write_files(tmp_path / "agent", {"lib/plan.txt": "one"})

    def is_kept():
        return (
            KEPT
            in run_trials(
                tmp_path, "--agent=command", "--dce-agent-cmd=true", f"--dce-mount={mount}", "--dce-resume"
            ).out
        )

    assert not is_kept()
    write_files(mount, {"lib/plan.txt": "one", ".env": "A=1", ".git/index": "", "lib/__pycache__/a.pyc": ""})
    assert is_kept()
    write_files(mount, {"lib/plan.txt": "two"})
    assert not is_kept()

    write_files(mount, {"lib/plan.txt": "three"})
    for path in (tmp_path / "out").rglob("score.json"):
        without_hash = {name: value for name, value in json.loads(path.read_bytes()).items() if name != "agent_hash"}
        path.write_text(json.dumps(without_hash), encoding="utf-8")
    assert is_kept()


def test_a_change_to_a_module_that_the_callable_imports_counts(tmp_path):
    agent = "import prompts\n\ndef solve(tools):\n    tools.call(prompts.FIRST)\n"
    write_files(tmp_path, {"conftest.py": CONFTEST, "my_agent.py": agent, "prompts.py": "FIRST = 'tables'"})

    def is_kept():
        return KEPT in run_trials(tmp_path, "--dce-resume").out

    assert (is_kept(), is_kept()) == (False, True)
    write_files(tmp_path, {"prompts.py": "FIRST = 'describe'"})
    assert not is_kept()
