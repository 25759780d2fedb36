"""One-off work is done before the clock starts, whatever the puzzles and the time limit."""

from pathlib import Path

import pytest
from support import ROGUES, rows, starter

import harness
from harness.families.sudoku.warm_up import warm_up_puzzles
from harness.running.supervision import warm_up
from solvers import Cage, Rules, load

EASY = starter("easy")[:3]
COMPILES = """
import functools, time
from solvers import Puzzle, load

@functools.cache
def compiled(size, kinds):
    time.sleep(0.8)
    return load("propagate")

def solve(rows, rules, limit):
    solver = compiled(rules.size, rules.kinds)
    return solver.search(solver.build(Puzzle(rules, tuple(sum(rows, [])))), limit)
"""


@pytest.mark.parametrize(
    ("puzzles", "task", "declared"),
    [
        (["1" + "." * 15], "any", "tasks=any,sizes=4"),
        (EASY, "unique", "tasks=unique"),
        ([EASY[0], *harness.read("jigsaw")[:2]], "any", "tasks=any"),
    ],
    ids=["another size", "another task", "two rule sets"],
)
def test_compilation_longer_than_the_time_limit(puzzles, task, declared):
    Path("mine.py").write_text(COMPILES)
    found = rows(f"mine.py:solve:{declared}", puzzles, task=task, timeout=0.5)
    assert {row["verdict"] for row in found} == {"correct"}


@pytest.mark.parametrize(
    ("name", "outcome"), [("segfaults", "crash"), ("kills_itself", "crash"), ("spins", "timeout")]
)
def test_a_solver_that_fails_its_warm_up_still_gets_its_attempts(name, outcome, monkeypatch):
    monkeypatch.setattr(warm_up, "EXTRA_SECONDS", 0.1)
    with pytest.warns(UserWarning, match=rf"warm-up puzzle \({outcome}"):
        found = rows(ROGUES + name, EASY[:2], timeout=0.2 if outcome == "timeout" else 30)
    assert [row["outcome"] for row in found] == [outcome] * 2


@pytest.mark.parametrize(
    "rules",
    [
        Rules.classic(4),
        Rules.classic(25),
        Rules(7),
        Rules(6, box=(3, 2), diagonal=True),
        Rules(5, regions=tuple(cell % 5 for cell in range(25))),
        Rules(9, regions=tuple(cell % 9 for cell in range(81)), diagonal=True),
        Rules(9, box=(3, 3), cages=(Cage(4, (7, 8)),)),
    ],
    ids=str,
)
def test_the_first_warm_up_puzzle_is_of_the_same_kind_and_all_can_be_solved(rules):
    puzzles = [batch.puzzle(0) for batch in warm_up_puzzles(rules)]
    assert str(puzzles[0].rules) == str(rules)
    assert all(each.blanks() and load("table").solve(each).count for each in puzzles)
