"""Our decomposition of a global against the other known ones, on engines that get the pieces."""

import math
import multiprocessing
import resource
from functools import partial
from itertools import combinations, groupby, pairwise
from random import Random
from statistics import geometric_mean

import pytest

import solvers
from solvers.expressions.operators.distinct import Distinct
from solvers.expressions.terms import any_of, at_least, differ, equal
from solvers.global_constraints import (
    BinPacking,
    Cardinality,
    Circuit,
    Cumulative,
    NoOverlap,
    Regular,
    cumulative,
)
from solvers.model import (
    AllDifferent,
    Clause,
    Element,
    Linear,
    Max,
    Objective,
    Problem,
    Product,
    Table,
    Variables,
)
from solvers.model.lowering import lower

PRIMITIVES = (AllDifferent, Clause, Element, Linear, Max, Product, Table)
ENGINES = ("learn", "sat")
LIMIT_S, ADDED_S = 4, 0.05
"""In processor time. A run that reaches the limit is charged twice that."""


def project(variables, random, size, longest=10):
    lengths = [random.randint(1, longest) for _ in range(size)]
    starts = [variables.new(range(sum(lengths))) for _ in lengths]
    yield Objective(end := variables.new(range(sum(lengths) + 1)))
    for task, (start, length) in enumerate(zip(starts, lengths, strict=True)):
        later = starts[task + 1 :]
        for after in [*random.sample(later, min(2, len(later))), end]:
            yield Linear.less(start, after, length)
    for _ in range(4):
        heights = [random.choice([0, random.randint(1, 10)]) for _ in starts]
        yield Cumulative(
            starts, *(fixed(variables, n) for n in (lengths, heights)), *fixed(variables, [15])
        )


def job_shop(variables, random, size):
    horizon, machines = 15 * size, [[] for _ in range(size)]
    yield Objective(end := variables.new(range(horizon)))
    for _ in machines:
        steps = [(variables.new(range(horizon)), random.randint(1, 10)) for _ in machines]
        for (start, length), (after, _) in pairwise([*steps, (end, 0)]):
            yield Linear.less(start, after, length)
        for machine, step in zip(random.sample(machines, size), steps, strict=True):
            machine.append(step)
    for steps in machines:
        yield NoOverlap([[s] for s, _ in steps], [fixed(variables, [n]) for _, n in steps])


def tour(variables, random, size):
    points = [(random.randrange(100), random.randrange(100)) for _ in range(size)]
    successors = [variables.new(set(range(size)) - {node}) for node in range(size)]
    yield Circuit(successors)
    legs = []
    for point, successor in zip(points, successors, strict=True):
        distances = [round(math.dist(point, other)) for other in points]
        legs.append(variables.new(distances))
        yield Element(legs[-1], fixed(variables, distances), successor)
    yield Objective(length := variables.new(range(100 * size)))
    yield Linear.equal(legs, [length])


def knights_tour(variables, random, size):
    squares = [divmod(square, size) for square in random.sample(range(size**2), size**2)]
    moves = ([n for n, b in enumerate(squares) if 2 < math.dist(a, b) < 2.5] for a in squares)
    yield Circuit(list(map(variables.new, moves)))


def nonogram(variables, random, size):
    grid = [
        [(variables.new(range(2)), random.randrange(2)) for _ in range(size)] for _ in range(size)
    ]
    for line in [*grid, *zip(*grid, strict=True)]:
        cells, picture = zip(*line, strict=True)
        pattern = "0".join("1" * len(list(run)) for is_filled, run in groupby(picture) if is_filled)
        moves = [(state, int(cell), state + 1) for state, cell in enumerate(pattern)]
        gaps = {0, len(pattern), *(after for _, cell, after in moves if not cell)}
        yield Regular(cells, [*moves, *((gap, 0, gap) for gap in gaps)], 0, [len(pattern)])


def magic_series(variables, random, size):
    series = [variables.new(range(size)) for _ in range(size)]
    yield Cardinality(series, range(size), series, series)


def balanced_bins(variables, random, size):
    weights = [random.randint(10, 99) for _ in range(3 * size)]
    bins = [variables.new(range(size)) for _ in weights]
    loads = [variables.new(range(400)) for _ in range(size)]
    yield BinPacking(bins, weights, loads, loads)
    yield Objective(greatest := variables.new(range(400)))
    yield from (Linear.less(load, greatest, 0) for load in loads)


def fixed(variables, numbers):
    return [variables.new([number]) for number in numbers]


def one_order(machine, builder):
    """One Boolean for each two tasks says which of them comes first."""
    tasks = [builder.terms((*s, *n)) for s, n in zip(machine.origins, machine.lengths, strict=True)]
    for (start, length), (other, other_length) in combinations(tasks, 2):
        is_first = equal(builder.new(range(2)), 1)
        builder.require(at_least(other, start + length), [is_first])
        builder.require(at_least(start, other + other_length), [~is_first])


def rising_ranks(circuit, builder):
    """As Miller, Tucker and Zemlin have it, a rank need only rise along an arc."""
    successors = builder.terms(circuit.successors)
    Distinct().require(builder, successors)
    ranks = [builder.new(range(len(successors))) for _ in successors]
    for node, after in enumerate(successors):
        for to in filter(None, builder.domain(after)):
            builder.require(any_of((differ(after, to), at_least(ranks[to], ranks[node] + 1))))


def distinct_steps(circuit, builder):
    """The nodes that are met on a walk from the first all differ."""
    successors = tuple(builder.terms(circuit.successors))
    walk = [successors[0]]
    for _ in successors[1:]:
        walk.append(builder.apply("element", successors, walk[-1], 0))
    Distinct().require(builder, successors)
    Distinct().require(builder, walk)
    builder.require(equal(walk[-1], 0))


def only_its_formula(kind):
    return kind, "require", lambda constraint, builder: builder.require(constraint.formula(builder))


RACES = {
    Cumulative: (
        [(make, n) for make in (project, partial(project, longest=3)) for n in (20, 30, 45)],
        {
            "at each time": (cumulative, "FEW_VALUES_FOR_EACH_TIME", 10**6),
            "at each start": (cumulative, "FEW_VALUES_FOR_EACH_TIME", 0),
        },
    ),
    NoOverlap: (
        [(job_shop, size) for size in (8, 10, 12)],
        {"one Boolean a pair": (NoOverlap, "require", one_order)},
    ),
    Circuit: (
        [(tour, 10), (tour, 14), (knights_tour, 6), (knights_tour, 10)],
        {
            "rising ranks": (Circuit, "require", rising_ranks),
            "distinct steps": (Circuit, "require", distinct_steps),
        },
    ),
    Regular: (
        [(nonogram, size) for size in (15, 20, 25)],
        {"a Boolean a state": only_its_formula(Regular)},
    ),
    Cardinality: (
        [(magic_series, size) for size in (20, 40, 60)],
        {"no sum of counts": only_its_formula(Cardinality)},
    ),
    BinPacking: (
        [(balanced_bins, size) for size in (4, 5, 6)],
        {"no sum of loads": only_its_formula(BinPacking)},
    ),
}


def seconds(engine, make, size, change):
    """Decomposing, building and searching, in a process that the system stops at the limit."""
    variables, solver = Variables(), solvers.load(engine)
    problem = Problem.of(variables, make(variables, Random(size), size))
    solver.version()  # This imports the engine.

    def solve():
        resource.setrlimit(resource.RLIMIT_CPU, (LIMIT_S, LIMIT_S))
        if change:
            setattr(*change)
        pieces = lower(problem, PRIMITIVES).problem  # `learn` would take the globals whole.
        assert solver.solve(pieces, "optimal").count == 1

    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    (child := multiprocessing.get_context("fork").Process(target=solve)).start()
    child.join()
    assert child.exitcode <= 0
    used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return ADDED_S + (2 * LIMIT_S if child.exitcode else used)


@pytest.mark.parametrize("kind", RACES, ids=lambda kind: kind.name)
def test_ours_is_as_good_as_the_best(kind):
    (cases, rivals), means = RACES[kind], {}
    for name, change in {"ours": None, **rivals}.items():
        times = {e: [seconds(e, *case, change) for case in cases] for e in ENGINES}
        means[name] = geometric_mean(map(geometric_mean, times.values()))
        each = "  ".join(f"{e} {' '.join(f'{t:.2f}' for t in ts)}" for e, ts in times.items())
        print(f"{kind.name}, {name:20} {means[name] / means['ours']:5.2f}x ours  {each}")
    assert means["ours"] <= 1.2 * min(means.values())
