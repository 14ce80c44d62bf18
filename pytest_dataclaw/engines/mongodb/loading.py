"""Put documents into MongoDB: from records, or from the folder that `mongodump` wrote."""

import datetime as dt
import gzip
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import bson
from bson import CodecOptions, Decimal128, json_util
from bson.errors import BSONError
from bson.raw_bson import RawBSONDocument
from pymongo.database import Database
from pymongo.errors import OperationFailure

from pytest_dataclaw.engines.base import QueryError

_DUMPED = re.compile(r"([^.].*)\.(bson|metadata\.json)(\.gz)?")


def insert(database: Database[Any], name: str, records: Iterable[Mapping[str, Any]]) -> None:
    """Ids count up unless given, so that two loads of the same records are alike."""
    documents = ({"_id": number, **_stored(record)} for number, record in enumerate(records, 1))
    try:
        _insert(database, name, documents, {})
    except (BSONError, OperationFailure, OverflowError) as error:
        raise QueryError(f"loading {name}: {str(error)[:500]}") from None


def restore_dump(database: Database[Any], folder: Path) -> None:
    """The files are in the folder itself, in the one named for the database, or in the only one that has any."""
    folders = {file.parent for pattern in ("*.bson*", "*/*.bson*") for file in folder.glob(pattern)}
    folders -= {folder / "admin", folder / "config"}
    if folder / database.name in folders:
        folders = {folder / database.name}
    if len(folders) != 1:
        raise QueryError(f"it should hold the .bson files of one database, directly or in a folder {database.name}")
    collections: dict[str, dict[str, Path]] = {}
    for file in sorted(folders.pop().iterdir()):
        if (parts := _DUMPED.fullmatch(file.name)) and not file.name.startswith("system."):
            collections.setdefault(unquote(parts[1]), {})[parts[2]] = file
    for name, files in collections.items():
        try:
            _restore(database, name, files)
        except (BSONError, OperationFailure, EOFError, OSError, ValueError) as error:
            raise QueryError(f"the collection {name}: {str(error)[:500]}") from None


def _restore(database: Database[Any], name: str, files: Mapping[str, Path]) -> None:
    def opened(file: Path) -> Any:
        return gzip.open(file) if file.suffix == ".gz" else file.open("rb")

    metadata: dict[str, Any] = {}
    if "metadata.json" in files:
        with opened(files["metadata.json"]) as stream:
            metadata = json_util.loads(stream.read())
    options = metadata.get("options", {})
    if "viewOn" in options:
        database.command("create", name, **options)
        return
    if "bson" not in files:
        raise ValueError("its .bson file is missing")
    with opened(files["bson"]) as stream:
        _insert(database, name, bson.decode_file_iter(stream, CodecOptions(RawBSONDocument)), options)
    indexes = [index for index in metadata.get("indexes", []) if index.get("name") != "_id_"]
    if indexes:
        database.command("createIndexes", name, indexes=[{k: v for k, v in i.items() if k != "ns"} for i in indexes])


def _insert(database: Database[Any], name: str, documents: Iterable[Any], options: Mapping[str, Any]) -> None:
    database.command("create", name, **options)
    rest = iter(documents)
    while batch := list(islice(rest, 1000)):
        database[name].insert_many(batch, bypass_document_validation=True)


def _stored(value: Any) -> Any:
    match value:
        case Mapping():
            return {str(key): _stored(item) for key, item in value.items()}
        case list() | tuple():
            return list(map(_stored, value))
        case Decimal():
            return Decimal128(value)
        case dt.date() if not isinstance(value, dt.datetime):
            return dt.datetime.combine(value, dt.time())
    return value
