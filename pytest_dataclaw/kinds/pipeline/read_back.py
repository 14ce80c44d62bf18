"""The tables that a load makes, as the engine gives them back. They are not read again while they are the same."""

import re

import pyarrow as pa

from pytest_dataclaw.engines import Dataset, Engine
from pytest_dataclaw.engines.sql.script import strip_literals

ReadBack = dict[str, tuple[str, pa.Table]]
"""By table: a token that is the same only for the same rows, and those rows."""

_MAKES_VALUES = re.compile(r"\b(call|copy|default|generated|insert|load|merge|select|trigger|update|values)\b", re.I)


def read_back(engine: Engine, data: Dataset) -> ReadBack:
    """What is known so far. The caller may add to it."""
    return data.once(("read back", engine.name), ReadBack)


def loads_alike(engine: Engine, data: Dataset) -> bool:
    """Whether the tables hold only the given rows, so that every load makes them the same."""
    return engine.loads_as_given and not (
        data.scripts or _MAKES_VALUES.search(strip_literals(data.ddl, engine.dialect))
    )
