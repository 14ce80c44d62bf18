"""The command-line options. Each is also an ini key: `--dce-max-turns` is `dce_max_turns`."""

from typing import Any

import pytest

_FLAG, _MANY = "flag", "many"
_INI_TYPES: dict[str, Any] = {_FLAG: "bool", _MANY: "args", "": "string"}

# Name, then whether it is a flag or repeatable, then the value's name, then the help.
_OPTIONS = [
    ("agent", _MANY, "NAME[:MODEL]", "codex, claude-code, codebuddy, api, command, or the controls reference and noop"),
    ("model", _MANY, "NAME", "the model"),
    ("base-url", "", "URL", "the model's gateway"),
    ("agent-args", "", "ARGS", "more arguments for the agent's program"),
    ("agent-cmd", "", "CMD", "for the command agent: a shell command, which gets the prompt on standard input"),
    ("agent-image", "", "IMAGE", "your own Docker image for the agent"),
    ("direct", _FLAG, "", "also give the agent DCE_DATABASE_URL, for its own drivers; there is then no process score"),
    ("mount", _MANY, "PATH", "a file or folder that the agent may read"),
    ("env", _MANY, "NAME", "a variable that the agent inherits"),
    ("allow-host", _MANY, "HOST[:PORT]", "a host that the agent may reach"),
    ("suite", _MANY, "DIR|builtin", "tasks from elsewhere: a folder of tasks, a PrepBench checkout or a DAB checkout"),
    ("threshold", "", "X|solved", "what an item asserts (0.5 unless the task says otherwise)"),
    ("report", "", "json,html,md", "the experiment reports to write"),
    ("output", "", "DIR", "where records and reports go (reports)"),
    ("prices", "", "FILE", "prices by model, so that reports show cost"),
    ("repeats", "", "N", "trials of each task, agent and model (1)"),
    ("seed", "", "N", "which data is generated (0)"),
    ("timeout", "", "SECONDS", "the agent's time limit (the task's own)"),
    ("max-turns", "", "N", "the agent's limit of model calls"),
    ("resume", _FLAG, "", "run only the trials that are missing, not judged or changed"),
    ("shard", "", "I/N", "run one of N parts, from 1"),
    ("max-tokens", "", "N", "start no more trials once this run has used so many tokens"),
    ("check", _FLAG, "", "test the tasks instead of an agent"),
    ("runtime", "", "auto|local|docker", "where agents and engines run (docker if a daemon answers, else local)"),
    ("no-sandbox", _FLAG, "", "run agents and engines as plain processes, which see all that you see"),
    ("fresh-engine", _FLAG, "", "start a new engine for every trial"),
    ("mode", "", "clarified|interactive|workflow", "for prep tasks"),
    ("rules", "", "strict|prepbench", "for prep tasks: how tables are compared"),
    ("hints", _FLAG, "", "for question tasks: give the dataset's hints"),
]
_KEYS = {name.replace("-", "_"): form for name, form, _, _ in _OPTIONS}


def declare(parser: pytest.Parser) -> None:
    group = parser.getgroup("dataclaw", "benchmark data agents")
    for name, form, metavar, text in _OPTIONS:
        if form == _FLAG:
            group.addoption(f"--dce-{name}", action="store_true", default=None, help=text)
        elif form == _MANY:
            group.addoption(f"--dce-{name}", action="append", metavar=metavar, help=f"{text} (repeatable)")
        else:
            group.addoption(f"--dce-{name}", metavar=metavar, help=text)
        key = f"dce_{name.replace('-', '_')}"
        parser.addini(key, f"as --dce-{name}", type=_INI_TYPES[form])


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
    for key in _KEYS:
        if (value := config.getoption(f"dce_{key}", None)) is not None or (value := _from_ini(config, key)):
            found[key] = value
    return found


def any_given(config: pytest.Config) -> bool:
    return bool(given(config))


def _from_ini(config: pytest.Config, key: str) -> Any:
    try:
        return config.getini(f"dce_{key}")
    except (TypeError, ValueError) as error:
        raise pytest.UsageError(f"dce_{key}: {error}") from None
