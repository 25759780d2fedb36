"""A referee that shares no model with any backend: CaDiCaL on the textbook encoding.

The backends that are fast on large grids all use one Boolean encoder, so they cannot confirm each
other. This file must therefore import nothing from `solvers.encodings`, and prune nothing.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import Any

from solvers.engines.packages import installed_version
from solvers.interface import Answer, Solver
from solvers.sudoku.groups import Cage
from solvers.sudoku.puzzle import Puzzle, Rules

Clause = list[int]


class PlainCnf(Solver[Puzzle]):
    """CaDiCaL, with a variable for every cell and value."""

    @property
    def engine(self) -> str:
        return "cadical"

    def version(self) -> str:
        return installed_version("python-sat", "pysat.solvers")

    def search(self, model: Puzzle, limit: int) -> Answer:
        size = model.rules.size

        def solutions(sat: Any) -> Iterator[list[int]]:
            while sat.solve():
                yield (grid := _grid(sat, size))
                sat.add_clause([-_holds(cell, value, size) for cell, value in enumerate(grid)])

        with _cadical(model) as sat:
            return Answer.collect(solutions(sat), limit)

    def smallest(self, model: Puzzle, puzzle: Puzzle) -> Answer:
        """Fix each blank in turn to the lowest value that leaves a solution."""
        size = puzzle.rules.size
        with _cadical(puzzle) as sat:
            if not sat.solve():
                return Answer(0)
            best = _grid(sat, size)
            for cell in puzzle.blanks():
                for value in range(1, best[cell]):
                    if sat.solve([_holds(cell, value, size)]):
                        best = _grid(sat, size)
                        break
                sat.add_clause([_holds(cell, best[cell], size)])
        return Answer(1, [best])


def _holds(cell: int, value: int, size: int) -> int:
    """The variable that says that this cell holds this value."""
    return cell * size + value


def _grid(sat: Any, size: int) -> list[int]:
    return [(literal - 1) % size + 1 for literal in sat.get_model()[: size**3] if literal > 0]


def _cadical(puzzle: Puzzle) -> Any:
    from pysat.solvers import Cadical195

    size = puzzle.rules.size
    givens = [[_holds(cell, given, size)] for cell, given in enumerate(puzzle.cells) if given]
    return Cadical195(bootstrap_with=[*givens, *_clauses(puzzle.rules)])


@lru_cache(maxsize=1)
def _clauses(rules: Rules) -> list[Clause]:
    size, values = rules.size, range(1, rules.size + 1)
    fresh, clauses = count(size**3 + 1), list[Clause]()
    for cell in range(rules.area):
        choices = [_holds(cell, value, size) for value in values]
        clauses += [choices, *_at_most_one(choices, fresh)]
    for group in rules.groups:
        for value in values:
            places = [_holds(cell, value, size) for cell in group]
            clauses += _at_most_one(places, fresh)
            if len(group) == size:
                clauses.append(places)
    for cage in rules.cages:
        clauses += _adds_up(cage, size, fresh)
    return clauses


def _at_most_one(variables: Sequence[int], fresh: Iterator[int]) -> Iterator[Clause]:
    """Sinz's sequential encoding: a new variable says that one of those so far is true."""
    earlier = variables[0]
    for variable in variables[1:]:
        so_far = next(fresh)
        yield from ([-earlier, -variable], [-earlier, so_far], [-variable, so_far])
        earlier = so_far


def _adds_up(cage: Cage, size: int, fresh: Iterator[int]) -> Iterator[Clause]:
    """After each cell, a variable for each sum that the rest of the cage could still lack."""
    lacking = {cage.sum: next(fresh)}
    yield [lacking[cage.sum]]
    for done, cell in enumerate(cage.cells, 1):
        left = len(cage.cells) - done
        then = {total: next(fresh) for total in range(left, min(left * size, cage.sum) + 1)}
        for total, variable in lacking.items():
            for value in range(1, size + 1):
                follows = [then[total - value]] if total - value in then else []
                yield [-variable, -_holds(cell, value, size), *follows]
        lacking = then
