"""What an expression is lowered to on its way to primitives: a sum, or a formula."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from math import gcd
from typing import TypeAlias

from solvers.model import Literal
from solvers.model.primitives import RELATIONS, Relation

Terms: TypeAlias = tuple[tuple[int, int], ...]
"""Variables in ascending order, each with a weight that is not 0."""


@dataclass(frozen=True, slots=True)
class Sum:
    """A weighted sum of variables, plus a constant."""

    terms: Terms = ()
    constant: int = 0

    @staticmethod
    def of(variable: int) -> Sum:
        return Sum(((variable, 1),))

    def __add__(self, other: Sum | int) -> Sum:
        if isinstance(other, int):
            return Sum(self.terms, self.constant + other)
        return total((self, other))

    def __sub__(self, other: Sum | int) -> Sum:
        return self + -other

    def __neg__(self) -> Sum:
        return self * -1

    def __mul__(self, factor: int) -> Sum:
        if factor == 1:
            return self
        terms = tuple([(v, weight * factor) for v, weight in self.terms]) if factor else ()
        return Sum(terms, self.constant * factor)


def number(value: int) -> Sum:
    return Sum((), value)


def total(sums: Iterable[Sum]) -> Sum:
    weights, constant = dict[int, int](), 0
    for each in sums:
        constant += each.constant
        for variable, weight in each.terms:
            weights[variable] = weights.get(variable, 0) + weight
    return Sum(tuple(sorted([term for term in weights.items() if term[1]])), constant)


@dataclass(frozen=True, slots=True)
class Comparison:
    """A weighted sum is equal to `bound`, at most that, or different from it."""

    terms: Terms
    relation: Relation
    bound: int

    def __invert__(self) -> Comparison:
        if self.relation == "<=":
            return Comparison((-Sum(self.terms)).terms, "<=", -self.bound - 1)
        return Comparison(self.terms, "!=" if self.relation == "==" else "==", self.bound)


@dataclass(frozen=True, slots=True)
class AllOf:
    parts: tuple[Formula, ...]

    def __invert__(self) -> AnyOf:
        return AnyOf(tuple([~part for part in self.parts]))


@dataclass(frozen=True, slots=True)
class AnyOf:
    parts: tuple[Formula, ...]

    def __invert__(self) -> AllOf:
        return AllOf(tuple([~part for part in self.parts]))


@dataclass(frozen=True, slots=True)
class Same:
    """Both formulas are true, or both are false."""

    left: Formula
    right: Formula

    def __invert__(self) -> Same:
        return Same(~self.left, self.right)


Formula: TypeAlias = Literal | Comparison | AllOf | AnyOf | Same
TRUE, FALSE = AllOf(()), AnyOf(())


def all_of(parts: Iterable[Formula]) -> Formula:
    return _joined(AllOf, parts, FALSE)


def any_of(parts: Iterable[Formula]) -> Formula:
    return _joined(AnyOf, parts, TRUE)


def implies(condition: Formula, consequence: Formula) -> Formula:
    return any_of((~condition, consequence))


def equal(left: Sum, right: Sum | int) -> Formula:
    return _compared(left - right, "==")


def differ(left: Sum, right: Sum | int) -> Formula:
    return _compared(left - right, "!=")


def at_most(left: Sum, right: Sum | int) -> Formula:
    return _compared(left - right, "<=")


def at_least(left: Sum, right: Sum | int) -> Formula:
    return _compared(-left + right, "<=")


def between(term: Sum, low: int, high: int) -> Formula:
    if low == high:
        return equal(term, low)
    return all_of((at_least(term, low), at_most(term, high)))


def _joined(kind: type[AllOf | AnyOf], parts: Iterable[Formula], decisive: Formula) -> Formula:
    flat: list[Formula] = []
    for part in parts:
        if isinstance(part, kind):
            flat += part.parts
        elif part == decisive:
            return decisive
        else:
            flat.append(part)
    return flat[0] if len(flat) == 1 else kind(tuple(flat))


def _compared(difference: Sum, relation: Relation) -> Formula:
    """Compare a sum with 0, in lowest terms, so that equal comparisons look alike."""
    terms, bound = difference.terms, -difference.constant
    if not terms:
        return TRUE if RELATIONS[relation](0, bound) else FALSE
    divisor = gcd(*[weight for _, weight in terms])
    if relation != "<=":
        if bound % divisor:
            return FALSE if relation == "==" else TRUE
        if terms[0][1] < 0:
            divisor = -divisor
        if len(terms) == 1:
            return Literal(terms[0][0], bound // divisor, relation == "==")
    if divisor != 1:
        terms = tuple([(variable, weight // divisor) for variable, weight in terms])
    return Comparison(terms, relation, bound // divisor)
