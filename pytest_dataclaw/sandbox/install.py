"""Install environments into the user's cache, on first use.

An environment is built for the path that it has in every sandbox, `/opt/dce/<name>`, so the same files serve both
runtimes. It counts as installed only once its receipt is written: an interrupted install is done again.
"""

import hashlib
import json
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import platformdirs

from pytest_dataclaw import progress
from pytest_dataclaw.errors import HarnessError, SetupError
from pytest_dataclaw.sandbox.spec import PREFIXES, Environment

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


@cache
def _folder_name(environment: Environment, platform: str) -> str:
    pins = Path(__file__).with_name("pins") / f"{environment.name}.json"
    identity = pins.read_bytes() if pins.exists() else json.dumps(environment.specs).encode()
    return f"{environment.name}-{platform}-{hashlib.sha256(identity).hexdigest()[:10]}"


def prefix_of(environment: Environment, platform: str | None = None) -> Path:
    return cache_folder() / "environments" / _folder_name(environment, platform or host_platform())


def is_installed(environment: Environment, platform: str | None = None) -> bool:
    return (prefix_of(environment, platform) / RECEIPT).exists()


def builds(environment: Environment, platform: str) -> str:
    """For records: which builds these are, and whether they were pinned or solved here."""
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
                    _install(environment, platform or host_platform(), prefix)
        except Exception as error:  # Rattler's errors have no common base.
            cause = " ".join(str(error).split())[:600]
            raise HarnessError(
                f"could not install {environment.name} from conda-forge into {prefix.parent}: {cause}\n"
                "Check the network and the free disk space, or point DCE_CACHE at another folder, and run again."
            ) from error
    return prefix


def _install(environment: Environment, platform: str, prefix: Path) -> None:
    import asyncio

    import rattler

    from pytest_dataclaw.sandbox import pins

    stored = pins.pinned(environment, platform)
    chosen = stored or pins.solve(environment, platform)
    megabytes = sum(pin["size"] for pin in chosen) >> 20
    progress.say(f"installing {environment.name}, once: {len(chosen)} packages, {megabytes} MB, into {prefix.parent}")

    class Reporter(rattler.InstallerReporter):
        done = 0
        said = time.monotonic()

        def tick(self) -> None:
            if time.monotonic() - self.said > 5:
                self.said = time.monotonic()
                progress.say(f"installing {environment.name}: {self.done} of {len(chosen)} packages")

        def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
            self.tick()

        def on_transaction_operation_complete(self, operation: int) -> None:
            self.done += 1
            self.tick()

    shutil.rmtree(prefix, ignore_errors=True)
    asyncio.run(
        rattler.install(
            [pins.to_record(pin) for pin in chosen],
            prefix,
            cache_dir=cache_folder() / "packages",
            platform=rattler.Subdir(platform),  # type: ignore[arg-type]
            reporter=Reporter(),
            alternative_target_prefix=f"{PREFIXES}/{environment.name}",
        )
    )
    python = prefix / "bin" / "python"
    if python.exists() and platform == host_platform():
        # A sandbox cannot write bytecode, so without this each start of Python would compile its imports again.
        libraries = [str(folder) for folder in prefix.glob("lib/python3.*") if not folder.is_symlink()]
        compiler = [str(python), "-I", "-m", "compileall", "-qq", "-x", "/(tests?|examples|idlelib|pip)/", *libraries]
        subprocess.run(compiler, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    digest = hashlib.sha256("".join(pin["sha256"] for pin in chosen).encode()).hexdigest()[:10]
    receipt = {"builds": f"{'pinned' if stored else 'solved'} {platform} {digest}", "packages": chosen}
    (prefix / f"{RECEIPT}.part").write_text(json.dumps(receipt), encoding="utf-8")
    (prefix / f"{RECEIPT}.part").replace(prefix / RECEIPT)
    progress.say(f"installed {environment.name}")
