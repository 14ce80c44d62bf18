"""The engines. Other packages add an `Engine` or `EngineSpec` to the entry point group `pytest_dataclaw.engines`."""

from pkgutil import resolve_name
from typing import Any

from pytest_dataclaw.engines.base import Dataset, Engine, Program, QueryError, Result
from pytest_dataclaw.engines.builtin import BUILTIN
from pytest_dataclaw.engines.spec import EngineSpec
from pytest_dataclaw.engines.sql.names import TableName
from pytest_dataclaw.engines.sql.script import Dialect
from pytest_dataclaw.registry import Registry

__all__ = [
    "Dataset",
    "Dialect",
    "Engine",
    "EngineSpec",
    "Program",
    "QueryError",
    "Result",
    "TableName",
    "engine_class",
    "engine_names",
    "engine_spec",
]

_ENGINES = Registry[Any]("engine", {name: spec.driver for name, spec in BUILTIN.items()})
engine_names = _ENGINES.names


def engine_spec(name: str) -> EngineSpec:
    """What an engine is and can do. No driver is imported, unless it is registered in place of a spec."""
    found: Any = BUILTIN.get(name) or _ENGINES.load(name)
    return found if isinstance(found, EngineSpec) else EngineSpec.of(found)


def engine_class(name: str) -> type[Engine]:
    found: Any = _ENGINES.load(name)
    return resolve_name(found.driver) if isinstance(found, EngineSpec) else found  # type: ignore[no-any-return]
