"""Trials on disk: one folder each, which appears whole or not at all, and is never searched for further records."""

import json
import logging
import os
import secrets
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import UTC, datetime
from fnmatch import fnmatch
from itertools import count
from pathlib import Path, PurePosixPath

from pydantic import ValidationError

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.results.disk import first_problem, json_bytes, partial_path, read_json, write_whole, writing
from pytest_dataclaw.results.names import MARKER, OURS, RECORD, RENAMED, check_inside, safe_part, stored_names
from pytest_dataclaw.results.plan import PLAN_FILES, Planned, parse_plan, tidy_plan
from pytest_dataclaw.results.prices import Price, parse_prices
from pytest_dataclaw.results.record import FORMAT, Record
from pytest_dataclaw.results.wording import one_line

REPORT_FILES = "experiment_report_*.json"
_IDENTITY = ("agent", "model", "category", "task_id", "repeat", "seed", "task_hash", "kind", "engine", "setup")
_TRIAL_CURE = "Restore the file, or delete its folder; --dce-resume runs the trial again."
_REPORT_CURE = f"Name an output folder, or a file such as {REPORT_FILES}."
_FILE_CURE = "Restore the file, or delete it."
_log = logging.getLogger(__name__)


class _NewerFormatError(SetupError):
    """The file is intact, so leaving it out would run and pay for its trial again."""


@dataclass(frozen=True)
class Damage:
    """A record, plan or report that could not be read, and was left out."""

    file: Path
    message: str


@dataclass(frozen=True)
class Run:
    """What some output folders and reports hold together."""

    records: list[Record]
    planned: list[Planned] = field(default_factory=list)
    prices: dict[str, Price] = field(default_factory=dict)
    folders: dict[str, Path] = field(default_factory=dict)
    """Where each trial's files would be, by identity."""
    damaged: list[Damage] = field(default_factory=list)


def identity(record: Record) -> str:
    """A key that is equal for two records of the same trial."""
    return json.dumps([getattr(record, name) for name in _IDENTITY], sort_keys=True)


def graded_at(record: Record) -> datetime:
    return max(_moment(record.started_at), _moment(record.regraded_at))


def new_run_name(model: str | None, repeat: int) -> str:
    name = f"r{repeat}_{datetime.now(UTC):%Y%m%d-%H%M%S}_{secrets.token_hex(4)}"
    return f"{safe_part(model)[:40]}_{name}" if model else name


def trial_folder(record: Record) -> PurePosixPath:
    return PurePosixPath(*map(safe_part, [record.agent, *record.category.split("/"), record.task_id, record.run]))


def write_trial(output: Path, record: Record, files: Mapping[str, bytes]) -> Path:
    if not record.run:
        record = record.model_copy(update={"run": new_run_name(record.model, record.repeat)})
    names = stored_names(files)
    contents = {MARKER: b"", **{names[name]: content for name, content in files.items()}}
    if renamed := {stored: name for name, stored in names.items() if stored != name}:
        contents[RENAMED] = json_bytes(renamed)
    contents[RECORD] = json_bytes(record.model_dump())

    folder, partial = output / trial_folder(record), partial_path(output)
    try:
        with writing(output):
            for name, content in contents.items():
                (partial / name).parent.mkdir(parents=True, exist_ok=True)
                (partial / name).write_bytes(content)
            folder.parent.mkdir(parents=True, exist_ok=True)
            partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    return folder


def saved_files(folder: Path) -> dict[str, Path]:
    """Where each file that was given to `write_trial` lies. Links are left out: we write none."""
    renamed = read_json(folder / RENAMED, _TRIAL_CURE) if (folder / RENAMED).is_file() else {}
    if not isinstance(renamed, dict) or not all(isinstance(name, str) for name in renamed.values()):
        raise SetupError(f"{folder / RENAMED}: should map stored names to the first ones. {_TRIAL_CURE}")
    files = {}
    for parent, _, names in os.walk(folder):
        prefix = Path(parent).relative_to(folder).parts
        for name in names:
            path, stored = Path(parent, name), "/".join([*prefix, name])
            if not OURS.fullmatch(stored) and not path.is_symlink() and path.is_file():
                original = renamed.get(stored, stored)
                check_inside(original)
                files[original] = path
    return dict(sorted(files.items()))


def read_trial(folder: Path) -> tuple[Record, dict[str, bytes]]:
    return read_record(folder), {name: path.read_bytes() for name, path in saved_files(folder).items()}


def replace_record(folder: Path, record: Record) -> Record:
    """Keep the present record as score.<n>.json, and put this one, stamped with the time, in its place."""
    record = record.model_copy(update={"regraded_at": datetime.now(UTC).isoformat()})
    with writing(folder):
        kept = next(path for n in count(1) if not (path := folder / f"score.{n}.json").exists())
        write_whole(kept, (folder / RECORD).read_bytes())
        write_whole(folder / RECORD, json_bytes(record.model_dump()))
    return record


def find_trials(path: Path, damaged: list[Damage] | None = None) -> list[tuple[Path, Record]]:
    """Every readable trial at or below a folder. A damaged one is logged, and added to `damaged`."""
    found = []
    for file in _result_files(path):
        if file.name == RECORD:
            with skipping_damage(file, damaged):
                found.append((file.parent, read_record(file.parent)))
    return found


def load_records(*paths: Path) -> list[Record]:
    return load_run(*paths).records


def load_run(*paths: Path, imported: Iterable[tuple[Path, Record]] = ()) -> Run:
    """Merge output folders and reports. Of one trial's records the newest judged one counts, else the newest.

    `imported` is trials that were read from another program's results, each with the folder of its files.
    """
    found = list(imported)
    planned: list[Planned] = []
    prices: dict[str, Price] = {}
    damaged: list[Damage] = []
    for file in (file for path in paths for file in _sources(path)):
        # A file that the user named must be readable. One that was found in a folder costs only what it held.
        with nullcontext() if file in paths else skipping_damage(file, damaged):
            if file.name == RECORD:
                found.append((file.parent, read_record(file.parent)))
                continue
            document = read_json(file, _REPORT_CURE if file in paths else _FILE_CURE)
            if not fnmatch(file.name, PLAN_FILES):
                found += [(file.parent / trial_folder(one), one) for one in _report_records(document, file, damaged)]
                prices |= parse_prices(document.get("prices") or {}, file)
            planned += parse_plan(document, file)

    # If the agent was changed and its new trial was not judged, the old agent's score must not stand in for it.
    by_age = sorted((record for _, record in found), key=lambda record: _moment(record.started_at))
    newest = {identity(record): record.agent_hash for record in by_age if record.agent_hash}
    found = [(folder, one) for folder, one in found if not one.agent_hash or one.agent_hash == newest[identity(one)]]

    def rank(trial: tuple[Path, Record]) -> tuple[bool, datetime, datetime, str, bool]:
        folder, record = trial
        return record.status == "scored", _moment(record.started_at), graded_at(record), record.run, folder.is_dir()

    best = {identity(record): (folder, record) for folder, record in sorted(found, key=rank)}
    folders = {key: folder for key, (folder, _) in best.items()}
    return Run([best[key][1] for key in sorted(best)], tidy_plan(planned), prices, folders, damaged)


@contextmanager
def skipping_damage(file: Path, damaged: list[Damage] | None) -> Iterator[None]:
    try:
        yield
    except _NewerFormatError:
        raise
    except SetupError as error:
        # The message may quote the file, so it is escaped before a terminal sees it.
        _log.warning("Left out: %s", one_line(str(error)))
        if damaged is not None:
            damaged.append(Damage(file, str(error)))


def _report_records(document: object, file: Path, damaged: list[Damage]) -> Iterator[Record]:
    if not isinstance(document, dict) or not isinstance(document.get("trials"), list):
        raise SetupError(f"{file}: is not a report, for it has no list of trials. {_REPORT_CURE}")
    _check_format(document.get("format", FORMAT), file)
    for trial in document["trials"]:
        with skipping_damage(file, damaged):
            yield _parse_record(trial, file, _FILE_CURE)


def _sources(path: Path) -> list[Path]:
    """A folder's reports only repeat its trials, so they are read only where there are no trials."""
    if not path.exists():
        raise SetupError(f"{path}: there is no such file or folder. {_REPORT_CURE}")
    if not path.is_dir():
        return [path]
    files = list(_result_files(path))
    with_trials = {parent for file in files if file.name == RECORD for parent in file.parents}
    return [file for file in files if not (fnmatch(file.name, REPORT_FILES) and file.parent in with_trials)]


def is_harbor_trial(names: Collection[str]) -> bool:
    """Whether a folder with these files is a trial of Harbor's. Its agent may have written anything below it."""
    return "config.json" in names and "trial.log" in names and RECORD not in names


def _result_files(path: Path) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            raise SetupError(f"{error.filename}: cannot be read ({error.strerror}). Mend its permissions.") from error

    for parent, folders, names in os.walk(path, onerror=unreadable):
        if is_harbor_trial(names):
            folders.clear()
        # CI artifacts often lose hidden files, so a record also marks a trial's folder.
        elif MARKER in names or RECORD in names:
            folders.clear()
            yield Path(parent, RECORD)
        else:
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            yield from (Path(parent, n) for n in sorted(names) if fnmatch(n, PLAN_FILES) or fnmatch(n, REPORT_FILES))


def read_record(folder: Path) -> Record:
    return _parse_record(read_json(folder / RECORD, _TRIAL_CURE), folder / RECORD, _TRIAL_CURE)


def _parse_record(value: object, path: Path, cure: str) -> Record:
    if isinstance(value, dict):
        _check_format(value.get("format", FORMAT), path)
    try:
        record = Record.model_validate(value)
    except ValidationError as error:
        raise SetupError(f"{path}: bad record ({first_problem(error)}). {cure}") from error
    scores = (record.overall_score, record.artifact_score)
    if record.status == "scored" and not all(s is not None and 0 <= round(s, 6) <= 1 for s in scores):
        raise SetupError(f"{path}: {record.task_id} is scored, but its scores are not from 0 to 1. {cure}")
    return record


def _check_format(number: object, path: Path) -> None:
    if number != FORMAT:
        error = _NewerFormatError if isinstance(number, int) and number > FORMAT else SetupError
        raise error(f"{path}: has format {number!r}, and this version reads {FORMAT}. Upgrade pytest-dataclaw.")


def _moment(text: str | None) -> datetime:
    try:
        moment = datetime.fromisoformat(text or "")
    except ValueError:
        moment = datetime.min
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
