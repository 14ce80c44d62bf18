"""The program that installs one environment: `installer PLATFORM PREFIX NAME SPEC...`.

It is a process of its own because rattler's threads can crash a Python that exits soon after they ran. It ends when
its standard input does, so it never outlives the run that holds the environment's lock.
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
from pytest_dataclaw.sandbox import jars, pins, wheels
from pytest_dataclaw.sandbox.install import RECEIPT, cache_folder, host_platform, install, is_wheels
from pytest_dataclaw.sandbox.link import in_background
from pytest_dataclaw.sandbox.spec import BASE, PREFIXES, Environment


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
    _add_jars(environment, platform, prefix)
    digest = hashlib.sha256("".join(pin["sha256"] for pin in chosen).encode()).hexdigest()[:10]
    _write_receipt(prefix, {"builds": f"{'pinned' if stored else 'solved'} {platform} {digest}", "packages": chosen})
    progress.say(f"installed {environment.name}")


def _install_wheels(environment: Environment, platform: str, prefix: Path) -> None:
    listed = wheels.requirements_file(environment.name).read_bytes()
    progress.say(f"installing {environment.name}, once: {len(listed.splitlines())} wheels, into {prefix.parent}")
    shutil.rmtree(prefix, ignore_errors=True)
    with progress.ticking(lambda: f"installing {environment.name}", every=10):
        wheels.install_wheels(environment.name, platform, prefix)
        if platform == host_platform():
            # The files never change, and an image does not keep their times.
            _run_compiler(install(BASE) / "bin" / "python", "--invalidation-mode=unchecked-hash", str(prefix))
    _write_receipt(prefix, {"builds": f"pinned {platform} {hashlib.sha256(listed).hexdigest()[:10]}"})
    progress.say(f"installed {environment.name}")


def _write_receipt(prefix: Path, receipt: dict[str, object]) -> None:
    (prefix / f"{RECEIPT}.part").write_text(json.dumps(receipt), encoding="utf-8")
    (prefix / f"{RECEIPT}.part").replace(prefix / RECEIPT)


def _compile(prefix: Path) -> None:
    """A sandbox cannot write bytecode, so without this each start of Python would compile its imports again."""
    if (python := prefix / "bin" / "python").exists():
        libraries = [str(folder) for folder in prefix.glob("lib/python3.*") if not folder.is_symlink()]
        _run_compiler(python, *libraries)


def _run_compiler(python: Path, *arguments: str) -> None:
    compiler = [str(python), "-I", "-m", "compileall", "-qq", "-x", "/(tests?|examples|idlelib|pip)/", *arguments]
    subprocess.run(compiler, stdin=subprocess.DEVNULL, capture_output=True, check=False)


def _add_jars(environment: Environment, platform: str, prefix: Path) -> None:
    if not (listed := jars.pinned_jars(environment.name)):
        return
    if platform == host_platform():
        jars.install_jars(listed, prefix, cache_folder() / "packages" / "maven")
    else:
        shutil.copytree(install(environment) / jars.FOLDER, prefix / jars.FOLDER)


def _end_with_the_run() -> None:
    os.read(0, 1)
    os._exit(1)


def main(platform: str, prefix: str, name: str, *specs: str) -> None:
    in_background(_end_with_the_run)
    progress.redirect(lambda line: print(line, flush=True))
    try:
        environment = Environment(name, specs)
        (_install_wheels if is_wheels(environment) else _install)(environment, platform, Path(prefix))
    except Exception as error:  # Rattler's errors have no common base.
        print(error, file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
