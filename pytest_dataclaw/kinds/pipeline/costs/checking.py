"""The rules of `--dce-check` that prove a cost objective. A load is slow, so each is used for as much as it can be."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from pytest_dataclaw.engines import Program, QueryError
from pytest_dataclaw.kinds.base import Finding
from pytest_dataclaw.kinds.context import TrialContext
from pytest_dataclaw.kinds.pipeline import clock
from pytest_dataclaw.kinds.pipeline.costs.playing import Metered, Player
from pytest_dataclaw.kinds.pipeline.costs.scoring import NOISE, Answers, hidden_answers, mean_scale
from pytest_dataclaw.kinds.pipeline.costs.workload import parts, requests_of
from pytest_dataclaw.kinds.pipeline.data import same_data
from pytest_dataclaw.kinds.pipeline.data_files import GENERATOR
from pytest_dataclaw.kinds.pipeline.objective import SOLVED_FROM
from pytest_dataclaw.kinds.pipeline.scenario import visible_recipe
from pytest_dataclaw.kinds.pipeline.task import PipelineMutant, PipelineTask
from pytest_dataclaw.kinds.pipeline.truth import Truths
from pytest_dataclaw.results.record import Record
from pytest_dataclaw.text import read_text

_CLEAR_LEAD = 2.0
"""With the baseline so many times as costly, noise moves progress by 0.03 at most."""


def check_cost(task: PipelineTask, context: TrialContext, reference: Record) -> list[Finding]:
    if not reference.solved or not reference.objective:  # The other rules start from a reference that is right.
        return []
    truths = Truths(task, context)
    hidden = hidden_answers(truths)
    empty = [name for name in task.keys.outputs if not any(each.outputs[name].num_rows for each in hidden[0].expected)]
    close = [
        f"on the data set {each.scenario.name} it costs {each.scale.best_known:,}: over half of {each.scale.baseline:,}"
        for each in hidden
        if each.scale.baseline < _CLEAR_LEAD * each.scale.best_known
    ]
    return [
        Finding.of("expected-not-empty", f"{empty[0]} has no rows for any request" if empty else None),
        Finding.of("reference-beats-baseline", next(iter(close), None)),
        Finding.of("costs-repeat", _moved(reference.objective.value or 0, mean_scale(hidden).best_known)),
        Finding.of("baseline-has-no-progress", _baseline_problem(truths, hidden)),
        Finding.of("shortcut-fails", _shortcut_problem(truths, hidden[0])),
        *_variants(truths, hidden),
    ]


def _moved(now: float, before: float) -> str | None:
    steady = abs(now - before) <= NOISE * before
    return None if steady else f"it costs {before:,.0f} in one run and {now:,.0f} in another (does a plan change?)"


def _baseline_problem(truths: Truths, hidden: Sequence[Answers]) -> str | None:
    """The baseline is replayed as an agent's solution is, and must come out where the scale begins."""
    plays = [each.player(truths.warehouse).play(truths.task.baseline_program()) for each in hidden]
    problem = next((done.problem for done in plays if done.problem), None)
    return problem or _moved(fmean(done.cost for done in plays), mean_scale(hidden).baseline)


def _shortcut_problem(truths: Truths, answers: Answers) -> str | None:
    """Answers that were worked out from the visible data or requests must be wrong in the replay."""
    task, visible = truths.task, truths.scenario(visible_recipe(truths.task))
    player, requests = answers.player(truths.warehouse), requests_of(task, answers.scenario)
    if requests[0] and (known := [request for request in requests if request in requests_of(task, visible)]):
        return f"the hidden request {dict(known[0])} is a visible one too, so a setup can answer it in advance"
    on_visible = replace(player, scenario=replace(answers.scenario, data=visible.data))
    done = on_visible.play(task.reference_program(), trusted=True)
    if not done.wrong:
        return done.error or "the answers from the visible data are right on the hidden data: vary that more"
    return None


def _variants(truths: Truths, hidden: Sequence[Answers]) -> Iterator[Finding]:
    """The reference on reversed rows and at another time, and the mutants."""
    task, answers, source = truths.task, hidden[0], read_text(truths.task.reference)
    data, reference = answers.scenario.data, task.reference_program()
    reversed_data = replace(data, tables={name: rows[::-1] for name, rows in data.tables.items()})
    player = replace(answers.player(truths.warehouse), scenario=replace(answers.scenario, data=reversed_data))
    problem = player.play(reference, trusted=True).problem
    if data.tables:
        yield Finding.of("order-independent", problem and f"on reversed rows (is a tie left open?), {problem}")
    else:
        yield Finding("order-independent", "unproven", "rows that are given as INSERTs are not reversed")

    mutants = [mutant for mutant in task.mutants() if source.count(mutant.find) == 1]
    wrong = [] if problem else _wrong_after_setup(player, mutants)
    if not task.mutants():
        yield Finding("mutant-rejected", "unproven", "there is no gt/mutants.yaml")
    for mutant in task.mutants():
        if mutant not in mutants:
            count = source.count(mutant.find)
            yield Finding.of("mutant-applies", f"{mutant.name}: its find text occurs {count} times in the reference")
        else:
            yield Finding("mutant-rejected", "held", mutant.name) if mutant in wrong else _tried(mutant, truths, hidden)
    yield Finding.of("clock-independent", _clock_problem(truths, answers))


def _wrong_after_setup(player: Player, mutants: Sequence[PipelineMutant]) -> list[PipelineMutant]:
    """Mutants that leave the reference's setup alone need no load of their own to be found wrong."""
    task = player.warehouse.task
    reference, programs = task.reference_program(), [task.mutant_program(mutant) for mutant in mutants]
    wrong = [
        mutant
        for mutant, program in zip(mutants, programs, strict=True)
        if _same_setup(program, reference) and player.play_workload(program).wrong
    ]
    # One of them may have damaged what the next one read.
    return [] if wrong and player.play_workload(reference).problem else wrong


def _same_setup(one: Program, other: Program) -> bool:
    try:
        return parts(one)[0] == parts(other)[0]
    except QueryError:
        return False


def _tried(mutant: PipelineMutant, truths: Truths, hidden: Sequence[Answers]) -> Finding:
    plays: list[Metered] = []
    for answers in hidden:
        plays.append(done := answers.player(truths.warehouse).play(truths.task.mutant_program(mutant), trusted=True))
        if done.error:
            return Finding.of("mutant-runs", f"{mutant.name}, on the hidden data, {done.error}")
        if done.wrong:
            return Finding("mutant-rejected", "held", mutant.name)
    if (progress := mean_scale(hidden).progress(fmean(done.cost for done in plays))) >= SOLVED_FROM:
        return Finding.of("mutant-rejected", f"{mutant.name}: its progress of {progress:.3f} counts as solved")
    return Finding("mutant-rejected", "held", mutant.name)


def _clock_problem(truths: Truths, answers: Answers) -> str | None:
    task = truths.task
    visible = truths.scenario(recipe := visible_recipe(task))
    with clock.shifted_clock():
        later = recipe.make(task, truths.seed)
    if not same_data(visible.data, later.data) or requests_of(task, visible) != requests_of(task, later):
        return f"{GENERATOR} gives other data for the same seed, under another clock and time zone"
    source = read_text(task.reference)
    if (shifted := task.runner.at_another_time(task.reference.name, source)) == source:
        return None
    problem = answers.player(truths.warehouse).play(task.reference_program(shifted), trusted=True).problem
    return problem and f"at another time, {problem}"
