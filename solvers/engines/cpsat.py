"""OR-Tools CP-SAT. Its two models are in `cpsat_models`."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from solvers.encodings.booleans import BOOLEAN_LINEAGE, Encoding, check_domains
from solvers.engines.cpsat_globals import is_written_out, mishandles
from solvers.engines.cpsat_models import HANDLERS, Model, check_numbers, on_booleans, on_integers
from solvers.engines.cpsat_parameters import as_text_format, merge, objection
from solvers.engines.cpsat_primitives import release
from solvers.engines.packages import installed_version
from solvers.engines.parameters import INT32, Within
from solvers.engines.scripts import Library, Script
from solvers.errors import Declined, GaveUp, SpecError, Unavailable
from solvers.instance import Instance
from solvers.interface import DERIVED_SMALLEST, Answer, Improved, Task
from solvers.model import AllDifferent, Clause, Goal, Linear, Problem, Table
from solvers.model.lowering import Lowered, lower
from solvers.options import ENGINE_PARAMETERS
from solvers.problem_solver import ProblemSolver, lowered
from solvers.reporting import logs_are_kept, report_engine_bound, report_stats, stopping_at_limit
from solvers.structure import Structure
from solvers.sudoku.puzzle import Puzzle, Rules

WIDEST_BOOLEAN_DOMAIN = 100
Solution = tuple[int, ...]


@dataclass
class CpSat(ProblemSolver[Model | None], Library):
    """OR-Tools CP-SAT, on pruned Booleans or on integers with AllDifferent."""

    model: Literal["auto", "bool", "alldiff"] = "auto"
    """`auto` takes `bool` to fill in distinct values without arithmetic, and else `alldiff`."""
    lean: bool | None = None
    """No presolve, probing, symmetry or linearization. Unless set, on for `bool` on such a task."""
    advice: bool = True
    """Whether to pass on the problem's advice on how to search."""
    workers: int = 1
    seed: int = 0
    parameters: Mapping[str, str] = field(default_factory=dict, metadata=ENGINE_PARAMETERS)
    """Any field of CP-SAT's SatParameters. These prevail over the options above."""

    engine = "cpsat"

    def __post_init__(self) -> None:
        Within(0, 10_000).require("workers", self.workers)
        INT32.require("seed", self.seed)
        if self.parameters and (reason := objection(self._solver(lean=False))):
            raise SpecError(f"CP-SAT refuses these options: {reason}")

    def options_to_vary(self) -> Mapping[str, Sequence[object]]:
        return {
            "model": ["bool", "alldiff"],
            "lean": [True, False],
            "advice": [False],
            "workers": [2],
        }

    def thread_count(self) -> int:
        return int(self._solver(lean=False).parameters.num_workers)

    def lineages(self, rules: Structure, task: Task) -> frozenset[str]:
        problem = lowered(rules, task)
        if self.model == "auto":
            problem = self.lower_for_engine(problem).problem
        names = {BOOLEAN_LINEAGE} if self._uses_booleans(problem) else set()
        if task is Task.SMALLEST and self._derives_smallest():
            names.add(DERIVED_SMALLEST)
        return super().lineages(rules, task) | names

    def version(self) -> str:
        version = installed_version("ortools", "ortools.sat.python.cp_model")
        if release() < (9, 10):
            raise Unavailable(f"pip install 'ortools>=9.10' ({version} is too old)")
        return version

    def declines(self, rules: Rules, task: Task) -> str | None:
        return self._cannot_enumerate(task) or super().declines(rules, task)

    def declines_instance(self, instance: Instance, task: Task) -> str | None:
        return self._cannot_enumerate(task) or super().declines_instance(instance, task)

    def _cannot_enumerate(self, task: Task) -> str | None:
        if not self.parameters or task in (Task.ANY, Task.OPTIMAL):
            return None
        reason = objection(_enumerating(self._solver(lean=False)))
        return reason and f"cannot count solutions with these options: {reason}"

    def primitives(self, problem: Problem) -> Collection[type]:
        return Encoding.HANDLERS if self.model == "bool" else HANDLERS

    def lower_for_engine(self, problem: Problem) -> Lowered:
        return lower(problem, self.primitives(problem), unless=mishandles)

    def given_in_pieces(self, structure: Structure, task: Task) -> list[str]:
        """Its handlers' own pieces share no code with our decompositions, so have no lineage."""
        problem = lowered(structure, task)
        own = {type(c).__name__ for c in problem.constraints if is_written_out(c, problem.domains)}
        return sorted(own.union(super().given_in_pieces(structure, task)))

    def check_size(self, problem: Problem) -> None:
        check_numbers(problem)
        if self._uses_booleans(problem):
            check_domains(problem)

    def translate(self, problem: Problem) -> Model | None:
        return on_booleans(problem) if self._uses_booleans(problem) else on_integers(problem)

    def _uses_booleans(self, problem: Problem) -> bool:
        if self.model != "auto":
            return self.model == "bool"
        return (
            _fills_in_distinct_values(problem)
            and not any(domain[WIDEST_BOOLEAN_DOMAIN:] for domain in problem.domains)
            and all(
                isinstance(each, AllDifferent | Clause | Table)
                or (isinstance(each, Linear) and len(each.variables) <= 2)
                for each in problem.constraints
            )
        )

    def search(self, model: Model | None, limit: int) -> Answer:
        return _solve(model, self._solver_for(model), limit) if model else Answer(0)

    def solutions(self, problem: Problem, limit: int, seconds: float) -> Sequence[Sequence[int]]:
        """Every solution, up to the limit. Raises `GaveUp` once the time is up."""
        if (model := self.build(problem)) is None:
            return ()
        solver = self._solver_for(model)
        solver.parameters.max_time_in_seconds = seconds
        return _solve(model, solver, limit, most_kept=limit).grids

    def smallest(self, model: Model | None, puzzle: Puzzle | Problem) -> Answer:
        from ortools.sat.python import cp_model

        if model is None:
            return Answer(0)
        if self._derives_smallest():
            return super().smallest(model, puzzle)
        value = cp_model.SELECT_MAX_VALUE if model.boolean else cp_model.SELECT_MIN_VALUE
        model.cp.add_decision_strategy(model.shown, cp_model.CHOOSE_FIRST, value)
        solver = self._solver_for(model)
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
        return _optimise(model, self._solver_for(model), puzzle.objective.goal, improved)

    def script(self, problem: Problem, variables: Sequence[int]) -> Script | None:
        """Each value is linear in CP-SAT's variables, so `decode` shows its weights."""
        if (model := self.translate(problem)) is None:
            return None
        parameters, size = str(self._solver_for(model).parameters), len(model.cp.proto.variables)
        bases = model.decode([0] * size)
        raised = [model.decode([0] * at + [1] + [0] * (size - at - 1)) for at in range(size)]
        values = []
        for place in map(list(problem.reported).index, variables):
            weights = (each[place] - bases[place] for each in raised)
            values.append((bases[place], [(at, w) for at, w in enumerate(weights) if w]))
        write = model.cp.export_to_file
        return Script.of("cpsat", "CP-SAT", ".pbtxt", write, parameters=parameters, values=values)

    def _derives_smallest(self) -> bool:
        """Many parameters could change the order of a fixed search. That search also needs presolve
        to be off, without which CP-SAT before 9.12 gets tables wrong."""
        return bool(self.parameters) or release() < (9, 12)

    def _is_lean(self, model: Model) -> bool:
        if self.lean is not None:
            return self.lean
        return model.boolean and _fills_in_distinct_values(model.problem)

    def _solver_for(self, model: Model) -> Any:
        if self.advice:
            model.take_advice()
        return self._solver(self._is_lean(model), model.has_large_sums)

    def _solver(self, lean: bool, keep_all_solutions: bool = False) -> Any:
        from ortools.sat.python import cp_model

        solver = cp_model.CpSolver()
        solver.parameters.num_workers = self.workers
        solver.parameters.random_seed = self.seed
        solver.parameters.catch_sigint_signal = False
        solver.parameters.absolute_gap_limit = 0  # A gap is a float, too coarse for 17 digits.
        solver.parameters.log_search_progress = logs_are_kept()
        if keep_all_solutions:
            solver.parameters.keep_all_feasible_solutions_in_presolve = True
        if lean:
            solver.parameters.cp_model_presolve = False
            solver.parameters.cp_model_probing_level = 0
            solver.parameters.symmetry_level = 0
            solver.parameters.linearization_level = 0
        if self.parameters:
            text = as_text_format(self, self.parameters)
            if not merge(text, solver.parameters):
                raise SpecError(f"CP-SAT cannot read these options: {text}")
        return solver


def _fills_in_distinct_values(problem: Problem) -> bool:
    """Whether it is like Sudoku, where presolve takes longer than the search that it saves."""
    return not problem.objective and any(type(c) is AllDifferent for c in problem.constraints)


def _enumerating(solver: Any) -> Any:
    solver.parameters.enumerate_all_solutions = True
    solver.parameters.num_workers = 1  # Enumeration is sequential.
    return solver


def _optimise(model: Model, solver: Any, goal: Goal, improved: Improved) -> Answer:
    from ortools.sat.python import cp_model

    best: list[Sequence[int]] = []

    class Reporter(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self) -> None:
            solution = model.decode(list(self.response_proto.solution))
            if not best or goal.sign * solution[-1] < goal.sign * best[0][-1]:
                best[:] = [solution]
                improved(solution)

    def report_bound(bound: float) -> None:
        if abs(bound) < 2**53:  # A larger float skips integers.
            steps = goal.sign * round(bound)
            report_engine_bound(model.objective_offset + model.objective_step * steps)

    model.cp.minimize(goal.sign * model.objective)
    solver.best_bound_callback = report_bound
    with stopping_at_limit(solver.stop_search):
        status = solver.solve(model.cp, Reporter())
    report_stats(**_effort(solver))
    if status == cp_model.FEASIBLE:
        report_bound(solver.best_objective_bound)
    if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        raise _stopped_early(solver, status)
    # CP-SAT also calls a solution optimal if it is just within a gap that the user allowed.
    allows_gap = solver.parameters.absolute_gap_limit or solver.parameters.relative_gap_limit
    is_at_bound = solver.best_objective_bound == solver.objective_value
    if best and allows_gap and not (is_at_bound and abs(solver.objective_value) < 2**53):
        raise GaveUp("CP-SAT stopped within its gap limit, and has not shown an optimum")
    return Answer(len(best), best, _effort(solver))


def _solve(model: Model, solver: Any, limit: int, most_kept: int = 2) -> Answer:
    """Enumerate. If a solution comes twice, forbid all that were found and begin again.

    That happens where hidden variables are left free, and CP-SAT has been seen to repeat itself.
    """
    from ortools.sat.python import cp_model

    found: dict[Solution, None] = {}
    kept: list[Sequence[int]] = []
    effort, forbidden = Counter[str](), 0

    class Collector(cp_model.CpSolverSolutionCallback):
        repeated = False

        def on_solution_callback(self) -> None:
            values = tuple(self.response_proto.solution)
            if (shown := values[: len(model.shown)]) in found:
                self.repeated = True
            elif len(found) < limit:
                found[shown] = None
                kept.extend([model.decode(values)] if len(found) <= most_kept else [])
            if self.repeated or len(found) >= limit:
                self.stop_search()

    if limit > 1:
        _enumerating(solver)
    while True:
        with stopping_at_limit(solver.stop_search):
            status = solver.solve(model.cp, collector := Collector())
        effort.update(_effort(solver))
        if len(found) >= limit or not model.shown or not collector.repeated:
            break
        model.cp.add_forbidden_assignments(model.shown, list(found)[forbidden:])
        forbidden = len(found)
    exhausted = status in (cp_model.OPTIMAL, cp_model.INFEASIBLE) or collector.repeated
    if len(found) < limit and not exhausted:
        report_stats(**effort)
        raise _stopped_early(solver, status)
    return Answer(len(found), [tuple(each) for each in kept], dict(effort))


def _effort(solver: Any) -> dict[str, int]:
    return {"conflicts": solver.num_conflicts, "branches": solver.num_branches}


def _stopped_early(solver: Any, status: Any) -> Exception:
    if solver.status_name(status) == "MODEL_INVALID":
        if not solver.solution_info():  # It says why, unless the model was valid as we wrote it.
            return Declined("CP-SAT's presolve makes its numbers too large for CP-SAT")
        return RuntimeError(f"CP-SAT refused the model: {solver.solution_info()}")
    return GaveUp("CP-SAT stopped at one of its own limits")
