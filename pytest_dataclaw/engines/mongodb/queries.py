"""A MongoDB query: a JSON object with DAB's keys for a find, or with a `pipeline` for an aggregation."""

import json
import re
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

import bson
import pyarrow as pa
from bson import Decimal128, Int64, ObjectId, json_util
from bson.errors import BSONError
from pymongo.collection import Collection

from pytest_dataclaw.engines.base import QueryError, Result
from pytest_dataclaw.engines.sql.rows import take
from pytest_dataclaw.engines.sql.schemaless import schemaless_table

FORM = (
    'a MongoDB query is a JSON object: {"collection": "c", "filter": {...}, "projection": {...}, "sort": {...},'
    ' "skip": 0, "limit": 10}, or {"collection": "c", "pipeline": [...]}. Only "collection" is required'
)

_FIND = {"filter": dict, "projection": dict | list, "sort": dict | list, "skip": int, "limit": int}
_KEYS: dict[str, Any] = {"collection": str, "pipeline": list, **_FIND}
_BETWEEN = re.compile(r"[\s;]*")


def split_queries(text: str) -> list[str]:
    found, at = [], 0
    while (between := _BETWEEN.match(text, at)) and (start := between.end()) < len(text):
        try:
            at = json.JSONDecoder().raw_decode(text, start)[1]
        except (ValueError, RecursionError) as error:
            raise QueryError(f"not valid JSON ({error}): {FORM}") from None
        found.append(text[start:at])
    return found


def parse(text: str) -> dict[str, Any]:
    """Extended JSON, so that `{"$date": ...}` and `{"$oid": ...}` are values."""
    try:
        query = json.loads(text, object_hook=_extended)
    except (BSONError, ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise QueryError(f"not valid Extended JSON: {error}") from None
    if not isinstance(query, dict) or query.get("collection") is None:
        raise QueryError(FORM)
    query = {key: value for key, value in query.items() if value is not None}
    for key, value in query.items():
        if key not in _KEYS or not isinstance(value, _KEYS[key]):
            raise QueryError(f"{key!r} is {'of the wrong type' if key in _KEYS else 'no key of a query'}: {FORM}")
    if not all(isinstance(stage, dict) for stage in query.get("pipeline", ())):
        raise QueryError("each stage of a pipeline is a JSON object")
    if "pipeline" in query and (beside := [key for key in _FIND if query.get(key) and key != "limit"]):
        raise QueryError(f"{beside[0]!r} cannot stand beside a pipeline: make it one of the stages")
    return query


def run(collection: Collection[Any], query: Mapping[str, Any], limit: int) -> Result:
    if "pipeline" in query:
        with collection.aggregate(query["pipeline"], allowDiskUse=True, batchSize=10_000) as results:
            return _fetch(islice(results, query.get("limit") or None), limit)
    options = {key: query[key] for key in _FIND if query.get(key)}
    with collection.find(**options, batch_size=10_000) as found:
        return _fetch(found, limit)


def as_table(documents: list[dict[str, Any]]) -> pa.Table:
    """A column for each top-level field. A field that a document lacks is null."""
    names = list(dict.fromkeys(name for document in documents for name in document))
    return schemaless_table(names, [[_plain(document.get(name)) for name in names] for document in documents])


def _fetch(cursor: Iterable[dict[str, Any]], limit: int) -> Result:
    documents, truncated = take(cursor, limit, size=lambda document: len(bson.encode(document)))
    return Result(as_table(documents), truncated)


def _extended(item: dict[str, Any]) -> Any:
    # As a value, `$regex` would lose the operators beside it, and Python would judge its syntax.
    return item if "$regex" in item else json_util.object_hook(item)


def _plain(value: Any) -> Any:
    match value:
        case ObjectId():
            return str(value)
        case Int64():
            return int(value)
        case Decimal128():
            return value.to_decimal()
    return value
