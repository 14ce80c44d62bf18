"""An answer that a task's author saved in any form of a table, as the CSV text that the graders read."""

import csv
import io
from pathlib import Path

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.tables.errors import TableError
from pytest_dataclaw.tables.formats import format_of, unpacked
from pytest_dataclaw.tables.workbook import sheet_as_csv
from pytest_dataclaw.text import decode


def names_its_columns(path: Path) -> bool:
    return path.is_dir() or format_of(path) in ("json", "parquet")


def csv_text(path: Path, encoding: str | None) -> str:
    """Delimited text and a sheet keep their layout, with or without a header."""
    try:
        if names_its_columns(path):
            from pytest_dataclaw.tables.read import read_table

            table, out = read_table(path, (), encoding=encoding), io.StringIO()
            rows = zip(*(column.to_pylist() for column in table.columns), strict=True)
            csv.writer(out, lineterminator="\n").writerows([table.column_names, *rows])
            return out.getvalue()
        data = unpacked(path)
        if format_of(path) == "xlsx":
            return sheet_as_csv(data)
        return decode(data, encoding, errors="strict")
    except UnicodeError as error:
        raise TaskError(
            f"{path}: {error}. Name its encoding with `encoding:` in task.md, or save it as UTF-8"
        ) from None
    except TableError as error:
        raise TaskError(str(error) if str(path) in str(error) else f"{path}: {error}") from None
