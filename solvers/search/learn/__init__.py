"""Clause learning in C, for any problem.

`encoding/` turns the problem into Booleans, integers and propagators, which `formula.h` describes.
`engine/` searches that formula, and `engine/search.c` is the place to start reading.
"""

import math
import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from solvers import global_constraints
from solvers import model as primitives
from solvers.global_constraints import Cumulative
from solvers.interface import TIME_LIMIT, Answer, Improved
from solvers.model import Constraint, Domain, Problem, TooLarge
from solvers.model.lowering import Lowered, lower
from solvers.problem_solver import ProblemSolver
from solvers.reporting import (
    logs_are_kept,
    out_of_time,
    promise_to_stop,
    report_engine_bound,
    report_stats,
)
from solvers.search.extensions import extension
from solvers.sudoku.puzzle import Puzzle

MOST_SOLUTIONS = 2**63 - 1


@cache
def kinds() -> tuple[type, ...]:
    """The classes of the constraints that `kinds.c` lists, in its order."""
    classes = vars(primitives) | vars(global_constraints)
    return tuple(classes[name] for name in extension("learn").KIND_NAMES)


def makes_room(constraint: Constraint, domains: Sequence[Domain]) -> bool:
    """Whether it is a resource with a task of negative height, which time-tabling cannot take."""
    return type(constraint) is Cumulative and any(domains[v][0] < 0 for v in constraint.heights)


class Engine:
    def __init__(self, problem: Problem, seed: int, seconds: float | None = None) -> None:
        self._made = time.monotonic()
        try:
            self._engine = extension("learn").Engine(problem, kinds(), seed, seconds or math.inf)
        except OverflowError as error:
            raise TooLarge(str(error)) from None
        except TimeoutError:
            raise out_of_time() from None
        self._deadline = math.inf
        """In seconds since it was made."""

    def stop_after(self, seconds: float | None) -> None:
        self._deadline = math.inf if seconds is None else time.monotonic() - self._made + seconds

    def run(self, task: str, limit: int = 1) -> Answer:
        try:
            count, solutions = self._engine.run(task, min(limit, MOST_SOLUTIONS), self._deadline)
        except TimeoutError:
            report_stats(**self._counters())
            raise out_of_time() from None
        return Answer(count, solutions, self._counters())

    def bound(self) -> int | None:
        """It holds for the solutions that are better than all so far."""
        bound: int | None = self._engine.counters().get("bound")
        return bound

    def _counters(self) -> dict[str, int]:
        counters: dict[str, int] = self._engine.counters()
        counters.pop("bound", None)
        return counters


@dataclass
class Model:
    problem: Problem
    unused_engine: Engine | None
    """An engine answers one question, since it keeps the clauses that block its solutions."""


@dataclass
class Learn(ProblemSolver[Model]):
    """Clause learning in C, with propagators that explain themselves."""

    seed: int = 0

    engine = "learn"

    def version(self) -> str:
        extension("learn")
        return ""

    def primitives(self, problem: Problem) -> Collection[type]:
        return kinds()

    def lower_for_engine(self, problem: Problem) -> Lowered:
        has_resources = Cumulative in set(map(type, problem.constraints))
        return lower(problem, kinds(), makes_room if has_resources else None)

    def check_size(self, problem: Problem) -> None:
        Engine(problem, self.seed)

    def translate(self, problem: Problem) -> Model:
        return Model(problem, Engine(problem, self.seed, promise_to_stop()))

    def search(self, model: Model, limit: int) -> Answer:
        return self._take_engine(model).run("count", limit)

    def solutions(self, problem: Problem, limit: int, seconds: float) -> Iterator[Sequence[int]]:
        """Yield every solution, up to the limit. Raises `GaveUp` once the time is up."""
        engine = self._take_engine(self.build(problem))
        engine.stop_after(seconds)
        for found in range(0, limit, 2):
            answer = engine.run("count", min(2, limit - found))
            yield from answer.grids
            if answer.count < 2:
                return

    def smallest(self, model: Model, puzzle: Puzzle | Problem) -> Answer:
        return self._take_engine(model).run("smallest")

    def optimise(self, model: Model, puzzle: Problem, improved: Improved) -> Answer:
        assert puzzle.objective
        engine, best, sign = self._take_engine(model), Answer(0), puzzle.objective.goal.sign
        try:
            while (better := engine.run("improve")).count:
                best = better
                improved(best.grids[0])
                if logs_are_kept():
                    print(
                        f"objective {best.grids[0][-1]} after {best.stats['conflicts']} conflicts"
                    )
        finally:
            if (bound := engine.bound()) is not None:
                found = [solution[-1] for solution in best.grids]
                report_engine_bound(min([bound, *found], key=lambda objective: sign * objective))
        return best.with_stats(**better.stats)

    def _take_engine(self, model: Model) -> Engine:
        engine, model.unused_engine = model.unused_engine or Engine(model.problem, self.seed), None
        engine.stop_after(promise_to_stop() or TIME_LIMIT.get())
        return engine
