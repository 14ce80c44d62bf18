"""What a dbt project's files say without dbt: where its parts are, and what its models refer to."""

import posixpath
import re
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath
from typing import Any

import yaml

from pytest_dataclaw.kinds.pipeline import clock
from pytest_dataclaw.sandbox import Files

PROJECT_FILE = "dbt_project.yml"
GENERATED = ("target", "logs")
"""The folders that dbt fills."""

_FOLDERS = {
    "model": "models",
    "seed": "seeds",
    "snapshot": "snapshots",
    "macro": "macros",
    "test": "tests",
    "analysis": "analyses",
    "docs": "",
}
_FORMER_KEYS = {"model": "source-paths", "seed": "data-paths"}
_REF = re.compile(r"""\bref\s*\(\s*(?:["']\w+["']\s*,\s*(?=["']))?["']([\w.]+)["']""")
_SOURCE = re.compile(r"""\bsource\s*\(\s*["']([^"']+)["']\s*,\s*["']([^"']+)["']""")
_JINJA = re.compile(r"(\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\})", re.S)
_STRING = re.compile(r"""("[^"]*"|'[^']*')""")
_MACRO_NOW = re.compile(r"(?<![\w.])(?<!macro )(?:dbt(?:_utils)?\.)?current_timestamp\w*\(\s*\)")
_PYTHON_NOW = re.compile(r"\brun_started_at\b|\bmodules\.datetime\.\w+\.(?:now|utcnow|today)\(\s*\)")


def loaded(content: bytes) -> dict[str, Any]:
    """A YAML file of the project. One that is malformed is empty here, and dbt says what is wrong with it."""
    try:
        found = yaml.safe_load(content)
    except Exception:  # On odd text PyYAML raises more than its own errors, and no agent's text may fail a trial.
        return {}
    return found if isinstance(found, dict) else {}


def folders(files: Files, *parts: str) -> list[str]:
    """Where the project keeps these parts, such as `model` or `seed`. With none given, all of them."""
    settings, found = loaded(files.get(PROJECT_FILE, b"")), list[Any]()
    for part in parts or _FOLDERS:
        given = settings.get(f"{part}-paths") or settings.get(_FORMER_KEYS.get(part, ""))
        found += given if isinstance(given, list) else [_FOLDERS[part]]
    return [posixpath.normpath(folder) for folder in found if folder and isinstance(folder, str)]


def packages_folder(files: Files) -> str:
    return posixpath.normpath(str(loaded(files.get(PROJECT_FILE, b"")).get("packages-install-path") or "dbt_packages"))


def files_in(files: Files, places: Collection[str], *suffixes: str) -> list[str]:
    starts = tuple("" if place == "." else f"{place}/" for place in places)
    return [name for name in files if name.startswith(starts) and name.endswith(suffixes)]


def seeds(files: Files) -> dict[str, str]:
    return {PurePosixPath(name).stem.lower(): name for name in files_in(files, folders(files, "seed"), ".csv")}


def models(files: Files) -> dict[str, str]:
    """The file of each model and snapshot, by its name in lower case."""
    names = files_in(files, folders(files, "model", "snapshot"), ".sql", ".py")
    found = {PurePosixPath(name).stem.lower(): name for name in names}
    for name in files_in(files, folders(files, "snapshot"), ".sql"):
        found |= dict.fromkeys(re.findall(r"\{%-?\s*snapshot\s+(\w+)", _text(files[name]).lower()), name)
    for name in files_in(files, folders(files, "model", "snapshot"), ".yml", ".yaml"):
        if b"relation" in files[name]:
            listed = entries(loaded(files[name]), "snapshots")
            found |= {str(each.get("name")).lower(): name for each in listed if "relation" in each}
    return found


def sources_behind(files: Files, tables: Collection[str]) -> set[str]:
    """The source tables that these tables are built from, as `schema.table`. An aliased one may come from any."""
    known = models(files)
    wanted = {table.rpartition(".")[2] for table in tables}
    unread, seen, used = list(wanted if wanted <= known.keys() else known), set[str](), set[tuple[str, str]]()
    while unread:
        if (model := unread.pop()) in known and model not in seen:
            seen.add(model)
            text = _text(files[known[model]])
            unread += [name.lower() for name in _REF.findall(text)]
            used.update(_SOURCE.findall(text))
    return {
        f"{source.get('schema') or source.get('name')}.{table.get('identifier') or table.get('name')}".lower()
        for name in files_in(files, folders(files, "model"), ".yml", ".yaml")
        if b"sources" in files[name]
        for source in entries(loaded(files[name]), "sources")
        for table in entries(source, "tables")
        if (source.get("name"), table.get("name")) in used
    }


def entries(mapping: dict[str, Any], key: str) -> Iterator[dict[str, Any]]:
    listed = mapping.get(key)
    return (each for each in (listed if isinstance(listed, list) else ()) if isinstance(each, dict))


def at_another_time(source: str) -> str:
    """The calls for the present time are replaced: SQL's, in Jinja's strings too, and dbt's own."""
    return "".join(_shift_tag(text) if n % 2 else clock.shift_sql(text) for n, text in enumerate(_JINJA.split(source)))


def _shift_tag(tag: str) -> str:
    pieces = _STRING.split(tag)
    for n, text in enumerate(pieces):
        if n % 2 == 0:
            text = _MACRO_NOW.sub(repr(clock.shift_sql("current_timestamp")), text)
            pieces[n] = _PYTHON_NOW.sub(r"(\g<0> + modules.datetime.timedelta(days=2400))", text)
        elif not pieces[n - 1].endswith("dispatch(") and (shifted := clock.shift_sql(text[1:-1])) != text[1:-1]:
            pieces[n] = repr(shifted)
    return "".join(pieces)


def _text(content: bytes) -> str:
    return content.decode(errors="replace")
