"""Puzzles that the old version of a solver solved, and the new one does not."""

from dataclasses import dataclass

import numpy as np

from harness.analysis.result_arrays import median_over
from harness.analysis.versions import Version
from harness.records.attempts import Array

NEAR_LIMIT = 0.5
"""A puzzle that took more than this share of the time limit may time out by chance."""
MOST_NAMED = 1000


@dataclass(frozen=True)
class Puzzles:
    count: int
    ids: list[str]
    """Those of the first `MOST_NAMED`."""


@dataclass(frozen=True)
class Losses:
    """The first three kinds fail the gate. The others may be chance, and are only reported."""

    timeout: Puzzles
    memout: Puzzles
    declined: Puzzles
    near_limit: Puzzles
    """New time-outs on puzzles that already took most of the new run's limit."""
    occasional: Puzzles
    """Puzzles that are now unsolved in fewer than half of the repeats."""

    @property
    def count(self) -> int:
        """How many fail the gate."""
        return self.timeout.count + self.memout.count + self.declined.count


def find_losses(old: Version, new: Version, drift: float) -> Losses:
    """Compare isomorph by isomorph, since a solver may hang on only one form of a puzzle."""
    was_solved = np.isfinite(median_over(old.times, axis=1))
    slowest = old.times.max(axis=1)
    had_room = slowest * max(drift, 1) <= NEAR_LIMIT * new.run.settings.timeout
    now_unsolved = np.isinf(median_over(new.times, axis=1))

    newly_unsolved = (was_solved & now_unsolved).any(axis=0)
    memout = newly_unsolved & new.out_of_memory
    timeout = (had_room & now_unsolved).any(axis=0) & ~memout
    sometimes_unsolved = (np.isfinite(slowest) & np.isinf(new.times).any(axis=1)).any(axis=0)

    def named(chosen: Array) -> Puzzles:
        return Puzzles(int(chosen.sum()), new.ids(chosen, MOST_NAMED))

    return Losses(
        timeout=named(timeout),
        memout=named(memout),
        declined=named(was_solved.any(axis=0) & ~new.took),
        near_limit=named(newly_unsolved & ~timeout & ~memout),
        occasional=named(sometimes_unsolved & ~newly_unsolved),
    )
