"""The one reader for the tables that a user or an agent saves."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from pytest_dataclaw.tables import spelling
from pytest_dataclaw.tables.database import Session, session
from pytest_dataclaw.tables.source import Source, is_parquet, with_sources
from pytest_dataclaw.tables.text import TableError

NULL_VALUES = ("", "\\N", "NULL")


def read_table(
    path: Path | str, null_values: Sequence[str] = NULL_VALUES, dates: spelling.DateOrder | None = None
) -> pa.Table:
    """CSV, TSV, JSON Lines or Parquet. The text formats give text columns, for `infer_types` or `conform` to type.

    An unquoted empty cell is always null, and `""` is empty text. `dates` settles an open `03/04/2024`.
    """
    path = Path(path)
    if is_parquet(path):
        return _read_parquet(path)
    with session() as db:
        return with_sources(db, [path], ["", *null_values], lambda sources: _load(db, sources[0], dates))


def _read_parquet(path: Path) -> pa.Table:
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(path) as file:
            return file.read()
    except (pa.ArrowException, OSError) as error:
        raise TableError(f"{path}: cannot be read as Parquet: {error}") from None


def _load(db: Session, source: Source, dates: spelling.DateOrder | None) -> pa.Table:
    table = db.sql(source.query).to_arrow_table()
    if not source.written:
        return table.rename_columns(source.names)
    db.register("loaded", table)
    habits = spelling.habits(db, {name: f"SELECT DISTINCT {name} AS v FROM loaded" for name in table.column_names})
    fields = []
    for name, own in zip(source.names, habits.values(), strict=True):
        notes = {
            "dates": own.order or dates or spelling.shared_order(habits.values()) or "",
            "decimal": "," if spelling.decimal_comma(own, habits.values(), source.semicolons) else ".",
        }
        fields.append(pa.field(name, pa.string(), metadata=notes))
    return pa.Table.from_arrays(table.columns, schema=pa.schema(fields))
