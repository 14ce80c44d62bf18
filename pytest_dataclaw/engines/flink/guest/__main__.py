"""One JSON request on each line of standard input, and one JSON reply to each."""

import json
import sys
from pathlib import Path
from typing import Any

from py4j.protocol import Py4JJavaError

from .cluster import Cluster, Refused
from .java import Java, explain
from .session import Session
from .store import Store
from .tables import quoted


def serve(cluster: Cluster, store: Store, request: dict[str, Any]) -> Any:
    match request["op"]:
        case "ping":
            return cluster.idle()
        case "wipe":
            return store.wipe()
        case "restore":
            return store.restore()
        case "append":
            return store.append(request["table"], request["rows"])
        case "seal":
            return store.seal()
        case "tables":
            return {name: declared.columns for name, declared in store.declared.items()}
        case "find":
            found = store.declared.get(request["table"])
            return found and {
                "kind": found.definition.getTableKind().name(),
                "identifier": f"{quoted(found.database)}.{quoted(found.table)}",
            }
        case "read":
            return store.read(request["table"])
    session = Session(cluster, store, request["timeout"], request["limit"], loading=request["op"] == "load")
    try:
        for index, statement in enumerate(request["statements"]):
            try:
                session.execute(statement)
            except Refused as error:
                return {"failed": index, "error": str(error)}
            except Py4JJavaError as error:
                return {"failed": index, "error": explain(error.java_exception)}
    finally:
        session.close()
    return {"result": session.result, "notices": session.notices}


def main(prefix: str, scratch: str) -> None:
    cluster = Cluster(Java(Path(prefix), Path(scratch)), Path(scratch))
    store = Store(Path(scratch, "loaded"))
    for line in sys.stdin.buffer:
        print(json.dumps({"value": serve(cluster, store, json.loads(line))}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
