"""Judge a folder of outputs against a PrepBench case, by PrepBench's rules and by the strict ones."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.prep.task import PrepTask
from pytest_dataclaw.kinds.saved_tables import csv_text
from pytest_dataclaw.suites.prepbench.case import FAMILIES, ExpectedFile, csv_names
from pytest_dataclaw.suites.prepbench.rules import Verdict, judge_officially
from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.tables.files import compare_files
from pytest_dataclaw.tables.outcome import Comparison, Rules
from pytest_dataclaw.tables.survey import Hints


@dataclass(frozen=True)
class Verdicts:
    prepbench: Verdict
    strict: Verdict

    @classmethod
    def failed(cls, error_type: str, message: str) -> "Verdicts":
        return cls(Verdict(False, error_type, message), Verdict(False, error_type, message))


@contextmanager
def as_csv_files(outputs: Sequence[ExpectedFile], encoding: str | None) -> Iterator[list[ExpectedFile]]:
    """The expected tables as CSV files in one folder, since PrepBench's rules read nothing else."""
    with tempfile.TemporaryDirectory(prefix="dce-expected-") as folder:
        copies = [replace(output, path=Path(folder, output.name)) for output in outputs]
        for output, copy in zip(outputs, copies, strict=True):
            as_it_is = output.path.name == output.name and not encoding
            copy.path.write_bytes(output.path.read_bytes() if as_it_is else csv_text(output.path, encoding).encode())
        try:
            yield copies
        except TaskError as error:
            message = str(error)
            for output, copy in zip(outputs, copies, strict=True):
                message = message.replace(str(copy.path), str(output.path))
            raise TaskError(message) from None


def judge_folder(task: PrepTask, result_dir: Path, hidden: bool = False) -> Verdicts:
    with as_csv_files(task.expected(hidden), task.encoding) as outputs:
        return judge(outputs, result_dir)


def judge(outputs: Sequence[ExpectedFile], result_dir: Path, by_agent: bool = True) -> Verdicts:
    """A fault of the outputs is a verdict. A fault of the case raises `TaskError`.

    The strict rules hold an agent's files to the format that the prompt asks for.
    """
    wanted, given = [output.path.name for output in outputs], csv_names(result_dir)
    faults = []
    for output in outputs:
        name = output.path.name
        if name in given:
            try:
                found = compare_strictly(output, result_dir / name, by_agent)
            except TableError as error:
                if str(error).startswith(str(output.path)):
                    raise TaskError(str(error)) from None
                faults.append(Verdict(False, "READ_ERROR", str(error).replace(str(result_dir / name), name)))
                continue
            if not found.equal:
                faults.append(Verdict(False, _error_type(found), f"{name}: {found.explain()}"))
    if given != wanted:
        kind = "NOT_FOUND" if not given else "FILE_COUNT_MISMATCH" if len(given) != len(wanted) else "MISSING_FILE"
        return Verdicts.failed(kind, f"expected the files {wanted} and found {given[:20]}")
    return Verdicts(judge_officially(outputs, result_dir), faults[0] if faults else Verdict(True))


def compare_strictly(output: ExpectedFile, actual: Path, by_agent: bool) -> Comparison:
    families = {name.strip(): FAMILIES[kind.partition(":")[0]] for name, kind in output.types.items()}
    return compare_files(
        output.path, actual, Rules(key=output.key), Hints(families, usual_dates="day-first", plain_csv=by_agent)
    )


def _error_type(found: Comparison) -> str:
    if found.missing_columns or found.extra_columns:
        return "MISSING_COLUMNS" if found.missing_columns else "EXTRA_COLUMNS"
    if found.expected_rows != found.actual_rows:
        return "ROW_COUNT_MISMATCH"
    return "VALUE_MISMATCH" if found.wrong_values else "KEY_MISMATCH"
