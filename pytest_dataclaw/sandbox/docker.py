"""The docker runtime: each sandbox is a container, started by testcontainers, with no network and no published port."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from docker.errors import DockerException
from docker.types import LogConfig, Mount
from testcontainers.core.docker_client import DockerClient
from testcontainers.core.labels import SESSION_ID

from pytest_dataclaw import progress
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.sandbox.client import Sandbox, SandboxError, guest_command
from pytest_dataclaw.sandbox.docker_cleanup import RUN_LABEL, arrange_cleanup
from pytest_dataclaw.sandbox.docker_container import SandboxContainer, cause_of
from pytest_dataclaw.sandbox.docker_images import Images
from pytest_dataclaw.sandbox.runtime import Runtime
from pytest_dataclaw.sandbox.spec import USER_ID, SandboxLayout, Spec
from pytest_dataclaw.settings import Settings

ROLE_LABEL = "dataclaw.role"

_PROBE_SECONDS = 15
_CALL_SECONDS = 300
_THREADS = 8192
_TMPFS = f"rw,exec,nosuid,nodev,uid={USER_ID},gid={USER_ID},mode=0755"
_UNREADABLE = """
import os, sys
below = (os.path.join(top, name) for top, folders, files in os.walk(sys.argv[1]) for name in folders + files)
for path in (sys.argv[1], *below):
    if not os.path.islink(path) and not os.access(path, os.R_OK | (os.X_OK if os.path.isdir(path) else 0)):
        sys.exit(path)
"""


class Docker(Runtime):
    name = "docker"
    isolation = "docker"

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        try:
            self._client = DockerClient(timeout=_PROBE_SECONDS).client
            self._info = self._client.info()
        except (DockerException, OSError, ValueError) as error:
            raise SetupError(f"no Docker daemon answers ({cause_of(error)})") from None
        if self._info["OSType"] != "linux":
            raise SetupError(f"the Docker daemon runs {self._info['OSType']} containers, and Linux ones are needed")
        self._client.api.timeout = _CALL_SECONDS
        self.version: str = self._info["ServerVersion"]
        self.images = Images(self._client, self.platform, self.hidden, settings.environ.get("DCE_BASE_IMAGE"))
        # Each container opens a connection of its own, which must lead to this daemon even if the variables change.
        self._connection = {"environment": dict(os.environ), "timeout": _CALL_SECONDS}
        self._checked: set[Path] = set()

    @property
    def platform(self) -> str:
        machine = self._info["Architecture"]
        return "linux-" + {"x86_64": "64", "amd64": "64", "arm64": "aarch64"}.get(machine, str(machine))

    def memory_mb(self) -> int:
        return int(self._info["MemTotal"]) >> 20

    def prepare(self, spec: Spec) -> None:
        self.images.of(spec)

    def start(self, spec: Spec) -> Sandbox:
        mounts = self._mounts(spec)
        image = self.images.of(spec)
        arrange_cleanup(self._client, self._info["ID"])
        with ExitStack() as on_failure:
            try:
                layout = SandboxLayout.standard(spec, self.images.variables(image) if spec.image else {})
                container = SandboxContainer(image, self._connection)
                on_failure.callback(container.close)
                container.tmpfs = dict.fromkeys(layout.writable, f"{_TMPFS},size={spec.disk_mb}m")
                container.with_kwargs(mounts=mounts, **_options(spec, layout)).start()
            except (DockerException, OSError) as error:
                if "bind source path does not exist" in (cause := cause_of(error)):
                    cure = "share that folder with Docker, or pass --dce-runtime=local"
                    raise SetupError(f"the Docker daemon cannot see a path of this machine ({cause}): {cure}") from None
                raise SandboxError(f"Docker could not start the {spec.role} sandbox: {cause}") from None
            sandbox = Sandbox(container, spec, layout)
            for path in {*spec.mounts, *spec.data} - self._checked:
                _check_readable(sandbox, path, needed=path in spec.data)
                self._checked.add(path)
            on_failure.pop_all()
        return sandbox

    def _mounts(self, spec: Spec) -> list[Mount]:
        mounts = {}
        for mount in sorted(spec.mounts):
            mounts[mount] = Mount(str(mount), str(mount.resolve()), "bind", read_only=True)
            for path in (mount / hidden for hidden in self.hidden.under(mount)):
                source, kind = (None, "tmpfs") if path.is_dir() else ("/dev/null", "bind")
                mounts[path] = Mount(str(path), source, kind, read_only=True)
        mounts |= {path: Mount(str(path), str(path.resolve()), "bind", read_only=True) for path in spec.data}
        return list(mounts.values())


def _options(spec: Spec, layout: SandboxLayout) -> dict[str, Any]:
    # The guest enforces the spec's limits, as it does under `local`. The kernel's limits are a backstop. They are
    # higher because they also count files in memory, and threads.
    memory = (spec.memory_mb + spec.disk_mb + 256) << 20
    return {
        "labels": {RUN_LABEL: SESSION_ID, ROLE_LABEL: spec.role},
        "entrypoint": guest_command(layout),
        "stdin_open": True,
        "auto_remove": True,
        "init": False,
        "user": f"{USER_ID}:{USER_ID}",
        "working_dir": "/",
        "network": "none",
        "hostname": "sandbox",
        "extra_hosts": {"sandbox": "127.0.0.1"},
        "use_config_proxy": False,
        "cap_drop": ["ALL"],
        "security_opt": ["no-new-privileges"],
        "read_only": True,
        "shm_size": spec.disk_mb << 20,
        "mem_limit": memory,
        "memswap_limit": memory,
        "pids_limit": spec.processes + _THREADS,
        "log_config": LogConfig(type="none"),
        "healthcheck": {"test": ["NONE"]},
    }


def _check_readable(sandbox: Sandbox, path: Path, needed: bool) -> None:
    """A container's user does not own the caller's files, so a private file would look like the agent's failure."""
    found = sandbox.run([sandbox.python, "-I", "-S", "-c", _UNREADABLE, str(path)])
    if found.code:
        first = found.stderr.decode(errors="replace").strip()
        problem = f"a container's user ({USER_ID}) cannot read {first}: `chmod -R a+rX` it, or pass --dce-runtime=local"
        if needed or first == str(path):
            raise SetupError(problem)
        progress.say(problem)
