"""dce engines: list, install and prune what is kept in the cache and in Docker."""

import shutil
from collections.abc import Collection, Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from filelock import FileLock, Timeout

from pytest_dataclaw.engines import engine_names, engine_spec
from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.kinds.pipeline.runners import RUNNER_ENVIRONMENTS
from pytest_dataclaw.results.table import aligned
from pytest_dataclaw.sandbox import BASE, Spec, open_runtime
from pytest_dataclaw.sandbox.data_cache import data_folder
from pytest_dataclaw.sandbox.install import RECEIPT, cache_folder, host_platform, is_installed, prefix_of, writing_cache
from pytest_dataclaw.sandbox.jars import pinned_jars
from pytest_dataclaw.sandbox.local import BUBBLEWRAP
from pytest_dataclaw.sandbox.pins import pinned
from pytest_dataclaw.sandbox.selection import find_docker
from pytest_dataclaw.settings import Settings, read_environ
from pytest_dataclaw.suites.dab.validator import VALIDATOR

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, no_args_is_help=True)


class RuntimeName(StrEnum):
    auto = "auto"
    local = "local"
    docker = "docker"


def _spec(name: str) -> Spec:
    if name in RUNNER_ENVIRONMENTS:
        return Spec(name, (RUNNER_ENVIRONMENTS[name],))
    return Spec(name, engine_spec(name).environments)


@app.command("list")
def list_engines() -> None:
    """Show each engine's version, memory limit and download, and whether it is installed."""
    docker, _ = find_docker(Settings())
    platform = docker.platform if docker else host_platform()
    rows = [["Engine", "Version", "Installed", "Image", "Memory", "Download"]]
    for name in engine_names():
        spec = engine_spec(name)
        environments = (BASE, *spec.environments)
        missing = [each for each in environments if not is_installed(each, platform)]
        pins = {pin["file"]: pin["size"] for each in missing for pin in pinned(each, platform) or ()}
        pins |= {jar.file: jar.size for each in missing for jar in pinned_jars(each.name)}
        download = f"{sum(pins.values()) >> 20} MB" if pins else "?" if missing else "-"
        image = "-" if not docker else "yes" if docker.images.has(_spec(name)) else "no"
        rows.append([name, spec.version, "no" if missing else "yes", image, f"{spec.memory_mb} MB", download])
    print(*aligned(rows, 4), f"Cache: {cache_folder()}", sep="\n")


@app.command()
def install(
    names: Annotated[list[str] | None, typer.Argument(help="Engines, dbt or mysql_client.", show_default="all")] = None,
    runtime: Annotated[RuntimeName, typer.Option(help="For docker, also build their images.")] = RuntimeName.auto,
) -> None:
    """Install engines now, instead of at their first trial, with the small environment for questions' validators."""
    names = names or [*engine_names(), *RUNNER_ENVIRONMENTS]
    specs = [*(_spec(name.lower()) for name in names), Spec("validator", (VALIDATOR,))]
    opened = open_runtime(Settings(runtime=runtime.value, environ=read_environ(Path())))
    for spec in specs:
        opened.prepare(spec)
        print(f"{spec.role} is ready under {opened.name}")


@app.command()
def prune(
    everything: Annotated[
        bool, typer.Option("--all", help="Also remove what is current. Stop all runs first.")
    ] = False,
) -> None:
    """Remove the environments and images that the pins no longer name, the downloaded packages and the cached data."""
    docker, _ = find_docker(Settings())
    environments = {
        BASE,
        BUBBLEWRAP,
        *RUNNER_ENVIRONMENTS.values(),
        VALIDATOR,
        *(each for name in engine_names() for each in _spec(name).environments),
    }
    # Every platform's are kept: those of a Docker that is not running now are no less current.
    platforms = {host_platform(), "linux-64", "linux-aarch64"}
    keep = set() if everything else {prefix_of(each, platform).name for each in environments for platform in platforms}
    lines = [*_prune_cache(keep, everything), *(docker.images.prune(keep) if docker else ())]
    print(*lines or ["Nothing to remove"], sep="\n")


def _prune_cache(keep: Collection[str], everything: bool) -> Iterator[str]:
    """The cache may be a folder that the user has other uses for, so only what bears our marks is removed."""
    installing = False
    for lock in sorted(cache_folder().glob("environments/*.lock")):
        folder = lock.with_suffix("")
        try:
            with FileLock(lock, timeout=0):
                if folder.is_dir() and not (folder.name in keep and (folder / RECEIPT).exists()):
                    (folder / RECEIPT).unlink(missing_ok=True)  # A removal cut short must not pass for an install.
                    yield _removed(folder)
        except Timeout:
            installing = True
            yield f"Kept {folder}: it is being installed"
    if everything:
        folders = (lock.with_suffix("") for lock in sorted(cache_folder().glob("programs/*.lock")))
        yield from (_removed(folder) for folder in folders if folder.is_dir())
        for blank in sorted(cache_folder().glob(f"mysql/{'[0-9a-f]' * 16}.tar.gz")):
            blank.unlink(missing_ok=True)
            yield f"Removed {blank}"
    if data_folder().is_dir() and any(data_folder().iterdir()):
        yield _emptied(data_folder())
    # An environment's files are hard links or copies, so it outlives the packages that it came from.
    if not installing and any(cache_folder().glob("packages/*.lock")):
        yield _removed(cache_folder() / "packages")


def _emptied(folder: Path) -> str:
    """The folder itself stays, because a running sandbox may be covering it."""
    with writing_cache():
        for entry in folder.iterdir():
            entry.unlink(missing_ok=True)
    return f"Emptied {folder}"


def _removed(folder: Path) -> str:
    try:
        shutil.rmtree(folder)
    except OSError as error:
        raise SetupError(f"could not remove {folder}: {error}") from None
    return f"Removed {folder}"
