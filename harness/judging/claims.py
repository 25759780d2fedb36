"""What a solver claims, checked against nothing but the grids that it showed."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from harness.judging.keys import as_keys
from harness.records.attempts import Array, Attempts
from harness.records.blocks import Block
from harness.records.entrants import Claimant
from harness.records.outcomes import NO_COUNT, NO_OBJECTIVE, Outcome
from solvers import Batch, Query, Task
from solvers.structure import left_out

NO_COST = int(np.iinfo(np.int64).max)
NO_BOUND = -NO_COST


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
    optimal: bool = False
    """Whether it says that no solution is better than its first."""
    costs: Array | int = NO_COST
    """The *cost* of its first solution: the objective, negated if higher is better."""
    lowest_costs: Array | int = NO_COST
    """The lowest cost among all the valid solutions that it reported on the way."""
    bounds: Array | int = NO_BOUND
    """Its bound, as a cost: it says that no solution costs less, whether it finished or not."""
    attempts: Attempts | None = None
    """Those that make the claims, if a solver or a referee made them."""
    unchecked: bool = False
    """Whether its solution of an instance lacks hidden values, which were not found in time."""


def examine(batch: Batch, query: Query, attempts: Attempts, claimant: Claimant) -> Claims:
    """Check that each count is within the limit and comes with min(count, 2) distinct solutions.

    A solution must be valid even if it comes with no answer, as after a time-out.
    """
    counts, shown = attempts.rows["count"], attempts.rows["witnesses"]
    if batch.structure.shown < batch.structure.width and (counts > 0).any():
        hidden = attempts.grids[0, : shown[0], batch.structure.shown :]
        if left_out(batch.structure) in hidden:
            return Claims(claimant, np.array([NO_COUNT]), np.array([False]), unchecked=True)
    has_bad_solution, solutions = np.zeros(len(attempts), bool), []
    for slot in range(int(shown.max(initial=0))):
        valid = batch.structure.valid_rows(attempts.grids[:, slot], batch.cells) & (shown > slot)
        has_bad_solution |= ~valid & (shown > slot)
        solutions.append(as_keys(batch.structure, attempts.grids[:, slot], valid))
    if batch.structure.goal:
        claimed = attempts.rows["claimed_objective"]
        has_bad_solution |= (claimed != NO_OBJECTIVE) & (claimed != attempts.rows["objective"])
    sound = (counts >= 0) & (counts <= query.limit) & (shown == np.minimum(counts, 2))
    sound &= ~has_bad_solution
    if len(solutions) == 2:
        sound &= (shown < 2) | (solutions[0] != solutions[1])
    faults = {
        index: _why_unsound(batch, query, attempts, index)
        for index in np.flatnonzero((attempts.answered & ~sound) | has_bad_solution).tolist()
    }
    counts = np.where(sound, counts, NO_COUNT)
    exhausted = sound & (counts < query.limit)
    smallest = query.task is Task.SMALLEST
    claims = Claims(claimant, counts, exhausted, solutions, faults, smallest, attempts=attempts)
    if query.task is Task.OPTIMAL and batch.structure.goal:
        return _with_costs(claims, attempts, batch.structure.goal.sign)
    return claims


def _with_costs(claims: Claims, attempts: Attempts, sign: int) -> Claims:
    objectives = attempts.rows["objective"]
    costs = np.where(objectives == NO_OBJECTIVE, NO_COST, sign * objectives)
    reported = [sign * each[-1][1] if each else NO_COST for each in attempts.improvements]
    bounds = attempts.rows["bound"]
    return replace(
        claims,
        optimal=True,
        costs=costs,
        lowest_costs=np.minimum(costs, reported),
        bounds=np.where(bounds == NO_OBJECTIVE, NO_BOUND, sign * bounds),
    )


def _why_unsound(batch: Batch, query: Query, attempts: Attempts, index: int) -> str:
    row = attempts.rows[index]
    count, shown = int(row["count"]), int(row["witnesses"])
    is_no_answer = count < 0 and row["outcome"] == Outcome.FINISHED
    if is_no_answer and attempts.details[index]:  # It says more than what was kept of the grid.
        return str(attempts.details[index])
    for slot, grid in enumerate(attempts.grids[index, :shown].tolist()):
        if fault := batch.structure.fault_in(grid, batch.cells[index].tolist()):
            return ("in its second solution, " if slot else "") + fault.reason
    if is_no_answer:
        return "it gave a negative count"
    if (claimed := row["claimed_objective"]) not in (NO_OBJECTIVE, row["objective"]):
        return f"it gave {claimed} as its solution's objective, which is really {row['objective']}"
    if count == 0 and query.task is Task.OPTIMAL:
        return "it says there is no solution, though it reported one"
    if count > query.limit:
        return f"it counted {count} solutions, past the limit of {query.limit}"
    if shown != min(count, 2):
        needed = ("no solution", "a solution", "two solutions")[min(count, 2)]
        return f"a count of {count} must come with {needed}, but it showed {shown}"
    return "it showed the same solution twice"


def claims_in_file(block: Block, query: Query) -> Claims | None:
    """A solution in a puzzle file claims only to be valid. A count is a claim like any other."""
    if block.solutions is None and block.counts is None:
        return None
    stated = np.full(len(block), NO_COUNT) if block.counts is None else block.counts
    exhausted = (stated >= 0) & (stated < max(query.limit, 2))
    solutions, faults = [], {}
    if block.solutions is not None:
        structure, givens = block.batch.structure, block.batch.cells
        valid = structure.valid_rows(block.solutions, givens)
        solutions.append(as_keys(structure, block.solutions, valid))
        for index in np.flatnonzero(block.solutions.any(axis=1) & ~valid).tolist():
            if fault := structure.fault_in(block.solutions[index].tolist(), givens[index].tolist()):
                faults[index] = f"its solution is not valid: {fault.reason}"
    return Claims(Claimant(), np.minimum(stated, query.limit), exhausted, solutions, faults)
