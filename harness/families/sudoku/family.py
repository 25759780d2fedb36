"""Sudoku, in the form in which it is handed to a run."""

from harness.families.sudoku.isomorphs import disguise
from harness.records.family import Family

SUDOKU = Family(disguise)
