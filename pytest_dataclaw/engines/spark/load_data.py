"""`LOAD DATA`, for tables that are stored in another format than their DDL says.

Hive only moves files. Here a table that is text in production may be Parquet, so text is parsed on its way in.
"""

import json
from dataclasses import dataclass
from typing import Any

from pytest_dataclaw.engines.base import QueryError
from pytest_dataclaw.engines.spark.definitions import NULL_FORMAT, REPLACED_SERDE
from pytest_dataclaw.engines.spark.layout import TYPES, TableLayout, literal, spelling

STAGING_TABLE = "default.dce_load_data"

_SERDES = "org.apache.hadoop.hive.serde2"
_DELIMITED = f"{_SERDES}.lazy.LazySimpleSerDe"
_STAND_INS = {
    "lazysimple": _DELIMITED,
    "multidelimit": _DELIMITED,
    "regex": f"{_SERDES}.RegexSerDe",
    "csv": f"{_SERDES}.OpenCSVSerde",
}
_FILE_PROPERTIES = ("input.regex", "field.", "collection.", "colelction.", "mapkey.", "escape", "serialization.")
_CSV_PROPERTIES = ("separatorChar", "quoteChar")


@dataclass(frozen=True)
class Load:
    path: str
    local: bool
    """Without `LOCAL`, the files are moved."""
    overwrite: bool
    table: str
    """As `db.table`."""
    partition: str
    """The `PARTITION` clause as written, if there is one."""

    def statement(self, folder: str) -> str:
        return _load(folder, f"{TYPES.table(self.table)} {self.partition}", self.overwrite)


def preparation(layout: TableLayout) -> dict[str, Any]:
    """What must be done to text files first, as the arguments of the guest's `stage`."""
    properties, serde = _properties(layout), layout.properties.get(REPLACED_SERDE, "").lower()
    skipped = {end: properties.get(f"skip.{end}.line.count", "").strip() for end in ("header", "footer")}
    mapping = {key[8:].lower(): value for key, value in properties.items() if key.startswith("mapping.")}
    return {
        **{end: int(count) if count.isdecimal() else 0 for end, count in skipped.items()},
        "delimiter": properties.get("field.delim", "") if "multidelimit" in serde else "",
        "json_layout": {"schema": json.loads(layout.schema), "keys": mapping} if "json" in serde else None,
    }


def text_statements(load: Load, layout: TableLayout, folder: str) -> list[str]:
    """What loads the text files in a folder. If one fails, `STAGING_TABLE` may be left."""
    properties, serde = _properties(layout), layout.properties.get(REPLACED_SERDE, "")
    if layout.provider.lower() != "hive" or not (layout.format == "parquet" or serde or NULL_FORMAT in properties):
        return [load.statement(folder)]
    columns = ", ".join(
        f"{TYPES.column(field['name'])} {spelling(field['type'], TYPES.column)}"
        for field in layout.fields
        if field["name"] not in layout.partitions
    )
    insert = f"INSERT {'OVERWRITE' if load.overwrite else 'INTO'} TABLE {TYPES.table(load.table)} {load.partition}"
    if "json" in serde.lower():
        mode = "PERMISSIVE" if properties.get("ignore.malformed.json", "").lower() == "true" else "FAILFAST"
        options = f"path {literal(folder)}, mode '{mode}'"
        return [
            f"CREATE TEMPORARY VIEW dce_load_data ({columns}) USING json OPTIONS ({options})",
            f"{insert} SELECT * FROM dce_load_data",
            "DROP VIEW dce_load_data",
        ]
    reader = next((name for kind, name in _STAND_INS.items() if kind in (serde or _DELIMITED).lower()), None)
    if reader is None:
        raise QueryError(f"LOAD DATA cannot read files for {load.table}: {serde} is not installed")
    kept = {key: value for key, value in properties.items() if key.startswith((*_FILE_PROPERTIES, *_CSV_PROPERTIES))}
    kept.setdefault("serialization.format", "1")
    if "multidelimit" in serde.lower():
        kept["field.delim"] = "\x01"
    if NULL_FORMAT in properties:
        kept["serialization.null.format"] = properties[NULL_FORMAT]
    listed = ", ".join(f"{literal(key)}={literal(value)}" for key, value in kept.items())
    return [
        f"CREATE TABLE {STAGING_TABLE} ({columns}) ROW FORMAT SERDE '{reader}' WITH SERDEPROPERTIES ({listed})"
        " STORED AS TEXTFILE",
        _load(folder, STAGING_TABLE, overwrite=False),
        f"{insert} SELECT * FROM {STAGING_TABLE}",
        f"DROP TABLE {STAGING_TABLE}",
    ]


def _properties(layout: TableLayout) -> dict[str, str]:
    return layout.options | layout.properties


def _load(folder: str, target: str, overwrite: bool) -> str:
    return f"LOAD DATA LOCAL INPATH {literal(folder)} {'OVERWRITE ' if overwrite else ''}INTO TABLE {target}"
