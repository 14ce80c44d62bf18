"""The text columns of one table, surveyed together, since one column can settle how another spells its values."""

from collections.abc import Iterable

import pyarrow as pa

from pytest_dataclaw.tables import spelling
from pytest_dataclaw.tables.database import Session
from pytest_dataclaw.tables.parallel import map_columns
from pytest_dataclaw.tables.plain import plainly_typed


class TextColumns:
    def __init__(self, db: Session, table: pa.Table, places: Iterable[int]) -> None:
        self._db = db
        columns = {place: table.column(place) for place in places}
        tried = zip(columns, map_columns(plainly_typed, list(columns.values())), strict=True)
        self.plain = {place: typed for place, typed in tried if typed is not None}
        """The typed values of the columns that need no survey."""
        self._distinct = {
            place: text.cast(pa.large_string()).unique() for place, text in columns.items() if place not in self.plain
        }
        self.formats = {
            place: spelling.ColumnFormat(comma=False if pa.types.is_floating(typed.type) else None)
            for place, typed in self.plain.items()
        }
        if self._distinct:
            owners = [
                pa.repeat(pa.scalar(index, pa.int32()), len(v)) for index, v in enumerate(self._distinct.values())
            ]
            stacked = {"i": pa.chunked_array(owners), "v": pa.chunked_array(self._distinct.values())}
            db.register("distinct_texts", pa.table(stacked))
        self.formats |= spelling.stacked_formats(db, list(self._distinct), "FROM distinct_texts")

    def type_counts(self) -> dict[int, spelling.TypeCounts]:
        """Of the columns that are not plain."""
        return spelling.stacked_type_counts(self._db, list(self._distinct), "FROM distinct_texts")
