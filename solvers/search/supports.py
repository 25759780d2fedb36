"""How `table` tests a constraint that has no table.

A test never rules out a value that a solution has. It may let others pass, but only while another
of the constraint's variables has more than one value left.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from math import prod
from typing import TypeAlias

from solvers.model import Clause, Constraint, Linear, Literal, Table

Domains: TypeAlias = Mapping[int, Sequence[int]]
"""The values that each variable of the constraint has left, in ascending order."""
AllDiffer: TypeAlias = Callable[[Sequence[int]], bool]
"""Whether one all-different holds all of these variables."""


def supported(
    constraint: Constraint, variable: int, domains: Domains, all_differ: AllDiffer
) -> Sequence[int]:
    """The values left to `variable` with which the constraint might still hold."""
    match constraint:
        case Table():
            return _in_table(constraint, variable, domains)
        case Clause(literals):
            return _meeting_one(literals, variable, domains)
        case Linear():
            excused = _meeting_one([~each for each in constraint.only_if], variable, domains)
            if len(excused) == len(domains[variable]):
                return excused
            return [*excused, *_in_reach(constraint, variable, domains, all_differ)]
    raise TypeError(f"there is no test for {type(constraint).__name__}")


def _in_table(table: Table, variable: int, domains: Domains) -> Sequence[int]:
    rows = table.rows
    for column, other in enumerate(table.variables):
        left = set(domains[other])
        rows = [row for row in rows if row[column] in left]
    column = table.variables.index(variable)
    if table.allowed:
        return [row[column] for row in rows]
    rows_for_each = prod(len(domains[other]) for other in table.variables if other != variable)
    forbidden = Counter(row[column] for row in set(rows))
    return [value for value in domains[variable] if forbidden[value] < rows_for_each]


def _meeting_one(literals: Sequence[Literal], variable: int, domains: Domains) -> Sequence[int]:
    """The values of `variable` with which one of the literals might hold."""
    meeting = set[int]()
    for other, value, equal in literals:
        if other == variable:
            meeting.update(each for each in domains[other] if (each == value) == equal)
        elif any((each == value) == equal for each in domains[other]):
            return domains[variable]
    return list(meeting)


def _in_reach(
    linear: Linear, variable: int, domains: Domains, all_differ: AllDiffer
) -> Sequence[int]:
    """The values of `variable` that leave a total which the other variables can reach."""
    lacking, own_weight, undecided = linear.total, 0, defaultdict(list)
    for other, weight in zip(linear.variables, linear.weights, strict=True):
        if other == variable:
            own_weight = weight
        elif len(domains[other]) == 1:
            lacking -= weight * domains[other][0]
        else:
            undecided[weight].append(other)
    least = most = 0
    for weight, others in undecided.items():
        low, high = _bounds([domains[other] for other in others], all_differ(others))
        least += weight * (low if weight > 0 else high)
        most += weight * (high if weight > 0 else low)
    values = domains[variable]
    if linear.relation == "==":
        return [value for value in values if least <= lacking - own_weight * value <= most]
    if linear.relation == "<=":
        return [value for value in values if least <= lacking - own_weight * value]
    return [value for value in values if undecided or own_weight * value != lacking]


def _bounds(domains: Sequence[Sequence[int]], distinct: bool) -> tuple[int, int]:
    """Bounds on a sum of one value from each domain. Distinct values cannot all be the lowest."""
    low, high = sum(each[0] for each in domains), sum(each[-1] for each in domains)
    if not distinct:
        return low, high
    pool, count = sorted(set[int]().union(*domains)), len(domains)
    return max(low, sum(pool[:count])), min(high, sum(pool[-count:]))
