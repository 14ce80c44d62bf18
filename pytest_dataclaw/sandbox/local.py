"""The local runtime: bubblewrap, with an allow-list of mounts and no network."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from pytest_dataclaw.sandbox.client import Sandbox, guest_command
from pytest_dataclaw.sandbox.install import install
from pytest_dataclaw.sandbox.piped import PipeTransport
from pytest_dataclaw.sandbox.runtime import Runtime
from pytest_dataclaw.sandbox.spec import ACCOUNTS, USER_ID, Environment, SandboxLayout, Spec
from pytest_dataclaw.settings import Settings

BUBBLEWRAP = Environment("bubblewrap", ("bubblewrap=0.11",))

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")
_CPU_COUNT = "/sys/devices/system/cpu/possible"  # MongoDB's allocator aborts without it.
_CERTIFICATES = ("/etc/ssl/certs", "/etc/pki/tls/certs", "/etc/pki/ca-trust/extracted")
_CONFINE = [
    *("--unshare-all", "--unshare-user", "--uid", str(USER_ID), "--gid", str(USER_ID), "--cap-drop", "ALL"),
    *("--hostname", "sandbox", "--as-pid-1", "--die-with-parent", "--new-session", "--proc", "/proc", "--dev", "/dev"),
]


class Local(Runtime):
    name = "local"
    isolation = "bubblewrap"

    def __init__(self, settings: Settings, program: str) -> None:
        super().__init__(settings)
        self._program = program

    def start(self, spec: Spec) -> Sandbox:
        layout = SandboxLayout.standard(spec)
        prefixes = self._installed(spec)
        argv = [self._program, *_CONFINE, *_system_mounts()]
        argv += _cover(Path("/usr"), self.hidden.known_under(Path("/usr")))
        if Path.home().is_relative_to("/usr") and Path.home().is_dir():
            argv += _cover(Path.home(), [Path()])
        for folder in (*layout.writable, "/dev/shm"):
            argv += ["--size", str(spec.disk_mb << 20), "--tmpfs", folder]
        if spec.workspace:
            argv += ["--bind", str(spec.workspace), layout.workspace]
        for name, source in {**prefixes, **spec.programs}.items():
            argv += ["--ro-bind", str(source), layout.prefixes[name]]
            argv += _cover(source, self.hidden.known_under(source), Path(layout.prefixes[name]))
        for mount in sorted(spec.mounts):
            argv += ["--ro-bind", str(mount), str(mount), *_cover(mount, self.hidden.under(mount))]
        for path in spec.data:
            argv += ["--ro-bind", str(path), str(path)]

        accounts = {**ACCOUNTS, "/etc/hosts": "127.0.0.1 localhost sandbox\n"}
        with ExitStack() as stack:
            fds = []
            for target, text in accounts.items():
                source_fd, sink = os.pipe()  # Not memfd_create, which conda-forge's Python lacks.
                stack.callback(os.close, source_fd)
                with open(sink, "wb") as pipe:
                    pipe.write(text.encode())
                fds.append(source_fd)
                argv += ["--file", str(source_fd), target]
            argv += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/"]
            return Sandbox(PipeTransport([*argv, *guest_command(layout)], fds), spec, layout)


def _system_mounts() -> list[str]:
    argv = []
    for path in (*_SYSTEM, *_CERTIFICATES, _CPU_COUNT):
        linked = os.path.islink(path) and path in _SYSTEM
        argv += ["--symlink", os.readlink(path), path] if linked else ["--ro-bind-try", path, path]
    return argv


def _cover(source: Path, hidden: list[Path], target: Path | None = None) -> list[str]:
    argv = []
    for path in hidden:
        inside = str((target or source) / path)
        is_folder = (source / path).is_dir()
        argv += ["--tmpfs", inside, "--remount-ro", inside] if is_folder else ["--ro-bind", "/dev/null", inside]
    return argv


@cache
def find_bubblewrap() -> tuple[str | None, str]:
    """A bubblewrap that works here, or why there is none."""
    if sys.platform != "linux":
        return None, "bubblewrap needs Linux: start Docker"
    # The system's own comes first: some distributions let only that one make user namespaces.
    system = shutil.which("bwrap")
    if system and not _probe(system):
        return system, ""
    ours = str(install(BUBBLEWRAP) / "bin" / "bwrap")
    if problem := _probe(ours):
        return None, (
            f"bubblewrap cannot run here ({problem}): start Docker, or allow unprivileged user namespaces (on Ubuntu,"
            " `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`)"
        )
    return ours, ""


def _probe(program: str) -> str:
    argv = [program, *_CONFINE, *_system_mounts(), "--size", "4096", "--tmpfs", "/tmp", "/bin/sh", "-c", ":"]
    done = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", check=False)
    return (done.stderr.strip() or f"exit code {done.returncode}") if done.returncode else ""
