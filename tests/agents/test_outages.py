"""Rate limits, outages and refusals: what is retried, what it costs the agent, and when its run stops."""

import socket
import time
from email.utils import formatdate
from itertools import count

import pytest

from pytest_dataclaw.agents import agent_class
from pytest_dataclaw.agents.retries import http_error
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.settings import Settings
from tests.agents.rig import AGENTS, KEY, SOLVE, for_every_agent, results, run_trials, work
from tests.model_server import Cut, Fail, ModelServer, Raw, Say, Shell, in_order

WAIT = 3


@pytest.fixture(scope="module")
def throttled(tmp_path_factory):
    """Every sixth request meets a 429, of which only the first says how long to wait."""

    def run(name, folder):
        steps, numbers, times = [*[Shell("true")] * 8, *SOLVE, Say("Done.")], count(1), []

        def play(request):
            times.append(time.monotonic())
            if (number := next(numbers)) % 6:
                return steps[len(request.results)]
            return Fail(429, headers={"Retry-After": str(WAIT)} if number == 6 else {})

        with ModelServer(play) as model:
            return run_trials(folder, f"--agent={name}:m", f"--dce-base-url={model.url}").record, model, times

    return for_every_agent(run, tmp_path_factory)


@pytest.mark.parametrize("name", AGENTS)
def test_with_a_429_on_every_sixth_request_it_finishes_in_one_attempt(name, throttled):
    record, model, times = throttled[name]
    assert (record.status, record.termination, record.solved, record.attempts) == ("scored", "finished", True, 1)
    assert record.usage.model_dump(include=set(model.usage)) == model.usage
    assert (len(model.preflights), len(model.requests)) == (1, 14)
    assert times[6] - times[5] >= WAIT
    assert record.timings.provider_wait >= WAIT


@pytest.mark.parametrize("name", AGENTS)
def test_a_5xx_a_lost_connection_and_an_answer_that_breaks_off_are_retried_in_place(name):
    script = in_order(Fail(529), Shell("false"), Fail(0), Shell("true"), Cut())
    with ModelServer(script) as model:
        outcome = work(name, model.url)
    assert (outcome.termination, outcome.fault) == ("finished", None)
    observed = [result for step in outcome.steps for result in step.get("observation", {}).get("results", [])]
    assert [result.get("extra") for result in observed] == [{"is_error": True}, None]


@pytest.fixture(scope="module")
def waited_past_the_limit(tmp_path_factory):
    def run(name, _):
        with ModelServer([Fail(429, 1, Shell("claw --help; claw nope"), headers={"Retry-After": "41"})]) as model:
            return work(name, model.url, timeout=40)

    return for_every_agent(run, tmp_path_factory)


@pytest.mark.parametrize("name", AGENTS)
def test_a_wait_longer_than_the_time_limit_is_given_back(name, waited_past_the_limit):
    outcome = waited_past_the_limit[name]
    assert (outcome.termination, outcome.fault, outcome.waited >= 41) == ("finished", None, True)
    assert "the trial is over" not in results(outcome)[0]


def test_the_wait_is_read_in_each_form_that_providers_use():
    def asked(headers, body=""):
        return http_error(429, headers, body).retry_after

    assert asked({"retry-after": "2", "retry-after-ms": "1500"}) == 1.5
    assert 50 < asked({"retry-after": formatdate(time.time() + 60, usegmt=True)}) <= 60
    assert asked({}, '{"error": {"details": [{"retryDelay": "17s"}]}}') == 17
    assert [asked({"retry-after": text}) for text in ("soon", "nan", "inf", "-1", "")] == [None] * 5


@pytest.mark.parametrize(
    ("failure", "stops", "cure"),
    [
        (Fail(400, message="You have reached your specified API usage limits."), True, "raise the limit"),
        (Fail(403, message="Key limit exceeded (total limit)"), True, "raise the limit"),
        (Fail(400, message='"auto" tool choice requires --enable-auto-tool-choice'), True, "--tool-call-parser"),
        (Fail(400, message="registry.ollama.ai/library/gemma3 does not support tools"), True, "has tools"),
        (Fail(400, message="To use function tools, use /v1/responses or set effort"), True, "--dce-api=responses"),
        (Fail(400, message="Unsupported parameter: 'max_tokens'"), False, "--dce-agent-args"),
        (Fail(413, message="Request too large on tokens per minute (TPM): Limit 6000"), False, "higher limit"),
        (Fail(429, message="GenerateRequestsPerDayPerProjectPerModel", headers={"Retry-After": "9"}), False, "later"),
        (Fail(429, headers={"Retry-After": "7200"}), False, "quota is spent"),
    ],
)
def test_a_refusal_that_no_wait_cures_is_not_retried_and_names_its_cure(failure, stops, cure):
    with ModelServer([Shell("true"), failure]) as model:
        fault = work("api", model.url).fault
    assert (fault.retry, fault.stop_run, len(model.requests)) == (False, stops, 2)
    assert cure in fault.reason.rpartition(").")[2] or cure in fault.cause


@pytest.mark.parametrize(
    "message",
    [
        "This model's maximum prompt length is 131072 but the request contains 537812 tokens.",
        "Invalid request: Your request exceeded model token limit: 262144",
        "Prompt exceeds max length",
        "Range of input length should be [1, 129024]",
    ],
)
def test_a_full_context_is_the_agents_own_failure_in_each_providers_words(message):
    with ModelServer([Shell("true"), Fail(400, message=message)]) as model:
        outcome = work("api", model.url)
    assert (outcome.termination, outcome.fault) == ("crashed", None)
    assert "filled the model's context" in outcome.warnings[0]


def test_a_program_whose_model_writes_calls_that_ollama_cannot_parse_is_scored():
    with ModelServer([Shell("true"), Raw({"error": {"message": "error parsing tool call: raw='{]'"}}, 500)]) as model:
        outcome = work("codex", model.url, environ={"DCE_REQUEST_RETRIES": "1"})
    assert (outcome.termination, outcome.fault) == ("crashed", None)
    assert "malformed tool call" in outcome.warnings[0]


def preflight(name, url, model="m", **environ):
    settings = Settings(base_url=url, environ={"DCE_API_KEY": KEY, "DCE_RETRY_PAUSE": "0", **environ})
    agent_class(name)(settings, model).preflight()


@pytest.mark.parametrize("name", AGENTS)
def test_the_test_request_catches_a_wrong_key_url_or_model_and_nothing_that_may_pass(name):
    for refusal, cause in [(Fail(401), "rejected the key"), (Fail(404), "no such model")]:
        with ModelServer([], preflight=refusal) as model, pytest.raises(SetupError, match=cause):
            preflight(name, model.url)
    with socket.socket() as closed, pytest.raises(SetupError, match="Connection refused"):
        closed.bind(("127.0.0.1", 0))
        preflight(name, f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
    for answer in (Say("OK."), Fail(429), Fail(503), Fail(400), Fail(0)):
        with ModelServer([], preflight=answer) as model:
            preflight(name, model.url)
        assert [request.key for request in model.preflights] == [KEY]


def test_a_name_that_only_claude_code_understands_is_not_sent_to_the_provider():
    with ModelServer([], preflight=Fail(404)) as model:
        preflight("claude-code", model.url, "sonnet[1m]")
    assert model.preflights == []


def test_with_a_rejected_key_the_core_tasks_end_at_once_without_an_engine_or_the_key_shown(tmp_path):
    with ModelServer([], preflight=Fail(401, message=f"{KEY} is no key of ours")) as model:
        done = run_trials(tmp_path, "--agent=codex:m", f"--dce-base-url={model.url}", "--dce-suite=builtin", "-mcore")
    assert (done.code, done.record.status, done.record.timings.engine_start) == (2, "not_judged", 0)
    assert (len(model.preflights), model.requests) == (1, [])
    assert "codex m was stopped: the provider rejected the key" in done.out
    assert KEY not in done.out


def test_three_trials_in_a_row_stop_one_agent_while_another_goes_on_and_resume_picks_it_up(tmp_path):
    refused = {"flaky": iter([True, True, False, True, True, True]), "sound": iter([])}
    ids = count()

    def play(request):
        return Fail(403, message=f"request {next(ids)}") if next(refused[request.model], False) else Say("Done.")

    with ModelServer(play) as model:
        arguments = ["--agent=api:flaky", "--agent=api:sound", f"--dce-base-url={model.url}", "--dce-repeats=8"]
        first = run_trials(tmp_path, *arguments)
        sent = len(model.requests)
        resumed = run_trials(tmp_path, *arguments, "--dce-resume")
    statuses = [record.status for record in sorted(first.records, key=lambda r: r.repeat) if record.model == "flaky"]
    assert statuses == [*["not_judged"] * 2, "scored", *["not_judged"] * 3]
    assert [record.status for record in first.records if record.model == "sound"] == ["scored"] * 8
    assert "api flaky was stopped after 3 trials in a row that were not judged: the provider refused" in first.out
    assert (sent, len(model.requests) - sent) == (6 + 8, 7)
    assert sum(record.status == "scored" for record in resumed.records) == 16


def test_workers_share_the_test_request_and_the_count_of_failures(tmp_path):
    with ModelServer([Fail(403)]) as model:
        done = run_trials(tmp_path, "--agent=codex:m", f"--dce-base-url={model.url}", "--dce-repeats=12", "-n", "2")
    assert (len(model.preflights), len(done.records) in (3, 4)) == (1, True)
    assert "codex m was stopped after 3 trials" in done.out


def test_a_trial_that_gets_no_answer_at_all_is_given_up_within_a_minute(tmp_path):
    done = run_trials(tmp_path, "--agent=command", "--dce-agent-cmd=exit 75", env={"DCE_RETRY_PAUSE": ""})
    assert (done.record.status, done.record.attempts) == ("not_judged", 2)


def test_collection_imports_no_library_for_models_or_prices(tmp_path):
    hook = "import sys\n\ndef pytest_unconfigure():\n    print('imported:', *sys.modules)\n"
    (tmp_path / "conftest.py").write_text(hook, encoding="utf-8")
    done = run_trials(tmp_path, "--agent=api:m", "--agent=codex", "--dce-suite=builtin", "--collect-only", "-qq")
    imported = set(done.out.partition("imported:")[2].split())
    assert "pytest_dataclaw.agents.api" in imported
    assert not imported & {"pydantic_ai", "openai", "anthropic", "google.genai", "genai_prices"}
