"""Environments of Python wheels, for programs that conda-forge lacks. The base environment's Python imports them.

`pins/<name>.txt` is a requirements file with the version and the hashes of every wheel. To write it anew:
`python -m pytest_dataclaw.sandbox.wheels NAME REQUIREMENT...`.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

_LINUX = ("manylinux_2_28", "manylinux_2_27", "manylinux_2_26", "manylinux_2_24", "manylinux_2_17", "manylinux2014")
_TAGS = {
    "linux-64": [f"{tag}_x86_64" for tag in _LINUX],
    "linux-aarch64": [f"{tag}_aarch64" for tag in _LINUX],
    "osx-64": ["macosx_13_0_x86_64"],
    "osx-arm64": ["macosx_13_0_arm64"],
}
_IN_BASE = {"duckdb"}
"""A database file must be opened by the same build of DuckDB as the engine's."""


def requirements_file(name: str) -> Path:
    return Path(__file__).with_name("pins") / f"{name}.txt"


def install_wheels(name: str, platform: str, folder: Path) -> None:
    _pip(platform, folder, "--no-deps", "--no-compile", "--require-hashes", "-r", str(requirements_file(name)))


def _pip(platform: str, folder: Path, *arguments: str) -> str:
    """pip follows the user's own settings for a mirror."""
    if platform not in _TAGS:
        raise OSError(f"no wheels are pinned for {platform}")
    argv = [sys.executable, "-m", "pip", "install", "--quiet", "--only-binary=:all:", "--python-version=3.11"]
    argv += [*(f"--platform={tag}" for tag in _TAGS[platform]), f"--target={folder}", *arguments]
    done = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise ChildProcessError(done.stderr)
    return done.stdout


def _pin(name: str, *requirements: str) -> None:
    """The first platform decides the versions, and the others add their hashes."""
    hashes: dict[str, set[str]] = defaultdict(set)
    with tempfile.TemporaryDirectory() as folder:
        for platform in _TAGS:
            wanted = ["--no-deps", *hashes] if hashes else requirements
            for wheel in json.loads(_pip(platform, Path(folder), "--dry-run", "--report=-", *wanted))["install"]:
                package, version = wheel["metadata"]["name"].lower().replace("_", "-"), wheel["metadata"]["version"]
                if package not in _IN_BASE:
                    hashes[f"{package}=={version}"].add(wheel["download_info"]["archive_info"]["hashes"]["sha256"])
    lines = [" ".join([pin, *(f"--hash=sha256:{each}" for each in sorted(hashes[pin]))]) for pin in sorted(hashes)]
    requirements_file(name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    print(f"{requirements_file(name)}: {len(lines)} wheels")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("requirements", nargs="+")
    options = parser.parse_args()
    _pin(options.name, *options.requirements)
