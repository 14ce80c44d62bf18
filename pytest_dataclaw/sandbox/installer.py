"""The program that installs one environment: `installer PLATFORM PREFIX NAME SPEC...`.

It is a process of its own because rattler's threads can crash a Python that exits soon after they ran. It ends when
its standard input does, so it never works on after the run that holds the environment's lock.
"""

import asyncio
import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import rattler

from pytest_dataclaw import progress
from pytest_dataclaw.sandbox import pins
from pytest_dataclaw.sandbox.install import RECEIPT, cache_folder, host_platform
from pytest_dataclaw.sandbox.link import in_background
from pytest_dataclaw.sandbox.spec import PREFIXES, Environment


def _install(environment: Environment, platform: str, prefix: Path) -> None:
    stored = pins.pinned(environment, platform)
    chosen = stored or pins.solve(environment, platform)
    megabytes = sum(pin["size"] for pin in chosen) >> 20
    progress.say(f"installing {environment.name}, once: {len(chosen)} packages, {megabytes} MB, into {prefix.parent}")

    def so_far() -> str:
        return f"installing {environment.name}: {len(list(prefix.glob('conda-meta/*.json')))} of {len(chosen)} packages"

    shutil.rmtree(prefix, ignore_errors=True)
    with progress.ticking(so_far, every=10):
        asyncio.run(
            rattler.install(
                [pins.to_record(pin) for pin in chosen],
                prefix,
                cache_dir=cache_folder() / "packages",
                platform=rattler.Subdir(platform),
                show_progress=False,
                alternative_target_prefix=f"{PREFIXES}/{environment.name}",
            )
        )
        if platform == host_platform():
            _compile(prefix)
    digest = hashlib.sha256("".join(pin["sha256"] for pin in chosen).encode()).hexdigest()[:10]
    receipt = {"builds": f"{'pinned' if stored else 'solved'} {platform} {digest}", "packages": chosen}
    (prefix / f"{RECEIPT}.part").write_text(json.dumps(receipt), encoding="utf-8")
    (prefix / f"{RECEIPT}.part").replace(prefix / RECEIPT)
    progress.say(f"installed {environment.name}")


def _compile(prefix: Path) -> None:
    """A sandbox cannot write bytecode, so without this each start of Python would compile its imports again."""
    if (python := prefix / "bin" / "python").exists():
        libraries = [str(folder) for folder in prefix.glob("lib/python3.*") if not folder.is_symlink()]
        compiler = [str(python), "-I", "-m", "compileall", "-qq", "-x", "/(tests?|examples|idlelib|pip)/", *libraries]
        subprocess.run(compiler, stdin=subprocess.DEVNULL, capture_output=True, check=False)


def _end_with_the_run() -> None:
    os.read(0, 1)
    os._exit(1)


def main(platform: str, prefix: str, name: str, *specs: str) -> None:
    in_background(_end_with_the_run)
    progress.redirect(lambda line: print(line, flush=True))
    try:
        _install(Environment(name, specs), platform, Path(prefix))
    except Exception as error:  # Rattler's errors have no common base.
        print(error, file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
