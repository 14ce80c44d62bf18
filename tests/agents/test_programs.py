"""The makers' real programs, each alone in a sandbox with a scripted model."""

import json
import shutil
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

import pytest

from pytest_dataclaw.agents import agent_class
from pytest_dataclaw.agents.installs import find_installs
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.sandbox.install import host_platform
from tests.agents.rig import (
    AGENTS,
    KEY,
    NO_RETRIES,
    PROGRAMS,
    office_proxy,
    provider_certificate,
    results,
    sandboxed_runtime,
    work,
)
from tests.model_server import Cut, Fail, Hang, ModelServer, Say, Shell, Use
from tests.support import need, write_files


def wheel_folder(name):
    sandboxed_runtime(name)
    wheel = agent_class(name).wheel
    return Path(metadata.distribution(wheel.name).locate_file(wheel.folder))


@pytest.mark.parametrize("name", AGENTS)
def test_errors_in_the_tasks_data_are_no_fault_and_the_web_is_not_offered(name):
    events = [
        {"type": "turn.failed", "error": {"message": "unexpected status 401 Unauthorized"}},
        {"type": "result", "is_error": True, "api_error_status": 429, "errors_info": [{"status": 429}]},
    ]
    lines = " ".join(f"'{json.dumps(event)}'" for event in events)
    with ModelServer([Shell(f"printf '%s\\n' {lines}; exit 1"), Say("API Error: 429 rate limit")]) as model:
        outcome = work(name, model.url)
    assert (outcome.termination, outcome.fault) == ("finished", None)
    assert "401 Unauthorized" in results(outcome)[0]
    assert outcome.steps[-1]["message"] == "API Error: 429 rate limit"
    assert not [tool for tool in model.requests[0].tools if "web" in tool.lower()]


@pytest.mark.parametrize("name", AGENTS)
def test_an_answer_that_keeps_breaking_off_restarts_the_trial(name):
    with ModelServer([Shell("true"), Cut()]) as model:
        assert work(name, model.url, environ=NO_RETRIES).fault.retry


@pytest.mark.parametrize("name", AGENTS)
def test_filling_the_context_is_the_agents_own_failure(name):
    full = Fail(400, code="context_length_exceeded", message="prompt is too long: 9 tokens > 8 maximum")
    with ModelServer([Shell("true"), full]) as model:
        outcome = work(name, model.url)
    assert (outcome.termination, outcome.fault) == ("crashed", None)


@pytest.mark.parametrize("name", PROGRAMS)
def test_usage_survives_a_crash(name):
    wheel = agent_class(name).wheel
    end_own_program = f"""p=$$
    until [[ $(readlink /proc/$p/exe) == */{wheel.executable} ]]; do
        p=$(grep PPid /proc/$p/status | cut -f2); [ "$p" -gt 1 ] || exit
    done
    sleep 3; kill -9 $p"""
    with ModelServer([Shell("true"), Shell(end_own_program)]) as model:
        outcome = work(name, model.url)
    assert (outcome.termination, outcome.fault) == ("crashed", None)
    assert outcome.usage.model_dump(include=set(model.usage)) == model.usage


def delegating(subagent):
    def play(request):
        messages = request.body.get("messages") or request.body["input"]
        if "SUBTASK" in json.dumps([each for each in messages if each.get("role") == "user"]):
            steps = [subagent]
        elif "Agent" in request.tools:
            task = {"description": "help", "prompt": "SUBTASK", "subagent_type": "general-purpose"}
            steps = [Use("Agent", **task, run_in_background=False)]
        else:
            started = [json.loads(result)["agent_id"] for result in request.results[:1]]
            steps = [
                Use("multi_agent_v1.spawn_agent", message="SUBTASK"),
                Use("multi_agent_v1.wait_agent", targets=started, timeout_ms=200_000),
            ]
        return [*steps, Say("Done.")][len(request.results)]

    return play


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_subagents_tokens_count(name):
    with ModelServer(delegating(Shell("true"))) as model:
        outcome = work(name, model.url)
    assert len(model.requests) == (5 if name == "codex" else 4)
    assert (outcome.fault, outcome.usage.model_dump(include=set(model.usage))) == (None, model.usage)


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_subagents_rate_limit_is_retried_although_the_program_reports_success(name):
    with ModelServer(delegating(Fail(429))) as model:
        outcome = work(name, model.url, environ=NO_RETRIES)
    assert outcome.termination == "finished"
    assert outcome.fault.retry


@pytest.mark.parametrize("name", ["codex", "api"])
def test_a_model_that_never_answers_gives_no_score(name):
    with ModelServer([Hang()]) as model:
        outcome = work(name, model.url, timeout=1)
    assert "did not answer once" in outcome.fault.reason
    assert outcome.usage.total is None


def test_codex_reaches_claw_with_the_tools_of_its_default_model():
    program = 'text((await tools.exec_command({cmd: "claw --help; env"})).output)'
    with ModelServer([Use("exec", raw=program)]) as model:
        outcome = work("codex", model.url, model=None)
    assert "claw: the tools of this task" in results(outcome)[0]
    assert KEY not in results(outcome)[0]
    assert outcome.steps[0]["tool_calls"][0]["arguments"] == {"input": program}
    assert outcome.usage.model_dump(include=set(model.usage)) == model.usage


def test_codex_lets_openai_shorten_a_long_conversation_but_asks_no_gateway_to(tmp_path):
    def compaction_request(url):
        context, trusted = provider_certificate("api.openai.com", "gateway.test", folder=tmp_path)
        with ModelServer([Shell("true")], context) as model, office_proxy({443: model.port}) as (port, _):
            environ = {**NO_RETRIES, "HTTPS_PROXY": f"http://127.0.0.1:{port}", "SSL_CERT_FILE": trusted}
            work("codex", url, environ=environ, agent_args=("-c", "model_auto_compact_token_limit=50"), max_turns=2)
        return model.requests[1].body["input"][-1]["type"]

    assert compaction_request("https://api.openai.com/v1") == "compaction_trigger"
    assert compaction_request("https://gateway.test/v1") == "message"


def test_codex_may_finish_on_its_last_turn():
    with ModelServer([Shell("true")]) as model:
        assert work("codex", model.url, max_turns=2).termination == "finished"


def test_codex_is_scored_without_its_session_files():
    with ModelServer([Shell("true")]) as model:
        outcome = work("codex", model.url, agent_args=("--ephemeral",))
    assert (outcome.termination, outcome.fault, outcome.usage.model_dump(include=set(model.usage))) == (
        "finished",
        None,
        model.usage,
    )


def test_an_argument_that_the_program_refuses_gives_no_score():
    with ModelServer([]) as model:
        outcome = work("codex", model.url, agent_args=("--no-such-flag",))
    assert "--no-such-flag" in outcome.fault.reason


@pytest.mark.parametrize(
    ("name", "variable", "url_variable", "header"),
    [
        ("claude-code", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "x-api-key"),
        ("claude-code", "OPENROUTER_API_KEY", "OPENROUTER_BASE_URL", "authorization"),
        ("claude-code", "CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_BASE_URL", "authorization"),
        ("codex", "OPENROUTER_API_KEY", "OPENROUTER_BASE_URL", "authorization"),
        ("codebuddy", "CODEBUDDY_AUTH_TOKEN", "CODEBUDDY_BASE_URL", "authorization"),
    ],
)
def test_each_kind_of_key_is_sent_as_its_provider_expects(name, variable, url_variable, header):
    with ModelServer([]) as model:
        work(name, environ={variable: KEY, url_variable: model.url, "CODEBUDDY_INTERNET_ENVIRONMENT": "ioa"})
    assert model.requests[0].headers[header].removeprefix("Bearer ") == KEY
    assert model.requests[0].path.count("/v1") == 1


def test_a_program_on_path_comes_first_without_its_neighbours_or_the_users_settings(tmp_path, monkeypatch):
    binary = wheel_folder("codex") / "bin" / "codex"
    wrapper = '#!/bin/sh\n[ "$1" = --version ] && echo "codex 9.9.9" || exec "%s" "$@"\n'
    write_files(tmp_path, {"bin/codex": wrapper % binary, "bin/diary": "", ".codex/AGENTS.md": "MY-OWN-RULES"})
    (tmp_path / "bin" / "codex").chmod(0o755)
    environ = {"PATH": str(tmp_path / "bin"), "HOME": str(tmp_path), "CODEX_HOME": str(tmp_path / ".codex")}
    monkeypatch.setenv("CODEX_HOME", environ["CODEX_HOME"])
    monkeypatch.setattr("pytest_dataclaw.agents.installs.cache_folder", lambda: tmp_path / "cache")
    with ModelServer([Shell("ls /opt/dce/codex")]) as model:
        outcome = work("codex", model.url, environ=environ, mounts=(binary,))
    assert (outcome.termination, outcome.version) == ("finished", "9.9.9")
    assert results(outcome)[0].endswith("Output:\ncodex\n")
    assert "MY-OWN-RULES" not in json.dumps(model.requests[0].body)


def test_a_program_that_npm_installed_finds_its_native_package(tmp_path, monkeypatch):
    node = shutil.which("node")
    need(node, "needs node")
    launcher = """#!/usr/bin/env node
    const native = require.resolve("@maker/codex-linux/codex");
    if (process.argv[2] === "--version") console.log("codex 8.8.8");
    else process.exit(require("child_process").spawnSync(native, process.argv.slice(2), {stdio: "inherit"}).status);
    """
    binary, scope = wheel_folder("codex") / "bin" / "codex", tmp_path / "lib" / "node_modules" / "@maker"
    write_files(scope, {"codex/bin/codex.js": launcher, "codex-linux/codex": f'#!/bin/sh\nexec "{binary}" "$@"\n'})
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "codex").symlink_to(scope / "codex/bin/codex.js")
    (tmp_path / "bin" / "node").symlink_to(node)
    for script in ("codex/bin/codex.js", "codex-linux/codex"):
        (scope / script).chmod(0o755)
    monkeypatch.setattr("pytest_dataclaw.agents.installs.cache_folder", lambda: tmp_path / "cache")
    with ModelServer([]) as model:
        outcome = work("codex", model.url, environ={"PATH": str(tmp_path / "bin")}, mounts=(binary,))
    assert (outcome.termination, outcome.version) == ("finished", "8.8.8")


def test_a_shim_that_cannot_run_gives_way_to_the_wheel_or_to_the_cure(tmp_path, monkeypatch):
    write_files(tmp_path, {"bin/codex": '#!/bin/sh\nexec "$HOME/.versions/codex" "$@"\n'})
    (tmp_path / "bin" / "codex").chmod(0o755)
    monkeypatch.setattr("pytest_dataclaw.agents.installs.cache_folder", lambda: tmp_path / "cache")
    with ModelServer([]) as model:
        with pytest.warns(UserWarning, match="does not run in the sandbox"):
            assert work("codex", model.url, environ={"PATH": str(tmp_path / "bin")}).version == "0.169.0"
        monkeypatch.setattr("pytest_dataclaw.agents.installs._installed", lambda wheel: (None, None))
        with pytest.raises(SetupError, match=r"not on PATH.*pip install 'pytest-dataclaw\[codex\]'"):
            work("codex", model.url)


def test_docker_gets_the_pinned_build_for_its_own_platform(tmp_path, monkeypatch):
    monkeypatch.setattr("pytest_dataclaw.agents.installs.cache_folder", lambda: tmp_path)
    platform, elf_machine = ("linux-aarch64", 183) if host_platform() == "linux-64" else ("linux-64", 62)
    docker, wheel = SimpleNamespace(name="docker", platform=platform), agent_class("codebuddy").wheel
    with pytest.raises(SetupError, match="Expected sha256"):
        list(find_installs("codebuddy", replace(wheel, sha256=("0" * 64,)), docker, ""))
    [install] = find_installs("codebuddy", wheel, docker, "")
    with (install.folders["codebuddy"] / wheel.executable).open("rb") as file:
        assert file.read(19)[18] == elf_machine
