"""Leave out some of the things that the data is about, each with every row that refers to it."""

import random
from collections.abc import Collection, Iterator, Mapping

import pyarrow as pa
import pyarrow.compute as pc

from pytest_dataclaw.kinds.pipeline.derive.keys import FEW, Column, Keys, columns_of, distinct
from pytest_dataclaw.kinds.pipeline.warehouse import Tables

_SHARE = 0.15
_SMALLEST_TABLE = 4


def smaller(tables: Tables, keys: Keys, whole: Collection[str], rng: random.Random) -> Iterator[Tables]:
    """Ways to do it, the safest first: whole customers go before single orders, and those before any rows.

    The tables in `whole` lose only rows that refer to something that goes.
    """
    columns = columns_of(tables)
    many = {c for c in keys.columns if c.table not in whole and len(distinct(columns[c])) > FEW}
    parents = {parent for _, parent in keys.links} & many
    children = {child for child, _ in keys.links}
    repeating = {c for c in many - children if len(distinct(columns[c])) < len(columns[c].drop_null())}
    for column in sorted(parents | repeating, key=lambda c: (len(distinct(columns[c])), c)):
        values = distinct(columns[column])
        gone = values.take(_some(len(values), rng))
        alike = [c for c in columns if c == column or (c.name == column.name != "id" and columns[c].type == gone.type)]
        yield _without(tables, keys, {c.table: pc.is_in(columns[c], gone) for c in alike})
    for name, rows in sorted(tables.items(), key=lambda each: -each[1].num_rows):
        if rows.num_rows >= _SMALLEST_TABLE and name not in whole:
            places = pa.array(range(rows.num_rows), pa.int64())
            yield _without(tables, keys, {name: pc.is_in(places, _some(rows.num_rows, rng))})


def _some(count: int, rng: random.Random) -> pa.Array:
    return pa.array(rng.sample(range(count), max(1, round(count * _SHARE))), pa.int64())


def _without(tables: Tables, keys: Keys, chosen: Mapping[str, pa.Array]) -> Tables:
    gone = {name: chosen.get(name, pa.repeat(False, rows.num_rows)) for name, rows in tables.items()}

    def texts(column: Column) -> pa.ChunkedArray:
        return tables[column.table][column.name].cast(pa.string())

    while True:
        before = [pc.sum(mask).as_py() for mask in gone.values()]
        for child, parent in keys.links:
            refers = pc.is_in(texts(child), distinct(texts(parent).filter(gone[parent.table])))
            gone[child.table] = pc.or_(gone[child.table], refers)
        if before == [pc.sum(mask).as_py() for mask in gone.values()]:
            return {name: rows.filter(pc.invert(gone[name])) for name, rows in tables.items()}
