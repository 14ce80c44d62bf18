"""Any program as an agent: a shell command that runs in the workspace, with the prompt on standard input."""

import json
from collections.abc import Sequence

from pytest_dataclaw.agents.base import Agent, Fault, Job, Outcome
from pytest_dataclaw.agents.credentials import secrets_in
from pytest_dataclaw.agents.transcript import read_usage
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.results.record import Termination, Usage
from pytest_dataclaw.sandbox import Finished, Runtime
from pytest_dataclaw.sandbox.egress.network import check_network, checked_url
from pytest_dataclaw.sandbox.egress.proxy import Network

OUTAGE = 75
"""EX_TEMPFAIL of sysexits.h."""
CANNOT_RUN = (126, 127)


class Command(Agent):
    name = "command"

    def prepare(self, runtime: Runtime) -> None:
        if not (self.settings.agent_cmd or "").strip():
            raise SetupError("--agent command needs the command to run: pass --dce-agent-cmd='python my_agent.py'")
        if self.settings.base_url:
            checked_url(self.settings.base_url, "--dce-base-url")
        check_network(self.settings, self.settings.base_url)

    def secrets(self) -> Sequence[str]:
        return secrets_in(self.settings)

    def work(self, job: Job) -> Outcome:
        settings, sandbox = self.settings, job.sandbox
        folder = f"{sandbox.scratch}/usage"
        sandbox.put(folder, {"usage.json": b""})
        command = (settings.agent_cmd or "").rstrip() + (' "$@"' if settings.agent_args else "")
        with Network(sandbox, settings, settings.base_url) as network:
            told = {
                "DCE_USAGE_FILE": f"{folder}/usage.json",
                "DCE_MODEL": self.model,
                "DCE_BASE_URL": network.model_url,
                "DCE_MAX_TURNS": settings.max_turns,
                "DCE_TRIAL_TOKENS": settings.trial_tokens,
            }
            finished = sandbox.run(
                ["bash", "-c", command, "agent", *settings.agent_args],
                stdin=job.prompt.encode(),
                env={**job.env, **network.env, **{name: str(value) for name, value in told.items() if value}},
                cwd=sandbox.workspace,
                timeout=job.timeout,
            )
        sandbox.stop_processes()
        log = finished.stdout + finished.stderr
        try:
            usage = _usage(sandbox.get(folder).get("usage.json", b""))
        except ValueError as error:
            usage, log = Usage(), log + f"\n$DCE_USAGE_FILE was ignored: {error}\n".encode()
        termination: Termination = "timeout" if finished.timed_out else "crashed" if finished.code else "finished"
        return Outcome(termination, usage, log=log, fault=_fault(finished, job), refused_hosts=network.refused)


def _usage(content: bytes) -> Usage:
    if not content.strip():
        return Usage()
    value = json.loads(content)
    usage = read_usage(value.get("usage", value) if isinstance(value, dict) else None)
    if usage.total is None:
        raise ValueError('write {"usage": {"input_tokens": N, "cached_tokens": N, "output_tokens": N}}')
    return usage


def _fault(finished: Finished, job: Job) -> Fault | None:
    if finished.timed_out:
        return None
    said = finished.stderr.decode(errors="replace").strip().rpartition("\n")[2][:2000]
    if finished.code == OUTAGE:
        cause = f"the agent reported an outage by exiting with {OUTAGE}"
        return Fault(f"{cause}: {said}" if said else cause, retry=True, cause=cause)
    if finished.code in CANNOT_RUN and not job.toolbox.calls:
        return Fault(f"--dce-agent-cmd could not be run ({said}). Give the sandbox its files with --dce-mount=PATH.")
    return None
