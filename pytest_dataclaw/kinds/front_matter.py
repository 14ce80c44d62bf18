"""Read a `task.md`: YAML front matter, then the request."""

import difflib
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.base import DEFAULT_TIMEOUT
from pytest_dataclaw.text import read_text

T = TypeVar("T")
Language = Literal["en", "zh"]
Domain = Literal["ops", "analytics", "security", "content", "ads"]
Difficulty = Literal["easy", "medium", "hard"]
Family = Literal["tune", "resolve", "ask", "migrate", "operate"]

_PARTS = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$(.*)", re.DOTALL | re.MULTILINE)


class Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class FrontMatter(Strict):
    """The keys that every kind has. A kind subclasses it for the rest."""

    kind: str = "pipeline"
    title: str = ""
    technique: str = ""
    language: Language = "en"
    domain: Domain | None = None
    difficulty: Difficulty | None = None
    timeout: Annotated[float, Field(gt=0, allow_inf_nan=False)] = DEFAULT_TIMEOUT
    threshold: Literal["solved"] | Annotated[float, Field(ge=0, le=1)] = 0.5

    def task_fields(self, manifest: Path) -> dict[str, Any]:
        """The arguments of `Task` that follow from these keys and the folder."""
        shared = self.model_dump(include={"kind", "title", "language", "domain", "difficulty", "timeout", "threshold"})
        return {"id": manifest.parent.name, "manifest": manifest, "sources": (manifest.parent,), **shared}


def read_manifest(manifest: Path) -> tuple[dict[str, Any], str]:
    """The front matter and the request."""
    return _split(read_text(manifest), manifest)


@lru_cache(maxsize=1)
def _split(text: str, manifest: Path) -> tuple[dict[str, Any], str]:
    parts = _PARTS.match(text)
    if not parts:
        raise TaskError(f"{manifest}: no front matter: begin with a line ---, then engine: and outputs:, then ---")
    keys = load_yaml("\n" + parts[1], manifest)
    if not isinstance(keys, dict):
        raise TaskError(f"{manifest}: the front matter must be lines of key: value")
    if not parts[2].strip():
        raise TaskError(f"{manifest}: there is no request after the front matter")
    return keys, parts[2].strip()


def load_yaml(text: str, file: Path) -> Any:
    """Every scalar stays text, so that `20240309`, `007`, `1.10` and `no` reach a task as they were written."""
    try:
        return yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise TaskError(f"{file}{line}: not valid YAML: {error.problem}") from None
    except yaml.YAMLError as error:
        raise TaskError(f"{file}: not valid YAML: {error}") from None


def duplicate_keys(file: Path) -> list[tuple[str, int, bool]]:
    """Each repeated key of a YAML file or of front matter, with its line and whether its values differ."""
    found = []

    class Loader(yaml.BaseLoader):
        def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
            mapping, seen = super().construct_mapping(node, True), {}  # type: ignore[var-annotated]
            for key, value_node in node.value:
                value = self.construct_object(value_node)
                if key.value in seen:
                    found.append((key.value, key.start_mark.line + 1, seen[key.value] != value))
                seen[key.value] = value
            return mapping

    text = read_text(file)
    parts = _PARTS.match(text) if file.suffix == ".md" else None
    with suppress(yaml.YAMLError):
        yaml.load(text[: parts.end(1)] if parts else text, Loader)
    return found


def validate(shape: type[T], value: Any, file: Path) -> T:
    """Check a value against a pydantic model or any type, with errors that name the file and the key."""
    try:
        return _adapter(shape).validate_python(value)  # type: ignore[no-any-return,arg-type]
    except ValidationError as error:
        problems = []
        for problem in error.errors():
            where = ".".join(map(str, problem["loc"]))
            if problem["type"] == "extra_forbidden":
                close = difflib.get_close_matches(where, getattr(shape, "model_fields", ()), 1)
                problems.append(f"unknown key {where}" + (f" (did you mean {close[0]}?)" if close else ""))
            elif problem["type"] == "missing":
                problems.append(f"the key {where} is missing")
            else:
                problems.append(f"{where}: {problem['msg'].removeprefix('Value error, ')}".removeprefix(": "))
        raise TaskError(f"{file}: {'; '.join(problems)}") from None


_adapter = lru_cache(maxsize=32)(TypeAdapter)
