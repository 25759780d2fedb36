"""Each global's decomposition, and each engine's own version of it, is held to its `holds`."""

import os
from random import Random

import pytest
from random_globals import KINDS, random_problem, truth
from support import backend

import harness
from solvers import Task
from solvers.families import Cpmpy, Primitives
from solvers.global_constraints import AllDifferentExcept, Cumulative, NoOverlap, Regular
from solvers.model import Problem, Variables

ROUNDS = int(os.environ.get("MODEL_ROUNDS", "1"))


@pytest.mark.parametrize("spec", ["cpsat", "learn"])
@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
@pytest.mark.parametrize("cases", [20, pytest.param(150 * ROUNDS, marks=pytest.mark.slow)])
def test_an_engine_finds_just_what_holds(spec, kind, cases):
    random, solvable = Random(cases), 0
    for problem in (random_problem(kind, random) for _ in range(cases)):
        (constraint,) = problem.constraints
        right = truth(problem)
        assert set(map(tuple, backend(spec).solutions(problem, 10_000, 60))) == right, problem
        assert backend(spec).solve(problem).count == bool(right), problem
        assert Primitives.of(problem).problem.constraints[0].scope == constraint.scope
        solvable += bool(right)
    assert solvable > 0


def test_exceptions_among_wide_domains():
    domains = [range(0, 10**6, 250), (0, 250), (250,)]
    problem = Problem.of(Variables(domains), [AllDifferentExcept([0, 1, 2], [0])])
    for spec in ("cpsat", "learn"):
        assert backend(spec).solve(problem.where(0, domains[0][:1100]), "count", 2000).count == 1099


@pytest.mark.parametrize(
    "constraint",
    [
        Cumulative([0, 1, 2], [3, 4, 5], [6, 7, 8], 9),
        NoOverlap([[0, 1], [2, 3], [4, 5]], [[6, 7], [8, 9], [10, 11]]),
    ],
    ids=lambda constraint: constraint.name,
)
def test_cpsat_gets_the_pieces_of_a_global_whose_areas_would_overflow(constraint):
    end = 2**31 - 1
    places = range(1 - end if isinstance(constraint, Cumulative) else 0, end)
    problem = Problem.of(Variables([places] * 3 + [range(1, end)] * 9), [constraint])
    assert backend("cpsat").lower_for_engine(problem).decomposed == {type(constraint)}
    assert constraint.holds(backend("cpsat").solve(problem).grids[0])


@pytest.mark.parametrize(("is_negated", "count"), [(False, 6), (True, 3)])
def test_a_file_may_give_a_global_numbers_that_no_variable_can_hold(is_negated, count):
    starts, gigabyte = (("var", 0), ("var", 1)), 10**9
    memory = ("cumulative", starts, (1, 1), (4 * gigabyte, 5 * gigabyte), 8 * gigabyte)
    stated = (("memory", ("not", memory) if is_negated else memory),)
    instance = Cpmpy(("a", "b"), (((0, 2),),) * 2, stated)
    for spec in ("cpsat", "learn"):
        assert backend(spec).solve(instance, "count").count == count


def resources(count, least_height=1):
    """`learn` has no resource on which a height is negative."""
    variables = Variables()
    starts = [variables.new(range(20)) for _ in range(10)]
    lengths = [variables.new([3]) for _ in starts]
    heights = (
        [variables.new([least_height + (task + n) % 3]) for task in starts] for n in range(count)
    )
    parts = [Cumulative(starts, lengths, each, variables.new([5])) for each in heights]
    return Problem.of(variables, parts)


def test_only_an_engine_that_lacks_a_global_gets_its_pieces():
    problem = resources(4)
    assert backend("cpsat").lower_for_engine(problem).problem is problem
    instance = Primitives.of(problem)
    specs = ("cpsat", "learn", "sat", "table")
    cpsat, learn, sat, table = (backend(spec).lineages(instance, Task.ANY) for spec in specs)
    assert "decomposition of Cumulative" in sat & table
    assert (cpsat, learn) == ({"cpsat"}, {"learn"})


def test_the_rows_and_the_summary_name_what_an_engine_got_in_pieces():
    problems = [resources(1, -1), resources(2, -1), resources(1)]
    harness.compare(problems, "cpsat,learn", out="run", repeat=2, report=False)
    run = harness.open_run("run")
    pieces = {(row["solver"], row["index"], *row["decomposed"]) for row in run.rows()}
    assert pieces == {
        *(("cpsat", index) for index in range(3)),
        *(("learn", 0, "Cumulative"), ("learn", 1, "Cumulative"), ("learn", 2)),
    }
    summary = run.only("learn").summary()
    assert summary["decomposed"] == {"learn": {"Cumulative": 2}}
    assert (
        "learn got these constraints decomposed, and not whole: Cumulative on 2 problems."
        in summary["notes"]
    )


def test_a_task_of_no_height_fits_beside_one_that_fills_the_resource():
    variables = Variables([(0,), (1,), (2,), (3,), range(3)])
    problem = Problem.of(variables, [Cumulative([1, 0], [2, 3], [4, 2], 2)])
    assert list(backend("cpsat").solve(problem).grids[0]) == [0, 1, 2, 3, 0]


def test_a_solver_decomposes_once_to_accept_a_problem_and_name_its_lineages(monkeypatch):
    instance, learn = Primitives.of(resources(1, -1)), backend("learn")
    assert learn.declines_instance(instance, Task.ANY) is None
    assert backend("cpsat").lineages(instance, Task.ANY) == {"cpsat"}
    assert learn.lineages(Primitives.of(resources(0)), Task.ANY) == {"learn"}
    monkeypatch.setattr(Cumulative, "decompose", None)
    assert learn.lineages(instance, Task.ANY) == {"learn", "decomposition of Cumulative"}


def test_resources_share_the_times_at_which_their_tasks_run():
    one, four = (backend("learn").lower_for_engine(resources(n, -1)).problem for n in (1, 4))
    assert len(four.constraints) < 1.2 * len(one.constraints)


def test_a_global_refuses_fields_that_do_not_fit():
    with pytest.raises(ValueError, match="equally long"):
        Cumulative([0, 1], [2], [3, 4], 5)
    with pytest.raises(ValueError, match="three parts"):
        Regular([0], [(0, 1)], 0, [0])
