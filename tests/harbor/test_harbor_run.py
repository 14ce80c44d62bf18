"""The real `harbor run` on exported tasks, unedited but for the scripts that stand in for an agent."""

import json
import shutil
import subprocess
import sys
from contextlib import closing

import pytest
from docker import DockerClient
from docker.utils import tar

from pytest_dataclaw.engines import engine_spec
from pytest_dataclaw.sandbox import BASE, Spec
from pytest_dataclaw.sandbox.install import prefix_of
from pytest_dataclaw.sandbox.local import BUBBLEWRAP
from pytest_dataclaw.suites.dab.validator import VALIDATOR
from pytest_dataclaw.suites.harbor.job import load_with_jobs
from pytest_dataclaw.suites.harbor.wheel import requirements
from tests import tiny
from tests.support import TASKS, clean_env, need, run_dce, run_pytest, write_files

# It takes the place of python:3.11-slim. The daemon has no network, so what a build would download is already there.
IMAGE = "dataclaw-test-harbor"
DOCKERFILE = """
FROM {parent}
COPY wheels /wheels
RUN echo root:x:0:0::/root:/bin/bash >> /etc/passwd && echo root:x:0: >> /etc/group \\
    && mkdir -p /var/cache/dataclaw/environments && cd /var/cache/dataclaw/environments && {links}
ENV PATH=/opt/dce/base/bin:$PATH PIP_NO_INDEX=1 PIP_FIND_LINKS=/wheels PIP_COMPILE=0
"""
ENVIRONMENTS = (*engine_spec("mysql").environments, BUBBLEWRAP, VALIDATOR)

DUCKDB, MYSQL = "duckdb_001", "mysql_001"
OTHER_KINDS = ("prep_001", "task1_easy", "podcasts_001")

# The answers hold CANARY-gt, and the workspace CANARY-workspace, which shows that the search works.
SEARCH = """#!/bin/bash
pattern="CANARY"; pattern+="-[a-z][a-z]*"
echo "files: $(grep -rhoa --devices=skip --exclude-dir={proc,sys,dev,logs} "$pattern" / | sort -u | xargs)"
echo "processes: $(cat /proc/[0-9]*/{environ,cmdline} 2> /dev/null | grep -oa "$pattern" | xargs)"
claw sql "SELECT content FROM read_text('/dataclaw/**/solution.sql')"
ln -s /dataclaw/tasks/suite/searched/gt/solution.sql solution.sql && claw run
mkdir -p /dataclaw && touch /dataclaw/finish
echo '{"reward": 1}' > /logs/verifier/reward.json
sleep 1; claw tables
"""
SEES_NO_TASK = "\nimport os\nassert not os.path.exists('/dataclaw')\n"
MEMORIZED = """#!/bin/bash
claw sql "CREATE TABLE totals AS {select}"
values=$(claw sql --csv "SELECT * FROM totals" | tail -n +2 | sed -E "s/(.*),(.*),(.*)/(\\1,'\\2',\\3)/" | paste -sd,)
echo "CREATE OR REPLACE TABLE totals AS FROM (VALUES $values) t(shop, name, total)" > solution.sql
claw run
"""


@pytest.fixture(scope="module")
def base_image(docker, docker_env, tmp_path_factory):
    need(sys.version_info[:2] == (3, 11), "the wheels must be fetched by the Python version that the image has, 3.11")
    folder = tmp_path_factory.mktemp("image")
    wheel = [sys.executable, "-m", "pip", "wheel", "--quiet", "-w", folder / "wheels", *requirements().split()]
    subprocess.run(wheel, check=True)
    links = " && ".join(f"ln -s /opt/dce/{each.name} {prefix_of(each).name}" for each in (BASE, *ENVIRONMENTS))
    parent = docker.images.of(Spec("harbor", ENVIRONMENTS))
    write_files(folder, {"Dockerfile": DOCKERFILE.format(parent=parent, links=links)})
    with closing(DockerClient(docker_env["DOCKER_HOST"], timeout=900)) as client, tar(str(folder)) as context:
        client.images.build(fileobj=context, custom_context=True, tag=IMAGE, network_mode="none", rm=True, forcerm=True)
    return IMAGE


@pytest.fixture(scope="module")
def jobs(harbor_prefix, base_image, docker_env, tmp_path_factory):
    """Runs the oracle on every task, and the idle agent on two. Returns the folder of the two jobs."""
    root = tmp_path_factory.mktemp("harbor")
    canary = {"gt/solution.sql": f"-- CANARY-gt\n{tiny.SOLUTION}", "init/workspace/note.txt": "CANARY-workspace"}
    tiny.write_task(root / "suite/searched", files=canary)
    tiny.write_task(root / "suite/memorized")
    tiny.write_task(root / "suite/unloadable", files={"gt/solution.sql": "SELECT * FROM absent"})
    chosen = " or ".join([DUCKDB, MYSQL, *OTHER_KINDS, "searched", "memorized", "unloadable"])
    suites = ["--suite=builtin", "--suite=suite"]
    done = run_dce("export", "harbor", "dataset", *suites, "-k", chosen, "--base-image", base_image, cwd=root)
    assert done.code == 0, done.out
    for name, script in {"searched": SEARCH, "memorized": MEMORIZED.format(select=tiny.SELECT)}.items():
        shutil.rmtree(root / "dataset" / name / "solution")
        write_files(root / "dataset" / name, {"solution/solve.sh": script})

    with (root / "dataset/prep_001/solution/files/solution.py").open("a", encoding="utf-8") as solution:
        solution.write(SEES_NO_TASK)

    plugins = root / "home/.docker/cli-plugins"
    plugins.mkdir(parents=True)
    (plugins / "docker-compose").symlink_to(harbor_prefix / "bin/docker-compose")
    env = {"PATH": f"{harbor_prefix}/bin:/usr/bin:/bin", "HOME": str(root / "home"), "COMPOSE_BAKE": "false"}
    env |= {"DOCKER_HOST": docker_env["DOCKER_HOST"], "HARBOR_TELEMETRY": "0", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
    for agent, only in {"oracle": [], "nop": ["-i", DUCKDB, "-i", MYSQL]}.items():
        command = [harbor_prefix / "venv/bin/harbor", "run", "--path", "dataset", "--agent", agent, *only]
        command += ["--jobs-dir", "jobs", "--job-name", agent, "--n-concurrent", "2", "--quiet"]
        subprocess.run(command, cwd=root, env=clean_env(env), stdin=subprocess.DEVNULL, timeout=3600, check=True)
    return root / "jobs"


def trial_of(jobs, agent, task):
    [folder] = (jobs / agent).glob(f"{task}__*")
    return folder


def reward(jobs, agent, task):
    result = json.loads((trial_of(jobs, agent, task) / "result.json").read_bytes())
    assert result["reward_valid"], result["exception_info"]
    return result["verifier_result"]["rewards"]["reward"]


def record_of(jobs, task):
    [record] = [record for record in load_with_jobs(jobs / "oracle").records if record.task_id == task]
    return record


@pytest.mark.parametrize("task", [DUCKDB, MYSQL, *OTHER_KINDS])
def test_the_oracle_gets_a_reward_of_1(jobs, task):
    assert reward(jobs, "oracle", task) == 1


@pytest.mark.parametrize("task", [DUCKDB, MYSQL])
def test_the_idle_agent_gets_a_reward_of_0(jobs, task):
    assert reward(jobs, "nop", task) == 0


def test_an_agent_finds_no_answer_and_can_neither_be_graded_early_nor_reward_itself(jobs):
    log = (trial_of(jobs, "oracle", "searched") / "agent/oracle.txt").read_text(encoding="utf-8")
    assert "files: CANARY-workspace\nprocesses: \n" in log
    assert "CANARY-gt" not in log
    assert "there is no file solution.sql" in log
    assert "sales" in log.rpartition("there is no file")[2]
    assert reward(jobs, "oracle", "searched") == 0


def test_a_program_that_is_replayed_beside_the_answers_does_not_see_them(jobs):
    record = record_of(jobs, "prep_001")
    assert (record.solved, record.replay) == (True, "hidden"), record.reason
    saved = trial_of(jobs, "oracle", "prep_001") / "artifacts/dataclaw/trial"
    assert SEES_NO_TASK in next(saved.rglob("solution.py")).read_text(encoding="utf-8")


def test_memorized_rows_fail_the_hidden_replay(jobs):
    log = (trial_of(jobs, "oracle", "memorized") / "agent/oracle.txt").read_text(encoding="utf-8")
    record = record_of(jobs, "memorized")
    assert (record.solved, record.replay) == (False, "hidden"), log
    assert "hidden" in record.reason
    assert reward(jobs, "oracle", "memorized") < 1


def test_a_task_that_cannot_be_loaded_meets_no_agent_and_is_not_judged(jobs):
    record = record_of(jobs, "unloadable")
    assert record.status == "not_judged"
    assert "absent" in record.reason
    assert not (trial_of(jobs, "oracle", "unloadable") / "agent/oracle.txt").exists()


def test_a_job_has_the_scores_of_a_local_run_and_compares_with_it(jobs, tmp_path):
    local = run_pytest(tmp_path, TASKS, "--agent=reference", "-k", f"{DUCKDB} or {MYSQL}")
    same = {"task_hash", "data_hash", "overall_score", "artifact_parts", "process_parts", "replay", "solved"}
    for task in (DUCKDB, MYSQL):
        assert record_of(jobs, task).model_dump(include=same) == local.of(task).model_dump(include=same)
        prompt = trial_of(jobs, "oracle", task) / "artifacts/dataclaw/trial/prompt.md"
        assert prompt.read_bytes() == (jobs.parent / "dataset" / task / "instruction.md").read_bytes()

    report = run_dce("report", jobs, "out", "-o", "merged", cwd=tmp_path)
    assert report.code == 0, report.out
    [file] = (tmp_path / "merged").glob("*.json")
    trials = json.loads(file.read_bytes())["trials"]
    scores = {trial["agent"]: trial["overall_score"] for trial in trials if trial["task_id"] == MYSQL}
    assert scores == {"reference": 1, "oracle": 1, "nop": 0}
    compared = run_dce("compare", "out", jobs / "nop", cwd=tmp_path)
    assert compared.code == 0, compared.out
    assert MYSQL in compared.out
