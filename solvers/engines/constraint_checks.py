"""Forward checks for python-constraint, where it has none or its own prune too little.

Each function here is given the values that the variables have left, in no order. It yields a
variable with values that it must lose, and those are gone before the function goes on.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

from solvers.model import AllDifferent, Clause, Element, Linear, Max, Product, Table

Left: TypeAlias = Sequence[Sequence[int]]
Losses: TypeAlias = Iterator[tuple[int, list[int]]]


def _all_different(constraint: AllDifferent, left: Left) -> Losses:
    """The library's own has no offsets."""
    taken, undecided = set(), []
    for variable, offset in constraint.terms:
        if len(values := left[variable]) > 1:
            undecided.append((variable, offset))
        elif (value := min(values) + offset) in taken:
            yield variable, list(values)
        else:
            taken.add(value)
    for variable, offset in undecided if taken else ():
        yield variable, [value for value in left[variable] if value + offset in taken]


def _linear(constraint: Linear, left: Left) -> Losses:
    """Prune by the bounds of the other terms, or else rule out the last condition in doubt."""
    in_doubt: list[tuple[int, list[int]]] = []
    for variable, wanted, equal in constraint.only_if:
        if wanted not in (values := left[variable]):
            if equal:
                return
        elif len(values) == 1:
            if not equal:
                return
        elif in_doubt:
            return
        else:
            in_doubt.append((variable, [wanted] if equal else [v for v in values if v != wanted]))

    relation, total = constraint.relation, constraint.total
    terms, least, most = [], 0, 0
    for variable, weight in zip(constraint.variables, constraint.weights, strict=True):
        if len(values := left[variable]) == 1:
            (value,) = values
            total -= weight * value
            continue
        low, high = weight * min(values), weight * max(values)
        if weight < 0:
            low, high = high, low
        terms.append((variable, weight, low, high))
        least, most = least + low, most + high
    if relation == "!=":
        impossible = least == most == total
    else:
        impossible = least > total or (relation == "==" and most < total)

    if impossible:
        yield from in_doubt or [(v, list(left[v])) for v in constraint.scope[:1]]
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


def _clause(constraint: Clause, left: Left) -> Losses:
    """If only one literal can still hold, then it must."""
    last = None
    for literal in constraint.literals:
        variable, wanted, equal = literal
        values = left[variable]
        if wanted in values if equal else len(values) > 1 or wanted not in values:
            if last or len(values) == 1:
                return
            last = literal
    variable, wanted, equal = last or constraint.literals[0]
    yield variable, [value for value in left[variable] if (value == wanted) != equal]


def _element(constraint: Element, left: Left) -> Losses:
    result, items, index, first = (
        constraint.result,
        constraint.items,
        constraint.index,
        constraint.first,
    )
    results, reachable, lost = set(left[result]), set[int](), []
    for value in left[index]:
        if 0 <= value - first < len(items) and not results.isdisjoint(left[items[value - first]]):
            reachable.update(left[items[value - first]])
        else:
            lost.append(value)
    yield index, lost
    yield result, [value for value in left[result] if value not in reachable]
    if len(left[index]) == 1:
        item = items[next(iter(left[index])) - first]
        yield item, [value for value in left[item] if value not in results]


def _max(constraint: Max, left: Left) -> Losses:
    result, variables = constraint.result, constraint.variables
    highs = [max(left[variable]) for variable in variables]
    yield from _outside(result, max(min(left[v]) for v in variables), max(highs), left)
    least, most = min(left[result]), max(left[result])
    able = [(v, high) for v, high in zip(variables, highs, strict=True) if high >= least]
    for variable, high in able:
        if high > most or len(able) == 1:
            yield from _outside(
                variable, least if len(able) == 1 else min(left[variable]), most, left
            )


def _product(constraint: Product, left: Left) -> Losses:
    """Bound the result. Once a factor is decided, match the other one with the result."""
    result, one, other = constraint.scope
    ends = [f(left[one]) * g(left[other]) for f in (min, max) for g in (min, max)]
    yield from _outside(result, min(ends), max(ends), left)
    for decided, factor in ((one, other), (other, one)):
        if len(left[decided]) == 1:
            (times,), results = left[decided], set(left[result])
            yield factor, [value for value in left[factor] if value * times not in results]
            products = {value * times for value in left[factor]}
            yield result, [value for value in left[result] if value not in products]


def _outside(variable: int, low: int, high: int, left: Left) -> Losses:
    yield variable, [value for value in left[variable] if not low <= value <= high]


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
    Clause: _clause,
    Table: _table,
    Element: _element,
    Max: _max,
    Product: _product,
}
