"""Tables as `DESCRIBE FORMATTED` shows them, and their rows as HiveServer2 sends them."""

import json
import re
from collections import defaultdict
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from pytest_dataclaw.engines.spark.layout import TableLayout
from pytest_dataclaw.engines.sql.stored import labelled
from pytest_dataclaw.engines.sql.types import arrow_type
from pytest_dataclaw.tables.types import TableError, conform

_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
_STRING_OR_KEY = re.compile(r'"(?:[^"\\]|\\.)*"|([^\s"{}\[\],:]+)(?=:)')


def read_layout(described: pa.Table) -> TableLayout:
    """Each row has three cells. One that starts with `# ` opens a section, and a parameter's first cell is empty."""
    sections: dict[str, list[list[str]]] = defaultdict(list)
    section = "columns"
    for cells in zip(*described.to_pydict().values(), strict=True):
        first, *rest = ((cell or "").strip() for cell in cells)
        if not first.startswith("# "):
            sections[section].append([first, *rest])
        elif first != "# col_name":
            section = first[2:]
    columns, keys = ([row for row in sections.pop(name, ()) if row[0]] for name in ("columns", "Partition Information"))
    details = [row for rows in sections.values() for row in rows]
    facts = {label.rstrip(":"): value for label, value, _ in details if label}
    options = {key: _unescaped(value) for label, key, value in details if not label}
    view = " ".join(" ".join(row) for row in sections.get("View Information", ())).partition("Expanded Query:")[0]
    fields = [{"name": name, "type": kind, "metadata": {"comment": note}} for name, kind, note in columns + keys]
    buckets = int(facts.get("Num Buckets", 0))
    return TableLayout(
        schema=json.dumps({"fields": fields}),
        partitions=[name for name, *_ in keys],
        provider="hive",
        serde=facts.get("SerDe Library", ""),
        options=options,
        properties={},
        buckets=f"{buckets} by {facts['Bucket Columns']}" if buckets > 0 else "",
        comment=options.get("comment", ""),
        view=" ".join(view.split()).removeprefix("Original Query: "),
        folder=facts.get("Location", "").removeprefix("file:"),
    )


def as_declared(rows: pa.Table, layout: TableLayout) -> pa.Table:
    """Arrays, maps and structs arrive as JSON, except that a map's keys may lack their quotes."""
    spellings = list(layout.spellings.values())
    for place, kind in enumerate(map(arrow_type, spellings)):
        column, name = rows.column(place), rows.field(place).name
        if pa.types.is_nested(kind):
            column = pa.array([text and _STRING_OR_KEY.sub(_quoted, text) for text in column.to_pylist()], pa.string())
        if pa.types.is_nested(kind) or pa.types.is_decimal(kind):
            with suppress(TableError):
                column = conform(pa.table({name: column}), pa.schema({name: kind})).column(0)
            rows = rows.set_column(place, name, column)
        elif name in layout.partitions and pa.types.is_string(kind):
            rows = rows.set_column(place, name, pc.if_else(pc.equal(column, _NULL_PARTITION), None, column))
    return labelled(rows, spellings)


def _quoted(found: re.Match[str]) -> str:
    return f'"{found[1]}"' if found[1] else found[0]


def _unescaped(value: str) -> str:
    """Parameters are shown as Java would spell them in a string."""
    with suppress(ValueError):
        return str(json.loads(f'"{value}"'))
    return value
