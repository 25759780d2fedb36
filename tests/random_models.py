"""Random rules and problems, and the brute force that they are held to."""

from dataclasses import replace
from functools import cache
from itertools import permutations, product
from math import prod

from solvers import Cage, Puzzle, Rules
from solvers.model import (
    AllDifferent,
    Clause,
    Element,
    Goal,
    Linear,
    Literal,
    Max,
    Objective,
    Problem,
    Product,
    Table,
    Variables,
)
from solvers.sudoku import variants

BUILT_IN_RULES = [getattr(variants, name) for name in variants.__all__]
SMALL_GRIDS = [Rules(4), Rules.classic(4)]


def random_rule(cls, rules, random, longest=5):
    """A rule of this class, which some grids of this size are likely to obey."""
    size, kinds = rules.size, variants
    cells = random.sample(range(rules.area), random.randint(1, longest))
    values = [random.choice(rules.values) for _ in cells]
    line = random.choice(rules.houses[: 2 * size])[:: random.choice([1, -1])]
    pair = random.choice([line[:2], line[1:3], random.sample(range(rules.area), 2)])
    path = [*cells, *random.choice([[], [], cells[:1], pair])][:longest]  # It may cross itself.
    operation = random.choice("+-*/")
    makers = {
        Cage: lambda: (sum(values), cells),
        kinds.Whisper: lambda: (path, random.choice([None, 1, 2])),
        kinds.LittleKiller: lambda: (path, sum(random.choice(rules.values) for _ in path)),
        kinds.Arrow: lambda: (pair[: random.choice([1, 1, 2])], path[: longest - 1]),
        kinds.KenKen: lambda: {
            "+": (cells, "+", sum(values)),
            "*": (cells, "*", prod(values)),
        }.get(operation, (pair, operation, random.randint(1, 3))),
        kinds.Sandwich: lambda: (line, sum(v for v in rules.values[1:-1] if random.random() < 0.4)),
        kinds.XSum: lambda: (line, sum(range(1, values[0] + 1)) + random.choice([0, 0, 1, 3])),
        kinds.Skyscraper: lambda: (line, values[0]),
        kinds.GreaterThan: lambda: (pair,),
        kinds.Difference: lambda: (pair, random.choice([1, 1, 2])),
        kinds.Ratio: lambda: (pair, random.choice([2, 2, 3])),
        kinds.XV: lambda: (pair, random.choice([5, 10] if size > 4 else [5])),
        kinds.Pencilmarks: lambda: (cells[:2], values),
        kinds.Quadruple: lambda: (cells[:4], values[: random.randint(1, 4)]),
        kinds.Clone: lambda: (pair[: len(cells)], cells[:2]),
        kinds.SingleDiagonal: lambda: (random.random() < 0.5,),
        kinds.BetweenLine: lambda: ([pair[0], *path[: longest - 2], pair[1]],),
        kinds.DoubleArrow: lambda: ([pair[0], *path[: longest - 2], pair[1]],),
        kinds.Renban: lambda: (cells,),
        kinds.Nabner: lambda: (cells[:3],),
        kinds.ExtraRegion: lambda: (cells,),
    }
    listed = "cells" in cls.__dataclass_fields__
    return cls(*makers.get(cls, lambda: (path,) if listed else ())())


def with_rules(base, *added):
    """`base` with these cages and extras, or None if one of them does not fit such a grid."""
    cages = tuple(rule for rule in added if type(rule) is Cage)
    extras = tuple(rule for rule in added if type(rule) is not Cage)
    try:
        return Rules(base.size, box=base.box, regions=base.regions, cages=cages, extras=extras)
    except ValueError as error:
        assert "boxes or regions" in str(error)
        return None


def random_mix(random, first=None):
    """A 4x4 puzzle with up to three random rules, and a few givens that may break them."""
    while True:
        base, others = random.choice(SMALL_GRIDS), random.choices([Cage, *BUILT_IN_RULES], k=2)
        classes = [first or random.choice(BUILT_IN_RULES), *others[: random.choice([0, 1, 1, 2])]]
        if rules := with_rules(base, *(random_rule(cls, base, random, 4) for cls in classes)):
            grids = obeying(Puzzle(rules, (0,) * 16))
            if grids or random.random() < 0.1:
                grid = random.choice(grids if grids and random.random() < 0.8 else squares(base))
                share = random.choice([0, 0.1, 0.3, 0.3, 1])
                return Puzzle(rules, tuple(v * (random.random() < share) for v in grid))


@cache
def squares(base):
    """Every grid that fills the houses of a 4x4, smallest first."""
    grids = [()]
    for _ in range(4):
        longer = (grid + row for grid in grids for row in permutations(range(1, 5)))
        grids = [g for g in longer if all(len(set(g[c::4])) == len(g) // 4 for c in range(4))]
    return [g for g in grids if all(len({g[c] for c in house}) == 4 for house in base.houses)]


def obeying(puzzle):
    """The solutions of a 4x4 puzzle by its rules' checks alone, smallest first."""
    rules = puzzle.rules
    return [
        grid
        for grid in squares(Rules(4, box=rules.box, regions=rules.regions, diagonal=rules.diagonal))
        if all(given in (0, value) for given, value in zip(puzzle.cells, grid, strict=True))
        and not any(any(rule.check(grid, rules)) for rule in rules.cages + rules.extras)
    ]


def with_holes(random):
    return random.sample(range(-3, 5), random.randint(1, 4))


def any_domain(random):
    """A range, perhaps with a step, or 0 and 1, or values with holes."""
    start, step = random.randint(-4, 1), random.choice([1, 1, 1, 2, 3])
    even = range(start, start + step * random.randint(3, 6), step)
    return random.choice([even, even, (0, 1), with_holes(random)])


def random_problem(random, domain=with_holes):
    """A few variables whose domains have holes, zeros and negatives. Some are hidden."""
    variables = Variables()
    every = [variables.new(domain(random)) for _ in range(5)]

    def some(least, most):
        return random.choices(every, k=random.randint(least, most))

    def literals(most):
        return [Literal(v, random.randint(-2, 3), random.random() < 0.5) for v in some(0, most)]

    def linear():
        scope, relation = some(0, 4), random.choice(["==", "<=", "!="])
        weights = [random.choice([1, 1, 1, -1, 2, -3]) for _ in scope]
        return Linear(
            scope, weights, relation, random.randint(-3, 5), literals(2)[1:] + literals(1)
        )

    def all_different():
        scope = random.sample(every, random.randint(1, 4)) + some(0, 1) * (random.random() < 0.2)
        return AllDifferent(scope, random.choice([(), [random.randint(-1, 1) for _ in scope]]))

    def table():
        scope = some(1, 3)
        rows = [row for row in product(range(-3, 4), repeat=len(scope)) if random.random() < 0.5]
        return Table(scope, rows + rows[:2], random.random() < 0.5)

    makers = [
        *(linear, linear, linear, all_different, all_different, table, table),
        lambda: Clause(literals(4) + literals(2)),
        lambda: Element(*some(1, 1), some(1, 4), *some(1, 1), random.randint(-1, 1)),
        lambda: Max(*some(1, 1), some(1, 3)),
        lambda: Product(*some(3, 3)),
    ]
    constraints = [make() for make in random.choices(makers, k=random.randint(1, 3))]
    return Problem.of(variables, constraints, shown=random.choice([2, 4, 5, 5]))


def with_more_reported(problem, random):
    """The same problem with an objective, and perhaps with some hidden variables witnessed."""
    variables = Variables(problem.domains)
    every = range(len(problem.domains))
    objective, constraints = random.choice(every), list(problem.constraints)
    if random.random() < 0.5:  # A cost, which takes several steps to improve.
        objective, terms = variables.new(range(-20, 21)), random.sample(every, 3)
        constraints.append(Linear([objective, *terms], [-1, 1, 2, -2], "==", 0))
    parts = [*constraints, Objective(objective, random.choice(list(Goal)))]
    witnessed = random.randint(0, len(every) - problem.shown)
    return replace(Problem.of(variables, parts, problem.shown), witnessed=witnessed)


def random_sum(random):
    """One sum of five or six terms, perhaps distinct ones, and perhaps only on a condition."""
    variables = Variables()
    *terms, switch = (
        variables.new(random.sample(range(-4, 6), 3)) for _ in range(random.randint(6, 7))
    )
    weights = random.choice([[1] * len(terms), random.choices([1, -1, 2, 7, -10], k=len(terms))])
    total = sum(
        w * random.choice(variables.domains[v]) for v, w in zip(terms, weights, strict=True)
    )
    only_if = [Literal(switch, variables.domains[switch][0])] * random.randint(0, 1)
    linear = Linear(terms, weights, random.choice(["==", "==", "<=", "<=", "!="]), total, only_if)
    return Problem.of(variables, [linear, *[AllDifferent(terms)] * random.randint(0, 1)])


def random_count(random):
    """One sum of two-valued variables, which is often just a clause or an at-most-one."""
    domains = [random.choice([(0, 1), (0, 1), (0, 1), (-1, 1)]) for _ in range(5)]
    weights = random.choices(random.choice([[1], [1, -1], [2, 3, -2], [5, 9, 14]]), k=4)
    total = sum(w * random.choice(domain) for w, domain in zip(weights, domains, strict=False))
    only_if = [Literal(4, 1)] * (random.random() < 0.3)
    linear = Linear(range(4), weights, random.choice(["==", "<="]), total, only_if)
    return Problem.of(Variables(domains), [linear])


def assignments(problem):
    """Every way to give all the variables values, by the meaning of each constraint."""
    every = range(len(problem.domains))
    found = extensions({}, problem.domains, [*problem.constraints, Anything(every)])
    return [tuple(values[variable] for variable in every) for values in found]


def extensions(values, domains, constraints):
    """Give values to the remaining variables of one constraint after another."""
    found = [values]
    for constraint in constraints:
        new = [v for v in dict.fromkeys(constraint.scope) if found and v not in found[0]]
        choices = [dict(zip(new, c, strict=True)) for c in product(*(domains[v] for v in new))]
        found = [both for old in found for c in choices if constraint.holds(both := old | c)]
    return found


class Anything:
    def __init__(self, scope):
        self.scope = scope

    def holds(self, values):
        return True


def reports_of(problem):
    """Everything that an engine may give as a solution."""
    return {tuple(values[v] for v in problem.reported) for values in assignments(problem)}


def solutions_of(problem):
    return sorted({values[: problem.shown] for values in assignments(problem)})
