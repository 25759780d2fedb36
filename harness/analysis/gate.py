"""The rule that calls a change slower, faster, or neither."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from harness.analysis.intervals import Ratio
from harness.analysis.ratios import typical_ratio
from harness.records.attempts import Array

DRIFT_DOUBT = 0.1
"""The share of the machine's measured drift that a solver may not have felt, or felt extra."""


@dataclass(frozen=True)
class Speed:
    verdict: Literal["slower", "faster", "same", "untested"]
    ratio: Ratio | None
    """New time over old, with the machine's drift taken out."""
    drift: float
    """How many times as long the calibration workload took in the new run."""


def judge_speed(old: Array, new: Array, drift: float, threshold: float) -> Speed:
    """`old` and `new` are paired times, already corrected for `drift`."""
    ratio = typical_ratio(new, old)
    if ratio is None or ratio.low is None or ratio.high is None:
        return Speed("untested", ratio, drift)
    doubt = math.exp(DRIFT_DOUBT * abs(math.log(drift)))
    if ratio.value > 1 + threshold and ratio.low > doubt:
        return Speed("slower", ratio, drift)
    if ratio.value < 1 / (1 + threshold) and ratio.high < 1 / doubt:
        return Speed("faster", ratio, drift)
    return Speed("same", ratio, drift)


def censor(old: Array, new: Array, limit: float) -> tuple[Array, Array]:
    """Cut both off at the lower time limit, beyond which one of the runs could not see.

    A pair that both reach the limit says nothing, and becomes NaN.
    """
    blind = (old >= limit) & (new >= limit)
    old, new = (np.where(blind, np.nan, np.minimum(times, limit)) for times in (old, new))
    return old, new
