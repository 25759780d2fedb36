"""Clauses for at-most-one constraints, which a plain SAT solver lacks."""

from collections.abc import Iterator
from itertools import combinations

PAIRWISE_UP_TO = 25


def at_most_one(group: list[int], fresh: Iterator[int]) -> Iterator[list[int]]:
    """Pairwise, which propagates fastest. Longer groups are chained so as not to grow squared.

    `fresh` hands out new Booleans.
    """
    while len(group) > PAIRWISE_UP_TO:
        link = next(fresh)
        yield from at_most_one([*group[:5], link], fresh)
        group = [-link, *group[5:]]
    for first, second in combinations(group, 2):
        yield [-first, -second]
