"""python-constraint, as maintained under the name python-constraint2.

The original python-constraint installs the same module. It works too, but has no `optimized`.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from solvers.engines.packages import installed_version
from solvers.errors import Unavailable
from solvers.interface import Answer, Solver
from solvers.sudoku.puzzle import Puzzle

SOLVER_CLASSES = {"backtracking": "BacktrackingSolver", "optimized": "OptimizedBacktrackingSolver"}


@dataclass(frozen=True)
class Model:
    puzzle: Puzzle
    problem: Any
    """None if every cell is given."""


@dataclass
class Constraint(Solver[Model | None]):
    """python-constraint with AllDifferent, forward checking and fewest values first."""

    solver: Literal["backtracking", "optimized"] = "backtracking"
    """`optimized` is the library's default. It orders the variables once, and is far slower."""

    @property
    def engine(self) -> str:
        return "constraint"

    def version(self) -> str:
        installed = installed_version("python-constraint2", "constraint")
        import constraint

        if not hasattr(constraint, needed := SOLVER_CLASSES[self.solver]):
            raise Unavailable(
                f"{constraint.__file__} from {installed} has no {needed}. Run: pip uninstall "
                "python-constraint && pip install --force-reinstall python-constraint2"
            )
        return installed

    def build(self, puzzle: Puzzle) -> Model | None:
        import constraint

        rules, candidates = puzzle.rules, _domains(puzzle)
        if candidates is None or not all(candidates.values()):
            return None  # the library raises on an empty domain
        problem = constraint.Problem(getattr(constraint, SOLVER_CLASSES[self.solver])())
        for cell, values in candidates.items():
            problem.addVariable(cell, values)
        # Never add a constraint on no variables: the library takes that to mean all of them.
        for group in rules.groups:
            if blanks := [cell for cell in group if cell in candidates]:
                problem.addConstraint(constraint.AllDifferentConstraint(), blanks)
        for cage in rules.cages:
            lacking = cage.sum - sum(puzzle.cells[cell] for cell in cage.cells)
            if blanks := [cell for cell in cage.cells if cell in candidates]:
                problem.addConstraint(_exact_sum()(lacking), blanks)
            elif lacking:
                return None
        return Model(puzzle, problem if candidates else None)

    def search(self, model: Model | None, limit: int) -> Answer:
        if model is None:
            return Answer(0)
        if model.problem is None:
            return Answer(1, [model.puzzle.cells])
        givens = list(enumerate(model.puzzle.cells))
        return Answer.collect(
            (
                [given or found[cell] for cell, given in givens]
                for found in model.problem.getSolutionIter()
            ),
            limit,
        )


def _domains(puzzle: Puzzle) -> dict[int, list[int]] | None:
    """The same as `Puzzle.candidates`. Sharing it would tie this model to the SAT encoder."""
    rules, unused = puzzle.rules, []
    for group in rules.groups:
        givens = [given for cell in group if (given := puzzle.cells[cell])]
        if len(set(givens)) < len(givens):
            return None
        unused.append(rules.contents.difference([0], givens))
    return {
        cell: sorted(frozenset.intersection(*[unused[group] for group in rules.groups_of[cell]]))
        for cell in puzzle.blanks()
    }


@cache
def _exact_sum() -> Any:
    """Return the library's sum constraint, changed so that it does not raise on an empty domain."""
    import constraint

    class ExactSum(constraint.ExactSumConstraint):  # type: ignore[misc]
        def preProcess(self, variables: list[int], domains: dict[int, Any], *rest: object) -> None:
            if len(variables) == 1:
                domains[variables[0]][:] = {self._exactsum} & set(domains[variables[0]])
            if all(domains[variable] for variable in variables):
                super().preProcess(variables, domains, *rest)

    return ExactSum
