"""A growing list of clauses, and clauses for at-most-one constraints.

A *Boolean* is a number from 1 up. In a clause, its negative stands for its negation.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations, count, islice, pairwise
from typing import TypeAlias

Signed: TypeAlias = list[int]
"""Booleans or their negations: a clause, or a part of one."""
TRUE = 1 << 62
FALSE = -TRUE
"""These stand in for a Boolean whose value is known. `Formula.add` takes them out."""
PAIRWISE_UP_TO = 25


class Formula:
    def __init__(self, fresh: Iterator[int] | None = None) -> None:
        self.clauses: list[Signed] = []
        self.size = 0
        """The highest Boolean so far."""
        self._fresh = fresh or count(1)

    def add(self, clause: Signed) -> None:
        if TRUE not in clause:
            self.clauses.append([b for b in clause if b != FALSE] if FALSE in clause else clause)

    def new_boolean(self) -> int:
        self.size = next(self._fresh)
        return self.size

    def new_booleans(self, number: int) -> list[int]:
        if booleans := list(islice(self._fresh, number)):
            self.size = booleans[-1]
        return booleans

    def new_for_each(self, values: Iterable[int]) -> dict[int, int]:
        """A new Boolean for each of these values, which are distinct."""
        booleans = {}
        for value in values:
            booleans[value] = self.size = next(self._fresh)
        return booleans

    def new_ladder(self, steps: int) -> list[int]:
        """So many Booleans, each of which implies the one before."""
        ladder = self.new_booleans(steps)
        self.clauses += [[-higher, lower] for lower, higher in pairwise(ladder)]
        return ladder


def at_most_one(group: Signed, fresh: Iterator[int]) -> Iterator[Signed]:
    """Pairwise, which propagates fastest. Longer groups are chained so as not to grow squared.

    `fresh` hands out new Booleans.
    """
    while len(group) > PAIRWISE_UP_TO:
        link = next(fresh)
        yield from at_most_one([*group[:5], link], fresh)
        group = [-link, *group[5:]]
    for first, second in combinations(group, 2):
        yield [-first, -second]
