"""Find the data of a project's sources, in the folder that `--data` names or among its seeds."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.kinds.pipeline.data_files import SCHEMA
from pytest_dataclaw.kinds.pipeline.dbt.artifacts import Artifacts
from pytest_dataclaw.tables.formats import FORMATS, plain_name, table_in


@dataclass
class SourceData:
    files: dict[str, Path] = field(default_factory=dict)
    """By their names in `init/`."""
    seeds: dict[str, str] = field(default_factory=dict)
    """By their names in `init/`, the project's seeds that only stand in for a source."""
    missing: dict[str, str] = field(default_factory=dict)
    """The table of each source that has no data."""
    unused: list[Path] = field(default_factory=list)

    def require(self, sources: Collection[str]) -> None:
        if tables := sorted(table for key, table in self.missing.items() if key in sources):
            raise SetupError(
                f"there is no data for the source tables {', '.join(tables)}: give --data DIR, with a file such as"
                f" {tables[0]}.csv for each ({FORMATS})"
            )


def source_data(parsed: Artifacts, folder: Path | None) -> SourceData:
    """A file is named after its table, with or without the schema, or as `source()` names it."""
    if folder and not folder.is_dir():
        raise SetupError(f"--data {folder}: there is no such folder")
    given = [path for path in sorted(folder.iterdir()) if not path.name.startswith(".")] if folder else []
    seeds = {table: parsed.nodes[key] for key, table in parsed.tables.items() if key.startswith("seed.")}
    found, ambiguous = SourceData(), dict[Path, str]()
    for key, source in parsed.manifest["sources"].items():
        table, short = parsed.tables[key], str(source["identifier"]).lower()
        full = {f"{source['schema']}.{short}".lower(), f"{source['source_name']}.{source['name']}".lower()}
        exact = [path for path in given if table_in(path) in full]
        paths = exact or [path for path in given if table_in(path) in (short, source["name"].lower())]
        if len(paths) > 1:
            raise SetupError(f"{paths[0]} and {paths[1].name} both hold the source table {table}: remove one")
        if paths and not exact and ambiguous.setdefault(paths[0], table) != table:
            raise SetupError(f"{paths[0]} may be {ambiguous[paths[0]]} or {table}: put the schema in its name")
        if "external_location" in {**source["meta"], **source["source_meta"], **source["config"]}:
            continue
        if paths:
            found.files[table + _suffixes(paths[0])] = paths[0]
        elif table in seeds:  # dbt does not know that the source needs the seed, and may build them in any order.
            found.seeds[f"{table}.csv"] = seeds[table].original_file_path
        else:
            found.missing[key] = table
    found.files |= {path.name: path for path in given if path.name == SCHEMA}
    found.unused = [path for path in given if path not in found.files.values()]
    return found


def _suffixes(path: Path) -> str:
    return "" if path.is_dir() else path.name.removeprefix(plain_name(path).stem)
