import contextlib
import json
import random
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from pkgutil import resolve_name
from types import SimpleNamespace
from unittest import mock

import httpx
import pytest
import yaml
from fastapi import HTTPException
from websockets.sync.client import connect

from pytest_dataclaw.cli.selection import select
from pytest_dataclaw.kinds.cleaning.episode import Episode
from pytest_dataclaw.serve.episodes import OpenEpisodes
from pytest_dataclaw.settings import Settings
from tests.support import ROOT, TASKS, clean_env

BIN = Path(sys.executable).parent
FIVE = {task.id: task for task in select([TASKS / "cleaning"], Settings())}


@pytest.fixture(scope="module")
def http():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with (
        subprocess.Popen(
            [BIN / "dce", "serve", f"--port={port}", "--memory=1", "--wait=0", "--runtime=local"], env=clean_env()
        ) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=120) as client,
    ):
        while server.poll() is None:
            with contextlib.suppress(httpx.ConnectError):
                client.get("/health")
                break
            time.sleep(0.1)
        yield client
        server.terminate()


def tool(name, *args, cwd):
    env = clean_env({"HOME": str(cwd)})
    return subprocess.run([BIN / name, *map(str, args)], cwd=cwd, env=env, capture_output=True, text=True, check=False)


def follow_policy(task_id, rows, step):
    """Play a task's reference, which sees only the table, with its calls of claw turned into a client's."""

    def claw(argv, **_):
        reply = step(json.loads(argv[-1])) if "step" in argv else {"table_preview": {"rows": rows}}
        return SimpleNamespace(stdout=json.dumps(reply))

    with mock.patch("subprocess.run", claw):
        exec((TASKS / "cleaning" / task_id / "gt/solution.py").read_text(), {})


def test_a_client_of_the_documented_routes_alone_reaches_the_top_score_on_each_task(http):
    assert http.get("/metadata").json()["score_range"] == {"min": 0.01, "max": 0.99}
    assert {"action", "observation", "step_result", "reset_request"} <= http.get("/schema").json().keys()
    assert [task["id"] for task in http.get("/tasks").json()["tasks"]] == list(FIVE)
    for seed, task_id in enumerate(FIVE):
        session = http.post("/reset", json={"task_id": task_id, "seed": seed}).json()["session_id"]
        rows = http.get("/state").json()["current_data"]
        follow_policy(task_id, rows, lambda action: http.post("/step", json=action).raise_for_status().json())
        state = http.get(f"/state/{session}").json()
        assert (state["final_score"], state["done"]) == (0.99, True)


def test_sessions_are_addressed_in_each_documented_way(http):
    one, other = (http.post("/reset").json()["session_id"] for _ in range(2))
    action = {"type": "remove_duplicates"}
    assert http.post("/step", json=action).status_code == 400
    assert http.post("/step/nobody", json=action).status_code == 404
    http.post("/step", json={"session_id": one, "action": action})
    http.post("/step", json=action, params={"session_id": one})
    invalid = http.post(f"/step/{one}", json={"type": "fly"})
    assert (invalid.status_code, invalid.json()["reward"], invalid.json()["info"]["step"]) == (200, -0.1, 3)
    assert (
        http.get("/observe", params={"session_id": other, "offset": 250}).json()["table_preview"]["rows"][0]["_row_id"]
        == 250
    )
    assert http.post(f"/step/{one}", content=b" " * 300_000).status_code == 413
    for session in (one, other):
        assert http.delete(f"/session/{session}").json() == {"deleted": session}
        assert http.get("/state", params={"session_id": session}).status_code == 404


def test_200_interleaved_episodes_do_not_affect_one_another(http):
    rng, plays = random.Random(0), {}
    for number in range(200):
        options = {"task_id": list(FIVE)[number % 5], "seed": number % 2}
        plays[http.post("/reset", json=options).json()["session_id"]] = Episode(FIVE[options["task_id"]], number % 2)
    for session in rng.sample(list(plays) * 3, 600):
        column = rng.choice(plays[session].observe()["table_preview"]["columns"])
        action = {
            "type": rng.choice(["remove_row", "fill_missing"]),
            "row_id": rng.randrange(200),
            "column": column,
            "strategy": "mode",
        }
        assert http.post(f"/step/{session}", json=action).json() == plays[session].step(action)
    for session, alone in plays.items():
        assert http.get(f"/state/{session}").json()["current_data"] == alone.rows()
        http.delete(f"/session/{session}")


def test_episodes_are_capped_and_expire():
    capped = OpenEpisodes(FIVE.values(), limit=1)
    _, episode = capped.start("task1_easy", 0)
    with pytest.raises(HTTPException, match="1 episodes are open"):
        capped.start("task1_easy", 0)
    episode.step({"type": "submit"})
    assert capped.start("task1_easy", 0)
    brief = OpenEpisodes(FIVE.values(), lifetime=0)
    with pytest.raises(HTTPException, match="expired"):
        brief.find(brief.start("task1_easy", 0)[0])


def test_openenv_validates_the_server(http, tmp_path):
    done = tool("openenv", "validate", "--json", "--url", http.base_url, cwd=tmp_path)
    summary = json.loads(done.stdout)["summary"]
    assert (done.returncode, summary["passed_count"], summary["total_count"]) == (0, 6, 6)


def test_openenv_validates_the_projects_folder(tmp_path):
    # It refuses a folder that changes while it is read, as a checkout does while other tests run.
    shutil.copytree(
        ROOT, tmp_path / "project", symlinks=True, ignore=shutil.ignore_patterns(".*", "__pycache__", "reports")
    )
    done = tool("openenv", "validate", "--json", tmp_path / "project", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    statuses = {result["check_id"]: result["status"] for result in json.loads(done.stdout)["results"]}
    assert statuses.pop("static.manifest") == "pass"
    assert set(statuses.values()) <= {"pass", "skip"}


def test_the_application_loads_by_the_name_in_openenv_yaml_and_by_its_alias():
    app = resolve_name(yaml.safe_load((ROOT / "openenv.yaml").read_text())["app"])
    assert app.title == "dataclaw-cleaning"
    assert resolve_name("pytest_dataclaw.kinds.cleaning.asgi:app") is app


def test_openenvs_own_client_plays_a_whole_episode(http):
    from openenv.core import GenericEnvClient

    results = []
    with GenericEnvClient(base_url=str(http.base_url)).sync() as env:
        assert env.reset(task_id="task3_hard", seed=5).observation["task_id"] == "task3_hard"
        follow_policy("task3_hard", env.state()["current_data"], lambda action: results.append(env.step(action)))
    assert (results[-1].reward, results[-1].done) == (0.99, True)


def test_a_websocket_names_each_mistake(http):
    mistakes = {"{": "INVALID_JSON", '{"type": 1}': "UNKNOWN_TYPE", '{"type": "step"}': "EXECUTION_ERROR"}
    mistakes['{"type": "reset", "data": {"seed": -1}}'] = "VALIDATION_ERROR"
    with connect(str(http.base_url).replace("http", "ws") + "/ws", proxy=None) as websocket:
        for message, code in mistakes.items():
            websocket.send(message)
            assert json.loads(websocket.recv())["data"]["code"] == code


def test_no_request_gives_a_server_error(http, tmp_path):
    session = http.post("/reset").json()["session_id"]
    for body in (b"\xff", b"[" * 100_000, b"[]", b'{"type": "fill_missing", "column": "\\ud800", "value": NaN}'):
        assert http.post(f"/step/{session}", content=body).status_code < 500
    (tmp_path / "schemathesis.toml").write_text(f'[parameters]\n"query.session_id" = "{session}"\n')
    options = ["--checks=not_a_server_error", "--seed=1", "--max-examples=25", "--phases=coverage,fuzzing"]
    done = tool("schemathesis", "run", f"{http.base_url}/openapi.json", *options, cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    assert int(re.search(r"(\d+) generated", done.stdout)[1]) > 100
