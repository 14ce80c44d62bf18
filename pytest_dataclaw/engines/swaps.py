"""`FROM=TO` runs the pipelines that were written for one engine on another."""

from collections.abc import Sequence

from pytest_dataclaw.engines import engine_names, engine_spec
from pytest_dataclaw.errors import SetupError


def read_swaps(given: str | Sequence[str]) -> dict[str, str]:
    swaps: dict[str, str] = {}
    for text in [given] if isinstance(given, str) else given:
        written, _, used = text.lower().partition("=")
        if not {written, used} <= set(engine_names()):
            raise SetupError(f"{text} is not FROM=TO, as in hivesql=hive. The engines are {', '.join(engine_names())}")
        if engine_spec(written).solution != engine_spec(used).solution:
            raise SetupError(f"{text}: {engine_spec(used).label} does not run the solutions of {written}'s pipelines")
        if swaps.setdefault(written, used) != used:
            raise SetupError(f"{written} cannot run on both {swaps[written]} and {used}: make two runs")
    return swaps
