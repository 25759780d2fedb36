"""What a solver claims, checked against nothing but the grids that it showed."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from harness.judging.validator import are_solutions, find_fault
from harness.records.attempts import Array, Attempts
from harness.records.blocks import Block
from harness.records.entrants import Claimant
from harness.records.outcomes import NO_COUNT
from solvers import Batch, Query, Task


@dataclass(frozen=True)
class Claims:
    """One claimant's claims about a batch. Each array has an item for each puzzle."""

    claimant: Claimant
    counts: Array
    """The number of solutions. NO_COUNT where it gave none, or its own grids do not support it."""
    exhausted: Array
    """True where it says that there are no more solutions than it counted."""
    solutions: list[Array] = field(default_factory=list)
    """Its first grids, then its second grids, as `as_keys` gives them."""
    faults: dict[int, str] = field(default_factory=dict)
    """Why each answer that is wrong on its face is wrong, by the puzzle's index."""
    smallest: bool = False
    """Whether it says that its grids are the smallest solutions."""


def as_keys(grids: Array, valid: Array) -> Array:
    """Grids as byte strings, which NumPy compares in row-major order. An invalid one is empty."""
    keys: Array = (grids * valid[:, None]).view(f"S{grids.shape[1]}")[:, 0]
    return keys


def examine(batch: Batch, query: Query, attempts: Attempts, claimant: Claimant) -> Claims:
    """Check that each count is within the limit and comes with min(count, 2) distinct solutions."""
    counts, shown = attempts.rows["count"], attempts.rows["witnesses"]
    sound = (counts >= 0) & (counts <= query.limit) & (shown == np.minimum(counts, 2))
    solutions = []
    for slot in range(int(shown.max(initial=0))):
        valid = are_solutions(batch.rules, attempts.grids[:, slot], batch.cells) & (shown > slot)
        sound &= valid | (shown <= slot)
        solutions.append(as_keys(attempts.grids[:, slot], valid))
    if len(solutions) == 2:
        sound &= (shown < 2) | (solutions[0] != solutions[1])
    faults = {
        index: _why_unsound(batch, query, attempts, index)
        for index in np.flatnonzero(attempts.answered & ~sound).tolist()
    }
    counts = np.where(sound, counts, NO_COUNT)
    exhausted = sound & (counts < query.limit)
    return Claims(claimant, counts, exhausted, solutions, faults, query.task is Task.SMALLEST)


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


def claims_in_file(block: Block, query: Query) -> Claims | None:
    """A solution in a puzzle file claims only to be valid. A count is a claim like any other."""
    if block.solutions is None and block.counts is None:
        return None
    stated = np.full(len(block), NO_COUNT) if block.counts is None else block.counts
    exhausted = (stated >= 0) & (stated < max(query.limit, 2))
    solutions, faults = [], {}
    if block.solutions is not None:
        rules, givens = block.batch.rules, block.batch.cells
        valid = are_solutions(rules, block.solutions, givens)
        solutions.append(as_keys(block.solutions, valid))
        for index in np.flatnonzero(block.solutions.any(axis=1) & ~valid).tolist():
            if fault := find_fault(rules, block.solutions[index].tolist(), givens[index].tolist()):
                faults[index] = f"its solution is not valid: {fault.reason}"
    return Claims(Claimant(), np.minimum(stated, query.limit), exhausted, solutions, faults)
