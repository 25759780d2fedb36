"""Backtracking that tests a placement by scanning the cell's row, column and box."""

from collections.abc import Iterator, Sequence

from solvers.search.backtracking import Backtracking, Reach, Tally, reaches
from solvers.sudoku.puzzle import Puzzle


class Scan(Backtracking):
    """Backtracking that scans for each placement: the baseline for `table`."""

    def solutions(self, puzzle: Puzzle, used: list[int], tally: Tally) -> Iterator[Sequence[int]]:
        rules, grid = puzzle.rules, list(puzzle.cells)
        # Each group keeps its values side by side, so that a scan is one `in`, run in C.
        contents = [bytearray(grid[c] for c in group if grid[c]) for group in rules.groups]
        sums = dict(enumerate((cage.sum for cage in rules.cages), len(rules.houses)))
        blanks = []
        for cell in puzzle.blanks():
            row, column, *rest = (contents[group] for group in rules.groups_of[cell])
            box, *more = rest or [bytearray()]
            blanks.append((cell, row, column, box, more, reaches(puzzle, cell)))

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


def _held(value: int, groups: list[bytearray]) -> bool:
    return any(value in group for group in groups)


def _in_reach(
    value: int, cages: list[Reach], sums: dict[int, int], contents: list[bytearray]
) -> bool:
    return all(
        least <= sums[cage] - sum(contents[cage]) - value <= most for cage, least, most in cages
    )
