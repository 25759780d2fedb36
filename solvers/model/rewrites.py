"""Rewrites, which state a primitive that an engine lacks by means of others.

Every rewrite leads into the circle Linear -> Table -> Clause -> Linear. So an engine that has any
one of those three can be given every problem that does not grow too large on the way.

A variable that a rewrite adds has its value decided by the others, so it adds no solutions.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from itertools import combinations
from math import comb
from typing import Any

from solvers.model.primitives import (
    AllDifferent,
    Clause,
    Constraint,
    Element,
    Linear,
    Literal,
    Max,
    Product,
    Table,
)
from solvers.model.problem import Problem, TooLarge, Variables

MOST_PIECES = 1_000_000
"""How many rows or constraints one constraint may turn into."""


def rewrite(problem: Problem, primitives: Collection[type]) -> tuple[Problem, set[type]]:
    """Return a problem with the same solutions and only these primitives, and what was rewritten.

    Raises `TooLarge` if a constraint would turn into too many others.
    """
    if all(type(constraint) in primitives for constraint in problem.constraints):
        return problem, set()
    if {Linear, Table, Clause}.isdisjoint(primitives):
        raise TypeError("an engine must have at least one of Linear, Table and Clause")
    variables, rewritten = Variables(problem.domains), set[type]()

    def in_primitives(constraints: Iterable[Constraint]) -> Iterator[Constraint]:
        for constraint in constraints:
            if (kind := type(constraint)) in primitives:
                yield constraint
            else:
                rewritten.add(kind)
                yield from in_primitives(REWRITES[kind](constraint, variables))

    constraints = tuple(in_primitives(problem.constraints))
    return replace(problem, domains=variables.domains, constraints=constraints), rewritten


def _all_different(constraint: AllDifferent, _: Variables) -> Iterator[Constraint]:
    """Each two of the variables differ."""
    _check_size(constraint, comb(len(constraint.variables), 2))
    for (first, offset), (second, other_offset) in combinations(constraint.terms, 2):
        yield Linear((first, second), (1, -1), "!=", other_offset - offset)


def _element(constraint: Element, variables: Variables) -> Iterator[Constraint]:
    """The index picks some item, and if it picks this one, then that is the result."""
    picks = [Literal(constraint.index, constraint.first + n) for n in range(len(constraint.items))]
    yield Clause(picks)
    results = variables.domains[constraint.result]
    for item, is_picked in zip(constraint.items, picks, strict=True):
        if len(results) == 1:
            yield Clause([~is_picked, Literal(item, results[0])])
        else:
            yield Linear.equal([constraint.result], [item], only_if=[is_picked])


def _max(constraint: Max, variables: Variables) -> Iterator[Constraint]:
    """Each variable is equal to the result or below it, and at least one is equal."""
    reaches = [Literal(variables.new((0, 1)), 1) for _ in constraint.variables]
    yield Clause(reaches)
    for variable, is_greatest in zip(constraint.variables, reaches, strict=True):
        yield Linear.less(variable, constraint.result, by=0)
        yield Linear.less(constraint.result, variable, by=0, only_if=[is_greatest])
        yield Linear.less(variable, constraint.result, only_if=[~is_greatest])


def _product(constraint: Product, variables: Variables) -> Iterator[Constraint]:
    """The multiplication table of the two factors."""
    results, lefts, rights = (variables.domains[variable] for variable in constraint.scope)
    _check_size(constraint, len(lefts) * len(rights))
    possible = results if isinstance(results, range) else set(results)
    rows = [(a * b, a, b) for a in lefts for b in rights if a * b in possible]
    yield Table(constraint.scope, rows)


def _linear(constraint: Linear, variables: Variables) -> Iterator[Constraint]:
    """A table adds each term to the sum so far, and a last one forbids the wrong totals."""
    so_far = variables.new((0,))
    for variable, weight in constraint.terms:
        sums, values = variables.domains[so_far], variables.domains[variable]
        _check_size(constraint, len(sums) * len(values))
        rows = [(before, value, before + weight * value) for before in sums for value in values]
        after = variables.new(row[2] for row in rows)
        yield Table((so_far, variable, after), rows)
        so_far = after
    flags = []
    for literal in constraint.only_if:
        flags.append(variables.new((0, 1)))
        values = variables.domains[literal.variable]
        _check_size(constraint, len(values))
        truths = [(value, int(literal.holds({literal.variable: value}))) for value in values]
        yield Table((literal.variable, flags[-1]), truths)
    wrong = [total for total in variables.domains[so_far] if not constraint.accepts(total)]
    yield Table((so_far, *flags), [(total, *[1] * len(flags)) for total in wrong], allowed=False)


def _table(constraint: Table, variables: Variables) -> Iterator[Constraint]:
    """A clause against each forbidden row, or else clauses that give each value its supports."""
    scope, rows = constraint.variables, list(dict.fromkeys(constraint.rows))
    if not constraint.allowed:
        for row in rows:
            yield Clause([~Literal(*entry) for entry in zip(scope, row, strict=True)])
    elif len(scope) == 1 or not rows:
        yield Clause([Literal(scope[0], value) for (value,) in rows])
    elif len(scope) == 2:
        yield from _supports(constraint, scope[0], scope[1], rows, variables)
        yield from _supports(constraint, scope[1], scope[0], [row[::-1] for row in rows], variables)
    else:
        chosen_row = variables.new(range(len(rows)))
        for column, variable in enumerate(scope):
            entries = [(number, row[column]) for number, row in enumerate(rows)]
            yield from _table(Table((chosen_row, variable), entries), variables)


def _supports(
    table: Table, variable: int, other: int, pairs: list[tuple[int, ...]], variables: Variables
) -> Iterator[Clause]:
    """If `variable` has a value, then `other` has one that is paired with it."""
    _check_size(table, len(variables.domains[variable]))
    partners = defaultdict(list)
    for value, partner in pairs:
        partners[value].append(Literal(other, partner))
    for value in variables.domains[variable]:
        yield Clause([~Literal(variable, value), *partners[value]])


def _clause(constraint: Clause, _: Variables) -> Iterator[Constraint]:
    """If none of the literals holds, then 0 is 1."""
    yield Linear.sum((), 1, only_if=[~literal for literal in constraint.literals])


def _check_size(constraint: Constraint, pieces: int) -> None:
    if pieces > MOST_PIECES:
        raise TooLarge(
            f"it has no {type(constraint).__name__} constraint, and rewriting one would take "
            f"{pieces:,} pieces, where the limit is {MOST_PIECES:,}"
        )


REWRITES: dict[type, Callable[[Any, Variables], Iterator[Constraint]]] = {
    AllDifferent: _all_different,
    Element: _element,
    Max: _max,
    Product: _product,
    Linear: _linear,
    Table: _table,
    Clause: _clause,
}
