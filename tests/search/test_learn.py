"""`learn` on problems that are large enough to make it learn. test_problems.py has small ones."""

import os
import signal
import threading
from dataclasses import replace
from itertools import combinations, product
from random import Random

import _sudoku_harness_learn as module
import pytest
from support import backend, starter

import harness
from harness.running.referees import automatic_referees
from harness.store.reader import RunReader
from solvers import GaveUp, Query, Rules, Task, load
from solvers.families import Colouring, Golomb, Magic, MaxSat, Queens, Tsp
from solvers.fastest import fastest_name
from solvers.global_constraints import Circuit, NoOverlap, Quotient
from solvers.interface import answer_query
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
    TooLarge,
    Variables,
)
from solvers.search.learn import kinds

ROUNDS = int(os.environ.get("LEARN_ROUNDS", "1"))
LIMIT = 25


def planted(random):
    """Constraints of every kind around some values, which nearly all of them allow."""
    width, order = random.choice([4, 7, 7, 12, 90]), random.choice([0, 0, 3, 4, 5])
    values = [(row + column) % order + 1 for row in range(order) for column in range(order)]
    variables, parts = Variables([range(1, order + 1)] * len(values)), []
    for line in range(order):  # A Latin square, so that sums meet permutations.
        parts.append(AllDifferent(range(line * order, (line + 1) * order)))
        parts.append(AllDifferent(range(line, order * order, order)))
    for _ in range(random.randint(5, 9)):
        domain = random.sample(range(-2, width), width - random.randint(0, 2))
        variables.new(domain)
        values.append(random.choice(domain))
    every = range(len(values))

    def some(least, most):
        return random.sample(every, random.randint(least, min(most, len(every))))

    def new(value, spread):
        values.append(value)
        return variables.new(range(value - random.randint(0, spread), value + spread))

    def literal(variable):
        value = random.choice([values[variable], random.choice(variables.domains[variable])])
        return Literal(variable, value, random.random() < 0.5)

    def linear():
        scope, relation = some(2, 7), random.choice(["==", "==", "<=", "!="])
        if order and random.random() < 0.5:
            start = random.randrange(order * order - 1)
            scope = range(start, min(start + random.randint(2, 6), order * order))
        weights = random.choices(random.choice([[1], [1, 1, -1], [1, -1, 2, -3, 5]]), k=len(scope))
        total = sum(weight * values[v] for v, weight in zip(scope, weights, strict=True))
        miss = relation == "!=" or random.random() < 0.04
        only_if = [literal(v) for v in some(1, 2)] if random.random() < 0.25 else []
        return Linear(scope, weights, relation, total + miss, only_if)

    def all_different():
        shifted = {values[v] + (offset := random.randint(-1, 1)): (v, offset) for v in some(3, 8)}
        plain = {values[v]: v for v in some(3, 8)}
        with_offsets = AllDifferent(*zip(*shifted.values(), strict=True))
        return random.choice([with_offsets, AllDifferent(list(plain.values()))])

    def table():
        scope, allowed = some(2, 2 if width > 12 else 3), random.random() < 0.5
        own, share = tuple(values[v] for v in scope), random.choice([0.1, 0.4, 0.6])
        every_row = product(*(variables.domains[v] for v in scope))
        rows = [row for row in every_row if row != own and random.random() < share]
        return Table(scope, [*rows, own] if allowed else rows, allowed)

    def clause():
        (sure,) = some(1, 1)
        return Clause([Literal(sure, values[sure]), *map(literal, some(1, 3))])

    def same_value():
        scope = range(start := random.randrange(len(every) - 2), start + random.randint(2, 3))
        value = values[random.choice(scope)] + (random.random() < 0.1)
        return Clause([*map(literal, some(0, 1)), *(Literal(v, value) for v in scope)])

    def element():
        items = some(2, 5)
        index = random.randrange(len(items))
        return Element(new(values[items[index]], 2), items, new(index + 1, 3), 1)

    def greatest():
        scope = some(2, 4)
        return Max(new(max(values[v] for v in scope), 2), scope)

    def times():
        left, right = random.choices(every, k=2)
        return Product(new(values[left] * values[right], 9), left, right)

    makers = [*[linear] * 6, all_different, table, table, clause, element, greatest, times]
    makers += [same_value] * 2
    parts += [make() for make in random.choices(makers, k=random.randint(4, 4 + len(every)))]
    terms = some(3, 5)
    weights = random.choices([1, 2, -1], k=len(terms))
    cost = variables.new(range(-5 * width - 20, 10 * width + 20))
    parts += [Linear([cost, *terms], [-1, *weights], "==", 0)]
    parts += [Objective(cost, random.choice(list(Goal)))]
    problem = Problem.of(variables, parts, shown=random.choice([4, len(every)]))
    return replace(problem, witnessed=len(problem.domains) - problem.shown)


def is_solution(values, problem):
    in_domains = all(values[v] in domain for v, domain in enumerate(problem.domains))
    return in_domains and all(constraint.holds(values) for constraint in problem.constraints)


@pytest.mark.slow
def test_it_agrees_with_cpsat_under_every_task():
    random, cpsat, counts, conflicts = Random(6), backend("cpsat:model=alldiff"), set(), 0
    for seed in range(60 * ROUNDS):
        problem = planted(random)
        for task in Task:
            ours = load(f"learn:seed={seed}").solve(problem, task, LIMIT)
            theirs = cpsat.solve(problem, task, LIMIT)
            assert ours.count == theirs.count, (seed, task)
            assert all(is_solution(values, problem) for values in ours.grids), (seed, task)
            assert len({values[: problem.shown] for values in ours.grids}) == min(ours.count, 2)
            if ours.count and task in (Task.SMALLEST, Task.OPTIMAL):
                decisive = slice(problem.shown) if task is Task.SMALLEST else slice(-1, None)
                assert ours.grids[0][decisive] == tuple(theirs.grids[0][decisive]), (seed, task)
            counts.add(ours.count)
            conflicts += ours.stats["conflicts"]
    assert counts >= {0, 1, 2, LIMIT} and conflicts > 1000


def test_it_counts_as_sat_does_on_puzzles_that_have_lost_givens():
    random, sat, conflicts = Random(7), backend("sat"), 0
    suites = [harness.read(name) for name in ("variants", "killer", "jigsaw", "16x16")]
    for seed, puzzle in enumerate(random.choice(suite) for suite in suites * 4 * ROUNDS):
        givens = [cell for cell, value in enumerate(puzzle.cells) if value]
        lost = random.sample(givens, min(2, len(givens)))
        cells = tuple(value * (cell not in lost) for cell, value in enumerate(puzzle.cells))
        ours = load(f"learn:seed={seed}").solve(replace(puzzle, cells=cells), "count", 100)
        assert ours.count == sat.solve(replace(puzzle, cells=cells), "count", 100).count, seed
        conflicts += ours.stats["conflicts"]
    assert conflicts > 1000


def test_a_count_survives_restarts_and_the_deletion_of_clauses():
    answer = backend("learn").solve(Queens(11), "count", 10**30)
    assert answer.count == 2680
    assert answer.stats["conflicts"] > 10_000 and answer.stats["restarts"] > 10


@pytest.mark.parametrize("size", [63, 64, 65, 130])
def test_groups_at_and_beyond_the_width_of_a_word(size):
    """All but three places of a permutation are given, by constraints and not by domains."""
    given = [Clause([Literal(place, size - 1 - place)]) for place in range(1, size - 2)]
    problem = Problem.of(Variables([range(size)] * size), [AllDifferent(range(size)), *given])
    assert backend("learn").solve(problem, "count").count == 6


def test_a_clause_may_ask_a_permutation_for_a_value_that_it_lacks():
    either = Clause([Literal(0, 1), Literal(1, 7), Literal(2, 7)])
    problem = Problem.of(Variables([range(3)] * 3), [AllDifferent(range(3)), either])
    assert backend("learn").solve(problem, "count").count == 2


@pytest.mark.parametrize("goal", Goal)
def test_a_wide_objective_is_not_improved_by_one_at_a_time(goal):
    parts = [Linear((0, 1), (1, 1), "==", 4000), Linear((0,), (1,), "!=", 0), Objective(0, goal)]
    problem, solver, steps = Problem.of(Variables([range(5000)] * 2), parts), backend("learn"), []
    answer = solver.optimise(solver.build(problem), problem, steps.append)
    assert answer.grids[0][-1] == (1 if goal is Goal.MINIMISE else 4000) and len(steps) < 100


def test_a_large_job_shop_has_a_schedule_without_a_conflict():
    (shop,) = harness.generate(family="jobshop", size=40)
    assert load("learn").solve(shop, "any").stats["conflicts"] <= 20


def within_a_minute(problem, task):
    solver = backend("learn")
    return answer_query(solver, solver.build(problem), problem, Query(task, 1, timeout=60))


@pytest.mark.parametrize("objective", [[], [Objective(14 * 20)]], ids=["any", "optimal"])
def test_too_few_nurses_for_the_shifts_are_refuted(objective):
    """Clauses alone would take years. The objective has nothing to do with the shifts."""
    nurses = [Linear(range(14 * n, 14 * (n + 1)), [1] * 14, "<=", 5) for n in range(20)]
    days = [Linear(range(day, 14 * 20, 14), [-1] * 20, "<=", -8) for day in range(14)]
    problem = Problem.of(Variables([(0, 1)] * 14 * 20 + [range(9)]), [*nurses, *days, *objective])
    assert within_a_minute(problem, Task.OPTIMAL if objective else Task.ANY).count == 0


@pytest.mark.slow
def test_a_count_is_exact_when_the_relaxation_takes_part():
    assert backend("learn").solve(Magic(4), "count", 10**6).count == 7040


@pytest.mark.parametrize("tasks", [200, 201, 500])
def test_a_machine_of_any_size_needs_the_time_of_all_its_tasks(tasks):
    lengths = Random(1).choices(range(1, 50), k=tasks)
    variables = Variables([range(2 * sum(lengths))] * (tasks + 1))
    sizes = [[variables.new((length,))] for length in lengths]
    ends = [Linear((task, tasks), (1, -1), "<=", -length) for task, length in enumerate(lengths)]
    parts = [NoOverlap([[task] for task in range(tasks)], sizes), *ends, Objective(tasks)]
    assert within_a_minute(Problem.of(variables, parts), Task.OPTIMAL).grids[0][-1] == sum(lengths)


def test_the_seed_decides_the_search():
    def search(seed):
        return load(f"learn:seed={seed}").solve(replace(Queens(24).problem, branching=()))

    assert search(1) == search(1)
    assert len({search(seed).grids[0] for seed in range(4)}) > 1


def test_a_model_can_be_searched_twice():
    solver = backend("learn")
    model = solver.build(Queens(6).problem)
    assert [solver.search(model, 10).count for _ in range(2)] == [4, 4]


def pigeons(holes=14):
    """No solution, and no short proof of that by clauses."""
    pairs = combinations(range(holes + 1), 2)
    apart = [Linear(pair, (1, -1), "!=", 0) for pair in pairs]
    return Problem.of(Variables([range(holes)] * (holes + 1)), apart)


def test_it_keeps_its_own_time_limit():
    solver = backend("learn")
    with pytest.raises(GaveUp, match="time limit"):
        answer_query(solver, solver.build(pigeons()), None, Query(Task.ANY, 1, timeout=0.05))
    assert solver.solve(Queens(10), "count").count == 724


@pytest.mark.parametrize("only_if", [[], [Literal(3, 0)]], ids=["at the root", "after a decision"])
def test_the_time_limit_holds_while_sums_take_turns_to_move_a_bound(only_if):
    """Each of two wide variables is below the other. It takes years to find that out."""
    below = [Linear(range(3), [way, -way, 1], "<=", -1, only_if) for way in (1, -1)]
    below += [replace(each, only_if=[Literal(3, 1)]) for each in below]
    solver = backend("learn")
    model = solver.build(Problem.of(Variables([range(10**17)] * 2 + [range(3), (0, 1)]), below))
    with pytest.raises(GaveUp, match="time limit"):
        answer_query(solver, model, None, Query(Task.ANY, 1, timeout=0.3))


def test_a_cycle_of_differences_is_seen_at_once():
    cycle = [Linear.less(n, (n + 1) % 3, only_if=[Literal(3 + n, 1)]) for n in range(3)]
    problem = Problem.of(Variables([range(10**17)] * 3 + [(0, 1)] * 3), cycle)
    assert backend("learn").solve(problem.within([*problem.domains[:3], *[(1,)] * 3])).count == 0
    assert backend("learn").solve(problem.where(3, (1,)).where(4, (1,))).grids[0][5] == 0


def test_it_watches_the_clock_while_it_builds():
    problem = Problem.of(Variables([range(2000)] * 2000), [Circuit(range(2000))])
    with pytest.raises(TimeoutError):
        module.Engine(problem, kinds(), 0, 0.01)


WIDE = range(-(10**15), 10**15)


@pytest.mark.parametrize(
    ("constraints", "smallest"),
    [
        ([AllDifferent(range(3))], (WIDE[0], WIDE[1], WIDE[2])),
        ([Table((0, 1), [(10**12, 5), (7, -(10**14))]), Max(2, (0, 1))], (7, -(10**14), 7)),
        ([Product(2, 0, 1), Table.one_of(2, [10**12 + 39])], (-(10**12) - 39, -1, 10**12 + 39)),
        ([Element(0, (1, 1), 2, first=10**9), Linear.sum([1], 3)], (3, 3, 10**9)),
        ([Quotient(0, 1, 2), Linear.sum([2], 1000)], (-(10**12), WIDE[0], 1000)),
    ],
    ids=lambda value: type(value[0]).__name__,
)
def test_no_domain_is_too_wide(constraints, smallest):
    problem = Problem.of(Variables([WIDE] * 3), constraints)
    assert backend("learn").solve(problem, "smallest").grids == [smallest]


def test_solutions_that_differ_in_a_hidden_variable_alone_count_once():
    """The value 4 may be what is left when the hidden variable has taken -2."""
    problem = Problem.of(Variables([(-1, 1, 4), (-2, 4), (-2, 3)]), [AllDifferent([1, 2])], shown=2)
    assert {load(f"learn:seed={seed}").solve(problem, "count").count for seed in range(9)} == {6}


def test_thousands_of_all_differents_may_share_two_variables():
    """There are 200 million pairs of groups that overlap, which would fill 5 GB."""
    hard, shared = pigeons(5), (6, 7)
    triples = [AllDifferent((*shared, third)) for third in range(8, 8008)]
    sums = [Linear((*shared, third), (1, 1, 1), "<=", 3) for third in range(8, 1008)]
    domains = [*hard.domains, *[range(3)] * 8002]
    problem = Problem.of(Variables(domains), [*hard.constraints, *triples, *sums])
    answer = backend("learn").solve(problem)
    assert answer.count == 0 and answer.stats["conflicts"] > 4


def test_it_releases_the_gil_and_heeds_ctrl_c():
    engine = module.Engine(pigeons(), kinds(), 0, 60.0)
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt) as raised:
        engine.run("count", 1, 60.0)
    assert raised.value.__context__ is None, "it ran to its time limit before Python saw Ctrl-C"


@pytest.mark.parametrize(
    ("domains", "constraints", "reason"),
    [
        ([(0, 2**61)], [], "2 \\*\\* 61"),
        ([(0, 2**40)] * 2, [Linear((0, 1), (2**30, 1), "<=", 5)], "2 \\*\\* 61"),
        ([(0, 2**59)] * 5, [Linear(range(5), [1] * 5, "==", 0)], "2 \\*\\* 61"),
        ([range(10**19)], [], "2 \\*\\* 61"),
        ([(0, 2**60)] * 3, [NoOverlap([[0], [1]], [[2], [2]])], "2 \\*\\* 61"),
        ([range(11_000)] * 11_000, [Circuit(range(11_000))], "100,000,000 entries"),
    ],
)
def test_what_is_too_large_is_declined(domains, constraints, reason):
    with pytest.raises(TooLarge, match=reason):
        backend("learn").check_size(Problem.of(Variables(domains), constraints))


def test_numbers_just_below_the_limit_are_exact():
    big = 2**59
    domains = [(-big, 0, big - 1), (-big, 1, big), (0, 1, 2, 3)]
    problem = Problem.of(Variables(domains), [Linear(range(3), (1, 1, 1), "==", 1)])
    assert backend("learn").solve(problem, "count").count == 3


def test_solve_uses_it_wherever_native_does_not_apply():
    assert fastest_name(Rules.classic(9)) == "native"
    others = [Rules.classic(16), Rules(9), Queens(8), Colouring(3, ((1, 2),)), Golomb(5)]
    assert {fastest_name(each) for each in others} == {"learn"}


def test_solve_gives_the_next_backend_what_it_declines():
    heavy = MaxSat(1, [(1,)], [(-1,)], [2**61 + 5])
    assert harness.solve(heavy, "learn").outcome == "skipped"
    assert harness.solve(heavy).objective == 2**61 + 5


def test_cpsat_referees_tours_before_it_and_rulers_after_it():
    tour, both = Tsp(((0, 0), (0, 3), (4, 0))), ["learn", "cpsat:model=alldiff"]
    assert automatic_referees(Golomb(5))[:2] == both
    assert automatic_referees(tour)[:2] == both[::-1]


@pytest.mark.parametrize(("solver", "referee"), [("native", "learn"), ("learn", "native")])
def test_it_and_native_referee_each_other(solver, referee):
    run = harness.compare(starter("hard")[:3], [solver], task="unique", report=False)
    with RunReader(run.folder) as stored:
        backers = stored.results(1).backers
    assert list(backers) == [referee] and backers[referee].all()


def test_it_lists_every_solution_once():
    problem = Queens(7).problem
    listed = list(load("learn").solutions(problem, 1000, 60))
    assert len(listed) == len(set(listed)) == 40
    assert not any(any(Queens(7).check(each)) for each in listed)
    assert list(load("learn").solutions(problem, 5, 60)) == listed[:5]
