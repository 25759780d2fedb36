"""The FlatZinc that we write, as Gecode's own program reads it."""

import re
import subprocess
from dataclasses import replace
from pathlib import Path
from random import Random
from string import ascii_letters

import pytest
from random_models import random_problem, solutions_of
from support import need_program

from solvers.encodings.flatzinc import STANDARD, Globals, limits_of, to_flatzinc
from solvers.families.queens import Queens
from solvers.model import AllDifferent, Clause, Element, Literal, Objective, Problem, Variables

GECODE = Globals("all_different_int", "gecode_table_int")


def printed_by_gecode(text):
    """Every solution, as the value of each name."""
    command = [need_program("fzn-gecode"), "-a", "-"]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    *blocks, end = done.stdout.replace("true", "1").replace("false", "0").split("-" * 10)
    assert end.strip() in ("==========", "=====UNSATISFIABLE=====") and not done.stderr
    return [{k: int(v) for k, v in re.findall(r"(\w+) = (-?\d+);", each)} for each in blocks]


@pytest.mark.parametrize("whole", [STANDARD, GECODE])
def test_random_problems_keep_their_solutions(whole):
    random = Random(5)
    for problem in (random_problem(random) for _ in range(30)):
        found = printed_by_gecode(to_flatzinc(problem, whole=whole))
        shown = {tuple(each[f"v{v}"] for v in range(problem.shown)) for each in found}
        assert sorted(shown) == solutions_of(problem), problem


def test_by_default_only_standard_constraints_are_used_and_advice_is_kept():
    text = to_flatzinc(Queens(6).problem)
    assert set(re.findall(r"constraint (\w+)", text)) == {"int_ne", "int_lin_ne"}
    assert "int_search([v0,v1,v2,v3,v4,v5],first_fail,indomain_median,complete)" in text
    assert len(printed_by_gecode(text)) == 4


@pytest.mark.parametrize(
    ("high", "calls"), [(5, ["gecode_table_int"]), (5000, ["array_int_element", *["int_le"] * 2])]
)
def test_an_element_of_numbers_cannot_be_impossible_for_chuffed(high, calls):
    domains = [range(1, high + 1), range(1, 5), (0,), (high,), (2,)]
    problem = Problem.of(Variables(domains), [Element(0, [2, 3, 4], 1, first=1)])
    text = to_flatzinc(problem, whole=replace(GECODE, limits=limits_of("chuffed")))
    assert re.findall(r"constraint (\w+)", text) == calls
    assert {(each["v1"], each["v0"]) for each in printed_by_gecode(text)} == {(2, high), (3, 2)}


def test_names_become_distinct_identifiers():
    names = ["x[0][1]", "x_0_1", "var", "first_fail", "7", "é", "v8", "a;\nsolve"]
    problem = Problem.of(Variables([(n,) for n in range(9)]), [AllDifferent(range(9), [1] * 9)])
    (found,) = printed_by_gecode(to_flatzinc(problem, names, GECODE))
    expected = ["x_0_1_0", "x_0_1", "var_", "first_fail_", "x7", "x_5", "v8", "a_solve_", "v_8"]
    assert sorted(found, key=found.get) == expected


def test_minizinc_reads_any_names():
    """Keywords, names from the libraries, and all short names, since those are kept."""
    names = ["infinity", "bounds", "largest", "int_lin_eq", "mzn_min_version_required", "show"]
    names += ["_", "__x", "_objective", "'a b'", "Größe", "X_INTRODUCED_0_", "cost", "cost_", ""]
    names += [letter + end for letter in ascii_letters for end in ("", "1", "_")]
    variables = Variables([(0, 1)] * 2 + [(0,)] * (len(names) - 2))
    Path("names.fzn").write_text(to_flatzinc(Problem.of(variables, [AllDifferent([0, 1])]), names))
    command = [need_program("minizinc"), "--solver", "gecode", "-a", "names.fzn"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout.count("-" * 10) == 2, done.stderr
    assert len(set(re.findall(r"(\w+) = ", done.stdout))) == len(names)


@pytest.mark.parametrize(("goal", "best"), [("minimise", 0), ("maximise", 1)])
def test_a_hidden_boolean_may_be_the_objective(goal, best):
    parts = [Clause([Literal(0, 1), Literal(1, 1)]), Objective(1, goal)]
    text = to_flatzinc(Problem.of(Variables([(0, 1)] * 2), parts, shown=1))
    assert "var bool: v0" in text
    assert printed_by_gecode(text)[-1]["v1"] == best
