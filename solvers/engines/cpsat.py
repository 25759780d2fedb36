"""OR-Tools CP-SAT."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from solvers.encodings.booleans import BOOLEAN_LINEAGES, encode
from solvers.engines.packages import installed_version
from solvers.interface import Answer, Solver, Task
from solvers.sudoku.puzzle import Puzzle, Rules


@dataclass(frozen=True)
class Model:
    problem: Any
    variables: list[Any]
    """In row-major order, and by ascending value where they are Booleans."""
    decode: Callable[[list[int]], list[int]]
    boolean: bool


@dataclass
class CpSat(Solver[Model | None]):
    """OR-Tools CP-SAT, on pruned Booleans or on integers with AllDifferent."""

    model: Literal["auto", "bool", "alldiff"] = "auto"
    """`auto` takes the faster: `alldiff` where there are cages, and otherwise `bool`."""
    lean: bool | None = None
    """No presolve, probing, symmetry or linearization. Unless set, on for `bool` alone."""
    workers: int = 1
    seed: int = 0

    @property
    def engine(self) -> str:
        return "cpsat"

    def lineages(self, rules: Rules, task: Task) -> frozenset[str]:
        own = super().lineages(rules, task)
        return own | BOOLEAN_LINEAGES if self._uses_booleans(rules) else own

    def version(self) -> str:
        return installed_version("ortools", "ortools.sat.python.cp_model")

    def build(self, puzzle: Puzzle) -> Model | None:
        from ortools.sat.python import cp_model

        model = _booleans if self._uses_booleans(puzzle.rules) else _integers
        return model(cp_model.CpModel(), puzzle)

    def _uses_booleans(self, rules: Rules) -> bool:
        return not rules.cages if self.model == "auto" else self.model == "bool"

    def search(self, model: Model | None, limit: int) -> Answer:
        return self._solve(model, self._solver(model), limit) if model else Answer(0)

    def smallest(self, model: Model | None, puzzle: Puzzle) -> Answer:
        from ortools.sat.python import cp_model

        if model is None:
            return Answer(0)
        value = cp_model.SELECT_MAX_VALUE if model.boolean else cp_model.SELECT_MIN_VALUE
        model.problem.add_decision_strategy(model.variables, cp_model.CHOOSE_FIRST, value)
        solver = self._solver(model)
        solver.parameters.search_branching = cp_model.FIXED_SEARCH
        solver.parameters.num_workers = 1
        # Both may discard the smallest solution so long as they keep another.
        solver.parameters.cp_model_presolve = False
        solver.parameters.symmetry_level = 0
        return self._solve(model, solver, 1)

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

    def _solve(self, model: Model, solver: Any, limit: int) -> Answer:
        from ortools.sat.python import cp_model

        found: dict[bytes, None] = {}  # in order, and once each: CP-SAT has been seen to repeat

        class Collector(cp_model.CpSolverSolutionCallback):
            def on_solution_callback(self) -> None:
                if len(found) < limit:
                    found[bytes(model.decode(list(self.response_proto.solution)))] = None
                if len(found) == limit:
                    self.stop_search()

        if limit == 1:
            status = solver.solve(model.problem)
            if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
                found[bytes(model.decode(list(solver.response_proto.solution)))] = None
        else:
            solver.parameters.enumerate_all_solutions = True
            solver.parameters.num_workers = 1  # enumeration is sequential
            status = solver.solve(model.problem, Collector())
        if len(found) < limit and status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            raise RuntimeError(f"CP-SAT stopped with the status {solver.status_name(status)}")
        return Answer.collect(map(list, found), limit).with_stats(
            conflicts=solver.num_conflicts, branches=solver.num_branches
        )


def _booleans(problem: Any, puzzle: Puzzle) -> Model | None:
    from ortools.sat.python.cp_model import LinearExpr

    encoding = encode(puzzle)
    if encoding is None:
        return None
    holds = {variable: problem.new_bool_var("") for variable in encoding.variables}
    for group in encoding.exactly_one:
        problem.add_exactly_one([holds[variable] for variable in group])
    for group in encoding.at_most_one:
        problem.add_at_most_one([holds[variable] for variable in group])
    for cage in encoding.sums:
        weights = [encoding.value[variable] for variable in cage.variables]
        terms = [holds[variable] for variable in cage.variables]
        problem.add(LinearExpr.weighted_sum(terms, weights) == cage.total)
    return Model(
        problem,
        list(holds.values()),
        lambda truths: encoding.decode(v for v, true in enumerate(truths, 1) if true),
        boolean=True,
    )


def _integers(problem: Any, puzzle: Puzzle) -> Model:
    rules = puzzle.rules
    cells = [problem.new_int_var(given or 1, given or rules.size, "") for given in puzzle.cells]
    for group in rules.groups:
        problem.add_all_different([cells[cell] for cell in group])
    for cage in rules.cages:
        problem.add(sum(cells[cell] for cell in cage.cells) == cage.sum)
    return Model(problem, cells, list, boolean=False)
