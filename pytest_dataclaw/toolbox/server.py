"""The host's side of `claw`: one JSON line in, one JSON line out, over a port that only this sandbox has."""

from __future__ import annotations

import json
import posixpath
import socket
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pytest_dataclaw.sandbox.shipping import put_code
from pytest_dataclaw.toolbox import render
from pytest_dataclaw.toolbox.arguments import UsageError, from_words, usage
from pytest_dataclaw.toolbox.box import Toolbox

if TYPE_CHECKING:
    from pytest_dataclaw.sandbox import Sandbox

MAX_REQUEST = 4 << 20
CLIENT = Path(__file__).with_name("claw.py")
_FORMATS = {"--csv": render.as_csv, "--json": render.as_json}


def install_claw(toolbox: Toolbox, sandbox: Sandbox) -> dict[str, str]:
    """Put `claw` into the sandbox. Returns the environment that finds it."""
    # The port is in the file, not the environment, which MCP clients and login shells do not pass on.
    folder = f"{sandbox.scratch}/bin"
    put_code(sandbox, CLIENT, folder)
    port = sandbox.listen(lambda connection: serve_request(toolbox, connection))
    sandbox.put(folder, {"claw": launcher(sandbox.python, folder, port)})
    path = f"{folder}:{sandbox.path}"
    sandbox.put(sandbox.home, {".bash_profile": f'export PATH="{path}"\n'.encode()})
    return {"PATH": path}


def launcher(python: str, folder: str, address: int | str) -> bytes:
    """The `claw` command, given the folder that holds a copy of `CLIENT`."""
    start = f'import sys; sys.path.append("{folder}"); import claw; claw.main({json.dumps(address)}, {MAX_REQUEST})'
    return f"""#!/bin/sh\nexec "{python}" -I -S -X utf8 -c '{start}' "$@"\n""".encode()


def serve_request(toolbox: Toolbox, connection: socket.socket) -> None:
    with connection.makefile("rb") as stream:
        line = stream.readline(MAX_REQUEST + 1)
    connection.sendall(json.dumps(answer(toolbox, line)).encode() + b"\n")


def answer(toolbox: Toolbox, line: bytes) -> dict[str, Any]:
    try:
        if len(line) > MAX_REQUEST:
            raise UsageError(f"a request may be {MAX_REQUEST >> 20} MB at most")
        try:
            request = json.loads(line)
        except (ValueError, RecursionError):
            request = None
        match request:
            case {"list": True}:
                tools = toolbox.tools.values()
                return {"tools": [{"name": t.name, "description": t.help, "inputSchema": t.schema()} for t in tools]}
            case {"call": str(name), "arguments": dict(arguments)}:
                call = toolbox.call(name, arguments)
                return {"code": int(not call.ok), "stdout": call.output, "unknown_tool": name not in toolbox.tools}
            case {"argv": list(words), "cwd": str(cwd), "stdin": str() | None as stdin}:
                if all(isinstance(word, str) for word in words):
                    return _command(toolbox, words, cwd, stdin)
        raise UsageError("the request is malformed")
    except UsageError as error:
        return {"code": 2, "stderr": f"claw: {error}\n"}


def _command(toolbox: Toolbox, words: list[str], cwd: str, stdin: str | None) -> dict[str, Any]:
    form = next((_FORMATS[word] for word in words if word in _FORMATS), None)
    name, *words = [word for word in words if word not in _FORMATS] or ["--help"]
    if name in ("-h", "--help", "help") or words in (["-h"], ["--help"]):
        return {"code": 0, "stdout": _help(toolbox)}
    if name not in toolbox.tools:
        raise UsageError(f"there is no tool {name[:80]!r}\n{_help(toolbox)}")
    tool = toolbox.tools[name]
    arguments = from_words(tool, words)
    for param in tool.params:
        if param.type == "file" and param.name in arguments:
            arguments[param.name] = posixpath.join(cwd, arguments[param.name])
        elif param is tool.params[-1] and param.required and arguments.get(param.name, "-") == "-":
            if stdin is None:
                return {"send_stdin": True, "asked": param.name in arguments}
            arguments[param.name] = stdin or None
    call, reply = toolbox.execute(name, arguments)
    if not call.ok:
        return {"code": 1, "stderr": call.output + "\n"}
    if form and reply.rows is not None:
        return {"code": 0, "stdout": form(reply.rows), "stderr": reply.text and reply.text.rstrip() + "\n"}
    return {"code": 0, "stdout": (reply.text.rstrip() if form else call.output) + "\n"}


def _help(toolbox: Toolbox) -> str:
    lines = ["claw: the tools of this task", ""]
    for tool in toolbox.tools.values():
        lines += [f"  {usage(tool)}", f"      {tool.help}", *(f"      {p.name.upper()}: {p.help}" for p in tool.params)]
    lines += ["  claw mcp", "      Serve these tools over MCP, on standard input and output.", ""]
    lines += [f"Tables are cut to {render.SHOWN_ROWS} rows, and long cells too; --csv or --json prints 100,000 whole."]
    lines += ["A last argument of - is read from standard input. The exit code is not 0 when a call fails.", ""]
    return "\n".join(lines)
