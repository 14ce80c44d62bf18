"""The docker runtime: the same guest as process 1 of a container that has no network and publishes no port."""

import fcntl
import hashlib
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from docker.errors import DockerException
from docker.types import LogConfig, Mount
from testcontainers.core.docker_client import DockerClient

from pytest_dataclaw import progress
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.sandbox.client import Sandbox, SandboxError, guest_command
from pytest_dataclaw.sandbox.docker_images import Images
from pytest_dataclaw.sandbox.docker_stream import Attached, cause_of
from pytest_dataclaw.sandbox.install import cache_folder, writing_cache
from pytest_dataclaw.sandbox.runtime import Runtime
from pytest_dataclaw.sandbox.spec import USER_ID, Layout, Spec
from pytest_dataclaw.settings import Settings

RUN_LABEL = "dataclaw.run"
ROLE_LABEL = "dataclaw.role"

_PROBE_SECONDS = 15
_CALL_SECONDS = 300
_THREADS = 8192
_UNREADABLE = """
import os, sys
def check(path):
    if not os.access(path, os.R_OK | (os.X_OK if os.path.isdir(path) else 0)):
        sys.exit(path)
check(sys.argv[1])
for top, folders, files in os.walk(sys.argv[1]):
    for path in (os.path.join(top, name) for name in folders + files):
        if not os.path.islink(path):
            check(path)
"""


class NoDaemon(SetupError):
    """No daemon that runs Linux containers answers."""


class Docker(Runtime):
    name = "docker"
    isolation = "docker"

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        try:
            self._daemon = DockerClient(timeout=_PROBE_SECONDS)
            self._info = self._daemon.client.info()
        except (DockerException, OSError, ValueError) as error:
            raise NoDaemon(f"no Docker daemon answers ({cause_of(error)})") from None
        if self._info["OSType"] != "linux":
            raise NoDaemon(f"the Docker daemon runs {self._info['OSType']} containers, and Linux ones are needed")
        self._daemon.client.api.timeout = _CALL_SECONDS
        self.version: str = self._info["ServerVersion"]
        self.images = Images(self._daemon.client, self.platform, self.hidden, settings.environ.get("DCE_BASE_IMAGE"))
        self._run: str | None = None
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
        layout = Layout.standard(spec, self.images.variables(image) if spec.image else {})
        try:
            labels = {RUN_LABEL: self._join(), ROLE_LABEL: spec.role}
            container = self._daemon.create(image, labels=labels, mounts=mounts, **_confinement(spec, layout))
            transport = Attached(container)
        except (DockerException, OSError) as error:
            if "bind source path does not exist" in (cause := cause_of(error)):
                cure = "share that folder with Docker, or pass --dce-runtime=local"
                raise SetupError(f"the Docker daemon cannot see a path of this machine ({cause}): {cure}") from None
            raise SandboxError(f"Docker could not start the {spec.role} sandbox: {cause}") from None
        try:
            sandbox = Sandbox(transport, spec, layout)
            for path in {*spec.mounts, *spec.data} - self._checked:
                _check_readable(sandbox, path, needed=path in spec.data)
                self._checked.add(path)
        except BaseException:
            transport.close()
            raise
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

    def _join(self) -> str:
        """This run's label. The first call removes the containers of runs that are over.

        A run holds the lock of a file named for its label. The lock goes with the process, however that ends.
        """
        if self._run is None:
            folder = cache_folder() / "runs" / hashlib.sha256(self._info["ID"].encode()).hexdigest()[:10]
            with writing_cache():
                folder.mkdir(parents=True, exist_ok=True)
                with (folder / "gate").open("ab") as gate:
                    fcntl.flock(gate, fcntl.LOCK_EX)
                    for path in folder.glob("*.run"):
                        self._sweep(path)
                    run = uuid.uuid4().hex
                    held = (folder / f"{run}.run").open("wb")
                    fcntl.flock(held, fcntl.LOCK_EX)
            _HELD.append(held)
            self._run = run
        return self._run

    def _sweep(self, path: Path) -> None:
        api = self._daemon.client.api
        with suppress(DockerException, OSError), path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            for container in api.containers(all=True, filters={"label": f"{RUN_LABEL}={path.stem}"}):
                api.remove_container(container["Id"], v=True, force=True)
            path.unlink()


_HELD: list[object] = []
"""Locks are kept until the process ends, since a sandbox may outlive the runtime that started it."""


def _confinement(spec: Spec, layout: Layout) -> dict[str, Any]:
    # The guest holds processes to the spec's limits, as it does under `local`. The kernel's limits are a backstop, and
    # wider: they also count files in memory, and threads.
    memory = (spec.memory_mb + spec.disk_mb + 256) << 20
    folder = f"rw,exec,nosuid,nodev,size={spec.disk_mb}m,uid={USER_ID},gid={USER_ID},mode=0755"
    return {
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
        "tmpfs": dict.fromkeys(layout.writable, folder),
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
