"""How many times as long one solver takes as another, on the same puzzles."""

from dataclasses import dataclass, replace

import numpy as np

from harness.analysis.intervals import Ratio, Samples
from harness.analysis.scores import charged, slices
from harness.records.attempts import Array


@dataclass(frozen=True)
class Ratios:
    """One solver's times over another's. A ratio is None if no puzzle counts towards it."""

    par2: Ratio | None
    """Of PAR-2 scores over all puzzles, with a declined puzzle charged like a time-out."""
    both_took: Ratio | None
    """Of PAR-2 scores over the puzzles that neither declined."""
    total: Ratio | None
    """Of total times over the puzzles that both solved."""
    typical: Ratio | None = None
    """The geometric mean of the ratios on the puzzles that both solved."""
    puzzles_both_took: int = 0
    puzzles_both_solved: int = 0


class Total:
    """Collects the samples for a ratio of summed times, in which an unsolved puzzle is charged."""

    def __init__(self, timeout: float) -> None:
        self._penalty = 2 * timeout
        self._samples = Samples()
        self._any_unsolved = False

    def add(self, times: Array, counted: Array, starts: Array | None) -> None:
        """Add the `counted` columns of `times`, which has a row for each of the two solvers."""
        self._any_unsolved |= bool((counted & ~np.isfinite(times)).any())
        costs = charged(times, self._penalty) * counted
        self._samples.add(*(costs if starts is None else np.add.reduceat(costs, starts, axis=1)))

    def ratio(self) -> Ratio | None:
        # Where one solver times out, a slightly harder puzzle would defeat both, and pull the ratio
        # far towards 1. An interval that ignores this is much too narrow.
        return self._samples.ratio(unseen_tie=self._penalty if self._any_unsolved else 0)


class Totals:
    """Collects the samples for the three ratios that compare summed times."""

    def __init__(self, timeout: float) -> None:
        self._par2, self._both_took, self._total = (Total(timeout) for _ in range(3))

    def add(self, first: Array, second: Array, starts: Array | None = None) -> None:
        """Each puzzle is a sample, unless `starts` gives the first index of each longer sample."""
        times = np.array([first, second])
        self._par2.add(times, np.ones(len(first), bool), starts)
        self._both_took.add(times, ~np.isnan(times).any(axis=0), starts)
        self._total.add(times, np.isfinite(times).all(axis=0), starts)

    def ratios(self) -> Ratios:
        return Ratios(self._par2.ratio(), self._both_took.ratio(), self._total.ratio())


def by_puzzle(first: Array, second: Array, timeout: float) -> Ratios:
    """Every ratio of `first` over `second`, with each puzzle as one sample."""
    totals = Totals(timeout)
    for parts in slices(first, second):
        totals.add(*parts)
    found = totals.ratios()
    return replace(
        found,
        typical=typical_ratio(first, second),
        puzzles_both_took=found.both_took.samples if found.both_took else 0,
        puzzles_both_solved=found.total.samples if found.total else 0,
    )


def typical_ratio(first: Array, second: Array) -> Ratio | None:
    """The geometric mean of the ratios, over the pairs in which both times are known."""
    samples = Samples()
    for a, b in slices(first, second):
        both = np.isfinite(a) & np.isfinite(b) & (a > 0) & (b > 0)
        samples.add(np.log(a[both] / b[both]), np.ones(np.count_nonzero(both)))
    logs = samples.ratio()
    return logs and logs.exp()
