"""`dce trial`, driven as from a shell."""

import os
import signal
import subprocess
import sys
import uuid
from pathlib import Path

import pytest

from pytest_dataclaw.results.store import find_trials
from tests.sandbox.waiting import until
from tests.support import ROOT, clean_env

TASKS = ROOT / "tests/promises/tasks"
DCE = [str(Path(sys.executable).with_name("dce")), "trial"]
SOLVE = (
    "echo 'CREATE OR REPLACE TABLE totals AS SELECT shop, sum(amount) AS total FROM sales GROUP BY 1' > solution.sql"
    "; claw run"
)
DOUBLE = f"""
cat > solution.py <<'END'
{(TASKS / "doubled/gt/solution.py").read_text(encoding="utf-8")}
END
mkdir -p result; printf 'shop,amount\\na,2\\nb,4\\n' > result/output_01.csv
"""


def dce(*args, stdin=b""):
    return subprocess.run([*DCE, *args], input=stdin, capture_output=True, env=clean_env(), timeout=600, check=False)


def process_tree(name):
    """The ids of the trial's own process and of all its descendants."""
    parents, found = {}, []
    for entry in Path("/proc").glob("[0-9]*"):
        try:
            parents[int(entry.name)] = int((entry / "stat").read_bytes().rpartition(b")")[2].split()[1])
            if f"/trials/{name}\0".encode() in (entry / "cmdline").read_bytes():
                found.append(int(entry.name))
        except OSError:
            continue
    for pid in found:
        found += [child for child, parent in parents.items() if parent == pid and child not in found]
    return found


def ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[0] == b"Z"
    except OSError:
        return True


@pytest.fixture
def start(tmp_path, runtime):
    names = []

    def start(task, *options, name=None):
        names.append(name or f"test-{uuid.uuid4().hex}")
        places = [f"--suite={TASKS}", f"--output={tmp_path}", "--runtime=local"]
        return names[-1], dce("start", task, "--name", names[-1], *places, *options)

    yield start
    for name in filter(process_tree, names):
        dce("finish", name)


@pytest.mark.parametrize(
    ("task", "option", "script", "setup"),
    [
        ("takings", "hints", "claw answer 42", {"hints": True}),
        ("doubled", "rules=prepbench", DOUBLE, {"rules": "prepbench"}),
        ("names", "hints", """claw step '{"type": "remove_duplicates"}'""", {}),
    ],
    ids=["question", "prep", "cleaning"],
)
def test_a_task_is_solved_and_recorded_under_its_label(start, tmp_path, task, option, script, setup):
    name, started = start(task, "--agent=codex:some:model", "--seed=3", f"--option={option}")
    assert started.returncode == 0, started.stderr
    assert dce("run", name, stdin=script.encode()).returncode == 0
    done = dce("finish", name)
    assert done.returncode == 0 and f"{task}: solved".encode() in done.stdout, done
    [(folder, record)] = find_trials(tmp_path)
    assert (record.agent, record.model, record.seed, record.isolation) == ("codex", "some:model", 3, "external")
    assert (setup | {"driver": "external"}).items() <= record.setup.items()
    assert started.stdout.strip() == (folder / "prompt.md").read_bytes().strip()
    assert script.strip().encode() in (folder / "agent.log").read_bytes()
    assert b"there is no trial" in dce("run", name, "true").stderr


def test_two_pipeline_trials_at_once_do_not_touch_each_other(start):
    (one, _), (other, _) = start("totals"), start("totals")
    assert dce("run", other, "touch mine; claw sql 'DELETE FROM sales'").returncode == 0
    assert dce("run", one, f"test ! -e mine && {SOLVE}").returncode == 0
    assert dce("run", other, "claw", "sql", "SELECT * FROM totals").returncode == 1
    processes = process_tree(one) + process_tree(other)
    assert [dce("finish", name).returncode for name in (other, one)] == [1, 0]
    until(lambda: all(map(ended, processes)), 30)


def test_a_command_behaves_as_in_a_shell(start):
    name, _ = start("names")
    data = bytes(range(256)) * 4000
    done = dce("run", name, "tee /dev/stderr; exit 7", stdin=data)
    assert (done.returncode, done.stdout == data, done.stderr == data) == (7, True, True)
    assert dce("run", name, "printf", "%s|", "a b", "--help", "$HOME").stdout == b"a b|--help|$HOME|"
    assert dce("run", name, stdin=b"# " + b"x" * 200_000 + b"\ncat; sleep 500 & kill -9 $$").returncode == 137

    loop = "echo $$ > pid; echo started; sleep 500"
    with subprocess.Popen([*DCE, "run", name, loop], stdout=subprocess.PIPE, env=clean_env()) as slow:
        assert slow.stdout.readline() == b"started\n"
        assert dce("run", name, "test -e /proc/$(cat pid)").returncode == 0
        slow.kill()
    until(lambda: dce("run", name, "test -e /proc/$(cat pid)").returncode == 1, 60)

    _, again = start("names", name=name)
    assert again.returncode == 2 and b"is running" in again.stderr
    assert dce("run", name, "test -e pid").returncode == 0


@pytest.mark.parametrize("limit", ["--idle=5", "--timeout=5"])
def test_an_abandoned_trial_is_graded_and_leaves_no_process(start, tmp_path, limit):
    name, _ = start("totals", limit)
    processes = process_tree(name)
    assert len(processes) > 1
    until(lambda: all(map(ended, processes)), 120)
    [(_, record)] = find_trials(tmp_path)
    assert (record.status, record.termination) == ("scored", "timeout")
    assert b"has ended" in dce("run", name, "true").stderr
    done = dce("finish", name)
    assert done.returncode == 1 and b"ran out of time" in done.stdout


def test_a_killed_trial_says_so_and_leaves_no_process(start):
    name, _ = start("totals")
    processes = process_tree(name)
    os.kill(processes[0], signal.SIGKILL)
    until(lambda: all(map(ended, processes)), 60)
    assert b"has ended" in dce("run", name, "true").stderr
    done = dce("finish", name)
    assert done.returncode == 2 and b"its process was killed" in done.stderr


@pytest.mark.parametrize(
    ("task", "name", "option", "told"),
    [
        ("names", "../up", "--seed=0", b"cannot name a trial"),
        ("nothing", None, "--seed=0", b"there is no task"),
        ("names", None, "--option=mode=x", b"mode=clarified|interactive|workflow"),
        ("names", None, "--agent=:m", b"names no agent"),
    ],
)
def test_a_mistake_in_starting_is_named(start, task, name, option, told):
    _, done = start(task, option, name=name)
    assert done.returncode == 2 and told in done.stderr, done


def test_a_task_that_cannot_be_loaded_is_not_judged(start, tmp_path):
    from tests.tiny import write_task

    name, done = start(str(write_task(tmp_path / "broken", files={"init/generate.py": "1 / 0"})))
    assert done.returncode == 2 and b"not judged" in done.stderr and b"ZeroDivisionError" in done.stderr, done
    assert not process_tree(name)
