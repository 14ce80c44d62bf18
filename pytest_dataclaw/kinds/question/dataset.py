"""A dataset: the folder of databases that some questions share. Ours and DAB's have the same layout."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.front_matter import load_yaml, validate
from pytest_dataclaw.suites.dab.checkout import CONFIG, ENGINE_NAMES, require
from pytest_dataclaw.text import read_text

DESCRIPTION = "db_description.txt"
HINTS = ("db_description_withhint.txt", "db_description_with_hint.txt")
GENERATOR = "generate.py"


class _Client(BaseModel):
    db_type: str
    db_name: str = ""
    db_path: str = ""
    sql_file: str = ""
    dump_folder: str = ""


class _Config(BaseModel):
    db_clients: Annotated[dict[str, _Client], Field(min_length=1)]


@dataclass(frozen=True)
class DatabaseSource:
    """A database, which the agent knows by `name` and its engine by `database`. A generated one has no path."""

    name: str
    engine: str
    database: str
    path: Path | None


def read_sources(folder: Path) -> tuple[DatabaseSource, ...]:
    config = folder / CONFIG
    require(config)
    return _sources(config, read_text(config), (folder / GENERATOR).is_file())


@lru_cache(maxsize=4)
def _sources(config: Path, text: str, generated: bool) -> tuple[DatabaseSource, ...]:
    sources: list[DatabaseSource] = []
    for name, client in validate(_Config, load_yaml(text, config), config).db_clients.items():
        engine = ENGINE_NAMES.get(client.db_type.lower(), client.db_type.lower())
        given = (client.sql_file or client.dump_folder or client.db_path).replace("\\", "/")
        if not given and not generated:
            raise TaskError(f"{config}: {name} has no db_path, sql_file or dump_folder, and there is no {GENERATOR}")
        database = name if client.db_path else client.db_name or name
        path = (config.parent / given).resolve() if given else None
        for other in sources:
            if (other.engine, other.database) == (engine, database) and (path is None or path != other.path):
                raise TaskError(f"{config}: {other.name} and {name} have the same db_name but other data: rename one")
        sources.append(DatabaseSource(name, engine, database, path))
    return tuple(sources)


def description(folder: Path, hints: bool) -> str:
    require(folder / DESCRIPTION)
    text = read_text(folder / DESCRIPTION).strip()
    file = next((folder / name for name in HINTS if (folder / name).is_file()), None)
    if not hints or file is None:
        return text
    # An older hint file repeats the description.
    return f"{text}\n\n{read_text(file).strip().removeprefix(text).strip()}"
