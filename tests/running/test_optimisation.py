"""The task `optimal`, from a solver's reports to stored verdicts."""

import pytest
from support import FIXTURES

import harness
from solvers import Answer, GaveUp
from solvers.families import Primitives
from solvers.model import Goal, Linear, Objective, Problem, Variables
from solvers.optimising import tighten

KNAPSACK = Problem.of(
    Variables([(0, 1), (0, 1), (0, 1), range(13)]),
    [
        Linear([0, 1, 2], [2, 3, 4], "<=", 7),
        Linear([0, 1, 2, 3], [3, 4, 5, -1], "==", 0),
        Objective(3, Goal.MAXIMISE),
    ],
)


def race(*names, timeout=0.5, **settings):
    specs = {name: f"{FIXTURES / 'optimisers.py'}:{name}" for name in names}
    run = harness.compare(KNAPSACK, specs, timeout=timeout, report=False, **settings)
    return {row["solver"]: row for row in run.rows()}


def seen(row):
    return row["outcome"], row["verdict"], row["objective"], row["solution"]


@pytest.mark.slow
def test_the_best_solution_is_kept_however_an_attempt_ends():
    rows = race("Hangs", "Crashes", "GivesUp", "Floods", referee="none")
    assert {name: seen(row) for name, row in rows.items()} == {
        "Hangs": ("timeout", None, 7, "1,1,0,7"),
        "Crashes": ("crash", None, 7, "1,1,0,7"),
        "GivesUp": ("timeout", None, 7, "1,1,0,7"),
        "Floods": ("timeout", None, 7, "1,1,0,7"),
    }
    assert rows["GivesUp"]["detail"] == "it gave up: tired"


@pytest.mark.slow
def test_an_optimum_is_correct_only_once_an_independent_engine_agrees():
    alone = race("Honest", "Silent", referee="none")
    assert {seen(row) for row in alone.values()} == {("finished", "unconfirmed", 9, "0,1,1,9")}
    refereed = race("Honest")["Honest"]
    assert (refereed["task"], refereed["verdict"], refereed["basis"]) == (
        "optimal",
        "correct",
        "agreed",
    )


def test_a_referee_refutes_a_false_optimum_and_a_false_none():
    rows = race("FalseOptimum", "SaysNone")
    assert {row["verdict"] for row in rows.values()} == {"wrong"}
    assert "it says that 7 is optimal, but learn" in rows["FalseOptimum"]["detail"]
    assert "no solution" in rows["SaysNone"]["detail"]
    assert all(row["detail"].endswith("objective 9") for row in rows.values())


def test_a_solution_from_before_a_time_out_refutes_an_optimum():
    row = race("FalseOptimum", "FindsTheBestButHangs", referee="none")["FalseOptimum"]
    assert (row["verdict"], row["basis"]) == ("wrong", "validated")
    assert "FindsTheBestButHangs found" in row["detail"]


@pytest.mark.slow
def test_faults_that_need_no_referee():
    expected = {
        "ForgetsItsBest": ("finished", 7, "it says that 7 is optimal"),
        "SaysNoneAfterASolution": ("finished", 3, "no solution, though it reported one"),
        "Misreports": ("finished", 9, "gave 10 as its solution's objective, which is really 9"),
        "MisreportsThenHangs": ("timeout", 7, "gave 9 as its solution's objective"),
        "InvalidThenHangs": ("timeout", None, "constraint 1 (Linear) is broken by x0 = 1"),
        "InvalidOnTheWay": ("finished", None, "constraint 1 (Linear) is broken"),
        "Garbles": ("finished", None, "x1 is 'one', which is not an int"),
    }
    for name, row in race(*expected, referee="none").items():
        outcome, objective, reason = expected[name]
        assert seen(row)[:3] == (outcome, "wrong", objective), name
        assert reason in row["detail"]


def test_a_misreported_objective_is_wrong_under_any_task():
    rows = race("Misreports", "FalseOptimum", task="any")
    assert [row["verdict"] for row in rows.values()] == ["wrong", "correct"]


def test_solve_keeps_the_best_solution_of_a_time_out():
    found = harness.solve(KNAPSACK, f"{FIXTURES / 'optimisers.py'}:Hangs", timeout=0.3)
    assert (found.outcome, found.count, found.objective) == ("timeout", None, 7)
    assert found.values == {"x0": 1, "x1": 1, "x2": 0, "x3": 7}


@pytest.mark.slow
def test_a_function_claims_an_optimum_only_if_it_declares_so():
    def greedy(problem: Primitives):
        yield [1, 0, 0, 3]
        yield {"x0": 1, "x1": 1, "x2": 0, "x3": 7}

    found = harness.solve(KNAPSACK, greedy)
    assert (found.outcome, found.objective) == ("timeout", 7)
    assert harness.solve("." * 81, greedy).detail == "does not take Sudoku"
    assert "families=primitives" in harness.solve(KNAPSACK, lambda grid: None).detail


@pytest.mark.parametrize("task", ["any", "optimal"])
@pytest.mark.slow
def test_a_function_may_say_no_solution_with_false(task):
    def says_none(problem: Primitives):
        return False

    impossible = Problem.of(Variables([range(2)]), [Linear([0], [1], "==", 2), Objective(0)])
    (row,) = harness.compare(impossible, says_none, task=task, report=False).rows()
    assert (row["count"], row["verdict"]) == (0, "correct")


def test_a_run_with_no_objective_is_stored_under_the_task_any(tmp_path):
    for resume, task in ((False, "optimal"), (True, "any"), (True, "optimal")):
        run = harness.compare(
            "easy", "native", first=1, task=task, out=tmp_path / "r", resume=resume, report=False
        )
        assert run.summary()["settings"]["task"] == "any"


@pytest.mark.parametrize("goal", Goal)
@pytest.mark.parametrize("objectives", [range(-500_000, 500_000), (-7, -2, 0, 3, 11, 40)])
def test_the_shared_loop_takes_few_steps_with_an_engine_that_gives_the_worst(goal, objectives):
    for optimum in (objectives[0], objectives[len(objectives) // 3], objectives[-1]):
        asked, reported = [], []

        def search(allowed, optimum=optimum, asked=asked):
            asked.append(allowed)
            worst = allowed[:: goal.sign][-1]
            return Answer(1, [[worst]]) if goal.sign * (worst - optimum) >= 0 else Answer(0)

        assert tighten(search, objectives, goal, reported.append).grids == [(optimum,)]
        assert reported[-1] == (optimum,) and asked[0] == objectives and len(asked) < 250
    assert tighten(lambda allowed: Answer(0), objectives, goal, reported.append).count == 0


def test_the_shared_loop_gets_the_best_from_an_engine_that_proves_nothing():
    def local_search(allowed):
        if allowed[-1] < 17:
            raise GaveUp("it said UNKNOWN")
        return Answer(1, [[allowed[-1]]])

    reported = []
    with pytest.raises(GaveUp):
        tighten(local_search, range(100), Goal.MINIMISE, reported.append)
    assert reported[-1] == (17,)
