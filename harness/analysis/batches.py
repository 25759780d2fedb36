"""Comparing two solvers when one or both are timed by the batch.

A batch is timed once, so it is one sample however many puzzles it holds. The other solver's times
are summed over the same puzzles. Each repeat and isomorph is timed anew, and gives new samples.
"""

from collections.abc import Container, Iterable
from dataclasses import replace

import numpy as np

from harness.analysis.intervals import Ratio
from harness.analysis.ratios import Ratios, Totals
from harness.analysis.result_arrays import ResultArray
from harness.records.attempts import Array


def sample_starts(first: Array, second: Array) -> Array:
    """Cut the puzzles into as many samples as is possible without splitting a batch.

    Each argument has one solver's batch number for each puzzle. Returns where each sample starts.
    """
    reach = np.maximum.accumulate(np.maximum(_last_of_batch(first), _last_of_batch(second)))
    ends = np.flatnonzero(reach == np.arange(len(reach)))
    return np.concatenate([[0], ends + 1])[:-1]


def _last_of_batch(batches: Array) -> Array:
    """For each puzzle, the index of the last puzzle in its batch."""
    batches = batches - batches.min() if len(batches) else batches
    last = np.zeros(batches.max(initial=0) + 1, int)
    np.maximum.at(last, batches, np.arange(len(batches)))
    found: Array = last[batches]
    return found


def by_batch(
    blocks: Iterable[ResultArray],
    pairs: Iterable[tuple[int, int]],
    timeout: float,
    caching: Container[int],
) -> dict[tuple[int, int], Ratios]:
    """For each pair of solvers' positions, the first's times over the second's.

    The later repeats of a solver in `caching` measure nothing new, so they give no samples.
    """
    totals = {pair: Totals(timeout) for pair in pairs}
    for results in blocks if totals else ():
        times, batches = results.times[..., results.judged], results.batches[..., results.judged]
        for (a, b), collected in totals.items():
            repeats = 1 if a in caching or b in caching else times.shape[2]
            for series in np.ndindex(times.shape[1], repeats):
                starts = sample_starts(batches[a][series], batches[b][series])
                collected.add(times[a][series], times[b][series], starts)
    return {pair: collected.ratios() for pair, collected in totals.items()}


def with_batch_intervals(by_puzzle: Ratios, batched: Ratios) -> Ratios:
    """Keep the estimates, which agree with the scores, and take the intervals from the batches."""

    def join(estimate: Ratio | None, sampled: Ratio | None) -> Ratio | None:
        if estimate is None or sampled is None:
            return estimate and Ratio(estimate.value)
        value = estimate.value
        if sampled.low is None or sampled.high is None:
            return replace(sampled, value=value)
        # The estimate comes from medians over the repeats, so it can lie just outside.
        return Ratio(value, min(sampled.low, value), max(sampled.high, value), sampled.samples)

    return replace(
        by_puzzle,
        par2=join(by_puzzle.par2, batched.par2),
        both_took=join(by_puzzle.both_took, batched.both_took),
        total=join(by_puzzle.total, batched.total),
        typical=None,
    )
