"""What an engine is and can do. Collection reads this, so that it need not import a driver."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Self

from pytest_dataclaw.engines.sql.script import Dialect
from pytest_dataclaw.sandbox import Environment


@dataclass(frozen=True, kw_only=True)
class EngineSpec:
    """Only `name`, `driver`, `label` and `memory_mb` are needed."""

    name: str
    """The marker, and the value of `engine:` in a task."""
    driver: str = ""
    """Its subclass of `Engine`, as `module:Class`."""
    label: str
    """The name in categories and prompts, such as `HiveSQL`."""
    version: str = ""
    """It is shown in the prompt, and kept in the record."""
    dialect: Dialect = field(default_factory=Dialect)
    """Where its strings and comments end, so that a script can be cut into statements."""
    guide: str = ""
    """A few sentences for a pipeline's prompt: what runs the code, and how it differs from what one would assume."""
    query_guide: str = ""
    """For a question's prompt: how a query is written, if that is not SQL."""
    environments: tuple[Environment, ...] = ()
    """What the sandbox holds besides the base Python."""
    memory_mb: int
    """The limit of the whole sandbox."""
    solution: str = "solution.sql"
    """The file that solves a pipeline task. Empty if the engine runs no pipelines."""
    jvm: bool = False
    """A worker stops its other JVM engines before it starts this one."""
    embedded: bool = False
    """It has no server and starts at once. Its tasks get the marker `embedded`."""
    writes_files: bool = False
    """Its programs can leave files in the workspace of its sandbox, so an output can be a file."""
    streaming: bool = False
    """The order of rows matters, so the check does not shuffle them. Its tasks get the marker `online`."""
    counters: Mapping[str, str] = field(default_factory=dict, hash=False)
    """What `Engine.metered` counts: each counter's name, and a sentence or two for the prompt on what it includes."""

    @property
    def runs_pipelines(self) -> bool:
        return bool(self.solution)

    @classmethod
    def of(cls, engine: type) -> Self:
        """From the class attributes of an `Engine`."""
        return cls(**{one.name: getattr(engine, one.name) for one in fields(cls) if hasattr(engine, one.name)})
