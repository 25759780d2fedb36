"""`check` on families other than Sudoku."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from support import FIXTURES

from harness.checking import checks
from harness.checking.brute_force import BruteForce
from harness.checking.options import CheckOptions, Scope
from harness.checking.strategy import Strategy
from harness.records.errors import HarnessError
from harness.running.specs import spec_of
from harness.testing import assert_correct
from solvers import Fault, Instance
from solvers.families import Knapsack, Queens

pytestmark = pytest.mark.slow

PLANTED = FIXTURES / "planted_problems.py"


def check(spec, *families, tasks=(), sizes=(), **terms):
    options = CheckOptions(Scope.chosen(tasks, sizes, (), families), fail_fast=True, **terms)
    (checked,) = checks.check([spec_of(spec)], [], options, warn=pytest.fail)
    return checked


def test_brute_force_gives_the_known_answers():
    assert [BruteForce().solve(Queens(n), "count").count for n in range(1, 6)] == [1, 0, 0, 2, 10]
    assert BruteForce().solve(Queens(4), "smallest").grids == [(2, 4, 1, 3)]
    assert BruteForce().solve(Knapsack((2, 3, 4), (3, 4, 5), 6), "optimal").grids == [(1, 0, 1)]


def test_a_failure_calls_brute_force_by_a_plain_name():
    def packs_nothing(problem: Knapsack):
        return [0] * len(problem.weights)

    (failure,) = check(packs_nothing, "knapsack", tasks=["optimal"], budget=0).failures
    assert "is optimal, but brute-force found a valid solution" in failure.reason


def test_a_false_optimum_is_shrunk_saved_replayed_and_run_again(cli):
    words = ["check", "--fail-fast", "-s", f"{PLANTED}:greedy", "--task", "optimal", "--json"]
    (solver,) = json.loads(cli(*words, status=1).stdout)["solvers"]
    (failure,) = solver["failures"]
    assert (solver["families"], solver["rules"]) == (["knapsack"], [])
    assert "is optimal, but" in failure["reason"]
    assert len(json.loads(Path(failure["saved"]).read_text())["weights"]) <= 4
    assert subprocess.run(failure["replay"], shell=True, capture_output=True).returncode == 1
    assert not cli("solve", failure["saved"]).stderr
    again = cli(*words[:-1], "--family", "knapsack", "--size", 1, "--budget", 0, status=1)
    assert "greedy under optimal" in again.stdout


def test_picking_a_family_declares_it_for_a_function():
    with pytest.raises(AssertionError, match=r"(?s)over the capacity.*values: item1 = 1\n"):
        assert_correct(f"{PLANTED}:takes_everything", families="knapsack")


def test_all_the_causes_that_sudoku_has_room_for_hide_none_in_another_family(monkeypatch):
    def wrong_on_both(problem):
        if isinstance(problem, Knapsack):
            return [1] * len(problem.weights)
        return [[1] * len(problem)] * len(problem)

    monkeypatch.setattr(Strategy, "most_causes", 1)
    options = CheckOptions(Scope.chosen((), (), (), ["sudoku", "knapsack"]), budget=0)
    (checked,) = checks.check([spec_of(wrong_on_both)], [], options, warn=pytest.fail)
    assert [isinstance(each.puzzle, Knapsack) for each in checked.failures] == [False, True]


def test_the_users_own_instances_are_run():
    trap = Knapsack((1, 2), (1, 9), 2)
    spec = f"{PLANTED}:greedy:tasks=optimal"
    assert_correct(spec, families="knapsack", sizes=1, budget=0)
    with pytest.raises(AssertionError, match="it says that 1 is optimal"):
        assert_correct(spec, families="knapsack", sizes=1, budget=0, puzzles=trap)


def test_sizes_without_a_family_mean_sudoku():
    result = check("sat", sizes=[4], tasks=["any"], budget=0)
    assert (result.families, bool(result.rules)) == ([], True)


def test_a_solver_of_sudoku_is_not_passed_on_another_family():
    checked = check("propagate", "queens")
    assert (checked.status, checked.declined) == (4, "takes only Sudoku")


def test_the_reason_for_declining_sudoku_is_not_hidden_by_that_for_another_family():
    checked = check(f"{FIXTURES / 'planted.py'}:slow_but_right:rules=anti-king,sizes=4", budget=0)
    assert checked.status == 4 and "found no 4x4 anti-king grid" in checked.declined


def test_a_users_family_is_generated():
    @dataclass(frozen=True)
    class Even(Instance):
        family = "even"
        size: int

        def variables(self):
            return {"x": range(1, self.size + 1)}

        def check(self, values):
            return [Fault("x is odd")] * (values[0] % 2)

        def lower(self, variables):
            variables.domains[0] = range(2, self.size + 1, 2)
            return []

        @classmethod
        def generate(cls, size, fill, random):
            return cls(size)

    assert_correct(lambda even: [2] if even.size > 1 else None, families="even")
    with pytest.raises(AssertionError, match="x is odd"):
        assert_correct(lambda even: [even.size], families="even")


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ({"families": "queen"}, "--family: .*queens"),
        ({"families": "queens", "rules": "killer"}, "--rules is for Sudoku"),
        ({"families": "sat", "sizes": 2}, "--family sat: the number of variables"),
    ],
)
def test_choices_that_make_no_sense(terms, message):
    with pytest.raises(HarnessError, match=message):
        assert_correct("table", **terms)
