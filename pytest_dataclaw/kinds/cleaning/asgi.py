"""The built-in tasks as an ASGI application, for a host that starts one by name, as `openenv.yaml` does."""

from pytest_dataclaw import bundled
from pytest_dataclaw.kinds.cleaning.server import create_app
from pytest_dataclaw.kinds.cleaning.sessions import Sessions

app = create_app(Sessions(bundled.TASKS))
