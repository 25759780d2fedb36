"""Whether a solver's new version is slower than its old one."""

import math
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

import numpy as np

from harness.analysis.batches import sample_starts
from harness.analysis.intervals import Ratio
from harness.analysis.ratios import typical_ratio
from harness.analysis.result_arrays import per_puzzle
from harness.analysis.versions import Version
from harness.records.attempts import Array

DRIFT_MARGIN = 0.1
"""A solver may feel a change in the machine's speed this share more or less than we measure."""
FEWEST_TO_TEST = 5
"""Five samples give no interval, but chance makes all five slower only 1 time in 32."""
OBVIOUS = ((10, 0.02), (3, 0.1))
"""Pairs of a factor and seconds. If every sample is slower by both, fewer samples will do."""

SpeedVerdict = Literal["slower", "faster", "same", "inconclusive", "untested"]
Remedy = Literal["more_puzzles", "more_repeats", "more_isomorphs", "steadier_machine"]


@dataclass(frozen=True)
class Speed:
    verdict: SpeedVerdict
    ratio: Ratio | None
    """New time over old, with the machine's drift taken out."""
    drift: float
    """How many times as long the calibration workload took beside the new version."""
    extremes: tuple[float, float] | None = None
    """The lowest and highest ratio of a sample, if there were too few for an interval."""
    remedy: Remedy | None = None
    """What would settle a verdict of `inconclusive` or `untested`."""


def compare_speed(old: Version, new: Version, threshold: float) -> Speed:
    limit = min(old.run.settings.timeout, new.run.settings.timeout)
    drifts, drift = _drift(old, new)
    if not (old.amortised.any() or new.amortised.any()):
        return decide(*censor(old.time, new.time / drifts, limit), drift, threshold)
    caches = old.caches or new.caches
    was, now = _batch_times(old, new, limit, first_repeat_only=caches)
    return decide(
        was, now / drift, drift, threshold, "more_isomorphs" if caches else "more_repeats"
    )


def decide(
    old: Array, new: Array, drift: float, threshold: float, more_samples: Remedy = "more_puzzles"
) -> Speed:
    """Give the verdict on paired times that are already corrected for `drift`."""
    timed = (old > 0) & (new > 0)
    old, new = old[timed], new[timed]
    if (ratio := typical_ratio(new, old)) is None:
        return Speed("untested", None, drift)
    speed = Speed("untested", ratio, drift)
    if ratio.low is not None and ratio.high is not None:
        low, high = ratio.low, ratio.high
    else:
        low, high = float((new / old).min()), float((new / old).max())
        speed = replace(speed, extremes=(low, high))

    if ratio.samples < FEWEST_TO_TEST:
        obvious = any(
            low >= max(factor, 1 + threshold) and (new - old).min() >= seconds
            for factor, seconds in OBVIOUS
        )
        return replace(speed, verdict="slower") if obvious else replace(speed, remedy=more_samples)

    margin = math.exp(DRIFT_MARGIN * abs(math.log(drift)))
    verdict = _verdict(ratio.value, low / margin, high * margin, threshold)
    if verdict != "inconclusive":
        return replace(speed, verdict=verdict)
    drift_decides = _verdict(ratio.value, low, high, threshold) != "inconclusive"
    remedy: Remedy = "steadier_machine" if drift_decides else more_samples
    return replace(speed, verdict=verdict, remedy=remedy)


def _verdict(value: float, low: float, high: float, threshold: float) -> SpeedVerdict:
    if value > 1 + threshold and low > 1:
        return "slower"
    if value < 1 / (1 + threshold) and high < 1:
        return "faster"
    return "same" if high <= 1 + threshold else "inconclusive"


def censor(old: Array, new: Array, limit: float) -> tuple[Array, Array]:
    """Cut both times off at the lower of the two runs' limits.

    A pair in which both reach the limit says nothing about speed, and becomes NaN.
    """
    unknown = (old >= limit) & (new >= limit)
    old, new = (np.where(unknown, np.nan, np.minimum(times, limit)) for times in (old, new))
    return old, new


def _drift(old: Version, new: Version) -> tuple[Array, float]:
    """How many times as slow the machine was for the new version: by puzzle, and on average."""
    with np.errstate(invalid="ignore", divide="ignore"):
        was, now = (each.time / per_puzzle(each.times / each.calibration_s) for each in (old, new))
    known = np.isfinite(was) & np.isfinite(now)
    drift = float(np.exp(np.log(now[known] / was[known]).mean())) if known.any() else 1.0
    return np.divide(now, was, out=np.full(len(now), drift), where=known), drift


def _batch_times(
    old: Version, new: Version, limit: float, first_repeat_only: bool
) -> tuple[Array, Array]:
    """The old and new time of each batch, in each isomorph and repeat that both runs have."""
    repeats = 1 if first_repeat_only else min(old.run.settings.repeat, new.run.settings.repeat)
    sums = []
    for series in product(range(len(old.times)), range(repeats)):
        times = np.array(censor(old.times[series], new.times[series], limit))
        times[:, np.isnan(times).any(axis=0)] = 0
        starts = sample_starts(old.batches[series], new.batches[series])
        sums.append(np.add.reduceat(times, starts, axis=1))
    was, now = np.hstack(sums)
    return was, now
