"""The `minizinc` backend, on solvers that go by tags, lack flags or are not installed."""

import json
from pathlib import Path

import pytest
from support import CLASSIC, backend, need_program, puzzle, solutions

from solvers import Rules, Task, Unavailable, load
from solvers.interface import DERIVED_SMALLEST
from solvers.model import AllDifferent, Problem, Variables

FEW = puzzle("1234" + "3412" + "." * 8, Rules.classic(4))


@pytest.fixture(autouse=True)
def own_solvers(monkeypatch):
    need_program("minizinc")
    monkeypatch.setenv("MZN_SOLVER_PATH", str(Path.cwd()))


def register(solver_id, flags=(), **more):
    """Give MiniZinc a solver that is Gecode inside, and fails on flags that it does not declare."""
    script = Path("fzn-solver").resolve()
    allowed = "|".join([*flags, "[!-]*"])
    script.write_text(
        f'#!/bin/sh\nfor word; do case "$word" in {allowed}) ;; *) exit 9;; esac; done\n'
        f'exec {need_program("fzn-gecode")} "$@"\n'
    )
    script.chmod(0o755)
    about = {"id": solver_id, "name": "Mine", "version": "1", "executable": str(script)}
    Path("mine.msc").write_text(json.dumps(about | {"stdFlags": list(flags)} | more))


@pytest.mark.parametrize("flags", [(), ("-a",), ("-a", "-n", "-r", "-s")])
def test_counts_are_right_whichever_flags_the_solver_takes(flags):
    register("org.example.mine", flags)
    solver = backend("minizinc:solver=mine")
    assert solver.solve(FEW, "count").count == len(solutions(FEW)) > 3
    assert solver.solve(FEW, "count", 3).count == 3
    assert solver.solve(FEW, "smallest").grids == [solutions(FEW)[0]]


def test_the_gecode_inside_minizinc_counts_too():
    solver = load("minizinc:solver=gecode_presolver")
    assert (solver.engine, solver.solve(FEW, "count").count) == ("gecode", len(solutions(FEW)))


def test_all_different_reaches_gecode_whole():
    """Broken into pairs, it would take thousands of failures to see that 8 do not fit into 7."""
    pigeons = Problem.of(Variables([range(7)] * 8), [AllDifferent(range(8))])
    answer = backend("minizinc").solve(pigeons)
    assert (answer.count, answer.stats["failures"]) == (0, 1)


def test_a_limit_may_be_larger_than_minizinc_can_read():
    assert backend("minizinc").solve(FEW, "count", 2**40).count == len(solutions(FEW))


@pytest.mark.parametrize(
    ("options", "more", "said"),
    [
        ("", {"executable": "/no/such/program"}, "cannot run it: install it"),
        ("", {"isGUIApplication": True}, "in a window"),
        (",seed=1", {}, "takes no random seed"),
        ("e", {}, "Did you mean 'mine'"),
    ],
)
def test_a_solver_that_cannot_run_is_unavailable(options, more, said):
    register("org.example.mine", **more)
    with pytest.raises(Unavailable, match=said):
        load(f"minizinc:solver=mine{options}").version()


@pytest.mark.parametrize("name", ["gecode", "Gecode", "org.gecode.gecode", "nickname"])
def test_gecode_is_gecode_under_every_name(name):
    register("org.gecode.other", tags=["nickname"])
    assert load(f"minizinc:solver={name}").lineages(CLASSIC, Task.COUNT) == {"minizinc", "gecode"}


@pytest.mark.parametrize(
    ("solver_id", "engine"),
    [("com.google.ortools.sat", "cpsat"), ("cp-sat", "cpsat"), ("org.example.mine", "mine")],
)
def test_other_solvers_name_their_engine_and_the_derived_smallest(solver_id, engine):
    register(solver_id, tags=["nickname"])
    lineages = load("minizinc:solver=nickname").lineages(CLASSIC, Task.SMALLEST)
    assert lineages == {"minizinc", engine, DERIVED_SMALLEST}
    assert DERIVED_SMALLEST not in load("minizinc").lineages(CLASSIC, Task.SMALLEST)
