"""Add a mistake to an unsolved grade, in the same way for every kind of task."""

from collections.abc import Callable
from dataclasses import replace

from pytest_dataclaw.errors import DceError
from pytest_dataclaw.interrupts import stop_if_interrupted
from pytest_dataclaw.kinds.base import Grade
from pytest_dataclaw.kinds.mutants import Mutant
from pytest_dataclaw.results.record import Mistake


def explained(grade: Grade, *searches: Callable[[], Mistake | None]) -> Grade:
    """The grade with the first mistake that a search finds. A search that fails leaves a warning and nothing else."""
    if grade.solved:
        return grade
    for search in searches:
        try:
            mistake = search()
        except Exception as error:  # The verdict stands, whatever went wrong.
            stop_if_interrupted()
            cause = str(error) if isinstance(error, DceError) else repr(error)
            warning = f"the search for the mistake failed: {cause}"
            grade = replace(grade, warnings=list(dict.fromkeys([*grade.warnings, warning])))
        else:
            if mistake:
                return replace(grade, mistake=mistake)
    return grade


def named_after(mutant: Mutant) -> Mistake:
    return Mistake(name=mutant.name, why=mutant.why, category=mutant.category)
