"""Turn claw's command line, or a JSON object, into checked arguments. Anything at all may arrive here."""

import json
import posixpath
from collections.abc import Mapping, Sequence
from typing import Any

from pytest_dataclaw.toolbox.tool import Param, Tool


class UsageError(Exception):
    """The agent called a tool wrongly. The text says how to call it."""


def usage(tool: Tool) -> str:
    def word(param: Param) -> str:
        name = param.name.upper() + ("..." if param.type == "strings" else "")
        if not param.positional:
            name = f"--{param.name.replace('_', '-')} {name}"
        return name if param.required else f"[{name}]"

    return " ".join(["claw", tool.name, *map(word, tool.params)])


def from_words(tool: Tool, words: Sequence[str]) -> dict[str, Any]:
    """Only a param's own `--name` is an option, so that SQL may start with a `--` comment."""
    params = {f"--{param.name.replace('_', '-')}": param for param in tool.params}
    arguments: dict[str, Any] = {}
    rest: list[str] = []
    remaining = iter(words)
    for word in remaining:
        option, equals, value = word.partition("=")
        if option in params and params[option].type != "strings":
            arguments[params[option].name] = value if equals else next(remaining, "")
        else:
            rest.append(word)
    unset = [param for param in tool.params if param.positional and param.name not in arguments]
    for param in unset:
        if param.type == "strings" and rest:
            arguments[param.name], rest = rest, []
        elif param is unset[-1] and param.type == "string" and rest:  # Unquoted text.
            arguments[param.name], rest = " ".join(rest), []
        elif rest:
            arguments[param.name] = rest.pop(0)
    if rest:
        raise UsageError(f"unexpected argument {rest[0][:80]!r}\nusage: {usage(tool)}")
    return arguments


def checked(tool: Tool, arguments: Mapping[str, Any], workspace: str) -> dict[str, Any]:
    params = {param.name: param for param in tool.params}
    given = {name: value for name, value in arguments.items() if value is not None}
    try:
        if unknown := [name for name in given if name not in params]:
            raise UsageError(f"unknown argument {unknown[0][:80]!r}")
        if missing := [name for name, param in params.items() if param.required and name not in given]:
            raise UsageError(f"{missing[0]} is missing")
        return {name: _value(params[name], value, workspace) for name, value in given.items()}
    except UsageError as error:
        raise UsageError(f"{error}\nusage: {usage(tool)}") from None


def _value(param: Param, value: Any, workspace: str) -> Any:
    try:
        if param.type in ("object", "integer") and isinstance(value, str):
            value = json.loads(value)
        elif param.type == "string" and not isinstance(value, str):
            value = json.dumps(value, ensure_ascii=False)
        elif param.type == "strings" and isinstance(value, str):
            value = [value]
        text = json.dumps(value, ensure_ascii=False)
        text.encode()
    except (ValueError, TypeError, RecursionError) as error:
        raise UsageError(f"{param.name} cannot be read as {param.type}: {str(error)[:200]}") from None
    wanted: Any = {"object": dict, "integer": int, "strings": list}.get(param.type, str)
    if type(value) is not wanted or (wanted is list and not all(isinstance(item, str) for item in value)):
        raise UsageError(f"{param.name} must be of type {param.type}")
    if param.type == "file":
        value = posixpath.relpath(posixpath.join(workspace, value), workspace) if "\0" not in value else ".."
        if value.partition("/")[0] in ("..", "."):
            raise UsageError(f"{param.name} must be a file in the workspace, {workspace}")
    return value
