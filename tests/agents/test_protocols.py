"""`api` against each provider's documented protocol, and against the ways in which real servers stray from it."""

import json

import pytest

from pytest_dataclaw.agents import agent_class
from pytest_dataclaw.kinds import load_task
from pytest_dataclaw.kinds.cleaning.actions import TYPES
from pytest_dataclaw.results.record import Usage
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.toolbox import Reply, Tool
from tests.agents.rig import KEY, office_proxy, provider_certificate, results, run_trials, work
from tests.model_server import WHOLE, Fail, ModelServer, Raw, Say, Shell, Use, in_order, stream
from tests.support import TASKS

APIS = {"chat": "completions", "responses": "responses", "messages": "messages", "gemini": "generateContent"}
LS = Use("shell", command="echo one")


def whole(api, step, **fields):
    return WHOLE[APIS[api]](step, 1, "scripted", 100, 40, 20) | fields


def chat(message, finish="stop", **fields):
    return Raw({"choices": [{"message": message, "finish_reason": finish}], **fields})


def call(arguments='{"command": "true"}', name="shell", **fields):
    return {"id": "same", "type": "function", "function": {"name": name, "arguments": arguments}, **fields}


@pytest.mark.parametrize(
    ("variable", "name", "host", "path", "header"),
    [
        ("OPENAI_API_KEY", "gpt-5.6", "api.openai.com", "/v1/responses", "authorization"),
        ("ANTHROPIC_API_KEY", "claude-sonnet-4-6", "api.anthropic.com", "/v1/messages", "x-api-key"),
        ("ANTHROPIC_AUTH_TOKEN", "claude-opus-4-6", "api.anthropic.com", "/v1/messages", "authorization"),
        (
            "GEMINI_API_KEY",
            "gemini-3-pro",
            "generativelanguage.googleapis.com",
            "/v1beta/models/gemini-3-pro:generateContent",
            "x-goog-api-key",
        ),
        ("GROQ_API_KEY", "llama-4", "api.groq.com", "/openai/v1/chat/completions", "authorization"),
    ],
)
def test_each_provider_is_spoken_to_in_its_own_protocol(variable, name, host, path, header, tmp_path, monkeypatch):
    """The company's proxy leads the provider's name to the scripted server, so nothing leaves this machine."""
    for other in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GOOGLE_API_KEY"):
        monkeypatch.setenv(other, "from-the-process")
    context, trusted = provider_certificate(host, folder=tmp_path)
    tables = Tool("tables", "List them.", (), lambda request: Reply("orders"))
    with ModelServer([Use("tables"), LS], context) as model, office_proxy({443: model.port}) as (port, heads):
        environ = {"HTTPS_PROXY": f"http://127.0.0.1:{port}", "NODE_EXTRA_CA_CERTS": trusted}
        outcome = work("api", model=name, environ={variable: KEY, **environ}, tools=[tables])
    assert (outcome.termination, outcome.fault, outcome.provider) == ("finished", None, host)
    assert results(outcome) == ["orders", "one\n\n[exit code 0]"]
    assert outcome.usage.model_dump(include=set(model.usage)) == model.usage
    assert {head.split()[1] for head in heads} == {f"{host}:443"}
    last = model.requests[-1]
    assert (last.path.partition("?")[0], last.headers[header].removeprefix("Bearer ")) == (path, KEY)
    assert "from-the-process" not in json.dumps(last.headers)


@pytest.mark.parametrize(
    ("environ", "settings", "api"),
    [
        ({"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": "https://gateway.test/v1"}, {}, "chat"),
        ({"OPENAI_API_KEY": KEY, "API_BASE_URL": "https://gateway.test/v1"}, {}, "chat"),
        ({"OPENAI_API_KEY": KEY}, {"base_url": "https://gateway.test/v1"}, "chat"),
        ({"OPENAI_API_KEY": KEY}, {"base_url": "https://gateway.test/v1", "api": "responses"}, "responses"),
        ({"OPENAI_API_KEY": KEY}, {"api": "chat"}, "chat"),
        ({"GEMINI_API_KEY": KEY}, {"agent_args": ("reasoning_effort=low",)}, "gemini"),
        ({"GEMINI_API_KEY": KEY}, {"agent_args": ('extra_body={"google": {}}',)}, "chat"),
    ],
)
def test_a_url_of_the_users_gets_chat_completions_unless_told_otherwise(environ, settings, api):
    assert agent_class("api")(Settings(environ=environ, **settings), "m").endpoint.api == api


@pytest.mark.parametrize(("api", "path"), [(None, "/v1/chat/completions"), ("messages", "/v1/messages")])
@pytest.mark.parametrize("suffix", ["", "/v1"])
def test_anthropics_base_url_is_taken_with_or_without_its_version(api, path, suffix):
    with ModelServer([]) as model:
        url = model.url.removesuffix("/v1") + suffix
        work("api", environ={"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": url}, api=api)
    assert model.requests[0].path == path


@pytest.mark.parametrize("name", ["gpt-5.6", "our-deployment"])
def test_responses_takes_an_effort_and_gets_its_reasoning_items_back(name):
    first = whole("responses", LS)
    first["output"].insert(0, {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"})
    first["usage"]["input_tokens_details"]["cache_write_tokens"] = 60
    first["usage"]["output_tokens_details"] = {"reasoning_tokens": 12}
    with ModelServer([Raw(first)]) as model:
        arguments = ("reasoning_effort=high", "max_tokens=900", "safety_identifier=us")
        outcome = work("api", model.url, model=name, api="responses", agent_args=arguments)
    body = model.requests[-1].body
    assert (body["reasoning"]["effort"], body["max_output_tokens"], body["safety_identifier"]) == ("high", 900, "us")
    assert [item["encrypted_content"] for item in body["input"] if item.get("type") == "reasoning"] == ["sealed"]
    assert (outcome.usage.input_tokens, outcome.usage.cache_write_tokens, outcome.usage.reasoning_tokens) == (
        210,
        60,
        12,
    )


def test_responses_stops_asking_for_reasoning_from_a_model_that_has_none():
    def play(request):
        refusal = Fail(400, message="Encrypted content is not supported with this model.")
        return refusal if request.body.get("include") else [LS, Say("Done.")][len(request.results)]

    with ModelServer(play) as model:
        outcome = work("api", model.url, model="gpt-4.1", api="responses")
    assert (outcome.termination, outcome.fault, len(model.requests)) == ("finished", None, 3)


def test_messages_caches_the_prompt_takes_an_effort_and_gets_its_thinking_back():
    thinking = {"type": "thinking", "thinking": "Look first.", "signature": "signed"}
    first = whole("messages", LS)
    first["content"].insert(0, thinking)
    with ModelServer([Raw(first)]) as model:
        arguments = ("reasoning_effort=high", "max_tokens=9000")
        outcome = work("api", model.url, model="claude-opus-4-6", api="messages", agent_args=arguments)
    body = model.requests[-1].body
    assert (body["thinking"]["type"], body["output_config"]["effort"]) == ("adaptive", "high")
    assert body["messages"][1]["content"][0] == thinking
    assert "cache_control" in body["system"][-1]
    assert "cache_control" in body["messages"][-1]["content"][-1]
    assert (outcome.steps[0]["reasoning_content"], outcome.usage.cache_write_tokens) == ("Look first.", 14)


def test_gemini_gets_its_thought_signature_back_and_its_thinking_is_counted():
    first = whole("gemini", LS)
    first["candidates"][0]["content"]["parts"][0]["thoughtSignature"] = "c2lnbmVk"
    with ModelServer([Raw(first)]) as model:
        outcome = work("api", model.url, model="gemini-3-pro", api="gemini", agent_args=("reasoning_effort=high",))
    body = model.requests[-1].body
    assert body["contents"][1]["parts"][0]["thoughtSignature"] == "c2lnbmVk"
    assert "HIGH" in json.dumps(body["generationConfig"]["thinkingConfig"]).upper()
    assert (outcome.usage.output_tokens, outcome.usage.reasoning_tokens) == (20 + 23, 10)


def test_gemini_is_given_the_fields_of_a_cleaning_action_and_json_schema_for_every_tool(tmp_path):
    task = load_task(next(TASKS.glob("cleaning/*/task.md")), Settings())
    with ModelServer([Use("step", action={"type": "submit"})]) as model:
        arguments = ["--agent=api:gemini-3-pro", "--dce-api=gemini", f"--dce-base-url={model.url}"]
        done = run_trials(tmp_path, *arguments, "--dce-suite=builtin", "-k", task.id)
    assert (done.record.status, done.record.tool_calls) == ("scored", 1)
    declared = {each["name"]: each for tool in model.requests[0].body["tools"] for each in tool["functionDeclarations"]}
    # `parameters` is a subset of OpenAPI, in which an object without properties is refused or left empty.
    assert not [name for name, each in declared.items() if "parameters" in each]
    schema = declared["step"].get("parametersJsonSchema") or declared["step"]["parameters_json_schema"]
    fields = schema["properties"]["action"]["properties"]
    assert (fields["type"]["enum"], "mapping" in fields) == (list(TYPES), True)


@pytest.mark.parametrize(
    "reasoning",
    [
        {"reasoning_content": ""},
        {"reasoning_content": "DeepSeek's plan"},
        {"reasoning": "vLLM's plan"},
        {"reasoning": "a summary", "reasoning_details": [{"type": "reasoning.encrypted", "data": "sealed"}]},
        {"extra_content": {"google": {"thought_signature": "signed"}}},
        {},
    ],
)
def test_chat_completions_gets_reasoning_back_in_the_field_that_it_came_in(reasoning):
    calls = [call('{"command":"true"}', extra_content={"google": {"thought_signature": "signed"}})]
    with ModelServer([chat({"content": None, "tool_calls": calls, "annotations": [], **reasoning})]) as model:
        assert work("api", model.url).termination == "finished"
    assert model.requests[1].body["messages"][2] == {
        "role": "assistant",
        "content": None,
        "tool_calls": calls,
        **reasoning,
    }


def test_thinking_that_shows_only_in_the_total_is_counted_and_no_count_is_not_zero():
    usage = {"prompt_tokens": 900, "completion_tokens": 100, "total_tokens": 6000}
    with ModelServer(in_order(chat({"content": "Done."}, usage=usage), chat({"content": "Done."}))) as model:
        assert work("api", model.url).usage == Usage(input_tokens=900, output_tokens=5100, reasoning_tokens=5000)
        unknown = work("api", model.url, trial_tokens=5)
    assert unknown.usage == Usage()
    assert "--dce-trial-tokens limited nothing" in unknown.warnings[0]


def test_a_server_that_drops_the_start_of_the_conversation_is_warned_of():
    def sized(*sizes):
        steps = [chat({"tool_calls": [call()]}, usage={"prompt_tokens": n, "completion_tokens": 9}) for n in sizes]
        with ModelServer([*steps, chat({"content": "Done."})]) as model:
            return work("api", model.url).warnings

    assert sized(3000, 3900) == []
    assert "OLLAMA_CONTEXT_LENGTH=64000" in sized(3000, 3900, 2100)[0]


def gemini_without_content(reason):
    return Raw({"candidates": [{"finishReason": reason}]})


INCOMPLETE = {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
UNUSABLE = [
    ("chat", chat({"content": "I will"}, "length"), "cut off"),
    ("chat", chat({"content": None, "reasoning": "Hmm"}), "empty"),
    ("chat", chat({}, "function_call_filter: MALFORMED_FUNCTION_CALL"), "malformed"),
    ("chat", Raw({"error": {"message": "error parsing tool call: raw='{]'", "type": "api_error"}}, 500), "malformed"),
    ("chat", Raw({"error": {"message": "XML syntax error on line 8: unexpected EOF"}}, 500), "malformed"),
    ("chat", Fail(400, code="tool_use_failed"), "malformed"),
    (
        "responses",
        Raw(whole("responses", LS, output=[{"type": "reasoning", "id": "rs_1", "summary": []}], **INCOMPLETE)),
        "cut off",
    ),
    ("messages", Raw(whole("messages", LS, stop_reason="max_tokens")), "cut off"),
    ("messages", Raw(whole("messages", Say(""), content=[])), "empty"),
    ("gemini", gemini_without_content("MALFORMED_FUNCTION_CALL"), "malformed"),
    ("gemini", gemini_without_content("MAX_TOKENS"), "cut off"),
    ("gemini", gemini_without_content("STOP"), "empty"),
]


@pytest.mark.parametrize(("api", "answer", "flaw"), UNUSABLE)
def test_an_unusable_answer_is_told_to_the_model_and_recorded_if_it_keeps_coming(api, answer, flaw):
    with ModelServer(in_order(answer, Use("shell", command="echo two"), *[answer] * 5)) as model:
        outcome = work("api", model.url, api=api, agent_args=("max_tokens=999",))
    assert flaw in json.dumps(model.requests[1].body)
    assert [result for result in results(outcome) if not result.startswith("error")] == ["two\n\n[exit code 0]"]
    assert (outcome.termination, outcome.fault, len(model.requests)) == ("crashed", None, 7)
    assert outcome.warnings == [f"6 of the model's 7 answers could not be used (6 {flaw})"]


def test_an_error_in_an_anthropic_stream_is_retried():
    overloaded = stream([{"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}])
    with ModelServer(in_order(Raw(overloaded))) as model:
        outcome = work("api", model.url, api="messages", model="claude-opus-4-6")
    assert (outcome.termination, outcome.fault, len(model.requests)) == ("finished", None, 2)


ODD_ARGUMENTS = [
    r'{"command": "echo \ud83d \u0000 \\ud83d"}',
    '{"command": "echo \ud83d"}',
    '{"command": NaN}',
    '{"command": 1e999}',
    '{"command": %s}' % ("9" * 5000),
    '{"command": %s}' % ("[" * 900 + "]" * 900),
    '{"\\udc00": 1}',
    "[1]",
    "null",
]


@pytest.mark.parametrize("api", ["chat", "responses"])
def test_no_text_or_value_from_the_model_makes_the_loop_fail(api):
    odd_result = Tool("odd", "Answer oddly.", (), lambda request: Reply("\udc80\0"))
    script = [*(Use("shell", raw=raw) for raw in ODD_ARGUMENTS), Use("no such/tool \ud83d"), Use(""), Use("odd")]
    script = [step for odd in script for step in (odd, Shell("true"))]
    with ModelServer([*script, Say("Done \ud83d")]) as model:
        outcome = work("api", model.url, api=api, tools=[odd_result])
    assert (outcome.termination, outcome.fault, len(results(outcome))) == ("finished", None, len(script))
    json.dumps(outcome.steps, allow_nan=False, ensure_ascii=False).encode()


def test_calls_in_a_loose_form_are_run_and_go_back_in_the_strict_one():
    loose = [call({"command": "echo a"}), call('{"command": "echo b"}', type=None), call("", id=None), {"id": 7}]
    with ModelServer(in_order(chat({"content": [{"type": "text", "text": "Hi"}], "tool_calls": loose}, None))) as model:
        outcome = work("api", model.url)
    assert [result[:2] for result in results(outcome)] == ["a\n", "b\n", "er", "er"]
    sent = model.requests[1].body["messages"][2]["tool_calls"]
    assert len({each["id"] for each in sent}) == 4
    assert all(each["function"]["name"] and json.loads(each["function"]["arguments"]) is not None for each in sent)


@pytest.mark.parametrize("api", APIS)
def test_a_body_that_is_no_answer_is_the_providers_fault(api):
    bodies = ["<html>Sign in</html>", "", "[]", '{"choices": []}', '{"error": {"code": 502, "message": "upstream"}}']
    for body in bodies:
        with ModelServer([Raw(body)]) as model:
            fault = work("api", model.url, api=api, environ={"DCE_REQUEST_RETRIES": "0"}).fault
        assert fault and fault.retry, body


ODD_VALUES = [
    "'infinity'::TIMESTAMP, '-infinity'::DATE, 'infinity'::TIMESTAMPTZ",
    "TIMESTAMP '294246-12-31', DATE '5877641-06-25', DATE '0044-03-15 (BC)', TIME '24:00:00'",
    "'NaN'::DOUBLE, '-inf'::FLOAT, 170141183460469231731687303715884105727::HUGEINT, repeat('9', 500)::BIGNUM",
    "chr(0) || chr(65535), '\\xff\\xfe'::BLOB, '101'::BIT, INTERVAL 178956970 YEAR, TIMETZ '10:00+15:59'",
    "MAP {[1]: {'a': ['infinity'::DATE]}}, union_value(a := 1), [NULL], 1 AS x, 2 AS x, 'a'::ENUM('a')",
]


def test_no_value_that_a_query_returns_or_the_model_sends_keeps_a_trial_from_its_score(tmp_path):
    script = [Use("sql", query=f"SELECT {values}") for values in ODD_VALUES]
    script += [Shell(f'claw sql --{form} "SELECT {values}"') for form in ("json", "csv") for values in ODD_VALUES]
    script += [Use("sql", raw=r'{"query": "SELECT \ud83d\u0000"}'), Use("describe", table={"a": [1e300]})]
    with ModelServer([*script, Say("\ud83d")]) as model:
        done = run_trials(tmp_path, "--agent=api:m", f"--dce-base-url={model.url}", "--dce-report=json,html,md")
    assert (done.record.status, done.record.termination, done.record.tool_calls) == ("scored", "finished", len(script))
