"""Operators that count."""

from collections import defaultdict
from collections.abc import Sequence
from math import comb

from solvers.expressions.builder import Builder
from solvers.expressions.domains import span
from solvers.expressions.language import NUMBERS, TERMS, Function, Result
from solvers.expressions.terms import Formula, Sum, any_of, equal, total


class Count(Function):
    """How many items of the first list have a value that is in the second."""

    name, takes = "count", (TERMS, TERMS)

    def evaluate(self, values: Sequence[int], wanted: Sequence[int]) -> int:
        return sum(value in wanted for value in values)

    def lower(self, builder: Builder, terms: Sequence[Sum], wanted: Sequence[Sum]) -> Sum:
        builder.afford(len(terms) * len(wanted))
        return total(builder.indicator(among(term, wanted)) for term in terms)


class CountValues(Function):
    """How many different values there are, leaving aside the listed ones."""

    name, takes = "nvalues", (TERMS, NUMBERS)

    def evaluate(self, values: Sequence[int], ignored: Sequence[int]) -> int:
        return len(set(values) - set(ignored))

    def lower(self, builder: Builder, terms: Sequence[Sum], ignored: Sequence[int]) -> Result:
        terms = [builder.simple(term) for term in terms]
        if (takers := takers_by_value(builder, terms, ignored)) is not None:
            counted = [any_of(each) for each in takers]
        else:  # Count each item that is the first to have its value.
            builder.afford(comb(len(terms), 2))
            counted = [~among(term, [*terms[:n], *ignored]) for n, term in enumerate(terms)]
        found = total(map(builder.indicator, counted))
        least = 1 if terms and not ignored else 0
        return Result(
            span(least, min(len(terms), len(counted))),
            lambda result: builder.require(equal(result, found)),
        )


def among(term: Sum, values: Sequence[Sum | int]) -> Formula:
    return any_of(equal(term, value) for value in values)


def takers_by_value(
    builder: Builder, terms: Sequence[Sum], ignored: Sequence[int]
) -> list[list[Formula]] | None:
    """For each value, a formula for each term that may take it, which says that it does.

    This is None if the domains are so wide that it is better to compare the terms in pairs.
    """
    possible = [builder.domain(term) for term in terms]
    if any(domain[4 * len(terms) :] for domain in possible):
        return None
    builder.afford(sum(map(len, possible)))
    takers = defaultdict[int, list[Formula]](list)
    for term, domain in zip(terms, possible, strict=True):
        for value in domain:
            takers[value].append(equal(term, value))
    return [each for value, each in takers.items() if value not in ignored]
