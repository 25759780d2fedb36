"""Problems on which `check` found a released engine, or our backend for it, wrong or hanging."""

import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from support import backend, need_program

from harness.checking.brute_force import BruteForce
from solvers import load
from solvers.encodings.flatzinc import Globals, to_flatzinc
from solvers.encodings.flatzinc.sizes import Limits
from solvers.errors import Declined
from solvers.families import Primitives
from solvers.global_constraints import (
    Cardinality,
    NoOverlap,
    Precedence,
    Quotient,
    Regular,
    Remainder,
)
from solvers.interface import Task, why_declined
from solvers.model import (
    AllDifferent,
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

pytestmark = pytest.mark.slow


def problem(domains, *parts):
    return Primitives.of(Problem.of(Variables(domains), parts))


def assert_counts(solver, instance, count):
    assert BruteForce().solve(instance, "count").count == count
    assert solver.solve(instance, "count").count == count


@pytest.fixture(scope="module", params=["exec:format=flatzinc:fzn-gecode {in}", "minizinc"])
def gecode(request):
    if not (shutil.which("fzn-gecode") and shutil.which("minizinc")):
        pytest.skip("Gecode and MiniZinc are not installed")
    return load(request.param)


def test_gecode_on_a_conditional_sum_of_booleans_that_cannot_reach_its_total(gecode):
    differs = Linear([0], [2], "!=", 1, only_if=[Literal(1, 1)])
    makes_it_boolean = Linear([1], [1], "<=", 1, only_if=[Literal(0, 1)])
    assert_counts(gecode, problem([(0, 1)] * 2, differs, makes_it_boolean), 4)


def test_gecode_on_a_remainder_that_is_its_own_divisor(gecode):
    domains = [range(-2, 4), (2,), range(-2, 4)]
    assert_counts(gecode, problem(domains[:2], Remainder(0, 1, 0)), 0)
    assert_counts(gecode, problem(domains, Linear.equal([0], [2]), Remainder(0, 1, 2)), 0)


def test_a_constraint_that_stops_fitting_when_a_later_one_narrows_a_domain(gecode):
    """The second leaves 0 as the only divisor of the first, which `int_mod` is not given."""
    at_most_0 = Cardinality([], [5], [2], [2])
    assert_counts(gecode, problem([range(3)] * 3, Remainder(0, 1, 2), at_most_0), 0)


@pytest.mark.parametrize("goal", Goal)
def test_gecode_on_an_objective_whose_ends_overflow_when_they_are_added(gecode, goal):
    values = range(2**31 - 9, 2**31 - 6)
    answer = gecode.solve(problem([values], Objective(0, goal)), "optimal")
    assert answer.grids[0][0] == values[0 if goal is Goal.MINIMISE else -1]


def test_a_maximum_for_a_program_that_has_it_only_for_two_numbers():
    need_program("fzn-gecode")
    instance = problem([range(-1, 3), range(2), (-2, 0), (1, 5)], Max(0, [1, 2, 3]))
    text = to_flatzinc(instance.problem, list("abcd"), Globals(limits=Limits(has_maximum=False)))
    Path("a.fzn").write_text(text)
    printed = subprocess.check_output(["fzn-gecode", "-a", "a.fzn"], text=True)
    assert "array_int_maximum" not in text and printed.count("-" * 10) == 4


def at_least(bound):
    """Variable 0 is at least this, which only branching on variable 1 shows."""
    return [Linear([0], [-1], "<=", -bound - extra, [Literal(1, extra)]) for extra in (0, 1)]


@pytest.mark.parametrize(
    ("values", "bound"),
    [
        (range(2_100_000_000), 1_500_000_001),
        (range(-2_100_000_000, 0), -1_500_000_001),
        (range(-1_100_000_000, 1000), 5),
    ],
)
def test_gecode_halves_a_huge_domain_wherever_the_search_narrows_it(gecode, values, bound):
    instance = problem([values, (0, 1)], *at_least(bound), Objective(0))
    assert gecode.solve(instance, "optimal").grids[0][0] == bound
    at_most = Linear([0], [1], "<=", bound + 2)
    instance = problem([values, (0, 1)], *at_least(bound), at_most)
    assert gecode.solve(instance, "smallest").grids[0] == (bound, 0)
    assert gecode.solve(instance, "count").count == 5


def test_an_automaton_whose_few_symbols_lie_far_apart_gets_no_huge_table(gecode):
    far = 1_000_000
    alternates = Regular([0, 1], [(0, -far, 1), (1, far, 0)], 0, [0])
    stated = Problem.of(Variables([(-far, 0, far)] * 2), [alternates])
    assert Regular in gecode.lower_for_engine(stated).decomposed
    assert_counts(gecode, Primitives.of(stated), 1)


@pytest.mark.parametrize("model", ["alldiff", "bool"])
@pytest.mark.parametrize("goal", Goal)
@pytest.mark.parametrize("domain", [(1, 2), (-7, -3), (5, 90), (-4, -3, 0), (3, 4, 5)])
def test_cpsats_bound_is_on_the_objective_itself(model, goal, domain, monkeypatch):
    bounds, best = [], domain[0 if goal is Goal.MINIMISE else -1]
    cpsat = backend(f"cpsat:model={model},lean=true")
    monkeypatch.setattr("solvers.engines.cpsat.report_engine_bound", bounds.append)
    assert cpsat.solve(problem([domain], Objective(0, goal)), "optimal").grids[0][-1] == best
    assert bounds and all(0 <= goal.sign * (best - bound) <= 1 for bound in bounds)


@pytest.mark.parametrize("model", ["alldiff", "bool"])
@pytest.mark.parametrize("goal", Goal)
@pytest.mark.parametrize("value", [-3, 3])
def test_cpsats_bound_on_an_objective_that_has_one_value(model, goal, value, monkeypatch):
    bounds = []
    monkeypatch.setattr("solvers.engines.cpsat.report_engine_bound", bounds.append)
    instance = problem([(value,), (0, 1)], Objective(0, goal))
    assert backend(f"cpsat:model={model}").solve(instance, "optimal").grids[0][0] == value
    assert set(bounds) == {value}


def test_cpsat_declines_a_model_that_its_presolve_makes_invalid():
    left, right = (2147483639, 2147483642), (-2147483640, 0)
    results = (left[0] * right[0], right[0], 0)
    instance = problem([results, left, right], Product(0, 1, 2), Objective(0))
    with suppress(Declined):  # A later release may take it.
        assert backend("cpsat").solve(instance, "optimal").grids[0][0] == results[0]


def test_cpsat_keeps_the_optimum_among_rectangles_that_may_be_empty():
    corners = [range(30), range(1, 21), range(1, 41, 2), range(1, 61, 2), range(70), (-3, -2)]
    sides = [range(2), range(2), (0, 3, 4, 7), (0,), (1,), (2,), (3,)]
    boxes = NoOverlap([[0, 1], [2, 2], [2, 3], [4, 5]], [[9, 10], [6, 12], [7, 11], [8, 9]], True)
    cost = Linear([*range(9), 13], [16, -29, 669, 661, 176, -133, 426, 264, 663, -1], "==", 0)
    instance = problem([*corners, *sides, range(-(10**6), 10**6)], boxes, cost, Objective(13))
    assert backend("cpsat").solve(instance, "optimal").grids[0][13] == 1016


def test_a_value_is_forbidden_without_listing_a_wide_range():
    instance = problem([range(2**50)], Table([0], [(0,), (1,)], allowed=False), Objective(0))
    assert backend("learn").solve(instance, "optimal").grids[0][0] == 2


FAR = (-(2**30) + 8, 0, 1, 2, 3, 2**30 - 9)


@pytest.mark.parametrize("spec", ["cpsat:model=bool", "sat", "cpmpy:solver=choco"])
def test_a_remainder_of_a_few_values_that_lie_far_apart(spec):
    assert_counts(backend(spec), problem([(2,), FAR, FAR], Remainder(0, 1, 2)), 3)


def test_choco_on_distinct_values_whose_offsets_lie_far_apart():
    instance = problem([(3, 4)] * 3, AllDifferent([0, 1, 2], [2**30 - 9, 1, 2]))
    assert_counts(backend("cpmpy:solver=choco"), instance, 6)


def test_choco_on_a_precedence_over_a_variable_that_has_only_bounds():
    instance = problem([(3, 4), (-1, 0, 1, 2, 2**16 - 2)], Precedence([0, 1], [0, 1]))
    assert_counts(backend("cpmpy:solver=choco"), instance, 8)


def test_pumpkin_declines_a_huge_weight_even_on_a_variable_that_is_0():
    instance = problem([(0,), (0, 1)], Linear([0, 1], [2**32, 1], "<=", 0))
    assert why_declined(backend("cpmpy:solver=pumpkin"), instance, Task.ANY)


@pytest.mark.parametrize(("width", "is_declined"), [(1000, False), (999_999, True)])
def test_scip_declines_a_conditional_sum_that_its_tolerance_could_break(width, is_declined):
    instance = problem([range(width), (0, 1)], Linear([0], [1], "<=", 3, [Literal(1, 1)]))
    assert bool(why_declined(backend("cpmpy:solver=scip"), instance, Task.ANY)) == is_declined


def test_pumpkin_is_not_given_a_division_that_overflows():
    instance = problem([(0, 1), (65533, 65534), (-65535, 0, 65535)], Quotient(0, 1, 2))
    pumpkin = backend("cpmpy:solver=pumpkin")
    assert not why_declined(pumpkin, instance, Task.COUNT)
    assert_counts(pumpkin, instance, 4)


@pytest.mark.parametrize(("engine", "far"), [("choco", 2**29), ("scip", 300_000)])
@pytest.mark.parametrize(
    ("parts", "count"),
    [
        ([], 8),
        ([AllDifferent([0, 1])], 6),
        ([Table([0, 1], [(0, 1), (1, 1), (5, 0)])], 2),
        ([Element(1, [1, 1], 0)], 4),
    ],
)
def test_a_few_values_that_lie_far_apart(engine, far, parts, count):
    instance = problem([(-far, 0, 1, far), (0, 1)], *parts)
    assert_counts(backend(f"cpmpy:solver={engine}"), instance, count)
