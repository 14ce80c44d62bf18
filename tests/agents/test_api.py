"""The built-in loop, alone in a sandbox with a scripted model."""

import json

import pytest

from pytest_dataclaw.toolbox import Param, Reply, Tool
from tests.agents.rig import KEY, results, work
from tests.model_server import Fail, ModelServer, Raw, Shell, Use

AZURE = ("AZURE_API_BASE", "AZURE_API_KEY")
SHOUT = Tool("shout-it", "Shout.", (Param("text", "What."),), lambda request: Reply(request.arguments["text"].upper()))


def test_it_offers_the_tasks_tools_a_shell_and_python_that_share_a_workspace():
    script = [
        Use("shout-it", text="héllo"),
        Shell("claw shout-it 数据a > said.txt"),
        Use("execute_python", code="print(open('said.txt').read().strip(), end='')"),
    ]
    with ModelServer(script) as model:
        outcome = work("api", model.url, tools=[SHOUT])
    assert model.requests[0].tools == ["shout-it", "shell", "execute_python"]
    assert model.requests[-1].results == results(outcome) == ["HÉLLO", "[exit code 0]", "数据A\n[exit code 0]"]


def test_the_models_mistakes_are_answered_and_the_loop_goes_on():
    script = [Use("nope"), Use("shell", raw='{"command": "ls'), Use("shell", command=7), Use("shout-it")]
    with ModelServer(script) as model:
        outcome = work("api", model.url, tools=[SHOUT])
    assert (outcome.termination, outcome.fault) == ("finished", None)
    assert [result[:6] for result in results(outcome)] == ["error:"] * 4
    echoed = [call for message in model.requests[-1].body["messages"] for call in message.get("tool_calls", [])]
    assert json.loads(echoed[1]["function"]["arguments"]) == {"malformed": '{"command": "ls'}


def test_long_output_keeps_its_start_and_its_end():
    with ModelServer([Shell("seq 100000; printf '\\xff'")]) as model:
        [shown] = results(work("api", model.url))
    assert len(shown) < 10_100
    assert shown.startswith("1\n2\n")
    assert "\n100000\n" in shown


def test_the_cleaning_environments_settings_are_honoured():
    with ModelServer([]) as model:
        environ = {"API_BASE_URL": model.url, "MODEL_NAME": "llama", "HF_TOKEN": KEY, "OPENAI_API_KEY": "not-this-one"}
        work("api", model=None, environ=environ, agent_args=("temperature=0", "reasoning_effort=high"))
    [request] = model.requests
    assert request.key == KEY
    assert [request.body[name] for name in ("model", "temperature", "reasoning_effort")] == ["llama", 0, "high"]


@pytest.mark.parametrize(
    ("names", "version", "api", "path"),
    [
        (AZURE, "2025-04-01", "chat", "/openai/deployments/scripted/chat/completions?api-version=2025-04-01"),
        (AZURE, "", "chat", "/openai/v1/chat/completions"),
        (AZURE, "2025-04-01", None, "/openai/responses?api-version=2025-04-01"),
        (AZURE, "2024-10-21", None, "/openai/v1/responses"),
        (("AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_API_KEY"), "", None, "/openai/v1/responses"),
    ],
)
def test_azure_is_asked_by_deployment(names, version, api, path, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "my-org")
    with ModelServer([]) as model:
        environ = {names[0]: model.url.removesuffix("v1"), names[1]: KEY, "AZURE_API_VERSION": version}
        assert work("api", environ=environ, api=api).termination == "finished"
    [request] = model.requests
    assert (request.path, request.key) == (path, KEY)
    assert "my-org" not in request.headers.values()


@pytest.mark.parametrize(
    ("failure", "retry", "stop_run"),
    [
        (Fail(200), True, False),
        (Fail(0), True, False),
        (Fail(529), True, False),
        (Fail(429, code="insufficient_quota"), False, True),
        (Fail(400, message="API key not valid"), False, True),
        (Fail(402), False, True),
        (Fail(404), False, True),
        (Fail(403, message="flagged by moderation"), False, False),
        (Fail(400, code="context_length_exceeded"), False, False),
    ],
)
def test_no_failure_of_the_first_request_is_scored(failure, retry, stop_run):
    with ModelServer([failure]) as model:
        fault = work("api", model.url).fault
    assert (fault.retry, fault.stop_run) == (retry, stop_run)


@pytest.mark.parametrize(("finish", "retry"), [("content_filter", False), ("insufficient_system_resource", True)])
def test_an_answer_that_the_provider_cut_short_is_not_scored(finish, retry):
    choice = {"message": {"role": "assistant", "content": "I will"}, "finish_reason": finish}
    with ModelServer([Raw({"choices": [choice]})]) as model:
        fault = work("api", model.url).fault
    assert (fault.retry, fault.stop_run) == (retry, False)
    assert finish in fault.reason
