"""Sample training episodes from `dce serve`, in groups that share a task and a seed, and print them as JSON lines.

dce serve -m "duckdb and pipeline" --no-records &
OPENAI_BASE_URL=http://127.0.0.1:8000/v1 OPENAI_API_KEY=none python rollouts.py MODEL duckdb_001 > rollouts.jsonl
"""

import argparse
import asyncio
import json
from statistics import fmean

from openai import AsyncOpenAI
from openenv.core import GenericEnvClient


async def rollout(policy, options, task_id, seed):
    async with GenericEnvClient(base_url=options.server, message_timeout_s=900) as env:
        result = await env.reset(task_id=task_id, seed=seed, split="train", trial=True)
        messages = [{"role": "user", "content": result.observation["prompt"]}]
        tools = [
            {"type": "function", "function": {"parameters": tool.pop("inputSchema"), **tool}}
            for tool in result.observation["tools"]
        ]
        for _ in range(options.turns):
            reply = await policy.chat.completions.create(model=options.model, messages=messages, tools=tools)
            message = reply.choices[0].message
            messages.append(message.model_dump(exclude_none=True))
            for call in message.tool_calls or ():
                result = await env.step({"tool": call.function.name, "arguments": arguments_of(call)})
                messages.append({"role": "tool", "tool_call_id": call.id, "content": result.observation["output"]})
                if result.done:
                    return {"messages": messages, "reward": result.reward}
            if not message.tool_calls:
                break
        return {"messages": messages, "reward": (await env.step({"tool": "finish"})).reward}


def arguments_of(call):
    try:
        return json.loads(call.function.arguments)
    except ValueError:
        return call.function.arguments  # The server tells the model what is wrong with it.


async def main(options):
    async with AsyncOpenAI() as policy:
        for seed in range(options.seeds):
            for task_id in options.tasks:
                group = await asyncio.gather(*(rollout(policy, options, task_id, seed) for _ in range(options.group)))
                judged = [episode for episode in group if episode["reward"] is not None]
                for episode in judged:
                    advantage = episode["reward"] - fmean(other["reward"] for other in judged)
                    print(json.dumps({"task_id": task_id, "seed": seed, "advantage": advantage, **episode}))
            # A trainer updates the policy here.


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("tasks", nargs="+")
    parser.add_argument("--server", default="http://127.0.0.1:7860")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--group", type=int, default=4)
    parser.add_argument("--turns", type=int, default=30)
    asyncio.run(main(parser.parse_args()))
