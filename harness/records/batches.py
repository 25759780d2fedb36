"""An instance in the place of a batch of puzzles, so that the same code runs and judges both."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from solvers import Batch, Instance

if TYPE_CHECKING:  # Workers import this file, and most of them do without NumPy.
    from harness.records.attempts import Array


@dataclass(frozen=True)
class Single:
    """A batch of one instance or, once it has been sliced, perhaps of none.

    The puzzles of a batch share their rules and differ in their givens. An instance is all rules.
    """

    rules: Instance
    size: int = 1

    @property
    def cells(self) -> Array:
        """A row of no givens."""
        import numpy as np

        return np.zeros((self.size, 0), np.uint8)

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[Instance]:
        return iter([self.rules] * self.size)

    def __getitem__(self, which: slice | Array) -> Single:
        return Single(self.rules, len(self.cells[which]))

    def puzzle(self, index: int) -> Instance:
        return self.rules


AnyBatch: TypeAlias = Batch | Single
