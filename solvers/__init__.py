"""What a puzzle is and what solves it.

The names exported here, with `solvers.search.native.solve`, are the public interface.
"""

import sys

from solvers.errors import BadAnswer, SpecError, Unavailable
from solvers.interface import Answer, Answers, Batch, BatchSolver, Query, Solver, Task
from solvers.registry import load
from solvers.sudoku import puzzle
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

# Puzzles that were pickled with version 0.1.0 name the module that they were in then.
sys.modules["solvers.puzzle"] = puzzle
