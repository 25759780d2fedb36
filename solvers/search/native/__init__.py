"""The C kernel for classic 9x9 puzzles: a puzzle in each vector lane. `board.h` draws the idea."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from solvers.errors import Unavailable
from solvers.interface import Answers, Batch, BatchSolver, Query, Task
from solvers.sudoku.puzzle import Rules

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = ["Native", "kernels", "solve"]

Kernel = Literal["auto", "avx512", "avx2", "portable"]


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
    import numpy as np

    cells, task = np.asarray(puzzles), Task(task)
    if cells.ndim != 2 or cells.shape[1] != 81:
        raise ValueError(f"puzzles must have the shape (n, 81), not {cells.shape}")
    if cells.dtype != np.uint8 and (cells.dtype.kind not in "iu" or np.any(cells // 10)):
        raise ValueError("cells must be integers from 0 to 9")
    cells = np.ascontiguousarray(cells, dtype=np.uint8)
    name = kernels()[0] if kernel == "auto" else kernel
    seconds = math.inf if timeout is None else timeout

    def run(cells: Any, limit: int, ordered: bool, seconds: float) -> tuple[Any, Any, Any]:
        grids = np.zeros((len(cells), 2 if limit > 1 else 1, 81), np.uint8)
        counts, guesses = np.empty((2, len(cells)), np.int64)
        _module().solve(name, cells, limit, ordered, seconds, grids, counts, guesses)
        return counts, grids, guesses

    if task is Task.SMALLEST:
        # Guessing in row-major order is slow, so only puzzles with a choice of solution pay for it.
        counts, grids, guesses = run(cells, 2, False, seconds)
        grids, several = grids[:, :1].copy(), counts == 2
        counts[several], grids[several], more = run(cells[several], 1, True, seconds)
        guesses[several] += more
    else:
        counts, grids, guesses = run(cells, task.limit(limit), False, seconds)
    timed_out = counts < 0
    counts[timed_out] = grids[timed_out] = 0
    return Answers(counts, grids, stats={"guesses": guesses}, timed_out=timed_out)


def kernels() -> list[Kernel]:
    """The kernels that this processor can run, widest first."""
    return list(_module().kernels())


def _module() -> Any:
    try:
        import _sudoku_harness_native
    except ImportError as error:
        raise Unavailable(
            "its C extension was not built: install gcc or clang and Python's headers, "
            "then install this package again"
        ) from error
    return _sudoku_harness_native


@dataclass
class Native(BatchSolver):
    """A C kernel that solves a 9x9 puzzle in each vector lane."""

    kernel: Kernel = "auto"

    keeps_time: ClassVar[bool] = True
    finds_smallest: ClassVar[bool] = True

    @property
    def engine(self) -> str:
        return "native"

    def version(self) -> str:
        if self.kernel != "auto" and self.kernel not in kernels():
            raise Unavailable(f"this processor cannot run the {self.kernel} kernel")
        return kernels()[0] if self.kernel == "auto" else self.kernel

    def declines(self, rules: Rules, task: Task) -> str | None:
        return None if rules == Rules.classic(9) else "takes classic 9x9 puzzles only"

    def search_batch(self, batch: Batch, query: Query) -> Answers:
        if reason := self.declines(batch.rules, query.task):
            raise ValueError(f"native {reason}")
        return solve(
            batch.cells, query.task, limit=query.limit, timeout=query.timeout, kernel=self.kernel
        )
