"""A problem, and the variables from which one is made."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from solvers.model.primitives import FALSE, PRIMITIVES, AllDifferent, Constraint, Linear, Table

Domain: TypeAlias = Sequence[int]
"""The values that a variable may take, in ascending order: a tuple or a range."""


class TooLarge(ValueError):
    """A problem would grow too large on its way to an engine. The message says where."""


class Variables:
    """The variables of a problem that is being made."""

    def __init__(self, domains: Iterable[Domain] = ()) -> None:
        self.domains = list(domains)

    def new(self, values: Iterable[int]) -> int:
        """Add a variable that may take these values, and return it."""
        ascending = isinstance(values, range) and values.step > 0
        self.domains.append(values if ascending else tuple(sorted(set(values))))  # type: ignore[arg-type]
        return len(self.domains) - 1


@dataclass(frozen=True)
class Problem:
    """A domain for each variable, and constraints on them. Make one with `Problem.of`.

    The first `shown` variables make up a solution. The others are *hidden*: they only help to
    state the constraints, and two solutions that differ in them alone count as one.

    No domain is empty. A problem that would have an empty one has an empty clause in its place.
    """

    domains: Sequence[Domain]
    constraints: Sequence[Constraint]
    shown: int

    @staticmethod
    def of(
        variables: Variables, constraints: Iterable[Constraint], shown: int | None = None
    ) -> Problem:
        """Gather the constraints, which may add variables as they come. By default, show all.

        A table on one variable becomes part of that variable's domain.
        """
        constraints, kept = list(constraints), list[Constraint]()
        domains = list(variables.domains)
        for constraint in constraints:
            if type(constraint) not in PRIMITIVES:
                raise TypeError(f"{constraint!r} is not one of the constraints of solvers.model")
            if not all(0 <= variable < len(domains) for variable in constraint.scope):
                raise ValueError(f"{type(constraint).__name__} names an unknown variable")
            match constraint:
                case Table([variable], rows, allowed):
                    listed = {value for (value,) in rows}
                    domain = domains[variable]
                    domains[variable] = tuple(v for v in domain if (v in listed) == allowed)
                case AllDifferent() if len(set(constraint.terms)) < len(constraint.variables):
                    kept.append(FALSE)
                case _:
                    kept.append(constraint)
        return Problem((), tuple(kept), len(domains) if shown is None else shown).within(domains)

    def within(self, domains: Sequence[Domain]) -> Problem:
        """The same constraints on these domains, which may be empty."""
        if all(domains):
            return Problem(domains, self.constraints, self.shown)
        never_empty = [domain or (0,) for domain in domains]
        return Problem(never_empty, (FALSE,), self.shown)

    def span(self, linear: Linear) -> int:
        """The greatest value that a sum can have, less the least."""
        return sum(abs(w) * (self.domains[v][-1] - self.domains[v][0]) for v, w in linear.terms)
