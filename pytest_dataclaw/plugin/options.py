"""The command-line options. Each is also an ini key: `--dce-max-turns` is `dce_max_turns`.

An option fills the field of its name in `Settings` or `Experiment`, which gives its type and its default.
Every pytest run imports this module, so it imports nothing else of the project.
"""

import json
from pathlib import Path
from typing import Any

import pytest

# The name, the value's name and the help. A flag has no value, and a repeatable option's value ends in three dots.
_OPTIONS = [
    ("agent", "NAME[:MODEL]...", "codex, claude-code, codebuddy, api, command, or the controls reference and noop"),
    ("model", "NAME...", "the model"),
    ("base-url", "URL", "the model's gateway"),
    ("api", "responses|messages|gemini|chat", "for the api agent: the protocol (the provider's own; chat for a URL)"),
    ("agent-args", "ARGS", "more arguments for the agent's program"),
    ("agent-cmd", "CMD", "for the command agent: a shell command, which gets the prompt on standard input"),
    ("agent-image", "IMAGE", "your own Docker image for the agent"),
    ("direct", "", "also give the agent DCE_DATABASE_URL, for its own drivers; there is then no process score"),
    ("mount", "PATH...", "a file or folder that the agent may read"),
    ("env", "NAME...", "a variable that the agent inherits"),
    ("allow-host", "HOST[:PORT]...", "a host that the agent may reach"),
    ("suite", "DIR|builtin...", "tasks from elsewhere: a folder of tasks, a PrepBench checkout or a DAB checkout"),
    ("threshold", "X|solved", "what an item asserts (0.5 unless the task says otherwise)"),
    ("report", "json,html,md", "the experiment reports to write"),
    ("output", "DIR", "where records and reports go (reports)"),
    ("prices", "FILE", "prices by model, so that reports show cost"),
    ("repeats", "N", "trials of each task, agent and model (1)"),
    ("seed", "N", "which data is generated (0)"),
    ("timeout", "SECONDS", "the agent's time limit (the task's own)"),
    ("max-turns", "N", "the agent's limit of model calls"),
    ("trial-tokens", "N", "end a trial once it has used so many tokens, and score what it left"),
    ("resume", "", "run only the trials that are missing, not judged or changed"),
    ("shard", "I/N", "run one of N parts, from 1"),
    ("max-tokens", "N", "start no more trials once this run has used so many tokens"),
    ("check", "", "test the tasks instead of an agent"),
    ("runtime", "auto|local|docker", "where agents and engines run (docker if a daemon answers, else local)"),
    ("no-sandbox", "", "run agents and engines as plain processes, which see all that you see"),
    ("fresh-engine", "", "start a new engine for every trial"),
    ("no-cache", "", "neither read nor write the cache of tasks' data and expected tables"),
]
for _file in sorted(Path(__file__).parents[1].glob("kinds/*/options.json")):
    _OPTIONS += json.loads(_file.read_bytes())


def declare(parser: pytest.Parser) -> None:
    group = parser.getgroup("dataclaw", "benchmark data agents")
    for name, value, text in _OPTIONS:
        flag, key = f"--dce-{name}", f"dce_{name.replace('-', '_')}"
        if not value:
            group.addoption(flag, action="store_true", default=None, help=text)
            parser.addini(key, f"as {flag}", type="bool")
        elif value.endswith("..."):
            group.addoption(flag, action="append", metavar=value.removesuffix("..."), help=f"{text} (repeatable)")
            parser.addini(key, f"as {flag}", type="args")
        else:
            group.addoption(flag, metavar=value, help=text)
            parser.addini(key, f"as {flag}")


def declare_short_names(parser: pytest.Parser, args: list[str]) -> None:
    """Take `--agent` and `--model` only when they are used, and no conftest or other plugin has defined them."""
    words = {word.partition("=")[0] for word in args}
    for name in ("agent", "model"):
        if words & {f"--{name}", "-h", "--help"} and parser.parse_known_and_unknown_args([f"--{name}=x"])[1]:
            parser.getgroup("dataclaw").addoption(
                f"--{name}", dest=f"dce_{name}", action="append", metavar="NAME", help=f"short for --dce-{name}"
            )


def given(config: pytest.Config) -> dict[str, Any]:
    """What is set, by name without `dce_`. The command line wins over the ini file."""
    found = {}
    for key in (name.replace("-", "_") for name, _, _ in _OPTIONS):
        if (value := config.getoption(f"dce_{key}", None)) is not None or (value := _from_ini(config, key)):
            found[key] = value
    return found


def _from_ini(config: pytest.Config, key: str) -> Any:
    try:
        return config.getini(f"dce_{key}")
    except (TypeError, ValueError) as error:
        raise pytest.UsageError(f"dce_{key}: {error}") from None
