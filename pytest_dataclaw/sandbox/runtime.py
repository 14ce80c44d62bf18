"""A runtime starts sandboxes. This module says what one offers, and chooses among them."""

import os
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from pytest_dataclaw import bundled
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.sandbox.client import Sandbox
from pytest_dataclaw.sandbox.hidden import Hidden
from pytest_dataclaw.sandbox.install import host_platform, install
from pytest_dataclaw.sandbox.spec import BASE, Spec
from pytest_dataclaw.settings import Settings

if TYPE_CHECKING:
    from pytest_dataclaw.sandbox.docker import Docker

DOCKER_CURE = "Start Docker and check that `docker info` works for this user"

_DOCKER_SIGNS = ("/var/run/docker.sock", "~/.docker/contexts", "~/.testcontainers.properties")
_IMAGE_NEEDS_DOCKER = "--dce-agent-image needs the docker runtime: start Docker and pass --dce-runtime=docker"


class Runtime(ABC):
    name: ClassVar[str]
    isolation: ClassVar[str]
    """What records say of it: `docker`, `bubblewrap` or `none`."""

    def __init__(self, settings: Settings) -> None:
        self.hidden = Hidden([bundled.TASKS, settings.output])
        self.unprotected: str | None = None
        """Why only the controls may run, if that is so."""

    @property
    def platform(self) -> str:
        """The conda platform of its sandboxes, such as `linux-64`."""
        return host_platform()

    @abstractmethod
    def start(self, spec: Spec) -> Sandbox:
        """Install what the spec needs, and start it."""

    def prepare(self, spec: Spec) -> None:
        """Install what the spec needs, ahead of its first start."""
        self._installed(spec)

    def memory_mb(self) -> int:
        """All the memory that its sandboxes share."""
        sizes = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
        for limit in ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"):
            with suppress(OSError, ValueError):
                sizes.append(int(Path(limit).read_bytes()))
        return min(sizes) >> 20

    def _installed(self, spec: Spec) -> dict[str, Path]:
        if spec.image:
            raise SetupError(_IMAGE_NEEDS_DOCKER)
        return {each.name: install(each, self.platform) for each in (BASE, *spec.environments)}


def find_docker(settings: Settings) -> "tuple[Docker | None, str]":
    """The docker runtime, or why there is none. Its slow imports wait for some sign of a daemon."""
    named = any(os.environ.get(name) for name in ("DOCKER_HOST", "DOCKER_CONTEXT", "DOCKER_CONFIG"))
    if not named and not any(os.path.exists(os.path.expanduser(path)) for path in _DOCKER_SIGNS):
        return None, "there is no Docker socket, and DOCKER_HOST is not set"
    from pytest_dataclaw.sandbox.docker import Docker, NoDaemon

    try:
        return Docker(settings), ""
    except NoDaemon as error:
        return None, str(error)


def open_runtime(settings: Settings) -> Runtime:
    from pytest_dataclaw.sandbox.bare import Bare
    from pytest_dataclaw.sandbox.local import Local, find_bubblewrap

    if settings.no_sandbox and settings.runtime == "docker":
        raise SetupError("--dce-no-sandbox and --dce-runtime=docker contradict each other: leave one out")
    if settings.runtime != "local" and not settings.no_sandbox:
        docker, problem = find_docker(settings)
        if docker:
            return docker
        if settings.runtime == "docker":
            raise SetupError(f"--dce-runtime=docker: {problem}. {DOCKER_CURE}, or pass --dce-runtime=local.")
    if settings.agent_image:
        raise SetupError(_IMAGE_NEEDS_DOCKER)
    if settings.no_sandbox:
        return Bare(settings)
    program, problem = find_bubblewrap()
    if program:
        return Local(settings, program)
    runtime = Bare(settings)
    runtime.unprotected = problem
    return runtime
