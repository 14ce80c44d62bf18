"""Which key goes where. Nothing here opens a connection."""

from pathlib import Path

import pytest
from dotenv import dotenv_values

from pytest_dataclaw.agents import agent_class
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.settings import Settings

GATEWAY = "https://gateway.test/v1"
GROQ = "https://api.groq.com/openai/v1"
OAUTH = "CLAUDE_CODE_OAUTH_TOKEN"
ALL = "OPENAI_API_KEY ANTHROPIC_API_KEY OPENROUTER_API_KEY GEMINI_API_KEY TOGETHER_API_KEY HF_TOKEN CODEBUDDY_API_KEY"


def agent(name, keys="", model="m", variables=None, **settings):
    environ = {key: f"value-of-{key}" for key in keys.split()} | (variables or {})
    return agent_class(name)(Settings(environ=environ, **settings), model)


@pytest.mark.parametrize(
    ("name", "model", "keys", "base_url", "variables", "host", "key"),
    [
        ("codex", "gpt-5", ALL, None, {}, "api.openai.com", "OPENAI_API_KEY"),
        ("codex", "openai/gpt-5", ALL, None, {}, "openrouter.ai", "OPENROUTER_API_KEY"),
        ("codex", None, "OPENROUTER_API_KEY", None, {"OPENROUTER_BASE_URL": GATEWAY}, "gateway", "OPENROUTER_API_KEY"),
        ("codex", "m", ALL, GATEWAY, {}, "gateway", "OPENAI_API_KEY"),
        ("codex", "m", ALL, GATEWAY, {"OPENROUTER_BASE_URL": GATEWAY}, "gateway", "OPENROUTER_API_KEY"),
        ("codex", "m", f"{ALL} DCE_API_KEY", GATEWAY, {}, "gateway", "DCE_API_KEY"),
        ("claude-code", "sonnet", ALL, None, {}, "api.anthropic.com", "ANTHROPIC_API_KEY"),
        ("claude-code", "m", ALL, "https://openrouter.ai/api", {}, "openrouter.ai", "OPENROUTER_API_KEY"),
        ("claude-code", "sonnet", OAUTH, None, {}, "api.anthropic.com", OAUTH),
        ("claude-code", "sonnet", OAUTH, "https://api.anthropic.com", {}, "api.anthropic.com", OAUTH),
        ("claude-code", "claude-opus-5", f"{OAUTH} OPENROUTER_API_KEY", None, {}, "openrouter", "OPENROUTER_API_KEY"),
        ("codebuddy", "m", ALL, None, {}, "www.codebuddy.ai", "CODEBUDDY_API_KEY"),
        ("codebuddy", "m", ALL, None, {"CODEBUDDY_INTERNET_ENVIRONMENT": "ioa"}, "copilot.", "CODEBUDDY_API_KEY"),
        ("api", "gemini-3-pro", ALL, None, {}, "generativelanguage.", "GEMINI_API_KEY"),
        ("api", "Qwen/Qwen3", "OPENAI_API_KEY TOGETHER_API_KEY", None, {}, "api.together.", "TOGETHER_API_KEY"),
        ("api", "gpt-5", "AZURE_API_KEY HF_TOKEN", None, {"AZURE_API_BASE": GATEWAY}, "gateway", "AZURE_API_KEY"),
        ("api", "m", ALL, None, {"API_BASE_URL": GROQ}, "api.groq.com", "HF_TOKEN"),
        ("api", "m", f"{ALL} GROQ_API_KEY", None, {"API_BASE_URL": GROQ}, "api.groq.com", "GROQ_API_KEY"),
    ],
)
def test_each_endpoint_gets_its_own_key(name, model, keys, base_url, variables, host, key):
    endpoint = agent(name, keys, model, variables, base_url=base_url).endpoint
    assert endpoint.url.startswith(f"https://{host}")
    assert endpoint.key == f"value-of-{key}"


@pytest.mark.parametrize("name", ["codex", "claude-code", "codebuddy", "api"])
def test_no_provider_gets_the_key_of_another(name):
    with pytest.raises(SetupError, match=r"no key for api\.groq\.com: set DCE_API_KEY or GROQ_API_KEY"):
        _ = agent(name, ALL, base_url=GROQ).endpoint


def test_a_host_that_only_ends_like_a_provider_does_not_get_its_key():
    with pytest.raises(SetupError, match="no key"):
        _ = agent("api", "OPENROUTER_API_KEY", base_url="https://notopenrouter.ai/v1").endpoint


def test_the_process_environment_is_not_searched(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "from-the-process")
    with pytest.raises(SetupError, match=r"set OPENAI_API_KEY or .*\.env"):
        _ = agent("codex").endpoint


@pytest.mark.parametrize("name", ["codex", "claude-code", "codebuddy", "api"])
def test_the_example_file_as_shipped_holds_no_key(name):
    example = dotenv_values(Path(__file__).parents[2] / ".env.example")
    with pytest.raises(SetupError, match="no key for the model"):
        _ = agent(name, variables=example).endpoint


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("api", {"model": None}, "needs a model"),
        ("api", {"keys": "AZURE_API_KEY"}, "AZURE_API_KEY is set without AZURE_API_BASE"),
        ("api", {"base_url": "localhost:8000/v1"}, "--dce-base-url is not a URL"),
        ("api", {"keys": ALL, "agent_args": ("--fast",)}, "api cannot use '--fast'"),
        ("api", {"keys": ALL, "allow_hosts": ("*.test",)}, "write HOST or HOST:PORT"),
        ("api", {"keys": ALL, "allow_hosts": ("a.test:port",)}, "write HOST or HOST:PORT"),
        ("api", {"variables": {"OPENAI_API_KEY": "“quoted”"}}, "OPENAI_API_KEY holds a character"),
        ("codex", {"keys": ALL, "variables": {"SSL_CERT_FILE": "/no/such.pem"}}, "SSL_CERT_FILE names"),
        ("codex", {"keys": ALL, "variables": {"HTTPS_PROXY": "socks5://proxy.test"}}, "must be an http:// proxy"),
        ("codex", {"keys": ALL, "variables": {"DCE_REQUEST_RETRIES": "many"}}, "whole number"),
        ("codebuddy", {"keys": ALL, "variables": {"CODEBUDDY_INTERNET_ENVIRONMENT": "cn"}}, "public, internal, ioa"),
        ("api", {"keys": OAUTH}, "no key for the model"),
        ("api", {"keys": "GEMINI_API_KEY", "agent_args": ("reasoning_effort=hi",)}, "one of none, minimal"),
        ("api", {"keys": ALL, "variables": {"CURL_CA_BUNDLE": __file__}}, "CURL_CA_BUNDLE names .* PEM"),
        ("command", {}, "--dce-agent-cmd"),
    ],
)
def test_a_wrong_setting_is_named_before_anything_starts(name, arguments, message):
    with pytest.raises(SetupError, match=message):
        agent(name, **arguments).prepare(runtime=None)


def test_secrets_are_the_keys_and_the_inherited_variables_named_like_one():
    variables = {"MY_TOKEN": "a-long-token", "REGION": "europe-west-1", "DCE_API_KEY": "EMPTY"}
    found = agent("command", f"HF_TOKEN {OAUTH}", variables=variables, inherit=("MY_TOKEN", "REGION")).secrets()
    assert set(found) == {"a-long-token", "value-of-HF_TOKEN", f"value-of-{OAUTH}"}
