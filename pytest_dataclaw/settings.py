"""What a run was asked to do. The plugin and the dce command both build one, and nothing below them reads options."""

import io
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pytest_dataclaw import bundled
from pytest_dataclaw.errors import SetupError


@dataclass(frozen=True)
class Settings:
    runtime: Literal["auto", "local", "docker"] = "auto"
    no_sandbox: bool = False
    fresh_engine: bool = False
    output: Path = Path("reports")
    suites: tuple[Path, ...] = ()
    seed: int = 0
    threshold: float | Literal["solved"] | None = None

    timeout: float | None = None
    max_turns: int | None = None
    base_url: str | None = None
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


def read_environ(*folders: Path) -> dict[str, str]:
    """The `.env` of each folder, then the process environment; later ones win. Blank values in a file are unset."""
    found: dict[str, str] = {}
    for file in dict.fromkeys(folder / ".env" for folder in folders):
        if file.is_file():
            from dotenv import dotenv_values

            from pytest_dataclaw.tables.text import read_text

            values = dotenv_values(stream=io.StringIO(read_text(file)))
            found |= {name: value for name, value in values.items() if value}
    return found | {name: value for name, value in os.environ.items() if value or name not in found}


def suite_folder(name: str, base: Path = Path()) -> Path:
    folder = bundled.TASKS if name == "builtin" else (base / Path(name).expanduser()).resolve()
    if not folder.is_dir():
        raise SetupError(f"the suite {folder} is not a folder: name a folder of tasks, or builtin")
    return folder
