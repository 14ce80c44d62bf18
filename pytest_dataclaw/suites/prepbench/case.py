"""A PrepBench case: where it lies in a checkout, and the expected files that its config.json describes."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.tables.columns import Family
from pytest_dataclaw.tables.formats import saved_as
from pytest_dataclaw.text import read_text

GT = "src/evaluate/gt"
FAMILIES: dict[str, Family] = {
    "number": "number",
    "text_exact": "text",
    "text_norm": "caseless",
    "date": "time",
    "datetime": "time",
    "text_date": "time",
    "boolean": "boolean",
}


@dataclass(frozen=True)
class ExpectedFile:
    """One expected file, as config.json describes it."""

    name: str
    """What the agent must call its output. The expected table may be saved in another form, at `path`."""
    path: Path
    key: tuple[str, ...]
    types: Mapping[str, str]


def checkout_of(folder: Path) -> Path | None:
    """The PrepBench checkout that this folder is a case of. A case whose data is gone is known by its answers."""
    if not re.fullmatch(r"case_\d+", folder.name) or not folder.is_dir():
        return None
    folder = folder.absolute()
    if folder.parent.name == "data":
        root = folder.parents[1]
        signs = (root / GT, folder / "amb_kb.json", folder / "query_full.md")
        return root if any(sign.exists() for sign in signs) else None
    if folder.parent.match(GT) and not (folder.parents[3] / "data" / folder.name).is_dir():
        return folder.parents[3]
    return None


def read_case(gt_dir: Path, config: Path | None = None) -> list[ExpectedFile]:
    """Raises `TaskError` if config.json is malformed, or does not describe the folder's CSV files."""
    config = config or gt_dir / "config.json"
    try:
        files = json.loads(read_text(config))["files"]
        outputs = {
            name: ExpectedFile(name, saved_as(gt_dir / name), tuple(spec["key"]), dict(spec["columns"]))
            for name, spec in files.items()
        }
    except OSError as error:
        raise TaskError(f"{config}: {error.strerror}. It lists each output's key and columns") from None
    except json.JSONDecodeError as error:
        raise TaskError(f"{config}: not JSON: {error}") from None
    except (KeyError, TypeError, AttributeError, ValueError):
        raise TaskError(f'{config}: it must be {{"files": {{NAME: {{"key": [...], "columns": {{...}}}}}}}}') from None
    present = sorted({*csv_names(gt_dir), *(name for name, output in outputs.items() if output.path.name != name)})
    if not outputs:
        raise TaskError(f"{config}: `files` is empty. List at least one output")
    for name in sorted({*present, *outputs}):
        if name not in present:
            raise TaskError(f"{gt_dir / name}: missing, though config.json lists it")
        if name not in outputs:
            raise TaskError(f"{config}: no entry for {name}. Add one, or remove the file")
        output = outputs[name]
        if not output.key or not all(isinstance(part, str) and part in output.types for part in output.key):
            raise TaskError(f"{config}: the key of {name} must list some of its columns")
        if unknown := [kind for kind in output.types.values() if str(kind).partition(":")[0] not in FAMILIES]:
            raise TaskError(f"{config}: {name} has the type {unknown[0]!r}. Use one of {', '.join(FAMILIES)}")
    return [outputs[name] for name in present]


def csv_names(folder: Path) -> list[str]:
    files = folder.iterdir() if folder.is_dir() else ()
    return sorted(path.name for path in files if path.suffix.lower() == ".csv" and path.is_file())
