"""What a puzzle or a problem is, and what solves it.

The public interface is `solvers.search.native.solve`, and the names exported here, by
`solvers.model`, by `solvers.families` and by `solvers.sudoku.variants`.
"""

import sys

from solvers.errors import BadAnswer, GaveUp, SpecError, Unavailable
from solvers.instance import Instance
from solvers.interface import Answer, Answers, Batch, BatchSolver, Query, Solver, Task
from solvers.problem_solver import ProblemSolver
from solvers.registry import load
from solvers.stating import Fault
from solvers.sudoku import puzzle
from solvers.sudoku.groups import Cage
from solvers.sudoku.puzzle import Grid, Puzzle, Rules
from solvers.sudoku.rule import Rule, Symmetry

__all__ = [
    "Answer",
    "Answers",
    "BadAnswer",
    "Batch",
    "BatchSolver",
    "Cage",
    "Fault",
    "GaveUp",
    "Grid",
    "Instance",
    "ProblemSolver",
    "Puzzle",
    "Query",
    "Rule",
    "Rules",
    "Solver",
    "SpecError",
    "Symmetry",
    "Task",
    "Unavailable",
    "load",
]

# Puzzles that were pickled with version 0.1.0 name the module that they were in then.
sys.modules["solvers.puzzle"] = puzzle
