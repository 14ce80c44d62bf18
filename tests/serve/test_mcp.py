"""`dce mcp`, with the official client."""

import asyncio
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

from pytest_dataclaw.results.store import find_trials
from pytest_dataclaw.splits import TRAINING_SEEDS
from tests import tiny
from tests.serve.conftest import SOLVING, scores_of
from tests.support import clean_env


@asynccontextmanager
async def client(suite, output, *args):
    args = ["mcp", f"--suite={suite.folder}", f"--output={output}", "--runtime=local", *args]
    server = StdioServerParameters(command=str(Path(sys.executable).with_name("dce")), args=args, env=clean_env())
    async with stdio_client(server, sys.__stderr__) as streams, ClientSession(*streams) as session:
        await session.initialize()
        yield session


@pytest.mark.parametrize("task", SOLVING)
def test_the_official_client_solves_each_kind_with_the_scores_of_pytest(suite, tmp_path, task):
    async def sit():
        async with client(suite, tmp_path, task, "--agent=me:mine") as session:
            tools = {tool.name for tool in (await session.list_tools()).tools}
            assert {"prompt", "shell", "finish", *(name for name, _ in SOLVING[task])} <= tools
            assert (await session.call_tool("shell", {"commando": "true"})).isError
            for name, arguments in SOLVING[task]:
                assert not (reply := await session.call_tool(name, arguments)).isError, reply
            return [await session.call_tool(name) for name in ("prompt", "finish", "finish")]

    prompt, verdict, again = asyncio.run(sit())
    [(folder, record)] = find_trials(tmp_path)
    assert scores_of(verdict.structuredContent) == scores_of(record.model_dump()) == suite.scores[task]
    assert (verdict.structuredContent["reward"], again) == (1, verdict)
    assert (record.agent, record.model, record.isolation, record.split) == ("me", "mine", "external", "eval")
    assert prompt.content[0].text == (folder / "prompt.md").read_text(encoding="utf-8")


def test_reveal_shows_the_graders_reason(suite, tmp_path):
    async def sit():
        async with client(suite, tmp_path, "tiny", "--reveal", "--split=train", "--seed=2") as session:
            await session.call_tool("shell", {"command": tiny.careful(tiny.SOLUTION.replace("NOT void", "true"))})
            return await session.call_tool("finish")

    verdict = asyncio.run(sit())
    [(_, record)] = find_trials(tmp_path)
    assert record.reason and record.reason in verdict.content[0].text
    assert (record.split, record.seed) == ("train", TRAINING_SEEDS[2])
