"""Tables from engines whose columns have no fixed type: SQLite's rows and MongoDB's documents."""

import json
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from pytest_dataclaw.engines.sql.failures import VALUE_ERRORS


class _Value(pa.ExtensionScalar):  # type: ignore[misc]
    def as_py(self, **_: object) -> Any:
        return None if self.value is None else json.loads(self.value.as_py())


class _Any(pa.ExtensionType):  # type: ignore[misc]
    """Each value keeps its own JSON type. A struct would give every document the keys of all the others."""

    def __init__(self) -> None:
        super().__init__(pa.large_string(), "dataclaw.any")

    def __arrow_ext_serialize__(self) -> bytes:
        return b""

    @classmethod
    def __arrow_ext_deserialize__(cls, storage_type: pa.DataType, serialized: bytes) -> "_Any":
        return cls()

    def __arrow_ext_scalar_class__(self) -> type[_Value]:
        return _Value


def schemaless_table(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> pa.Table:
    columns = list(zip(*rows, strict=True)) if rows else [()] * len(names)
    return pa.Table.from_arrays([_column(values) for values in columns], names=list(names))


def _column(values: Sequence[Any]) -> pa.Array:
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {int, float} or (len(kinds) <= 1 and not kinds & {list, dict}):
        try:
            return pa.array(values)
        except VALUE_ERRORS:
            pass
    texts = [None if value is None else json.dumps(value, default=_as_text) for value in values]
    return pa.ExtensionArray.from_storage(_Any(), pa.array(texts, pa.large_string()))


def _as_text(value: object) -> str:
    return value.hex() if isinstance(value, bytes) else str(value)
