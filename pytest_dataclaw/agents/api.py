"""The built-in agent: a fixed, plain tool-calling loop, for comparing models.

The loop runs on the host, so the key never enters the sandbox. All that the model asks to run does run there.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from pytest_dataclaw.agents import preflight
from pytest_dataclaw.agents.base import Agent, Job, Outcome
from pytest_dataclaw.agents.credentials import (
    CODEBUDDY,
    HUGGING_FACE,
    OPENAI,
    PROVIDERS,
    Endpoint,
    find_endpoint,
    named_endpoint,
    secrets_in,
)
from pytest_dataclaw.agents.faults import ModelError, fault_of, rule_for, silence, stall
from pytest_dataclaw.agents.request_fields import portable_settings, read_fields, unportable
from pytest_dataclaw.agents.retries import request_retries
from pytest_dataclaw.agents.transcript import Transcript, Turn
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.results.record import Termination
from pytest_dataclaw.sandbox import Runtime, Spec
from pytest_dataclaw.sandbox.egress.network import check_network, checked_url
from pytest_dataclaw.sandbox.egress.proxy import Network
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.toolbox.shell import run_shell

if TYPE_CHECKING:
    from pytest_dataclaw.agents.chat import Answer, Chat, Flaw, ToolSpec

VERSION = "2"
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
ADVICE: dict[Flaw, str] = {
    "cut off": "Your answer was cut off at the limit of output tokens. Go on, in shorter steps.",
    "empty": "Your answer was empty. Call a tool, or say that the work is delivered.",
    "malformed": "Your tool call was malformed, and did not run. Send it again, with a JSON object as its arguments.",
}
FLAWS_TO_WARN = 3
FLAWS_IN_A_ROW = 5
"""After so many unusable answers in a row, the loop ends."""


class Api(Agent):
    name = "api"

    def __init__(self, settings: Settings, model: str | None = None) -> None:
        super().__init__(settings, model or settings.environ.get("MODEL_NAME", "").strip() or None)

    @cached_property
    def endpoint(self) -> Endpoint:
        settings = self.settings
        if not settings.base_url and (url := settings.environ.get("API_BASE_URL", "").strip()):
            found = named_endpoint(settings, checked_url(url, "API_BASE_URL"), OPENAI.keys, paired=HUGGING_FACE.keys)
        else:
            found = find_endpoint(settings, self.model, [each for each in PROVIDERS if each is not CODEBUDDY])
        if found.api == "gemini" and unportable(self.parameters):
            # Only Gemini's Chat Completions endpoint takes such a field.
            found = replace(found, api="chat")
        return replace(found, api=settings.api or found.api)

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """More fields for each request."""
        return read_fields(self.settings.agent_args)

    def prepare(self, runtime: Runtime) -> None:
        if not self.model:
            raise SetupError("--agent api needs a model: pass --model NAME, or set MODEL_NAME")
        check_network(self.settings, self.endpoint.url)
        request_retries(self.settings)
        if self.endpoint.api != "chat":
            portable_settings(self.parameters, self.endpoint.api)

    def preflight(self) -> None:
        with self._chat({"max_tokens": preflight.MAX_TOKENS}) as chat:
            chat.say(preflight.PROMPT)
            preflight.check(self.settings, chat.ask_once)

    def spec(self, runtime: Runtime) -> Spec:
        # Loading the protocol's library takes seconds, so it is done here, before the agent's clock starts.
        with self._chat({}):
            return super().spec(runtime)

    def secrets(self) -> Sequence[str]:
        return secrets_in(self.settings)

    def work(self, job: Job) -> Outcome:
        transcript = Transcript()
        flaws: list[Flaw | None] = []
        with Network(job.sandbox, self.settings) as network, self._chat(self.parameters, SYSTEM, _offered(job)) as chat:
            try:
                ending = self._converse(chat, _Tools(job, {**job.env, **network.env}), transcript, flaws)
            except TimeoutError:
                ending = "timeout"
        answered = bool(transcript.turns)
        if transcript.error:
            fault = fault_of(transcript.error, answered=answered)
        else:
            fault = stall(chat.waited_in_vain, job.timeout) if answered else silence(job.timeout)
        log = "".join(f"{json.dumps(entry, ensure_ascii=False)}\n" for entry in chat.log).encode(errors="replace")
        warnings = [*_flaw_warnings(flaws), *([] if fault else transcript.warnings(self.settings.trial_tokens))]
        if self.endpoint.api == "chat" and _prompt_shrank(transcript.turns, flaws):
            warnings.append(
                "the prompt got shorter as the conversation grew, so the server may have dropped the task. "
                "Give it a longer context; for Ollama, set OLLAMA_CONTEXT_LENGTH=64000"
            )
        outcome = Outcome(ending, transcript.usage, transcript.steps(), log, VERSION, fault, network.refused)
        return replace(outcome, warnings=warnings, provider=self.endpoint.host, waited=job.toolbox.clock.given_back)

    def _chat(self, fields: Mapping[str, Any], system: str = "", tools: Sequence[ToolSpec] = ()) -> Chat:
        from pytest_dataclaw.agents.chat import Chat

        return Chat(self.settings, self.endpoint, self.model or "", fields, system, tools)

    def _converse(self, chat: Chat, tools: _Tools, transcript: Transcript, flaws: list[Flaw | None]) -> Termination:
        """`flaws` gets an entry for each turn."""
        budget, clock = self.settings.trial_tokens, tools.job.toolbox.clock
        chat.say(tools.job.prompt)
        for _ in range(self.settings.max_turns or MAX_TURNS):
            if not clock.left:
                return "timeout"
            if budget and (transcript.usage.total or 0) >= budget:
                return "budget"
            answer = chat.ask(clock)
            if isinstance(answer, ModelError):
                if rule_for(answer).action != "tell the model":
                    transcript.error = answer
                    return "crashed"
                answer = chat.stand_in_for_malformed_answer()
            transcript.turns.append(answer.turn)
            flaws.append(answer.flaw)
            if not answer.turn.calls and not answer.flaw:
                return "finished"
            _respond(chat, tools, answer)
            if len(flaws) >= FLAWS_IN_A_ROW and all(flaws[-FLAWS_IN_A_ROW:]):
                return "crashed"
        return "max_turns"


def _respond(chat: Chat, tools: _Tools, answer: Answer) -> None:
    turn = answer.turn
    if answer.flaw and not turn.calls:
        chat.say(ADVICE[answer.flaw])
    for number, (call, (tool, arguments)) in enumerate(turn.calls.items(), 1):
        if answer.flaw == "cut off" and number == len(turn.calls):
            # Some providers close the JSON of a call that they cut off, so half a command could look whole.
            ok, result = False, f"error: this call did not run. {ADVICE['cut off']}"
        elif call in answer.malformed_calls:
            ok, result = False, "error: the arguments are not a JSON object"
        else:
            ok, result = tools.call(tool, arguments)
        turn.results[call] = result.encode(errors="replace").decode()
        if not ok:
            turn.failed.add(call)
        chat.give_result(call, tool, turn.results[call])


def _flaw_warnings(flaws: Sequence[Flaw | None]) -> list[str]:
    counts = Counter(filter(None, flaws))
    if counts.total() < FLAWS_TO_WARN:
        return []
    kinds = ", ".join(f"{count} {flaw}" for flaw, count in counts.items())
    return [f"{counts.total()} of the model's {len(flaws)} answers could not be used ({kinds})"]


def _prompt_shrank(turns: Sequence[Turn], flaws: Sequence[Flaw | None]) -> bool:
    """After the message that follows a flawed answer, a server may rightly drop the reasoning of earlier turns."""
    sizes = [(turn.usage.input_tokens or 0) + (turn.usage.cached_tokens or 0) for turn in turns]
    return any(0 < after < before and not flaw for (before, after), flaw in zip(pairwise(sizes), flaws, strict=False))


def _offered(job: Job) -> list[ToolSpec]:
    tools = [(tool.name, tool.help, tool.schema()) for tool in job.toolbox.tools.values()]
    for name, (param, text) in OWN_TOOLS.items():
        tools.append((name, text, {"type": "object", "properties": {param: {"type": "string"}}, "required": [param]}))
    return tools


@dataclass(frozen=True)
class _Tools:
    job: Job
    env: Mapping[str, str]

    def call(self, name: str, arguments: dict[str, Any]) -> tuple[bool, str]:
        """Whether the call succeeded, and what the model is shown."""
        seconds = min(self.job.toolbox.clock.left, COMMAND_SECONDS)
        if not seconds:
            raise TimeoutError
        if name not in OWN_TOOLS:
            call = self.job.toolbox.call(name, arguments)
            return call.ok, (call.output or "ok") if call.ok else f"error: {call.output}"
        param = OWN_TOOLS[name][0]
        if not isinstance(source := arguments.get(param), str):
            return False, f"error: {name} needs the string `{param}`"
        sandbox = self.job.sandbox
        if name == "shell":
            done = run_shell(sandbox, source, self.env, seconds)
        else:
            done = sandbox.run([sandbox.python, "-u", "-"], source.encode(errors="replace"), self.env, timeout=seconds)
        output = (done.stdout + done.stderr).decode(errors="replace")
        if (surplus := len(output) - MAX_OUTPUT) > 0:
            output = f"{output[: MAX_OUTPUT // 2]}\n[{surplus} characters left out]\n{output[-MAX_OUTPUT // 2 :]}"
        ending = f"stopped after {seconds:.0f} s" if done.timed_out else f"exit code {done.code}"
        return done.code == 0, f"{output}\n[{ending}]".lstrip()
