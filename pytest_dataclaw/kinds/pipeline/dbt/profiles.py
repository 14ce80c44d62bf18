"""The profile with which dbt reaches a task's engine."""

from typing import Any
from urllib.parse import urlsplit

from pytest_dataclaw.engines import EngineSpec
from pytest_dataclaw.errors import SetupError

PROFILE = "dataclaw"
TARGET = "prod"

DEFAULT_SCHEMAS = {"duckdb": "main", "postgres": "public", "trino": "default"}
"""By adapter. A table of that schema has a plain name in a task."""


def adapter_for(engine: EngineSpec) -> str:
    if engine.dialect.parser not in DEFAULT_SCHEMAS:
        raise SetupError(f"dbt does not run on {engine.label}: choose the engine duckdb, postgres or prestosql")
    return engine.dialect.parser


def for_file(path: str) -> dict[str, Any]:
    """The settings are those of the engine, so that a query gives the same in both."""
    options = {"threads": 2, "memory_limit": "1GB", "autoinstall_known_extensions": False}
    options["disabled_optimizers"] = "top_n_window_elimination,join_filter_pushdown"
    return _profile({"type": "duckdb", "path": path, "config_options": options})


def for_server(adapter: str, url: str, seconds: float) -> dict[str, Any]:
    """`url` is as `Engine.direct` gives it, with the port filled in."""
    address = urlsplit(url)
    database = address.path.split("/")[1]
    output = {"type": adapter, "host": address.hostname, "port": address.port, "user": address.username}
    if adapter == "postgres":
        own: dict[str, Any] = {"password": address.password, "sslmode": "disable", "retries": 0}
    else:
        own = {"method": "none", "timezone": "UTC", "session_properties": {"query_max_run_time": f"{seconds:.0f}s"}}
    return _profile({**output, "database": database, **own})


def _profile(output: dict[str, Any]) -> dict[str, Any]:
    output = {**output, "schema": DEFAULT_SCHEMAS[output["type"]], "threads": 1}
    return {PROFILE: {"target": TARGET, "outputs": {TARGET: output}}}
