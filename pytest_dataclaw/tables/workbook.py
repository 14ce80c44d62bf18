"""The one sheet of an Excel workbook as CSV text, so that it is then read by the same rules as a CSV file."""

import io
import re
import warnings
from contextlib import closing
from datetime import datetime, time, timedelta
from typing import Any

from pytest_dataclaw.tables.errors import TableError


def sheet_as_csv(data: bytes) -> str:
    sheets = _sheets(data, computed=False)
    if len(sheets) > 1:
        names = ", ".join(map(repr, sheets))
        raise TableError(f"the workbook has several sheets with data ({names}). Save each as a file of its own")
    if not sheets:
        return ""
    [(name, rows)] = sheets.items()
    if formulas := [cell for row in rows for cell in row if cell.data_type == "f"]:
        rows = _sheets(data, computed=True).get(name, [])
        # A formula that gave empty text has no value either, but its type says that it was computed.
        saved = {cell.coordinate for row in rows for cell in row if cell.value is not None or cell.data_type == "str"}
        if unsaved := [cell.coordinate for cell in formulas if cell.coordinate not in saved]:
            raise TableError(f"the formula in {unsaved[0]} has no saved result. Open the workbook and save it again")
    width = max(map(len, rows))
    return "".join(",".join([*map(_spelled, row), *[""] * (width - len(row))]) + "\n" for row in rows)


def _sheets(data: bytes, computed: bool) -> dict[str, list[tuple[Any, ...]]]:
    """The cells of each sheet that has any. `computed` asks for the results of formulas, not for their text."""
    import openpyxl

    sheets = {}
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # openpyxl warns of the styles and extensions that it drops.
            closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=computed)) as book,
        ):
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some programs state too small a range.
                sheets[sheet.title] = list(sheet.iter_rows())
    except Exception as error:  # A damaged workbook raises the errors of zipfile, of the XML parser and of openpyxl.
        raise TableError(f"cannot be read as an Excel workbook: {error}") from None
    return {name: rows for name, rows in sheets.items() if any(cell.value is not None for row in rows for cell in row)}


def _spelled(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        from openpyxl.utils.escape import unescape

        return '"' + unescape(value).replace("\r\n", "\n").replace('"', '""') + '"'
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime) and value.time() == time() and "h" not in cell.number_format.lower():
        return value.date().isoformat()
    if isinstance(value, timedelta):
        minutes, rest = divmod(abs(value), timedelta(minutes=1))
        sign = "-" if value < timedelta() else ""
        return f"{sign}{minutes // 60:02}:{minutes % 60:02}:{str(rest).rpartition(':')[2]}"
    if isinstance(value, int) and re.fullmatch("00+", cell.number_format):  # a code, such as a postal one
        return str(value).zfill(len(cell.number_format))
    return str(value)
