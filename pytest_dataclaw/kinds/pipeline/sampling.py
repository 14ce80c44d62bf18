"""A seeded sample of a task's rows, for replaying a task that has no hidden data. Foreign keys stay whole."""

import random
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from pytest_dataclaw.engines import Dataset
from pytest_dataclaw.engines.sql.script import Dialect, split, strip_literals

SHARE = 0.6
_LITERAL_ROWS = re.compile(
    r"(?:insert|replace)\b[^(]*?([\w.`\"]+)\s*(?:partition\s*\(.*?\)\s*)?(?:\([^)]*\)\s*)?values\b"
    r"|copy\s+([\w.\"]+)\s*(?:\([^)]*\)\s*)?from\s+stdin\b",
    re.I | re.S,
)
_PARTITIONED = re.compile(r"alter\s+table\s+(?:only\s+)?([\w.\"]+)\s+attach\s+partition\b", re.I)
_REFERENCED = re.compile(r"\breferences\s+([\w.`\"]+)", re.I)


def sampled(data: Dataset, loaded: Mapping[str, pa.Table], dialect: Dialect, seed: int) -> Dataset:
    """`loaded` is the tables as the engine holds them, so that rows given by INSERT or COPY are sampled too."""
    statements = _statements(data, dialect)
    declared = {
        _short(name) for statement in statements for name in _REFERENCED.findall(strip_literals(statement, dialect))
    }
    data = without_literal_rows(data, loaded, dialect)
    return replace(data, tables=sample_rows(data.tables, seed, declared))


def without_literal_rows(data: Dataset, loaded: Mapping[str, pa.Table], dialect: Dialect) -> Dataset:
    """The same data with all its rows as typed tables, and none in an INSERT or a COPY."""
    statements = _statements(data, dialect)
    inserted = {
        s: found[1] or found[2] for s in statements if (found := _LITERAL_ROWS.match(strip_literals(s, dialect)))
    }
    # `pg_dump` copies rows into the partitions of a table, and the engine lists only the table.
    partitioned = [found[1] for s in statements if inserted and (found := _PARTITIONED.match(s))]
    filled = {_short(name) for name in (*inserted.values(), *partitioned, *data.tables)}
    tables = {name: table for name, table in loaded.items() if _short(name) in filled}
    if inserted:
        data = replace(data, ddl="\n;\n".join(s for s in statements if s not in inserted), scripts=())
    return replace(data, tables=tables, untyped=frozenset())


def _statements(data: Dataset, dialect: Dialect) -> list[str]:
    return [statement for text in (data.ddl, *data.scripts) for statement in split(text, dialect)]


def sample_rows(tables: Mapping[str, pa.Table], seed: int, whole: set[str]) -> dict[str, pa.Table]:
    """Sample each table, then add back the rows that the kept ones refer to. The tables in `whole` keep every row."""
    rng = random.Random(seed)
    kept = {}
    for name, table in sorted(tables.items()):
        count = table.num_rows if _short(name) in whole else max(1, round(table.num_rows * SHARE))
        chosen = set(rng.sample(range(table.num_rows), min(count, table.num_rows)))
        kept[name] = pa.array([row in chosen for row in range(table.num_rows)], pa.bool_())
    links = list(_links(tables))
    while True:
        before = sum(mask.true_count for mask in kept.values())
        for child, refers, parent, key in links:
            kept[parent] = pc.or_(kept[parent], pc.is_in(key, refers.filter(kept[child]).drop_null()))
        if before == sum(mask.true_count for mask in kept.values()):
            return {name: table.filter(kept[name]) for name, table in tables.items()}


def _links(tables: Mapping[str, pa.Table]) -> Iterator[tuple[str, pa.Array, str, pa.Array]]:
    """A column refers to a unique one if that holds most of its values: files declare no keys."""
    columns = [
        (name, column.combine_chunks().cast(pa.string()))
        for name, table in tables.items()
        for column in table.columns
        if pa.types.is_integer(column.type) or pa.types.is_string(column.type) or pa.types.is_date(column.type)
    ]
    distinct = [(name, values, values.drop_null().unique()) for name, values in columns]
    for parent, key, keys in distinct:
        if len(keys) == len(key) > 0:
            for child, refers, used in distinct:
                if refers is not key and 2 * pc.is_in(used, keys).true_count > len(used):
                    yield child, refers, parent, key


def _short(name: str) -> str:
    return name.lower().rpartition(".")[2].strip('`"')
