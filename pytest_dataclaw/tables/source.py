"""A table as a DuckDB query, and the options by which its file is read."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    """Rows that a query gives as the columns c0, c1..."""

    label: str
    names: tuple[str, ...]
    types: tuple[str | None, ...]
    """DuckDB's names for the columns' types. A column that holds only nulls has None."""
    query: str
    written: bool = False
    """Whether it comes from a text file, where every value is spelled out and none has a type."""
    delimiter: str | None = None
    """The delimiter of a CSV or TSV file."""
    empty_rows: str = "SELECT 0"
    """A query that counts the file's rows of empty cells, which `query` leaves out."""


@dataclass(frozen=True)
class FileOptions:
    null_values: Sequence[str] = ()
    """The cells of a CSV or TSV file that are null, besides an unquoted empty one."""
    encoding: str | None = None
    """It is detected unless it is given."""
    plain_csv: bool = False
    """Whether the file must be comma-separated UTF-8, with its header on line 1 and the same width in every row."""
