"""Integer division. A quotient is rounded toward 0, so a remainder has the sign of the dividend."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod, trunc
from typing import ClassVar

from solvers.expressions.builder import Builder
from solvers.expressions.domains import span
from solvers.expressions.language import OPERATORS, TERM, Function, Result
from solvers.expressions.terms import (
    Formula,
    Sum,
    all_of,
    at_least,
    at_most,
    differ,
    equal,
    implies,
    number,
)
from solvers.global_constraints.base import GlobalConstraint
from solvers.model.constraint import Domain, Values
from solvers.model.primitives import Table

SPARSE, MOST_LISTED = 10, 100_000
"""A division becomes a table if its pairs are so many times fewer than the values in the range of
its quotient, up to so many pairs."""


@dataclass(frozen=True)
class Division(GlobalConstraint):
    """What `Quotient` and `Remainder` share. Neither holds if the divisor is 0."""

    takes = (TERM, TERM, TERM)
    function: ClassVar[str]
    """The operator whose value is the result."""

    result: int
    dividend: int
    divisor: int

    def holds(self, values: Values) -> bool:
        dividend, divisor = int(values[self.dividend]), int(values[self.divisor])
        if divisor == 0:
            return False
        quotient = trunc(Fraction(dividend, divisor))
        right = quotient if isinstance(self, Quotient) else dividend - quotient * divisor
        return values[self.result] == right

    def formula(self, builder: Builder) -> Formula:
        result, dividend, divisor = builder.terms((self.result, self.dividend, self.divisor))
        value = builder.apply(self.function, dividend, divisor)
        return all_of((differ(divisor, 0), equal(result, value)))

    def require(self, builder: Builder) -> None:
        """The quotient times the divisor, plus a smaller remainder, is the dividend."""
        builder.require(differ(builder.term(self.divisor), 0))
        result, dividend, divisor = builder.terms(self.scope)
        quotients, remainders = _ranges(builder, dividend, divisor)
        choices = [builder.domain(each) for each in (dividend, divisor)]
        if prod(map(len, choices)) <= min(len(quotients) // SPARSE, MOST_LISTED):
            builder.add(Table(self.scope, list(self._rows(*choices))))
            return
        if isinstance(self, Quotient):
            quotient, remainder = result, builder.new(remainders)
        else:
            quotient, remainder = builder.new(quotients), result
        # The product lies between 0 and the dividend, far within what its factors allow.
        low, high = builder.bounds(dividend)
        whole = builder.new(span(min(low, 0), max(high, 0))) if divisor.terms else None
        multiple = builder.apply("mul", quotient, divisor, into=whole)
        if whole:
            builder.require(equal(whole, multiple))
        builder.require(equal(multiple + remainder, dividend))
        size = builder.apply("abs", divisor)
        builder.require(all_of(at_most(side + 1, size) for side in (remainder, -remainder)))
        builder.require(implies(at_least(dividend, 0), at_least(remainder, 0)))
        builder.require(implies(at_most(dividend, -1), at_most(remainder, 0)))

    def _rows(self, dividends: Domain, divisors: Domain) -> Iterator[tuple[int, int, int]]:
        for dividend, divisor in product(dividends, filter(None, divisors)):
            quotient = _rounded_toward_zero(dividend, divisor)
            result = quotient if isinstance(self, Quotient) else dividend - quotient * divisor
            yield result, dividend, divisor


@dataclass(frozen=True)
class Quotient(Division):
    """`result` is the dividend divided by the divisor, rounded toward 0."""

    name, function = "quotient", "div"


@dataclass(frozen=True)
class Remainder(Division):
    """`result` is what that division leaves."""

    name, function = "remainder", "mod"


class _Dividing(Function):
    """The operator that states a division. Where it has no value, it divides by 1."""

    takes = (TERM, TERM)

    def __init__(self, kind: type[Division]) -> None:
        self._kind = kind

    def evaluate(self, dividend: int, divisor: int) -> int | None:
        if divisor == 0:
            return None
        quotient, remainder = divmod(abs(dividend), abs(divisor))
        if self._kind is Quotient:
            return quotient if (dividend < 0) == (divisor < 0) else -quotient
        return -remainder if dividend < 0 else remainder

    def defined(self, builder: Builder, dividend: Sum, divisor: Sum) -> Formula:
        return differ(builder.simple(divisor), 0)

    def lower(self, builder: Builder, dividend: Sum, divisor: Sum) -> Result:
        is_safe = self.defined(builder, dividend, divisor)
        divisor = builder.apply("if", is_safe, builder.simple(divisor), number(1))
        quotients, remainders = _ranges(builder, dividend, divisor)
        return Result(
            quotients if self._kind is Quotient else remainders,
            lambda result: builder.add(self._kind(*builder.variables((result, dividend, divisor)))),
        )


OPERATORS.update(div=_Dividing(Quotient), mod=_Dividing(Remainder))


def _rounded_toward_zero(dividend: int, divisor: int) -> int:
    return dividend // divisor if dividend * divisor > 0 else -(-dividend // divisor)


def _ranges(builder: Builder, dividend: Sum, divisor: Sum) -> tuple[Domain, Domain]:
    """The values that the quotient may have, and those of the remainder."""
    (low, high), (least, most) = builder.bounds(dividend), builder.bounds(divisor)
    extremes = [d for d in (least, most, -1, 1) if d and least <= d <= most] or [1]
    corners = [_rounded_toward_zero(n, d) for n in (low, high) for d in extremes]
    limit = max(-least, most, 1) - 1
    remainders = span(max(min(low, 0), -limit), min(max(high, 0), limit))
    return span(min(corners), max(corners)), remainders
