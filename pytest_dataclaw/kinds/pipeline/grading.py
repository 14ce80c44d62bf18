"""Grade a pipeline: the tables that the agent left, the replay of its solution, and how it worked."""

from dataclasses import dataclass, replace
from statistics import fmean

from pytest_dataclaw.engines import Program
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.base import Grade, Submission
from pytest_dataclaw.kinds.bench import Bench
from pytest_dataclaw.kinds.pipeline.artifact import Assessment, alike, assess, lower, total
from pytest_dataclaw.kinds.pipeline.data import fingerprint
from pytest_dataclaw.kinds.pipeline.process import needed_inputs, process_parts
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.world import Left, Tables, World, Worlds
from pytest_dataclaw.tables.compare import same_rows


@dataclass(frozen=True)
class Replay:
    left: Left
    assessment: Assessment
    second_run: str | None = None
    """What went wrong when it was run twice."""


def replay(worlds: Worlds, world: World, program: Program, trusted: bool = False) -> Replay:
    task = worlds.task
    left = worlds.run(world, program, trusted)
    assessment = assess(task, world, left)
    if left.error or not task.keys.rerun:
        return Replay(left, assessment)
    again = worlds.run_again(world, program)
    if again.error:
        return Replay(left, assessment, f"the second run failed: {again.error}")
    left = replace(left, changed=left.changed or again.changed)
    if moved := [name for name in left.tables if not alike(task, name, left.tables, again.tables)]:
        parts = lower(assessment.parts, assess(task, world, again).parts)
        return Replay(left, replace(assessment, parts=parts), f"the second run changed {', '.join(moved)}")
    return Replay(left, assessment)


def grade(task: PipelineTask, submission: Submission, bench: Bench) -> Grade:
    worlds, facts = Worlds(task, bench), submission.facts
    if facts.get("data") not in (None, fingerprint(task)):
        raise TaskError(f"{task.folder / 'init'}: the agent worked on other data or params: run the trial again")
    visible = worlds.visible()
    left = Left(submission.tables, tuple(facts["changed"]), facts["layout"], facts["error"])
    seen = assess(task, visible, left)
    parts: dict[str, float | None] = {"executability": None, **seen.parts}
    problems, flags, changed = list(seen.problems), {}, left.changed
    mode, equal, entry = worlds.replay, seen.equal, task.entry(submission.files)

    if mode != "none" and entry is None:
        parts = {part: 0.0 if part == "executability" or score is not None else None for part, score in parts.items()}
        problems.append(f"there is no {task.engine.solution} in the workspace")
    elif mode != "none" and entry:
        with bench.timed("replay"):
            # A sample is no fair test, so without hidden data the scored replay is on all the visible rows.
            world = worlds.hidden() if mode == "hidden" or task.replay_params != task.keys.params else visible
            again = replay(worlds, world, Program(entry, submission.files, world.data.params))
            other, other_tables = (
                (world, again.left.tables) if mode == "hidden" else _on_sample(worlds, submission, entry)
            )
        runs = float(not again.left.error and not again.second_run)
        parts = {"executability": runs, **lower(seen.parts, again.assessment.parts)}
        equal, changed, mode = equal & again.assessment.equal, changed or again.left.changed, mode if other else "none"
        if again.assessment.problems != seen.problems:
            where = "on hidden data" if mode == "hidden" else "on freshly loaded data"
            where += " with other parameters" * (world.data.params != visible.data.params)
            problems += [f"in the replay {where}: {problem}" for problem in again.assessment.problems]
        if again.second_run:
            flags["not-idempotent"] = again.second_run
        whole = {"executability": runs, **again.assessment.parts}
        if _untouched(visible, left) and seen.problems and total(whole):
            flags["not-materialized"] = "the solution was never run, so it gets half of the replay's score"
            parts = {part: score and score / 2 for part, score in whole.items()}
        results = [left.tables, *[again.left.tables] * (world is visible)]
        if other and (name := _hard_coded(task, visible, results, other, other_tables)):
            flags["hard-coded"] = f"{name} is the same on other data, although the right result differs"
    if changed:
        flags["inputs-changed"] = f"{', '.join(changed)} must not be changed"

    artifact = total(parts)
    process = {} if facts["direct"] else _process(task, visible, submission, seen)
    process_score = fmean(score for score in process.values() if score is not None) if process else None
    overall = artifact if process_score is None else task.keys.alpha * artifact + (1 - task.keys.alpha) * process_score
    problems = [f"{flag}: {why}" for flag, why in flags.items()] + problems
    return Grade(
        overall=0.0 if flags.keys() & {"hard-coded", "inputs-changed"} else overall,
        artifact=artifact,
        solved=not problems,
        reason="\n".join(problems) or None,
        process=process_score,
        artifact_parts=parts,
        process_parts=process,
        flags=list(flags),
        replay=mode,
        details={"right_outputs": sorted(equal)},
    )


def _process(task: PipelineTask, world: World, submission: Submission, seen: Assessment) -> dict[str, float | None]:
    built = [name for name, table in submission.tables.items() if table.num_rows or name in seen.equal]
    return process_parts(submission.calls, needed_inputs(task, world), task.keys.outputs, built, seen.any_right_row)


def _on_sample(worlds: Worlds, submission: Submission, entry: str) -> tuple[World | None, Tables]:
    sample = worlds.sample()
    return sample, worlds.run(sample, Program(entry, submission.files, sample.data.params)).tables if sample else {}


def _untouched(world: World, left: Left) -> bool:
    return all(name in world.before and same_rows(table, world.before[name]) for name, table in left.tables.items())


def _hard_coded(task: PipelineTask, visible: World, results: list[Tables], other: World, there: Tables) -> str | None:
    """An output that ignores the data. `results` are the solution's on the visible data, and `there` on the other."""
    for name, table in there.items():
        given = [tables[name] for tables in (other.before, other.supplied) if name in tables]
        if (
            table.num_rows
            and not any(same_rows(table, earlier) for earlier in given)
            and not alike(task, name, other.expected, there)
            and any(alike(task, name, result, there) for result in (*results, visible.expected))
            and not alike(task, name, visible.expected, other.expected)
        ):
            return name
    return None
