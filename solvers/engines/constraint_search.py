"""What steers python-constraint's search, where there is more to a problem than all-differents.

The library calls the constraints of each variable that it assigns, and nothing else of ours. So
both of these are constraints: one runs the forward checks, and one picks the next variable.
"""

from collections import deque
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeAlias

from solvers.engines.constraint_checks import LOSSES
from solvers.model import Branching, Constraint, Linear, Problem

Assignments: TypeAlias = dict[int, int]
Check: TypeAlias = Callable[[Any, dict[int, Any], Assignments, object], bool]
"""The library calls a constraint with its variables, the domains, the assignments and a flag."""
Checks: TypeAlias = list[tuple[Check, Any]]
"""Constraints as the library holds them: each with its variables."""

PADDING: tuple[Check, Any] = (lambda *_: True, ())
"""The library takes first the variable with the most constraints, so this moves one forward."""


@cache
def domain_class() -> Any:
    from constraint import Domain

    class OrderedDomain(Domain):  # type: ignore[misc]
        advice = "indomain_min"

        def __getitem__(self, which: Any) -> Any:
            """The library takes a slice of the whole, and tries its values from the last."""
            if which != slice(None):
                return super().__getitem__(which)
            values = sorted(self, reverse=self.advice in ("indomain_min", "indomain_split"))
            if self.advice == "indomain_median":
                median = values[(len(values) - 1) // 2]
                values.sort(key=lambda value: -abs(value - median))
            return values

        def hide(self, lost: list[int]) -> None:
            """`hideValue` for many values, in one pass."""
            gone = set(lost)
            self[:] = [value for value in self if value not in gone]
            self._hidden.extend(lost)

    return OrderedDomain


class ForwardChecks:
    """Checks the constraints of a variable, then those of each variable that loses values."""

    def __init__(self, constraints: Sequence[Constraint], domains: Sequence[Any]) -> None:
        self._domains = domains
        self._left = list(domains)
        """Each variable's domain or, while it is assigned, its value alone."""
        self._assigned: list[int] = []
        self._checks = [(LOSSES[type(each)], each) for each in constraints]
        self._always: list[int] = []
        self.checks_of: list[list[int]] = [[] for _ in domains]
        for number, constraint in enumerate(constraints):
            for variable in set(constraint.scope):
                self.checks_of[variable].append(number)
        self.failures = [0] * len(domains)
        """For each variable, how often one of its constraints has failed."""

    def require(self, bound: Linear) -> None:
        """Check this bound on the objective at every assignment, in place of the last bound."""
        if not self._always:
            self._always.append(len(self._checks))
        self._checks[self._always[0] :] = [(LOSSES[Linear], bound)]

    def at_the_start(self) -> bool:
        return self._run(range(len(self._checks)))

    def after(self, variable: int, _: object, assignments: Assignments, __: object) -> bool:
        while len(self._assigned) >= len(assignments):  # The library has backtracked.
            undone = self._assigned.pop()
            self._left[undone] = self._domains[undone]
        self._assigned.append(variable)
        self._left[variable] = (assignments[variable],)
        return self._run(self._always + self.checks_of[variable])

    def _run(self, numbers: Sequence[int]) -> bool:
        left, checks, checks_of = self._left, self._checks, self.checks_of
        queue, queued = deque(numbers), set(numbers)
        while queue:
            queued.remove(number := queue.popleft())
            losses, constraint = checks[number]
            for variable, lost in losses(constraint, left):
                if not lost:
                    continue
                if len(lost) == len(domain := left[variable]):
                    for each in constraint.scope:
                        self.failures[each] += 1
                    return False
                if len(lost) == 1:
                    domain.hideValue(lost[0])
                else:
                    domain.hide(lost)
                for other in checks_of[variable]:
                    if other not in queued:
                        queued.add(other)
                        queue.append(other)
        return True


class VariableOrder:
    """Has the library take a forced variable if there is one, and else follow the advice."""

    def __init__(
        self,
        phases: Sequence[Branching],
        domains: dict[int, Any],
        checks: dict[int, Checks],
        failures: Sequence[int],
        degrees: Sequence[int],
    ) -> None:
        self._phases = [(b, [v for v in b.variables if v in domains]) for b in phases]
        self._domains, self._checks, self._usual = domains, checks, dict(checks)
        self._favourite: int | None = None
        self._keys: dict[str, Callable[[int], float]] = {
            "input_order": lambda v: 0,
            "first_fail": lambda v: len(domains[v]) + 1 / (degrees[v] + failures[v] + 2),
            "anti_first_fail": lambda v: -len(domains[v]),
            "smallest": lambda v: min(domains[v]),
            "largest": lambda v: -max(domains[v]),
            "dom_w_deg": lambda v: len(domains[v]) / (degrees[v] + failures[v] + 1),
        }

    def choose(self, _: object, __: object, assignments: Assignments, ___: object) -> bool:
        """All variables have equally many constraints, but for one favourite that has more."""
        if self._favourite is not None:
            self._checks[self._favourite] = self._usual[self._favourite]
        domains = self._domains
        if any(len(domain) == 1 and v not in assignments for v, domain in domains.items()):
            return True  # With no favourite, the library takes the fewest values first.
        for phase, variables in self._phases:
            if unassigned := [v for v in variables if v not in assignments]:
                self._favourite = variable = min(unassigned, key=self._keys[phase.choose])
                self._checks[variable] = [*self._usual[variable], PADDING]
                domains[variable].advice = phase.value
                break
        return True


def phases_of(problem: Problem, counting: bool) -> list[Branching]:
    """The advice, then the other variables. To count, all the shown ones must come first."""
    stated, every = problem.shown + problem.witnessed, len(problem.domains)
    phases = [*problem.branching, *(Branching(range(end), "dom_w_deg") for end in (stated, every))]
    shown = [
        Branching([v for v in each.variables if v < problem.shown], each.choose, each.value)
        for each in phases
    ]
    return [*shown, *phases] if counting else phases
