"""Choose the runtime that the settings ask for and this machine has."""

import os
from typing import TYPE_CHECKING

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.sandbox.local import Local, find_bubblewrap
from pytest_dataclaw.sandbox.runtime import IMAGE_NEEDS_DOCKER, Runtime
from pytest_dataclaw.sandbox.unsandboxed import Unsandboxed
from pytest_dataclaw.settings import Settings

if TYPE_CHECKING:
    from pytest_dataclaw.sandbox.docker import Docker

DOCKER_CURE = "Start Docker and check that `docker info` works for this user"
_DOCKER_SIGNS = ("/var/run/docker.sock", "~/.docker/contexts", "~/.testcontainers.properties")


def find_docker(settings: Settings) -> "tuple[Docker | None, str]":
    """The docker runtime, or why there is none. It is slow to import, so signs of a daemon are sought first."""
    named = any(os.environ.get(name) for name in ("DOCKER_HOST", "DOCKER_CONTEXT", "DOCKER_CONFIG"))
    if not named and not any(os.path.exists(os.path.expanduser(path)) for path in _DOCKER_SIGNS):
        return None, "there is no Docker socket, and DOCKER_HOST is not set"
    from pytest_dataclaw.sandbox.docker import Docker

    try:
        return Docker(settings), ""
    except SetupError as error:
        return None, str(error)


def open_runtime(settings: Settings) -> Runtime:
    if settings.no_sandbox and settings.runtime == "docker":
        raise SetupError("--dce-no-sandbox and --dce-runtime=docker contradict each other: leave one out")
    if settings.runtime != "local" and not settings.no_sandbox:
        docker, problem = find_docker(settings)
        if docker:
            return docker
        if settings.runtime == "docker":
            raise SetupError(f"--dce-runtime=docker: {problem}. {DOCKER_CURE}, or pass --dce-runtime=local.")
    if settings.agent_image:
        raise SetupError(IMAGE_NEEDS_DOCKER)
    if settings.no_sandbox:
        return Unsandboxed(settings)
    program, problem = find_bubblewrap()
    return Local(settings, program) if program else Unsandboxed(settings, unprotected=problem)
