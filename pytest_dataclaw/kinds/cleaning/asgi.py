"""An alias of `pytest_dataclaw.serve.asgi`, for deployments that start the server by this module's name."""

from pytest_dataclaw.serve.asgi import app as app
