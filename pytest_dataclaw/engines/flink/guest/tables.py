"""Flink's table definitions: described for the host, and pointed at our files."""

from pathlib import Path
from typing import Any

from .java import Java, kind
from .store import Columns

DEFAULT_DATABASE = "default_database"


def name_of(database: str, table: str) -> str:
    return (table if database == DEFAULT_DATABASE else f"{database}.{table}").lower()


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def file_options(folder: Path) -> dict[str, str]:
    return {"connector": "filesystem", "path": str(folder), "format": "json"}


def columns_of(schema: Any) -> Columns:
    """The columns that a file holds: all but the computed ones."""
    return [
        (column.getName(), column.getDataType().getLogicalType().asSerializableString())
        for column in schema.getColumns()
        if kind(column) != "ComputedColumn"
    ]


def key_of(schema: Any) -> list[str]:
    key = schema.getPrimaryKey().orElse(None)
    return [] if key is None else list(key.getColumns())


def unresolved(definition: Any) -> Any:
    """As it was written. Once resolved it is tied to a mode: only a stream has time attributes."""
    return definition.getOrigin() if kind(definition).startswith("Resolved") else definition


def with_options(java: Java, table: Any, options: dict[str, str]) -> Any:
    """The same table on another connector. It has no partitions, and the old connector's metadata are plain columns."""
    old = table.getUnresolvedSchema()
    schema = java("table.api.Schema").newBuilder()
    for column in old.getColumns():
        if kind(column) == "UnresolvedMetadataColumn":
            schema.column(column.getName(), column.getDataType()).withComment(column.getComment().orElse(None))
        else:
            schema.fromColumns([column])
    for watermark in old.getWatermarkSpecs():
        schema.watermark(watermark.getColumnName(), watermark.getWatermarkExpression())
    if (key := old.getPrimaryKey().orElse(None)) is not None:
        schema.primaryKeyNamed(key.getConstraintName(), key.getColumnNames())
    return java("table.catalog.CatalogTable").of(schema.build(), table.getComment() or None, [], options)
