"""The exact builds of each environment, by name, version, build and hash, in one JSON file each."""

from __future__ import annotations

import asyncio
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pytest_dataclaw.sandbox.spec import Environment

if TYPE_CHECKING:
    from rattler import RepoDataRecord

PINNED_PLATFORM = "linux-64"
CHANNEL = "conda-forge"

Pin = dict[str, Any]


def pin_file(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.json")


def pinned(environment: Environment, platform: str) -> list[Pin] | None:
    """The stored builds, or None where the environment must be solved: on another platform, or another package's."""
    file = pin_file(environment.name)
    if platform != PINNED_PLATFORM or not file.exists():
        return None
    pins: list[Pin] = json.loads(file.read_bytes())
    return pins


def solve(environment: Environment, platform: str) -> list[Pin]:
    """Builds for the specs, at the pinned versions of the packages that the specs name."""
    import rattler

    named = {rattler.MatchSpec(spec).name.normalized for spec in environment.specs}
    stored = [] if platform == PINNED_PLATFORM else pinned(environment, PINNED_PLATFORM) or []
    same = [f"{pin['name']}=={pin['version']}" for pin in stored if pin["name"] in named]
    system = {"linux": {"__unix": "0", "__linux": "4.18", "__glibc": "2.28"}, "osx": {"__unix": "0", "__osx": "13"}}
    virtual = [
        rattler.GenericVirtualPackage(rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0"))
        for name, version in system[platform.partition("-")[0]].items()
    ]
    platforms = [rattler.Subdir(platform), rattler.Subdir("noarch")]
    records = asyncio.run(
        rattler.solve([CHANNEL], [*environment.specs, *same], platforms=platforms, virtual_packages=virtual)
    )
    return sorted(map(_pin, records), key=lambda pin: pin["name"])


def _pin(record: RepoDataRecord) -> Pin:
    assert record.sha256
    return {
        "name": record.name.normalized,
        "version": str(record.version),
        "build": str(record.build),
        "subdir": str(record.subdir),
        "file": record.file_name,
        "sha256": record.sha256.hex(),
        "size": record.size,
        "noarch": "python" if record.noarch.python else "generic" if record.noarch.generic else None,
    }


def to_record(pin: Pin) -> RepoDataRecord:
    import rattler

    base = str(rattler.Channel(CHANNEL).base_url).rstrip("/")
    package = rattler.PackageRecord(
        pin["name"],
        pin["version"],
        rattler.BuildString(pin["build"]),
        0,
        pin["subdir"],
        noarch=pin["noarch"],
        sha256=bytes.fromhex(pin["sha256"]),
        size=pin["size"],
    )
    return rattler.RepoDataRecord(package, pin["file"], f"{base}/{pin['subdir']}/{pin['file']}", base)
