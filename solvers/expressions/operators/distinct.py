"""Operators that ask for values to differ, or to be the same."""

from collections.abc import Sequence
from itertools import combinations
from math import comb

from solvers.expressions.builder import Builder
from solvers.expressions.language import (
    TERMS,
    Predicate,
)
from solvers.expressions.terms import Formula, Sum, all_of, differ
from solvers.model import AllDifferent


class Distinct(Predicate):
    name, takes = "alldifferent", (TERMS,)

    def evaluate(self, values: Sequence[int]) -> bool:
        return len(set(values)) == len(values)

    def lower(self, builder: Builder, terms: Sequence[Sum]) -> Formula:
        builder.afford(comb(len(terms), 2))
        return all_of(differ(*pair) for pair in combinations(map(builder.simple, terms), 2))

    def require(self, builder: Builder, terms: Sequence[Sum]) -> None:
        if len(terms) > 1:
            variables, offsets = zip(*map(builder.shifted, terms), strict=True)
            builder.add(AllDifferent(variables, offsets if any(offsets) else ()))
