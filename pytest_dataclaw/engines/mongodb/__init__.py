"""MongoDB, over PyMongo. It speaks no SQL: a query is a JSON object, and a table is a collection."""

from collections.abc import Callable, Mapping
from typing import Any

import pyarrow as pa
import pymongo
from bson.errors import BSONError
from pymongo import MongoClient
from pymongo.collection import Collection
from pymongo.errors import InvalidName, OperationFailure, PyMongoError

from pytest_dataclaw.engines import attaching, base
from pytest_dataclaw.engines.attaching import Attaching, Database
from pytest_dataclaw.engines.base import Dataset, QueryError, Result
from pytest_dataclaw.engines.builtin import BUILTIN
from pytest_dataclaw.engines.mongodb import queries
from pytest_dataclaw.engines.mongodb.loading import insert, restore_dump
from pytest_dataclaw.engines.mongodb.server import DEFAULT_DATABASE, SYSTEM_DATABASES, Account, Server
from pytest_dataclaw.engines.sql import failures
from pytest_dataclaw.engines.sql.names import TableName
from pytest_dataclaw.engines.sql.rebooting import Rebooting
from pytest_dataclaw.engines.sql.rows import all_rows, loading
from pytest_dataclaw.engines.sql.script import fill


class MongoDB(Attaching, Rebooting[Server], spec=BUILTIN["mongodb"]):
    mounts_path = False

    def _new_server(self) -> Server:
        return Server(self.sandbox)

    def close(self) -> None:
        self._server.close()
        super().close()

    def wipe(self) -> None:
        self.attached_key = None
        super().wipe()

    def load(self, data: Dataset) -> list[str]:
        if data.ddl.strip() or data.scripts:
            raise QueryError("MongoDB runs no SQL")
        for name in data.tables:
            with loading(name):
                documents = data.typed(name).to_pylist(maps_as_pydicts="lossy")
            collection = self._collection("root", name)
            insert(collection.database, collection.name, documents)
        return []

    def tables(self) -> list[str]:
        databases = [
            name for name in self._server.clients["root"].list_database_names() if name not in SYSTEM_DATABASES
        ]
        names = [f"{database}.{name}" for database in databases for name in self.attached_tables(database)]
        return sorted(name.removeprefix(f"{DEFAULT_DATABASE}.") for name in names)

    def describe(self, table: str) -> Result:
        if table not in self.tables():
            raise QueryError(f"there is no collection {table}")
        stages: list[dict[str, Any]] = [
            {"$limit": 1000},
            {"$project": {"field": {"$objectToArray": "$$ROOT"}}},
            {"$unwind": "$field"},
            {"$group": {"_id": "$field.k", "types": {"$addToSet": {"$type": "$field.v"}}}},
            {"$sort": {"_id": 1}},
            {"$replaceWith": {"column": "$_id", "type": "$types"}},
        ]
        found = list(self._collection("agent", table).aggregate(stages))
        return Result(queries.as_table(found), text="The fields of its first 1,000 documents.")

    def query(self, sql: str, params: Mapping[str, str], timeout: float) -> Result:
        return self._run(fill(sql, params), lambda name: self._collection("agent", name), timeout, base.MAX_QUERY_ROWS)

    def read(self, table: str) -> pa.Table | None:
        if table not in self.tables():
            return None
        found = queries.run(self._collection("agent", table), {"projection": {"_id": 0}}, base.MAX_TABLE_ROWS)
        return all_rows(table, found)

    def attach(self, database: Database) -> None:
        try:
            target = self._client("root")[database.name]
        except InvalidName as error:
            raise QueryError(str(error)) from None
        if database.path:
            restore_dump(target, database.path)
        for name, records in database.tables.items():
            insert(target, name, records)

    def attached_tables(self, database: str) -> list[str]:
        names = self._server.clients["reader"][database].list_collection_names()
        return sorted(name for name in names if not name.startswith("system."))

    def query_attached(self, database: str, query: str, timeout: float) -> Result:
        def collection(name: str) -> Collection[Any]:
            # MongoDB would find no documents in it, and a slip of the pen would look like an answer.
            if name not in (known := self.attached_tables(database)):
                raise QueryError(f"there is no collection {name!r}: choose from {', '.join(known)}")
            return self._client("reader")[database][name]

        return self._run(query, collection, timeout, attaching.MAX_ATTACHED_ROWS)

    def _client(self, account: Account) -> MongoClient[Any]:
        self._used = True
        return self._server.clients[account]

    def _collection(self, account: Account, table: str) -> Collection[Any]:
        name = TableName.parse(table)
        return self._client(account)[name.database or DEFAULT_DATABASE][name.table]

    def _run(self, text: str, collection: Callable[[str], Collection[Any]], timeout: float, limit: int) -> Result:
        def run(statement: str, last: bool) -> Result:
            try:
                query = queries.parse(statement)
                return queries.run(collection(query["collection"]), query, limit)
            except (PyMongoError, BSONError, OverflowError, TypeError, ValueError) as error:
                raise QueryError(self._explain(error, timeout)) from None

        with pymongo.timeout(max(timeout, 0.001)):
            return failures.run_each(queries.split_queries(text), run)

    def _explain(self, error: Exception, timeout: float) -> str:
        if isinstance(error, PyMongoError) and error.timeout:
            return failures.timed_out(timeout)
        if isinstance(error, OperationFailure):
            return str((error.details or {}).get("errmsg", error))
        gone = isinstance(error, PyMongoError) and self._server.process.wait(2) is not None
        return failures.died(self.label) if gone else str(error)
