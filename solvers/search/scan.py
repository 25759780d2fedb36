"""Backtracking that tests a placement by scanning the cell's row, column and box."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from solvers.search.backtracking import Backtracking, Tally
from solvers.sudoku.groups import Cage
from solvers.sudoku.puzzle import Puzzle


class Reach(NamedTuple):
    """What the blanks of a cage that come after some cell can add up to."""

    cage: int
    least: int
    most: int


class Scan(Backtracking[Puzzle]):
    """Backtracking that scans for each placement: the baseline for `table`."""

    def solutions(self, puzzle: Puzzle, tally: Tally) -> Iterator[Sequence[int]]:
        rules, grid = puzzle.rules, list(puzzle.cells)
        # Each group keeps its values side by side, so that a scan is one `in`, run in C.
        contents = [bytearray(grid[c] for c in group if grid[c]) for group in rules.groups]
        if any(len(set(givens)) < len(givens) for givens in contents):
            return
        if not all(_can_add_up(puzzle, cage) for cage in rules.cages):
            return
        sums = dict(enumerate((cage.sum for cage in rules.cages), len(rules.houses)))
        blanks = []
        for cell in puzzle.blanks():
            row, column, *rest = (contents[group] for group in rules.groups_of[cell])
            box, *more = rest or [bytearray()]
            blanks.append((cell, row, column, box, more, _reaches(puzzle, cell)))
        if not blanks:
            yield grid
            return

        after = [tuple(range(value + 1, rules.size + 1)) for value in range(rules.size + 1)]
        depth, last, nodes = 0, len(blanks) - 1, 0
        while depth >= 0:
            cell, row, column, box, more, cages = blanks[depth]
            value = grid[cell]
            if value:  # we are back from a dead end: take the value out again
                grid[cell] = 0
                row.pop()
                column.pop()
                box.pop()
                if more:
                    for group in more:
                        group.pop()
            for candidate in after[value]:
                if candidate in row or candidate in column or candidate in box:
                    continue
                if more and _held(candidate, more):
                    continue
                if not cages or _in_reach(candidate, cages, sums, contents):
                    break
            else:
                depth -= 1
                continue
            grid[cell] = candidate
            row.append(candidate)
            column.append(candidate)
            box.append(candidate)
            if more:
                for group in more:
                    group.append(candidate)
            nodes += 1
            if depth < last:
                depth += 1
            else:
                tally.nodes = nodes
                yield grid
        tally.nodes = nodes


def _can_add_up(puzzle: Puzzle, cage: Cage) -> bool:
    """The search checks a cage when it fills one of its cells, so never a cage of givens."""
    values = [puzzle.cells[cell] for cell in cage.cells]
    return 0 in values or sum(values) == cage.sum


def _reaches(puzzle: Puzzle, cell: int) -> list[Reach]:
    """For each cage of `cell`, its index among the groups and the reach of its later blanks."""
    rules, found = puzzle.rules, []
    for group in rules.groups_of[cell]:
        if group >= len(rules.houses):
            later = sum(other > cell and not puzzle.cells[other] for other in rules.groups[group])
            least = later * (later + 1) // 2
            found.append(Reach(group, least, later * (rules.size + 1) - least))
    return found


def _held(value: int, groups: list[bytearray]) -> bool:
    return any(value in group for group in groups)


def _in_reach(
    value: int, cages: list[Reach], sums: dict[int, int], contents: list[bytearray]
) -> bool:
    return all(
        least <= sums[cage] - sum(contents[cage]) - value <= most for cage, least, most in cages
    )
