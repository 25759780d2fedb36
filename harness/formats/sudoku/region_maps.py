"""Recognising a jigsaw's region map: a grid whose cells name their regions.

A map and a solution both hold each symbol as often as the grid has rows. But in a map most cells
equal a neighbour, and in a solution none does.
"""

import re
from collections import Counter
from collections.abc import Sequence
from math import isqrt
from operator import eq

from harness.formats.sudoku.added_rules import with_rules
from harness.formats.sudoku.raw import BLANK_MARK, BLANKS, BadPuzzle, RawPuzzles, grid_size
from harness.formats.sudoku.rules_json import shared_rules

Symbols = bytes | Sequence[str]
"""A grid's cells, as codes or as they were written."""
REGIONS = re.compile(r"(jigsaw)?regions?(map|ids?)?")
"""The plain name of a column, attribute or array that holds a map."""
MOST_MISPLACED = 2
"""A map is still recognised if a region has this many cells too many or too few. It is refused."""


def is_region_map(symbols: Symbols) -> bool:
    if isinstance(symbols, bytes) and (
        BLANK_MARK in symbols or symbols.count(0) ** 2 > 4 * len(symbols)
    ):
        return False  # the quick way out for a puzzle, which has blanks
    size = grid_size(len(symbols))
    if not size or not _has_a_corner_like_its_neighbour(symbols, size):
        return False
    counts = Counter[int | str](symbols)
    if counts.keys() & {BLANK_MARK, "", *BLANKS}:
        return False
    if sum(abs(count - size) <= MOST_MISPLACED for count in counts.values()) != size:
        return False
    # A grid that only repeats one row, or one column, is a common example of a wrong solution.
    across, down = equal_neighbours(symbols)
    return across > 0 and down > 0 and 3 * (across + down) >= 2 * len(symbols)


def _has_a_corner_like_its_neighbour(symbols: Symbols, size: int) -> bool:
    """A quick test that every map passes, since a corner has only two neighbours."""
    first, last = (symbols[1], symbols[size]), (symbols[-2], symbols[-1 - size])
    return symbols[0] in first or symbols[-1] in last


def equal_neighbours(symbols: Sequence[object]) -> tuple[int, int]:
    """Count the cells that equal the cell to their right, and those that equal the cell below."""
    size = isqrt(len(symbols))
    rows = (symbols[at : at + size] for at in range(0, len(symbols), size))
    return sum(sum(map(eq, row, row[1:])) for row in rows), sum(map(eq, symbols, symbols[size:]))


def size_beside_a_map(rows: Sequence[Sequence[str]]) -> int | None:
    """If the left or the right half of these rows is a region map, return its size.

    One column may stand between the halves, and more pairs of grids may follow below.
    """
    size = len(rows[0]) // 2
    if not size or len(rows) % size or any(len(row) != len(rows[0]) for row in rows):
        return None
    if any(any(row[size:-size]) for row in rows):
        return None
    halves = (slice(size), slice(-size, None))
    found = any(is_region_map([c for row in rows[:size] for c in row[half]]) for half in halves)
    return size if found else None


def with_regions(puzzle: RawPuzzles, symbols: Symbols) -> RawPuzzles:
    """Make a puzzle into a jigsaw. Its regions are numbered from 0, in their symbols' order."""
    size = puzzle.size
    if len(symbols) != size * size:
        raise BadPuzzle(f"the region map has {len(symbols)} cells, but its puzzle is {size}x{size}")
    names = [str(symbol) for symbol in symbols]
    for name, count in Counter(names).items():
        if count != size:
            row, column = divmod(names.index(name), size)
            place = f"r{row + 1}c{column + 1}"
            raise BadPuzzle(f"the region map's region at {place} has {count} cells, not {size}")
    order = sorted(set(names), key=lambda name: (len(name), name))
    rules = shared_rules(size, None, False, tuple(map(order.index, names)))
    return with_rules(puzzle, rules, states_boxes=True)
