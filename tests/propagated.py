"""Problems that reach each of `learn`'s propagators, and each form in which it states a kind.

Each is made around one solution, so that even a wide one has some that can be found.
"""

from itertools import product
from math import prod

from solvers.global_constraints import (
    Absolute,
    AllDifferentExcept,
    BinPacking,
    Cardinality,
    Circuit,
    Cumulative,
    Inverse,
    LexLess,
    NoOverlap,
    Precedence,
    Quotient,
    Regular,
    Remainder,
)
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

MOST_TO_LIST, STEPS_OF_A_WALK = 3000, 3000


class Planting:
    """Variables, each made around the value that it has in the solution."""

    def __init__(self, random, spreads=None):
        self.random, self.values, self.variables, self.links = random, [], Variables(), []
        self.spreads = spreads or random.choice([[0, 1, 2], [1, 3, 6], [0, 1, 4, 70], [70, 200]])

    def new(self, domain, value):
        self.values.append(value)
        return self.variables.new(domain)

    def fixed(self, value):
        return self.new([value], value)

    def near(self, value, spread=None, least=-(2**60)):
        """It may have gaps, be an earlier variable, or be an alias of one."""
        random = self.random
        spread = random.choice(self.spreads) if spread is None else spread
        twins = [v for v, each in enumerate(self.values) if each == value]
        twins = [v for v in twins if self.variables.domains[v][0] >= least]
        if twins and random.random() < 0.08:
            return random.choice(twins)
        low = max(least, value - random.randint(0, spread))
        domain, form = range(low, value + random.randint(0, spread) + 1), random.random()
        if form < 0.15 and spread < 1000:
            domain = [each for each in domain if each == value or random.random() < 0.7]
        elif form < 0.2:
            domain = domain[(value - low) % 3 :: 3]
        made = self.new(domain, value)
        if made and random.random() < 0.06:
            other, sign = random.randrange(made), random.choice([1, -1])
            self.links.append(
                Linear((made, other), (1, sign), "==", self.sum((made, other), (1, sign)))
            )
        return made

    def some(self, least, most, low=-6, high=9):
        count = self.random.randint(least, most)
        return [self.near(self.random.randint(low, high)) for _ in range(count)]

    def sum(self, variables, weights):
        return sum(self.values[v] * weight for v, weight in zip(variables, weights, strict=True))

    def literal(self):
        (variable,) = self.some(1, 1, 0, 1)
        value = self.random.choice(self.variables.domains[variable])
        return Literal(variable, value, self.random.random() < 0.6)

    def presence(self, count):
        if self.random.random() < 0.6:
            return ()
        return [self.new(self.random.choice([(1,), (0, 1), (0, 1, 2)]), 1) for _ in range(count)]

    def problem(self, *constraints):
        problem = Problem.of(self.variables, [*constraints, *self.links])
        assert is_solution(self.values, problem), problem
        return problem, tuple(self.values)


def is_solution(values, problem):
    in_domains = all(value in domain for value, domain in zip(values, problem.domains, strict=True))
    return in_domains and all(constraint.holds(values) for constraint in problem.constraints)


def some_solutions(problem, planted, random):
    """All of them if there are few. Otherwise those that a walk from the planted one meets."""
    if prod(map(len, problem.domains)) <= MOST_TO_LIST:
        return [each for each in product(*problem.domains) if is_solution(each, problem)]
    found, values = {planted}, list(planted)
    movable = [v for v, domain in enumerate(problem.domains) if len(domain) > 1]
    for _ in range(STEPS_OF_A_WALK // (1 + len(values) // 40) ** 3):
        moved = values.copy()
        for v in random.choices(movable, k=random.randint(1, 3)):
            step = moved[v] + random.randint(-2, 2)
            moved[v] = random.choice([step, random.choice(problem.domains[v])])
        if is_solution(moved, problem):
            found.add(tuple(values := moved))
    return sorted(found)


def linear(plant):
    random, scope = plant.random, plant.some(1, plant.random.choice([2, 3, 7]))
    weights = random.choices(random.choice([[1], [1, -1], [1, -1, 2, -3, 7]]), k=len(scope))
    relation = random.choice(["==", "<=", "<=", "!="])
    total = plant.sum(scope, weights) + {"==": 0, "<=": random.randint(0, 3), "!=": 1}[relation]
    only_if = [plant.literal() for _ in range(random.choice([0, 0, 1, 2]))]
    return [Linear(scope, weights, relation, total, only_if)]


def differences(plant):
    """Conditional ones, many of which the solution breaks, so that there are cycles."""
    times, parts = plant.some(3, 5), []
    for _ in range(plant.random.randint(4, 9)):
        low, high = plant.random.sample(times, 2)
        by = plant.values[high] - plant.values[low] + plant.random.randint(-2, 2)
        applies = plant.values[low] + by <= plant.values[high]
        parts.append(Linear.less(low, high, by, [Literal(plant.new((0, 1), int(applies)), 1)]))
    return parts


def named_values(plant):
    """Clauses on the values of variables that have bounds too, some of them equivalences."""
    x, y = plant.some(2, 2)
    parts = [Linear((x, y), (2, 3), "<=", plant.sum((x, y), (2, 3)) + 5)]
    for variable in plant.random.choices([x, y], k=6):
        domain = plant.variables.domains[variable]
        named = Literal(variable, plant.random.choice([*domain[:3], *domain[-2:]]))
        flag = Literal(plant.new((0, 1), int(named.holds(plant.values))), 1)
        parts += [Clause([~named, flag]), Clause([named, ~flag])][: plant.random.randint(1, 2)]
    return parts


def table(plant):
    random, scope, allowed = plant.random, plant.some(2, 4), plant.random.random() < 0.7
    own, domains = tuple(plant.values[v] for v in scope), plant.variables.domains
    rows = {tuple(random.choice(domains[v]) for v in scope) for _ in range(random.choice([5, 200]))}
    return [Table(scope, sorted(rows | {own} if allowed else rows - {own}), allowed)]


def lookup(plant):
    (index,) = plant.some(1, 1)
    rows = {value: plant.random.randint(0, 9) for value in plant.variables.domains[index]}
    return [Table((index, plant.near(rows[plant.values[index]])), list(rows.items()))]


def element(plant):
    items, first = plant.some(1, 5), plant.random.randint(-1, 1)
    place = plant.random.randrange(len(items))
    return [
        Element(plant.near(plant.values[items[place]]), items, plant.near(first + place), first)
    ]


def matrix_lookup(plant):
    """An element of an array of two or three dimensions. Short strides make its places collide."""
    random, digits, strides = plant.random, [], [plant.random.choice([1, -1])]
    for _ in range(random.randint(2, 3)):
        digits.append(plant.near(random.randint(0, 3), random.choice([1, 2, 4])))
        strides.append(
            strides[-1] * (len(plant.variables.domains[digits[-1]]) + random.randint(-1, 1) or 1)
        )
    place = plant.sum(digits, strides[:-1])
    index = plant.near(place, abs(strides[-1]))
    places = plant.variables.domains[index]
    rows = {value: random.randint(0, 9) for value in places}
    return [
        Linear([*digits, index], [*strides[:-1], -1], "==", 0),
        Table((index, plant.near(rows[place], 9)), list(rows.items())),
    ]


def greatest(plant):
    scope = plant.some(1, 5)
    return [Max(plant.near(max(plant.values[v] for v in scope)), scope)]


def arithmetic(plant):
    a, b = plant.random.randint(-12, 30), plant.random.choice([-5, -2, -1, 1, 2, 3, 7])
    x, y, quotient = plant.near(a), plant.near(b), int(a / b)
    return [
        plant.random.choice(
            [
                lambda: Product(plant.near(a * b, plant.random.choice([9, 300])), x, y),
                lambda: Product(plant.near(a * a, 300), x, x),
                lambda: Quotient(plant.near(quotient), x, y),
                lambda: Remainder(plant.near(a - quotient * b), x, y),
                lambda: Absolute(plant.near(abs(a)), x),
            ]
        )()
    ]


def distinct(plant):
    random, spread = plant.random, plant.random.choice([None, None, 10**7])
    scope = [
        plant.near(value, spread and random.choice([2, spread]))
        for value in random.sample(range(6), 4)
    ]
    return [
        random.choice(
            [
                AllDifferent(scope),
                AllDifferent(scope, [0, 6, 12, 18]),
                AllDifferentExcept(scope, [0, 2]),
            ]
        )
    ]


def many_distinct(plant):
    """Enough variables, with bounds that a sum depends on, for Hall intervals."""
    scope = [plant.near(value, 3) for value in plant.random.sample(range(14), 12)]
    return [AllDifferent(scope), Linear(scope, [2] * 12, "<=", plant.sum(scope, [2] * 12) + 6)]


def _lengths(plant, lengths):
    spreads = plant.random.choice([[0], [0], [0, 1, 3]])
    return [plant.near(each, plant.random.choice(spreads)) for each in lengths]


def cumulative(plant):
    random, count, scale = plant.random, plant.random.randint(2, 6), plant.random.choice([1, 1, 9])
    lengths = [random.choice([1, 2, 3 * scale, 4 * scale]) for _ in range(count)]
    starts = [random.randint(0, 6 * scale) for _ in range(count)]
    heights = random.choices(range(4), k=count)
    tasks = list(zip(starts, lengths, heights, strict=True))
    limit = max(sum(h for s, length, h in tasks if s <= time < s + length) for time in starts)
    spread = random.choice([0, 0, 2])
    return [
        Cumulative(
            [plant.near(start, random.choice([1, 5]) * scale) for start in starts],
            _lengths(plant, lengths),
            [plant.near(height, spread, least=0) for height in heights],
            plant.near(limit, random.choice([0, 2])),
            plant.presence(count),
        )
    ]


def no_overlap(plant, far_away=0):
    """Boxes that are far away change nothing, except that there are too many for pairs."""
    random, dimensions, boxes = plant.random, plant.random.choice([1, 1, 2, 2, 3]), []
    for _ in range(12):
        box = [
            (random.randint(0, 14 // dimensions**2 + 1), random.randint(1, 4))
            for _ in range(dimensions)
        ]
        if not any(
            all(a < b + m and b < a + n for (a, n), (b, m) in zip(box, other, strict=True))
            for other in boxes
        ):
            boxes.append(box)
    origins = [[plant.near(start, random.choice([2, 6])) for start, _ in box] for box in boxes[:5]]
    lengths = [_lengths(plant, [length for _, length in box]) for box in boxes[:5]]
    present, one = plant.presence(len(origins)), plant.fixed(1)
    origins += [[plant.fixed(100 + n)] * dimensions for n in range(far_away)]
    lengths += [[one] * dimensions] * far_away
    return [
        NoOverlap(origins, lengths, random.random() < 0.5, present and present + [one] * far_away)
    ]


def many_boxes(plant):
    return no_overlap(plant, far_away=205)


def circuit(plant):
    random, count, is_full = plant.random, plant.random.randint(3, 7), plant.random.random() < 0.5
    cycle = random.sample(range(count), count if is_full else random.randint(2, count))
    after, share = dict(zip(cycle, cycle[1:] + cycle[:1], strict=True)), random.choice([0.4, 0.9])
    successors = []
    for node in range(count):
        others = [
            to for to in range(count) if random.random() < share and (to != node or not is_full)
        ]
        successors.append(plant.new([*others, after.get(node, node)], after.get(node, node)))
    return [Circuit(successors, 0, random.random() < 0.5)]


def regular(plant):
    random, word = plant.random, plant.random.choices(range(4), k=plant.random.randint(1, 6))
    moves = {(random.randrange(4), random.randrange(3), random.randrange(4)) for _ in range(9)}
    states = [0, *random.choices(range(4), k=len(word))]
    moves |= {(states[i], value, states[i + 1]) for i, value in enumerate(word)}
    if random.random() < 0.5:  # Two values that no state tells apart.
        moves |= {(state, 4, to) for state, value, to in moves if value == 1}
    return [Regular([plant.near(value) for value in word], sorted(moves), 0, [states[-1]])]


def counting(plant):
    random, scope = plant.random, plant.some(2, 5, 0, 2)
    taken, weights = [plant.values[v] for v in scope], random.choices([1, 1, 2, 5], k=len(scope))
    if random.random() < 0.5:
        counts = [plant.near(taken.count(value), 2) for value in range(3)]
        return [Cardinality(scope, range(3), counts, counts, random.random() < 0.5)]
    loads = [sum(w for w, at in zip(weights, taken, strict=True) if at == b) for b in range(3)]
    return [BinPacking(scope, weights, [plant.fixed(0)] * 3, [plant.near(n, 2) for n in loads])]


def orders(plant):
    random = plant.random
    there = random.sample(range(4), 4)
    first, second = sorted(random.choices(range(2), k=3) for _ in range(2))
    near = lambda values: [plant.near(value) for value in values]  # noqa: E731
    return [
        random.choice(
            [
                lambda: Inverse(near(there), near(map(there.index, range(4)))),
                lambda: LexLess(near(first), near(second), first == second),
                lambda: Precedence(near([0, 0, 1, 2, 1]), range(3)),
            ]
        )()
    ]


def relaxed(plant):
    """An objective, and some of each kind that offers rows to the linear relaxation."""
    random = plant.random
    parts = random.choice([element, greatest, arithmetic, counting, circuit, named_values, lookup])(
        plant
    )
    every = [*range(len(plant.values)), *plant.some(2, 4)]
    for _ in range(random.randint(1, 4)):
        scope = random.sample(every, min(len(every), random.randint(2, 5)))
        weights = random.choices([1, 2, 3, 7, -2, -5, 31], k=len(scope))
        parts.append(Linear(scope, weights, "<=", plant.sum(scope, weights) + random.randint(0, 9)))
    weights = random.choices([0, 1, 2, 5, -3], k=len(every))
    cost = plant.new(range(-(10**5), 10**5), plant.sum(every, weights))
    total = Linear([*every, cost], [*weights, -1], "==", 0)
    return [*parts, total, Objective(cost, random.choice(list(Goal)))]


def penalised(plant):
    """An objective that is a sum of sums, and many short constraints that stand in its way."""
    random, terms = plant.random, plant.some(4, 14)
    weights = random.choices(random.choice([[1], [1, 2, 3], [1, -1, 5, -40, 7]]), k=len(terms))
    goal, parts = random.choice(list(Goal)), []
    for _ in range(2 * len(terms)):
        places = random.sample(range(len(terms)), random.randint(2, 3))
        scope = [terms[i] for i in places]
        against = [
            -goal.sign * (1 if weights[i] > 0 else -1) * random.randint(1, 2) for i in places
        ]
        parts.append(Linear(scope, against, "<=", plant.sum(scope, against) + random.randint(0, 2)))

    def total(scope, weights):
        made = plant.new(range(-(10**6), 10**6), plant.sum(scope, weights) + 7)
        parts.append(Linear([*scope, made], [*weights, -1], "==", -7))
        return made

    inner = random.randint(0, 3)
    cost = total([total(terms[:inner], weights[:inner]), *terms[inner:]], [1, *weights[inner:]])
    return [*parts, Objective(cost, goal)]


MAKERS = [
    *(linear, differences, named_values, table, element, greatest, arithmetic, distinct),
    *(cumulative, no_overlap, many_boxes, circuit, regular, counting, orders, relaxed),
    *(matrix_lookup, many_distinct),
]
