"""Names of classes that load only when asked for, with room for other packages' entry points."""

from collections.abc import Mapping
from functools import cached_property
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import Generic, TypeVar

from pytest_dataclaw.errors import SetupError

T = TypeVar("T")


class Registry(Generic[T]):
    def __init__(self, noun: str, builtin: Mapping[str, str]) -> None:
        self._noun = noun
        self._builtin = builtin

    @cached_property
    def _targets(self) -> dict[str, str]:
        added = {point.name: point.value for point in entry_points(group=f"pytest_dataclaw.{self._noun}s")}
        return {**added, **self._builtin}

    def names(self) -> list[str]:
        return sorted(self._targets)

    def load(self, name: str) -> type[T]:
        target = self._builtin.get(name) or self._targets.get(name)
        if target is None:
            raise SetupError(f"unknown {self._noun} {name!r}: choose from {', '.join(self.names())}")
        found: type[T] = resolve_name(target)
        return found
