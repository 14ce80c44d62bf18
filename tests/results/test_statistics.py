"""Seeded simulations in which the truth is known. Tasks differ in ease, so the repeats of one task are alike."""

import itertools
from statistics import fmean

import numpy as np
import pytest

from pytest_dataclaw.results.entrants import Entrant
from pytest_dataclaw.results.gate import measured_fall
from pytest_dataclaw.results.paired import Comparison, Pair, Side, compare, gain_of, verdict_on
from pytest_dataclaw.results.record import Usage
from pytest_dataclaw.results.statistics import best_of, estimate_difference, estimate_score, t_quantile, worst_of
from tests.results.records import record

RUNS = 4000


def trial_scores(rng, ease, repeats, partial):
    """A trial is solved with its task's chance. With `partial`, an unsolved one earns 0.3 on average."""
    shape = (*ease.shape, repeats)
    solved = rng.random(shape) < ease[..., None]
    return np.where(solved, 1.0, rng.beta(1.5, 3.5, shape) if partial else 0.0)


def task_means(rng, ease, repeats, partial):
    return trial_scores(rng, ease, repeats, partial).mean(axis=-1)


@pytest.mark.parametrize("partial", [True, False], ids=["overall", "solved"])
@pytest.mark.parametrize("repeats", [1, 3])
@pytest.mark.parametrize("rate", [0.2, 0.6, 0.9])
def test_intervals_cover_the_truth_95_times_in_100(rate, repeats, partial):
    rng = np.random.default_rng(0)
    runs = task_means(rng, rng.beta(rate, 1 - rate, (RUNS, 100)), repeats, partial).tolist()
    truth = rate + (1 - rate) * 0.3 * partial
    assert 0.93 <= fmean(one.low <= truth <= one.high for one in map(estimate_score, runs)) <= 0.97


@pytest.mark.parametrize("partial", [True, False], ids=["overall", "solved"])
@pytest.mark.parametrize("repeats", [1, 3])
@pytest.mark.parametrize("tasks", [5, 10, 30, 100])
def test_equal_agents_are_seldom_called_different(tasks, repeats, partial):
    rng = np.random.default_rng(0)
    ease = rng.beta(1.2, 0.8, (RUNS, tasks))
    runs = (task_means(rng, ease, repeats, partial) - task_means(rng, ease, repeats, partial)).tolist()
    assert fmean(verdict_on(run) != "cannot tell" for run in runs) <= 0.06


def paired(baseline, candidate):
    """A comparison from each side's scores, by task and repeat."""
    sides = [[Side([], task, fmean(task)) for task in run] for run in (baseline, candidate)]
    pairs = [Pair("t", old, new, gain_of(old.mean, new.mean, "overall")) for old, new in zip(*sides, strict=True)]
    return Comparison("overall", pairs, [])


@pytest.mark.parametrize("partial", [True, False], ids=["overall", "solved"])
@pytest.mark.parametrize("repeats", [1, 3])
@pytest.mark.parametrize("tasks", [2, 3, 4, 5, 6, 10, 30])
def test_the_margin_and_the_verdict_together_seldom_fail_equal_agents(tasks, repeats, partial):
    rng = np.random.default_rng(0)
    ease = rng.beta(1.2, 0.8, (RUNS // 2, tasks))
    runs = map(paired, *(trial_scores(rng, ease, repeats, partial).tolist() for _ in range(2)))
    assert fmean(measured_fall(run) is not None for run in runs) <= 0.06


def token_verdicts(ratio, spread, repeats, runs):
    """Two agents solve 20 tasks whose sizes differ tenfold and more. A trial's tokens vary log-normally by `spread`."""
    rng = np.random.default_rng(0)
    blank = [record(f"t{task}", repeat=repeat) for task in range(20) for repeat in range(repeats)]

    def entrant(sizes):
        amounts = rng.lognormal(np.log(sizes), spread).astype(int).tolist()
        spent = [one.model_copy(update={"usage": Usage(input_tokens=n)}) for one, n in zip(blank, amounts, strict=True)]
        return Entrant("codex/a", "codex", "a", spent, [], 0)

    sizes = rng.lognormal(11, 1, (runs, 20)).repeat(repeats, axis=1)
    return [compare(entrant(run), entrant(ratio * run), "tokens").verdict for run in sizes]


@pytest.mark.parametrize(("spread", "repeats"), [(0.3, 1), (0.55, 3)])
def test_half_as_many_tokens_again_are_found_on_20_tasks(spread, repeats):
    assert fmean(verdict == "worse" for verdict in token_verdicts(1.5, spread, repeats, 400)) >= 0.9


def test_equal_use_of_tokens_is_seldom_called_different():
    assert fmean(verdict != "cannot tell" for verdict in token_verdicts(1, 0.3, 1, RUNS)) <= 0.06


def test_a_real_gap_is_found_and_its_interval_covers_it():
    rng = np.random.default_rng(0)
    ease = rng.beta(1.2, 0.8, (RUNS, 100))
    runs = (task_means(rng, 0.75 * ease, 3, True) - task_means(rng, ease, 3, True)).tolist()
    truth = -0.25 * 0.6 * 0.7
    assert 0.93 <= fmean(one.low <= truth <= one.high for one in map(estimate_difference, runs)) <= 0.97
    assert fmean(verdict_on(run) == "worse" for run in runs) > 0.9


@pytest.mark.parametrize(("degrees", "tabled"), [(1, 12.706), (2, 4.303), (5, 2.571), (30, 2.042), (1000, 1.962)])
def test_t_agrees_with_the_printed_tables(degrees, tabled):
    assert t_quantile(degrees) == pytest.approx(tabled, abs=5e-4)


def test_a_few_alike_tasks_do_not_give_certainty():
    assert estimate_score([1.0] * 5).low < 0.5 < estimate_score([0.0] * 5).high
    assert (estimate_score([0.7]).low, estimate_score([0.7]).high) == (0, 1)
    assert estimate_difference([0.0] * 5).high > 0.5
    assert [verdict_on([-0.1] * n) for n in (5, 6)] == ["cannot tell", "worse"]


@pytest.mark.parametrize("k", [1, 2, 3, 5])
def test_best_and_worst_of_k_average_over_every_choice_of_repeats(k):
    scores = [0.4, 1.0, 0.0, 0.4, 0.9]
    assert best_of(scores, k) == pytest.approx(fmean(map(max, itertools.combinations(scores, k))))
    assert worst_of(scores, k) == pytest.approx(fmean(map(min, itertools.combinations(scores, k))))
