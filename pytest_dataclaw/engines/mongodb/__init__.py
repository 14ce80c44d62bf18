"""MongoDB, over PyMongo. It speaks no SQL: a query is a JSON object, and a table is a collection."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from pytest_dataclaw.engines import attaching, base, failures
from pytest_dataclaw.engines.attaching import Database
from pytest_dataclaw.engines.base import Dataset, Program, QueryError, Result
from pytest_dataclaw.engines.rebooting import Rebooting
from pytest_dataclaw.engines.script import Dialect, fill
from pytest_dataclaw.sandbox import Environment

if TYPE_CHECKING:
    import pyarrow as pa
    from pymongo import MongoClient
    from pymongo.collection import Collection

    from pytest_dataclaw.engines.mongodb.server import Account, Server

_NO_PIPELINES = "MongoDB runs no SQL: it serves question tasks only"


class MongoDB(Rebooting["Server"]):
    name = "mongodb"
    label = "MongoDB"
    version = "8.0"
    dialect = Dialect()
    guide = (
        "A query is a JSON object with `collection`, and either `filter` and its like, or an aggregation `pipeline`."
    )
    environments = (Environment("mongodb", ("mongodb=8.0",)),)
    memory_mb = 1536
    solution = "query.json"
    mounts_path = False

    def _new_server(self) -> Server:
        from pytest_dataclaw.engines.mongodb.server import Server

        return Server(self.sandbox)

    def close(self) -> None:
        self._server.close()
        super().close()

    def load(self, data: Dataset) -> list[str]:
        from pytest_dataclaw.engines.mongodb.loading import insert
        from pytest_dataclaw.engines.rows import typed

        if data.ddl.strip() or data.scripts:
            raise QueryError(_NO_PIPELINES)
        for name in data.tables:
            collection = self._collection("root", name)
            insert(collection.database, collection.name, typed(data, name, None).to_pylist(maps_as_pydicts="lossy"))
        return []

    def tables(self) -> list[str]:
        from pytest_dataclaw.engines.mongodb.server import DEFAULT_DATABASE, SYSTEM_DATABASES

        databases = [
            name for name in self._server.clients["root"].list_database_names() if name not in SYSTEM_DATABASES
        ]
        names = [f"{database}.{name}" for database in databases for name in self.attached_tables(database)]
        return sorted(name.removeprefix(f"{DEFAULT_DATABASE}.") for name in names)

    def describe(self, table: str) -> Result:
        from pytest_dataclaw.engines.mongodb.queries import as_table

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
        return Result(as_table(found), text="The fields of its first 1,000 documents.")

    def query(self, sql: str, params: Mapping[str, str], timeout: float) -> Result:
        return self._run(fill(sql, params), lambda name: self._collection("agent", name), timeout, base.MAX_QUERY_ROWS)

    def run(self, program: Program, timeout: float) -> Result:
        raise QueryError(_NO_PIPELINES)

    def read(self, table: str) -> pa.Table | None:
        from pytest_dataclaw.engines.mongodb.queries import run
        from pytest_dataclaw.engines.rows import too_large

        if table not in self.tables():
            return None
        result = run(self._collection("agent", table), {"projection": {"_id": 0}}, base.MAX_TABLE_ROWS)
        if result.truncated:
            raise too_large(table)
        return result.rows

    def attach(self, database: Database) -> None:
        from pymongo.errors import InvalidName

        from pytest_dataclaw.engines.mongodb.loading import insert, restore_dump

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
        from pytest_dataclaw.engines.mongodb.server import DEFAULT_DATABASE

        database, _, name = table.rpartition(".")
        return self._client(account)[database or DEFAULT_DATABASE][name]

    def _run(self, text: str, collection: Callable[[str], Collection[Any]], timeout: float, limit: int) -> Result:
        import pymongo
        from bson.errors import BSONError
        from pymongo.errors import OperationFailure, PyMongoError

        from pytest_dataclaw.engines.mongodb import queries

        result, statements = Result(), queries.split_queries(text)
        with pymongo.timeout(max(timeout, 0.001)):
            for index, statement in enumerate(statements):
                try:
                    query = queries.parse(statement)
                    result = queries.run(collection(query["collection"]), query, limit)
                except (QueryError, PyMongoError, BSONError, OverflowError, TypeError, ValueError) as error:
                    message = str(error)
                    if isinstance(error, PyMongoError) and error.timeout:
                        message = failures.timed_out(timeout)
                    elif isinstance(error, OperationFailure):
                        message = (error.details or {}).get("errmsg", message)
                    elif isinstance(error, PyMongoError) and self._server.process.wait(2) is not None:
                        message = failures.died(self.label)
                    raise failures.statement_failed(statements, index, message) from None
        return result
