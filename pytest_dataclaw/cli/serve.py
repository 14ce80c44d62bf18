"""`dce serve`: the tasks as an OpenEnv server."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
import uvicorn

from pytest_dataclaw import progress
from pytest_dataclaw.cli.selection import select
from pytest_dataclaw.cli.sitting import AgentLabel, KindOptions, NoSandbox, Output, Reveal, read_label, read_settings
from pytest_dataclaw.cli.suites import RuntimeName
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.serve.access import is_loopback
from pytest_dataclaw.serve.app import MAX_BODY, create_app
from pytest_dataclaw.serve.environment import Environment
from pytest_dataclaw.serve.episodes import LIFETIME, MAX_EPISODES, OpenEpisodes
from pytest_dataclaw.serve.leases import Leases
from pytest_dataclaw.serve.protocol import Order
from pytest_dataclaw.serve.trials import WAIT, OpenTrials
from pytest_dataclaw.splits import Split

TOKEN = "DCE_SERVE_TOKEN"

app = typer.Typer(add_completion=False)


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="Off loopback and without a token, it serves cleaning only.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 7860,
    token: Annotated[str | None, typer.Option(help=f"What clients must send. Prefer the variable {TOKEN}.")] = None,
    suite: Annotated[list[str] | None, typer.Option(metavar="DIR|builtin", help="Where the tasks are.")] = None,
    markers: Annotated[str, typer.Option("-m", "--markers", help="Only tasks that match, as in pytest.")] = "",
    split: Annotated[Split | None, typer.Option(help="Take every seed from this split.")] = None,
    reveal: Reveal = False,
    max_episodes: Annotated[int, typer.Option(min=1, help="How many may be open at once.")] = MAX_EPISODES,
    memory: Annotated[int | None, typer.Option(min=1, metavar="MB", help="What trials may claim together.")] = None,
    wait: Annotated[float, typer.Option(min=0, help="Seconds that a reset waits for room, before a 429.")] = WAIT,
    expire_after: Annotated[float, typer.Option(min=0, help="Seconds after its last use that one ends.")] = LIFETIME,
    timeout: Annotated[float | None, typer.Option(min=1, max=1e6, help="A trial's seconds, if not its task's.")] = None,
    agent: AgentLabel = "external",
    runtime: RuntimeName = "auto",
    no_sandbox: NoSandbox = False,
    output: Output = Path("reports"),
    records: Annotated[bool, typer.Option(help="Save each finished trial.")] = True,
    option: KindOptions = None,
) -> None:
    """Serve tasks as episodes, over HTTP and OpenEnv's WebSocket protocol."""
    settings = replace(read_settings(suite or ["builtin"], 0, runtime, no_sandbox, output, option), timeout=timeout)
    order = Order(settings, *read_label(agent), reveal, records)
    tasks, token = select(settings.suites, settings, markers), token or settings.environ.get(TOKEN)
    cleaning, trials = OpenEpisodes(tasks, max_episodes, expire_after), None
    if token or is_loopback(host):
        trials = OpenTrials(tasks, Leases(order, max_episodes, memory), expire_after, wait)
    elif cleaning.tasks:
        progress.say(f"{host} is not a loopback address, and {TOKEN} is not set: serving the cleaning actions only")
    else:
        raise SetupError(f"these tasks run a client's code, and {host} is not a loopback address: set {TOKEN}")
    served = create_app(Environment(cleaning, trials, split), token)
    uvicorn.run(served, host=host, port=port, access_log=False, ws_max_size=MAX_BODY, timeout_graceful_shutdown=3)
