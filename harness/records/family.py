"""What running needs to know about a family of puzzles, such as Sudoku."""

from collections.abc import Callable
from dataclasses import dataclass

from solvers import Batch


@dataclass(frozen=True)
class Family:
    disguise: Callable[[Batch, int, int], Batch]
    """Given puzzles, an isomorph number and a seed, return that isomorph of each puzzle."""
