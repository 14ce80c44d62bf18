"""The keys that make an input or an output a file, or a folder of parts, in the workspace."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from pytest_dataclaw.kinds.front_matter import Strict
from pytest_dataclaw.sandbox import Files
from pytest_dataclaw.tables.formats import format_of, plain_name

Format = Literal["csv", "tsv", "json", "parquet", "orc"]

PARAMETER = re.compile(r"\$\{(\w+)\}")


def _in_workspace(path: str) -> str:
    """A cluster's absolute path is in the workspace, without its scheme and host."""
    local = re.sub(r"^\w+://[^/]*", "", path)
    parts = [part for part in local.split("/") if part not in ("", ".")]
    if not parts or ".." in parts or re.search(r"[*?]", local) or f"{local}/".startswith("/tmp/"):
        raise ValueError(f"{path!r} is not a file or a folder in the workspace: write a path such as out/totals")
    return "/".join(parts)


class PathKeys(Strict):
    path: Annotated[str, AfterValidator(_in_workspace)] | None = None
    format: Format | None = None
    columns: Annotated[tuple[str, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)] = ()
    """The columns of text that has no header."""
    delimiter: Annotated[str, Field(pattern=r'^[^"\r\n]$')] | None = None

    @property
    def stated_format(self) -> str | None:
        name = Path(self.path or "")
        by_suffix = "orc" if plain_name(name).suffix.lower() == ".orc" else format_of(name)
        return self.format or by_suffix or ("csv" if self.columns or self.delimiter else None)

    @model_validator(mode="after")
    def _describe_a_path(self) -> Self:
        if not self.path and (self.format or self.columns or self.delimiter):
            raise ValueError("format, columns and delimiter describe a file: add path")
        if (self.columns or self.delimiter) and self.stated_format not in ("csv", "tsv"):
            raise ValueError(f"columns and delimiter describe delimited text, not {self.stated_format}")
        return self


class InputKeys(PathKeys):
    path: Annotated[str, AfterValidator(_in_workspace)]

    @model_validator(mode="before")
    @classmethod
    def _path_alone(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str) else value


def check_paths(paths: Iterable[str], params: Collection[str]) -> None:
    seen: list[str] = []
    for path in paths:
        if unknown := [name for name in PARAMETER.findall(path) if name not in params]:
            raise ValueError(f"the path {path} has {unknown[0]}, which params lacks")
        if other := next((one for one in seen if is_under(path, [one]) or is_under(one, [path])), None):
            raise ValueError(f"the paths {other} and {path} overlap: give each input and output its own")
        seen.append(path)


def is_under(name: str, paths: Iterable[str]) -> bool:
    """Whether a file is at or under one of these paths, with any values for their parameters."""
    patterns = (".+".join(map(re.escape, PARAMETER.split(path)[::2])) for path in paths)
    return any(re.match(f"{pattern}(/|$)", name) for pattern in patterns)


def under(files: Files, paths: Collection[str]) -> dict[str, bytes]:
    return {name: data for name, data in files.items() if is_under(name, paths)}


def outside(files: Files, paths: Collection[str]) -> dict[str, bytes]:
    return {name: data for name, data in files.items() if not is_under(name, paths)}
