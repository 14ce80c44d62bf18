"""Turn a task's visible data into hidden data, one change at a time.

What a column means is guessed from names and values, so no change is trusted: the job runs on each, from the very
files that would be written, and a change that harms the task is taken back.
"""

import random
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from uuid import uuid4

import pyarrow as pa

from pytest_dataclaw import progress
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.pipeline.artifact import alike
from pytest_dataclaw.kinds.pipeline.derive.files import read_files
from pytest_dataclaw.kinds.pipeline.derive.keys import columns_of, distinct, find_keys
from pytest_dataclaw.kinds.pipeline.derive.logic import read_logic
from pytest_dataclaw.kinds.pipeline.derive.measures import other_numbers
from pytest_dataclaw.kinds.pipeline.derive.removal import smaller
from pytest_dataclaw.kinds.pipeline.derive.values import Unchanged, days_between, other_dates, other_ids, other_names
from pytest_dataclaw.kinds.pipeline.mutation import check_mutants
from pytest_dataclaw.kinds.pipeline.play import play
from pytest_dataclaw.kinds.pipeline.scenario import Recipe
from pytest_dataclaw.kinds.pipeline.scoring import Played, judge
from pytest_dataclaw.kinds.pipeline.truth import Truth, Truths
from pytest_dataclaw.kinds.pipeline.warehouse import Tables

_DRAWS = 3
_REMOVALS = 6


@dataclass(frozen=True)
class Hidden:
    notes: list[str]
    """What changed, and why the rest did not."""
    unproven: list[str]
    """The outputs that are the same as on the visible data."""


def derive_hidden(truths: Truths, scratch: Path, folder: Path) -> Hidden:
    """Write `folder`, which must not exist. Raises `TaskError` if no change gives other results."""
    return _Derivation(truths, scratch).write(folder)


class _Derivation:
    def __init__(self, truths: Truths, scratch: Path) -> None:
        self.truths, self.task, self.scratch = truths, truths.task, scratch
        self.visible = truths.visible()
        self.files = read_files(self.task, self.visible)
        conditions = "\n;\n".join(each for night in self.visible.scenario.nights for each in night.expire.values())
        self.logic = read_logic(self.task, self.files.ddl, conditions)
        self.keys = find_keys(self.files.tables, self.logic)
        self.rng = random.Random(truths.seed)
        self.tables, self.truth = self.files.tables, self.visible
        self.notes: list[str] = []

    def write(self, folder: Path) -> Hidden:
        keys, logic, rng = self.keys, self.logic, self.rng
        self._move_dates()
        start = self.truth
        self._change("numbers", (other_numbers(self.tables, keys, logic, rng) for _ in range(_DRAWS)), self._is_fair)
        if same := self._same_outputs(start):
            # Beside other tables, seeds are code lists.
            whole = [*self.task.keys.outputs, *(self.files.seeds if self.visible.scenario.data.tables else ())]
            fewer = islice(smaller(self.tables, keys, whole, rng), _REMOVALS)
            self._change("rows", fewer, lambda tables, truth: self._is_fair(tables, truth, start, len(same)))
        self._change("ids", (other_ids(self.tables, keys, logic, rng) for _ in range(1)), self._keeps_shape)
        self._change("names", (other_names(self.tables, keys, logic, rng) for _ in range(1)), self._keeps_shape)
        same = self._same_outputs(self.visible)
        if len(same) == len(self.task.keys.outputs) or self.tables is self.files.tables:
            problem = f"{self.task.folder}: no safe change of the data gives another result. Write gt/hidden/ yourself"
            raise TaskError("\n  ".join([problem, *self.notes]))
        self.files.write(self.tables, self.scratch / "hidden")
        shutil.copytree(self.scratch / "hidden", folder)
        return Hidden(self.notes, same)

    def _move_dates(self) -> None:
        """With the parameters, so that the replay's day has the cases of the visible one. Else by whole weeks."""
        params, replay_params = self.task.keys.params, self.task.replay_params

        def moved() -> Iterable[Tables]:
            if self.task.keys.steps:
                raise Unchanged("the steps keep theirs")
            days = days_between(params, replay_params)
            if days == 0:
                raise Unchanged("the replay has the same date as its parameter")
            yield other_dates(self.tables, self.logic, days or -7 * self.rng.randrange(5, 50))

        same_params = params == replay_params
        if not self._change("dates", moved(), self._keeps_shape if same_params else None) and not same_params:
            try:
                self.truth = self._worked_out(self.tables)
            except Unchanged as problem:
                cure = "Choose replay_params that the data has rows for"
                raise TaskError(f"{self.task.manifest}: with replay_params, {problem}. {cure}") from None

    def _change(self, what: str, ways: Iterable[Tables], verify: Callable[[Tables, Truth], None] | None) -> bool:
        """Take the first of these ways that passes."""
        reason, candidates = None, iter(ways)
        while True:
            try:
                tables = next(candidates, None)
                if tables is None or not (changes := self._changes(tables)):
                    break
                progress.say(f"trying other {what}")
                truth = self._worked_out(tables)
                if verify:
                    verify(tables, truth)
            except Unchanged as problem:
                reason = problem
                continue
            self.notes.append(f"{what}: {', '.join(changes)}")
            self.tables, self.truth = tables, truth
            return True
        if reason:
            self.notes.append(f"{what} stay, since {reason}")
        return False

    def _changes(self, tables: Tables) -> list[str]:
        fewer = [
            f"{name} keeps {rows.num_rows:,} of {self.tables[name].num_rows:,}"
            for name, rows in tables.items()
            if rows.num_rows != self.tables[name].num_rows
        ]
        before = columns_of(self.tables)
        return fewer or [str(c) for c, values in columns_of(tables).items() if not _identical(values, before[c])]

    def _truth_of(self, tables: Tables) -> Truth:
        name = uuid4().hex  # Results are cached by the scenario's name.
        self.files.write(tables, self.scratch / name)
        try:
            return self.truths.of(Recipe(name, self.task.replay_params, self.scratch / name))
        except TaskError as error:
            first_lines = " ".join(str(error).replace(name, "derived").split())[:300]
            raise Unchanged(f"the task fails: {first_lines}") from None

    def _worked_out(self, tables: Tables) -> Truth:
        """The data must load and keep the contract, and the reference must be solved on it, with rows."""
        task, truth = self.task, self._truth_of(tables)
        if empty := [name for name, rows in truth.first.outputs.items() if not rows.num_rows]:
            raise Unchanged(f"{empty[0]} has no rows")
        is_its_own_truth = not (task.oracle or task.legacy or task.grader or task.keys.rerun)
        if not is_its_own_truth and (problem := reference_problem(self.truths, truth)):
            raise Unchanged(f"the reference is not solved: {problem.splitlines()[0]}")
        return truth

    def _keeps_shape(self, tables: Tables, truth: Truth) -> None:
        """Other ids, dates or names only relabel the result. If they do more, a use of them was missed."""
        for step, before in zip(truth.steps, self.truth.steps, strict=True):
            for name, rows in step.outputs.items():
                if _shape(rows) != _shape(before.outputs[name]):
                    raise Unchanged(f"other ones change more in {name} than its labels")

    def _is_fair(self, tables: Tables, truth: Truth, start: Truth | None = None, same_before: int = 0) -> None:
        task = self.task
        if start and len(self._same_outputs(start, truth)) >= same_before:
            raise Unchanged("the result is the same without some")
        if not task.engine.streaming:
            backwards = self._truth_of({name: rows[::-1] for name, rows in tables.items()})
            if len(self._same_outputs(backwards, truth)) < len(task.keys.outputs):
                raise Unchanged("the result then depends on the order of the rows")
        if task.mutants():
            findings = [list(check_mutants(self.truths, self.visible, [each])) for each in (self.truth, truth)]
            for mutant, before, after in zip(task.mutants(), *findings, strict=True):
                if before.status == "held" != after.status:
                    raise Unchanged(f"the mutant {mutant.name} is then not rejected")

    def _same_outputs(self, other: Truth, truth: Truth | None = None) -> list[str]:
        outputs = (truth or self.truth).first.outputs
        return [name for name in self.task.keys.outputs if alike(self.task, name, other.first.outputs, outputs)]


def reference_problem(truths: Truths, truth: Truth) -> str | None:
    """Why the reference is not solved in this scenario, if it is not."""
    results = play(truth.scenario, truths.task.reference_program(), truths.warehouse, trusted=True)
    judged = judge(truths.task, Played(truth, results))
    return next(iter(judged.assessment.problems), judged.rerun_problem)


def _shape(rows: pa.Table) -> list[tuple[int, int]]:
    """How many values each column has, and how many different ones. Sums of floats differ by noise."""
    counted = [not pa.types.is_nested(kind) and not pa.types.is_floating(kind) for kind in rows.schema.types]
    return [
        (len(values.drop_null()), len(distinct(values)) if count else len(values))
        for values, count in zip(rows.columns, counted, strict=True)
    ]


def _identical(one: pa.ChunkedArray, other: pa.ChunkedArray) -> bool:
    """Arrow's own comparison takes NaN for a change."""
    if pa.types.is_floating(one.type):
        return bool(one.cast(pa.string()).equals(other.cast(pa.string())))
    return bool(one.equals(other))
