"""Forward checks for python-constraint, where it has none or its own prune too little.

The library calls a check whenever one of its variables is assigned. Each function here is given
the values that those variables have left, and yields a variable with the values that it must lose.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from solvers.model import AllDifferent, Constraint, Linear, Table

Left: TypeAlias = Mapping[int, Sequence[int]]
Losses: TypeAlias = Iterator[tuple[int, list[int]]]
Check: TypeAlias = Callable[[Sequence[int], dict[int, Any], dict[int, int], object], bool]
"""The library's constraints are called with variables, domains, assignments and a flag."""


def forward_check(constraint: Constraint) -> Check:
    losses = LOSSES[type(constraint)]

    def check(
        variables: Sequence[int], domains: dict[int, Any], assignments: dict[int, int], _: object
    ) -> bool:
        left = {v: (assignments[v],) if v in assignments else domains[v] for v in variables}
        for variable, lost in losses(constraint, left):
            if len(lost) == len(left[variable]):
                return False
            for value in lost:
                domains[variable].hideValue(value)
        return True

    return check


def _all_different(constraint: AllDifferent, left: Left) -> Losses:
    """The library's own has no offsets."""
    taken, undecided = set(), []
    for variable, offset in constraint.terms:
        if len(values := left[variable]) > 1:
            undecided.append((variable, offset))
        elif values[0] + offset in taken:
            yield variable, list(values)
        else:
            taken.add(values[0] + offset)
    for variable, offset in undecided:
        yield variable, [value for value in left[variable] if value + offset in taken]


def _linear(constraint: Linear, left: Left) -> Losses:
    """Prune by the bounds of the other terms, or else rule out the last condition in doubt."""
    in_doubt = []
    for variable, wanted, equal in constraint.only_if:
        meeting = [value for value in left[variable] if (value == wanted) == equal]
        if not meeting:
            return
        if len(meeting) < len(left[variable]):
            in_doubt.append((variable, meeting))
            if len(in_doubt) > 1:
                return

    terms, least, most = [], 0, 0
    for variable, weight in zip(constraint.variables, constraint.weights, strict=True):
        low, high = weight * min(left[variable]), weight * max(left[variable])
        if weight < 0:
            low, high = high, low
        terms.append((variable, weight, low, high))
        least, most = least + low, most + high
    relation, total = constraint.relation, constraint.total
    if relation == "!=":
        impossible = least == most == total
    else:
        impossible = least > total or (relation == "==" and most < total)

    if impossible:
        yield from in_doubt or [(variable, list(values)) for variable, values in left.items()]
    elif not in_doubt:
        for variable, weight, low, high in terms:
            floor, ceiling = total - (most - high), total - (least - low)
            if relation == "!=":
                if floor == ceiling:
                    yield variable, [v for v in left[variable] if weight * v == floor]
                continue
            if relation == "<=":
                floor = low
            if low < floor or ceiling < high:
                yield variable, [v for v in left[variable] if not floor <= weight * v <= ceiling]


def _table(constraint: Table, left: Left) -> Losses:
    """Keep the values of the rows that are still possible, or rule out a forbidden row's last."""
    variables, rows = constraint.variables, constraint.rows
    undecided = [variable for variable in variables if len(left[variable]) > 1]
    if not constraint.allowed and len(undecided) > 1:
        return
    for column, variable in enumerate(variables):
        values = set(left[variable])
        rows = [row for row in rows if row[column] in values]
    for variable in undecided or variables[:1]:
        column = variables.index(variable)
        listed = {row[column] for row in rows}
        yield variable, [v for v in left[variable] if (v in listed) != constraint.allowed]


LOSSES: dict[type, Callable[[Any, Left], Losses]] = {
    AllDifferent: _all_different,
    Linear: _linear,
    Table: _table,
}
