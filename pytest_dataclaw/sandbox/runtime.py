"""A runtime starts sandboxes. This module says what one offers, and chooses among them."""

import os
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from pytest_dataclaw import bundled
from pytest_dataclaw.sandbox.client import Sandbox
from pytest_dataclaw.sandbox.hidden import Hidden
from pytest_dataclaw.sandbox.install import host_platform
from pytest_dataclaw.sandbox.spec import Spec
from pytest_dataclaw.settings import Settings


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

    def memory_mb(self) -> int:
        """All the memory that its sandboxes share."""
        sizes = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
        for limit in ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"):
            with suppress(OSError, ValueError):
                sizes.append(int(Path(limit).read_bytes()))
        return min(sizes) >> 20


def open_runtime(settings: Settings) -> Runtime:
    from pytest_dataclaw.sandbox.bare import Bare
    from pytest_dataclaw.sandbox.local import Local, find_bubblewrap

    if settings.no_sandbox:
        return Bare(settings)
    program, problem = find_bubblewrap()
    if program:
        return Local(settings, program)
    runtime = Bare(settings)
    runtime.unprotected = problem
    return runtime
