"""OR-Tools CP-SAT. Its two models are in `cpsat_models`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from solvers.encodings.booleans import BOOLEAN_LINEAGE, ENCODED, check_domains
from solvers.engines.cpsat_models import Model, on_booleans, on_integers
from solvers.engines.packages import installed_version
from solvers.interface import Answer, Improved, Structure, Task
from solvers.model import AllDifferent, Clause, Linear, Problem, Table
from solvers.model.primitives import PRIMITIVES
from solvers.problem_solver import ProblemSolver, lowered
from solvers.sudoku.puzzle import Puzzle

WIDEST_BOOLEAN_DOMAIN = 100
Solution = tuple[int, ...]


@dataclass
class CpSat(ProblemSolver[Model | None]):
    """OR-Tools CP-SAT, on pruned Booleans or on integers with AllDifferent."""

    model: Literal["auto", "bool", "alldiff"] = "auto"
    """`auto` takes the faster: `alldiff` where there is arithmetic, and otherwise `bool`."""
    lean: bool | None = None
    """No presolve, probing, symmetry or linearization. Unless set, on for `bool` alone."""
    workers: int = 1
    seed: int = 0

    @property
    def engine(self) -> str:
        return "cpsat"

    def lineages(self, rules: Structure, task: Task) -> frozenset[str]:
        own = super().lineages(rules, task)
        return own | {BOOLEAN_LINEAGE} if self._uses_booleans(lowered(rules, task)) else own

    def version(self) -> str:
        return installed_version("ortools", "ortools.sat.python.cp_model")

    def primitives(self, problem: Problem) -> frozenset[type]:
        return ENCODED if self.model == "bool" else PRIMITIVES

    def check_size(self, problem: Problem) -> None:
        if self._uses_booleans(problem):
            check_domains(problem)

    def translate(self, problem: Problem) -> Model | None:
        return on_booleans(problem) if self._uses_booleans(problem) else on_integers(problem)

    def _uses_booleans(self, problem: Problem) -> bool:
        if self.model != "auto":
            return self.model == "bool"
        return max(map(len, problem.domains), default=0) <= WIDEST_BOOLEAN_DOMAIN and all(
            isinstance(each, AllDifferent | Clause | Table)
            or (isinstance(each, Linear) and len(each.variables) <= 2)
            for each in problem.constraints
        )

    def search(self, model: Model | None, limit: int) -> Answer:
        return _solve(model, self._solver(model), limit) if model else Answer(0)

    def smallest(self, model: Model | None, puzzle: Puzzle | Problem) -> Answer:
        from ortools.sat.python import cp_model

        if model is None:
            return Answer(0)
        value = cp_model.SELECT_MAX_VALUE if model.boolean else cp_model.SELECT_MIN_VALUE
        model.cp.add_decision_strategy(model.shown, cp_model.CHOOSE_FIRST, value)
        solver = self._solver(model)
        solver.parameters.search_branching = cp_model.FIXED_SEARCH
        solver.parameters.num_workers = 1
        # Both may discard the smallest solution so long as they keep another.
        solver.parameters.cp_model_presolve = False
        solver.parameters.symmetry_level = 0
        solver.parameters.keep_all_feasible_solutions_in_presolve = True
        return _solve(model, solver, 1)

    def optimise(self, model: Model | None, puzzle: Problem, improved: Improved) -> Answer:
        assert puzzle.objective
        if model is None:
            return Answer(0)
        model.cp.minimize(puzzle.objective.goal.sign * model.objective)
        return _optimise(model, self._solver(model), improved)

    def _solver(self, model: Model) -> Any:
        from ortools.sat.python import cp_model

        solver = cp_model.CpSolver()
        solver.parameters.num_workers = self.workers
        solver.parameters.random_seed = self.seed
        solver.parameters.catch_sigint_signal = False
        if model.boolean if self.lean is None else self.lean:
            solver.parameters.cp_model_presolve = False
            solver.parameters.cp_model_probing_level = 0
            solver.parameters.symmetry_level = 0
            solver.parameters.linearization_level = 0
        return solver


def _optimise(model: Model, solver: Any, improved: Improved) -> Answer:
    from ortools.sat.python import cp_model

    class Reporter(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self) -> None:
            improved(model.decode(list(self.response_proto.solution)))

    status = solver.solve(model.cp, Reporter())
    if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        raise RuntimeError(f"CP-SAT stopped with the status {solver.status_name(status)}")
    best = (
        [model.decode(list(solver.response_proto.solution))] if status == cp_model.OPTIMAL else []
    )
    return Answer(
        len(best), best, {"conflicts": solver.num_conflicts, "branches": solver.num_branches}
    )


def _solve(model: Model, solver: Any, limit: int) -> Answer:
    """Enumerate. If a solution comes twice, forbid all that were found and begin again.

    That happens where hidden variables are left free, and CP-SAT has been seen to repeat itself.
    """
    from ortools.sat.python import cp_model

    found: dict[Solution, Sequence[int]] = {}
    effort, forbidden = Counter[str](), 0

    class Collector(cp_model.CpSolverSolutionCallback):
        repeated = False

        def on_solution_callback(self) -> None:
            values = tuple(self.response_proto.solution)
            shown = values[: len(model.shown)]
            self.repeated |= shown in found
            found[shown] = model.decode(values)
            if self.repeated or len(found) >= limit:
                self.stop_search()

    if limit > 1:
        solver.parameters.enumerate_all_solutions = True
        solver.parameters.num_workers = 1  # Enumeration is sequential.
    while True:
        status = solver.solve(model.cp, collector := Collector())
        effort.update(conflicts=solver.num_conflicts, branches=solver.num_branches)
        if len(found) >= limit or not model.shown or not collector.repeated:
            break
        model.cp.add_forbidden_assignments(model.shown, list(found)[forbidden:])
        forbidden = len(found)
    exhausted = status in (cp_model.OPTIMAL, cp_model.INFEASIBLE) or collector.repeated
    if len(found) < limit and not exhausted:
        raise RuntimeError(f"CP-SAT stopped with the status {solver.status_name(status)}")
    return Answer.collect(found.values(), limit).with_stats(**effort)
