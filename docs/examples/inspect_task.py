"""Tasks in Inspect AI, each sample through its own `dce mcp`:

inspect eval inspect_task.py --model openai/MODEL -T tasks=duckdb_001,duckdb_002
"""

import os

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, mean, scorer, stderr
from inspect_ai.solver import solver
from inspect_ai.tool import ToolDef, mcp_connection, mcp_server_stdio
from inspect_ai.util import apply_limits, message_limit


@solver
def sit(options):
    async def solve(state, generate):
        label = ["--agent", f"inspect:{state.model.name}", "--repeat", str(state.epoch)]
        # An MCP server inherits few variables, so pass on those that say where the engines are.
        server = mcp_server_stdio(command="dce", args=["mcp", state.input_text, *label, *options], env=dict(os.environ))
        async with mcp_connection(server):
            tools = {ToolDef(tool).name: tool for tool in await server.tools()}
            prompt, finish = tools.pop("prompt"), tools.pop("finish")
            state.user_prompt.text = (await prompt())[0].text
            state.tools = list(tools.values())
            with apply_limits([message_limit(100)], catch_errors=True):
                state = await generate(state)
            state.store.set("verdict", (await finish())[0].text)  # Raises if the trial was not judged.
        return state

    return solve


@scorer(metrics=[mean(), stderr()])
def solved():
    async def score(state, target):
        verdict = state.store.get("verdict")
        return Score(value=int(verdict.startswith("solved")), explanation=verdict)

    return score


@task
def dataclaw(tasks="duckdb_001", options=()):
    """`options` are further arguments of `dce mcp`, such as --suite=DIR."""
    names = [tasks] if isinstance(tasks, str) else tasks
    options = [options] if isinstance(options, str) else options
    return Task(dataset=[Sample(name, id=name) for name in names], solver=sit(options), scorer=solved())
