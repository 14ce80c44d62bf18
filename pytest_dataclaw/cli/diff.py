"""dce diff: compare two table files by value."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from pytest_dataclaw.errors import SetupError
from pytest_dataclaw.tables.files import compare_files
from pytest_dataclaw.tables.formats import FORMATS
from pytest_dataclaw.tables.outcome import Rules
from pytest_dataclaw.tables.spelling import DateOrder
from pytest_dataclaw.tables.survey import Hints
from pytest_dataclaw.text import checked_encoding

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

_ORDERS: dict[str, DateOrder] = {"day-first": "day-first", "month-first": "month-first"}
_REPORTED = ("equal", "expected_rows", "actual_rows", "right_rows", "missing_columns", "extra_columns", "wrong_values")


@app.command()
def main(
    expected: Annotated[Path, typer.Argument(help=f"A {FORMATS} file, or a folder of parts.")],
    actual: Annotated[Path, typer.Argument(help="Another, in any of those formats.")],
    key: Annotated[
        str, typer.Option(help="Columns that identify a row, such as a,b. Wrong values are shown by key.")
    ] = "",
    dates: Annotated[
        str, typer.Option(help="day-first or month-first: how to read 03/04/2024 if its column leaves it open.")
    ] = "",
    encoding: Annotated[str, typer.Option(help="The encoding of the text files, if it is not to be detected.")] = "",
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> None:
    """Compare two tables by value, in any order of rows and columns. Exits 0 if equal, 1 if not, 2 if unreadable."""
    if dates and dates not in _ORDERS:
        raise SetupError(f"--dates is {dates!r}. Give day-first or month-first")
    try:
        hints = Hints(dates=_ORDERS.get(dates), encoding=checked_encoding(encoding) if encoding else None)
    except ValueError as error:
        raise SetupError(f"--encoding: {error}") from None
    rules = Rules(key=[name for name in key.split(",") if name.strip()])
    found = compare_files(expected, actual, rules, hints)
    if as_json:
        report = {name: getattr(found, name) for name in _REPORTED}
        print(json.dumps({**report, "differences": [asdict(row) for row in found.differences]}, indent=2))
    else:
        print(found.explain().encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding))
    raise typer.Exit(0 if found.equal else 1)
