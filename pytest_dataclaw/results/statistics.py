"""Means with 95% intervals. The unit is the task: repeats of one task are alike, so they enter as their mean."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean

NOISE = 1e-9
"""Scores closer than this are equal."""


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float
    high: float


def estimate_score(scores: Sequence[float]) -> Estimate:
    """Wilson's interval for one score from 0 to 1 per task, at the effective sample size that their variance gives.

    Unlike mean ± t·se it stays honest near 0 and 1, and five solved tasks do not give [1, 1].
    """
    n, mean = len(scores), min(max(fmean(scores), 0.0), 1.0)
    if n == 1:
        return Estimate(mean, 0.0, 1.0)
    error = _standard_error(scores)
    size = n if error < NOISE else max(mean * (1 - mean) / error**2, 1.0)
    weight = t_quantile(n - 1) ** 2 / size
    centre = (mean + weight / 2) / (1 + weight)
    half = math.sqrt(weight * mean * (1 - mean) + weight**2 / 4) / (1 + weight)
    return Estimate(mean, min(max(centre - half, 0.0), mean), max(min(centre + half, 1.0), mean))


def estimate_difference(differences: Sequence[float], limit: float = 1.0) -> Estimate:
    """Student's interval for one paired difference per task. No difference can lie further from 0 than `limit`."""
    n, mean = len(differences), fmean(differences)
    if n == 1:
        return Estimate(mean, -limit, limit)
    half = student_half_width(differences)
    if half < NOISE:
        # All differences are equal, yet this share of all tasks could go the other way without being sampled.
        unseen = 1 - 0.025 ** (1 / n)
        half = unseen * (2 * abs(mean) if abs(mean) > NOISE else 1)
    return Estimate(mean, max(mean - half, -limit), min(mean + half, limit))


def student_half_width(values: Sequence[float]) -> float:
    return t_quantile(len(values) - 1) * _standard_error(values)


def best_of(scores: Sequence[float], k: int) -> float:
    """The mean, over every way to pick k of these repeats, of the best one. On 0 and 1 this is pass@k."""
    return math.fsum(s * math.comb(i, k - 1) for i, s in enumerate(sorted(scores))) / math.comb(len(scores), k)


def worst_of(scores: Sequence[float], k: int) -> float:
    """The mean of the worst of k repeats. On scores of 0 and 1 this is pass^k."""
    return 0.0 - best_of([-score for score in scores], k)


@cache
def t_quantile(degrees: int) -> float:
    """The t within which 95% of Student's distribution lies. SciPy would be a large install for this one number."""
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _t_mass(angle, degrees) < 0.95 else (low, angle)
    return math.sqrt(degrees) * math.tan(low)


def _t_mass(angle: float, degrees: int) -> float:
    """P(|T| < sqrt(degrees) * tan(angle)), by the finite series that holds for whole degrees of freedom."""
    odd, cosine = degrees % 2, math.cos(angle)
    term, total = cosine if odd else 1.0, 0.0
    for power in range(odd, degrees - 1, 2):
        total += term
        term *= cosine**2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if odd else math.sin(angle) * total


def _standard_error(values: Sequence[float]) -> float:
    n, mean = len(values), fmean(values)
    return math.sqrt(math.fsum((value - mean) ** 2 for value in values) / (n - 1) / n)
