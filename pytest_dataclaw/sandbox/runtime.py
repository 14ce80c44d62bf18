"""The interface of a runtime, which starts sandboxes."""

import os
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from pytest_dataclaw import bundled
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.sandbox.client import Sandbox
from pytest_dataclaw.sandbox.data_cache import make_data_folder
from pytest_dataclaw.sandbox.hidden import HiddenPaths
from pytest_dataclaw.sandbox.install import host_platform, install
from pytest_dataclaw.sandbox.spec import BASE, Spec
from pytest_dataclaw.settings import Settings

IMAGE_NEEDS_DOCKER = "--dce-agent-image needs the docker runtime: start Docker and pass --dce-runtime=docker"


class Runtime(ABC):
    name: ClassVar[str]
    isolation: ClassVar[str]
    """The isolation that records name: `docker`, `bubblewrap` or `none`."""

    def __init__(self, settings: Settings, unprotected: str | None = None) -> None:
        self.hidden = HiddenPaths([bundled.TASKS, settings.output, make_data_folder()])
        self.unprotected = unprotected
        """Why this machine has no sandbox, when it has none. Then only the control agents may run."""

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
        """The total memory that this runtime's sandboxes share."""
        sizes = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
        for limit in ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"):
            with suppress(OSError, ValueError):
                sizes.append(int(Path(limit).read_bytes()))
        return min(sizes) >> 20

    def _installed(self, spec: Spec) -> dict[str, Path]:
        if spec.image:
            raise SetupError(IMAGE_NEEDS_DOCKER)
        return {each.name: install(each, self.platform) for each in (BASE, *spec.environments)}
