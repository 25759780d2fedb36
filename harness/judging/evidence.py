"""What is known about a batch of puzzles, and what that makes of a claim."""

from collections.abc import Iterator

import numpy as np

from harness.judging.claims import FILE, Claims
from harness.records.attempts import Array
from harness.records.entrants import Claimant
from harness.records.outcomes import Verdict
from solvers import Batch, Query, Task
from solvers.sudoku.notation import line_form

NEVER = np.iinfo(np.int64).max


class Evidence:
    """Valid grids, whoever found them, and the searches that trusted engines ran to the end."""

    def __init__(self, batch: Batch, query: Query) -> None:
        self.batch, self.query = batch, query
        self.heard: list[Claims] = []
        self._enumerated = np.zeros(len(batch), np.int64)
        self._seen: list[Array] = []
        self._cached_ceiling: Array | None = None
        self._distinct = np.zeros(len(batch), np.int64)
        self._smallest = np.zeros(len(batch), f"S{batch.rules.area}")

    @property
    def known(self) -> Array:
        """How many solutions each puzzle certainly has."""
        return np.maximum(self._distinct, self._enumerated)

    def hear(self, claims: Claims) -> None:
        self.heard.append(claims)
        for keys in claims.solutions:
            self._see(keys)
        self._cached_ceiling = None

    def hear_enumeration(self, index: int, distinct_valid_grids: int) -> None:
        self._enumerated[index] = distinct_valid_grids
        self._cached_ceiling = None

    def _see(self, keys: Array) -> None:
        new = keys != b""
        for seen in self._seen:
            new &= keys != seen
        if new.any():
            smaller = new & ((self._distinct == 0) | (keys < self._smallest))
            self._smallest[smaller] = keys[smaller]
            self._seen.append(keys)
            self._distinct += new

    def verdicts(self, claims: Claims) -> Array:
        """NONE wherever `claims` has no count."""
        counts, size = claims.counts, len(self.batch)
        proved = ~claims.exhausted & (counts <= self.known) & (self.query.task != Task.SMALLEST)
        agreed, disputed = np.zeros(size, bool), np.zeros(size, bool)
        for other in self._trusted():
            standing = self._standing(other)
            disputed |= standing & (other.counts != counts)
            if other.claimant.engine != claims.claimant.engine:
                agreed |= standing & (other.counts == counts)
        verdicts = np.full(size, Verdict.UNCONFIRMED, np.uint8)
        verdicts[proved | (agreed & ~disputed)] = Verdict.CORRECT
        verdicts[~self._standing(claims)] = Verdict.WRONG
        verdicts[counts < 0] = Verdict.NONE
        return verdicts

    def _standing(self, claims: Claims) -> Array:
        """Where there is a claim, and nothing refutes it."""
        return self._unrefuted_by_grids(claims) & (claims.counts <= self.ceiling)

    def unrefuted_counts(self) -> Array:
        """A row for each claimant: its counts, or -1 where it has none or grids refute it."""
        return np.array([np.where(self._unrefuted_by_grids(c), c.counts, -1) for c in self.heard])

    def counts_of(self, claimant: Claimant) -> Array:
        """The highest count that a claimant has given for each puzzle, or -1."""
        counts = np.full(len(self.batch), -1)
        for claims in self.heard:
            if claims.claimant == claimant:
                counts = np.maximum(counts, claims.counts)
        return counts

    def reasons(self, claims: Claims, indices: list[int]) -> Iterator[str]:
        """Why each of these refuted claims is wrong."""
        known, ceiling, size = self.known, self.ceiling, self.batch.rules.size
        for index in indices:
            count, grid = claims.counts[index], self._smallest[index]
            if count > ceiling[index]:
                yield f"it counted {count}, but two independent engines find {ceiling[index]}"
            elif count == 0 and grid:
                yield f"it says there is no solution, but this is one: {line_form(grid, size)}"
            elif claims.exhausted[index]:
                said = "says the solution is unique" if count == 1 else f"counted {count}"
                yield f"it {said}, but at least {known[index]} distinct valid grids are known"
            else:
                yield f"its solution is not the smallest: {line_form(grid, size)} is smaller"

    def _trusted(self) -> Iterator[Claims]:
        return (claims for claims in self.heard if claims.claimant.trusted)

    def _unrefuted_by_grids(self, claims: Claims) -> Array:
        refuted = claims.exhausted & (claims.counts < self.known)
        if self.query.task is Task.SMALLEST and claims.solutions and claims.claimant != FILE:
            refuted |= (claims.counts == 1) & (claims.solutions[0] != self._smallest)
        unrefuted: Array = (claims.counts >= 0) & ~refuted
        return unrefuted

    @property
    def ceiling(self) -> Array:
        """The count at or below which two independent engines have run out of solutions."""
        if self._cached_ceiling is not None:
            return self._cached_ceiling
        ends: dict[str, Array] = {}
        for claims in self._trusted():
            ended = claims.exhausted & (claims.counts >= self.known)
            end = np.where(ended, claims.counts, NEVER)
            ends[claims.claimant.engine] = np.minimum(end, ends.get(claims.claimant.engine, NEVER))
        lowest = second = np.full(len(self.batch), NEVER)
        for end in ends.values():
            lowest, second = np.minimum(lowest, end), np.minimum(second, np.maximum(lowest, end))
        self._cached_ceiling = second
        return second
