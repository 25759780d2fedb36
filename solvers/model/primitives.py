"""The seven kinds of constraint into which all others decompose.

Their own decompositions lead into the circle Linear -> Table -> Clause -> Linear. So an engine that
has any one of those three can be given every problem that does not grow too large on the way.
"""

from __future__ import annotations

import operator
import typing
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb
from typing import TypeAlias

from solvers.model.constraint import Constraint, Domain, Literal, TooLarge, Values, Variables

Relation: TypeAlias = typing.Literal["==", "<=", "!="]
RELATIONS = {"==": operator.eq, "<=": operator.le, "!=": operator.ne}
MOST_PIECES = 1_000_000
"""How many rows or constraints one constraint may turn into."""
MOST_PRODUCT_ROWS = 2500
"""A longer multiplication table is slower than sums, for an engine that has those."""
FEW_FACTORS, MANY_FACTORS = 4, 32


@dataclass(frozen=True)
class AllDifferent(Constraint):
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

    @property
    def repeats(self) -> bool:
        """Whether a variable must differ from itself. No engine is given such a constraint."""
        return len(set(self.terms)) < len(self.variables)

    def holds(self, values: Values) -> bool:
        return len({values[v] + offset for v, offset in self.terms}) == len(self.variables)

    def decompose(self, variables: Variables) -> Iterator[Constraint]:
        """Each two of the variables differ."""
        _afford(self, comb(len(self.variables), 2))
        for (first, offset), (second, other_offset) in combinations(self.terms, 2):
            yield Linear((first, second), (1, -1), "!=", other_offset - offset)


@dataclass(frozen=True)
class Linear(Constraint):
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
        variables, weights = tuple(self.variables), tuple(map(operator.index, self.weights))
        if len(set(variables)) < len(variables) or not all(weights):
            merged = dict.fromkeys(variables, 0)
            for variable, weight in zip(variables, weights, strict=True):
                merged[variable] += weight
            variables = tuple(filter(merged.get, merged))
            weights = tuple(filter(None, merged.values()))
        object.__setattr__(self, "total", operator.index(self.total))
        object.__setattr__(self, "variables", variables)
        object.__setattr__(self, "weights", weights)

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
        return (*self.variables, *[literal.variable for literal in self.only_if])

    @property
    def terms(self) -> list[tuple[int, int]]:
        """Each variable with its weight."""
        return list(zip(self.variables, self.weights, strict=True))

    def accepts(self, weighted_sum: int) -> bool:
        return bool(RELATIONS[self.relation](weighted_sum, self.total))

    def holds(self, values: Values) -> bool:
        required = all(literal.holds(values) for literal in self.only_if)
        return not required or self.accepts(sum(values[v] * weight for v, weight in self.terms))

    def decompose(self, variables: Variables) -> Iterator[Constraint]:
        """A table adds each term to the sum so far, and a last one forbids the wrong totals."""
        so_far = variables.new((0,))
        for variable, weight in self.terms:
            sums, values = variables.domains[so_far], variables.domains[variable]
            _afford(self, len(sums) * len(values))
            rows = [(before, value, before + weight * value) for before in sums for value in values]
            after = variables.new(row[2] for row in rows)
            yield Table((so_far, variable, after), rows)
            so_far = after
        flags = []
        for literal in self.only_if:
            flags.append(variables.new((0, 1)))
            values = variables.domains[literal.variable]
            _afford(self, len(values))
            truths = [(value, int(literal.holds({literal.variable: value}))) for value in values]
            yield Table((literal.variable, flags[-1]), truths)
        wrong = [(n, *[1] * len(flags)) for n in variables.domains[so_far] if not self.accepts(n)]
        yield Table((so_far, *flags), wrong, allowed=False)


@dataclass(frozen=True)
class Clause(Constraint):
    """At least one of the literals holds. With no literals, it is false."""

    literals: Sequence[Literal]

    @property
    def scope(self) -> Sequence[int]:
        return [literal.variable for literal in self.literals]

    def holds(self, values: Values) -> bool:
        return any(literal.holds(values) for literal in self.literals)

    def decompose(self, variables: Variables) -> Iterator[Constraint]:
        """If none of the literals holds, then 0 is 1."""
        yield Linear.sum((), 1, only_if=[~literal for literal in self.literals])


@dataclass(frozen=True)
class Table(Constraint):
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

    def decompose(self, variables: Variables) -> Iterator[Constraint]:
        """A clause against each forbidden row, or else clauses that give each value its support."""
        scope, rows = self.variables, list(dict.fromkeys(self.rows))
        if not self.allowed:
            for row in rows:
                yield Clause([~Literal(*entry) for entry in zip(scope, row, strict=True)])
        elif len(scope) == 1 or not rows:
            yield Clause([Literal(scope[0], value) for (value,) in rows])
        elif len(scope) == 2:
            yield from self._supports(scope[0], scope[1], rows, variables)
            yield from self._supports(scope[1], scope[0], [row[::-1] for row in rows], variables)
        else:
            chosen_row = variables.new(range(len(rows)))
            for column, variable in enumerate(scope):
                yield Table((chosen_row, variable), list(enumerate(row[column] for row in rows)))

    def _supports(
        self, variable: int, other: int, pairs: list[tuple[int, ...]], variables: Variables
    ) -> Iterator[Clause]:
        """If `variable` has a value, then `other` has one that is paired with it."""
        _afford(self, len(variables.domains[variable]))
        partners = defaultdict(list)
        for value, partner in pairs:
            partners[value].append(Literal(other, partner))
        for value in variables.domains[variable]:
            yield Clause([~Literal(variable, value), *partners[value]])


@dataclass(frozen=True)
class Element(Constraint):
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

    def is_of_numbers(self, domains: Sequence[Domain]) -> bool:
        """Whether every item has only one value."""
        return all(len(domains[item]) == 1 for item in self.items)

    def decompose(self, variables: Variables) -> Iterator[Constraint]:
        """The index picks some item, and if it picks this one, then that is the result."""
        domains, items = variables.domains, dict(enumerate(self.items, self.first))
        if Table in variables.kinds and self.is_of_numbers(domains):
            yield Table((self.index, self.result), [(n, domains[v][0]) for n, v in items.items()])
            return
        yield Clause([Literal(self.index, place) for place in items])
        for place, item in items.items():
            is_picked = Literal(self.index, place)
            if len(results := domains[self.result]) == 1:
                yield Clause([~is_picked, Literal(item, results[0])])
            else:
                yield Linear.equal([self.result], [item], only_if=[is_picked])


@dataclass(frozen=True)
class Max(Constraint):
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

    def decompose(self, variables: Variables) -> Iterator[Constraint]:
        """No variable is above the result, and one of those that can be the greatest reaches it."""
        domains = variables.domains
        floor = max(domains[variable][0] for variable in self.scope)
        rivals = [v for v in dict.fromkeys(self.variables) if domains[v][-1] >= floor]
        if len(rivals) == 2:
            first_reaches = Literal(variables.new((0, 1)), 1)
            reaches = [first_reaches, ~first_reaches]
        else:
            reaches = [Literal(variables.new((0, 1)), 1) for _ in rivals]
            yield Clause(reaches)
        for variable, is_greatest in zip(rivals, reaches, strict=True):
            yield Linear.less(variable, self.result, by=0)
            yield Linear.less(self.result, variable, by=0, only_if=[is_greatest])


@dataclass(frozen=True)
class Product(Constraint):
    """`result` is `left` times `right`."""

    result: int
    left: int
    right: int

    @property
    def scope(self) -> Sequence[int]:
        return (self.result, self.left, self.right)

    def holds(self, values: Values) -> bool:
        return values[self.result] == values[self.left] * values[self.right]

    def decompose(self, variables: Variables) -> Iterator[Constraint]:
        """A multiplication table if that is short, or a sum for each value of a small factor."""
        domains, result, has_sums = variables.domains, self.result, Linear in variables.kinds
        left, right = sorted((self.left, self.right), key=lambda factor: len(domains[factor]))
        lefts, rights = domains[left], domains[right]
        has_few = len(lefts) <= (FEW_FACTORS if len(rights) > MANY_FACTORS else 2)
        most_rows = MOST_PRODUCT_ROWS if has_sums else MOST_PIECES
        if left == right and len(lefts) <= most_rows:
            yield Table((left, result), [(a, a * a) for a in lefts])
        elif has_few and has_sums:
            for a in lefts:
                yield Linear((result, right), (1, -a), "==", 0, [Literal(left, a)])
        elif len(lefts) * len(rights) <= most_rows or not has_sums:
            _afford(self, len(lefts) * len(rights))
            yield Table((result, left, right), [(a * b, a, b) for a in lefts for b in rights])
        else:
            yield from self._long_multiplication(left, right, variables)

    def _long_multiplication(
        self, left: int, right: int, variables: Variables
    ) -> Iterator[Constraint]:
        """Each bit of the left factor's distance from its least value picks the right one, or 0."""
        lefts, rights = variables.domains[left], variables.domains[right]
        powers = [1 << place for place in range((lefts[-1] - lefts[0]).bit_length())]
        bits = [variables.new((0, 1)) for _ in powers]
        picked = [variables.new(range(min(rights[0], 0), max(rights[-1], 0) + 1)) for _ in powers]
        yield Linear((left, *bits), (-1, *powers), "==", -lefts[0])
        yield Linear((self.result, right, *picked), (-1, lefts[0], *powers), "==", 0)
        for bit, row in zip(bits, picked, strict=True):
            yield Linear.equal([row], [right], only_if=[Literal(bit, 1)])
            yield Clause([Literal(bit, 1), Literal(row, 0)])


FALSE = Clause(())


def _afford(constraint: Constraint, pieces: int) -> None:
    if pieces > MOST_PIECES:
        raise TooLarge(
            f"it has no {type(constraint).__name__} constraint, and decomposing one would take "
            f"{pieces:,} pieces, where the limit is {MOST_PIECES:,}"
        )
