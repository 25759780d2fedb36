"""Puzzles that any solver finishes at once, to run before the clock starts."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from random import Random

from harness.families.sudoku import filling
from harness.records.errors import HarnessError
from solvers import Batch, Cage, Puzzle, Rules
from solvers.sudoku.puzzle import Box, box_shapes

LARGEST_DIAGONAL = 16
"""Above this size, a grid with diagonals takes too long to find."""


def warm_up_puzzles(rules: Rules) -> Iterator[Batch]:
    """Yield one puzzle after another, until a solver takes one. The first is most like `rules`."""
    with suppress(HarnessError):
        yield _nearly_full(*_look_alike(rules))
    for plain in (Rules(rules.size, box=_boxes(rules)), Rules.classic(9)):
        yield _nearly_full(plain, filling.pattern(plain.size, plain.box))


def _look_alike(rules: Rules) -> tuple[Rules, list[int]]:
    """Rules of the same size and kinds, with a grid that follows them."""
    size, boxes = rules.size, _boxes(rules)
    plain = Rules(size, box=boxes)
    diagonal = bool(rules.diagonal and boxes and size <= LARGEST_DIAGONAL)
    grid = _diagonal_grid(plain) if diagonal else filling.pattern(size, boxes)
    alike = Rules(size, box=rules.box, diagonal=diagonal)
    if rules.regions:  # Its regions are the boxes, or the rows if no boxes fit.
        houses = (groups[2 if boxes else 0] % size for groups in plain.groups_of)
        alike = replace(alike, regions=tuple(houses))
    if rules.cages:
        alike = replace(alike, cages=(Cage(sum(grid[:3]), (0, 1, 2)),))
    return alike, grid


def _boxes(rules: Rules) -> Box | None:
    return rules.box or next(iter(box_shapes(rules.size)), None)


@lru_cache
def _diagonal_grid(plain: Rules) -> list[int]:
    assert plain.box
    return filling.with_diagonals(plain.size, plain.box, Random(0))


def _nearly_full(rules: Rules, grid: list[int]) -> Batch:
    """The first cell is blank, and so are about two in each row."""
    blanks = {0, *Random(0).sample(range(rules.area), 2 * rules.size)}
    return Batch.of(Puzzle(rules, tuple(0 if c in blanks else v for c, v in enumerate(grid))))
