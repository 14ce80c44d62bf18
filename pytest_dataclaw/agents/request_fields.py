"""The fields that `--dce-agent-args` adds to the requests of `api`, and their names in each protocol."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from pytest_dataclaw.errors import SetupError

_RESERVED = ("model", "messages", "input", "tools", "stream")
_SAME = ("temperature", "top_p", "top_k", "seed", "max_tokens", "presence_penalty", "frequency_penalty")
_SETTINGS = {
    **{name: name for name in (*_SAME, "parallel_tool_calls", "reasoning_effort")},
    "max_completion_tokens": "max_tokens",
    "stop": "stop_sequences",
}
_EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")


def read_fields(arguments: Sequence[str]) -> dict[str, Any]:
    found = {}
    for argument in arguments:
        name, equals, text = argument.partition("=")
        if not (equals and name.isidentifier()) or name in _RESERVED:
            raise SetupError(f"--dce-agent-args: api cannot use {argument!r}; write fields like temperature=0")
        try:
            found[name] = json.loads(text)
        except ValueError:
            found[name] = text
    return found


def unportable(fields: Mapping[str, Any]) -> list[str]:
    """The fields that have no name in the other protocols, and so can only be sent as they are."""
    return [name for name in fields if name not in _SETTINGS and not _is_tool_mode(name, fields[name])]


def portable_settings(fields: Mapping[str, Any], api: str) -> dict[str, Any]:
    """pydantic-ai's settings for these fields, in a protocol other than Chat Completions."""
    raw = {name: fields[name] for name in unportable(fields)}
    settings = {_SETTINGS.get(name, name): value for name, value in fields.items() if name not in raw}
    if isinstance(settings.get("stop_sequences"), str):
        settings["stop_sequences"] = [settings["stop_sequences"]]
    if effort := settings.pop("reasoning_effort", None):
        if api == "responses":
            settings["openai_reasoning_effort"] = effort
        elif effort in _EFFORTS:
            settings["thinking"] = False if effort == "none" else effort
        else:
            raise SetupError(f"--dce-agent-args: reasoning_effort is {effort!r}; write one of {', '.join(_EFFORTS)}")
    if api == "responses" and "verbosity" in raw:
        settings["openai_text_verbosity"] = raw.pop("verbosity")
    if api == "gemini" and raw:
        raise SetupError(f"--dce-agent-args: Gemini's own protocol has no {next(iter(raw))}; pass --dce-api=chat")
    return {**settings, "extra_body": raw} if raw else settings


def _is_tool_mode(name: str, value: object) -> bool:
    return name == "tool_choice" and value in ("auto", "none", "required")
