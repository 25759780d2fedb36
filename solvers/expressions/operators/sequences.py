"""Operators on the order of values in a list."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from solvers.expressions import domains
from solvers.expressions.builder import Builder
from solvers.expressions.language import (
    NUMBER,
    NUMBERS,
    ROWS,
    TERMS,
    Predicate,
    Rows,
    unequal_lengths,
)
from solvers.expressions.terms import (
    FALSE,
    TRUE,
    Formula,
    Sum,
    all_of,
    any_of,
    at_most,
    equal,
    implies,
    number,
)
from solvers.model import Table


class LexLess(Predicate):
    """The first list comes before the second, as words do in a dictionary."""

    name, takes = "lex_less", (TERMS, TERMS)

    def misuse(self, *lists: Any) -> str | None:
        return unequal_lengths(*lists)

    def evaluate(self, first: tuple[int, ...], second: tuple[int, ...]) -> bool:
        return first < second

    def lower(self, builder: Builder, first: Sequence[Sum], second: Sequence[Sum]) -> Formula:
        rest: Formula = FALSE
        for a, b in zip(first[::-1], second[::-1], strict=True):
            rest = all_of((at_most(a, b), any_of((at_most(a + 1, b), builder.literal(rest)))))
        return rest


class Precedence(Predicate):
    """Each listed value occurs only after the one that is listed before it has occurred."""

    name, takes = "precedence", (TERMS, NUMBERS)

    def evaluate(self, values: Sequence[int], order: Sequence[int]) -> bool:
        return all(
            later not in values or earlier in values[: values.index(later)]
            for earlier, later in pairwise(order)
        )

    def lower(self, builder: Builder, terms: Sequence[Sum], order: Sequence[int]) -> Formula:
        builder.afford(len(terms) * len(order))
        rules = []
        for earlier, later in pairwise(order):
            seen: Formula = FALSE
            for term in terms:
                rules.append(implies(equal(term, later), seen))
                seen = builder.literal(any_of((seen, equal(term, earlier))))
        return all_of(rules)


class Regular(Predicate):
    """An automaton, which need not be deterministic, accepts the values.

    It has transitions (state, value, next state), a first state, and accepting states.
    """

    name, takes = "regular", (TERMS, ROWS, NUMBER, NUMBERS)

    def misuse(self, terms: Any, moves: Rows, *_: Any) -> str | None:
        return "a transition has three parts" if moves and len(moves[0]) != 3 else None

    def evaluate(self, values: Sequence[int], moves: Rows, start: int, ends: Sequence[int]) -> bool:
        states = {start}
        for value in values:
            states = {after for state, read, after in moves if read == value and state in states}
        return not states.isdisjoint(ends)

    def lower(
        self, builder: Builder, terms: Sequence[Sum], moves: Rows, start: int, ends: Sequence[int]
    ) -> Formula:
        reached: dict[int, Formula] = {start: TRUE}
        for term, layer in zip(terms, _layers(builder, terms, moves, start, ends), strict=True):
            ways = defaultdict[int, list[Formula]](list)
            for state, value, after in layer:
                ways[after].append(all_of((reached[state], equal(term, value))))
            reached = {state: builder.literal(any_of(each)) for state, each in ways.items()}
        return any_of(reached.get(state, FALSE) for state in ends)

    def require(
        self, builder: Builder, terms: Sequence[Sum], moves: Rows, start: int, ends: Sequence[int]
    ) -> None:
        layers = _layers(builder, terms, moves, start, ends)
        if not layers or not all(layers):
            builder.require(TRUE if not layers and start in ends else FALSE)
            return
        state = number(start)
        for term, layer in zip(terms, layers, strict=True):
            after = builder.new(domains.listed(move[2] for move in layer))
            builder.add(Table(builder.variables((state, term, after)), layer))
            state = after


def _layers(
    builder: Builder, terms: Sequence[Sum], moves: Rows, start: int, ends: Sequence[int]
) -> list[list[tuple[int, ...]]]:
    """For each term, the transitions that lie on some way from the start to an accepting state."""
    leaving = defaultdict[int, list[tuple[int, ...]]](list)
    for move in moves:
        leaving[move[0]].append(move)
    layers, states, size = [], {start}, 0
    for values in map(builder.domain, terms):
        layers.append([m for s in sorted(states) for m in leaving[s] if domains.has(values, m[1])])
        states = {move[2] for move in layers[-1]}
        builder.afford(size := size + len(layers[-1]))
    states = set(ends)
    for layer in reversed(layers):
        layer[:] = [move for move in layer if move[2] in states]
        states = {move[0] for move in layer}
    return layers
