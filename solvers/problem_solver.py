"""The base of every backend that models problems, and so takes any rule."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Collection
from typing import cast

from solvers.interface import DERIVED_SMALLEST, Answer, Model, Solver, Task
from solvers.model import Problem, TooLarge
from solvers.model.rewrites import rewrite
from solvers.sudoku.puzzle import Puzzle, Rules
from solvers.sudoku.rule import Rule


class ProblemSolver(Solver[Model]):
    """A backend that knows nothing of Sudoku. It needs `primitives`, `translate` and `search`.

    Its solutions are flat lists of the values of the shown variables. Wherever a `Solver` takes a
    puzzle, it takes a problem too.
    """

    @abstractmethod
    def primitives(self, problem: Problem) -> Collection[type]:
        """The kinds of constraint that `translate` takes. Rewrites supply the others."""

    @abstractmethod
    def translate(self, problem: Problem) -> Model:
        """Make what `search` works on. The rewrites and this are the build time."""

    def check_size(self, problem: Problem) -> None:
        """Raise `TooLarge` for a rewritten problem that the engine should decline."""

    def understands(self, rule: Rule) -> bool:
        return self._models_problems()

    def declines(self, rules: Rules, task: Task) -> str | None:
        try:
            self.check_size(self._rewrite(rules.problem)[0])
        except TooLarge as error:
            return str(error)
        return None

    def lineages(self, rules: Rules, task: Task) -> frozenset[str]:
        names = {f"rewrite of {kind.__name__}" for kind in self._rewrite(rules.problem)[1]}
        if task is Task.SMALLEST and type(self).smallest is ProblemSolver.smallest:
            names.add(DERIVED_SMALLEST)
        return super().lineages(rules, task) | names

    def build(self, puzzle: Puzzle | Problem) -> Model:
        return self.translate(self._rewrite(as_problem(puzzle))[0])

    def smallest(self, model: Model, puzzle: Puzzle | Problem) -> Answer:
        """Variable by variable, ask for a solution with a lower value than the best one has."""
        if isinstance(puzzle, Puzzle) and not self._models_problems():
            return super().smallest(model, puzzle)
        problem, answer = as_problem(puzzle), self.search(model, 2)
        if not answer.count:
            return answer
        best, domains = min(map(list, answer.grids)), list(problem.domains)
        for variable in range(problem.shown) if answer.count > 1 else ():
            while lower := tuple(value for value in domains[variable] if value < best[variable]):
                domains[variable] = lower
                found = self.search(self.build(problem.within(tuple(domains))), 1)
                if not found.count:
                    break
                best = list(found.grids[0])
            domains[variable] = (best[variable],)
        return Answer(1, [tuple(best)])

    def solve(
        self, puzzle: Puzzle | Problem, task: Task | str = Task.ANY, limit: int = 1000
    ) -> Answer:
        return super().solve(cast("Puzzle", puzzle), task, limit)

    def _models_problems(self) -> bool:
        """A user's subclass of a built-in backend may be older than problems, and read puzzles."""
        cls, ours = type(self), ("solvers.engines.", "solvers.search.")
        return cls.__module__.startswith(ours) or not cls.translate.__module__.startswith(ours)

    def _rewrite(self, problem: Problem) -> tuple[Problem, set[type]]:
        return rewrite(problem, self.primitives(problem))


def as_problem(puzzle: Puzzle | Problem) -> Problem:
    return puzzle if isinstance(puzzle, Problem) else puzzle.problem()
