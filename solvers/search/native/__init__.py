"""The C kernel for classic 9x9 puzzles: a puzzle in each vector lane. `board.h` draws the idea."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal

import numpy as np

from solvers.errors import Unavailable
from solvers.interface import Answer, Answers, Batch, BatchSolver, Query, Task
from solvers.search.extensions import extension
from solvers.sudoku.puzzle import Puzzle, Rules

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from solvers.instance import Instance

__all__ = ["Native", "kernels", "solve"]

Kernel = Literal["auto", "avx512", "avx2", "portable"]

# These are worked out once, since a call on one easy puzzle takes only a few microseconds.
_BYTE, _INT64, _BOOL = np.dtype(np.uint8), np.dtype(np.int64), np.dtype(bool)
_CLASSIC = Rules.classic(9)
_TASKS: dict[str, tuple[int, bool]] = {t: (t.limit(0), t is Task.SMALLEST) for t in Task}
"""For each task, its limit (or 0 if the caller sets that), and whether it is `smallest`."""


def solve(
    puzzles: ArrayLike,
    task: Task | str = Task.ANY,
    *,
    limit: int = 1000,
    timeout: float | None = None,
    kernel: Kernel = "auto",
) -> Answers:
    """Answer `task` for each row of an `(n, 81)` array of integers, with 0 for a blank.

    `counts[i]` is the number of solutions found, and `grids[i, 0]` the first, or zeros. A puzzle
    that takes more than `timeout` seconds is marked in `timed_out`. The GIL is released.
    """
    cells = np.asarray(puzzles, order="C")
    try:
        own_limit, smallest = _TASKS[task]
    except (KeyError, TypeError):
        own_limit, smallest = _TASKS[Task(task)]
    shape = cells.shape
    if len(shape) != 2 or shape[1] != 81:
        raise ValueError(f"puzzles must have the shape (n, 81), not {shape}")
    if cells.dtype != _BYTE:
        if cells.dtype.kind not in "iu" or np.any(cells // 10):
            raise ValueError("cells must be integers from 0 to 9")
        cells = cells.astype(_BYTE)
    size, limit = shape[0], own_limit or limit
    seconds = math.inf if timeout is None else timeout

    grids = np.zeros((size, 2 if limit > 1 else 1, 81), _BYTE)
    counts, guesses = np.empty(size, _INT64), np.empty(size, _INT64)
    timed_out = np.zeros(size, _BOOL)
    if extension("native").solve(kernel, cells, limit, smallest, seconds, grids, counts, guesses):
        timed_out = counts < 0
        counts[timed_out] = grids[timed_out] = 0

    # A frozen dataclass's own __init__ would take a quarter of the call.
    answers = object.__new__(Answers)
    held = answers.__dict__
    held["counts"], held["grids"] = counts, grids
    held["stats"], held["timed_out"] = {"guesses": guesses}, timed_out
    return answers


def kernels() -> list[Kernel]:
    """The kernels that this processor can run, widest first."""
    return list(extension("native").kernels())


@dataclass
class Native(BatchSolver):
    """A C kernel that solves a 9x9 puzzle in each vector lane."""

    kernel: Kernel = "auto"
    batch: bool = True
    """If not, it is given one puzzle at a time, which is slower but gives a time for each."""

    keeps_time: ClassVar[bool] = True
    finds_smallest: ClassVar[bool] = True

    engine = "native"

    def wants_batches(self) -> bool:
        return self.batch

    def version(self) -> str:
        if self.kernel != "auto" and self.kernel not in kernels():
            raise Unavailable(f"this processor cannot run the {self.kernel} kernel")
        return kernels()[0] if self.kernel == "auto" else self.kernel

    def declines(self, rules: Rules, task: Task) -> str | None:
        return None if rules == _CLASSIC else "takes classic 9x9 puzzles only"

    def search_batch(self, batch: Batch, query: Query) -> Answers:
        if reason := self.declines(batch.rules, query.task):
            raise ValueError(f"native {reason}")
        return solve(
            batch.cells, query.task, limit=query.limit, timeout=query.timeout, kernel=self.kernel
        )

    def solve(
        self, puzzle: Puzzle | Instance, task: Task | str = Task.ANY, limit: int = 1000
    ) -> Answer:
        known = _TASKS.get(task) if isinstance(task, str) else None
        if not known or type(puzzle) is not Puzzle or puzzle.rules.extras:
            return super().solve(puzzle, task, limit)
        own_limit, smallest = known
        return self._alone(puzzle, own_limit or limit, smallest)

    def search(self, model: Puzzle, limit: int) -> Answer:
        return self._alone(model, limit, False)

    def smallest(self, model: Puzzle, puzzle: Puzzle) -> Answer:
        return self._alone(puzzle, 1, True)

    def _alone(self, puzzle: Puzzle, limit: int, smallest: bool) -> Answer:
        """Answer one puzzle, without the cost of making a batch of it."""
        if puzzle.rules != _CLASSIC:
            raise ValueError(f"native {self.declines(puzzle.rules, Task.ANY)}")
        count, grids, guesses = extension("native").solve_one(
            self.kernel, puzzle.cells, limit, smallest
        )
        answer = object.__new__(Answer)  # as in the function `solve`
        held = answer.__dict__
        held["count"], held["grids"], held["stats"] = count, grids, {"guesses": guesses}
        return answer
