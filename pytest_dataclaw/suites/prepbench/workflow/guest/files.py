"""The nodes `input` and `output`."""

from pathlib import Path

import pandas as pd

from .errors import WorkflowError
from .expressions import Frame, Params, labels

_READ_CSV = (
    *("delimiter", "na_values", "keep_default_na", "parse_dates", "dtype"),
    *("skiprows", "header", "on_bad_lines", "quotechar", "escapechar"),
)


def read(params: Params) -> Frame:
    if params["data"] is not None:
        return pd.DataFrame(params["data"])
    path = Path(params["path"])
    if not path.is_file():
        present = sorted(str(file) for file in Path("inputs").rglob("*") if file.is_file())
        raise WorkflowError("input_not_found", f"there is no {path}", f"The original inputs are {present}.", "path")
    for encoding in params["encoding"]:
        try:
            if params["mode"] == "line":
                lines = path.read_text(encoding=encoding).removeprefix("\ufeff").splitlines()
                return pd.DataFrame({"raw": lines[params["skiprows"] :]}, dtype="string")
            return pd.read_csv(path, encoding=encoding, **{name: params[name] for name in _READ_CSV})
        except UnicodeError:
            continue
    raise WorkflowError("input_encoding", f"{path} is not in {params['encoding']}", "List more encodings.", "encoding")


def write(params: Params, table: Frame) -> Frame:
    if shape := params["shape"]:
        enforced = params["schema_enforce"]
        if enforced and shape["columns"] is not None and set(shape["columns"]) != set(map(str, table.columns)):
            found = f"the columns are {list(table.columns)}"
            raise WorkflowError("output_schema", found, "Select exactly schema.columns first.", "schema")
        if params["write_order"] and (order := shape["order"] or shape["columns"]):
            first = labels(table, order, "schema")
            table = table[first + [label for label in table.columns if label not in first and not enforced]]
        if enforced:
            table = table.astype(shape["dtype"])
    table = table.copy()
    for name, form in params["datetime_format"].items():
        if name in table:
            table[name] = pd.to_datetime(table[name], errors="coerce", utc=True).dt.strftime(form)
    Path("result").mkdir(exist_ok=True)
    options = {name: params[name] for name in ("encoding", "lineterminator")}
    table.to_csv(Path("result", params["path"]), index=False, **options)
    return table
