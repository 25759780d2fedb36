"""python-constraint, as maintained under the name python-constraint2.

The original python-constraint installs the same module. It works too, but has no `optimized`.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from solvers.engines.constraint_checks import LOSSES, Check, forward_check
from solvers.engines.packages import installed_version
from solvers.errors import Unavailable
from solvers.interface import Answer
from solvers.model import AllDifferent, Problem, TooLarge
from solvers.problem_solver import ProblemSolver

SOLVER_CLASSES = {"backtracking": "BacktrackingSolver", "optimized": "OptimizedBacktrackingSolver"}
MOST_VALUES = 10_000_000
"""The library keeps each domain as a list."""

Checks: TypeAlias = list[tuple[Check, Sequence[int]]]
"""Constraints as the library holds them: each with its variables."""


@dataclass(frozen=True)
class Model:
    problem: Problem
    domains: dict[int, Sequence[int]]
    """The variables that the library assigns. The others are given."""
    checks: dict[int, Checks]


@dataclass
class Constraint(ProblemSolver[Model | None]):
    """python-constraint with forward checking and fewest values first."""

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

    def primitives(self, problem: Problem) -> Collection[type]:
        return LOSSES.keys()

    def check_size(self, problem: Problem) -> None:
        if (values := sum(map(len, problem.domains))) > MOST_VALUES:
            raise TooLarge(f"it would list {values:,} values, where the limit is {MOST_VALUES:,}")

    def translate(self, problem: Problem) -> Model | None:
        """Return None if there is plainly no solution: the library cannot take an empty domain."""
        import constraint as library

        groups, others = [], []
        for each in problem.constraints:
            if type(each) is AllDifferent and not each.offsets:
                groups.append(each.variables)
            elif each.scope:
                others.append((forward_check(each), list(dict.fromkeys(each.scope))))
            elif not each.holds({}):
                return None
        if (domains := _without_givens(problem, groups)) is None:
            return None

        checks: dict[int, Checks] = {variable: [] for variable in domains}
        all_different = library.AllDifferentConstraint()
        for group in groups:
            blanks = [variable for variable in group if variable in domains]
            for variable in blanks if len(blanks) > 1 else ():
                checks[variable].append((all_different, blanks))
        for check, scope in others:
            for variable in scope:
                domains[variable] = library.Domain(domains.get(variable, problem.domains[variable]))
                checks.setdefault(variable, []).append((check, scope))
            if not check(scope, domains, {}, True):
                return None
        return Model(problem, domains, checks)

    def search(self, model: Model | None, limit: int) -> Answer:
        return Answer.collect(self._solutions(model) if model else (), limit)

    def _solutions(self, model: Model) -> Iterator[list[int]]:
        """Call the library's solver directly, since its `Problem` would decide the order for us.

        It takes the variable with the most constraints first, and looks at domains only to break a
        tie. Here each shown variable has a single constraint, made of all its own, so that the
        domains decide. Their true numbers then break ties.
        """
        import constraint as library

        shown = model.problem.shown
        order = sorted(model.domains, key=lambda variable: -len(model.checks[variable]))
        domains = {variable: library.Domain(model.domains[variable]) for variable in order}
        last: list[tuple[int, int]] | None = None

        def is_new(_: object, __: object, assignments: dict[int, int], ___: object) -> bool:
            """Stop the library from listing other hidden values for the solution just found."""
            return last is None or any(assignments.get(v) != value for v, value in last)

        checks: dict[int, Iterable[Any]] = {}
        for variable, own in model.checks.items():
            if variable >= shown:
                checks[variable] = _HiddenChecks([(is_new, ()), *own], domains[variable])
            elif own and self.solver == "optimized":
                checks[variable] = own  # For an order that is fixed once, their number is better.
            else:
                checks[variable] = [(_all_hold, own)]
        lowest = [domain[0] for domain in model.problem.domains[:shown]]
        solver = getattr(library, SOLVER_CLASSES[self.solver])()
        for found in solver.getSolutionIter(domains, [], checks):
            last = [(variable, value) for variable, value in found.items() if variable < shown]
            yield [found.get(variable, given) for variable, given in enumerate(lowest)]


@dataclass(frozen=True)
class _HiddenChecks:
    """The constraints of a hidden variable, which count as none while it has a choice of values.

    So the library assigns it as soon as it is forced, but guesses it only after the shown ones.
    """

    checks: Checks
    domain: Sequence[int]

    def __len__(self) -> int:
        return len(self.domain) == 1

    def __iter__(self) -> Iterator[tuple[Check, Sequence[int]]]:
        return iter(self.checks)


def _all_hold(
    checks: Checks, domains: dict[int, Any], assignments: dict[int, int], forward: object
) -> bool:
    for check, variables in checks:  # noqa: SIM110 - a generator would slow every node
        if not check(variables, domains, assignments, forward):
            return False
    return True


def _without_givens(
    problem: Problem, groups: Sequence[Sequence[int]]
) -> dict[int, Sequence[int]] | None:
    """For each variable that is not given, the values that no given of its groups holds.

    Return None if two givens clash, or leave a variable with no value.
    """
    given = {v: domain[0] for v, domain in enumerate(problem.domains) if len(domain) == 1}
    taken: dict[int, set[int]] = {v: set() for v in range(len(problem.domains)) if v not in given}
    for group in groups:
        values = [given[variable] for variable in group if variable in given]
        if len(used := set(values)) < len(values):
            return None
        for variable in group:
            if variable in taken:
                taken[variable] |= used
    domains: dict[int, Sequence[int]] = {
        variable: [value for value in problem.domains[variable] if value not in used]
        for variable, used in taken.items()
    }
    return domains if all(domains.values()) else None
