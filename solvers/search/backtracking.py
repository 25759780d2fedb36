"""What `scan` and `table` share: everything but the test of a placement."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from solvers.interface import Answer, Solver
from solvers.sudoku.groups import Cage
from solvers.sudoku.puzzle import Puzzle


@dataclass
class Tally:
    nodes: int = 0
    """Placements that passed the test."""


class Reach(NamedTuple):
    """What the blanks of a cage that come after some cell can add up to."""

    cage: int
    least: int
    most: int


class Backtracking(Solver[Puzzle]):
    """Fills the blanks in row-major order, with values in ascending order."""

    @property
    def engine(self) -> str:
        return "backtracking"

    @abstractmethod
    def solutions(self, puzzle: Puzzle, used: list[int], tally: Tally) -> Iterator[Sequence[int]]:
        """Every solution, smallest first, of a puzzle that has blanks and sound givens."""

    def search(self, model: Puzzle, limit: int) -> Answer:
        tally, used, cells = Tally(), _used_by_givens(model), model.cells
        found: Iterator[Sequence[int]]
        if used is None or not all(_can_add_up(model, cage) for cage in model.rules.cages):
            found = iter(())
        else:
            found = self.solutions(model, used, tally) if 0 in cells else iter([cells])
        return Answer.collect(found, limit).with_stats(nodes=tally.nodes)

    def smallest(self, model: Puzzle, puzzle: Puzzle) -> Answer:
        return self.search(model, 1)


def reaches(puzzle: Puzzle, cell: int) -> list[Reach]:
    """For each cage of `cell`, its index among the groups and the reach of its later blanks."""
    rules, found = puzzle.rules, []
    for group in rules.groups_of[cell]:
        if group >= len(rules.houses):
            later = sum(other > cell and not puzzle.cells[other] for other in rules.groups[group])
            least = later * (later + 1) // 2
            found.append(Reach(group, least, later * (rules.size + 1) - least))
    return found


def _used_by_givens(puzzle: Puzzle) -> list[int] | None:
    """The same as `Puzzle.used`. Sharing that code would tie this search to the SAT encoder."""
    used, groups_of = [0] * len(puzzle.rules.groups), puzzle.rules.groups_of
    for cell, given in enumerate(puzzle.cells):
        if given:
            bit = 1 << given
            for group in groups_of[cell]:
                if used[group] & bit:
                    return None
                used[group] += bit
    return used


def _can_add_up(puzzle: Puzzle, cage: Cage) -> bool:
    """The search checks a cage when it fills one of its cells, so never a cage of givens."""
    values = [puzzle.cells[cell] for cell in cage.cells]
    return 0 in values or sum(values) == cage.sum
