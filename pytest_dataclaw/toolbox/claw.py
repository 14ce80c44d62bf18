"""`claw`, the client that an agent finds on its PATH. It runs in the sandbox, on the standard library alone."""

import json
import os
import select
import socket
import sys

TYPE_CHECKING = False  # Importing typing would slow every call down.
if TYPE_CHECKING:
    from typing import Any

_HANDSHAKE_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
_STATELESS_VERSION = "2026-07-28"
"""It has no handshake: each request names the version, and each result says what it is."""
_META = "io.modelcontextprotocol/"
_SERVER = {"name": "claw", "version": "1"}


def ask(address: int | str, most: int, request: dict[str, object]) -> dict[str, object]:
    """`address` is a loopback port, or the path of a Unix socket."""
    line = json.dumps(request).encode() + b"\n"
    if len(line) > most:
        return {"code": 2, "stderr": f"claw: a request may be {most >> 20} MB at most\n"}
    try:
        with socket.socket(socket.AF_INET if isinstance(address, int) else socket.AF_UNIX) as connection:
            connection.connect(("127.0.0.1", address) if isinstance(address, int) else address)
            connection.sendall(line)
            return dict(json.loads(connection.makefile("rb").readline()))
    except (OSError, ValueError) as error:
        return {"code": 1, "stderr": f"claw: the toolbox does not answer: {error}\n"}


def mcp_reply(address: int | str, most: int, method: object, params: "dict[str, Any]") -> dict[str, object]:
    version = (params.get("_meta") or {}).get(f"{_META}protocolVersion")
    supported = [_STATELESS_VERSION, *_HANDSHAKE_VERSIONS]
    if version and version not in supported:
        data = {"supported": supported, "requested": version}
        return {"error": {"code": -32022, "message": "unsupported protocol version", "data": data}}
    lifetime = {"ttlMs": 0, "cacheScope": "private"}
    stateless = version == _STATELESS_VERSION or method == "server/discover"
    result: dict[str, object]
    if method == "initialize":
        asked = params.get("protocolVersion")
        agreed = asked if asked in _HANDSHAKE_VERSIONS else _HANDSHAKE_VERSIONS[0]
        result = {"protocolVersion": agreed, "capabilities": {"tools": {}}, "serverInfo": _SERVER}
    elif method == "server/discover":
        result = {"supportedVersions": supported, "capabilities": {"tools": {}}, **lifetime}
    elif method == "ping":
        result = {}
    elif method == "tools/list":
        result = ask(address, most, {"list": True}) | (lifetime if stateless else {})
    elif method == "tools/call":
        reply = ask(address, most, {"call": params.get("name"), "arguments": params.get("arguments") or {}})
        text = reply.get("stdout") or reply.get("stderr", "")
        if reply.get("unknown_tool"):
            return {"error": {"code": -32602, "message": text}}
        result = {"content": [{"type": "text", "text": text}], "isError": reply["code"] != 0}
    else:
        return {"error": {"code": -32601, "message": f"unknown method {method}"}}
    if stateless:
        result |= {"resultType": "complete", "_meta": {f"{_META}serverInfo": _SERVER}}
    return {"result": result}


def serve_mcp(address: int | str, most: int) -> None:
    for line in filter(bytes.strip, sys.stdin.buffer):
        try:
            message = json.loads(line)
            if "id" not in message or "method" not in message:
                continue
            reply = {"id": message["id"], **mcp_reply(address, most, message["method"], message.get("params") or {})}
        except (ValueError, TypeError, AttributeError):
            reply = {"id": None, "error": {"code": -32700, "message": "not a JSON-RPC request"}}
        print(json.dumps({"jsonrpc": "2.0", **reply}), flush=True)


def main(address: int | str, most: int) -> None:
    if sys.argv[1:] == ["mcp"]:
        serve_mcp(address, most)
        return
    request: dict[str, object] = {"argv": sys.argv[1:], "cwd": os.getcwd(), "stdin": None}
    reply = ask(address, most, request)
    if reply.get("send_stdin"):
        # With the argument merely left out, an open input that nobody writes to must not hang the call.
        waiting = reply["asked"] or (not sys.stdin.isatty() and select.select([0], [], [], 5)[0])
        text = sys.stdin.buffer.read(most + 1).decode("utf-8-sig", "replace") if waiting else ""
        reply = ask(address, most, {**request, "stdin": text})
    try:
        for name, stream in (("stdout", sys.stdout), ("stderr", sys.stderr)):
            stream.buffer.write(str(reply.get(name, "")).encode(errors="replace"))
            stream.flush()
    except BrokenPipeError:  # Piped into head.
        pass
    os._exit(int(str(reply["code"])))
