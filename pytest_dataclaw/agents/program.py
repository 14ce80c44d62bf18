"""What the makers' programs have in common: each runs in the sandbox with an empty home, and prints JSON events."""

import re
import threading
import warnings
from abc import abstractmethod
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, ClassVar

from pytest_dataclaw.agents import preflight
from pytest_dataclaw.agents.base import Agent, Fault, Job, Outcome
from pytest_dataclaw.agents.credentials import Endpoint, Protocol, Provider, find_endpoint, secrets_in
from pytest_dataclaw.agents.faults import ModelError, fault_of, rule_for, silence, stall
from pytest_dataclaw.agents.installs import Install, Wheel, find_installs
from pytest_dataclaw.agents.retries import request_retries
from pytest_dataclaw.agents.transcript import Transcript, read_object
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.sandbox import Files, Finished, Process, Runtime, Spec
from pytest_dataclaw.sandbox.client import MAX_OUTPUT
from pytest_dataclaw.sandbox.egress.network import check_network
from pytest_dataclaw.sandbox.egress.proxy import Network
from pytest_dataclaw.toolbox.clock import Clock

VERSION_SECONDS = 300

Event = dict[str, Any]


@dataclass(frozen=True)
class Launch:
    arguments: Sequence[str]
    env: dict[str, str]
    home: Files = field(default_factory=dict)


@dataclass
class Attempt:
    """What can be changed while a program runs."""

    network: Network
    clock: Clock
    events: list[Event] = field(default_factory=list)
    over_budget: bool = False
    stop: bool = False
    """Set it to have the program killed."""


class Program(Agent):
    command: ClassVar[str]
    """Its name on PATH."""
    wheel: ClassVar[Wheel]
    providers: ClassVar[tuple[Provider, ...]]
    api: ClassVar[Protocol]
    relayed: ClassVar[bool] = True
    """Whether a `Relay` repeats its failed requests and holds it to --dce-trial-tokens. If not, see `follow`."""

    _install: Install | None = None
    _version: str | None = None

    @abstractmethod
    def launch(self, job: Job, url: str) -> Launch:
        """How to start it, for a model at `url`. The prompt comes on standard input."""

    @abstractmethod
    def read(self, job: Job, events: list[Event]) -> Transcript:
        """What it did, from the events that it printed before it ended or was stopped."""

    def limit_turns(self, job: Job, network: Network, turns: int) -> None:
        """Called before the start, for a program that has no option of its own for this."""

    def follow(self, attempt: Attempt, event: Event) -> None:
        """Called with each event as it is printed."""

    @property
    def served_model(self) -> str | None:
        """The model's name as the provider gets it, or None if only the program knows that."""
        return self.model

    @cached_property
    def endpoint(self) -> Endpoint:
        return find_endpoint(self.settings, self.model, self.providers)

    def prepare(self, runtime: Runtime) -> None:
        check_network(self.settings, self.endpoint.url)
        request_retries(self.settings)
        self.spec(runtime)

    def preflight(self) -> None:
        endpoint = replace(self.endpoint, api=self.api)
        preflight.check(self.settings, partial(preflight.ask_as_program, self.settings, endpoint, self.served_model))

    def spec(self, runtime: Runtime) -> Spec:
        plain = super().spec(runtime)
        self._install = self._install or self._find(runtime, plain)
        return replace(plain, programs=self._install.folders)

    def secrets(self) -> Sequence[str]:
        return secrets_in(self.settings)

    def work(self, job: Job) -> Outcome:
        from pytest_dataclaw.agents.relay import Relay

        assert self._install, "the sandbox was started from spec()"
        with ExitStack() as stack:
            network = stack.enter_context(Network(job.sandbox, self.settings, self.endpoint.url))
            network.traffic.watch(lambda: job.toolbox.clock.deadline)
            attempt = Attempt(network, job.toolbox.clock)
            relay = None
            if self.relayed:
                relay = stack.enter_context(Relay(network, self.settings, self.endpoint.url, attempt.clock))
            launch = self.launch(job, relay.url if relay else network.model_url or self.endpoint.url)
            job.sandbox.put(job.sandbox.home, launch.home)
            env = {"SHELL": "/bin/bash", **job.env, **network.env, **launch.env}
            if self.settings.max_turns:
                self.limit_turns(job, network, self.settings.max_turns)
            process = job.sandbox.spawn([*self._install.argv(job.sandbox), *launch.arguments], env)
            finished = self._run(process, job.prompt, attempt)
            relay_error = relay.error if relay else None
        job.sandbox.stop_processes()
        transcript = self.read(job, attempt.events)
        if transcript.error and relay_error and rule_for(transcript.error).action not in ("score", "tell the model"):
            # A program leaves out much of the provider's error, which says whether waiting can help.
            transcript.error = relay_error
        elif transcript.error and network.model_error:
            transcript.error = ModelError(None, network.model_error)

        ending = transcript.ending or ("timeout" if finished.timed_out else "crashed")
        if (attempt.over_budget or (relay and relay.refused_over_budget)) and ending == "crashed":
            ending, fault, transcript.error = "budget", None, None
        else:
            fault = self._fault(transcript, finished, job, network)
        log = finished.stdout + finished.stderr
        outcome = Outcome(ending, transcript.usage, transcript.steps(), log, self._version, fault, network.refused)
        notes = [] if fault else transcript.warnings(self.settings.trial_tokens)
        return replace(outcome, warnings=notes, provider=self.endpoint.host, waited=attempt.clock.given_back)

    def _run(self, process: Process, prompt: str, attempt: Attempt) -> Finished:
        """Read its events until it ends or the clock runs out. The limit may move meanwhile."""

        def feed() -> None:
            process.write(prompt.encode())
            process.close_stdin()

        threading.Thread(target=feed, daemon=True).start()
        output, parsed, code = bytearray(), 0, None
        while code is None and not attempt.stop and (left := attempt.clock.left):
            with suppress(TimeoutError):
                if not (data := process.read(left)):
                    code = process.wait(attempt.clock.left)
                output += data[: MAX_OUTPUT - len(output)]
                if (end := output.rfind(b"\n", parsed) + 1) > parsed:
                    for event in events_in(bytes(output[parsed:end])):
                        attempt.events.append(event)
                        self.follow(attempt, event)
                    parsed = end
        if code is None:
            process.kill()
        attempt.events += events_in(bytes(output[parsed:]))
        timed_out = code is None and not attempt.stop
        return Finished(-9 if code is None else code, bytes(output), process.stderr, timed_out)

    def _fault(self, transcript: Transcript, finished: Finished, job: Job, network: Network) -> Fault | None:
        answered, unreachable = bool(transcript.turns), network.model_error
        for error in filter(None, [transcript.error, *transcript.side_errors]):
            if fault := fault_of(error, answered=answered):
                return fault
        if unreachable and transcript.ending is None:
            return fault_of(ModelError(None, unreachable), answered=answered)
        if finished.timed_out and transcript.ending is None and transcript.awaits_model:
            # A claw call returns at the time limit at the latest, and its time is the agent's.
            outside_claw = job.timeout - sum(call.seconds for call in job.toolbox.calls)
            return stall(min(network.traffic.last_silence, outside_claw), job.timeout)
        if answered or transcript.error:
            return None
        if finished.timed_out:
            return silence(job.timeout)
        cure = " Check --dce-agent-args." if self.settings.agent_args else ""
        cause = f"{self.name} ended before the model had answered"
        return Fault(f"{cause} ({_last_words(finished)}).{cure}", cause=cause)

    def _find(self, runtime: Runtime, plain: Spec) -> Install:
        problems: list[str] = []
        for install in find_installs(self.command, self.wheel, runtime, self.settings.environ.get("PATH", "")):
            with runtime.start(replace(plain, programs=install.folders)) as sandbox:
                finished = sandbox.run([*install.argv(sandbox), "--version"], timeout=VERSION_SECONDS)
            if finished.code == 0 and (version := re.search(rb"\d+\.\d+[\w.+-]*", finished.stdout)):
                for problem in problems:
                    warnings.warn(f"{problem}; using {install.origin}", stacklevel=1)
                self._version = version[0].decode()
                return install
            problems.append(f"{install.origin} does not run in the sandbox ({_last_words(finished)})")
        cause = "; ".join(problems) or f"`{self.command}` is not on PATH"
        cure = f"Install it with: pip install 'pytest-dataclaw[{self.name}]'"
        if runtime.name == "docker":
            cure = "--dce-agent-image must be a Linux image with glibc and bash."
        raise SetupError(f"--agent {self.name}: {cause}. {cure}")


def events_in(output: bytes) -> list[Event]:
    """A line that is no JSON object, such as one cut short by a kill, is left out."""
    return [event for line in output.split(b"\n") if (event := read_object(line))]


def _last_words(finished: Finished) -> str:
    said = (finished.stderr.strip() or finished.stdout.strip()).decode(errors="replace")
    lines = [line for line in said.splitlines() if len(line) < 500]
    return f"exit code {finished.code}: {' '.join(lines[-8:])}"
