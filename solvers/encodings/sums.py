"""Clauses for sums, which a SAT solver lacks. `fresh` hands out new Booleans."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import prod

from solvers.encodings.booleans import Sum
from solvers.model import Linear, Problem, TooLarge

Clause = list[int]
MOST_CLAUSES = 100_000_000


def sum_clauses(sums: Iterable[Sum], fresh: Iterator[int]) -> Iterator[Clause]:
    adder = _Adder(fresh)
    for each in sums:
        if each.distinct and each.exact:
            yield from _set_of_amounts(each, fresh)
        else:
            adder.add(each)
    yield from adder.clauses


def check_sums(problem: Problem) -> None:
    """Raise `TooLarge` if some sum can take too many values on the way to its total."""
    for linear in problem.constraints:
        if isinstance(linear, Linear):
            span, ways = (
                problem.span(linear),
                prod(len(problem.domains[v]) for v in linear.variables),
            )
            if min(span**2 // 4, ways) > MOST_CLAUSES:
                raise TooLarge(
                    f"it has no sums, and one that spans {span:,} is too wide for clauses"
                )


def _set_of_amounts(cage: Sum, fresh: Iterator[int]) -> Iterator[Clause]:
    """For distinct terms: a decision diagram that takes or leaves each amount in turn.

    A node stands for how many amounts have been taken, and their sum. Only nodes on a way to the
    wanted count and total get a Boolean, so propagation sees every combination that remains.
    """
    takers: dict[int, list[int]] = {}
    for term in cage.terms:
        for amount, boolean in term.items():
            takers.setdefault(amount, []).append(boolean)

    reachable = [{(0, 0)}]
    for amount in takers:
        taken = {(n + 1, s + amount) for n, s in reachable[-1] if n < len(cage.terms)}
        reachable.append(reachable[-1] | taken)
    goal, unless = (len(cage.terms), cage.total), [-literal for literal in cage.only_if]
    layer = {goal: next(fresh)}
    yield [*unless, layer[goal]]
    if goal not in reachable.pop():
        yield [-layer[goal]]
        return

    for amount, booleans in reversed(takers.items()):
        held = next(fresh)  # Some term adds this amount.
        yield [-held, *booleans]
        yield from ([-boolean, held] for boolean in booleans)
        before = {
            (n, s): next(fresh)
            for n, s in sorted(reachable.pop())
            if (n, s) in layer or (n + 1, s + amount) in layer
        }
        for nodes, onward, step in ((before, layer, 1), (layer, before, -1)):
            for (n, s), node in nodes.items():
                leave, take = onward.get((n, s)), onward.get((n + step, s + step * amount))
                yield [-node, held, *filter(None, [leave])]
                yield [-node, -held, *filter(None, [take])]
                yield [-node, *filter(None, [leave, take])]
        can_leave = [node for state, node in before.items() if state in layer]
        can_take = [node for (n, s), node in before.items() if (n + 1, s + amount) in layer]
        yield [*unless, held, *can_leave]
        yield [*unless, -held, *can_take]
        layer = before


@dataclass(frozen=True)
class _Number:
    """A number in the order encoding: a Boolean says that it is at least `values[i + 1]`."""

    values: list[int]
    at_least: list[int]

    def subtracted_from(self, total: int) -> _Number:
        values = [total - value for value in reversed(self.values)]
        return _Number(values, [-boolean for boolean in reversed(self.at_least)])


class _Adder:
    """Any other sum is a tree of additions in the order encoding, where bounds propagate."""

    def __init__(self, fresh: Iterator[int]) -> None:
        self._fresh = fresh
        self._ladders: dict[tuple[int, ...], list[int]] = {}
        self.clauses: list[Clause] = []

    def add(self, wanted: Sum) -> None:
        """Add up the two numbers with the fewest values, again and again, until three are left."""
        unless = [-literal for literal in wanted.only_if]
        numbers = [self._number_for(term) for term in wanted.terms]
        while len(numbers) > 3:
            first, second, *numbers = sorted(numbers, key=lambda number: len(number.values))
            highest = wanted.total - sum(number.values[0] for number in numbers)
            lowest = wanted.total - sum(number.values[-1] for number in numbers)
            sums = sorted({a + b for a in first.values for b in second.values if a + b <= highest})
            # The sums that are `lowest` or less all have one effect, so only the last is kept.
            sums = sums[max(bisect_right(sums, lowest) - 1, 0) :]
            numbers.append(_Number(sums, self._new_ladder(len(sums))))
            self._addition(first, second, numbers[-1], wanted.exact, unless)
        first, second, last = sorted(numbers, key=lambda number: len(number.values))
        self._addition(first, second, last.subtracted_from(wanted.total), wanted.exact, unless)

    def _addition(self, a: _Number, b: _Number, c: _Number, exact: bool, unless: Clause) -> None:
        """a + b = c, or if it need not be exact, a + b <= c."""
        self._at_most(a, b, c, unless)
        if exact:
            self._at_most(a.subtracted_from(0), b.subtracted_from(0), c.subtracted_from(0), unless)

    def _at_most(self, a: _Number, b: _Number, c: _Number, unless: Clause) -> None:
        """If a is at least x and b is at least y, then c is at least x + y."""
        a_is_less = [unless, *([*unless, -boolean] for boolean in a.at_least)]
        b_is_less = [[], *([-boolean] for boolean in b.at_least)]
        for x, a_literals in zip(a.values, a_is_less, strict=True):
            for y, b_literals in zip(b.values, b_is_less, strict=True):
                if x + y > c.values[-1]:
                    self.clauses.append(a_literals + b_literals)
                    break
                if step := bisect_left(c.values, x + y):
                    self.clauses.append([*a_literals, *b_literals, c.at_least[step - 1]])

    def _number_for(self, term: dict[int, int]) -> _Number:
        """All the terms of one variable share a ladder, which is tied to that variable's values."""
        values = sorted(term)
        booleans = tuple(term[value] for value in values)
        if booleans[0] > booleans[-1]:  # The variable has a negative weight.
            return self._number_for({-x: b for x, b in term.items()}).subtracted_from(0)
        if booleans not in self._ladders:
            ladder = self._ladders[booleans] = self._new_ladder(len(values))
            for step, has_value in enumerate(booleans):
                bounds = [*ladder[step - 1 : step], *(-above for above in ladder[step : step + 1])]
                self.clauses += [[-has_value, bound] for bound in bounds]
                self.clauses.append([has_value, *(-bound for bound in bounds)])
        return _Number(values, self._ladders[booleans])

    def _new_ladder(self, values: int) -> list[int]:
        """The Booleans for a number with so many values. Each implies the one before."""
        ladder = [next(self._fresh) for _ in range(values - 1)]
        self.clauses += [[-higher, lower] for lower, higher in pairwise(ladder)]
        return ladder
