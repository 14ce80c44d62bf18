"""The rules of `--dce-check` that prove a legacy job: its result depends neither on row order nor on the clock."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from pytest_dataclaw.kinds.base import Finding
from pytest_dataclaw.kinds.pipeline.legacy.system import LegacySystem
from pytest_dataclaw.kinds.pipeline.play import without_reruns
from pytest_dataclaw.kinds.pipeline.truth import Truth
from pytest_dataclaw.kinds.pipeline.warehouse import Tables
from pytest_dataclaw.text import decode


def check_legacy(
    system: LegacySystem, visible: Truth, reordered: list[Tables], difference: Callable[[list[Tables]], str | None]
) -> Iterator[Finding]:
    """`difference` tells how the outputs of a run differ from the visible truth."""
    scenario, job = without_reruns(visible.scenario), system.job
    if not job.engine.streaming:
        found = next(filter(None, (difference(system.expected(scenario, rows)) for rows in reordered)), None)
        problem = f"on reordered rows the legacy job gives another result (is a tie left open?): {found}"
        yield Finding.of("order-independent", problem if found else None)

    sources = {name: decode(job.files[name].read_bytes()) for name in job.run}
    shifted = {name: job.runner.at_another_time(name, source) for name, source in sources.items()}
    if shifted != sources:
        later = replace(system, edit=lambda name, content: shifted[name].encode() if name in shifted else content)
        found = difference(later.expected(scenario, visible.first.before))
        problem = f"the legacy job gives another result at another time: {found}"
        yield Finding.of("clock-independent", problem if found else None)
