"""`dce serve`, for the episodes that are whole trials."""

import json
import random
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest import mock

import httpx
import psutil
import pytest
from fastapi.testclient import TestClient
from openenv.core import GenericEnvClient
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from pytest_dataclaw.cli import serve
from pytest_dataclaw.cli.selection import select
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.results.store import find_trials
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.splits import TRAINING_SEEDS, seed_in, split_of
from tests import tiny
from tests.sandbox.waiting import until
from tests.serve.conftest import SOLVING, scores_of
from tests.support import clean_env


class Served(httpx.Client):
    def reset(self, task_id="tiny", **options):
        reply = self.post("/reset", json={"task_id": task_id, **options})
        assert reply.status_code == 200, reply.text
        return reply.json()["session_id"]

    def call(self, session, tool, **arguments):
        return self.post(f"/step/{session}", json={"tool": tool, "arguments": arguments}).raise_for_status().json()

    def record(self, verdict):
        return next(record for _, record in find_trials(self.output) if record.run == verdict["observation"]["run"])

    def processes(self):
        return self.server.children(recursive=True)

    def websocket(self, **options):
        return connect(f"ws://127.0.0.1:{self.base_url.port}/ws", proxy=None, **options)


def running(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


@contextmanager
def serving(suite, output, *args, env=None):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    places = [f"--port={port}", f"--suite={suite.folder}", f"--output={output}", "--runtime=local"]
    argv = [Path(sys.executable).with_name("dce"), "serve", *places, *args]
    with (
        psutil.Popen(argv, env=clean_env(env), stdin=subprocess.DEVNULL) as server,
        Served(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=600) as http,
    ):

        def answers():
            assert server.poll() is None
            with suppress(httpx.ConnectError):
                return http.get("/health")

        try:
            until(answers)
            http.server, http.output = server, output
            yield http
            left = http.processes()
        finally:
            server.terminate()
    until(lambda: not running(left), 30)


@pytest.fixture(scope="module")
def http(suite, tmp_path_factory):
    with serving(suite, tmp_path_factory.mktemp("records"), "--memory=100000") as http:
        yield http


def test_openenvs_client_solves_each_kind_with_the_scores_of_pytest(http, suite):
    assert {task["id"] for task in http.get("/tasks").json()["trials"]} == {*SOLVING, "broken"}
    with GenericEnvClient(base_url=str(http.base_url), message_timeout_s=600).sync() as env:
        for task, calls in SOLVING.items():
            first = env.reset(task_id=task, trial=True).observation
            assert first["prompt"] and {"shell", "finish"} <= {tool["name"] for tool in first["tools"]}
            for name, arguments in calls:
                step = env.step({"tool": name, "arguments": arguments})
                assert (step.observation["ok"], step.reward, step.done) == (True, 0, False), step
            last = env.step({"tool": "finish"})
            assert (last.reward, last.done, scores_of(last.observation)) == (1, True, suite.scores[task])
            assert env.state()["step_count"] == len(calls) + 1


def test_a_wrong_answer_gets_its_artifact_score_and_nothing_of_the_reason(http):
    session = http.reset()
    http.call(session, "shell", command=tiny.careful(tiny.SOLUTION.replace("NOT void", "true")))
    verdict = http.call(session, "finish")
    record = http.record(verdict)
    assert record.reason and verdict["reward"] == record.artifact_score < 1
    scores = scores_of(record.model_dump()) | {"status": "scored", "termination": "finished", "run": record.run}
    shown = {"output": f"not solved, reward {record.artifact_score:.3f}", "ok": True, **scores}
    assert verdict["observation"] == http.get(f"/state/{session}").json()["observation"] == shown
    assert http.call(session, "finish")["reward"] == 0
    broken = http.post("/reset", json={"task_id": "broken"})
    assert broken.status_code == 424 and "canary" not in broken.text


def test_the_splits_have_other_data_and_the_record_names_its_split(http):
    rows = {}
    for split in ("train", "eval"):
        session = http.reset(split=split, seed=7)
        rows[split] = http.call(session, "sql", query="SELECT sum(amount) FROM sales")["observation"]["output"]
        record = http.record(http.call(session, "finish"))
        assert (record.split, record.seed) == (split, seed_in(split, 7))
    assert rows["train"] != rows["eval"]
    for split, seed in (("eval", TRAINING_SEEDS[7]), ("train", 2**62), ("test", 0)):
        assert http.post("/reset", json={"split": split, "seed": seed}).status_code == 422
    assert {split_of(seed_in("train", n)) for n in (0, 10**15 - 1, TRAINING_SEEDS[-1])} == {"train"}


def test_a_reset_in_mid_episode_reuses_the_worker_and_leaves_nothing_behind(http):
    with GenericEnvClient(base_url=str(http.base_url), message_timeout_s=600).sync() as env:
        env.reset(task_id="tiny")
        workers = http.server.children()
        slow = "claw sql 'SELECT sum(hash(a.range + b.range)) FROM range(10000000) a, range(10000000) b'"
        command = f"touch mine; claw sql 'DELETE FROM sales'; {slow} & sleep 1"
        assert env.step({"tool": "shell", "arguments": {"command": command}}).observation["ok"]
        env.reset(task_id="tiny")
        command = "test ! -e mine && claw sql --csv 'SELECT count(*) AS n FROM sales'"
        assert "n\n60\n" in env.step({"tool": "shell", "arguments": {"command": command}}).observation["output"]
        assert http.server.children() == workers


def test_no_action_gives_a_server_error(http):
    session = http.reset()
    bodies = ["{}", '{"tool": 1}', '{"tool": "\\ud800"}', '{"action": []}', '{"tool": "finish", "arguments": {"a": 1}}']
    values = ['"\\ud800"', '"a\\u0000"', "NaN", "null", "[" * 200 + "]" * 200, "[" * 800 + "]" * 800]
    for tool, name in (("shell", "command"), ("sql", "query"), ("run", "file"), ("sql", "\\ud800")):
        bodies += [f'{{"tool": "{tool}", "arguments": {{"{name}": {value}}}}}' for value in values]
    for body in bodies:
        reply = http.post(f"/step/{session}", content=body)
        assert reply.status_code == 200 and not reply.json()["done"], (body[:80], reply.text)
    assert http.post("/reset", content='{"task_id": "\\ud800"}').status_code in (404, 422)
    assert http.post("/step", json={"tool": "finish"}).status_code == 400
    assert http.get("/observe", params={"session_id": session}).status_code == 404
    endless = http.call(session, "shell", command="yes", timeout=1)["observation"]
    assert not endless["ok"] and endless["output"].endswith("[stopped after 1 s]") and len(endless["output"]) < 20_000
    assert http.call(session, "finish")["observation"]["status"] == "scored"


def test_a_worker_that_dies_gives_no_reward(http):
    session = http.reset()
    for worker in http.server.children():
        worker.kill()
    last = http.call(session, "finish")
    assert (last["reward"], last["done"], last["observation"]["status"]) == (None, True, "not_judged")


def test_sixteen_interleaved_pipeline_episodes_do_not_affect_one_another(http):
    def steps(number):
        sql = tiny.SOLUTION if number % 2 else tiny.SOLUTION.replace("NOT void", "true")
        yield f"echo {number} > mine; claw sql 'CREATE TABLE mine AS SELECT {number} AS n'"
        yield f"{tiny.save(sql)}claw run"
        yield f"test $(cat mine) = {number} && claw sql --csv 'SELECT n FROM mine' | grep -x {number}"

    with ThreadPoolExecutor(16) as threads:
        sessions = list(threads.map(lambda number: http.reset(seed=number), range(16)))
        plays = {session: steps(number) for number, session in enumerate(sessions)}
        for session in random.Random(0).sample(sessions * 3, 48):
            assert (seen := http.call(session, "shell", command=next(plays[session]))["observation"])["ok"], seen
        records = list(map(http.record, threads.map(lambda session: http.call(session, "finish"), sessions)))
    assert [(record.seed, record.solved) for record in records] == [(n, bool(n % 2)) for n in range(16)]
    assert len({record.data_hash for record in records}) == 16


def test_trials_are_capped_by_memory_and_a_client_that_vanishes_leaves_no_process(suite, tmp_path):
    with serving(suite, tmp_path, "--memory=600", "--wait=3", "--expire-after=6") as http:
        with http.websocket() as websocket:
            websocket.send(json.dumps({"type": "reset", "data": {"task_id": "tiny"}}))
            websocket.recv()
            action = {"tool": "shell", "arguments": {"command": "sleep 999 & sleep 999"}}
            websocket.send(json.dumps({"type": "step", "data": action}))
            assert http.post("/reset", json={"task_id": "doubled"}).status_code == 429
            processes = http.processes()
            assert len(processes) > 4
            with ThreadPoolExecutor() as threads:
                waiting = threads.submit(http.reset, "doubled")
                websocket.socket.shutdown(socket.SHUT_RDWR)
        until(lambda: not running(processes), 60)
        until(lambda: not http.processes(), 60)
        assert http.get(f"/state/{waiting.result()}").status_code == 404
    assert not find_trials(tmp_path)


def test_a_token_guards_every_episode_and_a_trial_ends_at_its_time_limit(suite, tmp_path):
    options = ("-m", "prep or question", "--timeout=2", "--split=train", "--memory=600")
    with serving(suite, tmp_path, *options, env={"DCE_SERVE_TOKEN": "open-sesame"}) as http:
        assert {http.get(path).status_code for path in ("/health", "/metadata", "/schema", "/openapi.json")} == {200}
        routes = ["POST /reset", "POST /step", "GET /state", "GET /observe", "GET /tasks", "DELETE /session/x"]
        for headers in ({}, {"Authorization": "Bearer open"}):
            assert {http.request(*route.split(), headers=headers).status_code for route in routes} == {401}
            with pytest.raises(InvalidStatus):
                http.websocket(additional_headers=headers)
        http.headers["Authorization"] = "Bearer open-sesame"
        with http.websocket(additional_headers={"Authorization": "Bearer open-sesame"}) as websocket:
            websocket.send(json.dumps({"type": "reset", "data": {"split": "eval"}}))
            assert "train split only" in websocket.recv()
        assert http.post("/reset", json={"task_id": "tiny"}).status_code == 404
        record = http.record(http.call(http.reset("doubled"), "shell", command="sleep 999"))
        assert (record.termination, record.split, record.artifact_score) == ("timeout", "train", 0)


@pytest.mark.parametrize("header", [{"Origin": "https://page.invalid"}, {"Origin": "null"}, {"Host": "page.invalid"}])
def test_a_web_page_cannot_start_a_trial(http, header):
    assert http.post("/reset", json={"task_id": "tiny"}, headers=header).status_code == 403
    assert http.post("/reset", json={"task_id": "names"}, headers=header).status_code == 200


def test_off_loopback_it_serves_cleaning_only_unless_it_has_a_token(suite, monkeypatch, tmp_path):
    def app(*args):
        with mock.patch("uvicorn.run") as run:  # The application is called in this process, and nothing is bound.
            serve.app(["--host=0.0.0.0", f"--suite={suite.folder}", *args], standalone_mode=False)
        return TestClient(run.call_args.args[0], "http://127.0.0.1", headers={"Authorization": "Bearer sesame"})

    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(serve.TOKEN, raising=False)
    bare = app()
    resets = ({"task_id": "names"}, {"task_id": "names", "trial": True}, {"task_id": "tiny"})
    assert [bare.post("/reset", json=options).status_code for options in resets] == [200, 403, 404]
    assert not bare.get("/tasks").json()["trials"] and app("--token=sesame").get("/tasks").json()["trials"]
    with pytest.raises(SetupError, match=serve.TOKEN):
        app("-m", "pipeline")


def test_markers_select_as_in_pytest(suite):
    chosen = select([suite.folder], Settings(), "embedded and not (duckdb or cleaning)")
    assert {task.id for task in chosen} == {"doubled", "takings"}
    for expression, message in (("prep or 1", "write markers"), ("prep and", "write markers"), ("hive", "no task")):
        with pytest.raises(SetupError, match=message):
            select([suite.folder], Settings(), expression)
