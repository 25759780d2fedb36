"""Is this grid a solution of this puzzle, and if not, why? No backend's code is used here."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from harness.records.attempts import Array
from solvers.sudoku.notation import cell_name
from solvers.sudoku.puzzle import Rules

TOO_LARGE = 254
"""The byte that a grid holds in place of a number too large for a byte."""
AT_ONCE = 1 << 18
"""How many cells are checked together: few enough to stay in the processor's cache."""


@dataclass(frozen=True)
class Fault:
    """Why a grid is not a solution, and the cells that show it."""

    reason: str
    cells: tuple[int, ...] = ()


def find_fault(
    rules: Rules, grid: Sequence[int], givens: Sequence[int] | None = None
) -> Fault | None:
    """The first thing wrong with one flat grid, or None if it is a solution."""
    size = rules.size
    if len(grid) != rules.area:
        return Fault(f"the grid has {len(grid)} cells, not {rules.area}")
    for cell, value in enumerate(grid):
        if not 1 <= value <= size:
            shown = "a number" if value == TOO_LARGE else value
            state = "is blank" if value == 0 else f"holds {shown}, outside 1 to {size}"
            return Fault(f"{cell_name(cell, size)} {state}", (cell,))
    for cell, given in enumerate(() if givens is None else givens):
        if given and grid[cell] != given:
            place = cell_name(cell, size)
            return Fault(f"the given {given} at {place} was changed to {grid[cell]}", (cell,))
    cages = {f"cage {number}": cage for number, cage in enumerate(rules.cages, 1)}
    for name, cells in (rules.named_houses | {k: v.cells for k, v in cages.items()}).items():
        seen: dict[int, int] = {}
        for cell in cells:
            if (first := seen.setdefault(grid[cell], cell)) != cell:
                places = f"{cell_name(first, size)} and {cell_name(cell, size)}"
                return Fault(f"{name} holds {grid[cell]} twice, at {places}", (first, cell))
    for name, cage in cages.items():
        if (total := sum(grid[cell] for cell in cage.cells)) != cage.sum:
            where = f"{name}, at {cell_name(min(cage.cells), size)},"
            return Fault(f"{where} adds up to {total}, not {cage.sum}", cage.cells)
    return None


def are_solutions(rules: Rules, grids: Array, givens: Array | None = None) -> Array:
    """For each row of `grids` (uint8), whether it solves the same row of `givens`."""
    valid = np.empty(len(grids), bool)
    step = max(1, AT_ONCE // rules.area)
    for start in range(0, len(grids), step):
        part = slice(start, start + step)
        valid[part] = _follow_rules(rules, np.ascontiguousarray(grids[part].T))
        if givens is not None:
            valid[part] &= ~((givens[part] != 0) & (givens[part] != grids[part])).any(axis=1)
    return valid


def have_clashes(rules: Rules, puzzles: Array) -> Array:
    """For each row of `puzzles`, whether a given repeats within a house."""
    houses = np.sort(puzzles[:, np.array(rules.houses)], axis=2)
    clashes: Array = ((houses[..., 1:] == houses[..., :-1]) & (houses[..., 1:] != 0)).any((1, 2))
    return clashes


def _follow_rules(rules: Rules, by_cell: Array) -> Array:
    """`by_cell` has a row for each cell and a column for each grid."""
    valid: Array = (by_cell.min(axis=0) >= 1) & (by_cell.max(axis=0) <= rules.size)
    houses = np.array(rules.houses)
    if rules.size < 64:
        word = np.min_scalar_type(1 << rules.size).type
        held = np.bitwise_or.reduce((word(1) << by_cell.astype(word))[houses], axis=1)
        valid &= (held == (2 << rules.size) - 2).all(axis=0)
    else:
        valid &= np.diff(np.sort(by_cell[houses], axis=1), axis=1).all(axis=(0, 1))
    for cage in rules.cages:
        values = np.sort(by_cell[list(cage.cells)], axis=0)
        valid &= (values.sum(axis=0) == cage.sum) & (values[1:] != values[:-1]).all(axis=0)
    return valid
