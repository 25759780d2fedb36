"""Trying out the ways in which a function or program may want to be given a Sudoku.

A *convention* is a set of options, such as `form=text,blank=.`. A *probe* gives the solver a grid
with three blanks in one convention. It asks only whether the solver found the blanks, and never
whether it filled them in rightly, so a wrong solver gets no second chance from another convention.
"""

from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import Any, TypeAlias

from solvers.errors import BadAnswer
from solvers.interface import Solver
from solvers.sudoku.puzzle import Puzzle, Rules, box_shapes, pattern

Convention: TypeAlias = Mapping[str, str]


class Fit(IntEnum):
    NONE = 0
    CHANGED_GIVENS = 1
    """It filled in a blank, but may have read only a part of the puzzle."""
    UNDERSTOOD = 2


class PrintedAnswer(BadAnswer):
    """A function solved the puzzle, but printed the grid in place of returning it."""


def probe_puzzle(size: int) -> Puzzle:
    """Its blanks share no house, and lie on no diagonal."""
    box = next(iter(box_shapes(size)), None)
    blanks = {1, size * (size // 2), size * (size - 1) + size // 2}
    cells = [0 if cell in blanks else value for cell, value in enumerate(pattern(size, box))]
    return Puzzle(Rules(size, box=box), tuple(cells))


def probe(solver: Solver[Any], size: int) -> tuple[Fit, str]:
    """Return how well it understood, and what it did. The solver's exceptions pass through."""
    puzzle = probe_puzzle(size)
    try:
        grids = solver.search(puzzle, 1).grids
    except PrintedAnswer as error:
        return Fit.UNDERSTOOD, str(error)
    if not len(grids):
        return Fit.NONE, "it gave no solution"
    cells = list(_flattened(grids[0]))
    if len(cells) != len(puzzle.cells):
        return Fit.NONE, f"it gave {len(cells)} values, and not {len(puzzle.cells)}"
    if not any(cells[blank] in range(1, size + 1) for blank in puzzle.blanks()):
        return Fit.NONE, "it filled in no blank"
    if any(given not in (0, cell) for given, cell in zip(puzzle.cells, cells, strict=True)):
        return Fit.CHANGED_GIVENS, "it changed the givens"
    return Fit.UNDERSTOOD, "it filled in the blanks"


def _flattened(grid: Any) -> Iterator[Any]:
    grid = grid.tolist() if hasattr(grid, "tolist") else grid
    if isinstance(grid, list | tuple | bytes | bytearray):
        for part in grid:
            yield from _flattened(part)
    else:
        yield grid


def allowed_by(fixed: Mapping[str, str], conventions: list[Convention]) -> list[Convention]:
    """The conventions that are left once the user has fixed some options, without those options."""
    left: list[Convention] = []
    for each in conventions:
        if "form" not in fixed or each.get("form") == fixed["form"]:
            free = {name: value for name, value in each.items() if name not in fixed}
            left += [free] * (free not in left)
    return left
