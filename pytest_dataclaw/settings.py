"""What a run was asked to do. The plugin and the dce command both build one, and nothing below them reads options."""

import io
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from pytest_dataclaw import bundled
from pytest_dataclaw.errors import SetupError


@dataclass(frozen=True)
class Settings:
    """The plugin checks each option against the annotation of the field that it fills."""

    runtime: Literal["auto", "local", "docker"] = "auto"
    no_sandbox: bool = False
    fresh_engine: bool = False
    output: Path = Path("reports")
    suites: tuple[Path, ...] = ()
    seed: Annotated[int, Field(ge=0)] = 0
    threshold: Annotated[float, Field(ge=0, le=1)] | Literal["solved"] | None = None

    timeout: Annotated[float, Field(gt=0, le=1e6)] | None = None
    max_turns: Annotated[int, Field(gt=0)] | None = None
    base_url: Annotated[str, Field(pattern=r"^https?://\S+$")] | None = None
    agent_args: tuple[str, ...] = ()
    agent_cmd: str | None = None
    agent_image: str | None = None
    direct: bool = False
    mounts: tuple[Path, ...] = ()
    inherit: tuple[str, ...] = ()
    allow_hosts: tuple[str, ...] = ()

    mode: Literal["clarified", "interactive", "workflow"] = "clarified"
    rules: Literal["strict", "prepbench"] | None = None
    hints: bool = False

    environ: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The process environment laid over `.env`: the only place where keys are looked up."""
    kind_options: Mapping[str, Any] = field(default_factory=dict)
    """The options that kinds declare, by name. `mode`, `rules` and `hints` are public fields, and are kept there."""
    api: Literal["responses", "messages", "gemini", "chat"] | None = None
    trial_tokens: Annotated[int, Field(gt=0)] | None = None
    no_cache: bool = False

    def with_kind_options(self, values: Mapping[str, Any]) -> Self:
        public = {name: value for name, value in values.items() if hasattr(self, name)}
        given = {name: value for name, value in values.items() if name not in public and value is not None}
        return replace(self, **public, kind_options=given)


def read_environ(*folders: Path) -> dict[str, str]:
    """The `.env` of each folder, then the process environment; later ones win. Blank values in a file are unset."""
    found: dict[str, str] = {}
    for file in dict.fromkeys(folder / ".env" for folder in folders):
        if file.is_file():
            from dotenv import dotenv_values

            from pytest_dataclaw.text import read_text

            values = dotenv_values(stream=io.StringIO(read_text(file)))
            found |= {name: value for name, value in values.items() if value}
    return found | {name: value for name, value in os.environ.items() if value or name not in found}


def suite_folder(name: str, base: Path = Path()) -> Path:
    folder = bundled.TASKS if name == "builtin" else (base / Path(name).expanduser()).resolve()
    if not folder.is_dir():
        raise SetupError(f"the suite {folder} is not a folder: name a folder of tasks, or builtin")
    return folder
