"""The Boolean encoding that the SAT, SMT, MIP and CP-SAT models share."""

from collections.abc import Iterable
from dataclasses import dataclass

from solvers.sudoku.puzzle import GIVENS_LINEAGE, Puzzle

BOOLEAN_LINEAGES = frozenset({"Boolean encoding", GIVENS_LINEAGE})
"""The lineages of every backend that calls `encode`."""


@dataclass(frozen=True)
class Sum:
    """The values of the true `variables` add up to `total`. There are `cells` of them."""

    variables: list[int]
    cells: int
    total: int


@dataclass(frozen=True)
class Encoding:
    """Variable `i`, counted from 1, says that `cell[i]` holds `value[i]`."""

    puzzle: Puzzle
    cell: list[int]
    value: list[int]
    exactly_one: list[list[int]]
    at_most_one: list[list[int]]
    sums: list[Sum]

    @property
    def variables(self) -> range:
        return range(1, len(self.cell))

    def decode(self, true_variables: Iterable[int]) -> list[int]:
        grid = list(self.puzzle.cells)
        for variable in true_variables:
            grid[self.cell[variable]] = self.value[variable]
        return grid


def encode(puzzle: Puzzle, prune: bool = True) -> Encoding | None:
    """The puzzle's encoding, or None if some constraint is false before any search.

    Pruned, givens and the values that they rule out get no variable. Unpruned is the textbook
    form: a variable for every cell and value, and a unit constraint for each given.
    Variables are numbered in row-major order, and by ascending value within a cell.
    """
    rules, values = puzzle.rules, range(1, puzzle.rules.size + 1)
    candidates = puzzle.candidates() if prune else {c: list(values) for c in range(rules.area)}
    if candidates is None:
        return None

    cell_of, value_of, exactly_one = [-1], [0], []
    in_group: list[dict[int, list[int]]] = [{} for _ in rules.groups]
    for cell, options in candidates.items():
        variables = range(len(cell_of), len(cell_of) + len(options))
        cell_of += [cell] * len(options)
        value_of += options
        exactly_one.append(list(variables))
        if given := puzzle.cells[cell]:
            exactly_one.append([variables[given - 1]])
        for group in rules.groups_of[cell]:
            by_value = in_group[group]
            for variable, value in zip(variables, options, strict=True):
                by_value.setdefault(value, []).append(variable)

    for house, by_value in zip(rules.houses, in_group, strict=False):
        if len(by_value) < sum(cell in candidates for cell in house):
            return None  # a value that the house lacks has nowhere to go
        exactly_one += by_value.values()
    if not all(exactly_one):
        return None

    at_most_one, sums = [], []
    for cage, by_value in zip(rules.cages, in_group[len(rules.houses) :], strict=True):
        at_most_one += [same for same in by_value.values() if len(same) > 1]
        fixed = [puzzle.cells[cell] for cell in cage.cells if cell not in candidates]
        members = [variable for same in by_value.values() for variable in same]
        if members:
            sums.append(Sum(members, len(cage.cells) - len(fixed), cage.sum - sum(fixed)))
        elif sum(fixed) != cage.sum:
            return None
    return Encoding(puzzle, cell_of, value_of, exactly_one, at_most_one, sums)
