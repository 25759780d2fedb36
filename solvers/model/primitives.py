"""The seven kinds of constraint that a problem is made of.

A *variable* is an index into the problem's domains. Each constraint has a *scope*, the variables
that it reads, and `holds` says what it means: whether it is true of a value for each variable.
"""

from __future__ import annotations

import operator
import typing
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

Values: TypeAlias = Sequence[int] | Mapping[int, int]
Relation: TypeAlias = typing.Literal["==", "<=", "!="]
RELATIONS = {"==": operator.eq, "<=": operator.le, "!=": operator.ne}


class Literal(NamedTuple):
    """Says that a variable has a value, or, if `equal` is false, that it has another."""

    variable: int
    value: int
    equal: bool = True

    def __invert__(self) -> Literal:
        return Literal(self.variable, self.value, not self.equal)

    def holds(self, values: Values) -> bool:
        return (values[self.variable] == self.value) == self.equal


@dataclass(frozen=True)
class AllDifferent:
    """The variables differ, after each has had its offset added, if there are offsets.

    Where there are only as many values as variables, every value must be taken. Engines see that
    from the domains, so a permutation needs no mark.
    """

    variables: Sequence[int]
    offsets: Sequence[int] = ()

    def __post_init__(self) -> None:
        if self.offsets and len(self.offsets) != len(self.variables):
            raise ValueError("AllDifferent needs an offset for each variable, or none at all")

    @property
    def scope(self) -> Sequence[int]:
        return self.variables

    @cached_property
    def terms(self) -> list[tuple[int, int]]:
        """Each variable with its offset."""
        return list(zip(self.variables, self.offsets or [0] * len(self.variables), strict=True))

    def holds(self, values: Values) -> bool:
        return len({values[v] + offset for v, offset in self.terms}) == len(self.variables)


@dataclass(frozen=True)
class Linear:
    """A weighted sum is equal to `total`, at most that, or different from it.

    It is required only if all the literals of `only_if` hold. Once it is made, each variable
    stands in the sum once, and no weight is 0.
    """

    variables: Sequence[int]
    weights: Sequence[int]
    relation: Relation
    total: int
    only_if: Sequence[Literal] = ()

    def __post_init__(self) -> None:
        if self.relation not in RELATIONS:
            raise ValueError(f"the relation of a Linear is ==, <= or !=, not {self.relation}")
        if len(self.variables) != len(self.weights):
            raise ValueError("Linear needs a weight for each variable")
        merged = dict.fromkeys(self.variables, 0)
        for variable, weight in zip(self.variables, self.weights, strict=True):
            merged[variable] += operator.index(weight)
        object.__setattr__(self, "total", operator.index(self.total))
        object.__setattr__(self, "variables", tuple(filter(merged.get, merged)))
        object.__setattr__(self, "weights", tuple(filter(None, merged.values())))

    @staticmethod
    def sum(variables: Sequence[int], total: int, only_if: Sequence[Literal] = ()) -> Linear:
        """The variables add up to `total`."""
        return Linear(variables, [1] * len(variables), "==", total, only_if)

    @staticmethod
    def equal(left: Sequence[int], right: Sequence[int], only_if: Sequence[Literal] = ()) -> Linear:
        """The variables on the left have the same sum as those on the right."""
        return Linear([*left, *right], [1] * len(left) + [-1] * len(right), "==", 0, only_if)

    @staticmethod
    def less(low: int, high: int, by: int = 1, only_if: Sequence[Literal] = ()) -> Linear:
        """The variable `low` is below the variable `high`, by `by` or more."""
        return Linear((low, high), (1, -1), "<=", -by, only_if)

    @property
    def scope(self) -> Sequence[int]:
        return (*self.variables, *(literal.variable for literal in self.only_if))

    @property
    def terms(self) -> list[tuple[int, int]]:
        """Each variable with its weight."""
        return list(zip(self.variables, self.weights, strict=True))

    def accepts(self, weighted_sum: int) -> bool:
        return bool(RELATIONS[self.relation](weighted_sum, self.total))

    def holds(self, values: Values) -> bool:
        required = all(literal.holds(values) for literal in self.only_if)
        return not required or self.accepts(sum(values[v] * weight for v, weight in self.terms))


@dataclass(frozen=True)
class Clause:
    """At least one of the literals holds. With no literals, it is false."""

    literals: Sequence[Literal]

    @property
    def scope(self) -> Sequence[int]:
        return [literal.variable for literal in self.literals]

    def holds(self, values: Values) -> bool:
        return any(literal.holds(values) for literal in self.literals)


@dataclass(frozen=True)
class Table:
    """The variables form one of the rows or, if `allowed` is false, none of them.

    Once it is made, each variable stands in it once, and the rows are a sequence of tuples.
    """

    variables: Sequence[int]
    rows: Sequence[tuple[int, ...]]
    allowed: bool = True

    def __post_init__(self) -> None:
        if not self.variables:
            raise ValueError("a Table needs at least one variable")
        if not isinstance(self.rows, list | tuple) or (
            self.rows and type(self.rows[0]) is not tuple
        ):
            object.__setattr__(self, "rows", [tuple(row) for row in self.rows])
        if self.rows and len(self.rows[0]) != len(self.variables):
            raise ValueError("each row of a Table needs a value for each variable")
        column = {variable: index for index, variable in enumerate(self.variables)}
        if len(column) < len(self.variables):
            twins = [(index, column[variable]) for index, variable in enumerate(self.variables)]
            possible = [row for row in self.rows if all(row[i] == row[j] for i, j in twins)]
            rows = [tuple(row[index] for index in column.values()) for row in possible]
            object.__setattr__(self, "variables", tuple(column))
            object.__setattr__(self, "rows", rows)

    @staticmethod
    def one_of(variable: int, values: Iterable[int]) -> Table:
        """The variable has one of these values."""
        return Table((variable,), [(value,) for value in values])

    @property
    def scope(self) -> Sequence[int]:
        return self.variables

    def holds(self, values: Values) -> bool:
        return (tuple(values[variable] for variable in self.variables) in self.rows) == self.allowed


@dataclass(frozen=True)
class Element:
    """`result` equals the item that the variable `index` picks. Items are numbered from `first`."""

    result: int
    items: Sequence[int]
    index: int
    first: int = 0

    @property
    def scope(self) -> Sequence[int]:
        return (self.result, *self.items, self.index)

    def holds(self, values: Values) -> bool:
        place = values[self.index] - self.first
        return 0 <= place < len(self.items) and values[self.items[place]] == values[self.result]


@dataclass(frozen=True)
class Max:
    """`result` is the greatest of the variables."""

    result: int
    variables: Sequence[int]

    def __post_init__(self) -> None:
        if not self.variables:
            raise ValueError("a Max needs at least one variable")

    @property
    def scope(self) -> Sequence[int]:
        return (self.result, *self.variables)

    def holds(self, values: Values) -> bool:
        return values[self.result] == max(values[variable] for variable in self.variables)


@dataclass(frozen=True)
class Product:
    """`result` is `left` times `right`."""

    result: int
    left: int
    right: int

    @property
    def scope(self) -> Sequence[int]:
        return (self.result, self.left, self.right)

    def holds(self, values: Values) -> bool:
        return values[self.result] == values[self.left] * values[self.right]


Constraint: TypeAlias = AllDifferent | Linear | Clause | Table | Element | Max | Product
PRIMITIVES: frozenset[type] = frozenset(typing.get_args(Constraint))
FALSE = Clause(())
