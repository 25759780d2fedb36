"""What has no clauses of its own, stated by constraints that have.

The shared rewrites list every value. These keep a wide domain in sums, which can go into binary.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from math import comb

from solvers.encodings.bounds import NARROW, tightened
from solvers.model import (
    AllDifferent,
    Clause,
    Constraint,
    Element,
    Linear,
    Literal,
    Problem,
    Product,
    Table,
    TooLarge,
    Variables,
)

MOST_PRODUCT_ROWS = 2500
MOST_PAIRS = 100_000
CLAUSES_PER_PAIR = 1000
"""About what it takes to say in binary that two variables differ."""


def prepared(problem: Problem) -> tuple[Problem, list[int]]:
    """The problem that is encoded, and the size of each domain. Most Sudokus need no change."""
    try:
        sizes, kinds = list(map(len, problem.domains)), set(map(type, problem.constraints))
        if max(sizes, default=0) <= NARROW and kinds.isdisjoint((Element, Product)):
            return problem, sizes
        problem = decomposed(tightened(problem))
        return problem, list(map(len, problem.domains))
    except OverflowError:  # Python cannot even take the length of such a range.
        raise TooLarge("it takes no domain of more than 2^63 values") from None


def decomposed(problem: Problem) -> Problem:
    """A problem with the same solutions, and without Element, Product or a huge list of values."""
    variables, constraints = Variables(problem.domains), list[Constraint]()
    for constraint in problem.constraints:
        if type(constraint) is Clause or type(constraint) is Linear:
            constraints.append(constraint)
        else:
            constraints += _decompose(constraint, variables)
    return replace(problem, constraints=constraints).within(variables.domains)


def _decompose(constraint: Constraint, variables: Variables) -> Iterator[Constraint]:
    domains = variables.domains
    match constraint:
        case Element():
            yield from _element(constraint, variables)
        case Product():
            yield from _product(constraint, variables)
        case Table():
            yield from _table(constraint, variables)
        case AllDifferent(scope) if (pairs := comb(len(scope), 2)) <= MOST_PAIRS and (
            sum([len(domains[v]) for v in scope]) > pairs * CLAUSES_PER_PAIR
        ):
            for (first, offset), (second, other) in combinations(constraint.terms, 2):
                yield Linear((first, second), (1, -1), "!=", other - offset)
        case _:
            yield constraint


def _table(table: Table, variables: Variables) -> Iterator[Constraint]:
    """Only the values that stand in the rows need a Boolean."""
    domains = variables.domains
    wide = [(column, v) for column, v in enumerate(table.variables) if len(domains[v]) > NARROW]
    if wide and not table.allowed:
        for row in table.rows:
            yield Clause([~Literal(*entry) for entry in zip(table.variables, row, strict=True)])
        return
    for column, variable in wide:
        known = domains[variable] if type(domains[variable]) is range else set(domains[variable])
        if listed := sorted({row[column] for row in table.rows if row[column] in known}):
            domains[variable] = tuple(listed)
        else:
            domains[variable] = domains[variable][:1]  # No row fits, whatever its value.
    yield table


def _element(element: Element, variables: Variables) -> Iterator[Constraint]:
    result, index, domains = element.result, element.index, variables.domains
    items = dict(enumerate(element.items, element.first))
    if all(len(domains[item]) == 1 for item in element.items):
        rows = [(place, domains[item][0]) for place, item in items.items()]
        yield from _table(Table((index, result), rows), variables)
        return
    yield Clause([Literal(index, place) for place in items])
    for place, item in items.items():
        yield Linear.equal([result], [item], only_if=[Literal(index, place)])


def _product(product: Product, variables: Variables) -> Iterator[Constraint]:
    """A multiplication table if that is short, or else a sum for each value of a small factor."""
    domains, result = variables.domains, product.result
    left, right = sorted((product.left, product.right), key=lambda v: len(domains[v]))
    lefts, rights = domains[left], domains[right]
    if left == right and len(lefts) <= MOST_PRODUCT_ROWS:
        yield from _table(Table((left, result), [(a, a * a) for a in lefts]), variables)
    elif len(lefts) <= 2 or (len(lefts) <= 4 and len(rights) > NARROW):
        for a in lefts:
            yield Linear((result, right), (1, -a), "==", 0, [Literal(left, a)])
    elif len(lefts) * len(rights) <= MOST_PRODUCT_ROWS:
        rows = [(a * b, a, b) for a in lefts for b in rights]
        yield from _table(Table((result, left, right), rows), variables)
    else:
        yield from _long_multiplication(result, left, right, variables)


def _long_multiplication(
    result: int, left: int, right: int, variables: Variables
) -> Iterator[Constraint]:
    """Each bit of the left factor's distance from its lowest value picks the right one, or 0."""
    lefts, rights = variables.domains[left], variables.domains[right]
    powers = [1 << place for place in range((lefts[-1] - lefts[0]).bit_length())]
    bits = [variables.new((0, 1)) for _ in powers]
    picked = [variables.new(range(min(rights[0], 0), max(rights[-1], 0) + 1)) for _ in powers]
    yield Linear((left, *bits), (-1, *powers), "==", -lefts[0])
    yield Linear((result, right, *picked), (-1, lefts[0], *powers), "==", 0)
    for bit, row in zip(bits, picked, strict=True):
        yield Linear.equal([row], [right], only_if=[Literal(bit, 1)])
        yield Clause([Literal(bit, 1), Literal(row, 0)])
