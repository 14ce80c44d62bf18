"""A dataset: the folder of databases that some questions share. Ours and DAB's have the same layout."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.front_matter import load_yaml, validate
from pytest_dataclaw.tables.text import read_text

CONFIG = "db_config.yaml"
DESCRIPTION = "db_description.txt"
HINTS = ("db_description_withhint.txt", "db_description_with_hint.txt")
GENERATOR = "generate.py"

_SPELLINGS = {"mongo": "mongodb", "postgresql": "postgres"}
_PATH_KEYS = {"sqlite": "db_path", "duckdb": "db_path", "postgres": "sql_file", "mysql": "sql_file"}
_PATH_KEYS |= {"mongodb": "dump_folder"}
_POINTER = b"version https://git-lfs"


class _Client(BaseModel):
    db_type: Annotated[
        Literal["sqlite", "duckdb", "postgres", "mongodb", "mysql"],
        BeforeValidator(lambda name: _SPELLINGS.get(str(name).lower(), str(name).lower())),
    ]
    db_name: str = ""
    db_path: str = ""
    sql_file: str = ""
    dump_folder: str = ""


class _Config(BaseModel):
    db_clients: Annotated[dict[str, _Client], Field(min_length=1)]


@dataclass(frozen=True)
class Source:
    """One database."""

    name: str
    """What the agent calls it."""
    engine: str
    database: str
    """What the engine calls it."""
    path: Path | None
    """None if it is generated."""


def read_sources(folder: Path) -> tuple[Source, ...]:
    config = folder / CONFIG
    require(config)
    return _sources(config, read_text(config), (folder / GENERATOR).is_file())


@lru_cache(maxsize=4)
def _sources(config: Path, text: str, generated: bool) -> tuple[Source, ...]:
    sources: list[Source] = []
    for name, client in validate(_Config, load_yaml(text, config), config).db_clients.items():
        key = _PATH_KEYS[client.db_type]
        given = getattr(client, key).replace("\\", "/")
        if not given and not generated:
            raise TaskError(f"{config}: {name} has no {key}: give one, or write a {GENERATOR} beside this file")
        database = name if key == "db_path" else client.db_name or name
        path = (config.parent / given).resolve() if given else None
        for other in sources:
            if (other.engine, other.database) == (client.db_type, database) and (path is None or path != other.path):
                raise TaskError(f"{config}: {other.name} and {name} have the same db_name but other data: rename one")
        sources.append(Source(name, client.db_type, database, path))
    return tuple(sources)


def description(folder: Path, hints: bool) -> str:
    require(folder / DESCRIPTION)
    text = read_text(folder / DESCRIPTION).strip()
    file = next((folder / name for name in HINTS if (folder / name).is_file()), None)
    if not hints or file is None:
        return text
    # An older hint file repeats the description.
    return f"{text}\n\n{read_text(file).strip().removeprefix(text).strip()}"


def require(path: Path) -> None:
    """Raise unless a file, or every file in a folder, is really there."""
    if not path.exists():
        raise TaskError(
            f"{path}: it is missing. In a DAB checkout, get the data with `git lfs pull` and `bash download.sh`,"
            " and other files with `git restore .`"
        )
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file.is_file():
            with file.open("rb") as content:
                if content.read(len(_POINTER)) == _POINTER:
                    raise TaskError(
                        f"{file}: it is a Git LFS pointer, not the data. Run `git lfs install && git lfs pull` there"
                    )
