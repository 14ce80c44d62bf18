"""The built-in agent: a fixed, plain tool-calling loop, for comparing models.

The loop runs on the host, so the key never enters the sandbox. All that the model asks to run does run there.
"""

import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pytest_dataclaw.agents.base import Agent, Job, Outcome
from pytest_dataclaw.agents.chat import Chat
from pytest_dataclaw.agents.credentials import (
    CODEBUDDY,
    HUGGING_FACE,
    OPENAI,
    PROVIDERS,
    Endpoint,
    find_endpoint,
    named_endpoint,
    request_retries,
    secrets_in,
)
from pytest_dataclaw.agents.faults import ModelError, fault_of, silence, stall
from pytest_dataclaw.agents.network import check_network, checked_url
from pytest_dataclaw.agents.proxy import Network
from pytest_dataclaw.agents.transcript import Transcript, Turn, read_object, read_usage, text_of
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.results.record import Termination
from pytest_dataclaw.sandbox import Runtime
from pytest_dataclaw.settings import Settings

VERSION = "1"
"""Raise it with any change to what the model is told or offered: scores of two versions do not compare."""
MAX_TURNS = 100
COMMAND_SECONDS = 600
MAX_OUTPUT = 10_000
SYSTEM = (
    "You are a data engineer who works alone: nobody will answer a question in your reply. Do the task with the tools. "
    "Each `claw` command that the task names is also a tool of the same name. "
    "When the work is delivered, reply without calling a tool; that ends the task."
)
OWN_TOOLS = {
    "shell": ("command", "Run a bash command in the workspace. Files last between calls; variables do not."),
    "execute_python": (
        "code",
        "Run Python in the workspace, with pandas, pyarrow and duckdb, and see what it prints. Files last between "
        "calls; variables do not. For a whole query result, run `claw` with --json or --csv through subprocess.",
    ),
}
# Reasoning models want their own thoughts back, and strict servers refuse any other field.
ECHOED = ("content", "tool_calls", "reasoning_content", "reasoning_details", "extra_content")


class Api(Agent):
    name = "api"

    def __init__(self, settings: Settings, model: str | None = None) -> None:
        super().__init__(settings, model or settings.environ.get("MODEL_NAME", "").strip() or None)

    @cached_property
    def endpoint(self) -> Endpoint:
        settings = self.settings
        if not settings.base_url and (url := settings.environ.get("API_BASE_URL", "").strip()):
            return named_endpoint(settings, checked_url(url, "API_BASE_URL"), OPENAI.keys, paired=HUGGING_FACE.keys)
        return find_endpoint(settings, self.model, [provider for provider in PROVIDERS if provider is not CODEBUDDY])

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """More fields for each request."""
        found = {}
        for argument in self.settings.agent_args:
            name, equals, text = argument.partition("=")
            if not (equals and name.isidentifier()) or name in ("model", "messages", "tools", "stream"):
                raise SetupError(f"--dce-agent-args: api cannot use {argument!r}; write fields like temperature=0")
            try:
                found[name] = json.loads(text)
            except ValueError:
                found[name] = text
        return found

    def prepare(self, runtime: Runtime) -> None:
        if not self.model:
            raise SetupError("--agent api needs a model: pass --model NAME, or set MODEL_NAME")
        check_network(self.settings, self.endpoint.url)
        request_retries(self.settings)
        _ = self.parameters

    def secrets(self) -> Sequence[str]:
        return secrets_in(self.settings)

    def work(self, job: Job) -> Outcome:
        transcript = Transcript()
        log: list[object] = []
        waited = 0.0
        with Network(job.sandbox, self.settings) as network, Chat(self.settings, self.endpoint) as chat:
            tools = _Tools(job, {**job.env, **network.env}, time.monotonic() + job.timeout)
            try:
                ending = self._converse(chat, tools, transcript, log)
            except TimeoutError:
                ending, waited = "timeout", chat.waited_in_vain
        answered = bool(transcript.turns)
        if transcript.error:
            fault = fault_of(transcript.error, answered=answered)
        else:
            fault = stall(waited, job.timeout) if answered else silence(job.timeout)
        lines = "".join(f"{json.dumps(entry, ensure_ascii=False)}\n" for entry in log).encode(errors="replace")
        return Outcome(ending, transcript.usage, transcript.steps(), lines, VERSION, fault, network.refused)

    def _converse(self, chat: Chat, tools: "_Tools", transcript: Transcript, log: list[object]) -> Termination:
        messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": tools.job.prompt}]
        body = {**self.parameters, "model": self.model, "messages": messages, "tools": tools.offered()}
        log.append({**body, "messages": list(messages)})
        for number in range(self.settings.max_turns or MAX_TURNS):
            answer = chat.ask(body, tools.seconds_left())
            if isinstance(answer, ModelError):
                log.append({"status": answer.status, "error": answer.message})
                transcript.error = answer
                return "crashed"
            log.append(answer)
            message = answer["choices"][0]["message"]
            turn = _turn(message, answer.get("usage"), number)
            transcript.turns.append(turn)
            if not turn.calls:
                return "finished"
            messages.append({"role": "assistant", **{name: message[name] for name in ECHOED if message.get(name)}})
            for call, (tool, arguments) in turn.calls.items():
                turn.results[call] = tools.call(tool, arguments)
                messages.append({"role": "tool", "tool_call_id": call, "content": turn.results[call]})
                log.append(messages[-1])
        return "max_turns"


def _turn(message: dict[str, Any], usage: object, number: int) -> Turn:
    """Also mends the message's calls, so that the provider will take them back in the next request."""
    reasoning = text_of(message.get("reasoning_content") or message.get("reasoning"))
    turn = Turn(text_of(message.get("content")), reasoning, usage=read_usage(usage))
    for call in message.get("tool_calls") or ():
        if not call.get("id") or call["id"] in turn.calls:
            call["id"] = f"call_{number}_{len(turn.calls)}"
        function = call.setdefault("function", {})
        given = function.get("arguments") or "{}"
        arguments = given if isinstance(given, dict) else read_object(str(given))
        if arguments is None:
            arguments = {"malformed": given}
        function["arguments"] = json.dumps(arguments, ensure_ascii=False)
        turn.calls[call["id"]] = (str(function.get("name")), arguments)
    return turn


@dataclass(frozen=True)
class _Tools:
    job: Job
    env: Mapping[str, str]
    deadline: float

    def seconds_left(self) -> float:
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise TimeoutError
        return left

    def offered(self) -> list[dict[str, Any]]:
        tools = [(tool.name, tool.help, tool.schema()) for tool in self.job.toolbox.tools.values()]
        for name, (param, text) in OWN_TOOLS.items():
            tools.append(
                (name, text, {"type": "object", "properties": {param: {"type": "string"}}, "required": [param]})
            )
        return [{"type": "function", "function": {"name": n, "description": d, "parameters": p}} for n, d, p in tools]

    def call(self, name: str, arguments: dict[str, Any]) -> str:
        seconds = min(self.seconds_left(), COMMAND_SECONDS)
        if list(arguments) == ["malformed"]:
            return "error: the arguments are not a JSON object"
        if name not in OWN_TOOLS:
            call = self.job.toolbox.call(name, arguments)
            return (call.output or "ok") if call.ok else f"error: {call.output}"
        param = OWN_TOOLS[name][0]
        if not isinstance(source := arguments.get(param), str):
            return f"error: {name} needs the string `{param}`"
        sandbox = self.job.sandbox
        # An argument has a limit on its length, so the source comes on standard input, and is read whole first.
        argv = ["bash", "-c", 'eval "$(cat)"'] if name == "shell" else [sandbox.python, "-u", "-"]
        done = sandbox.run(argv, stdin=source.encode(errors="replace"), env=self.env, timeout=seconds)
        output = (done.stdout + done.stderr).decode(errors="replace")
        if (surplus := len(output) - MAX_OUTPUT) > 0:
            output = f"{output[: MAX_OUTPUT // 2]}\n[{surplus} characters left out]\n{output[-MAX_OUTPUT // 2 :]}"
        return (
            f"{output}\n[{f'stopped after {seconds:.0f} s' if done.timed_out else f'exit code {done.code}'}]".lstrip()
        )
