"""Is this grid a solution of this puzzle, and if not, why? No backend's code is used here."""

from collections.abc import Mapping, Sequence

import numpy as np

from harness.judging import instances
from harness.records.attempts import Array
from harness.records.errors import BrokenRule
from solvers import Fault, Instance, Rule
from solvers.interface import Structure
from solvers.sudoku.notation import cell_name, cell_names
from solvers.sudoku.puzzle import Rules

TOO_LARGE = 254
"""The byte that a grid holds in place of a number too large for a byte."""
AT_ONCE = 1 << 18
"""How many cells are checked together: few enough to stay in the processor's cache."""


def find_fault(
    rules: Structure, grid: Sequence[int], givens: Sequence[int] | None = None
) -> Fault | None:
    """The first thing wrong with one flat grid, or None if it is a solution."""
    if isinstance(rules, Instance):
        return instances.find_fault(rules, grid)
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
    return _first_broken(rules.named_rules, rules, grid)


def _first_broken(named: Mapping[str, Rule], rules: Rules, grid: Sequence[int]) -> Fault | None:
    grid = tuple(grid)
    for name, rule in named.items():
        try:
            for fault in rule.check(grid, rules):
                cells = tuple(dict.fromkeys(map(int, fault.cells)))
                places = f", at {cell_names(cells, rules.size)}" if cells else ""
                return Fault(f"{name} {fault.reason}{places}", cells)
        except Exception as error:  # A user may have written the rule.
            raise BrokenRule.of(name, "could not check a grid", error) from error
    return None


def are_solutions(rules: Structure, grids: Array, givens: Array | None = None) -> Array:
    """For each row of `grids`, whether it solves the same row of `givens`."""
    if isinstance(rules, Instance):
        return np.array([not instances.find_fault(rules, grid) for grid in grids.tolist()], bool)
    valid = np.empty(len(grids), bool)
    step = max(1, AT_ONCE // rules.area)
    for start in range(0, len(grids), step):
        part = slice(start, start + step)
        valid[part] = _fill_houses(rules, np.ascontiguousarray(grids[part].T))
        if givens is not None:
            valid[part] &= ~((givens[part] != 0) & (givens[part] != grids[part])).any(axis=1)
    if rules.cages or rules.extras:
        others = dict(list(rules.named_rules.items())[len(rules.houses) :])
        for index in np.flatnonzero(valid).tolist():
            valid[index] = not _first_broken(others, rules, grids[index].tolist())
    return valid


def have_clashes(rules: Rules, puzzles: Array) -> Array:
    """For each row of `puzzles`, whether a given repeats within a house."""
    houses = np.sort(puzzles[:, np.array(rules.houses)], axis=2)
    clashes: Array = ((houses[..., 1:] == houses[..., :-1]) & (houses[..., 1:] != 0)).any((1, 2))
    return clashes


def _fill_houses(rules: Rules, by_cell: Array) -> Array:
    """Check the houses of many grids at once, which a million puzzles need.

    `by_cell` has a row for each cell and a column for each grid.
    """
    valid: Array = (by_cell.min(axis=0) >= 1) & (by_cell.max(axis=0) <= rules.size)
    houses = np.array(rules.houses)
    if rules.size < 64:
        word = np.min_scalar_type(1 << rules.size).type
        held = np.bitwise_or.reduce((word(1) << by_cell.astype(word))[houses], axis=1)
        valid &= (held == (2 << rules.size) - 2).all(axis=0)
    else:
        valid &= np.diff(np.sort(by_cell[houses], axis=1), axis=1).all(axis=(0, 1))
    return valid
