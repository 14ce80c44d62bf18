"""The one reader for the tables that a user or an agent saves."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from pytest_dataclaw.tables import formats, limits, spelling
from pytest_dataclaw.tables.database import Session, session
from pytest_dataclaw.tables.names import split_prefix
from pytest_dataclaw.tables.opening import with_sources
from pytest_dataclaw.tables.parquet import read_parquet
from pytest_dataclaw.tables.source import FileOptions, Source
from pytest_dataclaw.tables.text_columns import TextColumns

NULL_VALUES = ("", "\\N", "NULL")


def read_table(
    path: Path | str,
    null_values: Sequence[str] = NULL_VALUES,
    dates: spelling.DateOrder | None = None,
    encoding: str | None = None,
    plain_csv: bool = False,
) -> pa.Table:
    """Read a file or a folder of parts. All formats but Parquet give text, for `infer_types` or `conform` to type.

    An unquoted empty cell is always null, and `""` is empty text. `dates` settles an ambiguous `03/04/2024`.
    `plain_csv` is for an agent's output, which is refused unless it is comma-separated UTF-8 under one header line.
    """
    path = Path(path)
    parts = formats.parts_of(path) if path.is_dir() else [formats.Part(path, {})]
    limits.require_file_size(path, [part.path for part in parts])
    if formats.part_format(parts[0].path) == "parquet" and not plain_csv:
        return read_parquet(path, parts)
    options = FileOptions([marker for marker in null_values if marker], encoding, plain_csv)
    with session() as db:
        table = with_sources(db, [(path, options)], lambda sources: _load(db, sources[0], dates))
    prefix, names = split_prefix(table.column_names)
    if prefix and not plain_csv and prefix.lower() == (formats.table_in(path) or "").rpartition(".")[2]:
        return renamed(table, names)
    return table


def renamed(table: pa.Table, names: Sequence[str]) -> pa.Table:
    """The table under other column names, with the notes that the reader left on its columns."""
    fields = [field.with_name(name) for field, name in zip(table.schema, names, strict=True)]
    return pa.Table.from_arrays(table.columns, schema=pa.schema(fields))


def _load(db: Session, source: Source, dates: spelling.DateOrder | None) -> pa.Table:
    limits.require_size(source.label, columns=len(source.names))
    table = db.sql(f"FROM ({source.query}) LIMIT {limits.MAX_ROWS + 1}").to_arrow_table()
    limits.require_size(source.label, len(table))
    if not source.written:
        return table.rename_columns(source.names)
    surveyed = TextColumns(db, table, range(table.num_columns)).formats
    found = [surveyed[place] for place in range(table.num_columns)]
    shared_order = spelling.shared_order(found)
    fields = []
    for name, own in zip(source.names, found, strict=True):
        notes = {
            "dates": own.order or dates or shared_order or "",
            "decimal": "," if spelling.decimal_comma(own, found, source.delimiter == ";") else ".",
        }
        fields.append(pa.field(name, pa.string(), metadata=notes))
    return pa.Table.from_arrays(table.columns, schema=pa.schema(fields))
