"""A task's `mutants.yaml`: plausible mistakes, each one edit of the reference."""

import re
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import Field, field_validator

from pytest_dataclaw.kinds.front_matter import Strict, load_yaml, validate
from pytest_dataclaw.text import read_text

T = TypeVar("T")

CLASSES = (
    "join-fan-out",
    "dropped-rows",
    "wrong-filter",
    "null-handling",
    "duplicate-records",
    "wrong-key",
    "late-correction",
    "point-in-time",
    "time-boundary",
    "unit-or-format",
    "chain-cut-short",
    "wrong-calculation",
    "unsafe-write",
    "hard-coded-value",
)
"""The classes of mistake by which reports count. docs/mistakes.md defines each."""

_CLASS_LINE = re.compile(rb"^  class: [a-z-]+\r?\n", re.MULTILINE)


class Mutant(Strict):
    name: str
    category: Annotated[str | None, Field(alias="class")] = None
    why: str = ""
    find: Annotated[str, Field(min_length=1)]
    replace: str

    @field_validator("category")
    @classmethod
    def _is_a_class(cls, category: str) -> str:
        if category not in CLASSES:
            raise ValueError(f"{category!r} is not a class of mistake: leave it out, or use {', '.join(CLASSES)}")
        return category

    def applies_to(self, reference: str) -> bool:
        return reference.count(self.find) == 1


def read_mutants(file: Path, shape: type[list[T]]) -> list[T]:
    return validate(shape, load_yaml(read_text(file), file) or [], file) if file.is_file() else []


def without_classes(content: bytes) -> bytes:
    """A `mutants.yaml` as the task's hash reads it: labelling a mutant must not outdate the task's stored trials."""
    return _CLASS_LINE.sub(b"", content)
