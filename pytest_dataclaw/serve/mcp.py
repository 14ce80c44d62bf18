"""One trial as an MCP server on the standard streams. It is played by a worker, as a trial of `dce serve` is."""

import asyncio
from importlib.metadata import version
from typing import Any

from mcp import McpError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from pytest_dataclaw.kinds.base import Task
from pytest_dataclaw.serve.leases import Leases
from pytest_dataclaw.serve.protocol import Json, Order, Start
from pytest_dataclaw.serve.trials import TrialEpisode

_INSTRUCTIONS = "Call `prompt` to read your task, do it with the other tools, and then call `finish`."
_PROMPT = types.Tool(
    name="prompt", description="Read the task. Call it first.", inputSchema={"type": "object", "properties": {}}
)


async def serve_trial(task: Task, order: Order, repeat: int) -> None:
    """The trial starts while the client shakes hands, which must not wait for an engine."""
    leases = Leases(order)
    server = Server[Any, Any]("dataclaw", version("pytest-dataclaw"), _INSTRUCTIONS)

    async def start() -> tuple[TrialEpisode, Json]:
        worker = await leases.take(task, order.settings.seed, wait=None)
        first = await worker.ask(Start(task.manifest, order.settings.seed, repeat))
        if first["done"]:
            raise McpError(types.ErrorData(code=types.INTERNAL_ERROR, message=first["observation"]["output"]))
        return TrialEpisode(leases, worker, first), first["observation"]

    async def step(episode: TrialEpisode, name: str, arguments: Json) -> Json:
        reply = await episode.step({"tool": name, "arguments": arguments})
        if not reply["done"]:
            return reply
        await leases.close()
        return episode.state() if name == "finish" else reply  # A second `finish` repeats the verdict.

    started = asyncio.create_task(start())

    @server.list_tools()  # type: ignore[no-untyped-call, untyped-decorator]
    async def list_tools() -> list[types.Tool]:
        _, first = await asyncio.shield(started)
        return [_PROMPT, *(types.Tool(**tool) for tool in first["tools"])]

    @server.call_tool(validate_input=False)  # type: ignore[untyped-decorator]
    async def call_tool(name: str, arguments: Json) -> types.CallToolResult:
        """The toolbox checks the arguments, as it does for every agent. A cancelled call leaves the trial open."""
        episode, first = await asyncio.shield(started)
        if name == _PROMPT.name:
            return types.CallToolResult(content=[_text(first["prompt"])])
        reply = await asyncio.shield(step(episode, name, arguments))
        seen = reply["observation"]
        verdict = seen | {"reward": reply["reward"]} if "status" in seen else None
        return types.CallToolResult(content=[_text(seen["output"])], structuredContent=verdict, isError=not seen["ok"])

    try:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())
    finally:
        started.cancel()
        await leases.close()


def _text(text: str) -> types.TextContent:
    return types.TextContent(type="text", text=text.encode(errors="replace").decode())
