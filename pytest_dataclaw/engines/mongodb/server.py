"""The MongoDB server. A wipe starts it on an empty folder, since its journal and log keep what was dropped."""

import secrets
from typing import Any, Literal

import pymongo
from pymongo import MongoClient
from pymongo.errors import PyMongoError

from pytest_dataclaw.engines.sql import failures
from pytest_dataclaw.sandbox import Process, Sandbox

DEFAULT_DATABASE = "dataclaw"
SYSTEM_DATABASES = ("admin", "config", "local")

Account = Literal["root", "agent", "reader"]

_ROLES: dict[Account, str] = {"root": "root", "agent": "readWriteAnyDatabase", "reader": "readAnyDatabase"}
# The plan cache is off because a reader can list it, and would find an earlier trial's queries there.
_OPTIONS = """
    --auth --bind_ip=127.0.0.1 --nounixsocket --quiet --wiredTigerCacheSizeGB=0.25
    --wiredTigerEngineConfigString=log=(prealloc=false,file_max=10MB)
    --setParameter=diagnosticDataCollectionEnabled=false --setParameter=ttlMonitorEnabled=false
    --setParameter=scramSHA256IterationCount=5000 --setParameter=indexBuildMinAvailableDiskSpaceMB=0
    --setParameter=internalQueryDisablePlanCache=true
"""


class Server:
    process: Process

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._port = sandbox.free_port()
        self._host_port = sandbox.connect(self._port)
        self.clients: dict[Account, MongoClient[Any]] = {}
        self._boot()

    def answers(self) -> bool:
        if self.process.wait(0) is not None:
            return False
        try:
            self.clients["root"].admin.command("ping")
        except PyMongoError:
            return False
        return True

    def empty(self) -> None:
        self.close()
        self._sandbox.stop_processes()
        self._sandbox.remove(self._sandbox.scratch, self._sandbox.temporary)
        self._boot()

    def close(self) -> None:
        while self.clients:
            with pymongo.timeout(1):  # It says goodbye to the server, which may be dead.
                self.clients.popitem()[1].close()

    def _boot(self) -> None:
        sandbox = self._sandbox
        argv = [f"{sandbox.prefix('mongodb')}/bin/mongod", f"--dbpath={sandbox.scratch}", f"--port={self._port}"]
        self.process = sandbox.spawn(["sh", "-c", 'exec "$@" >&2', "-", *argv, *_OPTIONS.split()])
        failures.wait_until_ready("MongoDB", self.process, self._ping, (PyMongoError,))
        # Until it has a user, the server lets anyone on its loopback make one.
        with self._client() as first:
            for account, role in _ROLES.items():
                password = secrets.token_hex(16)
                admin = self.clients.get("root", first).admin
                admin.command("createUser", account, pwd=password, roles=[role], mechanisms=["SCRAM-SHA-256"])
                self.clients[account] = self._client(username=account, password=password)

    def _ping(self) -> None:
        with self._client(serverSelectionTimeoutMS=400) as client:
            client.admin.command("ping")

    def _client(self, **options: Any) -> MongoClient[Any]:
        options = {"serverSelectionTimeoutMS": 60_000, "datetime_conversion": "DATETIME_AUTO", **options}
        return MongoClient("127.0.0.1", self._host_port, directConnection=True, retryReads=False, **options)
