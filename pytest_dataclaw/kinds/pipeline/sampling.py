"""A seeded sample of a task's rows, for replaying a task that has no hidden data. Foreign keys stay whole."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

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
    rng, kept = np.random.default_rng(seed), {}
    for name, table in sorted(tables.items()):
        count = len(table) if _short(name) in whole else max(1, round(len(table) * SHARE))
        kept[name] = rng.permutation(len(table)) < count
    links = _links(tables)
    while True:
        before = sum(map(np.count_nonzero, kept.values()))
        wanted = np.zeros(links.size + 1, bool)
        for name, codes in links.referring:
            wanted[codes[kept[name]]] = True
        for name, codes in links.keys:
            kept[name] |= wanted[codes]
        if before == sum(map(np.count_nonzero, kept.values())):
            return {name: table.filter(pa.array(kept[name])) for name, table in tables.items()}


_Coded = tuple[str, NDArray[np.int32]]
"""A column's table, and a number for each of its values. Values with the same text have the same number."""


@dataclass(frozen=True)
class _Links:
    """Files declare no keys, so the values have to show them."""

    size: int
    """How many different values there are. This number is also the code of a null."""
    keys: list[_Coded]
    """The columns in which no value repeats."""
    referring: list[_Coded]
    """The columns most of whose values are in the keys."""


def _links(tables: Mapping[str, pa.Table]) -> _Links:
    columns = [
        (name, column.combine_chunks().dictionary_encode())
        for name, table in tables.items()
        for column in table.columns
        if pa.types.is_integer(column.type) or pa.types.is_string(column.type) or pa.types.is_date(column.type)
    ]
    texts = [column.dictionary.cast(pa.large_string()) for _, column in columns]
    every = pa.chunked_array(texts, pa.large_string()).combine_chunks().dictionary_encode()
    size, distinct = (
        len(every.dictionary),
        np.split(every.indices.to_numpy(), np.cumsum([*map(len, texts)], dtype=int))[:-1],
    )
    coded, is_key, keys_holding = [], [], np.zeros(size, np.int32)
    for (name, column), values in zip(columns, distinct, strict=True):
        coded.append((name, np.append(values, np.int32(size))[column.indices.fill_null(len(values)).to_numpy()]))
        is_key.append(len(values) == len(column))
        keys_holding[values] += is_key[-1]
    # A key does not refer to itself.
    refers = [2 * np.count_nonzero(keys_holding[v] > key) > len(v) for v, key in zip(distinct, is_key, strict=True)]
    return _Links(size, list(compress(coded, is_key)), list(compress(coded, refers)))


def _short(name: str) -> str:
    return name.lower().rpartition(".")[2].strip('`"')
