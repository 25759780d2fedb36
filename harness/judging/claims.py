"""What a solver claims, checked against nothing but the grids that it showed."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from harness.judging.validator import are_solutions, find_fault
from harness.records.attempts import Array, Attempts
from harness.records.entrants import Claimant
from harness.records.outcomes import NO_COUNT, Outcome
from solvers import Batch, Query

FILE = Claimant("the puzzle file", trusted=False)


@dataclass(frozen=True)
class Claims:
    """One claimant's claims about a batch."""

    claimant: Claimant
    counts: Array
    """NO_COUNT where it claims nothing, or its own grids let it down."""
    exhausted: Array
    """Where it says that there are no more solutions than it counted."""
    solutions: list[Array] = field(default_factory=list)
    """Its first grids, then its second, as keys: empty where there is no valid one."""
    faults: dict[int, str] = field(default_factory=dict)


def as_keys(grids: Array, valid: Array) -> Array:
    """Grids as byte strings, which NumPy compares in row-major order. The invalid are empty."""
    keys: Array = (grids * valid[:, None]).view(f"S{grids.shape[1]}")[:, 0]
    return keys


def examine(batch: Batch, query: Query, attempts: Attempts, claimant: Claimant) -> Claims:
    """Hold each answer to its duty: a count comes with min(count, 2) distinct valid grids."""
    counts, shown = attempts.rows["count"], attempts.rows["witnesses"]
    finished = attempts.with_outcome(Outcome.FINISHED)
    sound = finished & (counts >= 0) & (counts <= query.limit) & (shown == np.minimum(counts, 2))
    solutions = []
    for slot in range(int(shown.max(initial=0))):
        valid = are_solutions(batch.rules, attempts.grids[:, slot], batch.cells) & (shown > slot)
        sound &= valid | (shown <= slot)
        solutions.append(as_keys(attempts.grids[:, slot], valid))
    if len(solutions) == 2:
        sound &= (shown < 2) | (solutions[0] != solutions[1])
    faults = {
        index: _why_unsound(batch, query, attempts, index)
        for index in np.flatnonzero(finished & ~sound).tolist()
    }
    counts = np.where(sound, counts, NO_COUNT)
    return Claims(claimant, counts, sound & (counts < query.limit), solutions, faults)


def _why_unsound(batch: Batch, query: Query, attempts: Attempts, index: int) -> str:
    count, shown = int(attempts.rows["count"][index]), int(attempts.rows["witnesses"][index])
    if count < 0:
        return attempts.details[index] or "it gave a negative count"
    for slot, grid in enumerate(attempts.grids[index, :shown].tolist()):
        if fault := find_fault(batch.rules, grid, batch.cells[index].tolist()):
            return ("in its second grid, " if slot else "") + fault.reason
    if count > query.limit:
        return f"it counted {count} solutions, past the limit of {query.limit}"
    if shown != min(count, 2):
        return f"a count of {count} must come with {min(count, 2)} grids, but it showed {shown}"
    return "it showed the same grid twice"
