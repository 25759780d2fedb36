"""Which problems are too large to write, or have numbers that a FlatZinc solver could not hold."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import filterfalse
from math import inf

from solvers.encodings.flatzinc.spelling import is_interval
from solvers.global_constraints import Absolute, Cumulative, LexLess, NoOverlap
from solvers.model import (
    AllDifferent,
    Clause,
    Constraint,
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
    """What an engine can hold. A *span* is a domain's highest value less its lowest."""

    value: int = LARGEST_NUMBER
    sum: int = LARGEST_NUMBER
    """This is also the limit of a product."""
    narrow_span: int = 1_000_000
    """It is not asked for the median of a wider domain, or to make an all-different on one
    domain-consistent."""
    span_with_holes: float = inf
    span_of_single_values: float = inf
    """These are for an engine that sets memory aside for the whole span of a domain that has holes,
    and far more if a constraint speaks of its single values."""
    survives_an_impossible_element: bool = True
    """That is an element of numbers, none of which its result can take."""
    has_maximum: bool = True
    """That is the builtin `array_int_maximum`, which Chuffed leaves to its library."""


USUAL_LIMITS = Limits()
LIMITS: Mapping[str | None, Limits] = {
    "gecode": Limits(sum=2**62),
    "chuffed": Limits(
        value=499_999_999,
        narrow_span=1000,
        span_with_holes=20_000_000,
        span_of_single_values=1_000_000,
        survives_an_impossible_element=False,
        has_maximum=False,
    ),
}
"""Gecode adds and multiplies in 64 bits. Chuffed takes 500,000,000 to mean that there is no end."""


def limits_of(engine: str | None) -> Limits:
    return LIMITS.get(engine, USUAL_LIMITS)


def check_size(problem: Problem, limits: Limits) -> None:
    """Raise `TooLarge` for domains too long to list, or numbers that the engine could not hold."""
    check_listed(problem)
    sizes = [max(-domain[0], domain[-1]) for domain in problem.domains]
    largest, largest_constant = max(sizes, default=0), 0
    for constraint in problem.constraints:
        match constraint:
            case AllDifferent(offsets=[_, *_]):
                largest = max(largest, *(sizes[v] + abs(offset) for v, offset in constraint.terms))
            case Element(index=index, first=first):
                largest = max(largest, sizes[index] + abs(1 - first))
            case Linear(_, weights, _, total):
                largest_constant = max(largest_constant, abs(total), *map(abs, weights))
                reach = sum(abs(weight) * sizes[v] for v, weight in constraint.terms)
                _check_number("sums", reach, limits.sum)
            case Product(_, left, right):
                _check_number("products", sizes[left] * sizes[right], limits.sum)
    _check_number("numbers", largest, limits.value)
    _check_number("numbers", largest_constant, LARGEST_NUMBER)
    if limits.span_with_holes < inf:
        _check_spans(problem, limits)


def _check_spans(problem: Problem, limits: Limits) -> None:
    domains = problem.domains
    for domain in filterfalse(is_interval, domains):
        _check_span("a domain with holes", domain, limits.span_with_holes)
    for constraint in problem.constraints:
        what = f"a variable in its {type(constraint).__name__}"
        for variable in _taken_by_single_values(constraint):
            _check_span(what, domains[variable], limits.span_of_single_values)
        if (
            isinstance(constraint, Element)
            and constraint.items
            and constraint.is_of_numbers(domains)
        ):
            numbers = sorted(domains[item][0] for item in constraint.items)
            _check_span("the list of an Element", numbers, limits.span_with_holes)


def _taken_by_single_values(constraint: Constraint) -> Iterable[int]:
    if isinstance(constraint, Element):
        return [constraint.index]
    if isinstance(constraint, AllDifferent):
        return [variable for variable, offset in constraint.terms if offset]
    return () if isinstance(constraint, ON_BOUNDS) else constraint.scope


def _check_span(what: str, values: Sequence[int], limit: float) -> None:
    if (span := values[-1] - values[0]) > limit:
        raise TooLarge(
            f"{what} spans {span:,} values, and this engine would set memory aside for each; "
            f"the limit is {limit:,}"
        )


def _check_number(what: str, reach: int, limit: int) -> None:
    if reach > limit:
        raise TooLarge(f"its {what} could reach {reach:,}, where the limit is {limit:,}")


def check_listed(problem: Problem) -> None:
    listed = sum(len(domain) for domain in problem.domains if not is_interval(domain))
    if listed > MOST_LISTED:
        raise TooLarge(f"it would list {listed:,} values, where the limit is {MOST_LISTED:,}")
