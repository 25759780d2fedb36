"""A solver's bound outlives its attempt, and is judged like any other claim."""

import math
import os
import sys
import time
from functools import partial
from random import Random

import pytest
from support import backend, rows

from harness.isolation.timed_call import attempt
from solvers import Answer, GaveUp, Solver, Task, report_bound, reporting, stopping_at_limit
from solvers.adapters.flatzinc_calls import Caller, Output
from solvers.adapters.stream import Stream
from solvers.clock import CLOCK
from solvers.families import Golomb, JobShop, Knapsack, Primitives
from solvers.interface import Query, answer_query
from solvers.model import Goal, Linear, Objective, Problem, Variables
from solvers.problem_solver import posed
from solvers.search.learn import Learn

PROBLEM = Problem.of(
    Variables([range(10), range(20)]),
    [Linear([0, 1], [1, -1], "==", 0), Objective(1, Goal.MAXIMISE)],
)
"""Its optimum is 9."""
UNTIL_INTERRUPTED = """
import signal
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
print("x = 1;", "-" * 10, sep="\\n", flush=True)
signal.sigwait([signal.SIGINT])
print("%%%mzn-stat: nodes=7")
"""


def give_up():
    raise GaveUp


def scripted(*steps):
    """A number is a bound, a list is a solution, and a function is called."""

    class Scripted(Solver):
        def declines_instance(self, instance, task):
            return None if instance.width == 2 else "knows one problem"

        def search(self, model, limit):
            return Answer(0)

        def optimise(self, model, puzzle, improved):
            for step in steps:
                if callable(step):
                    step()
                else:
                    (improved if isinstance(step, list) else report_bound)(step)
            return Answer(1, steps[-1:])

    return Scripted


def race(timeout=60, **solvers):
    found = rows(solvers, Primitives.of(PROBLEM), timeout=timeout, referee="none")
    return {row["solver"]: row for row in found}


def seen(row):
    return row["outcome"], row["verdict"], row["bound"]


@pytest.mark.slow
def test_the_tightest_bound_is_kept_however_an_attempt_ends():
    found = race(
        timeout=1,
        hangs=scripted(15, 12, 14, partial(time.sleep, 600)),
        crashes=scripted([3, 3], 11.7, os.abort),
        rounds=scripted(math.inf, math.nan, 9.9999999, give_up),
        finishes=scripted(12, [9, 9]),
    )
    assert {name: seen(row) for name, row in found.items()} == {
        "hangs": ("timeout", None, 12),
        "crashes": ("crash", None, 11),
        "rounds": ("timeout", None, 10),
        "finishes": ("finished", "unconfirmed", 9),
    }


@pytest.mark.slow
def test_a_bound_that_a_valid_solution_beats_is_wrong():
    found = race(low=scripted(7, give_up), own=scripted(8, [9, 9]), exact=scripted(9, give_up))
    assert {name: seen(row) for name, row in found.items()} == {
        "low": ("timeout", "wrong", 7),
        "own": ("finished", "wrong", 8),
        "exact": ("timeout", None, 9),
    }
    assert found["low"]["detail"] == (
        "it says that no solution is better than 7, but own found a valid solution with the "
        "objective 9"
    )


class Neighbourhood(Learn):
    def optimise(self, model, puzzle, improved):
        def stop(solution):
            improved(solution)
            raise GaveUp

        super().optimise(self.build(puzzle.where(0, [3, 4])), puzzle, stop)


def solve_a_part():
    clock = CLOCK.get()
    scripted(4, [4, 4])().solve(Primitives.of(PROBLEM.where(0, [4])), "optimal")
    assert CLOCK.get() is clock


@pytest.mark.slow
def test_a_bound_on_part_of_the_problem_is_not_the_attempts_own():
    nested = scripted(solve_a_part, 12, give_up)
    found = race(derived=Neighbourhood, nested=nested, best=scripted([9, 9], give_up))
    assert seen(found["derived"]) == ("timeout", None, None)
    assert seen(found["nested"]) == ("timeout", None, 12)


class Hasty(Learn):
    def _take_engine(self, model):
        model.unused_engine.stop_after(0)
        return model.unused_engine


def test_the_bound_of_a_built_in_search_is_the_attempts_own():
    (row,) = rows([Hasty], Golomb(13), referee="none")
    assert row["outcome"] == "timeout" and 0 < row["bound"] <= 106


def test_an_announced_objective_counts_only_as_far_as_a_solution_bears_it_out():
    announcements = (partial(reporting.announce, objective) for objective in (2, 5, 8))
    (row,) = race(solver=scripted(*announcements, [5, 5], give_up)).values()
    assert [objective for _, objective in row["improvements"]] == [2, 5]
    assert (row["objective"], row["verdict"]) == (5, None)


@pytest.mark.slow
def test_an_answer_that_comes_while_a_solver_winds_up_is_too_late():
    def wait_for_the_limit():
        stopped = []
        with stopping_at_limit(lambda: stopped.append(True)):
            while not stopped:
                time.sleep(0.001)

    (row,) = race(timeout=0.3, late=scripted(wait_for_the_limit, [9, 9])).values()
    assert (row["outcome"], row["objective"]) == ("timeout", None)


@pytest.fixture
def bounds(monkeypatch):
    heard = []
    monkeypatch.setattr(reporting.Listener, "note_bound", lambda _, bound: heard.append(bound))
    return heard


@pytest.mark.slow
@pytest.mark.parametrize("spec", ["cpsat", "highs", "sat", "cpmpy:solver=scip"])
def test_no_bound_of_an_engine_is_past_the_optimum(spec, bounds):
    solver, heard = backend(spec), 0
    for instance in (
        Golomb(5),
        Knapsack.generate(25, None, Random(1)),
        JobShop.generate(3, None, Random(2)),
    ):
        best = solver.solve(instance, "optimal").grids[0][-1]
        assert all(instance.goal.sign * (bound - best) <= 1e-4 for bound in bounds)
        heard += len(bounds)
        bounds.clear()
    assert heard


@pytest.mark.parametrize("instance", [Golomb(6), Knapsack.generate(12, None, Random(1))])
def test_learn_has_a_sound_bound_wherever_it_is_stopped(instance, bounds):
    solver = backend("learn")
    problem, objectives = posed(solver, instance, Task.OPTIMAL), []
    best = solver.solve(instance, "optimal").grids[0][-1]

    def stop(after, solution):
        objectives.append(solution[-1])
        if len(objectives) == after or solution[-1] == best:
            raise GaveUp

    for after in (1, 2, 1000):
        objectives.clear()
        with pytest.raises(GaveUp):
            query = Query(Task.OPTIMAL, 1)
            answer_query(solver, solver.build(problem), problem, query, partial(stop, after))
    assert bounds and all(instance.goal.sign * (bound - best) <= 0 for bound in bounds)


def test_a_printed_bound_counts_only_if_it_is_exact_and_follows_a_solution(bounds):
    class Printed(list):
        words = ()

    before, *after = (f"%%%mzn-stat: objectiveBound={b}" for b in (0, "1.23457e+06", 41, "-7.5000"))
    assert list(Output(Printed([before, "x = 1;", "-" * 10, *after]), ["x"])) == [(1,)]
    assert bounds == [41, -7.5]


@pytest.mark.slow
@pytest.mark.parametrize("spec", ["cpsat", "learn", "sat", "cpmpy", "cpmpy:solver=ortools"])
def test_an_engine_stops_at_the_limit_and_gives_its_counters(spec, monkeypatch):
    """This ruler takes hours. With no clock here, the limit starts anew with each search."""
    solver, heard = backend(spec), {}
    monkeypatch.setattr(reporting.Listener, "allow_winding_up", lambda _: 0.5)
    monkeypatch.setattr(reporting.Listener, "note_stats", lambda _, stats: heard.update(stats))
    problem = posed(solver, Golomb(13), Task.OPTIMAL)
    with pytest.raises(GaveUp):
        answer_query(solver, solver.build(problem), problem, Query(Task.OPTIMAL, 1, 0.5))
    assert heard.keys() & {"conflicts", "failures"}


def test_each_attempt_has_its_own_clock_from_the_start_of_its_build():
    clocks = []

    class Watching(Learn):
        def translate(self, problem):
            clocks.append(CLOCK.get())
            return super().translate(problem)

    outer = CLOCK.get()
    records = [attempt(Watching(), Golomb(4), Query(Task.ANY, 1)) for _ in range(2)]
    assert [clock.wall_s for clock in clocks] == [record.total_s for record in records]
    assert CLOCK.get() is outer


def test_a_flatzinc_program_is_interrupted_at_the_limit_for_its_statistics(monkeypatch):
    heard, later = {}, []
    monkeypatch.setattr(reporting.Listener, "allow_winding_up", lambda _: 600)
    monkeypatch.setattr(reporting.Listener, "note_stats", lambda _, stats: heard.update(stats))
    monkeypatch.setattr(Stream, "_later", lambda _, *plan: later.append(plan))
    with Caller([sys.executable, "-c", UNTIL_INTERRUPTED], ".fzn", "s").start("", 1) as stream:
        output = Output(stream, ["x"])
        ((seconds, interrupt),) = later
        for _ in output:
            interrupt()
    assert (round(seconds), heard) == (600, {"nodes": 7})
