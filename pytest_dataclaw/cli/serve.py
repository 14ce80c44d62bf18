"""`dce serve`: the data-cleaning environment as a server."""

from typing import Annotated

import typer
import uvicorn

from pytest_dataclaw.kinds.cleaning.server import MAX_BODY, create_app
from pytest_dataclaw.kinds.cleaning.sessions import LIFETIME, MOST, Sessions
from pytest_dataclaw.settings import suite_folder

app = typer.Typer(add_completion=False)


@app.command()
def serve(
    host: Annotated[
        str, typer.Option(help="There is no authentication: anyone who can connect can play.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 7860,
    suite: Annotated[str, typer.Option(metavar="DIR|builtin", help="Where the tasks are.")] = "builtin",
    max_episodes: Annotated[int, typer.Option(min=1, help="How many may be open at once.")] = MOST,
    expire_after: Annotated[float, typer.Option(min=0, help="Seconds after its last use that one ends.")] = LIFETIME,
) -> None:
    """Serve the data-cleaning environment, over HTTP and OpenEnv's WebSocket protocol."""
    served = create_app(Sessions(suite_folder(suite), max_episodes, expire_after))
    uvicorn.run(served, host=host, port=port, access_log=False, ws_max_size=MAX_BODY)
