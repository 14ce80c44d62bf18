"""How often a mistake is named rightly: `python -m benchmarks.mistakes [--seed N] [ENGINE...]`.

A seeded sample of the built-in mutants is played as scripted agents, each with its code reworded. So is each sampled
task's reference, which must be solved and have no mistake. Naming engines plays only their part of the sample.
"""

import argparse
import ast
import builtins
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from pytest_dataclaw import bundled
from pytest_dataclaw.agents import Job, Outcome
from pytest_dataclaw.agents.controls import Reference
from pytest_dataclaw.engines.sql.script import mask
from pytest_dataclaw.kinds import find_manifests, load_task
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.sandbox import open_runtime
from pytest_dataclaw.settings import Settings
from pytest_dataclaw.trial.pool import EnginePool
from pytest_dataclaw.trial.run import run_trial

SETTINGS = Settings(runtime="local")
MUTANTS = 100

_KEYWORDS = re.compile(
    r"(?<![.`\"${])\b(?:SELECT|FROM|WHERE|GROUP|ORDER|PARTITION|BY|HAVING|AND|OR|NOT|NULL|IS|IN|AS|ON|JOIN|LEFT|WITH"
    r"|CASE|WHEN|THEN|ELSE|DISTINCT|OVER|UNION|BETWEEN|DESC)\b"
)
_SUBQUERY_NAME = re.compile(r"(?:\bWITH|\bRECURSIVE|,)\s+(\w+) AS \(\s*SELECT")


class Scripted(Reference):
    """It works as the reference does, with other code."""

    def __init__(self, task: PipelineTask, source: str) -> None:
        super().__init__(SETTINGS)
        self._files = {task.reference.name: source.encode()}

    def work(self, job: Job) -> Outcome:
        script = job.reference()
        return super().work(replace(job, reference=lambda: replace(script, files={**script.files, **self._files})))


def sample(seed: int) -> list[PipelineTask]:
    """A task of each engine in turn, until the tasks have enough mutants."""
    by_engine: dict[str, list[PipelineTask]] = {}
    for manifest in sorted(find_manifests(bundled.TASKS)):
        task = load_task(manifest, SETTINGS)
        if isinstance(task, PipelineTask) and {"core", "embedded"} & set(task.markers):
            by_engine.setdefault(task.engine.name, []).append(task)
    rng, chosen = random.Random(seed), list[PipelineTask]()
    for turn in zip_longest(*(rng.sample(tasks, len(tasks)) for tasks in by_engine.values())):
        for task in filter(None, turn):
            if sum(len(each.mutants()) for each in chosen) < MUTANTS:
                chosen.append(task)
    return sorted(chosen, key=lambda task: task.id)


def reworded(task: PipelineTask, source: str) -> str:
    return _reworded_python(source) if task.reference.suffix == ".py" else _reworded_sql(task, source)


def _reworded_sql(task: PipelineTask, source: str) -> str:
    """Other names for subqueries, other keywords for joins, lower case and other line breaks."""
    code = mask(source, task.engine.dialect)
    own_files = [task.manifest, *(file for file in (task.folder / "init").glob("*.*") if file.is_file())]
    taken = set(re.findall(r"\w+", " ".join(file.read_text(errors="replace") for file in own_files)))
    names = {name for name in _SUBQUERY_NAME.findall(code) if name not in taken and f"{name}(" not in code}

    def word(found: re.Match[str]) -> str:
        text = found[0]
        if text in names:
            return f"{text}_step"
        if text == "JOIN" and code[: found.start()].rstrip().endswith("LEFT"):
            return "outer join"
        return f"\n  {text.lower()}" if _KEYWORDS.match(code, found.start()) else text

    parts, end = [], 0
    for found in re.finditer(r"\w+", code):
        parts += [source[end : found.start()], word(found)]
        end = found.end()
    return "".join(parts) + source[end:]


def _reworded_python(source: str) -> str:
    """Other names for variables, other quotes and layout, and no comments."""
    nodes = list(ast.walk(tree := ast.parse(source)))
    variables = [node for node in nodes if isinstance(node, ast.Name)]
    names = {node.id for node in variables if isinstance(node.ctx, ast.Store)} - set(vars(builtins))
    for node in nodes:  # A name that is also a parameter, a field or a definition would have to change there too.
        names -= {getattr(node, field, None) for field in ("arg", "attr", "name", "asname")}
        if isinstance(node, ast.Global | ast.Nonlocal):
            names -= set(node.names)
    for node in variables:
        if node.id in names:
            node.id = f"my_{node.id}"
    return ast.unparse(tree)


def trials(task: PipelineTask, pool: EnginePool) -> Iterator[tuple[str | None, Record]]:
    """The name of each mutant with its record, after None with that of the reference."""
    reference = task.reference.read_text()
    sources = {None: reference, **{m.name: reference.replace(m.find, m.replace) for m in task.mutants()}}
    pool.make_room(task.engines)
    for name, source in sources.items():
        yield name, run_trial(task, Scripted(task, reworded(task, source)), 1, pool).record


def measure(tasks: Sequence[PipelineTask]) -> Counter[str]:
    counts = Counter[str]()
    with EnginePool(open_runtime(SETTINGS)) as pool:
        for task in tasks:
            for name, record in trials(task, pool):
                named = record.mistake and record.mistake.name
                right = named == name if name else record.solved and not record.mistake
                group = "mutants" if name else "references"
                counts.update([group, f"{group} right"] if right else [group])
                outcome = "right" if right else f"WRONG: {record.mistake or record.reason} {record.warnings}"
                print(f"{task.id} {name or 'reference'}: {outcome}", flush=True)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engines", nargs="*")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    tasks = [task for task in sample(options.seed) if not options.engines or task.engine.name in options.engines]
    counts = measure(tasks)
    print(f"{counts['mutants right']} of {counts['mutants']} mutants were named rightly")
    print(f"{counts['references right']} of {counts['references']} references were solved, with no mistake")


if __name__ == "__main__":
    main()
