"""Validating the grids of a file, by themselves or against a file of puzzles."""

from collections.abc import Iterable, Iterator
from itertools import chain, repeat

import numpy as np

from harness.judging.validator import are_solutions, find_fault
from harness.records.blocks import Block
from harness.records.errors import HarnessError
from solvers import Fault


def faults(grids: Iterable[Block]) -> Iterator[Fault | None]:
    """Yield each grid's fault, or None.

    Where a puzzle comes with a solution, check the solution.
    """
    for block in grids:
        rules, givens, filled = block.batch.rules, block.batch.cells, _filled(block)
        for index, valid in enumerate(are_solutions(rules, filled, givens).tolist()):
            yield (
                None if valid else find_fault(rules, filled[index].tolist(), givens[index].tolist())
            )


def faults_against(grids: Iterable[Block], puzzles: Iterable[Block]) -> Iterator[Fault | None]:
    """Check grid N against puzzle N, or every grid against the puzzle if there is only one."""
    stream = (puzzle for block in puzzles for puzzle in block.batch)
    first, second = next(stream), next(stream, None)
    wanted = chain([first, second], stream) if second else repeat(first)
    number = 0
    for number, grid in enumerate((g for block in grids for g in _filled(block).tolist()), 1):
        if (puzzle := next(wanted, None)) is None:
            raise HarnessError(f"grid {number} has no puzzle: --puzzles holds only {number - 1}")
        yield find_fault(puzzle.rules, grid, puzzle.cells)
    if second and next(wanted, None):
        raise HarnessError(f"puzzle {number + 1} has no grid: there are only {number} grids")


def _filled(block: Block) -> np.ndarray:
    if block.solutions is None:
        return block.batch.cells
    return np.where(block.solutions.any(axis=1, keepdims=True), block.solutions, block.batch.cells)
