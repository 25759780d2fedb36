"""Which problems are too large to write, or have numbers that a FlatZinc solver could not hold."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import inf

from solvers.encodings.flatzinc.spelling import is_interval
from solvers.global_constraints import Absolute, Cumulative, LexLess, NoOverlap
from solvers.model import (
    AllDifferent,
    Clause,
    Domain,
    Element,
    Linear,
    Max,
    Problem,
    Product,
    TooLarge,
)
from solvers.stating import LARGEST_NUMBER

MOST_LISTED = 10_000_000
ON_BOUNDS = (Absolute, Clause, Cumulative, LexLess, Linear, Max, NoOverlap, Product)


@dataclass(frozen=True)
class Limits:
    """What an engine can hold. The defaults are those of 32 bits."""

    number: int = LARGEST_NUMBER
    sum: int = LARGEST_NUMBER
    """This is also the limit of a product."""
    span: float = inf
    """The widest domain that it can be made to keep value by value, holes included."""
    usual_span: float = inf
    """Of a wider domain it otherwise keeps only the bounds. So it is not asked for the median of
    one, or for an all-different on one that is domain-consistent."""
    has_element_of_numbers: bool = True
    """If not, that becomes a table. Chuffed 0.13 crashes if none of the numbers is possible."""


USUAL_LIMITS = Limits()
LIMITS: Mapping[str | None, Limits] = {
    "gecode": Limits(sum=2**62),
    "chuffed": Limits(
        number=499_999_999, span=1_000_000, usual_span=1000, has_element_of_numbers=False
    ),
}
"""Gecode adds and multiplies in 64 bits. Chuffed takes 500,000,000 to mean that there is no end."""


def limits_of(engine: str | None) -> Limits:
    return LIMITS.get(engine, USUAL_LIMITS)


def check_size(problem: Problem, limits: Limits) -> None:
    """Raise `TooLarge` for domains too long to list, or numbers that the engine could not hold."""
    check_listed(problem)
    sizes = [max(-domain[0], domain[-1]) for domain in problem.domains]
    largest = max(sizes, default=0)
    for constraint in problem.constraints:
        match constraint:
            case AllDifferent(offsets=[_, *_]):
                largest = max(largest, *(sizes[v] + abs(offset) for v, offset in constraint.terms))
            case Element(index=index, first=first):
                largest = max(largest, sizes[index] + abs(1 - first))
            case Linear(_, weights, _, total):
                largest = max(largest, abs(total), *map(abs, weights))
                reach = sum(abs(weight) * sizes[v] for v, weight in constraint.terms)
                _check_number("sums", reach, limits.sum)
            case Product(_, left, right):
                _check_number("products", sizes[left] * sizes[right], limits.sum)
    _check_number("numbers", largest, limits.number)
    if limits.span < inf:
        spans = (domain[-1] - domain[0] for domain in _taken_value_by_value(problem))
        _check_number("spans of listed values", max(spans, default=0), limits.span)


def _taken_value_by_value(problem: Problem) -> Iterator[Domain]:
    """The domains that have holes, or are in a constraint which their bounds do not serve."""
    yield from (domain for domain in problem.domains if not is_interval(domain))
    for constraint in problem.constraints:
        if isinstance(constraint, Element):
            yield problem.domains[constraint.index]
        elif not isinstance(constraint, ON_BOUNDS):
            yield from (problem.domains[variable] for variable in constraint.scope)


def _check_number(what: str, reach: int, limit: float) -> None:
    if reach > limit:
        raise TooLarge(f"its {what} could reach {reach:,}, where the limit is {limit:,}")


def check_listed(problem: Problem) -> None:
    listed = sum(len(domain) for domain in problem.domains if not is_interval(domain))
    if listed > MOST_LISTED:
        raise TooLarge(f"it would list {listed:,} values, where the limit is {MOST_LISTED:,}")
