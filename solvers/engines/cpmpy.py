"""Any engine that CPMpy has. `cpmpy_model` states the problem, and `cpmpy_engines` has the rest."""

import pickle
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from solvers.adapters.competition import engine_in
from solvers.engines import cpmpy_globals
from solvers.engines.cpmpy_engines import ENGINES, Engine, Settings, is_complete, require_complete
from solvers.engines.cpmpy_model import (
    NAMES,
    ONLY_SUMS,
    Expressions,
    check_size,
    check_switched_sums,
    is_too_wide_to_list,
)
from solvers.engines.packages import installed_version
from solvers.engines.scripts import Library, Script
from solvers.errors import Declined, GaveUp, SpecError, Unavailable, unknown
from solvers.interface import Answer, Improved, Task
from solvers.model import Constraint, Domain, Element, Goal, Problem, Table
from solvers.model.lowering import Lowered, lower
from solvers.optimising import SHARED_LOOP
from solvers.options import ENGINE_PARAMETERS
from solvers.problem_solver import ProblemSolver
from solvers.reporting import promise_to_stop, report_engine_bound, report_stats
from solvers.structure import Structure

CPMPY_LINEAGE = "CPMpy's transformations"
HANDLERS = Expressions.HANDLERS | cpmpy_globals.HANDLERS
RUNS_BY_DEFAULT = {
    "pysat": "glucose4",
    "rc2": "glucose3",
    "pindakaas": "cadical",
    "minizinc": "gecode",
}
"""The engine behind each of CPMpy's solvers that is only a front for others."""


class Model(NamedTuple):
    problem: Problem
    expressions: Expressions
    solver: Any

    def solution(self, value_of: Callable[[Any], int] = lambda x: x.value()) -> tuple[int, ...]:
        return tuple(int(value_of(self.expressions.variables[v])) for v in self.problem.reported)


@dataclass
class Cpmpy(ProblemSolver[Model], Library):
    """Choco, Pumpkin, SCIP or any other engine of CPMpy, with its global constraints."""

    solver: str = "choco"
    """CPMpy's name for the engine, such as `pumpkin` or `pysat:cadical195`."""
    seed: int = 0
    parameters: Mapping[str, str] = field(default_factory=dict, metadata=ENGINE_PARAMETERS)

    def __post_init__(self) -> None:
        self._name, _, self._subsolver = self.solver.partition(":")
        self._engine = ENGINES.get(self._name, Engine())

    @property
    def has_seed(self) -> bool:
        return bool(self._engine.seed) and self._engine.seed not in self.parameters

    @property
    def engine(self) -> str:
        inner = RUNS_BY_DEFAULT.get(self._name)
        name = (self._subsolver or inner) if inner else self._name
        return engine_in(name) or name

    def thread_count(self) -> int:
        return int(str(self._settings[self._engine.threads])) if self._engine.threads else 1

    def lineages(self, rules: Structure, task: Task) -> frozenset[str]:
        names = {CPMPY_LINEAGE, "minizinc"} if self._name == "minizinc" else {CPMPY_LINEAGE}
        if task.on(rules) is Task.OPTIMAL and not self._engine.optimiser:
            names.add(SHARED_LOOP)
        # CPMpy's decomposition of a primitive shares no code with ours.
        unused = {f"decomposition of {kind.__name__}" for kind in NAMES}
        return (super().lineages(rules, task) - unused) | names

    def version(self) -> str:
        cpmpy = installed_version("cpmpy", "cpmpy")
        from cpmpy import SolverLookup

        classes = dict(SolverLookup.base_solvers())
        if self._name not in classes or not _is_installed(classes[self._name]):
            here = [name for name, cls in classes.items() if _is_installed(cls)]
            if self._name not in classes:
                raise SpecError(unknown("CPMpy solver", self._name, here))
            raise Unavailable(
                f"pip install 'cpmpy[{self._name}]', or choose from: {', '.join(here)}"
            )
        if self._subsolver:
            listed = getattr(classes[self._name], "solvernames", None)
            names = listed(installed=True) if listed else []
            if self._subsolver not in names:
                raise SpecError(unknown(f"engine of {self._name}", self._subsolver, names))
        self._try_settings()
        return f"{self.solver} {classes[self._name].version()}, {cpmpy}"

    def _try_settings(self) -> None:
        """Have a wrong parameter refused now, and not at every attempt."""
        if not (self.parameters or self.seed):
            return
        settings = self._settings
        try:
            with suppress(GaveUp):
                self.search(trial := self.translate(Problem([range(2)], (), shown=1)), 1)
        except Exception as error:  # Each engine has its own exceptions.
            raise SpecError(f"{self.solver} refuses these options: {error}") from error
        for name, value in settings.items() if self._name == "highs" else ():
            if trial.solver.native_model.getOptionValue(name)[1] != value:  # It says nothing.
                raise SpecError(f"highs refuses the value {value} for the option {name}")

    @cached_property
    def _settings(self) -> Settings:
        return self._engine.settings(self, self.parameters, self.seed)

    def primitives(self, problem: Problem) -> Collection[type]:
        return HANDLERS

    def lower_for_engine(self, problem: Problem) -> Lowered:
        """We decompose the global constraints that the engine lacks, and CPMpy the primitives.

        CPMpy's decompositions of those globals were no faster, and some fail on short lists.
        """
        problem, decomposed = lower(problem, HANDLERS, unless=self._lacks)
        stated = set(map(type, problem.constraints)).intersection(NAMES)
        return Lowered(problem, decomposed | {k for k in stated if NAMES[k] not in self._whole})

    def _lacks(self, constraint: Constraint, domains: Sequence[Domain]) -> bool:
        if isinstance(constraint, Table | Element):
            listed = constraint.scope if isinstance(constraint, Table) else [constraint.index]
            return any(is_too_wide_to_list(domains[v], self._name) for v in listed)
        return type(constraint) in cpmpy_globals.HANDLERS and self._whole.isdisjoint(
            cpmpy_globals.forms(constraint, domains, self._name)
        )

    @cached_property
    def _whole(self) -> set[str]:
        """The names of the global constraints that the engine has."""
        from cpmpy import SolverLookup

        through_cpmpy = SolverLookup.lookup(self.solver).supported_global_constraints
        return {*through_cpmpy, *cpmpy_globals.NATIVE.get(self._name, ())}

    def check_size(self, problem: Problem) -> None:
        check_size(problem, self._engine.largest)
        if self._name in ONLY_SUMS:
            check_switched_sums(problem)

    def translate(self, problem: Problem) -> Model:
        from cpmpy import SolverLookup

        solver = SolverLookup.get(
            self.solver, **self._settings if self._engine.set_when_made else {}
        )
        expressions = Expressions(problem, solver, HANDLERS)
        solver.user_vars.update(expressions.variables)  # Even those in no constraint need a value.
        if self._engine.has_integers:
            solver.solver_vars(expressions.variables)  # Left to CPMpy, their order would vary.
        _add(solver, expressions.constraints())
        return Model(problem, expressions, solver)

    def search(self, model: Model, limit: int) -> Answer:
        """List solutions in one search, if the engine can. Then forbid them, and ask for more.

        That is needed where some of those listed differed only in their hidden variables.
        """
        problem, found, calls = model.problem, dict[Sequence[int], Sequence[int]](), 0
        if self._name == "rc2":  # It refuses a problem that has no objective.
            from cpmpy import boolvar

            model.solver.minimize(boolvar())

        def keep() -> None:
            solution = model.solution()
            found[solution[: problem.shown]] = solution

        while len(found) < limit:
            wanted, known, calls = limit - len(found), len(found), calls + 1
            with self._running(model.solver) as settings:
                if is_listing := self._engine.enumerates and wanted > 1:
                    model.solver.solveAll(keep, solution_limit=wanted, **settings)
                elif model.solver.solve(**settings):
                    keep()
                if len(found) == known or (is_listing and is_complete(model.solver)):
                    require_complete(model.solver)
                    break
            if len(found) < limit:
                if is_listing or not self._engine.resumes:
                    model, known = self.translate(problem), 0
                _add(model.solver, [model.expressions.other_than(s) for s in list(found)[known:]])
        return Answer.collect(found.values(), limit).with_stats(calls=calls)

    def optimise(self, model: Model, puzzle: Problem, improved: Improved) -> Answer:
        if not self._engine.optimiser:
            return super().optimise(model, puzzle, improved)
        assert puzzle.objective
        goal, best = puzzle.objective.goal, list[tuple[int, ...]]()

        def report(value_of: Callable[[Any], int]) -> None:
            solution = model.solution(value_of)
            if not best or goal.sign * solution[-1] < goal.sign * best[0][-1]:
                best[:] = [solution]
                improved(solution)

        objective = model.expressions.variables[puzzle.objective.variable]
        if objective.lb == objective.ub:  # RC2 fails where there is nothing to improve.
            answer = self.search(model, 1)
            for solution in answer.grids:
                improved(solution)
            return answer
        model.solver.objective(objective, minimize=goal is Goal.MINIMISE)
        with self._running(model.solver, has_objective=True) as settings:
            self._engine.optimiser(model.solver, settings, report)
        return Answer(len(best), best)

    def script(self, problem: Problem, variables: Sequence[int]) -> Script | None:
        """CPMpy keeps a model as a pickle. That cannot hold what is posted to the engine itself."""
        native, engine = cpmpy_globals.NATIVE.get(self._name, {}).keys(), self._engine
        for each in problem.constraints:
            if not native.isdisjoint(cpmpy_globals.forms(each, problem.domains, self._name)):
                return None
        expressions = self.translate(problem).expressions
        model = expressions.variables, expressions.constraints()
        return Script.of(
            "cpmpy",
            f"CPMpy with {self.solver}",
            ".pickle",
            lambda path: Path(path).write_bytes(pickle.dumps(model)),
            name=self.solver,
            when_made=self._settings if engine.set_when_made else {},
            when_solving={} if engine.set_when_made else self._settings,
            values=variables,
            enumerates=engine.enumerates,
            optimises=bool(engine.optimiser),
            has_integers=engine.has_integers,
        )

    @contextmanager
    def _running(self, solver: Any, has_objective: bool = False) -> Iterator[Settings]:
        """The settings for one call. An engine that can say how far it came stops at the limit."""
        settings = {} if self._engine.set_when_made else self._settings
        if not self._engine.progress:
            yield settings
            return
        seconds = None if any("time" in name for name in self.parameters) else promise_to_stop()
        try:
            yield {**settings, "time_limit": seconds} if seconds else settings
        except GaveUp:
            bound, counters = self._engine.progress(solver)
            report_stats(**counters)
            if has_objective:
                report_engine_bound(bound)
            raise


def _is_installed(cls: Any) -> bool:
    with suppress(Exception):  # One that is half installed must not hide the others.
        return bool(cls.supported())
    return False


def _add(solver: Any, constraints: Sequence[Any]) -> None:
    try:
        solver.add(constraints)
    except ImportError as error:  # Only the engines of python-sat import anything here.
        raise Declined("to take weighted sums, it needs: pip install pypblib pindakaas") from error
    except ValueError:  # Pumpkin takes nothing more once it has seen that there is no solution.
        if solver.name != "pumpkin" or not solver.native_model.is_inconsistent():
            raise
