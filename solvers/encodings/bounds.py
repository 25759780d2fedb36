"""Tighter bounds for wide domains, since files often state far more values than can be taken."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from solvers.model import Constraint, Domain, Element, Linear, Max, Problem, Product

NARROW = 32
"""A domain with more values than this is *wide*."""
MOST_PASSES = 8


def tightened(problem: Problem) -> Problem:
    """A problem with the same solutions, in which each wide domain without holes is a range."""
    wide = {variable for variable, domain in enumerate(problem.domains) if len(domain) > NARROW}
    if not wide:
        return problem
    domains = list(problem.domains)
    for variable in wide:
        if len(values := domains[variable]) > values[-1] - values[0]:
            domains[variable] = range(values[0], values[-1] + 1)
    constraints = [each for each in problem.constraints if not wide.isdisjoint(each.scope)]
    for _ in range(MOST_PASSES):
        before = list(domains)
        for constraint in constraints:
            for variable, low, high in _bounds(constraint, domains):
                values = domains[variable]
                if low > values[0] or high < values[-1]:
                    domains[variable] = values[
                        bisect_left(values, low) : bisect_right(values, high)
                    ]
                    if not domains[variable]:
                        return problem.within(domains)
        if domains == before:
            break
        constraints.reverse()  # Bounds travel both ways along a chain of constraints.
    return problem.within(domains)


def _bounds(constraint: Constraint, domains: Sequence[Domain]) -> Iterator[tuple[int, int, int]]:
    """Variables, each with the least and the greatest value that the constraint may allow."""
    match constraint:
        case Linear(relation="==" | "<=") if not constraint.only_if:
            yield from _linear_bounds(constraint, domains)
        case Max(result, variables):
            lows, highs = ([domains[v][end] for v in variables] for end in (0, -1))
            yield result, max(lows), max(highs)
            yield from ((v, domains[v][0], domains[result][-1]) for v in variables)
        case Element(result, items, index, first) if items:
            lows, highs = ([domains[v][end] for v in items] for end in (0, -1))
            yield index, first, first + len(items) - 1
            yield result, min(lows), max(highs)
        case Product(result, left, right):
            corners = [domains[left][i] * domains[right][j] for i in (0, -1) for j in (0, -1)]
            yield result, min(corners), max(corners)


def _linear_bounds(linear: Linear, domains: Sequence[Domain]) -> Iterator[tuple[int, int, int]]:
    """No term can rise above its least by more than the room that the least sum leaves."""
    for sign in (1, -1) if linear.relation == "==" else (1,):
        terms = [(v, sign * weight, domains[v][0], domains[v][-1]) for v, weight in linear.terms]
        room = sign * linear.total - sum(w * (low if w > 0 else high) for _, w, low, high in terms)
        for variable, weight, low, high in terms:
            if (reach := room // abs(weight)) < high - low:
                yield (variable, low, low + reach) if weight > 0 else (variable, high - reach, high)
