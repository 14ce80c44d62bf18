"""What a run was asked to do. The plugin and the dce command both build one, and nothing below them reads options."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal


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
