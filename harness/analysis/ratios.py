"""Paired ratios between two solvers, with bootstrap intervals over puzzles."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from harness.analysis.scores import charged, slices
from harness.records.attempts import Array

RESAMPLES = 2000
MOST_UNITS = 1024
"""Beyond this many, puzzles are dealt into this many groups, and the groups are resampled."""
FEWEST_UNITS = 5
"""With fewer, even a clean sweep could be luck at the 5% level."""

Terms = Callable[[Array, Array], tuple[Array, Array]]


@dataclass(frozen=True)
class Ratio:
    """An estimate and its 95% interval, whose ends are None if there was too little to go on."""

    value: float
    low: float | None = None
    high: float | None = None

    @property
    def differs(self) -> bool:
        """Whether the interval leaves out 1."""
        return self.low is not None and self.high is not None and not self.low <= 1 <= self.high


def bootstrap(numerators: Array, denominators: Array) -> Ratio | None:
    """The ratio of the sums. Each pair is one unit, which resampling keeps together."""
    kept = denominators > 0
    numerators, denominators, units = numerators[kept], denominators[kept], int(kept.sum())
    if not units:
        return None
    value = float(numerators.sum() / denominators.sum())
    if units < FEWEST_UNITS:
        return Ratio(value)
    random = np.random.default_rng(0)
    draws = (random.integers(units, size=(RESAMPLES // 10, units)) for _ in range(10))
    ratios = np.concatenate([numerators[d].sum(1) / denominators[d].sum(1) for d in draws])
    low, high = np.quantile(ratios, [0.025, 0.975]).tolist()
    return Ratio(value, low, high)


def _paired(terms: Terms, first: Array, second: Array, units: Array | None) -> Ratio | None:
    sums, start = np.zeros((2, MOST_UNITS)), 0
    for parts in slices(first, second):
        stop = start + len(parts[0])
        unit = (np.arange(start, stop) if units is None else units[start:stop]) % MOST_UNITS
        sums += [np.bincount(unit, term, MOST_UNITS) for term in terms(*parts)]
        start = stop
    return bootstrap(sums[0], sums[1])


def batches(times: Array) -> Array:
    """Which batch each amortised time belongs to: a batch's puzzles all have the same."""
    changes = np.concatenate([[False], times[1:] != times[:-1]])
    return np.cumsum(changes, dtype=np.int32)


def par2_ratio(
    slow: Array, fast: Array, timeout: float, units: Array | None = None
) -> Ratio | None:
    return _paired(
        lambda a, b: (charged(a, 2 * timeout), charged(b, 2 * timeout)), slow, fast, units
    )


def total_ratio(slow: Array, fast: Array, units: Array | None = None) -> Ratio | None:
    """The ratio of total times, over the puzzles that both solved."""

    def terms(a: Array, b: Array) -> tuple[Array, Array]:
        both = np.isfinite(a) & np.isfinite(b)
        return np.where(both, a, 0), np.where(both, b, 0)

    return _paired(terms, slow, fast, units)


def typical_ratio(slow: Array, fast: Array) -> Ratio | None:
    """The geometric mean of the ratios, over the puzzles that both solved."""

    def terms(a: Array, b: Array) -> tuple[Array, Array]:
        both = np.isfinite(a) & np.isfinite(b) & (a > 0) & (b > 0)
        return np.log(np.where(both, a, 1) / np.where(both, b, 1)), both

    logs = _paired(terms, slow, fast, None)
    if logs is None or logs.low is None or logs.high is None:
        return logs and Ratio(math.exp(logs.value))
    return Ratio(math.exp(logs.value), math.exp(logs.low), math.exp(logs.high))
