"""What a puzzle is and what solves it.

The names exported here, with `solvers.search.native.solve`, are the public interface.
"""

from solvers.errors import BadAnswer, SpecError, Unavailable
from solvers.interface import Answer, Answers, Batch, BatchSolver, Query, Solver, Task
from solvers.registry import load
from solvers.sudoku.puzzle import Cage, Grid, Puzzle, Rules

__all__ = [
    "Answer",
    "Answers",
    "BadAnswer",
    "Batch",
    "BatchSolver",
    "Cage",
    "Grid",
    "Puzzle",
    "Query",
    "Rules",
    "Solver",
    "SpecError",
    "Task",
    "Unavailable",
    "load",
]
