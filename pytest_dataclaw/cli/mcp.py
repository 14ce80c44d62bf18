"""`dce mcp`: a trial as an MCP server."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from pytest_dataclaw.cli.sitting import (
    A_DAY,
    AgentLabel,
    KindOptions,
    NoSandbox,
    Output,
    Reveal,
    Seed,
    TaskName,
    find_task,
    read_label,
    read_settings,
)
from pytest_dataclaw.cli.suites import RuntimeName, Suites
from pytest_dataclaw.serve.mcp import serve_trial
from pytest_dataclaw.serve.protocol import Order
from pytest_dataclaw.splits import Split, seed_in

app = typer.Typer(add_completion=False)


@app.command()
def mcp(
    task: TaskName,
    agent: AgentLabel = "external",
    timeout: Annotated[float, typer.Option(min=1, max=1e6, help="The trial's time limit, in seconds.")] = A_DAY,
    suite: Suites = None,
    seed: Seed = 0,
    split: Annotated[Split | None, typer.Option(help="Take the seed from this split.")] = None,
    repeat: Annotated[int, typer.Option(min=1, help="Which try this is, for the record.")] = 1,
    reveal: Reveal = False,
    runtime: RuntimeName = "auto",
    no_sandbox: NoSandbox = False,
    output: Output = Path("reports"),
    option: KindOptions = None,
) -> None:
    """Serve one trial over MCP, on standard input and output: the task's tools, and prompt, shell and finish."""
    settings = read_settings(suite, seed_in(split, seed), runtime, no_sandbox, output, option, timeout)
    asyncio.run(serve_trial(find_task(task, settings), Order(settings, *read_label(agent), reveal), repeat))
