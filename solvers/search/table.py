"""Backtracking that tests a placement by look-up in a table for each house.

A table records which values its house has used: one bit a value, lit while the value is still
free. AND-ing the tables of a cell's row, column and box therefore tests every value at once.

Most cells leave one value or none. So the search keeps a copy of the tables only where it has a
choice, and a dead end returns straight to the last choice with nothing to undo.
"""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from solvers.search.backtracking import Backtracking, Reach, Tally, reaches
from solvers.sudoku.puzzle import Puzzle

Tables: TypeAlias = list[int]
"""The free values of each group, then the sum that each cage lacks, then some spares."""

Extras: TypeAlias = tuple[list[int], list[Reach]]
"""A cell's groups beyond the usual three, and where its cages' sums are in the tables."""

Blank: TypeAlias = "tuple[int, int, int, int, Extras | None, Blank | None]"
"""A cell, its row, column and box, its extras, and the next blank."""


class Table(Backtracking):
    """Backtracking with a table of used values for each house."""

    def solutions(self, puzzle: Puzzle, used: list[int], tally: Tally) -> Iterator[Sequence[int]]:
        tables, blank = _tables(puzzle, used), _chain_of_blanks(puzzle)
        bits = [1 << value >> 1 for value in puzzle.cells]
        choices: list[tuple[Blank, Tables, int]] = []
        nodes = 0
        while True:
            if blank:
                cell, row, column, box, extras, following = blank
                free = tables[row] & tables[column] & tables[box]
                if extras:
                    free = _narrow(free, tables, extras)
            else:
                tally.nodes = nodes
                yield [bit.bit_length() for bit in bits]
                free = 0
            if not free:
                if not choices:
                    break
                blank, tables, free = choices.pop()
                cell, row, column, box, extras, following = blank
            if higher := free & (free - 1):  # take the lowest value now, and the others later
                choices.append((blank, tables.copy(), higher))  # type: ignore[arg-type]
                free -= higher
            tables[row] -= free
            tables[column] -= free
            tables[box] -= free
            if extras:
                _use(free, tables, extras)
            bits[cell] = free
            nodes += 1
            blank = following
        tally.nodes = nodes


def _tables(puzzle: Puzzle, used: list[int]) -> Tables:
    every_value = (1 << puzzle.rules.size) - 1
    lacking = [
        cage.sum - sum(puzzle.cells[cell] for cell in cage.cells) for cage in puzzle.rules.cages
    ]
    spare = [every_value] * puzzle.rules.size
    return [every_value & ~(givens >> 1) for givens in used] + lacking + spare


def _chain_of_blanks(puzzle: Puzzle) -> "Blank | None":
    rules = puzzle.rules
    chain: Blank | None = None
    for cell in reversed(puzzle.blanks()):
        row, column, *rest = rules.groups_of[cell]
        box, *more = rest or [-1 - row]  # without boxes, a spare table for each row stands in
        sums = [
            reach._replace(cage=reach.cage + len(rules.cages)) for reach in reaches(puzzle, cell)
        ]
        chain = (cell, row, column, box, (more, sums) if more or sums else None, chain)
    return chain


def _narrow(free: int, tables: Tables, extras: Extras) -> int:
    groups, sums = extras
    for group in groups:
        free &= tables[group]
    for cage, least, most in sums:
        lowest, highest = max(tables[cage] - most, 1), max(tables[cage] - least, 0)
        free &= (1 << highest) - 1  # not above the highest
        free &= -1 << (lowest - 1)  # nor below the lowest
    return free


def _use(bit: int, tables: Tables, extras: Extras) -> None:
    groups, sums = extras
    for group in groups:
        tables[group] -= bit
    for reach in sums:
        tables[reach.cage] -= bit.bit_length()
