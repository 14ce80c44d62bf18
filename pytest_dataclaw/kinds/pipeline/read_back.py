"""The tables that a load makes, as the engine gives them back. They are not read again while they are the same."""

import re
import weakref

import pyarrow as pa

from pytest_dataclaw.engines import Dataset, Engine
from pytest_dataclaw.engines.sql.script import strip_literals

ReadBack = dict[tuple[str, str], tuple[str, pa.Table]]
"""By engine and table: a token that is the same only for the same rows, and those rows."""

_MAKES_VALUES = re.compile(r"\b(call|copy|default|generated|insert|load|merge|select|trigger|update|values)\b", re.I)

_by_data_set: dict[int, ReadBack] = {}


def read_back(data: Dataset) -> ReadBack:
    """What is known of this very object, for as long as it lives. The caller may add to it."""
    if id(data) not in _by_data_set:
        _by_data_set[id(data)] = {}
        weakref.finalize(data, _by_data_set.pop, id(data))
    return _by_data_set[id(data)]


def fixed_tables(engine: Engine, data: Dataset) -> set[str]:
    """The tables that hold only the given rows, so that every load makes them the same."""
    if not engine.loads_as_given or data.scripts or _MAKES_VALUES.search(strip_literals(data.ddl, engine.dialect)):
        return set()
    return set(data.tables)
