"""The `minizinc` backend, on solvers that go by tags, lack flags or are not installed."""

import json
from pathlib import Path

import pytest
from random_models import solutions_of
from support import CLASSIC, backend, need_program, puzzle, solutions

from solvers import GaveUp, Rules, SpecError, Task, Unavailable, load
from solvers.encodings.flatzinc import FLATZINC_LINEAGE
from solvers.families import Primitives
from solvers.families.golomb import Golomb
from solvers.families.queens import Queens
from solvers.global_constraints import Quotient
from solvers.interface import DERIVED_SMALLEST, why_declined
from solvers.model import AllDifferent, Branching, Element, Linear, Problem, TooLarge, Variables

SHARED = ("minizinc", FLATZINC_LINEAGE)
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
@pytest.mark.slow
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
    assert load(f"minizinc:solver={name}").lineages(CLASSIC, Task.COUNT) == {*SHARED, "gecode"}


@pytest.mark.parametrize(
    ("solver_id", "engine"),
    [("com.google.ortools.sat", "cpsat"), ("cp-sat", "cpsat"), ("org.example.mine", "mine")],
)
def test_other_solvers_name_their_engine_and_the_derived_smallest(solver_id, engine):
    register(solver_id, tags=["nickname"])
    lineages = load("minizinc:solver=nickname").lineages(CLASSIC, Task.SMALLEST)
    assert lineages == {*SHARED, engine, DERIVED_SMALLEST}
    assert DERIVED_SMALLEST not in load("minizinc").lineages(CLASSIC, Task.SMALLEST)


def test_sums_may_pass_32_bits_only_on_gecode():
    big = 2 * 10**9
    balanced = Linear(range(3), [big, big - 1, -big], "==", big - 2)
    problem = Problem.of(Variables([range(6)] * 3), [balanced])
    backend("minizinc").check_size(problem)
    assert backend("minizinc").solve(problem, "count").count == len(solutions_of(problem)) == 5
    register("org.example.mine")
    with pytest.raises(TooLarge, match="its sums could reach"):
        load("minizinc:solver=mine").check_size(problem)


def test_chuffed_is_not_asked_to_divide_numbers_of_either_sign():
    register("org.chuffed.chuffed")
    problem = Problem.of(Variables([range(-3, 4)] * 3), [Quotient(0, 1, 2)])
    assert Quotient in load("minizinc:solver=chuffed").lower_for_engine(problem).decomposed
    assert not load("minizinc").lower_for_engine(problem).decomposed


@pytest.mark.parametrize(
    ("domain", "constraints", "reason"),
    [
        (range(500_000_000, 500_000_002), [], "its numbers could reach 500,000,001"),
        ((0, 1, 30_000_000), [], "a domain with holes spans 30,000,000 values"),
        (range(2_000_001), [AllDifferent([0, 1], [1, 0])], "in its AllDifferent spans 2,000,000"),
        (range(2_000_001), [Element(1, [1], 0)], "a variable in its Element spans"),
        (range(3), [Element(0, [2, 3], 1)], "the list of an Element spans 30,000,000"),
    ],
)
def test_chuffed_is_spared_what_it_cannot_hold(domain, constraints, reason):
    register("org.chuffed.chuffed")
    problem = Problem.of(Variables([domain, range(3), (0,), (30_000_000,)]), constraints)
    with pytest.raises(TooLarge, match=reason):
        load("minizinc:solver=chuffed").check_size(problem)
    load("minizinc").check_size(problem)


def test_chuffed_gets_wide_domains_where_their_bounds_serve():
    register("org.chuffed.chuffed")
    parts = [Linear([0, 1], [1, 1], "==", 600_000_000), AllDifferent([0, 1])]
    problem = Problem.of(Variables([range(400_000_000)] * 2), parts)
    assert why_declined(load("minizinc:solver=chuffed"), Primitives.of(problem), Task.ANY) is None


def test_no_engine_is_asked_to_match_a_hundred_million_values():
    problem = Problem.of(Variables([range(100_000_000)] * 4), [AllDifferent(range(4))])
    assert ":: domain" not in load("minizinc").build(problem).text("")


@pytest.mark.parametrize(("highest", "is_asked"), [(1000, True), (1001, False)])
def test_chuffed_is_asked_about_single_values_only_in_narrow_domains(highest, is_asked):
    register("org.chuffed.chuffed")
    parts = [AllDifferent([0, 1]), Branching([0, 1], value="indomain_median")]
    problem = Problem.of(Variables([range(highest + 1), range(3)]), parts)
    for spec, expected in [("minizinc:solver=chuffed", is_asked), ("minizinc", True)]:
        model = load(spec).build(problem)
        text = model.text(model.solve_item())
        assert (":: domain" in text, "indomain_median" in text) == (expected, expected)


def test_advice_is_followed():
    parts = [AllDifferent(range(3)), Branching([2, 1, 0], value="indomain_max")]
    assert backend("minizinc").solve(Problem.of(Variables([range(9)] * 3), parts)).grids == [
        (6, 7, 8)
    ]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("restrat=luby", "Did you mean 'restart'"),
        ("restart=lubby", "Did you mean 'luby'"),
        ("restart-scale=big", "must be a whole number"),
        ("n=1", "unknown option 'n'"),
        ("solver=mine,relGap=0.5", "false optimum"),
    ],
)
def test_flags_are_checked_against_the_solvers_own_list(options, said):
    register("org.example.mine", extraFlags=[["--relGap", "", "float", "0"]])
    with pytest.raises(SpecError, match=said):
        load(f"minizinc:{options}").version()


@pytest.mark.slow
@pytest.mark.parametrize("flags", ["restart=luby,restart-scale=1,nogoods=true", "f=true,p=2"])
def test_flags_that_change_the_search_leave_the_answers_right(flags):
    solver = load(f"minizinc:{flags}")
    assert solver.solve(Queens(6), "count").count == 4
    assert solver.solve(FEW, "smallest").grids == [solutions(FEW)[0]]
    assert DERIVED_SMALLEST in solver.lineages(CLASSIC, Task.SMALLEST)
    assert solver.solve(Golomb(6), "optimal").grids[0][-1] == 17


@pytest.mark.parametrize("flags", ["node=3", "fail=2,restart=constant,restart-scale=1"])
@pytest.mark.parametrize(("instance", "task"), [(Queens(20), "count"), (Golomb(7), "optimal")])
def test_a_search_that_a_flag_cuts_short_claims_nothing(flags, instance, task):
    with pytest.raises(GaveUp):
        load(f"minizinc:{flags}").solve(instance, task)
