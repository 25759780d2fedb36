"""Sudoku, in the form in which it is handed to a run."""

from harness.families.sudoku.isomorphs import count_isomorphs, disguise
from harness.families.sudoku.warm_up import warm_up_puzzles
from harness.records.family import Family

SUDOKU = Family(disguise, count_isomorphs, warm_up_puzzles)
