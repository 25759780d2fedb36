"""A 95% interval for a ratio of two sums, from a paired sign-flip permutation test.

Each sample is a pair (a, b). If the true ratio is r, then a - r * b is as likely to be any amount
below zero as above it. The interval holds every r for which flipping signs at random does not
refute that. Flipping a subset of the samples raises their sum exactly when r is above the subset's
own ratio, so no search is needed: the ends are quantiles of the ratios of subsets.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from harness.records.attempts import Array

TAIL = 0.025
"""The chance that the true ratio lies beyond each end of the interval."""
FEWEST_SAMPLES = 6
"""Five samples all favour the same one of two equal solvers 1 time in 16, which is over 5%."""
MOST_SUBSETS = 2047
"""With up to 11 samples this is every subset. With more, this many are drawn at random."""
MOST_GROUPS = 1024


@dataclass(frozen=True)
class Ratio:
    """An estimate and its 95% interval. The ends are None if there were too few samples."""

    value: float
    low: float | None = None
    high: float | None = None
    samples: int = 0

    @property
    def differs(self) -> bool:
        """Whether the interval leaves out 1."""
        return self.low is not None and self.high is not None and not self.low <= 1 <= self.high

    def exp(self) -> "Ratio":
        """The ratio of which this is the logarithm."""
        low, high = (None if end is None else math.exp(end) for end in (self.low, self.high))
        return Ratio(math.exp(self.value), low, high, self.samples)

    def inverse(self) -> "Ratio":
        """The same comparison, the other way round."""
        low, high = self.high and 1 / self.high, self.low and 1 / self.low
        return Ratio(1 / self.value, low, high, self.samples)


class Samples:
    """Pairs of a numerator and a denominator, collected in constant memory.

    They are dealt into at most `MOST_GROUPS` groups, like cards. The test stays exact when it flips
    whole groups.
    """

    def __init__(self) -> None:
        self._sums = np.zeros((2, MOST_GROUPS))
        self._count = 0

    def add(self, numerators: Array, denominators: Array) -> None:
        """Add some samples. One with a denominator of 0 is left out."""
        kept = denominators > 0
        group = (self._count + np.arange(np.count_nonzero(kept))) % MOST_GROUPS
        for sums, values in zip(self._sums, (numerators, denominators), strict=True):
            sums += np.bincount(group, values[kept], MOST_GROUPS)
        self._count += len(group)

    def ratio(self, unseen_tie: float = 0) -> Ratio | None:
        """The sum of the numerators over the sum of the denominators, or None with no samples.

        The interval also allows for one more sample that has `unseen_tie` on both sides. That can
        move an end towards 1, but never past it.
        """
        if not self._count:
            return None
        numerators, denominators = self._sums[:, : self._count]
        value = float(numerators.sum() / denominators.sum())
        if self._count < FEWEST_SAMPLES:
            return Ratio(value, samples=self._count)
        subsets = _subsets(len(numerators))
        above, below = subsets @ numerators, subsets @ denominators
        low, high = _ends(above / below)
        if unseen_tie:
            with_tie = (above + unseen_tie) / (below + unseen_tie)
            tied_low, tied_high = _ends(np.concatenate([above / below, with_tie, [1]]))
            low, high = min(low, tied_low), max(high, tied_high)
        return Ratio(value, low, high, self._count)


def _ends(ratios: Array) -> tuple[float, float]:
    """The subsets' ratios cut the line into stretches, each as likely to hold the true ratio."""
    ratios, outside = np.sort(ratios), int(TAIL * (len(ratios) + 1))
    return float(ratios[outside - 1]), float(ratios[-outside])


@lru_cache(maxsize=2)
def _subsets(size: int) -> Array:
    """A row of 0s and 1s for each subset that is not empty. They are the same on every call."""
    members: Array
    if 2**size - 1 <= MOST_SUBSETS:
        members = np.arange(1, 2**size)[:, None] >> np.arange(size) & 1
    else:
        members = coin_flips(size).reshape(MOST_SUBSETS, size)
    subsets: Array = members[members.any(axis=1)].astype(float)
    return subsets


def coin_flips(samples: int) -> Array:
    """What draws the subsets of this many samples. Those for fewer are its beginning.

    The page carries them, so that its intervals are the same as ours.
    """
    flips = MOST_SUBSETS * min(samples, MOST_GROUPS)
    return np.random.default_rng(0).integers(2, size=flips, dtype=bool)
