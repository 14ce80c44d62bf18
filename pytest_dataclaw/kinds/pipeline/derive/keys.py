"""Which columns are keys, and which refer to which. Files declare none, so names, code and values are asked too."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from pytest_dataclaw.kinds.pipeline.derive.logic import Logic
from pytest_dataclaw.kinds.pipeline.warehouse import Tables
from pytest_dataclaw.tables.frames import is_text

FEW = 12
"""A column with no more different values than this is taken for a code or a setting."""

_ID = re.compile(r"(^|[_ ])(id|key|sk|pk|fk)$|^id_|[^\x00-\x7f]id$|编号$")
_MEASURE = re.compile(
    r"(^|[_ ])(amount|amt|bid|price|cost|fee|revenue|sales|total|value|balance|salary|budget|spend|tax|discount|cents"
    r"|fen|usd|qty|quantity|units|weight|kg|grams|size|bytes|mb|distance|km|score|points|latency|ms|us|duration"
    r"|clicks|views|likes|impressions)s?($|[_ ])|金额|价|费|数量|销量|重量|积分"
)


class Column(NamedTuple):
    table: str
    name: str

    def __str__(self) -> str:
        return f"{self.table}.{self.name}"

    @property
    def words(self) -> str:
        """The name in snake case."""
        return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", self.name).lower()

    @property
    def named_as_id(self) -> bool:
        return bool(_ID.search(self.words))

    @property
    def named_as_measure(self) -> bool:
        return bool(_MEASURE.search(self.words)) and not self.named_as_id


@dataclass(frozen=True)
class Keys:
    links: tuple[tuple[Column, Column], ...]
    """A column, and a unique one that it refers to. Where that is in doubt, every likely one is listed."""
    ids: frozenset[Column]
    """The columns of whole numbers that only tell things apart."""

    @property
    def columns(self) -> set[Column]:
        return {*self.ids, *(column for link in self.links for column in link)}


def columns_of(tables: Tables) -> dict[Column, pa.ChunkedArray]:
    return {Column(name, column): rows[column] for name, rows in tables.items() for column in rows.column_names}


def distinct(values: pa.ChunkedArray) -> pa.Array:
    return values.drop_null().unique()


def find_keys(tables: Tables, logic: Logic) -> Keys:
    columns = columns_of(tables)
    used = {c: distinct(v) for c, v in columns.items() if pa.types.is_integer(v.type) or is_text(v.type)}
    unique = {c: values for c, values in used.items() if len(values) == len(columns[c]) > 1 and not c.named_as_measure}
    links = [(child, parent) for child in used for parent in _parents(child, used[child], unique, logic)]
    whole = {c for c, values in used.items() if pa.types.is_integer(values.type) and not is_time(values)}
    ids = {column for column in whole if column.named_as_id}
    while True:
        names = {column.name.lower() for column in ids}
        names |= {other for one, other in logic.pairs if one in names}
        more = {c for c in whole if c.name.lower() in names and not c.named_as_measure}
        more |= {c for link in links if ids.intersection(link) for c in link if c in whole}
        if more <= ids:
            return Keys(tuple(links), frozenset(ids))
        ids |= more


def is_time(values: pa.Array | pa.ChunkedArray) -> bool:
    """Whether all the numbers could be years, `yyyymm`, `yyyymmdd`, or seconds or milliseconds since 1970."""
    low, high = pc.min(values).as_py(), pc.max(values).as_py()
    ranges = [(1990, 2100), (199001, 210012), (19900101, 21001231), (10**9, 3 * 10**9), (10**12, 3 * 10**12)]
    return low is not None and any(first <= low and high <= last for first, last in ranges)


def _parents(child: Column, used: pa.Array, unique: dict[Column, pa.Array], logic: Logic) -> Iterator[Column]:
    """The unique columns that hold most of the child's values, by the strongest evidence that there is."""
    if not len(used):
        return
    name = child.name.lower()
    names = {name, *(other for one, other in logic.pairs if one == name)} - {"id"}
    stems = {_ID.sub("", each) for each in (child.words, *names)} - {""}
    declared, named, by_values = [], [], []
    for parent, keys in unique.items():
        if parent == child or is_text(keys.type) != is_text(used.type):
            continue
        share = pc.is_in(used.cast(pa.string()), keys.cast(pa.string())).true_count / len(used)
        table, key = parent.table.rpartition(".")[2], parent.name.lower()
        if (name, table, key) in logic.foreign_keys or ((name, table, "") in logic.foreign_keys and parent.named_as_id):
            declared.append(parent)
        elif share > 0.5 and (key in names or (key == "id" and any(stem in table for stem in stems))):
            named.append(parent)
        elif share > 0.9 and child not in unique and _evident(child, used, parent, keys):
            by_values.append(parent)
    yield from declared or named or by_values


def _evident(child: Column, used: pa.Array, parent: Column, keys: pa.Array) -> bool:
    """Any small numbers are among the ids from 1 up, so these must also be spread over them."""
    if is_text(used.type):
        return True
    if child.named_as_measure or not parent.named_as_id:
        return False
    if not child.named_as_id and not pc.all(pc.is_in(used.cast(pa.string()), keys.cast(pa.string()))).as_py():
        return False
    spread = len(used) > FEW and 4 * pc.approximate_median(used).as_py() > pc.max(keys).as_py()
    return bool(child.named_as_id or spread or pc.min(keys).as_py() >= 100)
