"""The gate on stored runs. Times are scripted, so that no test here depends on a clock."""

import json
from pathlib import Path

import pytest
from scripted import write_run
from support import starter

import harness

PUZZLES = starter("easy")
TIMES = [0.001 * 1.5**n for n in range(len(PUZZLES))]


def scaled(factor):
    return [time * factor for time in TIMES]


def verdict(cli, status, *arguments):
    (change,) = json.loads(cli("diff", *arguments, "--json", status=status).stdout)["changes"]
    return change["speed"]["verdict"]


@pytest.mark.parametrize(
    ("factor", "machine", "status", "expected"),
    [
        (1, 1, 0, "same"),
        (1.25, 1, 3, "slower"),
        (0.5, 1, 0, "faster"),
        (1.4, 1.4, 0, "same"),
        (1, 0.8, 3, "slower"),
    ],
)
def test_drift_is_taken_out(cli, factor, machine, status, expected):
    write_run("old", PUZZLES, {"mine": TIMES})
    write_run("new", PUZZLES[::-1], {"mine": scaled(factor)[::-1]}, calibration=machine)
    assert verdict(cli, status, "old", "new") == expected


def test_new_time_outs_are_a_slowdown(cli):
    write_run("old", PUZZLES, {"mine": TIMES})
    write_run("new", PUZZLES, {"mine": TIMES[:8] + [float("inf")] * 8})
    assert "out of time or memory on 8 puzzles" in cli("diff", "old", "new", status=3).stdout


def test_old_and_new_in_one_run(cli):
    write_run("run", PUZZLES, {"old": TIMES, "new": scaled(1.25)})
    assert verdict(cli, 3, "run") == "slower"
    assert verdict(cli, 0, "run", "--threshold", 30) == "same"
    assert verdict(cli, 0, "run", "--old", "new", "--new", "old") == "faster"


def test_one_batch_is_not_enough_to_cry_wolf_but_six_are(cli):
    for repeat, status, expected in ((1, 0, "untested"), (6, 3, "slower")):
        write_run(
            f"run{repeat}",
            PUZZLES,
            {"old": [0.1] * 16, "new": [0.2] * 16},
            amortised=True,
            repeat=repeat,
        )
        assert verdict(cli, status, f"run{repeat}") == expected


def test_nothing_in_common_and_different_machines(cli):
    write_run("old", PUZZLES[:8], {"mine": TIMES[:8]})
    write_run("new", PUZZLES[8:], {"mine": TIMES[8:]}, processors=["another"])
    assert "the machines differ" in cli("diff", "old", "new", status=4).stderr


def test_what_broke_comes_first_and_statistics_last(cli):
    solver = (
        "from solvers import Answer\nfrom solvers.search.table import Table\n"
        "class Mine(Table):\n    def search(self, model, limit):\n"
        "        found = super().search(model, limit)\n        return {}\n"
    )
    Path("mine.py").write_text(solver.format("found"))
    harness.compare(PUZZLES, "mine.py:Mine", out="old", report=False)
    Path("mine.py").write_text(
        solver.format(
            f"Answer(0) if model.cells == {PUZZLES[3].cells} else found.with_stats(nodes=1)"
        )
    )
    harness.compare(PUZZLES, "mine.py:Mine", out="new", report=False)
    first, second, *_, last = cli("diff", "old", "new", status=1).stdout.splitlines()
    assert (
        "newly fails on 1 of 16" in first
        and "input:4: is wrong" in second
        and "nodes went from" in last
    )


@pytest.mark.parametrize("puzzles", [3, 16])
def test_new_memory_outs_are_a_slowdown(cli, puzzles):
    def hog(rows):
        raise MemoryError

    harness.compare(PUZZLES[:puzzles], {"old": "table", "new": hog}, out="run", report=False)
    assert verdict(cli, 3, "run") == "slower"


def test_a_batch_solvers_new_time_outs_are_a_slowdown(cli):
    times = {"old": [0.1] * 16, "new": [0.1] * 8 + [float("inf")] * 8}
    write_run("run", PUZZLES, times, amortised=True)
    assert verdict(cli, 3, "run") == "slower"
