"""Random filled grids of any size, with regions and cages to suit. No solver is involved."""

import math
from dataclasses import replace
from random import Random

from harness.records.errors import HarnessError
from solvers import Cage, Rules
from solvers.sudoku.puzzle import Box

Grid = list[int]


def pattern(size: int, box: Box | None) -> Grid:
    """Return a filled grid in which each row is the first, shifted so that no house repeats."""
    high, wide = box or (1, size)
    return [
        (wide * (r % high) + r // high + c) % size + 1 for r in range(size) for c in range(size)
    ]


def filled(size: int, box: Box | None, random: Random) -> Grid:
    """Return a random Latin square, which also fits the boxes if there are any."""
    if box is None:
        return _latin(size, random)
    grid = pattern(size, box)
    rules = Rules(size, box=box)
    for _ in range(40 * size):
        _random_swap(grid, rules, random)
    return _relabel(grid, size, random)


def with_diagonals(size: int, box: Box, random: Random) -> Grid:
    """Return a filled grid whose diagonals hold each value once.

    It makes random swaps in a filled grid. A swap that adds repeats to the diagonals is kept only
    now and then, to escape dead ends.
    """
    grid, rules = filled(size, box, random), Rules(size, box=box)
    repeats = _diagonal_repeats(grid, size)
    for _ in range(20_000 * size):
        if not repeats:
            return grid
        trial = grid.copy()
        _random_swap(trial, rules, random)
        after = _diagonal_repeats(trial, size)
        if random.random() < math.exp(min(0.0, (repeats - after) * math.log(size**3))):
            grid, repeats = trial, after
    raise HarnessError(f"found no diagonal grid of size {size} from this seed: try another")


def _diagonal_repeats(grid: Grid, size: int) -> int:
    return 2 * size - len(set(grid[:: size + 1])) - len(set(grid[size - 1 : -1 : size - 1]))


def _random_swap(grid: Grid, rules: Rules, random: Random) -> None:
    """Change a filled grid into another valid one.

    Mostly this swaps values between two rows of a band or two columns of a stack, either along one
    cycle of values or in every place.
    """
    assert rules.box
    size, down = rules.size, random.random() < 0.5
    band = rules.box[down]
    start = size * down + band * random.randrange(size // band)
    first, second = (rules.houses[start + at] for at in random.sample(range(band), 2))
    if random.random() < 0.25:
        _swap_two_values(grid, rules, random)
        return
    place_of = {grid[cell]: place for place, cell in enumerate(first)}
    cycle = [random.randrange(size)]
    while (following := place_of[grid[second[cycle[-1]]]]) != cycle[0]:
        cycle.append(following)
    for place in cycle if random.random() < 0.8 else range(size):
        grid[first[place]], grid[second[place]] = grid[second[place]], grid[first[place]]


def _swap_two_values(grid: Grid, rules: Rules, random: Random) -> None:
    """Exchange two values in one cell, and in every cell that this would bring into a clash."""
    start = random.randrange(rules.area)
    pair = {grid[start], random.randrange(rules.size) + 1}
    chain, unvisited = {start}, [start]
    while unvisited:
        for group in rules.groups_of[unvisited.pop()]:
            linked = [c for c in rules.groups[group] if grid[c] in pair and c not in chain]
            chain.update(linked)
            unvisited += linked
    for cell in chain if len(pair) == 2 else ():
        grid[cell] = sum(pair) - grid[cell]


def _relabel(grid: Grid, size: int, random: Random) -> Grid:
    labels = [0, *random.sample(range(1, size + 1), size)]
    return [labels[value] for value in grid]


def _latin(size: int, random: Random) -> Grid:
    """Fill a Latin square row by row. By Hall's theorem, the next row can always be completed."""
    unused, grid = [list(range(1, size + 1)) for _ in range(size)], []

    def match(column: int, column_of: dict[int, int], tried: set[int]) -> bool:
        for value in sorted(unused[column], key=column_of.__contains__):
            if value not in tried:
                tried.add(value)
                if value not in column_of or match(column_of[value], column_of, tried):
                    column_of[value] = column
                    return True
        return False

    for _ in range(size):
        column_of: dict[int, int] = {}
        for column in random.sample(range(size), size):
            random.shuffle(unused[column])
            match(column, column_of, set())
        for value in sorted(column_of, key=column_of.__getitem__):
            unused[column_of[value]].remove(value)
            grid.append(value)
    return grid


def with_regions(size: int, box: Box | None, random: Random) -> tuple[Rules, Grid]:
    """Return jigsaw rules, and a filled grid that fits them.

    The regions start as boxes or rows. They trade only cells of equal value, so the grid stays
    valid.
    """
    if box:
        grid, start = filled(size, box, random), Rules(size, box=box)
        regions = [groups[2] - 2 * size for groups in start.groups_of]
    else:  # start from the rows of a cyclic square, since in most squares rows cannot trade
        grid = [(cell // size + cell % size) % size + 1 for cell in range(size * size)]
        regions = [cell // size for cell in range(size * size)]
    rules = _trade_cells(regions, grid, size, random)
    for _ in range(10 * size):
        _swap_two_values(grid, rules, random)
    return rules, _relabel(grid, size, random)


def any_regions(size: int, random: Random) -> Rules:
    """Return connected regions of any shape. There may be no filled grid that fits them."""
    return _trade_cells([cell // size for cell in range(size * size)], [0] * size**2, size, random)


def _trade_cells(regions: list[int], grid: Grid, size: int, random: Random) -> Rules:
    """Let neighbouring regions swap cells of equal value, so long as both stay connected."""
    members = [{c for c, region in enumerate(regions) if region == r} for r in range(size)]
    for _ in range(60 * len(grid)):
        cell = random.randrange(len(grid))
        ours, theirs = regions[cell], regions[random.choice(_neighbours(cell, size))]
        if ours == theirs:
            continue
        matches = sorted(other for other in members[theirs] if grid[other] == grid[cell])
        match = random.choice(matches) if matches[1:] else matches[0]
        if any(regions[near] == ours for near in _neighbours(match, size)):
            mine, yours = members[ours] ^ {cell, match}, members[theirs] ^ {cell, match}
            if _connected(mine.copy(), size) and _connected(yours.copy(), size):
                members[ours], members[theirs] = mine, yours
                regions[cell], regions[match] = theirs, ours
    return Rules(size, regions=tuple(regions))


def with_cages(rules: Rules, grid: Grid, random: Random) -> Rules:
    """Cover the grid with connected cages of up to five cells."""
    free, cages = set(range(rules.area)), []
    for seed in random.sample(range(rules.area), rules.area):
        if seed in free:
            cells, wanted = [seed], random.choice((2, 2, 3, 3, 3, 4, 4, 5))
            free.remove(seed)
            while len(cells) < wanted:
                values = {grid[cell] for cell in cells}
                near = [n for cell in cells for n in _neighbours(cell, rules.size) if n in free]
                if not (near := [n for n in near if grid[n] not in values]):
                    break
                cells.append(random.choice(near))
                free.remove(cells[-1])
            cages.append(Cage(sum(grid[cell] for cell in cells), tuple(sorted(cells))))
    return replace(rules, cages=tuple(sorted(cages, key=lambda cage: cage.cells)))


def _neighbours(cell: int, size: int) -> list[int]:
    row, column = divmod(cell, size)
    around = ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1))
    return [r * size + c for r, c in around if 0 <= r < size and 0 <= c < size]


def _connected(cells: set[int], size: int) -> bool:
    reached = [cells.pop()]
    while reached:
        near = cells.intersection(_neighbours(reached.pop(), size))
        cells -= near
        reached += near
    return not cells
