"""OpenAI's codex. It prints usage only after a good run, so its turns are read from the session files that it keeps."""

import json
import re
import threading
from typing import Self

from pytest_dataclaw.agents.base import Job
from pytest_dataclaw.agents.credentials import OPENAI, OPENROUTER
from pytest_dataclaw.agents.faults import ModelError
from pytest_dataclaw.agents.installs import Wheel
from pytest_dataclaw.agents.program import Event, Launch, Program, events_in
from pytest_dataclaw.agents.retries import request_retries
from pytest_dataclaw.agents.transcript import Transcript, Turn, read_object, read_usage, text_of
from pytest_dataclaw.sandbox.egress.proxy import Network

KEY_VARIABLE = "DCE_MODEL_KEY"
CONFIG = """\
model_provider = "dce"
web_search = "disabled"
check_for_update_on_startup = false
allow_login_shell = false
analytics.enabled = false
feedback.enabled = false
shell_environment_policy.exclude = ["{key}"]
shell_environment_policy.ignore_default_excludes = true

[features]
plugins = false
apps = false
unbounded_connection_retries = false

[model_providers.dce]
name = "{name}"
base_url = {url}
env_key = "{key}"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = {retries}
"""
FOLLOW = 'until set -- "$HOME"/.codex/sessions/*/*/*/*.jsonl; [ -f "$1" ]; do sleep 0.05; done; exec tail -n +1 -f "$1"'
STATUSES = {
    "bad_request": 400,
    "context_window_exceeded": 400,
    "unauthorized": 401,
    "usage_limit_exceeded": 402,
    "rate_limit_exceeded": 429,
    "internal_server_error": 500,
    "server_overloaded": 503,
}


class Codex(Program):
    name = command = "codex"
    providers = (OPENAI, OPENROUTER)
    api = "responses"
    wheel = Wheel(
        "openai-codex-cli-bin",
        "0.169.0",
        "codex_cli_bin",
        "bin/codex",
        (
            "8e0a30a55b05a44f2a8228afca04bbc5e231592be375d2f98fc99eb24bd1ebb5",
            "23ca658c8bf6b19807ab33cfa27d0d4fec240cf4679e9e7addd5af8870e40222",
        ),
    )

    def launch(self, job: Job, url: str) -> Launch:
        arguments = ["exec", "--json", "--skip-git-repo-check", "--dangerously-bypass-approvals-and-sandbox"]
        arguments += [*(["--model", self.model] if self.model else []), *self.settings.agent_args, "-"]
        # codex has the server shorten a long conversation only if the provider has this name. Gateways cannot do it.
        name = "OpenAI" if OPENAI.owns(self.endpoint.url) else "dce"
        config = CONFIG.format(name=name, url=json.dumps(url), key=KEY_VARIABLE, retries=request_retries(self.settings))
        env = {"CODEX_HOME": f"{job.sandbox.home}/.codex", KEY_VARIABLE: self.endpoint.key}
        return Launch(arguments, env, {".codex/config.toml": config.encode()})

    def limit_turns(self, job: Job, network: Network, turns: int) -> None:
        """Cut the model off after its last allowed answer. The tool calls of that answer still run."""
        follower = job.sandbox.spawn(["sh", "-c", FOLLOW])

        def count() -> None:
            session, rest = _Session(), b""
            while session.answers < turns and (data := follower.read()):
                lines, _, rest = (rest + data).rpartition(b"\n")
                session.read(events_in(lines))
            network.cut_off_model()
            follower.kill()

        threading.Thread(target=count, daemon=True).start()

    def read(self, job: Job, events: list[Event]) -> Transcript:
        thread = next((str(event.get("thread_id")) for event in events if event.get("type") == "thread.started"), "")
        main, subagents = _Session(), []
        for name, content in job.sandbox.get(f"{job.sandbox.home}/.codex/sessions").items():
            if thread in name:
                main.read(events_in(content))
            else:
                subagents.append(_Session(name).read(events_in(content)))
        transcript = main.transcript
        last = next((event for event in reversed(events) if str(event.get("type")).startswith("turn.")), {})
        items = [event["item"] for event in events if isinstance(event.get("item"), dict)]
        if not transcript.turns and any(item.get("type") != "error" for item in items):
            # codex did some work, but its session file is missing, so only the printed sum of tokens is known.
            transcript.turns = [Turn(usage=read_usage(last.get("usage")))]
        transcript.total = sum((each.transcript.usage for each in subagents), transcript.usage)
        if last.get("type") == "turn.completed":
            transcript.ending = "finished"
        elif last.get("type") == "turn.failed":
            if self.settings.max_turns and main.answers >= self.settings.max_turns:
                transcript.ending, transcript.error = "max_turns", None
                return transcript
            transcript.ending = "crashed"
            transcript.error = transcript.error or _error(last.get("error") or {})
        transcript.side_errors = [each.transcript.error for each in subagents if each.transcript.error]
        return transcript


class _Session:
    """One session file. An answer's items come first, then its usage, then the results of its calls."""

    def __init__(self, name: str | None = None) -> None:
        self.transcript = Transcript()
        self.answers = 0
        self._name = name
        self._turn: Turn | None = None
        self._recorded = False
        self._sum: object = None

    def read(self, events: list[Event]) -> Self:
        for event in events:
            item = event.get("payload")
            if not isinstance(item, dict):
                continue
            if event.get("type") == "response_item":
                self._add(item)
            elif event.get("type") == "token_usage_record":
                self._recorded = True
                # A subagent's file may begin with a copy of its parent's.
                if self._name is None or str(item.get("thread_id")) in self._name:
                    self._close(item.get("usage"))
            elif item.get("type") == "token_count" and not self._recorded and (info := item.get("info")):
                # Older versions have only these, and repeat them.
                if info.get("total_token_usage") != self._sum:
                    self._sum = info.get("total_token_usage")
                    self._close(info.get("last_token_usage"))
            elif item.get("type") == "task_complete":
                self.transcript.error = _error(item["error"]) if item.get("error") else None
        return self

    def _open(self) -> Turn:
        if self._turn is None:
            self._turn = Turn()
            self.transcript.turns.append(self._turn)
        return self._turn

    def _close(self, usage: object) -> None:
        self._open().usage = read_usage(usage)
        self._turn = None
        self.answers += 1

    def _add(self, item: Event) -> None:
        kind, call = item.get("type"), str(item.get("call_id"))
        if kind == "message" and item.get("role") == "assistant":
            self._open().message += text_of(item.get("content"))
        elif kind == "reasoning":
            self._open().reasoning += text_of(item.get("summary"))
        elif kind in ("function_call", "custom_tool_call"):
            text = str(item.get("arguments", item.get("input", "")))
            arguments = read_object(text)
            self._open().calls[call] = (str(item.get("name")), {"input": text} if arguments is None else arguments)
        elif kind in ("function_call_output", "custom_tool_call_output"):
            output = text_of(item.get("output"))
            code = re.search(r"^(?:Process exited with code|Exit code:) (-?\d+)$", output.partition("Output:")[0], re.M)
            failed = int(code[1]) != 0 if code else output.startswith("Script failed")
            self.transcript.observe(call, output, failed=failed)


def _error(error: Event) -> ModelError:
    """codex names the kind of an error, and gives the status of some kinds only in its own message."""
    message, kind = str(error.get("message", "")), error.get("codex_error_info")
    if isinstance(kind, dict):
        details = next(iter(kind.values()), None)
        return ModelError(details.get("http_status_code") if isinstance(details, dict) else None, message)
    if kind in STATUSES:
        return ModelError(STATUSES[kind], f"{kind}: {message}")
    if status := re.match(r"(?:unexpected status|exceeded retry limit, last status:) (\d{3})", message):
        return ModelError(int(status[1]), message)
    # The body of a 400 is passed on as it came.
    return ModelError(400 if read_object(message) else None, message)
