"""The engines. Other packages add theirs under the entry point group `pytest_dataclaw.engines`."""

from pytest_dataclaw.engines.base import Dataset, Engine, Program, QueryError, Result
from pytest_dataclaw.registry import Registry

__all__ = ["Dataset", "Engine", "Program", "QueryError", "Result", "engine_class", "engine_names"]

_ENGINES = Registry[Engine](
    "engine",
    {
        "duckdb": f"{__name__}.duckdb:DuckDB",
        "pyspark": f"{__name__}.spark:PySpark",
        "hivesql": f"{__name__}.spark:HiveSQL",
        "mysql": f"{__name__}.mysql:MySQL",
        "prestosql": f"{__name__}.trino:PrestoSQL",
        "flinksql": f"{__name__}.flink:FlinkSQL",
        "postgres": f"{__name__}.postgres:PostgreSQL",
        "mongodb": f"{__name__}.mongodb:MongoDB",
        "sqlite": f"{__name__}.sqlite:SQLite",
    },
)
engine_class = _ENGINES.load
engine_names = _ENGINES.names
