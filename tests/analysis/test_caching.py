"""A solver that remembers its answers is scored by its first attempt at each puzzle."""

import re
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scripted import write_run
from support import lines, starter

import harness
from harness.analysis.caching import no_evidence
from harness.analysis.summary import summarise
from harness.store.reader import RunReader

PUZZLES = starter("easy")
HIT = 2e-5


def mine(run):
    return next(each for each in run.summary()["solvers"] if each["solver"] == "mine")


def repeats(first, later):
    return [first, *[later] * 4]


def test_cached_answers_are_not_ranked_as_speed():
    times = {"mine": repeats([0.01] * 16, [HIT] * 16), "honest": [0.001] * 16}
    run = write_run("run", PUZZLES, times, repeat=5)
    assert run.headline.startswith("honest leads")
    assert mine(run)["total_s"] == approx(0.16) and mine(run)["cache"] == {"speed_up": approx(500)}
    assert any(note.startswith("mine seems to cache answers") for note in run.summary()["notes"])
    with RunReader(run.folder) as reader:
        assert summarise(reader).measurements.totals[0].mean_search_s == approx(0.01)


def test_a_cache_of_only_the_costly_puzzles():
    first, later_with_stalls = [0.001] * 13 + [1] * 3, [0.006] * 2 + [0.001] * 11 + [HIT] * 3
    run = write_run("run", PUZZLES, {"mine": repeats(first, later_with_stalls)}, repeat=5)
    assert mine(run)["total_s"] == approx(3.013)


def test_a_batch_solvers_cached_repeats_are_not_samples():
    times = {"mine": [[0.01] * 16, *[[HIT] * 16] * 5], "honest": [0.001] * 16}
    run = write_run("run", PUZZLES, times, amortised=["mine"], repeat=6)
    assert mine(run)["total_s"] == approx(0.16)
    assert re.match(r"honest leads.*only once. .* add --isomorphs 6", run.headline)


def test_copies_in_the_input_get_the_time_of_the_first():
    times = {"mine": [0.01, 0.02, 0.03, 0.04] + [HIT] * 12 + [0.5]}
    assert mine(write_run("run", PUZZLES[:4] * 4 + PUZZLES[4:5], times))["total_s"] == approx(0.9)


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ([2.0] + [0.001] * 15, [0.001] * 16),
        ([30e-6] * 16, [5e-6] * 16),
        ([0.003] * 16, [0.001] * 16),
    ],
    ids=["one slow first attempt", "a warm processor", "a warm interpreter"],
)
def test_honest_gains_are_no_cache(first, later):
    found = mine(write_run("run", PUZZLES, {"mine": repeats(first, later)}, repeat=5))
    assert found["cache"] is None and found["total_s"] == approx(sum(later))


def test_a_program_that_starts_less_often_in_later_repeats_has_no_cache():
    times = {"mine": [[0.2 / 2] * 16, [0.2 / 16] * 16]}
    run = write_run("run", PUZZLES, times, amortised=True, repeat=2, batch_size=[2, 16])
    assert mine(run)["cache"] is None


@pytest.mark.parametrize("puzzles", [6, 60, 600])
def test_a_busy_machine_is_seldom_taken_for_a_cache(puzzles):
    random, alarms = np.random.default_rng(0), 0
    for _ in range(1000):
        stalls = (random.random((2, puzzles)) < 0.05) * random.exponential(0.004, (2, puzzles))
        for kind in no_evidence():
            kind.add(*(3e-4 + stalls), np.ones(puzzles))
            alarms += kind.shows_a_cache
    assert alarms <= 10


CACHED = """
import functools, time
import solvers

@functools.cache
def remembered(cells):
    time.sleep(0.05)
    return solvers.load("table").solve(solvers.Puzzle(solvers.Rules.classic(9), cells)).grids[0]

def solve(rows):
    return remembered(tuple(sum(rows, [])))
"""


def test_a_real_cache_is_noticed_across_files():
    Path("cached.py").write_text(CACHED)
    for name in ("a.txt", "b.txt"):
        Path(name).write_text(lines(PUZZLES[:4]))
    run = harness.compare(["a.txt", "b.txt"], {"mine": "cached.py:solve"}, repeat=3, report=False)
    rows = [row for row in run.rows() if row["repeat"] == 0][:4]
    assert mine(run)["total_s"] == approx(2 * sum(row["total_s"] for row in rows), rel=1e-3)


def test_a_real_batch_solvers_cache_is_noticed():
    Path("cached.py").write_text(
        CACHED.replace("0.05", "0.002") + "class Mine(solvers.BatchSolver):\n"
        "    def search_batch(self, batch, query):\n"
        "        return [solvers.Answer(1, [remembered(each.cells)]) for each in batch]\n"
    )
    run = harness.compare("easy", {"mine": "cached.py:Mine"}, repeat=5, report=False)
    assert mine(run)["cache"] is not None


def test_a_programs_start_up_does_not_hide_its_cache():
    times = {"mine": repeats([0.21 / 16] * 16, [0.055 / 16] * 16)}
    run = write_run("run", PUZZLES, times, amortised=True, repeat=5, startup_s=0.05)
    assert mine(run)["total_s"] == approx(0.21)


def test_a_gain_that_proves_no_cache_is_still_mentioned():
    times = {"mine": repeats([0.03] * 16, [0.01] * 16)}
    run = write_run("run", PUZZLES, times, repeat=5, trusted=False)
    assert mine(run)["cache"] is None
    assert "If it caches answers, use --isomorphs" in " ".join(run.summary()["notes"])
