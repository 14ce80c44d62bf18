"""The agents. Other packages add theirs under the entry point group `pytest_dataclaw.agents`."""

from pytest_dataclaw.agents.base import Agent, Fault, Job, Outcome
from pytest_dataclaw.registry import Registry
from pytest_dataclaw.toolbox.shell import Script

__all__ = ["Agent", "Fault", "Job", "Outcome", "Script", "agent_class", "agent_names"]

_AGENTS = Registry[Agent](
    "agent",
    {
        "reference": f"{__name__}.controls:Reference",
        "noop": f"{__name__}.controls:Noop",
        "command": f"{__name__}.command:Command",
        "codex": f"{__name__}.codex:Codex",
        "claude-code": f"{__name__}.claude_code:ClaudeCode",
        "codebuddy": f"{__name__}.codebuddy:CodeBuddy",
        "api": f"{__name__}.api:Api",
    },
)
agent_class = _AGENTS.load
agent_names = _AGENTS.names
