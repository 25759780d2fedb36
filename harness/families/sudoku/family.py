"""Sudoku, in the form in which it is handed to a run."""

from harness.families.sudoku.isomorphs import disguise
from harness.families.sudoku.warm_up import warm_up_puzzles
from harness.records.family import Family

SUDOKU = Family(disguise, warm_up_puzzles)
