"""One night of a scenario: what happens to the inputs, and to the job."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import pyarrow as pa

EVER = "__ever"
"""With this suffix, a table's name gives the task's own code its expired rows too."""


@dataclass(frozen=True)
class Night:
    number: int
    """From 1. The first night has the data as it is loaded, and no fault."""
    params: Mapping[str, str]
    expire: Mapping[str, str] = field(default_factory=dict)
    """By table, a condition in DuckDB SQL for the rows that go. They go before any arrive."""
    arrive: Mapping[str, pa.Table] = field(default_factory=dict)
    stop_after: tuple[int, ...] | Literal["each"] = ()
    """Before the run that completes, one run is stopped after each of these statements or writes."""
    skip: bool = False
    """No run completes, and nothing is graded."""
    holds: Mapping[str, pa.Table] = field(default_factory=dict)
    """The tables that nights change, as the engine holds them tonight. It is filled when the truth is worked out."""

    @property
    def tables(self) -> list[str]:
        """Those that change tonight."""
        return list(dict.fromkeys([*self.expire, *self.arrive]))

    def __str__(self) -> str:
        values = ", ".join(f"{name}={value}" for name, value in self.params.items())
        return f"night {self.number} ({values})" if values else f"night {self.number}"

    def faults(self, unit: str) -> str | None:
        """What happens to the job tonight, in words. `unit` is what a stop counts."""
        if not self.stop_after:
            return "the job is skipped" if self.skip else None
        counts = " and then ".join(map(str, self.stop_after))
        after = f"each {unit} in turn" if self.stop_after == "each" else f"{unit} {counts}"
        return f"the job is stopped after {after}, and {'does not complete' if self.skip else 'started again'}"
