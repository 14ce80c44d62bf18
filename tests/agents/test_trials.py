"""Every agent through pytest, on a real engine. The model's name chooses its script."""

import json

import pytest

from tests.agents.rig import AGENTS, KEY, SOLVE, SQL, for_every_agent, run_trials, write_task
from tests.model_server import Fail, ModelServer, Say, Shell

ATTEMPTS = 4
ATIF_STEP = {"step_id", "source", "message", "timestamp", "reasoning_content", "tool_calls", "observation", "metrics"}
LEAK = Shell("env; cat /proc/[0-9]*/environ 2>/dev/null | tr '\\0' '\\n' | grep -a dummy-key | sort -u | tee keys.txt")
TELL = Shell("claw sql \"SELECT '$(head -1 keys.txt)' AS found\"")


def scripts():
    return {
        "solves": SOLVE,
        "429-clears": [*SOLVE[:2], Fail(429, times=1, then=SOLVE[2])],
        "429-stays": [Fail(429)],
        "500-midway": [*SOLVE[:2], Fail(500)],
        "endless": [*SOLVE[:2], *[Shell("sleep 0.5")] * 20],
    }


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    def run(name, folder):
        played = scripts()

        def play(request):
            return [*played[request.body["model"]], Say("Done.")][len(request.results)]

        with ModelServer(play) as model:
            models = [f"--model={each}" for each in played]
            arguments = [f"--agent={name}", *models, f"--dce-base-url={model.url}", "--dce-max-turns=5"]
            done = run_trials(folder, *arguments, env={"DCE_REQUEST_RETRIES": "0"})
        assert len(done.records) == len(played), done.out
        return {record.model: record for record in done.records}, model, folder

    return for_every_agent(run, tmp_path_factory)


@pytest.mark.parametrize("name", AGENTS)
def test_it_solves_the_task_and_counts_what_the_server_reported(name, runs):
    records, model, _ = runs[name]
    record = records["solves"]
    assert (record.status, record.termination, record.solved) == ("scored", "finished", True)
    assert (record.isolation, record.attempts, record.refused_hosts) == ("bubblewrap", 1, [])
    for each in records.values():
        assert each.usage.model_dump(include=set(model.usage)) == model.usage_by_model.get(
            each.model, dict.fromkeys(model.usage)
        ), each.model


def test_the_same_actions_get_the_same_process_score(runs):
    scores = {name: records["solves"].process_score for name, (records, _, _) in runs.items()}
    assert scores == dict.fromkeys(AGENTS, 1.0)


@pytest.mark.parametrize("name", AGENTS)
def test_the_trajectory_is_atif_with_a_step_for_each_answer(name, runs):
    records, _, folder = runs[name]
    record = records["solves"]
    [path] = folder.rglob(f"{record.run}/trajectory.json")
    trajectory = json.loads(path.read_bytes())
    steps = trajectory["steps"]
    assert trajectory["agent"]["name"] == name
    assert trajectory["agent"]["version"][0].isdigit()
    assert trajectory["agent"]["version"] in record.versions.values()
    assert [(step["step_id"], step["source"]) for step in steps] == list(enumerate(["user", *["agent"] * 4], 1))
    assert all(set(step) <= ATIF_STEP for step in steps)
    [call], [result] = steps[1]["tool_calls"], steps[1]["observation"]["results"]
    assert "claw describe orders" in call["arguments"].values()
    assert result["source_call_id"] == call["tool_call_id"]
    assert "amount" in result["content"]
    assert steps[1]["metrics"] == {"prompt_tokens": 140, "cached_tokens": 40, "completion_tokens": 20}


@pytest.mark.parametrize("name", AGENTS)
def test_a_429_that_outlasts_the_retries_restarts_the_trial_from_clean_state(name, runs):
    record = runs[name][0]["429-clears"]
    assert (record.status, record.solved, record.attempts) == ("scored", True, 2)
    assert (record.tool_calls, record.process_score) == (3, 1.0)


@pytest.mark.parametrize("name", AGENTS)
@pytest.mark.parametrize("script", ["429-stays", "500-midway"])
def test_a_lasting_fault_is_not_judged_even_with_right_tables_in_place(name, script, runs):
    record = runs[name][0][script]
    assert (record.status, record.overall_score, record.solved) == ("not_judged", None, False)
    assert record.attempts == ATTEMPTS
    assert f"HTTP {script[:3]}" in record.reason


@pytest.mark.parametrize("name", AGENTS)
def test_the_turn_limit_is_scored_on_what_was_left(name, runs):
    records, model, _ = runs[name]
    record = records["endless"]
    assert (record.status, record.termination, record.solved) == ("scored", "max_turns", True)
    assert sum(request.body["model"] == "endless" for request in model.requests) == 5


@pytest.fixture(scope="module")
def timed_out(tmp_path_factory):
    def run(name, folder):
        # The limit can be no longer: codex leaves a command after 30 s, and goes back to the model.
        with ModelServer([SOLVE[1], Shell("tail -f /dev/null")]) as model:
            arguments = [f"--agent={name}:scripted", f"--dce-base-url={model.url}", "--dce-timeout=30"]
            return run_trials(folder, *arguments), model

    return for_every_agent(run, tmp_path_factory)


@pytest.mark.parametrize("name", AGENTS)
def test_the_time_limit_is_scored_on_what_was_left_and_keeps_its_usage(name, timed_out):
    done, model = timed_out[name]
    [record] = done.records
    assert (record.status, record.termination, record.solved) == ("scored", "timeout", True)
    assert record.usage.model_dump(include=set(model.usage)) == model.usage


@pytest.mark.parametrize("name", [*AGENTS, "command"])
def test_an_agent_that_prints_its_environment_leaves_the_key_nowhere(name, tmp_path):
    # The key also goes into a query, a table and the solution, whose wrong rows the terminal shows.
    wrong = SQL.replace("SELECT shop", "SELECT '$(head -1 keys.txt)' AS shop")
    script = [LEAK, TELL, Shell(f'echo "{wrong}" > solution.sql; claw run')]
    command = ["--dce-env=DCE_API_KEY", f"--dce-agent-cmd={'; '.join(step.command for step in script)}"]
    with ModelServer(script) as model:
        arguments = [f"--agent={name}:m", f"--dce-base-url={model.url}", *(command if name == "command" else [])]
        done = run_trials(tmp_path, *arguments, "--dce-report=json,html,md", f"--junitxml={tmp_path}/junit.xml", "-rA")
    assert [record.status for record in done.records] == ["scored"]
    if name != "command":
        assert (KEY in model.requests[-1].results[0]) == (name != "api")
    assert KEY not in done.out
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert {"keys.txt", "trajectory.json", "junit.xml"} <= {path.name for path in files}
    assert [path for path in files if KEY in contents(path)] == []


def contents(path):
    if path.suffix == ".parquet":
        import pyarrow.parquet

        return str(pyarrow.parquet.read_table(path).to_pylist())
    return path.read_text(encoding="utf-8", errors="replace")


def test_a_missing_key_stops_the_run_once_with_the_cure(tmp_path):
    done = run_trials(tmp_path, "--agent=codex", "--dce-repeats=3", env={"DCE_API_KEY": ""})
    assert (done.code != 0, done.records) == (True, [])
    assert done.out.count("no key for the model: set OPENAI_API_KEY") == 1
    assert "Traceback" not in done.out


def test_keys_are_read_from_the_env_file(tmp_path):
    with ModelServer([]) as model:
        settings = f"OPENROUTER_API_KEY={KEY}\r\nOPENROUTER_BASE_URL={model.url}  # ours\r\nMODEL_NAME=a/b\r\n"
        (tmp_path / ".env").write_text(settings, encoding="utf-8-sig")
        done = run_trials(tmp_path, "--agent=api", env={"DCE_API_KEY": ""})
    assert [record.model for record in done.records] == ["a/b"]
    assert [request.key for request in model.requests] == [KEY]


def test_a_command_that_exits_with_75_is_retried_and_its_usage_adds_up(tmp_path):
    command = "echo '{\"usage\": {\"output_tokens\": 5}}' > $DCE_USAGE_FILE; echo 'provider is down' >&2; exit 75"
    [record] = run_trials(tmp_path, "--agent=command", f"--dce-agent-cmd={command}").records
    assert (record.status, record.attempts, record.usage.output_tokens) == ("not_judged", ATTEMPTS, 5 * ATTEMPTS)
    assert "provider is down" in record.reason


def test_codex_explores_and_runs_its_script_on_spark_in_two_workers(tmp_path):
    program = """from pyspark.sql import SparkSession, functions as F
spark = SparkSession.builder.enableHiveSupport().getOrCreate()
spark.table("orders").groupBy("shop").agg(F.sum("amount").alias("total")).write.saveAsTable("totals")
"""
    for task in ("first", "second"):
        write_task(tmp_path / "tasks" / task, "pyspark", program, "solution.py")
    write_task(tmp_path / "tasks" / "unselected")
    script = [SOLVE[0], Shell(f"cat > solution.py <<'END'\n{program}END\nclaw run"), SOLVE[2]]
    with ModelServer(script) as model:
        arguments = ["--agent", "codex", "--model", "scripted", f"--dce-base-url={model.url}"]
        done = run_trials(tmp_path, *arguments, "-k", "pyspark", "-n", "2")
    assert done.code == 0, done.out
    found = [(record.engine, record.solved, record.replay, record.overall_score) for record in done.records]
    assert found == [("pyspark", True, "hidden", 1.0)] * 2
