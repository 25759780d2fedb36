"""A solver may give only the shown values of a solution. The hidden ones are found for it."""

from pathlib import Path

import pytest
from support import need_program, rows

import harness
from harness.running import completing
from harness.running.audits.searching import Doubt
from harness.testing import benchmark_solver
from solvers.families.flatzinc import Flatzinc

X, Y, PRODUCT = ("var", 0), ("var", 1), ("var", 2)
FIELDS = (
    ("x[1]", "x[2]", "product"),
    (((1, 5),), ((1, 5),), ((1, 12),)),
    (("times", ("eq", ("mul", X, Y), PRODUCT)),),
    2,
)
FACTORS = Flatzinc(*FIELDS)
LARGEST = Flatzinc(*FIELDS, aim=("maximise", PRODUCT))
NO_COMPLETION = "no values of the 1 hidden variables make it a solution"


def judged(instance, result, options="", **settings):
    Path("mine.py").write_text(f"def solve(instance):\n    return {result}\n")
    return rows(f"mine.py:solve:families=flatzinc{options}", instance, **settings)[0]


def test_the_shown_values_are_enough():
    assert judged(FACTORS, "[2, 3]")["verdict"] == "correct"


def test_values_that_cannot_be_completed_are_wrong():
    row = judged(FACTORS, "[4, 4]")
    assert (row["verdict"], row["detail"]) == ("wrong", NO_COMPLETION)


def test_the_faster_engine_is_asked_first_and_cannot_convict_alone(monkeypatch):
    asked = []

    def call(helper, function, engine, *arguments):
        asked.append(engine.partition(":")[0])
        return None if len(asked) == 1 else function(engine, *arguments)

    monkeypatch.setattr(completing.Helper, "call", call)
    assert judged(FACTORS, "[2, 3]")["verdict"] == "correct"
    assert asked == ["learn", "cpsat"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("result", "verdict"),
    [
        ("{'x[1]': 2, 'x[2]': 3}", "correct"),
        ("{'x': [2, 3]}", "correct"),
        ("{'x': [2, 3], 'product': 7}", "wrong"),
        ("{'x': [2]}", "wrong"),
        ("{'x': [2, 3, 1]}", "wrong"),
        ("[2, 3, 6]", "correct"),
        ("[2, 3, 7]", "wrong"),
        ("[2, 9]", "wrong"),
    ],
)
def test_every_form_of_a_solution_is_judged(result, verdict):
    assert judged(FACTORS, result)["verdict"] == verdict


@pytest.mark.slow
def test_the_solutions_reported_while_optimising_are_completed():
    row = judged(LARGEST, "iter([[1, 2], [3, 3], [3, 4]])", ",tasks=optimal")
    assert (row["verdict"], row["objective"]) == ("correct", 12)
    row = judged(LARGEST, "iter([[1, 2], [3, 3]])")
    assert (row["outcome"], row["verdict"], row["objective"]) == ("timeout", None, 9)
    for options in ("", ",tasks=optimal"):
        row = judged(LARGEST, "iter([[1, 2], [5, 5], [3, 4]])", options)
        assert (row["verdict"], row["detail"]) == ("wrong", NO_COMPLETION)


@pytest.mark.slow
@pytest.mark.parametrize("instance", [FACTORS, LARGEST])
def test_a_search_that_does_not_finish_convicts_nobody(instance, monkeypatch):
    def give_up(*_):
        raise Doubt("the search did not finish")

    monkeypatch.setattr(completing.Completer, "complete", give_up)
    Path("mine.py").write_text("def solve(instance):\n    return [3, 4]\n")
    spec = "mine.py:solve:families=flatzinc,tasks=any+optimal"
    run = harness.compare(instance, [spec, "learn"])
    row = next(run.rows())
    assert (row["verdict"], row["detail"]) == ("unconfirmed", "the search did not finish")
    assert run.summary()["solvers"]
    solution = harness.solve(instance, spec)
    assert (solution.outcome, solution.values) == ("unconfirmed", None)


@pytest.mark.slow
def test_a_benchmark_completes_solutions_too():
    Path("mine.py").write_text("def solve(instance):\n    return [3, 4]\n")
    benchmark_solver(lambda call: call(), "mine.py:solve:families=flatzinc", FACTORS)


@pytest.mark.slow
def test_a_function_can_solve_a_minizinc_model():
    need_program("minizinc")
    Path("queens.mzn").write_text(
        "array[1..4] of var 1..4: q;\n"
        "constraint forall(i, j in 1..4 where i < j)(q[i] != q[j] /\\ abs(q[i] - q[j]) != j - i);\n"
    )
    (instance,) = harness.read("queens.mzn")
    assert instance.shown < instance.width
    Path("mine.py").write_text("def solve(instance):\n    return [2, 4, 1, 3]\n")
    assert rows("mine.py:solve:families=minizinc", instance)[0]["verdict"] == "correct"
