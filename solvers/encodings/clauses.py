"""Clauses for the constraints that a plain SAT solver lacks. `fresh` hands out new variables."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from solvers.encodings.booleans import Sum

Clause = list[int]
PAIRWISE_UP_TO = 25


def at_most_one(group: list[int], fresh: Iterator[int]) -> Iterator[Clause]:
    """Pairwise, which propagates fastest. Longer groups are chained so as not to grow squared."""
    while len(group) > PAIRWISE_UP_TO:
        link = next(fresh)
        yield from at_most_one([*group[:5], link], fresh)
        group = [-link, *group[5:]]
    for first, second in combinations(group, 2):
        yield [-first, -second]


def cage_sum(cage: Sum, value_of: Sequence[int], fresh: Iterator[int]) -> Iterator[Clause]:
    """A decision diagram over the values, which takes or leaves each in turn.

    A node stands for how many values have been taken, and their sum. Only nodes on a way to the
    cage's own count and sum get a variable, so propagation sees every combination that remains.
    """
    by_value: dict[int, list[int]] = {}
    for variable in cage.variables:
        by_value.setdefault(value_of[variable], []).append(variable)

    reachable = [{(0, 0)}]
    for value in by_value:
        taken = {(n + 1, s + value) for n, s in reachable[-1] if n < cage.cells}
        reachable.append(reachable[-1] | taken)
    goal = (cage.cells, cage.total)
    layer = {goal: next(fresh)}
    yield [layer[goal]]
    if goal not in reachable.pop():
        yield [-layer[goal]]
        return

    for value, variables in reversed(by_value.items()):
        held = next(fresh)  # the cage holds this value
        yield [-held, *variables]
        yield from ([-variable, held] for variable in variables)
        before = {
            (n, s): next(fresh)
            for n, s in sorted(reachable.pop())
            if (n, s) in layer or (n + 1, s + value) in layer
        }
        for nodes, onward, step in ((before, layer, 1), (layer, before, -1)):
            for (n, s), node in nodes.items():
                leave, take = onward.get((n, s)), onward.get((n + step, s + step * value))
                yield [-node, held, *filter(None, [leave])]
                yield [-node, -held, *filter(None, [take])]
                yield [-node, *filter(None, [leave, take])]
        yield [held, *(node for state, node in before.items() if state in layer)]
        yield [-held, *(node for (n, s), node in before.items() if (n + 1, s + value) in layer)]
        layer = before
