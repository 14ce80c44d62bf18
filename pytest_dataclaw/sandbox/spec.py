"""What a sandbox is asked to hold, and where those things are inside it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

Files = Mapping[str, bytes]
"""The contents of files by relative path, with `/` between folders."""

PREFIXES = "/opt/dce"
USER_ID = 1000
HOME = "/sandbox/home"
ACCOUNTS = {
    "/etc/passwd": f"sandbox:x:{USER_ID}:{USER_ID}::{HOME}:/bin/bash\n",
    "/etc/group": f"sandbox:x:{USER_ID}:\n",
}


@dataclass(frozen=True)
class Environment:
    """A set of conda-forge packages, installed from `pins/<name>.json` where that covers the platform.

    If there is a `pins/<name>.txt`, it is the wheels listed there: see `wheels.py`.
    """

    name: str
    specs: tuple[str, ...]


BASE = Environment("base", ("python=3.11", "pandas=2.3", "pyarrow", "python-duckdb=1.5", "pytz"))


@dataclass(frozen=True)
class Spec:
    role: str
    """What it is for: `agent`, or an engine's name."""
    environments: tuple[Environment, ...] = ()
    """What it needs besides `BASE`, which every sandbox has."""
    programs: Mapping[str, Path] = field(default_factory=dict)
    """Folders of the host by name, seen read-only at `Sandbox.prefix(name)`."""
    mounts: tuple[Path, ...] = ()
    """Paths of the host, seen read-only at the same path. Any answers or reports in them are hidden."""
    data: tuple[Path, ...] = ()
    """A task's data files. They are seen read-only at the same path, although the rest of the task is hidden."""
    memory_mb: int = 2048
    disk_mb: int = 2048
    """The size limit of each writable folder."""
    processes: int = 512
    image: str | None = None
    """The user's own base image, for the docker runtime."""
    workspace: Path | None = None
    """A folder of the host that is the workspace, for the local runtime. `disk_mb` does not limit it."""


@dataclass(frozen=True)
class SandboxLayout:
    """The folders of a sandbox, as its own processes see them."""

    prefixes: Mapping[str, str]
    workspace: str = "/sandbox/workspace"
    scratch: str = "/sandbox/scratch"
    home: str = HOME
    temporary: str = "/tmp"
    variables: Mapping[str, str] = field(default_factory=dict)
    """The environment variables that the user's own image sets."""

    @classmethod
    def standard(cls, spec: Spec, variables: Mapping[str, str] | None = None) -> "SandboxLayout":
        names = [BASE.name, *(environment.name for environment in spec.environments), *spec.programs]
        return cls({name: f"{PREFIXES}/{name}" for name in names}, variables=variables or {})

    @property
    def writable(self) -> tuple[str, ...]:
        return (self.workspace, self.scratch, self.home, self.temporary)

    @property
    def python(self) -> str:
        return f"{self.prefixes[BASE.name]}/bin/python"
