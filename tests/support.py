"""Drive the product as a user does: in a subprocess, with none of this machine's keys or agent programs."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from pytest_dataclaw.results.record import Record
from pytest_dataclaw.results.store import find_trials
from pytest_dataclaw.sandbox.install import cache_folder

ROOT = Path(__file__).resolve().parent.parent
TASKS = ROOT / "tasks"


@dataclass(frozen=True)
class Run:
    code: int
    out: str
    records: list[Record]
    folders: list[Path]

    @property
    def record(self):
        assert len(self.records) == 1, self.out
        return self.records[0]

    def of(self, task_id, agent=None):
        found = [r for r in self.records if r.task_id == task_id and agent in (None, r.agent)]
        assert len(found) == 1, self.out
        return found[0]


def need(condition, reason):
    """Skip on a user's machine. In CI nothing skips."""
    if not condition:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def clean_env(env=None):
    kept = ("SSL_CERT_FILE", "SSL_CERT_DIR", "TMPDIR", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
    base = {name: os.environ[name] for name in kept if name in os.environ}
    base |= {"PATH": "/usr/bin:/bin", "HOME": "/nonexistent", "LANG": "C.UTF-8", "COLUMNS": "200"}
    return {**base, "DCE_CACHE": str(cache_folder()), "DCE_RETRY_PAUSE": "0", **(env or {})}


def pytest_command(tmp_path, *args):
    """Runs in `tmp_path` under the local runtime, into `tmp_path/out`. Later options win."""
    ours = ["-p", "no:cacheprovider", "--dce-runtime=local", f"--dce-output={tmp_path / 'out'}"]
    # These come with the test extra, and would add a second to the start of every run and worker.
    ours += ["-pno:schemathesis", "-pno:hypothesispytest", "-pno:huggingface_hub"]
    return [sys.executable, "-m", "pytest", *ours, *map(str, args)]


def run_pytest(tmp_path, *args, env=None):
    done = _run(pytest_command(tmp_path, *args), cwd=tmp_path, env=env)
    trials = find_trials(tmp_path / "out")
    return Run(done.returncode, done.stdout, [record for _, record in trials], [folder for folder, _ in trials])


def run_dce(*args, cwd=None, env=None, stdin=""):
    done = _run([str(Path(sys.executable).with_name("dce")), *map(str, args)], cwd=cwd, env=env, stdin=stdin)
    return Run(done.returncode, done.stdout, [], [])


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def _run(argv, cwd, env, stdin=""):
    return subprocess.run(
        argv,
        cwd=cwd,
        env=clean_env(env),
        input=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        timeout=1800,
        check=False,
    )
