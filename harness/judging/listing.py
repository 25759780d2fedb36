"""Having a referee back its count with the grids themselves."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from harness.judging.claims import examine
from harness.records.attempts import Attempts
from harness.records.entrants import Claimant
from harness.records.outcomes import NO_COUNT
from solvers import Batch, Query, Task

SUBPUZZLES_AT_ONCE = 256
TWO_SOLUTIONS = Query(Task.UNIQUE, 2)


@dataclass(frozen=True)
class Listing:
    grids: set[bytes]
    """Distinct grids, each of them validated."""
    ran_out: bool
    """Whether the search came to its end, so that by this solver's account there are no more."""


def list_solutions(
    ask: Callable[[Batch, Query], Attempts], puzzle: Batch, enough: int, seconds: float
) -> Listing:
    """Collect solutions until there are enough, from a solver that shows two at a time.

    Two solutions differ in some cell. Fixing that cell to each value in turn splits all the
    solutions among smaller puzzles.
    """
    size, deadline = puzzle.rules.size, time.monotonic() + seconds
    found, unsearched, all_answered = set[bytes](), list(puzzle.cells), True
    while unsearched and len(found) < enough and time.monotonic() < deadline:
        parts = Batch(puzzle.rules, np.array(unsearched[-SUBPUZZLES_AT_ONCE:]))
        del unsearched[-SUBPUZZLES_AT_ONCE:]
        attempts = ask(parts, TWO_SOLUTIONS)
        claims = examine(parts, TWO_SOLUTIONS, attempts, Claimant())
        all_answered &= NO_COUNT not in claims.counts
        found.update(key for keys in claims.solutions for key in keys.tolist() if key)
        for index in np.flatnonzero(claims.counts == 2):
            first, second = attempts.grids[index]
            smaller = np.tile(parts.cells[index], (size, 1))
            smaller[:, np.argmax(first != second)] = np.arange(1, size + 1)
            unsearched += list(smaller)
    return Listing(found, ran_out=all_answered and not unsearched)
