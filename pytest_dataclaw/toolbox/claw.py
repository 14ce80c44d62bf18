"""`claw`, the client that an agent finds on its PATH. It runs in the sandbox, on the standard library alone."""

import json
import os
import select
import socket
import sys

_MCP_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")


def ask(port: int, most: int, request: dict[str, object]) -> dict[str, object]:
    line = json.dumps(request).encode() + b"\n"
    if len(line) > most:
        return {"code": 2, "stderr": f"claw: a request may be {most >> 20} MB at most\n"}
    try:
        with socket.socket() as connection:
            connection.connect(("127.0.0.1", port))
            connection.sendall(line)
            return dict(json.loads(connection.makefile("rb").readline()))
    except (OSError, ValueError) as error:
        return {"code": 1, "stderr": f"claw: the toolbox does not answer: {error}\n"}


def mcp_reply(port: int, most: int, method: object, params: dict[str, object]) -> dict[str, object]:
    if method == "initialize":
        asked = params.get("protocolVersion")
        version = asked if asked in _MCP_VERSIONS else _MCP_VERSIONS[0]
        info = {"name": "claw", "version": "1"}
        return {"result": {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": info}}
    if method == "ping":
        return {"result": {}}
    if method == "tools/list":
        return {"result": ask(port, most, {"list": True})}
    if method == "tools/call":
        reply = ask(port, most, {"call": params.get("name"), "arguments": params.get("arguments") or {}})
        content = [{"type": "text", "text": reply.get("stdout") or reply.get("stderr", "")}]
        return {"result": {"content": content, "isError": reply["code"] != 0}}
    return {"error": {"code": -32601, "message": f"unknown method {method}"}}


def serve_mcp(port: int, most: int) -> None:
    for line in filter(bytes.strip, sys.stdin.buffer):
        try:
            message = json.loads(line)
            if "id" not in message or "method" not in message:
                continue
            reply = {"id": message["id"], **mcp_reply(port, most, message["method"], message.get("params") or {})}
        except (ValueError, TypeError, AttributeError):
            reply = {"id": None, "error": {"code": -32700, "message": "not a JSON-RPC request"}}
        print(json.dumps({"jsonrpc": "2.0", **reply}), flush=True)


def main(port: int, most: int) -> None:
    if sys.argv[1:] == ["mcp"]:
        serve_mcp(port, most)
        return
    request: dict[str, object] = {"argv": sys.argv[1:], "cwd": os.getcwd(), "stdin": None}
    reply = ask(port, most, request)
    if reply.get("send_stdin"):
        # With the argument merely left out, an open input that nobody writes to must not hang the call.
        waiting = reply["asked"] or (not sys.stdin.isatty() and select.select([0], [], [], 5)[0])
        text = sys.stdin.buffer.read(most + 1).decode("utf-8-sig", "replace") if waiting else ""
        reply = ask(port, most, {**request, "stdin": text})
    try:
        for name, stream in (("stdout", sys.stdout), ("stderr", sys.stderr)):
            stream.buffer.write(str(reply.get(name, "")).encode(errors="replace"))
            stream.flush()
    except BrokenPipeError:  # Piped into head.
        pass
    os._exit(int(str(reply["code"])))
