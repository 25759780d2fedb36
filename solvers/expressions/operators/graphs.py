"""Operators on lists whose values are places in a list, counted from 0."""

from collections.abc import Sequence
from itertools import product

from solvers.expressions import domains
from solvers.expressions.builder import Builder
from solvers.expressions.language import (
    TERMS,
    Predicate,
)
from solvers.expressions.operators.distinct import Distinct
from solvers.expressions.terms import (
    TRUE,
    Formula,
    Same,
    Sum,
    all_of,
    any_of,
    between,
    differ,
    equal,
    implies,
    number,
)


class Inverse(Predicate):
    """Each item of the first list points to an item of the second, which points back to it."""

    name, takes = "inverse", (TERMS, TERMS)

    def evaluate(self, there: Sequence[int], back: Sequence[int]) -> bool:
        return all(0 <= to < len(back) and back[to] == place for place, to in enumerate(there))

    def lower(self, builder: Builder, there: Sequence[Sum], back: Sequence[Sum]) -> Formula:
        builder.afford(len(there) * len(back))
        link = Same if len(there) == len(back) else implies
        rules = [between(term, 0, len(back) - 1) for term in there]
        for (i, forward), (j, backward) in product(enumerate(there), enumerate(back)):
            rules.append(link(equal(forward, j), equal(backward, i)))
        return all_of(rules)

    def require(self, builder: Builder, there: Sequence[Sum], back: Sequence[Sum]) -> None:
        super().require(builder, there, back)
        Distinct().require(builder, there)


class Circuit(Predicate):
    """The successors form one cycle of two nodes or more. Each other node is its own successor."""

    name, takes = "circuit", (TERMS,)

    def evaluate(self, successors: Sequence[int]) -> bool:
        if sorted(successors) != list(range(len(successors))):
            return False
        moved = [node for node, after in enumerate(successors) if after != node]
        if not moved:
            return False
        length, node = 1, successors[moved[0]]
        while node != moved[0]:
            length, node = length + 1, successors[node]
        return length == len(moved)

    def lower(self, builder: Builder, successors: Sequence[Sum]) -> Formula:
        """Walk from the first node that is on the cycle, and meet every other such node."""
        builder.afford(len(successors) ** 2)
        moves = [differ(after, node) for node, after in enumerate(successors)]
        walk = [self._first(builder, moves)]
        for _ in successors[1:]:
            walk.append(builder.apply("element", tuple(successors), walk[-1], 0))
        met = [any_of(equal(step, node) for step in walk) for node in range(len(successors))]
        in_range = [between(after, 0, len(successors) - 1) for after in successors]
        distinct = Distinct().lower(builder, successors)
        return all_of([*in_range, distinct, any_of(moves), *map(implies, moves, met)])

    def require(self, builder: Builder, successors: Sequence[Sum]) -> None:
        """Rank the nodes along the cycle. Only an arc to its first node may go down in rank."""
        count = len(successors)
        builder.afford(count**2)
        moves = [differ(after, node) for node, after in enumerate(successors)]
        builder.require(all_of([any_of(moves), *(between(s, 0, count - 1) for s in successors)]))
        Distinct().require(builder, successors)
        first = self._first(builder, moves)
        ranks = [builder.new(range(count)) for _ in successors]
        for node, after in enumerate(successors):
            builder.require(Same(equal(ranks[node], 0), any_of((equal(first, node), ~moves[node]))))
            for to in domains.clipped(builder.domain(after), 0, count - 1):
                if to != node:
                    climbs = equal(ranks[to], ranks[node] + 1)
                    builder.require(any_of((differ(after, to), equal(first, to), climbs)))

    @staticmethod
    def _first(builder: Builder, moves: Sequence[Formula]) -> Sum:
        """The first node that is not its own successor."""
        if not moves or builder.simplified(moves[0]) == TRUE:
            return number(0)
        places = [
            builder.apply("if", m, number(n), number(len(moves))) for n, m in enumerate(moves)
        ]
        return builder.apply("min", tuple(places))
