"""The artifact score of one set of outputs against what is expected."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import pyarrow as pa

from pytest_dataclaw.kinds.pipeline.rules import run_rules
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.truth import Expected
from pytest_dataclaw.kinds.pipeline.warehouse import Snapshot, Tables
from pytest_dataclaw.tables.compare import Comparison, Rules, Tally, compare, same_rows
from pytest_dataclaw.tables.names import align

WEIGHTS = {"executability": 0.05, "schema": 0.05, "rows": 0.50, "numeric": 0.20, "categorical": 0.20}

Parts = Mapping[str, float | None]
"""The score of each part, or None for a part with nothing to measure."""


@dataclass(frozen=True)
class Assessment:
    parts: Parts
    equal: frozenset[str]
    """The outputs that are exactly right."""
    problems: tuple[str, ...]
    """It is empty if all is right."""
    any_right_row: bool


def compared(task: PipelineTask, name: str, expected: pa.Table, actual: pa.Table, *earlier: pa.Table) -> Comparison:
    output = task.keys.outputs[name]
    if output.path:  # An empty file of JSON, or a folder with no parts, cannot name its columns.
        if not expected.num_columns:
            names = dict.fromkeys(actual.column_names or [*output.key, *output.tolerance, *output.ignore])
            expected = pa.table({column: pa.nulls(0) for column in names})
        actual = actual if actual.num_columns else expected.slice(0, 0)
    return compare(expected, actual, Rules(key=output.key, tolerance=output.tolerance, ignore=output.ignore), earlier)


def alike(task: PipelineTask, name: str, one: Tables, other: Tables) -> bool:
    """Whether both have this output, with the same values. Both may be an agent's, and lack any column."""
    if name not in one or name not in other:
        return False
    output = task.keys.outputs[name]
    if None in align([*output.key, *output.tolerance], one[name].column_names):
        return same_rows(one[name], other[name])
    ignore = tuple(column for column in output.ignore if align([column], one[name].column_names) != [None])
    return compare(one[name], other[name], Rules(key=output.key, tolerance=output.tolerance, ignore=ignore)).equal


def assess(task: PipelineTask, right: Expected, left: Snapshot) -> Assessment:
    problems = [left.error] if left.error else []
    measured, equal, any_right_row = [], set(), False
    for name, expected in right.outputs.items():
        earlier = [
            tables[name] for tables in (right.before, right.starter_outputs) if name in tables and tables[name].num_rows
        ]
        actual = left.tables.get(name)
        if actual is None:
            problems += [] if left.error else [f"{name} does not exist"]
            measured.append(_nothing(compared(task, name, expected, expected)))
            continue
        comparison = compared(task, name, expected, actual, *earlier)
        as_before = any(same_rows(actual, table) for table in earlier)
        if comparison.equal:
            equal.add(name)
            # An output that was right from the start earns nothing, even an empty one.
            if not as_before and not (name in right.before and same_rows(actual, right.before[name])):
                measured.append({**_measures(comparison), "schema": 1.0, "rows": 1.0})
        else:
            problems.append(f"{name}: {comparison.explain()}")
            measured.append(_nothing(comparison) if as_before else _measures(comparison))
        any_right_row |= comparison.equal or (comparison.rows > 0 and not as_before)

    parts = {part: _mean([each[part] for each in measured]) for part in ("schema", "rows", "numeric", "categorical")}
    if not measured:
        parts |= {"schema": 1.0, "rows": 1.0}
    if task.grader:
        complaints = run_rules(task.grader, right, left, all_equal=len(equal) == len(right.outputs))
        broken = [f"{name}: {complaint}" for name, complaint in complaints.items() if complaint]
        problems += broken if left.tables else []
        parts["rows"] = (parts["rows"] or 0) * (1 - len(broken) / len(complaints))
    return Assessment(parts, frozenset(equal), tuple(problems), any_right_row)


def lower(one: Parts, other: Parts) -> dict[str, float | None]:
    return {part: min((v for v in (one[part], other[part]) if v is not None), default=None) for part in one}


def total(parts: Parts) -> float:
    if not any(parts[part] for part in ("rows", "numeric", "categorical")):
        return 0.0
    return sum(
        weight * ((parts["rows"] if parts[part] is None else parts[part]) or 0) for part, weight in WEIGHTS.items()
    )


def _measures(comparison: Comparison) -> Parts:
    def share(tally: Tally) -> float | None:
        return tally.right / tally.total if tally.total else None

    numeric, categorical = share(comparison.numeric), share(comparison.categorical)
    return {"schema": comparison.schema, "rows": comparison.rows, "numeric": numeric, "categorical": categorical}


def _nothing(comparison: Comparison) -> Parts:
    return {part: None if score is None else 0.0 for part, score in _measures(comparison).items()}


def _mean(scores: Sequence[float | None]) -> float | None:
    known = [score for score in scores if score is not None]
    return fmean(known) if known else None
