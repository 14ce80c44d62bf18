"""A task's `mutants.yaml`: plausible mistakes, each one edit of the reference."""

from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import Field

from pytest_dataclaw.kinds.front_matter import Strict, load_yaml, validate
from pytest_dataclaw.tables.text import read_text

T = TypeVar("T")


class Mutant(Strict):
    name: str
    why: str = ""
    find: Annotated[str, Field(min_length=1)]
    replace: str


def read_mutants(file: Path, shape: type[list[T]]) -> list[T]:
    return validate(shape, load_yaml(read_text(file), file) or [], file) if file.is_file() else []
