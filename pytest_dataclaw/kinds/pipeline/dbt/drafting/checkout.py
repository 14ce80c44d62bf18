"""Read what dbt needs of a project's folder. All else stays behind, since it may hold answers or passwords."""

import re
from pathlib import Path

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.kinds.pipeline.dbt import project
from pytest_dataclaw.kinds.pipeline.dbt.project import PROJECT_FILE
from pytest_dataclaw.kinds.pipeline.task import files_under
from pytest_dataclaw.tables.formats import format_of

IGNORE_FILE = ".dbtignore"

PACKAGE_LISTS = ("packages.yml", "dependencies.yml")
_SETTINGS = (PROJECT_FILE, *PACKAGE_LISTS, "package-lock.yml", "selectors.yml", IGNORE_FILE)
_CODE = (".sql", ".py", ".yml", ".yaml", ".jinja", ".jinja2", ".j2")
_MOST_FILES, _MOST_BYTES = 4000, 200 << 20
"""Somewhat less than what is copied out of a sandbox, so that an agent has room to work."""


def read_checkout(folder: Path) -> dict[str, bytes]:
    if not (folder / PROJECT_FILE).is_file():
        below = " or ".join(str(file.parent) for file in sorted(folder.glob(f"*/{PROJECT_FILE}")))
        raise SetupError(f"{folder} has no {PROJECT_FILE}: give {below or 'a dbt project'}")
    paths = _own_files(folder)
    files = _read(folder, paths)
    packages = project.packages_folder(files)
    for name, package in _packages(folder, packages, files).items():
        paths |= {f"{packages}/{name}/{file}": path for file, path in _own_files(package).items()}
    return _read(folder, paths | _data_files(folder, files, skipped={*project.GENERATED, packages}))


def _own_files(folder: Path) -> dict[str, Path]:
    """Analyses are left out: dbt never runs them, and they often are drafts of the models."""
    found = {name: folder / name for name in _SETTINGS if (folder / name).is_file()}
    settings = {PROJECT_FILE: found[PROJECT_FILE].read_bytes()}
    seeds = project.folders(settings, "seed")
    for place in project.folders(settings, "model", "seed", "snapshot", "macro", "test", "docs"):
        if place == "." or place.startswith(("/", "..")):
            raise SetupError(f"{folder / PROJECT_FILE}: the path {place} must be a folder inside the project")
        for name, path in files_under(folder / place).items():
            documents = path.suffix == ".md" and re.search(rb"\{%-?\s*docs\b", path.read_bytes())
            rows = path.suffix == ".csv" and (place in seeds or name.startswith("fixtures/"))
            if path.suffix in _CODE or documents or rows:
                found[f"{place}/{name}"] = path
    return found


def _packages(folder: Path, installed: str, files: dict[str, bytes]) -> dict[str, Path]:
    """What `dbt deps` has installed, and the local packages that it would link."""
    lists = [project.loaded(files[name]) for name in PACKAGE_LISTS if name in files]
    local = [
        folder / str(each["local"]) for one in lists for each in project.entries(one, "packages") if "local" in each
    ]
    return {
        str(project.loaded((package / PROJECT_FILE).read_bytes()).get("name")): package
        for package in (*local, *sorted((folder / installed).glob("*")))
        if (package / PROJECT_FILE).is_file()
    }


def _data_files(folder: Path, files: dict[str, bytes], skipped: set[str]) -> dict[str, Path]:
    """The files that a model or a source reads by path, as DuckDB can."""
    code = b"\n".join(content for name, content in files.items() if name.endswith(_CODE)).decode(errors="replace")
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        named = re.search(rf"""["'](\./)?{re.escape(path.name)}{"/" if path.is_dir() else ""}""", code)
        if named and path.name not in skipped and not path.name.startswith("."):
            found |= (
                {f"{path.name}/{n}": p for n, p in files_under(path).items()} if path.is_dir() else {path.name: path}
            )
    return {name: path for name, path in found.items() if format_of(path)}


def _read(folder: Path, paths: dict[str, Path]) -> dict[str, bytes]:
    if len(paths) > _MOST_FILES or sum(path.stat().st_size for path in paths.values()) > _MOST_BYTES:
        raise SetupError(f"{folder}: a project may have {_MOST_FILES:,} files and {_MOST_BYTES >> 20} MB: use a part")
    return {name: path.read_bytes() for name, path in paths.items()}
