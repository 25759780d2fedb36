"""A problem: domains, constraints, and perhaps an objective and advice on how to search."""

from __future__ import annotations

import typing
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from types import UnionType
from typing import TypeAlias

from solvers.model.constraint import Constraint, Domain, Variables
from solvers.model.primitives import FALSE, AllDifferent, Linear, Table

WIDEST_LISTED = 100_000
"""A wider domain is not listed just to take a few values out of it."""


class Goal(StrEnum):
    MINIMISE = "minimise"
    MAXIMISE = "maximise"

    @property
    def sign(self) -> int:
        """An objective times this is lower when it is better."""
        return 1 if self is Goal.MINIMISE else -1


@dataclass(frozen=True)
class Objective:
    """The variable to make as low, or as high, as it can be."""

    variable: int
    goal: Goal = Goal.MINIMISE

    def __post_init__(self) -> None:
        object.__setattr__(self, "goal", Goal(self.goal))

    @property
    def scope(self) -> Sequence[int]:
        return (self.variable,)


@dataclass(frozen=True)
class Branching:
    """Advice on how to search, in MiniZinc's words. An engine is free to ignore it."""

    variables: Sequence[int]
    choose: typing.Literal[
        "input_order", "first_fail", "anti_first_fail", "smallest", "largest", "dom_w_deg"
    ] = "input_order"
    value: typing.Literal[
        "indomain_min",
        "indomain_max",
        "indomain_median",
        "indomain_split",
        "indomain_reverse_split",
    ] = "indomain_min"

    @property
    def scope(self) -> Sequence[int]:
        return self.variables


Part: TypeAlias = Constraint | Objective | Branching
"""Anything that `Problem.of` gathers."""


@dataclass(frozen=True)
class Problem:
    """A domain for each variable, constraints, and perhaps an objective. Use `Problem.of`.

    The first `shown` variables make up a solution. The others are *hidden*: they only help to
    state the constraints, and two solutions that differ in them alone count as one.

    No domain is empty. A problem that would have an empty one has an empty clause in its place.
    """

    domains: Sequence[Domain]
    constraints: Sequence[Constraint]
    shown: int
    objective: Objective | None = None
    branching: Sequence[Branching] = ()
    witnessed: int = 0
    """How many hidden variables, from the first, the validator needs the values of."""

    @staticmethod
    def of(variables: Variables, parts: Iterable[Part], shown: int | None = None) -> Problem:
        """Gather the parts, which may add variables as they come. By default, show all.

        A table on one variable becomes part of that variable's domain.
        """
        parts, kept, branching, objective = list(parts), list[Constraint](), [], None
        domains = list(variables.domains)
        require_sound(parts, variables, Part)
        for part in parts:
            if not isinstance(part, (Objective, Branching, Table, AllDifferent)):
                kept.append(part)
            elif isinstance(part, Objective):
                if objective:
                    raise ValueError("a problem can have only one objective")
                objective = part
            elif isinstance(part, Branching):
                branching.append(part)
            elif isinstance(part, AllDifferent):
                kept.append(FALSE if part.repeats else part)
            elif len(part.variables) != 1:
                kept.append(part)
            elif part.allowed or not domains[part.variables[0]][WIDEST_LISTED:]:
                (variable,) = part.variables
                domains[variable] = _narrowed(domains[variable], part.rows, part.allowed)
            else:
                kept += [Linear(part.variables, [1], "!=", value) for (value,) in part.rows]
        shown = len(domains) if shown is None else shown
        if not 0 <= shown <= len(domains):
            raise ValueError(f"{shown} variables cannot be shown, since there are {len(domains)}")
        return Problem((), tuple(kept), shown, objective, tuple(branching)).within(domains)

    @property
    def reported(self) -> Sequence[int]:
        """The variables whose values an engine gives as a solution, in order.

        They are the shown ones, the witnessed ones, and last the objective, if there is one.
        """
        checked = range(self.shown + self.witnessed)
        return (*checked, self.objective.variable) if self.objective else checked

    def within(self, domains: Sequence[Domain]) -> Problem:
        """The same constraints on these domains, which may be empty."""
        constraints = self.constraints
        if not all(domains):
            domains, constraints = [domain or (0,) for domain in domains], (FALSE,)
        return Problem(
            domains, constraints, self.shown, self.objective, self.branching, self.witnessed
        )

    def where(self, variable: int, domain: Domain) -> Problem:
        """The same problem, with another domain for one variable."""
        return self.within([*self.domains[:variable], domain, *self.domains[variable + 1 :]])

    def span(self, linear: Linear) -> int:
        """The greatest value that a sum can have, less the least."""
        return sum(abs(w) * (self.domains[v][-1] - self.domains[v][0]) for v, w in linear.terms)


def require_sound(parts: Iterable[Part], variables: Variables, expected: type | UnionType) -> None:
    """Raise an error if a part, which a user may have made, is none or names no variable."""
    count = len(variables.domains)
    for part in parts:
        if not isinstance(part, expected):
            raise TypeError(f"{part!r} is not a solvers.model.Constraint")
        for variable in part.scope:
            if not 0 <= variable < count:
                raise ValueError(f"{type(part).__name__} names an unknown variable")


def _narrowed(domain: Domain, rows: Iterable[tuple[int, ...]], allowed: bool) -> Domain:
    listed = {value for (value,) in rows}
    if allowed and isinstance(domain, range):  # A range may be far too wide to go through.
        return tuple(value for value in sorted(listed) if value in domain)
    return tuple(value for value in domain if (value in listed) == allowed)
