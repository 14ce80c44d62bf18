"""Gather the evidence on a submission, by replaying its solution, and score it."""

import hashlib
from dataclasses import replace

from pytest_dataclaw.engines import Program
from pytest_dataclaw.engines.sql.script import split
from pytest_dataclaw.errors import TaskError
from pytest_dataclaw.kinds.base import Grade, Submission
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.pipeline.costs.scoring import grade_cost
from pytest_dataclaw.kinds.pipeline.data import has_fingerprint
from pytest_dataclaw.kinds.pipeline.examples import unanswered
from pytest_dataclaw.kinds.pipeline.legacy.estate import grade_estate
from pytest_dataclaw.kinds.pipeline.mistakes.naming import with_mistake
from pytest_dataclaw.kinds.pipeline.objective import score_objective
from pytest_dataclaw.kinds.pipeline.play import play
from pytest_dataclaw.kinds.pipeline.scenario import Recipe, Scenario, hidden_recipes, visible_recipe
from pytest_dataclaw.kinds.pipeline.scoring import Evidence, Played, score
from pytest_dataclaw.kinds.pipeline.seeds import edited_seeds
from pytest_dataclaw.kinds.pipeline.steps.grading import first_night, night_hash, with_progress
from pytest_dataclaw.kinds.pipeline.task import PipelineTask
from pytest_dataclaw.kinds.pipeline.truth import Truth, Truths
from pytest_dataclaw.kinds.pipeline.warehouse import Snapshot, with_file_outputs
from pytest_dataclaw.tables.hashing import rows_hash


def grade(task: PipelineTask, submission: Submission, context: TrialContext) -> Grade:
    truths, facts = Truths(task, context), submission.facts
    if "data" in facts and not has_fingerprint(task, facts["data"]):  # A record with no hash of its rows has this.
        raise TaskError(f"{task.folder / 'init'}: the agent worked on other data or params: run the trial again")
    if task.keys.cost:
        return grade_cost(task, submission, context)
    changed = (*facts["changed"], *edited_seeds(task, submission.files))
    left = Snapshot(submission.tables, changed, facts["layout"], facts["error"])
    left = with_file_outputs(left, task, submission.files, task.keys.params)
    if task.keys.steps:
        with context.timed("replay"):
            left = first_night(task.solution_in(submission.files), truths)
    evidence = Evidence(Played(truths.visible(), [left]), None if facts["direct"] else submission.calls, "none")
    if task.keys.jobs:
        with context.timed("replay"):
            return grade_estate(truths, evidence, submission.files)
    if task.keys.replay:
        evidence = replace(evidence, replay="hidden" if hidden_recipes(task) else "sampled")
        if solution := task.solution_in(submission.files):
            with context.timed("replay"):
                evidence = _replayed(evidence, solution, truths)
            # The manifest describes the project as it was submitted, and not as it was at the agent's last run.
            left = replace(left, manifest=evidence.replays[0].results[0].manifest)
            evidence = replace(evidence, live=Played(evidence.live.truth, [left]))
    if task.keys.objective:
        return score_objective(task, evidence, truths.hidden())
    scored = score(task, evidence)
    if task.keys.scores_work:
        scored = with_progress(scored, evidence, truths)
    scored = with_mistake(scored, task, evidence, submission.files, context)
    return replace(scored, warnings=[*scored.warnings, *unanswered(submission.calls)])


def data_hash(task: PipelineTask, context: TrialContext) -> str:
    """Of the visible rows, the statements that load them, the parameters and the workspace's other files."""
    truths = Truths(task, context)
    return truths.cache.get("data hash", lambda: _data_hash(task, truths.scenario(visible_recipe(task))))


def _data_hash(task: PipelineTask, visible: Scenario) -> str:
    data, dialect = visible.data, task.engine.dialect
    statements = [statement for script in (data.ddl, *data.scripts) for statement in split(script, dialect)]
    files = {name: content for name, content in task.workspace().items() if name not in task.runner.entries}
    files |= visible.files
    parts = [rows_hash(data.tables), statements, sorted(data.params.items()), sorted(files.items())]
    parts += map(night_hash, visible.nights)
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def _replayed(evidence: Evidence, solution: Program, truths: Truths) -> Evidence:
    task = truths.task

    def played(truth: Truth) -> Played:
        return Played(truth, play(truth.scenario, solution, truths.warehouse))

    if evidence.replay == "hidden":
        return replace(evidence, replays=[played(truths.of(recipe)) for recipe in hidden_recipes(task)])
    # A sample is no fair test, so without hidden data the scored replay is on all the visible rows.
    same_params = task.replay_params == task.keys.params
    whole = played(truths.of(visible_recipe(task) if same_params else Recipe("other params", task.replay_params)))
    if not task.keys.steps and (sample := truths.sample()):
        return replace(evidence, replays=[whole], sample=played(sample))
    return replace(evidence, replays=[whole], replay="none")
