"""Install environments into the user's cache, on first use.

An environment is built for the path that it has in every sandbox, `/opt/dce/<name>`, so the same files serve both
runtimes. It counts as installed only once its receipt is written: an interrupted install is done again.
"""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import platformdirs

from pytest_dataclaw import progress
from pytest_dataclaw.errors import HarnessError, SetupError
from pytest_dataclaw.sandbox.jars import pinned_jars
from pytest_dataclaw.sandbox.spec import Environment

RECEIPT = ".dce-installed.json"


def cache_folder() -> Path:
    return Path(os.environ.get("DCE_CACHE") or platformdirs.user_cache_dir("pytest-dataclaw")).expanduser().absolute()


@contextmanager
def writing_cache() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SetupError(f"could not write to {cache_folder()}: {error}. Point DCE_CACHE at another folder.") from None


def host_platform() -> str:
    """The conda platform of this machine, such as `linux-64`."""
    system, machine = os.uname().sysname.lower(), os.uname().machine
    return f"{'osx' if system == 'darwin' else system}-{'64' if machine == 'x86_64' else machine}"


def is_wheels(environment: Environment) -> bool:
    return (Path(__file__).with_name("pins") / f"{environment.name}.txt").exists()


@cache
def _folder_name(environment: Environment, platform: str) -> str:
    pins = Path(__file__).with_name("pins") / f"{environment.name}.{'txt' if is_wheels(environment) else 'json'}"
    identity = pins.read_bytes() if pins.exists() else json.dumps(environment.specs).encode()
    identity += b"".join(jar.sha256.encode() for jar in pinned_jars(environment.name))
    return f"{environment.name}-{platform}-{hashlib.sha256(identity).hexdigest()[:10]}"


def prefix_of(environment: Environment, platform: str | None = None) -> Path:
    return cache_folder() / "environments" / _folder_name(environment, platform or host_platform())


def is_installed(environment: Environment, platform: str | None = None) -> bool:
    return os.path.exists(prefix_of(environment, platform) / RECEIPT)


def builds(environment: Environment, platform: str) -> str:
    """Describe an environment for records: a digest of its packages, and whether they were pinned or solved here."""
    receipt = prefix_of(environment, platform) / RECEIPT
    return str(json.loads(receipt.read_bytes())["builds"]) if receipt.exists() else f"pinned {platform}"


def install(environment: Environment, platform: str | None = None) -> Path:
    """The environment's folder on the host, installed if it was not."""
    prefix = prefix_of(environment, platform)
    if not is_installed(environment, platform):
        from filelock import FileLock

        try:
            prefix.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{prefix}.lock"):
                if not is_installed(environment, platform):
                    _run_installer(environment, platform or host_platform(), prefix)
        except OSError as error:
            cause = " ".join(str(error).split())[-600:]
            source = "PyPI" if is_wheels(environment) else "conda-forge"
            raise HarnessError(
                f"could not install {environment.name} from {source} into {prefix.parent}: {cause}\n"
                "Check the network and the free disk space, or point DCE_CACHE at another folder, and run again."
            ) from None
    return prefix


def _run_installer(environment: Environment, platform: str, prefix: Path) -> None:
    argv = [sys.executable, "-P", "-X", "utf8", "-m", f"{__package__}.installer", platform, str(prefix)]
    argv += [environment.name, *environment.specs]
    pipe = subprocess.PIPE
    with tempfile.TemporaryFile() as log, subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=log) as installer:
        assert installer.stdout
        for line in installer.stdout:
            progress.say(line.decode(errors="replace").strip().removeprefix("dataclaw: "))
        if code := installer.wait():
            log.seek(0)
            raise ChildProcessError(log.read().decode(errors="replace") or f"the installer ended with code {code}")
