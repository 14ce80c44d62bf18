"""`claw mcp` against the official client, in each of its ways to agree on a protocol version."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from pytest_dataclaw.sandbox import Spec
from pytest_dataclaw.toolbox import Param, Reply, Tool, Toolbox
from pytest_dataclaw.toolbox.server import install_claw
from tests.support import need

TOOLS = [Tool("say", "Echoes.", (Param("text", "any"),), lambda request: Reply(request.arguments["text"]))]
CLIENT = """
import asyncio, json
from mcp import Client, MCPError, StdioServerParameters, stdio_client

async def talk(mode):
    async with Client(stdio_client(StdioServerParameters(command="claw", args=["mcp"])), mode=mode) as client:
        names = [tool.name for tool in (await client.list_tools()).tools]
        said, wrong = await client.call_tool("say", {"text": "店"}), await client.call_tool("say", {})
        try:
            await client.call_tool("nothing", {})
        except MCPError as error:
            return [client.protocol_version, names, said.content[0].text, said.is_error, wrong.is_error, error.code]

print(json.dumps([asyncio.run(talk(mode)) for mode in ("auto", "2026-07-28", "legacy")]))
"""


@pytest.fixture(scope="module")
def sandbox(runtime, tmp_path_factory):
    """The test environment's own `mcp` is held at version 1 by OpenEnv, and that does not know 2026-07-28."""
    uv, folder = Path(sys.executable).with_name("uv"), tmp_path_factory.mktemp("mcp")
    need(uv.exists(), "needs the uv that `make` installs")
    options = ["--python", sys.executable, "--python-version=3.11", "--target", folder]
    subprocess.run([uv, "pip", "install", "--quiet", *options, "mcp==2.4.1"], check=True)
    with runtime.start(Spec("agent", programs={"mcp": folder})) as sandbox:
        yield sandbox


def test_the_official_client_works_with_and_without_a_handshake(sandbox):
    env = install_claw(Toolbox(TOOLS, sandbox, 600), sandbox) | {"PYTHONPATH": sandbox.prefix("mcp")}
    done = sandbox.run([sandbox.python, "-c", CLIENT], env=env, timeout=300)
    assert done.code == 0, done.stderr.decode()
    versions = ("2026-07-28", "2026-07-28", "2025-11-25")
    assert json.loads(done.stdout) == [[version, ["say"], "店", False, True, -32602] for version in versions]


def test_an_unknown_version_is_refused_with_those_that_are_supported(sandbox):
    params = {"_meta": {"io.modelcontextprotocol/protocolVersion": "2099-01-01"}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": params}).encode()
    done = sandbox.run(["claw", "mcp"], request, install_claw(Toolbox(TOOLS, sandbox, 600), sandbox))
    error = json.loads(done.stdout)["error"]
    assert error["code"] == -32022 and "2026-07-28" in error["data"]["supported"]
