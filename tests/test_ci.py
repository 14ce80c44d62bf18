"""The CI script and the GitHub workflows, as far as they can be tried without a hosted runner."""

import os
import re
import subprocess

import pytest
import yaml

from pytest_dataclaw.sandbox import Environment
from pytest_dataclaw.sandbox.install import install
from tests.support import ROOT, clean_env, need, write_files

WORKFLOWS = [*sorted(ROOT.glob(".github/workflows/*.yml")), ROOT / "docs/examples/agent-gate.yml"]
FIRST_ON_NODE_24 = {"cache": 5, "checkout": 5, "download-artifact": 7, "setup-python": 6, "upload-artifact": 6}


def jobs():
    return [job for path in WORKFLOWS for job in yaml.safe_load(path.read_bytes())["jobs"].values()]


def run(argv, cwd, env=None):
    return subprocess.run(argv, cwd=cwd, env=clean_env(env), capture_output=True, text=True, check=False)


def test_actionlint_accepts_the_workflows():
    programs = install(Environment("actionlint", ("actionlint", "shellcheck"))) / "bin"
    done = run([programs / "actionlint", f"-shellcheck={programs / 'shellcheck'}", *WORKFLOWS], ROOT)
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_action_runs_on_a_supported_node():
    for uses in {step["uses"] for job in jobs() for step in job["steps"] if "uses" in step}:
        name, major = re.fullmatch(r"actions/(.+)@v(\d+)", uses).groups()
        assert int(major) >= FIRST_ON_NODE_24[name], uses


def test_every_job_that_runs_trials_first_allows_user_namespaces():
    scripts = ["\n".join(step.get("run", "") for step in job["steps"]) for job in jobs()]
    before_trials = [found[1] for script in scripts if (found := re.match(r"(?s)(.*?)(pytest |\.ci/run)", script))]
    assert len(before_trials) == len(WORKFLOWS)
    assert all("apparmor_restrict_unprivileged_userns" in script for script in before_trials)


def test_git_reads_a_checkout_of_another_user_once_the_container_job_trusts_it(tmp_path):
    need(os.getuid() == 0, "only root can give a folder to another user")
    checkout = tmp_path / "checkout"
    run(["git", "init", checkout], tmp_path)
    os.chown(checkout, 1001, 1001)
    env = {"GITHUB_WORKSPACE": str(checkout), "GIT_CONFIG_SYSTEM": str(tmp_path / "gitconfig")}
    assert "dubious ownership" in run(["git", "status"], checkout, env).stderr
    (job,) = (job for job in jobs() if "container" in job)
    (trust,) = (step["run"] for step in job["steps"] if step.get("name") == "Trust the checkout")
    run(["sh", "-c", trust], checkout, env)
    assert run(["git", "status"], checkout, env).returncode == 0


@pytest.mark.parametrize(("sampler", "passes"), [("echo one or two", True), ("echo", False), ("exit 1", False)])
def test_an_empty_task_sample_stops_the_run(tmp_path, sampler, passes):
    """The real script runs in a folder where each program that it calls only prints its arguments."""
    script = (ROOT / ".ci/run").read_text(encoding="utf-8")
    programs = {"bin/apt-get", "bin/make", ".ci/with-docker", *re.findall(r"\.venv/bin/[\w-]+", script)}
    files = dict.fromkeys(programs, '#!/bin/sh\necho "$@"')
    files |= {".ci/run": script, ".venv/bin/python": f"#!/bin/sh\n{sampler}"}
    for name in files:
        (write_files(tmp_path, {name: files[name]}) / name).chmod(0o755)
    done = run([tmp_path / ".ci/run"], tmp_path, {"PATH": f"{tmp_path / 'bin'}:/usr/bin:/bin"})
    assert (done.returncode == 0) == passes, done.stderr
    assert re.findall(r" -k ?(.*)", done.stdout) == (["one or two"] if passes else [])
