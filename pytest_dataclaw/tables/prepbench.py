"""Judge a folder of outputs against a PrepBench case, by PrepBench's rules and by the strict ones."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.tables import upstream
from pytest_dataclaw.tables.columns import Family
from pytest_dataclaw.tables.comparison import Comparison, Rules
from pytest_dataclaw.tables.files import compare_files
from pytest_dataclaw.tables.survey import Hints
from pytest_dataclaw.tables.text import TableError, read_text

_FAMILIES: dict[str, Family] = {
    "number": "number",
    "text_exact": "text",
    "text_norm": "caseless",
    "date": "time",
    "datetime": "time",
    "text_date": "time",
    "boolean": "boolean",
}


@dataclass(frozen=True)
class Output:
    """One expected file, as config.json describes it."""

    path: Path
    key: tuple[str, ...]
    types: Mapping[str, str]


@dataclass(frozen=True)
class Verdict:
    passed: bool
    error_type: str = ""
    """PrepBench's name for the first fault. The strict rules add EXTRA_COLUMNS."""
    message: str = ""


@dataclass(frozen=True)
class Verdicts:
    prepbench: Verdict
    strict: Verdict
    comparisons: Mapping[str, Comparison] = field(default_factory=dict)
    """The strict comparison of each output that could be read, by file name."""


def read_case(gt_dir: Path) -> list[Output]:
    """Raises `TaskError` if config.json is malformed, or does not describe the folder's CSV files."""
    config = gt_dir / "config.json"
    try:
        files = json.loads(read_text(config))["files"]
        outputs = {
            name: Output(gt_dir / name, tuple(spec["key"]), dict(spec["columns"])) for name, spec in files.items()
        }
    except OSError as error:
        raise TaskError(f"{config}: {error.strerror}. It lists each output's key and columns") from None
    except json.JSONDecodeError as error:
        raise TaskError(f"{config}: not JSON: {error}") from None
    except (KeyError, TypeError, AttributeError, ValueError):
        raise TaskError(f'{config}: it must be {{"files": {{NAME: {{"key": [...], "columns": {{...}}}}}}}}') from None
    present = _csv_names(gt_dir)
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
        if unknown := [kind for kind in output.types.values() if str(kind).partition(":")[0] not in _FAMILIES]:
            raise TaskError(f"{config}: {name} has the type {unknown[0]!r}. Use one of {', '.join(_FAMILIES)}")
    return [outputs[name] for name in present]


def judge(gt_dir: Path, result_dir: Path) -> Verdicts:
    """A fault of the outputs is a verdict. A fault of the case raises `TaskError`."""
    outputs = read_case(gt_dir)
    wanted, given = [output.path.name for output in outputs], _csv_names(result_dir)
    comparisons, faults = {}, []
    for output in outputs:
        name = output.path.name
        if name in given:
            try:
                found = comparisons[name] = _compare(output, result_dir / name)
            except TableError as error:
                if str(error).startswith(str(output.path)):
                    raise TaskError(str(error)) from None
                faults.append(Verdict(False, "READ_ERROR", str(error).replace(str(result_dir / name), name)))
            else:
                faults += [] if found.equal else [Verdict(False, _error_type(found), f"{name}: {found.explain()}")]
    if given != wanted:
        kind = "NOT_FOUND" if not given else "FILE_COUNT_MISMATCH" if len(given) != len(wanted) else "MISSING_FILE"
        fault = Verdict(False, kind, f"expected the files {wanted} and found {given[:20]}")
        return Verdicts(fault, fault, comparisons)
    return Verdicts(_by_upstream(outputs, result_dir), faults[0] if faults else Verdict(True), comparisons)


def _csv_names(folder: Path) -> list[str]:
    files = folder.iterdir() if folder.is_dir() else ()
    return sorted(path.name for path in files if path.suffix.lower() == ".csv" and path.is_file())


def _compare(output: Output, actual: Path) -> Comparison:
    families = {name.strip(): _FAMILIES[kind.partition(":")[0]] for name, kind in output.types.items()}
    return compare_files(output.path, actual, Rules(key=output.key), Hints(families, usual_dates="day-first"))


def _error_type(found: Comparison) -> str:
    if found.missing_columns or found.extra_columns:
        return "MISSING_COLUMNS" if found.missing_columns else "EXTRA_COLUMNS"
    if found.expected_rows != found.actual_rows:
        return "ROW_COUNT_MISMATCH"
    return "VALUE_MISMATCH" if found.wrong_values else "KEY_MISMATCH"


def _by_upstream(outputs: list[Output], result_dir: Path) -> Verdict:
    for output in outputs:
        try:
            upstream.check(output.path, result_dir / output.path.name, output.key, output.types)
        except upstream.Rejected as rejected:
            return Verdict(False, rejected.args[0], f"{output.path.name}: {rejected.args[1]}")
        except KeyError as error:
            raise TaskError(f"{output.path}: no column {error}, though config.json lists it") from None
    return Verdict(True)
