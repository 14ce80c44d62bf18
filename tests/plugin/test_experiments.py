import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from pytest_dataclaw.results.store import find_trials, load_records
from tests.support import clean_env, need, pytest_command, run_dce, run_pytest, write_files
from tests.tiny import FRONT, GENERATOR, PLAY, SOLUTION, careful, write_task

SPENDS = 'echo \'{"usage": {"input_tokens": 90, "output_tokens": 10}}\' > "$DCE_USAGE_FILE"\n'
NAMES = [f"t{number}" for number in range(6)]


@pytest.fixture
def project(tmp_path):
    for number, name in enumerate(NAMES):
        write_task(
            tmp_path / "tasks" / name, SPENDS + careful(SOLUTION.replace("NOT void", f"(NOT void OR shop < {number})"))
        )
    return write_files(tmp_path, {"pytest.ini": "[pytest]\ntestpaths = tasks\ndce_threshold = 0\n"})


def table(run):
    return [line for line in run.out.splitlines() if line.startswith(("Category", "offline-compute", "Total"))]


def verdicts(records):
    varying = {"run", "started_at", "timings"}
    return sorted((record.model_dump(exclude=varying) for record in records), key=lambda record: record["task_id"])


def start(project, *args):
    argv = pytest_command(project, *PLAY, *args)
    return subprocess.Popen(argv, cwd=project, env=clean_env(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def wait_for(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


def test_workers_and_merged_shards_give_the_table_and_records_of_one_whole_run(project):
    whole = run_pytest(project, *PLAY, "--dce-report=json")
    report = json.loads(next((project / "out").glob("experiment_report_*.json")).read_text())
    assert (report["format"], len(report["trials"]), len(table(whole))) == (1, 6, 3)
    assert report["summary"]

    assert table(run_pytest(project, *PLAY, "-n2", "--dce-output=spread")) == table(whole)
    assert verdicts(load_records(project / "spread")) == verdicts(whole.records)

    for part in (1, 2):
        assert (
            "3 passed, 3 deselected" in run_pytest(project, *PLAY, f"--dce-shard={part}/2", f"--dce-output=s{part}").out
        )
    assert verdicts(load_records(project / "s1", project / "s2")) == verdicts(whole.records)


def test_a_run_killed_twice_and_resumed_loses_no_trial_and_repeats_none(project):
    for finished in (1, 3):
        process = start(project, "--dce-resume")
        wait_for(lambda finished=finished: len(find_trials(project / "out")) >= finished)
        process.send_signal(signal.SIGKILL)
        process.wait()
    kept = {record.run for _, record in find_trials(project / "out")}
    assert len(kept) < len(NAMES)

    run = run_pytest(project, *PLAY, "--dce-resume", "--dce-report=json")

    assert sorted(record.task_id for record in run.records) == NAMES
    assert kept < {record.run for record in run.records}
    report = json.loads(next((project / "out").glob("experiment_report_*.json")).read_text())
    assert sum(trial["usage"]["input_tokens"] for trial in report["trials"]) == 90 * len(NAMES)
    assert "6 passed" in run.out

    (project / "tasks/t2/task.md").write_text(f"---\n{FRONT}---\nA mended request.\n")
    again = run_pytest(project, *PLAY, "--dce-resume")
    assert sorted(record.task_id for record in again.records) == sorted([*NAMES, "t2"])


@pytest.mark.parametrize(("workers", "most"), [("0", 2), ("2", 3)])
def test_a_token_budget_stops_new_trials_and_the_run_can_be_resumed(project, workers, most):
    run = run_pytest(project, *PLAY, "--dce-max-tokens=150", "-n", workers)
    assert 2 <= len(run.records) <= most
    assert run.code == pytest.ExitCode.INTERRUPTED
    assert "token budget" in run.out
    assert sorted(record.task_id for record in run_pytest(project, *PLAY, "--dce-resume").records) == NAMES


def test_a_worker_that_dies_costs_one_trial(project):
    dies = "import os, pytest\n@pytest.fixture\ndef dce_task():\n    os._exit(1)\n"
    run = run_pytest(write_files(project, {"tasks/t2/conftest.py": dies}), *PLAY, "-n2")
    assert sorted(record.task_id for record in run.records) == [name for name in NAMES if name != "t2"]
    assert "1 missing" in run.out


def test_two_runs_into_one_folder_do_not_collide(project):
    runs = [start(project, "-k", "t0 or t1", "--dce-report=json") for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    assert sorted(record.task_id for _, record in find_trials(project / "out")) == ["t0", "t0", "t1", "t1"]
    assert len(list((project / "out").glob("experiment_report_*.json"))) == 2


def test_a_model_name_cannot_lead_out_of_the_output_folder(project):
    run = run_pytest(project, *PLAY, "--model=../../org/m", "-k", "t0")
    assert run.record.model == "../../org/m"
    assert run.folders[0].parent == project / "out/command/offline-compute/DuckDB/t0"


@pytest.mark.parametrize(("mount", "cause"), [("size=8k", "space"), ("ro", "read-only")])
def test_an_output_folder_that_is_full_or_read_only_stops_the_run_with_the_cause(project, mount, cause):
    need(shutil.which("unshare") and os.geteuid() == 0, "needs root, to mount a small file system")
    (project / "out").mkdir()
    script = f'mount -t tmpfs -o {mount} none out && exec "$@"'
    argv = ["unshare", "--mount", "sh", "-c", script, "-", *pytest_command(project, *PLAY)]
    done = subprocess.run(argv, cwd=project, env=clean_env(), capture_output=True, text=True, check=False)
    assert done.returncode in (pytest.ExitCode.INTERRUPTED, pytest.ExitCode.USAGE_ERROR)
    assert cause in (done.stdout + done.stderr).lower()
    assert "Traceback" not in done.stdout + done.stderr


def test_regrading_uses_the_mended_task_and_keeps_the_old_record(project):
    before = run_pytest(project, *PLAY, "-k", "t1").record
    (project / "tasks/t1/gt/solution.sql").write_text(SOLUTION.replace("NOT void", "(NOT void OR shop < 1)"))

    done = run_dce("regrade", "out", "--runtime=local", cwd=project)

    [(folder, after)] = find_trials(project / "out")
    assert (done.code, before.solved, after.solved, after.overall_score) == (0, False, True, 1), done.out
    assert after.task_hash != before.task_hash
    assert after.usage == before.usage
    assert json.loads((folder / "score.1.json").read_text())["overall_score"] == before.overall_score

    (project / "tasks/t1/init/generate.py").write_text(GENERATOR.replace("10**6", "10**3"))
    refused = run_dce("regrade", "out", "--runtime=local", cwd=project)
    assert (refused.code, find_trials(project / "out")) == (1, [(folder, after)])
    assert "other data" in refused.out


@pytest.fixture
def ssh_config(tmp_path_factory):
    """A real sshd on loopback, with keys made for this test."""
    sshd = shutil.which("sshd", path="/usr/sbin")
    need(sshd and shutil.which("ssh") and os.geteuid() == 0, "needs root and OpenSSH's server")
    folder = tmp_path_factory.mktemp("ssh")
    Path("/run/sshd").mkdir(exist_ok=True)
    for key in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/user.pub\n"
    server += "StrictModes no\nPidFile none\nUsePAM yes\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n"
    client = f"Host worker\nHostName 127.0.0.1\nPort {port}\nIdentityFile {folder}/user\nIdentitiesOnly yes\n"
    client += f"StrictHostKeyChecking no\nUserKnownHostsFile {folder}/known\nBatchMode yes\nConnectionAttempts 20\n"
    write_files(folder, {"sshd_config": server, "config": client})
    with subprocess.Popen([sshd, "-D", "-e", "-f", folder / "sshd_config"]) as process:
        yield folder / "config"
        process.terminate()


def test_workers_over_ssh_send_their_records_to_the_controller(project, ssh_config, tmp_path_factory):
    remote = shutil.copytree(project, tmp_path_factory.mktemp("remote") / "checkout")
    local = run_pytest(project, *PLAY, "--dce-output=here")
    cache = clean_env()["DCE_CACHE"]
    worker = f"ssh=worker//ssh_config={ssh_config}//python={sys.executable}//chdir={remote}//env:DCE_CACHE={cache}"

    run = run_pytest(project, *PLAY, "--dce-output=out", "--dist=load", f"--tx=2*{worker}")

    assert verdicts(run.records) == verdicts(load_records(project / "here")), run.out
    assert table(run) == table(local)
    assert all((folder / "tables/totals.parquet").is_file() for folder in run.folders)
    assert not (remote / "out").exists()
