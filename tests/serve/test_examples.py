"""The examples of docs/serving.md, with a scripted model."""

import itertools
import json
import subprocess
import sys
from pathlib import Path

from pytest_dataclaw.results.store import find_trials
from tests import tiny
from tests.model_server import ModelServer, Say, Shell, Use
from tests.serve.test_trials import serving
from tests.support import ROOT, clean_env

EXAMPLES = ROOT / "docs/examples"
BIN = Path(sys.executable).parent


def run(argv, folder, model):
    keys = {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "dummy"}
    env = clean_env({**keys, "HOME": str(folder), "PATH": f"{BIN}:/usr/bin:/bin"})
    done = subprocess.run(argv, cwd=folder, env=env, capture_output=True, text=True, timeout=900, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_inspect_task_scores_each_sample_by_its_trial(suite, tmp_path):
    (tmp_path / "example.py").write_bytes((EXAMPLES / "inspect_task.py").read_bytes())
    task = ["example.py", "-T", "tasks=tiny,doubled", "-T", f"options=--suite={suite.folder},--runtime=local"]
    options = ["--model=openai-api/openai/scripted", "--display=none", "--log-format=json"]
    with ModelServer([Shell(tiny.careful())]) as model:
        run([BIN / "inspect", "eval", *task, *options], tmp_path, model)
    [log] = (json.loads(file.read_bytes()) for file in (tmp_path / "logs").glob("*dataclaw*.json"))
    assert log["status"] == "success", log.get("error")
    assert {sample["id"]: sample["scores"]["solved"]["value"] for sample in log["samples"]} == {"tiny": 1, "doubled": 0}
    assert {(r.task_id, r.solved) for _, r in find_trials(tmp_path / "reports")} == {("tiny", True), ("doubled", False)}


def test_the_rollout_loop_gives_the_better_episode_of_a_group_the_advantage(suite, tmp_path):
    attempts = itertools.cycle([Shell(tiny.careful()), Use("sql", raw="{not json")])
    with (
        serving(suite, tmp_path, "--memory=100000", "--no-records") as http,
        ModelServer([lambda _: next(attempts), Say("Done.")]) as model,
    ):
        options = [f"--server={http.base_url}", "--seeds=1", "--group=2"]
        printed = run([sys.executable, EXAMPLES / "rollouts.py", "scripted", "tiny", *options], tmp_path, model)
    episodes = list(map(json.loads, printed.splitlines()))
    assert sorted((episode["reward"], episode["advantage"]) for episode in episodes) == [(0, -0.5), (1, 0.5)]
    assert not find_trials(tmp_path)
